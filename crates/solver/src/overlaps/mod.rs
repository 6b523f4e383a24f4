//! Gives the Nielsen graph turns at the facts of candidates that keep failing.
//!
//! Refuting one alignment at a time never ends where a variable overlaps itself. The graph refutes all
//! alignments at once, or points at lengths that work. It gets a fixed share of the search's effort.

mod lower;

use base::{Budget, Stop};
use overlap::{Answer, Case, Search, Sum};
use term::{Op, Sort, TermId};

use self::lower::Lowered;
use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};
use crate::search::{Candidate, Findings};
use crate::witness::Role;

/// The first turn, which is about a millisecond. Each turn that refutes nothing doubles the next.
const FIRST_TURN: u64 = 30_000;
/// Failed rounds before the first turn, unless the equations overlap as they are written. Windows overlap
/// all the time, and reasoning by positions settles most of that sooner.
const PATIENCE: u64 = 24;
/// From this length on, a turn is cheaper than explaining one clash.
const LONG_EQUATION: i64 = 500;
/// How many unfinished searches are kept, for a search that comes back to the same facts.
const KEPT_SEARCHES: usize = 4;
/// A length lemma about more equations than this seldom applies twice.
const MOST_PREMISES: usize = 4;

#[derive(Default)]
pub struct Overlaps {
    /// The newest is last. A search speaks of no terms, so it stays valid whatever becomes of them.
    searches: Vec<Search>,
    may_anticipate: bool,
    failed_rounds: u64,
    next_round: u64,
    turn: u64,
    /// The budget's reading at which the next turn is earned.
    next_tick: u64,
}

impl Overlaps {
    pub fn start_query(&mut self, is_on: bool) {
        self.may_anticipate = is_on;
        let first_round = if is_on { 1 } else { u64::MAX };
        (self.failed_rounds, self.next_round, self.turn, self.next_tick) = (0, first_round, FIRST_TURN, 0);
    }

    /// Takes a turn at a query's first candidate if that is long, as explaining a clash in an overlap takes
    /// time in the length. Returns whether the candidate is dealt with.
    pub fn anticipate(
        &mut self,
        rw: &mut Rewriter,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let is_long = |&equation: &TermId| {
            let side = rw.terms.args(equation)[0];
            candidate.length(rw, side) > LONG_EQUATION
        };
        if !std::mem::take(&mut self.may_anticipate) || !candidate.facts.equations.iter().any(is_long) {
            return Ok(false);
        }
        Ok(self.take_turn(rw, candidate, findings, budget)? || !findings.hints.is_empty())
    }

    /// Takes a turn, if one is due, at a candidate whose strings could not be built.
    pub fn examine(
        &mut self,
        rw: &mut Rewriter,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.failed_rounds += 1;
        if self.failed_rounds < self.next_round || budget.spent() < self.next_tick {
            return Ok(());
        }
        let start = budget.spent();
        let is_refuted = self.take_turn(rw, candidate, findings, budget)?;
        let cost = budget.spent() - start;
        self.next_tick = budget.spent() + if is_refuted { cost / 2 } else { 2 * cost };
        if !is_refuted {
            // A hint takes the search some rounds to try.
            let pause =
                if findings.hints.is_empty() { self.failed_rounds / 4 } else { self.failed_rounds + 2 };
            self.next_round = self.failed_rounds + pause;
        }
        Ok(())
    }

    /// Returns whether the candidate's facts were refuted.
    fn take_turn(
        &mut self,
        rw: &mut Rewriter,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let must_overlap = self.failed_rounds < PATIENCE;
        let mut lowered = None;
        let answer = budget.turn(self.turn, || {
            let Some(facts) = Lowered::new(rw, candidate, must_overlap, budget)? else {
                return Ok(Answer::Exhausted);
            };
            self.search_for(lowered.insert(facts)).advance(budget)
        })?;
        match (answer, lowered) {
            (None, _) => self.turn = self.turn.saturating_mul(2),
            (Some(Answer::Refuted(used)), Some(lowered)) => {
                let is_settled = |&premise: &TermId| candidate.is_settled(rw, premise);
                let is_free = |fact: usize| lowered.premises[fact].iter().all(is_settled);
                let used = overlap::shrink(&lowered.problem, used, is_free, self.turn, budget)?;
                findings.add(Lemma::new(Rule::OverlapConflict, lowered.premises_of(&used), TermId::FALSE));
                return Ok(true);
            }
            (Some(Answer::Hint(case)), Some(lowered)) => findings.hints.push(hint(rw, &lowered, &case)),
            (Some(Answer::Lengths(used, cases)), Some(lowered)) if used.len() <= MOST_PREMISES => {
                let cases: Vec<_> = cases.iter().map(|case| condition(rw, &lowered, case)).collect();
                findings.add(Lemma::new(Rule::OverlapLengths, lowered.premises_of(&used), rw.or(cases)));
            }
            _ => {}
        }
        Ok(false)
    }

    fn search_for(&mut self, lowered: &Lowered) -> &mut Search {
        let known = self.searches.iter().position(|search| *search.problem() == lowered.problem);
        let search =
            known.map_or_else(|| Search::new(lowered.problem.clone()), |at| self.searches.remove(at));
        if self.searches.len() == KEPT_SEARCHES {
            self.searches.remove(0);
        }
        self.searches.push_mut(search)
    }
}

/// The part of `sum` that is about lengths, and the terms of its fresh unknowns.
fn form<'s>(lowered: &Lowered, sum: &'s Sum) -> (Linear, &'s [(overlap::Unknown, base::Int)]) {
    let known = sum.terms().partition_point(|term| term.0.number() < lowered.problem.variables);
    let (lengths, fresh) = sum.terms().split_at(known);
    let scaled =
        lengths.iter().map(|(length, factor)| lowered.lengths[length.number() as usize].scaled(factor));
    (scaled.fold(Linear::constant(sum.constant.clone()), |total, term| total + term), fresh)
}

fn hint(rw: &mut Rewriter, lowered: &Lowered, case: &Case) -> TermId {
    let mut parts = Vec::new();
    for constraint in &case.constraints {
        let (mut total, fresh) = form(lowered, &constraint.sum);
        for (unknown, factor) in fresh {
            let parameter = rw.witness(Role::Parameter, unknown.number(), &[], Sort::Int);
            total = total + rw.linear(parameter).scaled(factor);
        }
        parts.push(if constraint.is_equality { rw.is_zero(total) } else { rw.non_negative(total) });
    }
    rw.and(parts)
}

/// A case of a length lemma, in which a fresh unknown only ever says that a sum is a multiple.
fn condition(rw: &mut Rewriter, lowered: &Lowered, case: &Case) -> TermId {
    let mut parts = Vec::new();
    for constraint in &case.constraints {
        let (mut total, fresh) = form(lowered, &constraint.sum);
        if let Some((_, modulus)) = fresh.first() {
            let args = [rw.sum(&total), rw.terms.int(modulus.abs())];
            let remainder = rw.apply(Op::Mod, &args);
            total = rw.linear(remainder);
        }
        parts.push(if constraint.is_equality { rw.is_zero(total) } else { rw.non_negative(total) });
    }
    rw.and(parts)
}
