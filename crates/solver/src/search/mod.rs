//! The search: CDCL(T) finds a justified assignment, and the final check turns it into a model or lemmas.

mod candidate;
mod check;
mod encoder;
mod guesses;
mod lengths;
mod theories;
mod violation;

use arith::Integrality;
use base::{Budget, Lit, Stop};
use eval::Error;
use sat::Outcome;
use term::{Model, TermId};

pub use self::candidate::{Candidate, Facts};
use self::check::FinalCheck;
pub use self::check::Findings;
pub use self::encoder::Encoder;
use self::guesses::Guesses;
use crate::Options;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Step};

pub enum Answer {
    /// Values for the wanted constants, and the free functions, by the solver's own symbols.
    Sat(Model),
    /// The assumptions that failed.
    Unsat(Vec<Lit>),
}

#[derive(Default)]
pub struct Engine {
    encoder: Encoder,
    check: FinalCheck,
    rounds: u64,
}

impl Engine {
    /// A literal that switches a scope on.
    pub fn activation(&mut self) -> Lit {
        self.encoder.plain_literal()
    }

    pub fn retire(&mut self, activation: Lit) {
        self.encoder.sat.add_clause(&[!activation]);
    }

    pub fn assert(&mut self, rw: &mut Rewriter, scope: Option<Lit>, formula: TermId) {
        self.encoder.require(rw, scope.as_slice(), formula);
    }

    pub fn literal(&mut self, rw: &mut Rewriter, formula: TermId) -> Lit {
        self.encoder.literal(rw, formula)
    }

    pub fn views(&self) -> &crate::bitvec::Views {
        &self.encoder.views
    }

    pub fn statistics(&self) -> Vec<(&'static str, u64)> {
        [
            vec![("rounds", self.rounds), ("gates", self.views().gate_count() as u64)],
            self.encoder.sat.statistics(),
            self.encoder.theories.arith.statistics(),
        ]
        .concat()
    }

    /// Searches under `assumptions`. A model gives a value to each constant in `wanted`.
    pub fn solve(
        &mut self,
        rw: &mut Rewriter,
        assumptions: &[Lit],
        wanted: &[TermId],
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        let mut guesses = Guesses::new(options.binary_search, budget);
        self.encoder.sat.backtrack_to_root(&mut self.encoder.theories);
        self.encoder.flush(rw, budget)?;
        self.encoder.first_learned = self.encoder.meanings.len();
        self.check.start_query(options, budget);
        loop {
            let (guess, ticks) = guesses.choose(&mut self.encoder, rw).unzip();
            self.encoder.flush(rw, budget)?;
            trace(rw, options);
            let all = [assumptions, guess.as_slice()].concat();
            match budget.turn(ticks.unwrap_or(u64::MAX), || self.justify(&all, budget))? {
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
            let candidate = Candidate::new(&self.encoder, rw);
            if !guesses.admit(&self.encoder.lengths.iter().map(|&length| candidate.atom(length)).sum()) {
                continue;
            }
            self.rounds += 1;
            let mut findings = Findings::default();
            if let Some(model) = self.check.run(rw, candidate, wanted, &mut findings, budget)? {
                return Ok(Answer::Sat(model));
            }
            let Findings { lemmas, hints, gap, .. } = findings;
            let hinted = guesses.take_hints(hints);
            let learned =
                lemmas.into_iter().fold(false, |any, lemma| self.encoder.add_lemma(rw, lemma) | any);
            // With nothing new, only giving up a hint can lead to another candidate.
            if !learned && !guesses.drop_hint() && !hinted {
                return Err(Error::Unsupported(gap.unwrap_or_else(|| "the search made no progress".into())));
            }
        }
    }

    /// Searches until the assignment is justified and arithmetic's values are integers.
    fn justify(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<Outcome, Stop> {
        let encoder = &mut self.encoder;
        loop {
            let outcome = encoder.sat.solve(&mut encoder.theories, assumptions, budget)?;
            if matches!(outcome, Outcome::Unsat(_)) {
                return Ok(outcome);
            }
            let (premises, conclusion) = match encoder.theories.arith.integrality(budget)? {
                Integrality::Integral => return Ok(outcome),
                Integrality::Conflict(premises) => (premises, None),
                Integrality::Cut(premises, cut) => (premises, Some(encoder.inequality(cut).0)),
                Integrality::Branch(side) => {
                    let (side, _) = encoder.inequality(side);
                    encoder.sat.prefer(side);
                    encoder.sat.add_obligation(&[], &[side, !side]);
                    continue;
                }
            };
            let clause: Vec<Lit> = premises.iter().map(|&premise| !premise).chain(conclusion).collect();
            encoder.sat.add_clause(&clause);
        }
    }
}

fn trace(rw: &mut Rewriter, options: &Options) {
    let Some(steps) = rw.journal.steps.as_mut().filter(|_| options.trace) else { return };
    for step in steps.drain(..) {
        if let Step::Lemma(Lemma { rule, premises, conclusion }) = step {
            let premises: Vec<String> =
                premises.iter().map(|&premise| rw.terms.display(premise).to_string()).collect();
            eprintln!("; {rule:?}: {} ==> {}", premises.join(", "), rw.terms.display(conclusion));
        }
    }
}
