//! Gives the Nielsen graph turns at the facts of candidates that keep failing.
//!
//! Refuting one alignment at a time never ends where a variable overlaps itself. The graph refutes all
//! alignments at once, or points at lengths that work. It gets a fixed share of the search's effort.

mod lower;

use base::{Budget, Stop};
use infer::{Candidate, Findings, Options, Reason, Stage, Theory};
use normal::schedule::{GLANCE, STEP};
use normal::{Builder, Lemma, Linear, Role};
use overlap::{Answer, Case, Search, Sum};
use term::{Op, Sort, TermId, Value};

use self::lower::Lowered;

normal::rules! { OverlapConflict OverlapLengths }

/// `()`: a natural number in a hint. No lemma mentions one, so any value will do.
static PARAMETER: Role = Role::natural(|_, number, _, _| Ok(Some(Value::Int(number.into()))));

/// How many rounds the first turn waits, for at most a `STEP`, unless the equations overlap as they are written. Windows overlap
/// all the time, and reasoning by positions settles most of that sooner.
const PATIENT_ROUNDS: u64 = 24;
/// From this length on, a turn is cheaper than explaining one clash.
const LONG_EQUATION: i64 = 500;

#[derive(Default)]
pub struct Overlaps {
    /// The newest is last. A search speaks of no terms, so it stays valid whatever becomes of them.
    /// The newest search, which goes on if the facts come back.
    search: Option<Search>,
    pace: Option<Pace>,
}

/// When turns are due in the current query. Ticks are readings of its budget.
#[derive(Default)]
struct Pace {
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

impl Theory for Overlaps {
    fn start_query(&mut self, options: &Options, budget: &Budget) {
        let now = budget.spent();
        self.pace = options.overlaps.then(|| Pace {
            first_tick: now,
            last_turn_end: now,
            least_turn: GLANCE.ticks(0),
            ..Pace::default()
        });
    }

    fn check(
        &mut self,
        stage: Stage,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        match stage {
            Stage::Early => Ok(self.anticipate(build, candidate, findings, budget)?),
            Stage::Explain => Ok(self.examine(build, candidate, findings, budget)?),
            Stage::Build | Stage::Verify => Ok(()),
        }
    }
}

impl Overlaps {
    /// Takes a turn at a query's first candidate if that is long, as explaining a clash in an overlap takes
    /// time in the length.
    fn anticipate(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let is_long = |&equation: &TermId| {
            let side = build.terms.args(equation)[0];
            candidate.is_original(equation) && candidate.length(build, side) > LONG_EQUATION
        };
        let is_first = self.pace.as_ref().is_some_and(|pace| pace.failed_rounds == 0 && pace.next_tick == 0);
        if !is_first || !candidate.facts.equations.iter().any(is_long) {
            return Ok(());
        }
        self.take_turn(build, candidate, findings, budget)?;
        findings.lemmas.retain(|lemma| !candidate.knows(lemma));
        Ok(())
    }

    /// Takes a turn, if one is due, at a candidate whose strings could not be built.
    fn examine(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.pace.iter_mut().for_each(|pace| pace.failed_rounds += 1);
        self.take_turn(build, candidate, findings, budget)
    }

    fn take_turn(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let start = budget.spent();
        let Some(pace) = self.pace.as_mut().filter(|pace| start >= pace.next_tick) else {
            return Ok(());
        };
        let is_patient = pace.failed_rounds < PATIENT_ROUNDS && start - pace.first_tick < STEP.ticks(0);
        let turn = pace.least_turn.max((start - pace.last_turn_end) / 2);
        let mut lowered = None;
        let answer = budget.turn(turn, || match Lowered::new(build, candidate, is_patient, budget)? {
            Some(facts) => search_for(&mut self.search, lowered.insert(facts)).advance(budget),
            None => Ok(Answer::Exhausted),
        })?;
        let outcome = match (answer, lowered) {
            (Some(answer), Some(lowered)) => {
                conclude(build, candidate, &lowered, answer, turn, findings, budget)?
            }
            (Some(_), None) => Outcome::Nothing,
            (None, _) => Outcome::Unfinished,
        };
        pace.record(outcome, start, budget.spent());
        Ok(())
    }
}

impl Pace {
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

fn search_for<'s>(search: &'s mut Option<Search>, lowered: &Lowered) -> &'s mut Search {
    search.take_if(|search| *search.problem() != lowered.problem);
    search.get_or_insert_with(|| Search::new(lowered.problem.clone()))
}

/// Puts an answer in the search's terms. Making a conflict smaller may take another `turn`.
fn conclude(
    build: &mut Builder,
    candidate: &Candidate,
    lowered: &Lowered,
    answer: Answer,
    turn: u64,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<Outcome, Stop> {
    Ok(match answer {
        Answer::Refuted(used) => {
            let is_settled = |&premise: &TermId| candidate.is_settled(build, premise);
            let is_free = |fact: usize| lowered.premises[fact].iter().all(is_settled);
            let used = overlap::shrink(&lowered.problem, used, is_free, turn, budget)?;
            findings.add(Lemma::new(rules::OverlapConflict, lowered.premises_of(&used), TermId::FALSE));
            Outcome::Refuted
        }
        Answer::Hint(case) => {
            findings.hints.push(hint(build, lowered, &case));
            Outcome::Hinted
        }
        Answer::Lengths(used, cases) => {
            let cases: Vec<_> = cases.iter().map(|case| condition(build, lowered, case)).collect();
            findings.add(Lemma::new(rules::OverlapLengths, lowered.premises_of(&used), build.or(cases)));
            Outcome::Nothing
        }
        Answer::Exhausted => Outcome::Nothing,
    })
}

/// The part of `sum` that is about lengths, and the terms of its fresh unknowns.
fn form<'s>(lowered: &Lowered, sum: &'s Sum) -> (Linear, &'s [(overlap::Unknown, base::Int)]) {
    let known = sum.summands.partition_point(|term| term.0.number() < lowered.problem.variables);
    let (lengths, fresh) = sum.summands.split_at(known);
    let scaled =
        lengths.iter().map(|(length, factor)| lowered.lengths[length.number() as usize].scaled(factor));
    (scaled.fold(Linear::constant(sum.constant.clone()), |total, term| total + term), fresh)
}

fn hint(build: &mut Builder, lowered: &Lowered, case: &Case) -> TermId {
    let mut parts = Vec::new();
    for constraint in &case.constraints {
        let (mut total, fresh) = form(lowered, &constraint.sum);
        for (unknown, factor) in fresh {
            let parameter = build.witness(&PARAMETER, unknown.number(), &[], Sort::Int);
            total = total + build.linear(parameter).scaled(factor);
        }
        parts.push(if constraint.is_equality { build.is_zero(total) } else { build.non_negative(total) });
    }
    build.and(parts)
}

/// A case of a length lemma, in which a fresh unknown only ever says that a sum is a multiple.
fn condition(build: &mut Builder, lowered: &Lowered, case: &Case) -> TermId {
    let mut parts = Vec::new();
    for constraint in &case.constraints {
        let (mut total, fresh) = form(lowered, &constraint.sum);
        if let Some((_, modulus)) = fresh.first() {
            let args = [build.sum(&total), build.terms.int(modulus.abs())];
            let remainder = build.apply(Op::Mod, &args);
            total = build.linear(remainder);
        }
        parts.push(if constraint.is_equality { build.is_zero(total) } else { build.non_negative(total) });
    }
    build.and(parts)
}
