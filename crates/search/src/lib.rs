//! The search: CDCL(T) finds a justified assignment, and the theories turn it into a model or lemmas.
//! Internal to Ropewalk, with no stable API.
//!
//! It decides connectives, `ite`, linear arithmetic, equality and free functions itself. All else comes
//! through `infer::Theory`.

mod assignment;
mod check;
mod encoder;
mod equality;
mod functions;
mod guesses;
mod lengths;
mod local;
mod relevance;
mod solvers;
mod spread;

use std::any::Any;

use arith::Integrality;
use base::{Budget, Int, Lit, Stop};
use infer::{Findings, Options, Reason, Theory};
use normal::{Builder, Lemma, Step};
use sat::Outcome;
use term::{Model, TermId};

use crate::check::Round;
use crate::encoder::Encoder;
use crate::functions::{Moves, Repairs};
use crate::guesses::Guesses;
pub use crate::local::LocalSearch;
use crate::solvers::Followers;

normal::rules! {
    Assertion CloseScope Guess DefineGate DefineIte RangeAsBounds LinearCombination IntegerConflict IntegerCut
    EqualityChain ShareEquality Congruence
}

pub enum Answer {
    /// Values for the wanted constants, and the free functions, by the solver's own symbols.
    Sat(Model),
    /// The assumptions that failed.
    Unsat(Vec<Lit>),
}

pub struct Engine {
    encoder: Encoder,
    theories: Vec<Box<dyn Theory>>,
    rounds: u64,
    /// Takes turns with the rounds that evaluate some operator.
    pub local: Option<LocalSearch>,
}

impl Engine {
    /// The theories are asked in this order.
    pub fn new(theories: Vec<Box<dyn Theory>>) -> Self {
        Self { encoder: Encoder::default(), theories, rounds: 0, local: None }
    }

    /// A literal that switches a scope on.
    pub fn activation(&mut self) -> Lit {
        self.encoder.plain_literal()
    }

    pub fn retire(&mut self, build: &mut Builder, activation: Lit) {
        self.encoder.add_clause(build, rules::CloseScope, &[!activation]);
    }

    pub fn assert(&mut self, build: &mut Builder, scope: Option<Lit>, formula: TermId) {
        self.encoder.assume(build, rules::Assertion, scope, formula);
    }

    pub fn literal(&mut self, build: &mut Builder, formula: TermId) -> Lit {
        self.encoder.literal(build, formula)
    }

    /// The theory of this type, if the search has it.
    pub fn theory<T: Theory>(&self) -> Option<&T> {
        self.theories.iter().find_map(|theory| (&**theory as &dyn Any).downcast_ref())
    }

    pub fn theory_mut<T: Theory>(&mut self) -> Option<&mut T> {
        self.theories.iter_mut().find_map(|theory| (&mut **theory as &mut dyn Any).downcast_mut())
    }

    pub fn statistics(&self) -> Vec<(&'static str, u64)> {
        let own = [
            vec![("rounds", self.rounds)],
            self.encoder.sat.statistics(),
            self.encoder.solvers.arith.statistics(),
        ];
        own.into_iter().chain(self.theories.iter().map(|theory| theory.statistics())).flatten().collect()
    }

