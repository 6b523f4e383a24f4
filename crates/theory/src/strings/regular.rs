//! Explains why a group of memberships has no solution at the candidate's lengths.
//!
//! The strings are cut into symbolic pieces wherever they meet one another, a literal or a read. As few
//! alignments as still fail are kept. The lemma says: in this arrangement, the pieces have lengths and codes
//! that the automata allow.

use base::{Budget, Int, Map, Rope, Stop};
use infer::Findings;
use lang::{CharSet, Condition, Item, Membership, Regex, System, Test};
use normal::Builder;
use normal::schedule::Turn;
use term::{Op, TermId};

use super::fill::Constraint;
use super::graph::{Graph, NodeId};
use super::pieces::Pieces;
use super::rules;
use super::trace::{Explanation, PathSearch, Position};

/// Up to this many features that the conflict does not need are tried for whether they come for free.
const MAX_OPTIONAL_FEATURES: usize = 96;

/// The stretch `low..high` of `subject` lies in `target`, `shift` further on.
struct Alignment {
    subject: NodeId,
    low: Position,
    high: Position,
    target: NodeId,
    shift: Position,
    why: Explanation,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Feature {
    Constraint(usize),
    Alignment(usize),
}

/// Some features, as a system of memberships.
struct Arrangement {
    pieces: Pieces,
    system: System,
    /// For each piece of the system, its index in `pieces`.
    origins: Vec<usize>,
}

pub struct Conflict<'a> {
    graph: &'a Graph,
    budget: &'a Budget,
    constraints: Vec<Constraint>,
    alignments: Vec<Alignment>,
    /// Alignments with a marker. No piece may hold one, so they come with every constraint on their subject.
    markers: Vec<Alignment>,
}

impl<'a> Conflict<'a> {
    /// Finds all that the `failed` constraints meet. Constraints on empty strings join from `all`.
    pub fn new(
        build: &mut Builder,
        graph: &'a Graph,
        failed: &[Constraint],
        all: &[Constraint],
        budget: &'a Budget,
    ) -> Result<Self, Stop> {
        let mut conflict =
            Self { graph, budget, constraints: failed.to_vec(), alignments: Vec::new(), markers: Vec::new() };
        let mut subjects: Vec<NodeId> = failed.iter().map(|constraint| constraint.node).collect();
        subjects.dedup();
        let empty: base::Set<NodeId> =
            all.iter().map(|c| c.node).filter(|&node| graph.node(node).len.is_zero()).collect();
        let mut next = 0;
        while let Some(&subject) = subjects.get(next) {
            next += 1;
            let whole = conflict.length(build, subject);
            let mut paths = PathSearch::new(graph, subject, Int::ZERO, whole.value.clone());
            let is_end = |node, subjects: &[NodeId]| {
                graph.node(node).text.is_some() || empty.contains(&node) || subjects.contains(&node)
            };
            while let Some(visit) = paths.find(|visit| is_end(visit.node, &subjects), budget)? {
                let target = paths.visits[visit].node;
                if empty.contains(&target) && !subjects.contains(&target) {
                    subjects.push(target);
                    conflict.constraints.extend(all.iter().filter(|constraint| constraint.node == target));
                }
                // Two subjects meet in both searches.
                let is_repeat = subjects[..next - 1].contains(&target)
                    || (target == subject && paths.visits[visit].shift.is_negative());
                if !is_repeat {
                    let route = paths.path(visit).route(build);
                    budget.charge(16 * route.intervals.len())?;
                    let (low, high) = route.clip(build, Position::default(), whole.clone());
                    let why = route.carry(build, &low.form, &high.form);
                    let is_marker = graph.node(target).text.as_deref().is_some_and(has_marker);
                    let list = if is_marker { &mut conflict.markers } else { &mut conflict.alignments };
                    list.push(Alignment { subject, low, high, target, shift: route.shift, why });
                }
            }
        }
        Ok(conflict)
    }

