//! Assembles the datatype values and the arrays of a candidate from what is read out of them.
//!
//! A container gets its value after its parts, in one depth-first walk. Unknown containers of one congruence
//! class are one *node*, which has the reads of them all. Where those reads disagree, the search's check of free
//! functions finds it. A walk that comes back to a node has found a value inside itself, which is refuted.

mod compose;

use base::{Budget, Map, Set};
use infer::{Candidate, Findings, Reason};
use normal::{Builder, Lemma};
use term::{Data, Op, Sort, SortId, TermId, Value};

use super::arrays::{self, Anchors};
use super::{codebook, datatypes, is_container, rules};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Class(u32),
    Term(TermId),
}

/// How the value of one term lies in that of another.
#[derive(Clone, Copy, PartialEq)]
enum Edge {
    /// It is a field, or an element of an unknown array: the term reads it out of a member of the node.
    Read,
    /// It is an item of a sequence of this sort.
    Item(SortId),
    /// It is only needed first.
    Before,
}

/// A term to visit, with the sort that the caller would give it.
type Part = (TermId, Sort, Edge);

struct Frame {
    part: Part,
    waiting: Vec<Part>,
}

struct Assembler<'a> {
    build: &'a mut Builder,
    candidate: &'a Candidate<'a>,
    anchors: &'a Anchors,
    budget: &'a Budget,
    /// The fields, elements and tags that are read out of each node.
    reads: Map<Node, Vec<TermId>>,
    /// The terms that each node is to differ from.
    unequal: Map<Node, Vec<TermId>>,
    stores: Vec<TermId>,
    /// The items that have a code, by the sort of their sequences.
    items: Map<SortId, Vec<TermId>>,
    /// `None` while the node is on the path.
    values: Map<Node, Option<Value>>,
    /// How many values of each sort were given to nodes that nothing is known of.
    fresh: Map<Sort, u64>,
    used: Set<Value>,
    /// The datatype values and the arrays that the walk has come to.
    visited: Vec<(TermId, Sort)>,
}