    /// Searches under `assumptions`. A model gives a value to each constant in `wanted`.
    pub fn solve(
        &mut self,
        build: &mut Builder,
        assumptions: &[Lit],
        wanted: &[TermId],
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer, Reason> {
        let (mut guesses, mut moves) = (Guesses::new(options.binary_search, budget), Moves::default());
        let start = budget.spent();
        self.encoder.sat.backtrack_to_root(&mut Followers(&mut self.encoder.solvers, &mut build.journal));
        self.encoder.flush(build, &mut self.theories, budget)?;
        self.encoder.first_learned = self.encoder.meanings.len();
        self.theories.iter_mut().for_each(|theory| theory.start_query(options, budget));
        guesses
            .take_hints(self.theories.iter_mut().filter_map(|theory| theory.opening_hint(build)).collect());
        loop {
            let (guess, ticks) = guesses.choose(&mut self.encoder, build).unzip();
            self.encoder.flush(build, &mut self.theories, budget)?;
            trace(build, options);
            let all = [assumptions, guess.as_slice()].concat();
            match budget.turn(ticks.unwrap_or(u64::MAX), || self.justify(build, &all, budget))? {
                Some(Outcome::Justified) => {}
                Some(Outcome::Unsat(core)) if guess.is_none_or(|guess| !core.contains(&guess)) => {
                    return Ok(Answer::Unsat(core));
                }
                None if guess.is_none() => return Err(Stop::Effort.into()),
                _ => {
                    guesses.give_up();
                    continue;
                }
            }
            let (mut candidate, evaluated) = self.encoder.candidate(build);
            if !guesses.admit(&self.encoder.lengths.iter().map(|&length| candidate.atom(length)).sum()) {
                continue;
            }
            self.rounds += 1;
            let (mut findings, mut repairs) = (Findings::default(), Repairs::default());
            let round = Round {
                build,
                theories: &mut self.theories,
                candidate: &mut candidate,
                findings: &mut findings,
                moves: &mut moves,
                repairs: &mut repairs,
                budget,
            };
            let mut outcome = round.run(&evaluated, wanted);
            if let (Ok(None), Some(local), false) = (&outcome, &mut self.local, evaluated.is_empty()) {
                outcome = local.run(build, &candidate, budget.spent() - start, budget).map_err(Reason::from);
            }
            let Findings { lemmas, hints, gap, rebuilds, .. } = findings;
            match outcome {
                Ok(Some(model)) => return Ok(Answer::Sat(model)),
                Ok(None) => {}
                // The search may be taken up again, and theories do not repeat what they have said once.
                Err(reason) => {
                    lemmas.into_iter().for_each(|lemma| _ = self.encoder.add_lemma(build, lemma));
                    return Err(reason);
                }
            }
            let hinted = guesses.take_hints(hints);
            let repaired = self.repair(build, repairs, &mut guesses);
            let learned =
                lemmas.into_iter().fold(repaired, |any, lemma| self.encoder.add_lemma(build, lemma) | any);
            // With nothing new, only giving up a hint can lead to another candidate.
            if !learned && !rebuilds && !guesses.drop_hint() && !hinted {
                return Err(gap.unwrap_or(Reason::NoProgress));
            }
        }
    }

    /// Returns whether the next candidate may differ.
    fn repair(&mut self, build: &mut Builder, repairs: Repairs, guesses: &mut Guesses) -> bool {
        let (encoder, Repairs { shared, lemmas, spreads, lengthened }) = (&mut self.encoder, repairs);
        let mut is_new = !(spreads.is_empty() && lengthened.is_empty());
        let mut growth: Int = lengthened.iter().map(|length| encoder.lengthen(build, length)).sum();
        growth += spreads.into_iter().map(|spread| encoder.spread(build, spread)).sum::<Int>();
        guesses.allow(growth);
        shared.into_iter().for_each(|pair| is_new |= encoder.share(build, pair));
        lemmas.into_iter().for_each(|lemma| is_new |= encoder.add_lemma(build, lemma));
        is_new
    }

    /// Searches until the assignment is justified and arithmetic's values are integers.
    fn justify(
        &mut self,
        build: &mut Builder,
        assumptions: &[Lit],
        budget: &Budget,
    ) -> Result<Outcome, Stop> {
        let encoder = &mut self.encoder;
        loop {
            let followers = &mut Followers(&mut encoder.solvers, &mut build.journal);
            let outcome = encoder.sat.solve(followers, assumptions, budget)?;
            match outcome {
                Outcome::Unsat(_) => return Ok(outcome),
                Outcome::Paused => {
                    encoder.add_shortcuts();
                    continue;
                }
                Outcome::Justified => {}
            }
            let (rule, premises, conclusion) = match encoder.solvers.arith.integrality(budget)? {
                Integrality::Integral => return Ok(outcome),
                Integrality::Conflict(premises) => (rules::IntegerConflict, premises, None),
                Integrality::Cut(premises, cut) => {
                    (rules::IntegerCut, premises, Some(encoder.inequality(cut).0))
                }
                Integrality::Branch(side) => {
                    let (side, _) = encoder.inequality(side);
                    encoder.sat.prefer(side);
                    encoder.sat.add_obligation(&[], &[side, !side]);
                    continue;
                }
            };
            let clause: Vec<Lit> = premises.iter().map(|&premise| !premise).chain(conclusion).collect();
            encoder.add_clause(build, rule, &clause);
        }
    }
}

fn trace(build: &mut Builder, options: &Options) {
    let Some(steps) = build.journal.steps.as_mut().filter(|_| options.trace) else { return };
    for (rule, step) in steps.drain(..) {
        if let Step::Lemma(Lemma { premises, conclusion, .. }) = step {
            let premises: Vec<String> =
                premises.iter().map(|&premise| build.terms.display(premise).to_string()).collect();
            eprintln!("; {rule}: {} ==> {}", premises.join(", "), build.terms.display(conclusion));
        }
    }
}