    fn length(&self, build: &mut Builder, node: NodeId) -> Position {
        Position { form: self.graph.length(build, node), value: self.graph.node(node).len.clone() }
    }

    /// Adds the lemma. `turn` bounds the work on automata that is not tied to the candidate's lengths.
    /// Returns false if that was too little for an exact answer, and then gives the hint in `shortest`.
    pub fn explain(
        &self,
        build: &mut Builder,
        turn: Turn,
        shortest: &mut Option<TermId>,
        findings: &mut Findings,
    ) -> Result<bool, Stop> {
        let constraints = (0..self.constraints.len()).map(Feature::Constraint);
        let all: Vec<Feature> =
            constraints.chain((0..self.alignments.len()).map(Feature::Alignment)).collect();
        let needed = self.minimise(build, all.clone())?;
        let small = self.arrange(build, &needed)?;
        if small.system.pieces.is_empty() || self.is_hopeless(build, &small, turn, shortest)? {
            findings.add(small.pieces.why.lemma(build, rules::MembershipConflict, TermId::FALSE));
            return Ok(true);
        }
        let condition = |build: &mut Builder, system: &System| {
            turn.run(self.budget, || system.condition(build.languages(), self.budget))
        };
        let Some(exact) = condition(build, &small.system)? else {
            findings.hints.extend(shortest.take());
            self.approximate(build, &small, turn, findings)?;
            return Ok(false);
        };
        if !exact.nodes.is_empty()
            && let Some(large) = self.extend(build, &needed, &all, small.pieces.why.conditions.len())?
            && let Some(stronger) =
                turn.run(self.budget, || large.system.condition(build.languages(), self.budget))?
        {
            large.conclude(build, &stronger, findings);
        } else {
            small.conclude(build, &exact, findings);
        }
        Ok(true)
    }

    /// Whether one of the languages is empty. If a lone language is not, its shortest word is worth a try.
    fn is_hopeless(
        &self,
        build: &mut Builder,
        arrangement: &Arrangement,
        turn: Turn,
        shortest: &mut Option<TermId>,
    ) -> Result<bool, Stop> {
        let [Membership { items, language }] = &arrangement.system.memberships[..] else { return Ok(false) };
        let witness = turn.run(self.budget, || build.languages().witness(*language, self.budget))?;
        if let (Some(Some(word)), [Item::Piece(piece)]) = (&witness, &items[..]) {
            let length = &arrangement.pieces.pieces[arrangement.origins[*piece]].length.form;
            *shortest = Some(build.same(length, &Position::fixed(word.len()).form));
        }
        Ok(matches!(witness, Some(None)))
    }

    /// Rules out lengths up to the candidate's.
    fn approximate(
        &self,
        build: &mut Builder,
        arrangement: &Arrangement,
        turn: Turn,
        findings: &mut Findings,
    ) -> Result<(), Stop> {
        let system = &arrangement.system;
        if let Some(longest) = system.pieces.iter().map(|piece| &piece.length).max().and_then(Int::to_usize)
            && let Some(bounded) =
                turn.run(self.budget, || system.condition_up_to(build.languages(), longest, self.budget))?
        {
            arrangement.conclude(build, &bounded, findings);
        }
        Ok(())
    }

    fn code(&self, read: TermId) -> u32 {
        self.graph.of(read).text.as_ref().map_or(0, |text| text[0])
    }

    /// Drops ever smaller runs of features, the latest first, while the rest still fail.
    fn minimise(&self, build: &mut Builder, mut features: Vec<Feature>) -> Result<Vec<Feature>, Stop> {
        let mut run = features.len() / 2;
        while run > 0 {
            let mut end = features.len();
            while end > 0 {
                let start = end.saturating_sub(run);
                let fewer = [&features[..start], &features[end..]].concat();
                if matches!(fewer.first(), Some(Feature::Constraint(_))) && self.fails(build, &fewer)? {
                    features = fewer;
                }
                end = start;
            }
            run /= 2;
        }
        Ok(features)
    }