/// Adds the values of the containers to `findings`, or else a lemma against a cycle.
pub fn values(
    build: &mut Builder,
    candidate: &Candidate,
    anchors: &Anchors,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Reason> {
    let mut assembler = Assembler {
        build,
        candidate,
        anchors,
        budget,
        reads: Map::default(),
        unequal: Map::default(),
        stores: Vec::new(),
        items: Map::default(),
        values: Map::default(),
        fresh: Map::default(),
        used: Set::default(),
        visited: Vec::new(),
    };
    let roots = assembler.survey()?;
    for &(term, sort, _) in &roots {
        if !assembler.walk(term, sort, findings)? {
            findings.lacks_values = true;
            return Ok(());
        }
    }
    for (term, sort) in std::mem::take(&mut assembler.visited) {
        findings.values.unknowns.insert(term, assembler.value_of(term, sort)?);
    }
    Ok(())
}

impl Assembler<'_> {
    fn node(&self, term: TermId) -> Node {
        let has_class = match self.build.terms.sort(term) {
            Sort::Array(_) => arrays::is_unknown(self.build, term),
            sort => sort != Sort::String && self.branch(term).is_none(),
        };
        self.candidate.assignment.class(term).filter(|_| has_class).map_or(Node::Term(term), Node::Class)
    }

    /// The branch that an `ite` takes.
    fn branch(&self, term: TermId) -> Option<TermId> {
        let [condition, then, otherwise] = self.build.matches(term, Op::Ite)?;
        Some(if self.candidate.truth(self.build, condition) == Some(true) { then } else { otherwise })
    }

    /// Indexes the reads, and lists the containers whose values somebody will ask for.
    fn survey(&mut self) -> Result<Vec<Part>, Reason> {
        let (facts, mut terms) = (&self.candidate.facts, Vec::new());
        for term in facts.terms.iter().copied().chain(facts.predicates.iter().map(|fact| fact.0)) {
            self.budget.charge(2)?;
            let (op, args) = (self.build.terms.op(term), self.build.terms.args(term));
            let is_read = matches!(op, Op::Field(..)) || datatypes::as_tag(self.build, term).is_some();
            match op {
                Op::Select if !arrays::is_unknown(self.build, args[0]) => terms.push(args[1]),
                Op::Store => {
                    self.stores.push(term);
                    terms.push(args[1]);
                }
                _ if self.build.is_function(term) || op == Op::Distinct => terms.extend(args),
                _ => {}
            }
            if is_read || op == Op::Select && arrays::is_unknown(self.build, args[0]) {
                self.reads.entry(self.node(args[0])).or_default().push(term);
            } else if let Some((sort, item)) =
                codebook::as_code(self.build, term).filter(|code| is_container(code.0.element()))
            {
                terms.push(item);
                self.items.entry(sort).or_default().push(term);
            }
            terms.extend(arrays::is_unknown(self.build, term).then_some(term));
        }
        for &(atom, holds) in &facts.container_equations {
            let sides = self.build.terms.args(atom);
            terms.extend(sides);
            for (side, other) in [(sides[0], sides[1]), (sides[1], sides[0])].into_iter().filter(|_| !holds) {
                self.unequal.entry(self.node(side)).or_default().push(other);
            }
        }
        let mut seen = Set::default();
        let mut roots: Vec<Part> = terms
            .into_iter()
            .filter(|&term| seen.insert(term))
            .map(|term| (term, self.build.declared_sort(term), Edge::Before))
            .collect();
        roots.retain(|&(term, sort, _)| is_container(sort) && self.build.terms.sort(term) != Sort::STRINGS);
        // Nodes that nothing is known of come last, so that they can avoid the values of the others.
        roots.sort_by_cached_key(|root| !self.reads.contains_key(&self.node(root.0)));
        Ok(roots)
    }

    /// When a sort is first met, gives each class that holds a constructor without fields its value.
    fn name_classes(&mut self, sort: Sort) -> Result<(), Reason> {
        let Sort::Datatype(id) = sort else { return Ok(()) };
        if self.fresh.contains_key(&sort) {
            return Ok(());
        }
        self.fresh.insert(sort, 0);
        for (tag, _) in (0..).zip(id.constructors()).filter(|(_, constructor)| constructor.fields.is_empty())
        {
            self.budget.charge(4)?;
            let term = self.build.terms.app(Op::Construct(id, tag), &[]);
            let value = Value::from(Data::new(id, tag, Vec::new()));
            self.used.extend(self.candidate.assignment.class(term).map(|_| value.clone()));
            self.values.insert(self.node(term), Some(value));
        }
        Ok(())
    }

    /// Gives `root` and all its parts their values. Returns false at a cycle.
    fn walk(&mut self, root: TermId, sort: Sort, findings: &mut Findings) -> Result<bool, Reason> {
        let mut path = vec![Frame {
            part: (TermId::TRUE, Sort::Bool, Edge::Before),
            waiting: vec![(root, sort, Edge::Before)],
        }];
        while let Some(frame) = path.last_mut() {
            self.budget.charge(8)?;
            let Some(part @ (term, sort, _)) = frame.waiting.pop() else {
                let (term, sort, _) = frame.part;
                if path.len() > 1 {
                    let value = self.assemble(term, sort)?;
                    self.used.insert(value.clone());
                    self.values.insert(self.node(term), Some(value));
                }
                path.pop();
                continue;
            };
            self.name_classes(sort)?;
            self.visited.extend(matches!(sort, Sort::Datatype(_) | Sort::Array(_)).then_some((term, sort)));
            match self.values.get(&self.node(term)) {
                _ if !is_container(sort) => {}
                Some(Some(_)) => {}
                Some(None) => {
                    let first = path
                        .iter()
                        .rposition(|frame| self.node(frame.part.0) == self.node(term))
                        .unwrap_or(1);
                    let cycle: Vec<Part> =
                        path[first..].iter().map(|frame| frame.part).chain([part]).collect();
                    self.refute(&cycle, findings);
                    return Ok(false);
                }
                None => {
                    self.values.insert(self.node(term), None);
                    path.push(Frame { part, waiting: self.parts(term, sort)? });
                }
            }
        }
        Ok(true)
    }

    /// No value is a proper part of itself. The last term of `cycle` is in the node of the first.
    fn refute(&mut self, cycle: &[Part], findings: &mut Findings) {
        let (build, mut conditions) = (&mut *self.build, Vec::new());
        findings.gap = Some(Reason::Incomplete("an array that is among its own indices"));
        for (at, &(inner, _, edge)) in cycle.iter().enumerate().skip(1) {
            let outer = cycle[if at == 1 { cycle.len() - 1 } else { at - 1 }].0;
            match (edge, build.terms.op(inner)) {
                (Edge::Before, _) => return,
                (Edge::Item(sort), _) => {
                    let unit = build.apply(Op::Unit(sort), &[inner]);
                    conditions.push(build.contains(outer, unit));
                }
                (Edge::Read, op) => {
                    let source = build.terms.args(inner)[0];
                    conditions.push(build.plain_equation(outer, source));
                    if let Op::Field(constructor, _) = op {
                        conditions.push(datatypes::has_tag(build, source, constructor));
                    }
                }
            }
        }
        let all = build.and(conditions);
        let premises: Vec<TermId> = cycle[1..].iter().map(|part| part.0).collect();
        findings.add(Lemma::new(rules::NoCycle, premises, build.not(all)));
    }

    fn reads(&self, term: TermId) -> Vec<TermId> {
        self.reads.get(&self.node(term)).cloned().unwrap_or_default()
    }

    /// The terms whose values that of `term` is made from.
    fn parts(&mut self, term: TermId, sort: Sort) -> Result<Vec<Part>, Reason> {
        let mut parts = Vec::new();
        match sort {
            Sort::Datatype(_) | Sort::Array(_) if let Some(branch) = self.branch(term) => {
                parts.push((branch, sort, Edge::Before))
            }
            Sort::Datatype(id) => {
                let constructor = self.constructor(term, id)?;
                for read in self.reads(term) {
                    let is_field =
                        matches!(self.build.terms.op(read), Op::Field(own, _) if Some(own) == constructor);
                    parts.extend(is_field.then(|| (read, self.build.declared_sort(read), Edge::Read)));
                }
            }
            Sort::Array(id) if arrays::is_unknown(self.build, term) => {
                let anchors = self.anchors.of(id.index());
                for read in self.reads(term) {
                    // A set is not made of what it lacks.
                    if !anchors.is_empty()
                        || self.follows_reads(id)
                        || id.element() != Sort::Bool
                        || self.candidate.truth(self.build, read) == Some(true)
                    {
                        parts.extend([
                            (self.build.terms.args(read)[1], id.index(), Edge::Before),
                            (read, id.element(), Edge::Read),
                        ]);
                    }
                }
                let indices = self.stored(id.index()).into_iter().chain(anchors.iter().copied());
                parts.extend(
                    indices.filter(|_| !anchors.is_empty()).map(|index| (index, id.index(), Edge::Before)),
                );
            }
            Sort::Array(id) => parts.extend(
                self.operands(term, id).into_iter().map(|(operand, sort)| (operand, sort, Edge::Before)),
            ),
            Sort::Seq(id)
                if let Some((codes, text)) =
                    self.items.get(&id).zip(self.candidate.values.strings.get(&term)) =>
            {
                let letters = codebook::letters(text);
                for &code in codes
                    .iter()
                    .filter(|&&code| self.candidate.atom(code).to_u32().is_some_and(|c| letters.contains(&c)))
                {
                    parts.push((self.build.terms.args(code)[0], id.element(), Edge::Item(id)));
                }
            }
            _ => {}
        }
        self.budget.charge(parts.len())?;
        Ok(parts)
    }

    /// The indices of the relevant stores that have this sort, if it has anchors.
    fn stored(&self, index: Sort) -> Vec<TermId> {
        let stores = self.stores.iter().filter(|_| !self.anchors.of(index).is_empty());
        let own =
            stores.filter(|&&store| self.build.terms.sort(store).id().is_some_and(|id| id.index() == index));
        own.map(|&store| self.build.terms.args(store)[1]).collect()
    }

    /// The arguments that an array's operator is evaluated on. A nest of stores is taken as a whole.
    fn operands(&self, term: TermId, id: SortId) -> Vec<(TermId, Sort)> {
        let (terms, mut operands, mut array) = (&self.build.terms, Vec::new(), term);
        match (terms.op(term), terms.args(term)) {
            (Op::ConstArray(_), &[element]) => operands.push((element, id.element())),
            (Op::Store, _) => {
                while let Some([inner, index, element]) = self
                    .build
                    .matches(array, Op::Store)
                    .filter(|_| array == term || !self.values.contains_key(&Node::Term(array)))
                {
                    operands.extend([(element, id.element()), (index, id.index())]);
                    array = inner;
                }
                operands.push((array, Sort::Array(id)));
                operands.reverse();
            }
            (_, args) => operands.extend(args.iter().map(|&arg| (arg, terms.sort(arg)))),
        }
        operands
    }
}
