//! Facts that say "at no position": negated `contains` and disequations. They are instantiated only where a
//! candidate breaks them, and there at the symbolic position that breaks them.

use base::{Budget, Int, Rope, Stop};
use term::{Op, Sort, TermId};

use super::graph::Graph;
use super::trace::{Flood, Visit};
use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};
use crate::search::Findings;
use crate::witness::Role;

/// How many matches of one pattern a round refutes, beyond one for each link.
const MAX_MATCHES: usize = 6;
/// The search for a symbolic position may take this many ticks before a numeric one is used.
const ANCHOR_TICKS: u64 = 20_000;

/// Checks the negative facts of a candidate against the values of its nodes.
pub struct Negatives<'a> {
    pub graph: &'a Graph,
    pub values: &'a [Rope],
    /// The `contains` atoms that are false.
    pub absences: &'a [TermId],
    pub budget: &'a Budget,
}

impl Negatives<'_> {
    fn value(&self, term: TermId) -> &Rope {
        &self.values[self.graph.id(term).index()]
    }

    /// Refutes the matches of a false `contains`. Returns true if one needs the pattern's automaton instead.
    pub fn check_absence(
        &self,
        rw: &mut Rewriter,
        atom: TermId,
        findings: &mut Findings,
    ) -> Result<bool, Stop> {
        let [s, pattern] = [0, 1].map(|index| rw.terms.args(atom)[index]);
        let mut from = Int::ZERO;
        for found in 0..MAX_MATCHES + self.graph.links.len() {
            let Some(at) = self.value(s).find(self.value(pattern), &from, self.budget)? else { break };
            if rw.terms.as_word(pattern).is_none() {
                findings.add(self.absent_at(rw, atom, &at)?);
                break;
            } else if !self.refute_in_source(rw, atom, &at, findings)? {
                return Ok(found == 0);
            }
            from = at + 1;
        }
        Ok(false)
    }

    /// A literal pattern is not within a source that lies in `s`.
    fn refute_in_source(
        &self,
        rw: &mut Rewriter,
        atom: TermId,
        at: &Int,
        findings: &mut Findings,
    ) -> Result<bool, Stop> {
        let [s, pattern] = [0, 1].map(|index| rw.terms.args(atom)[index]);
        let size = &self.graph.of(pattern).len;
        let mut flood = Flood::new(self.graph, self.graph.id(s), at.clone(), at + size);
        let holds_match =
            |visit: &Visit| self.graph.node(visit.node).text.is_some() && &visit.high - &visit.low == *size;
        let Some(Some(visit)) =
            self.budget.turn(ANCHOR_TICKS * 10, || flood.find(holds_match, self.budget))?
        else {
            return Ok(false);
        };
        let (source, start) =
            (self.graph.node(flood.visits[visit].node).term, at + &flood.visits[visit].shift);
        let route = flood.path(visit).reversed().route(rw);
        let why = route.carry(rw, &Linear::constant(start.clone()), &Linear::constant(start + size));
        // A read is told about every character that `s` lacks, not only the one that it tried.
        let is_read = rw.terms.op(source) == Op::Read;
        for &other in if is_read { self.absences } else { std::slice::from_ref(&atom) } {
            let [subject, lacking] = [0, 1].map(|index| rw.terms.args(other)[index]);
            let mut why = why.clone();
            why.facts.push(rw.not(other));
            if !is_read {
                findings.add(why.lemma(rw, Rule::AbsentConstant, TermId::FALSE));
            } else if let Some(&[code]) =
                rw.terms.as_word(lacking).map(|word| &word[..]).filter(|_| subject == s)
            {
                let equal = rw.same(&rw.linear(source), &Linear::constant(code));
                let differs = rw.not(equal);
                findings.add(why.lemma(rw, Rule::AbsentCharacter, differs));
            }
        }
        Ok(true)
    }

    /// `¬contains(s, p)` and `0 ≤ j ≤ |s| − |p|` give `substr(s, j, |p|) ≠ p`.
    fn absent_at(&self, rw: &mut Rewriter, atom: TermId, at: &Int) -> Result<Lemma, Stop> {
        let [s, pattern] = [0, 1].map(|index| rw.terms.args(atom)[index]);
        let anchor = self.budget.turn(ANCHOR_TICKS, || self.anchor(rw, s, pattern, at))?;
        let start = anchor.flatten().unwrap_or_else(|| Linear::constant(at.clone()));
        let occurs = rw.occurs(s, &start, pattern);
        Ok(Lemma::new(Rule::AbsentAt, [rw.not(atom)], rw.not(occurs)))
    }

    /// A form for the offset `at` of a match. At best it is the reason for the match: the shift by which the
    /// links lay the pattern there. Otherwise it is an edge of some string that the match touches.
    fn anchor(
        &self,
        rw: &mut Rewriter,
        s: TermId,
        pattern: TermId,
        at: &Int,
    ) -> Result<Option<Linear>, Stop> {
        let (target, end) = (self.graph.id(pattern), at + &self.graph.of(pattern).len);
        let mut flood = Flood::new(self.graph, self.graph.id(s), at.clone(), end.clone());
        if let Some(visit) =
            flood.find(|visit| visit.node == target && (&visit.shift + at).is_zero(), self.budget)?
        {
            return Ok(Some(-&flood.path(visit).route(rw).shift.form));
        }
        let size = rw.length(pattern);
        for exact in [true, false] {
            for (index, visit) in flood.visits.iter().enumerate() {
                let first = -&visit.shift;
                for (is_end, edge) in
                    [(false, first.clone()), (true, first + &self.graph.node(visit.node).len)]
                {
                    if edge == *at || edge == end || (!exact && *at < edge && edge < end) {
                        let start = -&flood.path(index).route(rw).shift.form;
                        let form = if is_end { start + self.graph.length(rw, visit.node) } else { start };
                        return Ok(Some(if edge == end {
                            form - size
                        } else {
                            form - Linear::constant(edge - at)
                        }));
                    }
                }
            }
        }
        Ok(None)
    }

    pub fn is_broken(&self, rw: &Rewriter, disequation: TermId) -> Result<bool, Stop> {
        let sides = rw.terms.args(disequation);
        self.value(sides[0]).equals(self.value(sides[1]), self.budget)
    }
}

/// `a ≠ b` and `|a| = |b|` give `a[k] ≠ b[k]` for an index `k`.
pub fn mismatch(rw: &mut Rewriter, equation: TermId) -> Lemma {
    let [a, b] = [0, 1].map(|index| rw.terms.args(equation)[index]);
    let index = rw.witness(Role::Mismatch, 0, &[a, b], Sort::Int);
    let index = rw.linear(index);
    let (lengths, codes) = ([a, b].map(|s| rw.length(s)), [a, b].map(|s| rw.read(s, &index)));
    let (same_length, same_code) = (rw.same(&lengths[0], &lengths[1]), rw.same(&codes[0], &codes[1]));
    let parts = [rw.is_index(a, &index), rw.not(same_code)];
    let differ = rw.and(parts);
    Lemma::new(Rule::Mismatch, [rw.not(equation)], rw.implies(same_length, differ))
}
