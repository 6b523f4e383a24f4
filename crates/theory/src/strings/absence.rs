//! Facts that say "at no position": negated `contains` and disequations. They are instantiated only where a
//! candidate breaks them, and there at the symbolic position that breaks them.

use base::{Budget, Int, Rope, Stop};
use infer::Findings;
use normal::schedule::{GLANCE, STEP};
use normal::{Builder, Lemma, Linear};
use term::{Op, Sort, TermId};

use super::define::occurs;
use super::graph::Graph;
use super::rules;
use super::trace::{PathSearch, Visit};
use super::witness::MISMATCH;

/// How many matches of one pattern a round refutes, beyond one for each link.
const MAX_MATCHES: usize = 6;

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
        build: &mut Builder,
        atom: TermId,
        findings: &mut Findings,
    ) -> Result<bool, Stop> {
        let [s, pattern] = [0, 1].map(|index| build.terms.args(atom)[index]);
        let mut from = Int::ZERO;
        for found in 0..MAX_MATCHES + self.graph.links.len() {
            let Some(at) = self.value(s).find(self.value(pattern), &from, self.budget)? else { break };
            if build.terms.as_word(pattern).is_none() {
                findings.add(self.absent_at(build, atom, &at)?);
                break;
            } else if !self.refute_in_source(build, atom, &at, findings)? {
                return Ok(found == 0);
            }
            from = at + 1;
        }
        Ok(false)
    }

    /// A literal pattern is not within a source that lies in `s`.
    fn refute_in_source(
        &self,
        build: &mut Builder,
        atom: TermId,
        at: &Int,
        findings: &mut Findings,
    ) -> Result<bool, Stop> {
        let [s, pattern] = [0, 1].map(|index| build.terms.args(atom)[index]);
        let size = &self.graph.of(pattern).len;
        let mut paths = PathSearch::new(self.graph, self.graph.id(s), at.clone(), at + size);
        let holds_match =
            |visit: &Visit| self.graph.node(visit.node).text.is_some() && &visit.high - &visit.low == *size;
        let Some(Some(visit)) = STEP.run(self.budget, || paths.find(holds_match, self.budget))? else {
            return Ok(false);
        };
        let (source, start) =
            (self.graph.node(paths.visits[visit].node).term, at + &paths.visits[visit].shift);
        let route = paths.path(visit).reversed().route(build);
        let why = route.carry(build, &Linear::constant(start.clone()), &Linear::constant(start + size));
        // A read is told about every character that `s` lacks, not only the one that it tried.
        let is_read = build.terms.op(source) == Op::Read;
        for &other in if is_read { self.absences } else { std::slice::from_ref(&atom) } {
            let [subject, lacking] = [0, 1].map(|index| build.terms.args(other)[index]);
            let mut why = why.clone();
            why.facts.push(build.not(other));
            if !is_read {
                findings.add(why.lemma(build, rules::AbsentConstant, TermId::FALSE));
            } else if let Some(&[code]) =
                build.terms.as_word(lacking).map(|word| &word[..]).filter(|_| subject == s)
            {
                let equal = build.same(&build.linear(source), &Linear::constant(code));
                let differs = build.not(equal);
                findings.add(why.lemma(build, rules::AbsentCharacter, differs));
            }
        }
        Ok(true)
    }

    /// `¬contains(s, p)` and `0 ≤ j ≤ |s| − |p|` give `substr(s, j, |p|) ≠ p`.
    fn absent_at(&self, build: &mut Builder, atom: TermId, at: &Int) -> Result<Lemma, Stop> {
        let [s, pattern] = [0, 1].map(|index| build.terms.args(atom)[index]);
        let anchor = GLANCE.run(self.budget, || self.anchor(build, s, pattern, at))?;
        let start = anchor.flatten().unwrap_or_else(|| Linear::constant(at.clone()));
        let occurs = occurs(build, s, &start, pattern);
        Ok(Lemma::new(rules::AbsentAt, [build.not(atom)], build.not(occurs)))
    }

    /// A form for the offset `at` of a match. At best it is the reason for the match: the shift by which the
    /// links lay the pattern there. Otherwise it is an edge of some string that the match touches.
    fn anchor(
        &self,
        build: &mut Builder,
        s: TermId,
        pattern: TermId,
        at: &Int,
    ) -> Result<Option<Linear>, Stop> {
        let (target, end) = (self.graph.id(pattern), at + &self.graph.of(pattern).len);
        let mut paths = PathSearch::new(self.graph, self.graph.id(s), at.clone(), end.clone());
        if let Some(visit) =
            paths.find(|visit| visit.node == target && (&visit.shift + at).is_zero(), self.budget)?
        {
            return Ok(Some(-&paths.path(visit).route(build).shift.form));
        }
        let size = build.length(pattern);
        for exact in [true, false] {
            for (index, visit) in paths.visits.iter().enumerate() {
                let first = -&visit.shift;
                for (is_end, edge) in
                    [(false, first.clone()), (true, first + &self.graph.node(visit.node).len)]
                {
                    if edge == *at || edge == end || (!exact && *at < edge && edge < end) {
                        let start = -&paths.path(index).route(build).shift.form;
                        let form = if is_end { start + self.graph.length(build, visit.node) } else { start };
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

    pub fn is_broken(&self, build: &Builder, disequation: TermId) -> Result<bool, Stop> {
        let sides = build.terms.args(disequation);
        self.value(sides[0]).equals(self.value(sides[1]), self.budget)
    }
}

/// `a ≠ b` and `|a| = |b|` give `a[k] ≠ b[k]` for an index `k`.
pub fn mismatch(build: &mut Builder, equation: TermId) -> Lemma {
    let [a, b] = [0, 1].map(|index| build.terms.args(equation)[index]);
    let index = build.witness(&MISMATCH, 0, &[a, b], Sort::Int);
    let index = build.linear(index);
    let (lengths, codes) = ([a, b].map(|s| build.length(s)), [a, b].map(|s| build.read(s, &index)));
    let (same_length, same_code) = (build.same(&lengths[0], &lengths[1]), build.same(&codes[0], &codes[1]));
    let parts = [build.is_index(a, &index), build.not(same_code)];
    let differ = build.and(parts);
    Lemma::new(rules::Mismatch, [build.not(equation)], build.implies(same_length, differ))
}
