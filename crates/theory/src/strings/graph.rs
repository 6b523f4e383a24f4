//! The string terms of a candidate, and how each lies inside the others at the proposed lengths.
//!
//! Invariant: a link says that its child is the stretch of its parent that begins at its offset. Sources
//! come first among the nodes, and the others follow in the order of their terms, so parts precede wholes.

use base::{Int, Map, Word};
use infer::Candidate;
use normal::{Builder, Linear};
use term::{Op, Sort, TermId};

base::id!(pub NodeId);
base::id!(pub LinkId);

pub struct Node {
    /// A string, or a read that stands for its one character.
    pub term: TermId,
    pub len: Int,
    /// The characters of a *source*: a literal, or a read with the code that arithmetic gave it.
    pub text: Option<Word>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Via {
    /// The child is this part of the parent concatenation.
    Part(usize),
    Window,
    Read,
    Equation(TermId),
}

pub struct Link {
    pub child: NodeId,
    pub parent: NodeId,
    pub offset: Int,
    pub via: Via,
}

pub struct Graph {
    pub nodes: Vec<Node>,
    pub links: Vec<Link>,
    by_term: Map<TermId, NodeId>,
    /// The links of each node, which only explanations need.
    incident: std::cell::OnceCell<Vec<Incident>>,
}

/// A child up to this long is found by its offset, so a string with many reads is not scanned for each.
const SHORT_CHILD: i64 = 8;

#[derive(Clone, Default)]
struct Incident {
    /// Sorted by offset.
    short_children: Vec<LinkId>,
    others: Vec<LinkId>,
}

impl Graph {
    pub fn new(build: &mut Builder, candidate: &Candidate) -> Self {
        let mut graph = Self {
            nodes: Vec::new(),
            links: Vec::new(),
            by_term: Map::default(),
            incident: Default::default(),
        };
        let mut terms = Self::terms(build, candidate);
        terms.sort_unstable_by_key(|&term| (!matches!(build.terms.op(term), Op::Str(_) | Op::Read), term));
        for &term in &terms {
            let text = match build.terms.op(term) {
                Op::Read => Some([candidate.atom(term).to_u32().unwrap_or_default()].into()),
                _ => build.terms.as_word(term).cloned(),
            };
            let len = match &text {
                Some(text) => text.len().into(),
                None if build.terms.op(term) == Op::Concat => {
                    build.terms.args(term).iter().map(|&part| graph.of(part).len.clone()).sum()
                }
                None => candidate.length(build, term),
            };
            graph.by_term.insert(term, NodeId::new(graph.nodes.len()));
            graph.nodes.push(Node { term, len, text });
        }
        // Wholes are linked to their parts before anything else, which keeps chains of copies short.
        for &term in &terms {
            graph.link_structure(build, candidate, term);
        }
        for &term in terms.iter().filter(|&&term| build.terms.op(term) == Op::Read) {
            let (base, index) = (build.terms.args(term)[0], candidate.int(build, build.terms.args(term)[1]));
            if !index.is_negative() && index < graph.of(base).len {
                graph.link(term, base, index, Via::Read);
            }
        }
        for &equation in &candidate.facts.equations {
            let sides = build.terms.args(equation);
            graph.link(sides[0], sides[1], Int::ZERO, Via::Equation(equation));
        }
        graph
    }

    /// Every string that a fact or a relevant term speaks of, with its parts and bases, and every read.
    fn terms(build: &Builder, candidate: &Candidate) -> Vec<TermId> {
        let facts = &candidate.facts;
        let atoms = facts.equations.iter().chain(&facts.disequations).chain(&facts.absences).copied();
        let atoms = atoms.chain(facts.memberships.iter().chain(&facts.predicates).map(|fact| fact.0));
        let mut pending: Vec<TermId> = atoms.flat_map(|atom| build.terms.args(atom)).copied().collect();
        for &term in &facts.terms {
            pending.push(term);
            if !matches!(build.terms.op(term), Op::Ite | Op::Witness(..)) || build.is_function(term) {
                pending.extend(build.terms.args(term));
            }
        }
        let (mut seen, mut terms) = (base::Set::default(), Vec::new());
        while let Some(term) = pending.pop() {
            let op = build.terms.op(term);
            if (op == Op::Read || build.terms.sort(term) == Sort::String) && seen.insert(term) {
                terms.push(term);
                match op {
                    Op::Concat => pending.extend(build.terms.args(term)),
                    Op::Substr | Op::Read => pending.push(build.terms.args(term)[0]),
                    _ => {}
                }
            }
        }
        terms
    }

    fn link_structure(&mut self, build: &Builder, candidate: &Candidate, term: TermId) {
        match (build.terms.op(term), build.terms.args(term)) {
            (Op::Concat, parts) => {
                let mut offset = Int::ZERO;
                for (index, &part) in parts.iter().enumerate() {
                    self.link(part, term, offset.clone(), Via::Part(index));
                    offset += &self.of(part).len;
                }
            }
            (Op::Substr, &[base, start, _]) if !self.of(term).len.is_zero() => {
                self.link(term, base, candidate.int(build, start), Via::Window);
            }
            _ => {}
        }
    }

    fn link(&mut self, child: TermId, parent: TermId, offset: Int, via: Via) {
        let link = Link { child: self.id(child), parent: self.id(parent), offset, via };
        debug_assert!(
            !link.offset.is_negative() && &link.offset + &self.of(child).len <= self.of(parent).len
        );
        self.links.push(link);
    }

    pub fn id(&self, term: TermId) -> NodeId {
        self.by_term[&term]
    }

    pub fn of(&self, term: TermId) -> &Node {
        self.node(self.id(term))
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }

    /// The links of a node, less some that do not touch its offsets from `low` to `high`.
    pub fn incident(&self, id: NodeId, low: &Int, high: &Int) -> impl Iterator<Item = LinkId> + use<'_> {
        let offset = |link: &LinkId| &self.links[link.index()].offset;
        let incident = self.incident.get_or_init(|| {
            let mut incident = vec![Incident::default(); self.nodes.len()];
            for (index, link) in self.links.iter().enumerate() {
                incident[link.child.index()].others.push(LinkId::new(index));
                let Incident { short_children, others } = &mut incident[link.parent.index()];
                let is_short = self.node(link.child).len <= SHORT_CHILD;
                if is_short { short_children } else { others }.push(LinkId::new(index));
            }
            incident.iter_mut().for_each(|links| links.short_children.sort_by_key(offset));
            incident
        });
        let Incident { short_children: short, others } = &incident[id.index()];
        let earliest = low - SHORT_CHILD;
        let near = short.partition_point(|link| *offset(link) < earliest)
            ..short.partition_point(|link| offset(link) <= high);
        short[near].iter().chain(others).copied()
    }

    /// A node's length as a form.
    pub fn length(&self, build: &mut Builder, id: NodeId) -> Linear {
        let Node { term, text, .. } = self.node(id);
        text.as_ref().map_or_else(|| build.length(*term), |text| Linear::constant(text.len()))
    }

    /// A link's offset as a form.
    pub fn offset(&self, build: &mut Builder, link: &Link) -> Linear {
        match link.via {
            Via::Part(index) => {
                let before = build.args(self.node(link.parent).term);
                let lengths: Vec<TermId> =
                    before[..index].iter().map(|&part| build.part_length(part)).collect();
                build.total(lengths)
            }
            Via::Window | Via::Read => build.linear(build.terms.args(self.node(link.child).term)[1]),
            Via::Equation(_) => Linear::default(),
        }
    }
}
