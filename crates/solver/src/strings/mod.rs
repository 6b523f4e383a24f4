//! Builds the strings of a candidate at the lengths that arithmetic proposes, or says why there are none.

mod absence;
mod cardinality;
mod clash;
mod fill;
mod graph;
mod inclusion;
mod layout;
mod pieces;
mod regular;
mod spread;
mod trace;

use base::{Budget, Map, Rope, Set, Stop};
use lang::Regex;
use term::{Op, TermId};

use self::absence::Negatives;
use self::fill::{Constraint, Filler};
use self::graph::{Graph, Reason};
pub use self::inclusion::Inclusions;
use self::layout::Layout;
use self::regular::Conflict;
pub use self::spread::MANY_PATTERNS;
use self::trace::Why;
use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::rule::Rule;
use crate::search::{Candidate, Findings};

/// The first turn of an explanation. It doubles whenever it was not enough.
const FIRST_TURN: u64 = 400_000;
const LAST_TURN: u64 = 1 << 40;

pub struct Strings {
    /// Negative facts about a literal word that are treated as memberships.
    promoted: Set<TermId>,
    turn: u64,
    /// Whether a failure is explained by its arrangement.
    explains: bool,
    is_first_round: bool,
}

impl Default for Strings {
    fn default() -> Self {
        Self { promoted: Set::default(), turn: FIRST_TURN, explains: true, is_first_round: true }
    }
}

impl Strings {
    pub fn start_query(&mut self, explains: bool) {
        (self.explains, self.is_first_round) = (explains, true);
    }

    /// The value of every string term, if all string facts can hold. Otherwise the reasons go to `findings`.
    pub fn build(
        &mut self,
        rw: &mut Rewriter,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<Option<Map<TermId, Rope>>, Stop> {
        if std::mem::take(&mut self.is_first_round)
            && let Some(hint) = spread::side_by_side(rw, candidate)
        {
            findings.hints.push(hint);
            return Ok(None);
        }
        let graph = Graph::new(rw, candidate);
        budget.charge(4 * graph.nodes.len())?;
        let mut layout = Layout::new(&graph, budget)?;
        if !layout.clashes.is_empty() {
            for &clash in layout.clashes.iter().filter(|_| self.explains) {
                budget.turn(self.turn, || clash::refute(rw, &graph, clash, findings, budget))?;
            }
            self.ensure_progress(rw, candidate, &graph, &[], findings);
            return Ok(None);
        }
        let mut filler = Filler::new(rw, &candidate.facts);
        loop {
            let constraints = self.constraints(rw, &graph, candidate);
            let satisfy = || filler.satisfy(rw, &layout, &constraints, budget);
            let failed = match budget.turn(u64::MAX, satisfy)? {
                Some(failed) => failed,
                None if filler.guess(rw, &mut layout, &constraints, budget)? => Vec::new(),
                None => {
                    findings.gap = Some("a regular constraint on a very long periodic string".into());
                    return Ok(None);
                }
            };
            if !failed.is_empty() {
                for group in failed.iter().filter(|_| self.explains) {
                    let explain = || {
                        Conflict::new(rw, &graph, group, &constraints, budget)?
                            .explain(rw, self.turn, findings)
                    };
                    if budget.turn(8 * self.turn, explain)? == Some(false) {
                        self.turn = (self.turn * 3 / 2).min(LAST_TURN);
                    }
                }
                self.ensure_progress(rw, candidate, &graph, &constraints, findings);
                return Ok(None);
            }
            let values = layout.values(|address, len| filler.text(address, len), budget)?;
            let negatives =
                Negatives { graph: &graph, values: &values, absences: &candidate.facts.absences, budget };
            let promoted = self.check_negatives(rw, candidate, &negatives, &constraints, findings)?;
            if findings.has_new_lemma(candidate) {
                return Ok(None);
            } else if !promoted {
                // A known lemma can still be broken where it rests on an operator that a later step corrects.
                findings.gap =
                    findings.lemmas.first().map(|lemma| format!("no progress by {:?}", lemma.rule));
                return Ok(Some(graph.nodes.iter().map(|node| node.term).zip(values).collect()));
            }
        }
    }

    fn constraints(&self, rw: &mut Rewriter, graph: &Graph, candidate: &Candidate) -> Vec<Constraint> {
        let facts = &candidate.facts;
        let promoted =
            facts.absences.iter().chain(&facts.disequations).filter(|atom| self.promoted.contains(atom));
        let literals = facts.memberships.iter().copied().chain(promoted.map(|&atom| (atom, false)));
        let constraint = |(atom, holds): (TermId, bool)| {
            let (subject, language): (TermId, Regex) = rw.as_membership(atom)?;
            let language = if holds { language } else { rw.languages().complement(language) };
            Some(Constraint { fact: rw.signed(atom, holds), node: graph.id(subject), language })
        };
        literals.filter_map(constraint).collect()
    }

    /// Adds lemmas for the broken negative facts. Returns whether any was promoted instead.
    fn check_negatives(
        &mut self,
        rw: &mut Rewriter,
        candidate: &Candidate,
        negatives: &Negatives,
        constraints: &[Constraint],
        findings: &mut Findings,
    ) -> Result<bool, Stop> {
        let known = self.promoted.len();
        for &atom in &candidate.facts.absences {
            if negatives.check_absence(rw, atom, findings)? {
                self.promoted.insert(atom);
            }
        }
        let (disequations, mut counted) = (&candidate.facts.disequations, false);
        for &atom in disequations {
            if !negatives.is_broken(rw, atom)? {
                continue;
            } else if rw.as_membership(atom).is_some() {
                self.promoted.insert(atom);
            } else {
                if !std::mem::replace(&mut counted, true) {
                    let Negatives { graph, budget, .. } = negatives;
                    let count =
                        || cardinality::too_few_words(rw, graph, disequations, constraints, atom, budget);
                    if let Some(lemma) = budget.turn(self.turn, count)?.flatten() {
                        findings.add(lemma);
                        break;
                    }
                }
                findings.add(absence::mismatch(rw, atom));
            }
        }
        Ok(self.promoted.len() > known)
    }

    /// The last resort when no explanation was found in time: these facts fail at exactly these numbers.
    fn ensure_progress(
        &mut self,
        rw: &mut Rewriter,
        candidate: &Candidate,
        graph: &Graph,
        constraints: &[Constraint],
        findings: &mut Findings,
    ) {
        if findings.has_new_lemma(candidate) {
            return;
        }
        self.turn = (self.turn * 2).min(LAST_TURN);
        let mut why =
            Why { facts: constraints.iter().map(|constraint| constraint.fact).collect(), ..Why::default() };
        let mut fixed: Vec<Linear> = Vec::new();
        for node in &graph.nodes {
            match (rw.terms.op(node.term), &node.text) {
                (Op::Read, Some(text)) => fixed.push(rw.linear(node.term) - i64::from(text[0])),
                (Op::Concat | Op::Str(_), _) => {}
                _ => fixed.push(rw.length(node.term) - Linear::constant(node.len.clone())),
            }
        }
        for link in &graph.links {
            match link.reason {
                Reason::Equation(equation) => why.facts.push(equation),
                Reason::Window | Reason::Read => {
                    fixed.push(graph.offset(rw, link) - Linear::constant(link.offset.clone()))
                }
                Reason::Part(_) => {}
            }
        }
        let fixed: Vec<TermId> = fixed.into_iter().map(|form| rw.is_zero(form)).collect();
        let fixed = rw.and(fixed);
        let moved = rw.not(fixed);
        findings.add(why.lemma(rw, Rule::RefuteArrangement, moved));
    }
}