    fn fails(&self, build: &mut Builder, features: &[Feature]) -> Result<bool, Stop> {
        let Arrangement { pieces, mut system, origins } = self.arrange(build, features)?;
        for (index, &origin) in origins.iter().enumerate() {
            if let Some(read) = pieces.pieces[origin].read {
                let language = build.languages().chars(CharSet::single(self.code(read)));
                system.memberships.push(Membership { items: vec![Item::Piece(index)], language });
            }
        }
        Ok(system.solve(build.languages(), self.budget)?.is_none())
    }

    /// Adds the features that cost no further condition, such as the other parts of a concatenation. Without
    /// them the next candidate would only move the problem there.
    fn extend(
        &self,
        build: &mut Builder,
        needed: &[Feature],
        all: &[Feature],
        conditions: usize,
    ) -> Result<Option<Arrangement>, Stop> {
        let mut features = needed.to_vec();
        let mut nodes: Vec<NodeId> = needed.iter().map(|&feature| self.node_of(feature)).collect();
        for &feature in all.iter().filter(|feature| !needed.contains(feature)).take(MAX_OPTIONAL_FEATURES) {
            if let Feature::Alignment(index) = feature
                && let Alignment { subject, target, why, .. } = &self.alignments[index]
                && (nodes.contains(subject) || nodes.contains(target))
                && why.conditions.len() <= conditions
            {
                features.push(feature);
                if self.arrange(build, &features)?.pieces.why.conditions.len() > conditions {
                    features.pop();
                } else {
                    nodes.extend([subject, target]);
                }
            }
        }
        let joins = |feature: &&Feature| {
            matches!(feature, Feature::Constraint(_)) && nodes.contains(&self.node_of(**feature))
        };
        features.extend(all.iter().filter(joins).filter(|feature| !needed.contains(feature)));
        if features.len() == needed.len() { Ok(None) } else { self.arrange(build, &features).map(Some) }
    }

    fn node_of(&self, feature: Feature) -> NodeId {
        match feature {
            Feature::Constraint(index) => self.constraints[index].node,
            Feature::Alignment(index) => self.alignments[index].subject,
        }
    }

