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

/// The first turn, which is about a millisecond. One that ends with a hint or unfinished doubles the next.
const FIRST_TURN: u64 = 30_000;
/// How long the first turn waits, unless the equations overlap as they are written. Windows overlap
/// all the time, and reasoning by positions settles most of that sooner.
const PATIENT_ROUNDS: u64 = 24;
const PATIENT_TICKS: u64 = 500_000;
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
    schedule: Option<Schedule>,
}

/// When turns are due in the current query. Ticks are readings of its budget.
#[derive(Default)]
struct Schedule {
    failed_rounds: u64,
    first_tick: u64,
    last_turn_end: u64,
    next_tick: u64,
    least_turn: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Refuted,
    Hinted,
    Unfinished,
    Nothing,
}

impl Overlaps {
    pub fn start_query(&mut self, is_on: bool, budget: &Budget) {
        let now = budget.spent();
        self.schedule = is_on.then(|| Schedule {
            first_tick: now,
            last_turn_end: now,
            least_turn: FIRST_TURN,
            ..Schedule::default()
        });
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
            candidate.is_original(equation) && candidate.length(rw, side) > LONG_EQUATION
        };
        let is_first = self
            .schedule
            .as_ref()
            .is_some_and(|schedule| schedule.failed_rounds == 0 && schedule.next_tick == 0);
        if !is_first || !candidate.facts.equations.iter().any(is_long) {
            return Ok(false);
        }
        self.take_turn(rw, candidate, findings, budget)?;
        findings.lemmas.retain(|lemma| !candidate.encoder.knows(lemma));
        Ok(!findings.is_empty())
    }

    /// Takes a turn, if one is due, at a candidate whose strings could not be built.
    pub fn examine(
        &mut self,
        rw: &mut Rewriter,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.schedule.iter_mut().for_each(|schedule| schedule.failed_rounds += 1);
        self.take_turn(rw, candidate, findings, budget)
    }

    fn take_turn(
        &mut self,
        rw: &mut Rewriter,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let start = budget.spent();
        let Some(schedule) = self.schedule.as_mut().filter(|schedule| start >= schedule.next_tick) else {
            return Ok(());
        };
        let is_patient =
            schedule.failed_rounds < PATIENT_ROUNDS && start - schedule.first_tick < PATIENT_TICKS;
        let turn = schedule.least_turn.max((start - schedule.last_turn_end) / 2);
        let mut lowered = None;
        let answer = budget.turn(turn, || match Lowered::new(rw, candidate, is_patient, budget)? {
            Some(facts) => search_for(&mut self.searches, lowered.insert(facts)).advance(budget),
            None => Ok(Answer::Exhausted),
        })?;
        let outcome = match (answer, lowered) {
            (Some(answer), Some(lowered)) => {
                conclude(rw, candidate, &lowered, answer, turn, findings, budget)?
            }
            (Some(_), None) => Outcome::Nothing,
            (None, _) => Outcome::Unfinished,
        };
        schedule.record(outcome, start, budget.spent());
        Ok(())
    }
}

impl Schedule {
    fn record(&mut self, outcome: Outcome, start: u64, end: u64) {
        let cost = end - start;
        if matches!(outcome, Outcome::Hinted | Outcome::Unfinished) {
            self.least_turn = self.least_turn.saturating_mul(2);
        }
        // What the rest of the search gets before the next turn.
        let pause = match outcome {
            Outcome::Refuted => cost / 2,
            Outcome::Hinted | Outcome::Unfinished => self.least_turn / 2,
            Outcome::Nothing => 8 * cost,
        };
        (self.last_turn_end, self.next_tick) = (end, end.saturating_add(pause));
    }
}

fn search_for<'s>(searches: &'s mut Vec<Search>, lowered: &Lowered) -> &'s mut Search {
    let known = searches.iter().position(|search| *search.problem() == lowered.problem);
    let search = known.map_or_else(|| Search::new(lowered.problem.clone()), |at| searches.remove(at));
    if searches.len() == KEPT_SEARCHES {
        searches.remove(0);
    }
    searches.push_mut(search)
}

/// Puts an answer in the search's terms. Making a conflict smaller may take another `turn`.
fn conclude(
    rw: &mut Rewriter,
    candidate: &Candidate,
    lowered: &Lowered,
    answer: Answer,
    turn: u64,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<Outcome, Stop> {
    Ok(match answer {
        Answer::Refuted(used) => {
            let is_settled = |&premise: &TermId| candidate.is_settled(rw, premise);
            let is_free = |fact: usize| lowered.premises[fact].iter().all(is_settled);
            let used = overlap::shrink(&lowered.problem, used, is_free, turn, budget)?;
            findings.add(Lemma::new(Rule::OverlapConflict, lowered.premises_of(&used), TermId::FALSE));
            Outcome::Refuted
        }
        Answer::Hint(case) => {
            findings.hints.push(hint(rw, lowered, &case));
            Outcome::Hinted
        }
        Answer::Lengths(used, cases) if used.len() <= MOST_PREMISES => {
            let cases: Vec<_> = cases.iter().map(|case| condition(rw, lowered, case)).collect();
            findings.add(Lemma::new(Rule::OverlapLengths, lowered.premises_of(&used), rw.or(cases)));
            Outcome::Nothing
        }
        Answer::Lengths(..) | Answer::Exhausted => Outcome::Nothing,
    })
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