    fn arrange(&self, build: &mut Builder, features: &[Feature]) -> Result<Arrangement, Stop> {
        let (mut pieces, mut lines) = (Pieces::default(), Map::<NodeId, usize>::default());
        let mut line = |build: &mut Builder, pieces: &mut Pieces, node| {
            *lines.entry(node).or_insert_with(|| pieces.add(self.length(build, node)))
        };
        let (mut languages, mut texts, mut reads) = (Vec::<(usize, Regex)>::new(), Vec::new(), Vec::new());
        let mut alignments = Vec::new();
        for &feature in features {
            self.budget.charge(32)?;
            let subject = line(build, &mut pieces, self.node_of(feature));
            let Constraint { fact, language, node } = match feature {
                Feature::Constraint(index) => self.constraints[index],
                Feature::Alignment(index) => {
                    alignments.push((subject, &self.alignments[index]));
                    continue;
                }
            };
            pieces.why.facts.push(fact);
            if let Some(entry) = languages.iter_mut().find(|entry| entry.0 == subject) {
                entry.1 = build.languages().inter(&[entry.1, language]);
            } else {
                languages.push((subject, language));
                alignments.extend(
                    self.markers
                        .iter()
                        .filter(|marker| marker.subject == node)
                        .map(|marker| (subject, marker)),
                );
            }
        }
        for (subject, Alignment { low, high, target, shift, why, .. }) in alignments {
            pieces.why.extend(build, why);
            let node = self.graph.node(*target);
            if build.terms.op(node.term) == Op::Read {
                reads.push((subject, &Position::default() - shift, node.term, low, high));
                continue;
            }
            let other = match &node.text {
                Some(text) => {
                    texts.push((pieces.add(Position::fixed(text.len())), text));
                    pieces.pieces.len() - 1
                }
                None => line(build, &mut pieces, *target),
            };
            let here = pieces.stretch(build, subject, low, high, self.budget)?;
            let there = pieces.stretch(build, other, &(low + shift), &(high + shift), self.budget)?;
            pieces.unify(build, &here, &there, self.budget)?;
        }
        for (subject, at, read, low, high) in reads {
            pieces.why.require(build, &high.form - &low.form - 1);
            pieces.pin(build, subject, &at, read, self.budget)?;
        }
        // A literal that is only cut at fixed offsets needs no automaton. A marker is held to its offsets.
        let mut words = Map::default();
        for (line, text) in texts {
            let leaves = pieces.leaves(&[line], self.budget)?;
            let lengths = leaves.iter().map(|&leaf| pieces.pieces[leaf].length.clone());
            let lengths: Vec<Position> = lengths.collect();
            if !has_marker(text) && lengths.iter().any(|length| length.form.as_constant().is_none()) {
                self.budget.charge(text.len())?;
                languages.push((line, build.languages().word(text)));
                continue;
            }
            let mut at = 0;
            for (leaf, Position { form, value }) in leaves.into_iter().zip(lengths) {
                let size = value.to_usize().unwrap_or_default();
                pieces.why.require_zero(build, form - size as i64);
                words.insert(leaf, Rope::shared(text.clone(), at..at + size));
                at += size;
            }
        }
        Arrangement::new(pieces, &languages, &words, self.budget)
    }
}

fn has_marker(text: &[u32]) -> bool {
    text.iter().any(|&c| c > base::MAX_CHAR)
}

impl Arrangement {
    fn new(
        pieces: Pieces,
        languages: &[(usize, Regex)],
        words: &Map<usize, Rope>,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let (mut system, mut origins) = (System { memberships: Vec::new(), pieces: Vec::new() }, Vec::new());
        let mut indices = Map::default();
        for &(line, language) in languages {
            let mut items = Vec::new();
            for leaf in pieces.leaves(&[line], budget)? {
                let piece = &pieces.pieces[leaf];
                if let Some(word) = words.get(&leaf) {
                    items.push(Item::Word(word.clone()));
                } else if !piece.length.form.is_zero() {
                    items.push(Item::Piece(*indices.entry(leaf).or_insert_with(|| {
                        origins.push(leaf);
                        system.pieces.push(lang::Piece {
                            length: piece.length.value.clone(),
                            is_character: piece.read.is_some(),
                        });
                        origins.len() - 1
                    })));
                }
            }
            system.memberships.push(Membership { items, language });
        }
        Ok(Self { pieces, system, origins })
    }

    fn conclude(&self, build: &mut Builder, condition: &Condition, findings: &mut Findings) {
        if condition.is_true() {
            return;
        }
        let mut formulas: Vec<TermId> = Vec::new();
        for edges in &condition.nodes {
            let mut cases = Vec::new();
            for edge in edges {
                let piece = &self.pieces.pieces[self.origins[edge.piece]];
                let test = match (&edge.test, piece.read) {
                    (Test::Length(lengths), _) => build.has_length(&piece.length.form, lengths),
                    (Test::Code(codes), Some(read)) => build.has_code(&build.linear(read), codes),
                    (Test::Code(_), None) => TermId::TRUE,
                };
                cases.push(build.and([test, edge.target.map_or(TermId::TRUE, |target| formulas[target])]));
            }
            formulas.push(build.or(cases));
        }
        findings.add(match formulas.pop() {
            Some(root) => self.pieces.why.lemma(build, rules::MembershipLengths, root),
            None => self.pieces.why.lemma(build, rules::MembershipConflict, TermId::FALSE),
        });
    }
}
