//! The search: CDCL(T) finds a justified assignment, and the final check turns it into a model or lemmas.

mod candidate;
mod encoder;
mod lengths;
mod theories;
mod violation;

use std::collections::VecDeque;

use arith::Integrality;
use base::{Budget, Int, Lit, Set};
use eval::{Error, Operand};
use sat::Outcome;
use term::{Model, Op, TermId};

pub use self::candidate::{Candidate, Facts};
pub use self::encoder::Encoder;
use self::encoder::Meaning;
use self::lengths::LengthSearch;
use crate::convert::Conversions;
use crate::linear::Linear;
use crate::overlaps::Overlaps;
use crate::products::Products;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Step};
use crate::strings::Strings;
use crate::{Options, refine};

/// The least effort that a guess gets before it is dropped. Later guesses get as much as all work so far.
const GUESS_TICKS: u64 = 200_000;
/// A hint that has not led to a model in this many rounds is dropped.
const HINT_ROUNDS: u64 = 24;

/// What the final check found wrong with a candidate.
#[derive(Default)]
pub struct Findings {
    pub lemmas: Vec<Lemma>,
    /// Formulas under which a model is likely. Each is assumed for a while, and none is ever believed.
    pub hints: Vec<TermId>,
    /// A hint that only counts if no exact lemma is found.
    pub fallback_hint: Option<TermId>,
    /// The reason for `unknown`, should none of the above be new.
    pub gap: Option<String>,
}

impl Findings {
    pub fn add(&mut self, lemma: Lemma) {
        self.lemmas.push(lemma);
    }

    pub fn is_empty(&self) -> bool {
        self.lemmas.is_empty() && self.hints.is_empty()
    }
}

pub enum Answer {
    /// Values for the wanted constants, and the free functions, by the solver's own symbols.
    Sat(Model),
    /// The assumptions that failed.
    Unsat(Vec<Lit>),
}

/// An assumption of the search's own.
struct Guess {
    lit: Lit,
    is_hint: bool,
    last_tick: u64,
    last_round: u64,
}

#[derive(Default)]
pub struct Engine {
    encoder: Encoder,
    strings: Strings,
    overlaps: Overlaps,
    conversions: Conversions,
    products: Products,
    pub rounds: u64,
}

impl Engine {
    /// A literal that switches a scope on.
    pub fn activation(&mut self) -> Lit {
        self.encoder.fresh(Meaning::Settled)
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
        let (first_round, first_tick) = (self.rounds, budget.spent());
        let mut lengths = LengthSearch::new(options.binary_search);
        let (mut hints, mut hinted, mut guess) = (VecDeque::new(), Set::default(), None::<Guess>);
        self.strings.explains = options.arrangements;
        self.encoder.sat.backtrack_to_root(&mut self.encoder.theories);
        self.encoder.flush(rw, budget)?;
        self.encoder.first_learned = self.encoder.meanings.len();
        self.overlaps.start_query(options.overlaps, budget);
        self.conversions.start_query();
        self.products.start_query();
        loop {
            if guess
                .as_ref()
                .is_some_and(|guess| budget.spent() > guess.last_tick || self.rounds > guess.last_round)
            {
                guess.take().filter(|guess| !guess.is_hint).inspect(|_| lengths.relax());
            }
            if guess.as_ref().is_none_or(|guess| !guess.is_hint) {
                let effort = GUESS_TICKS.max(budget.spent() - first_tick);
                if let Some(hint) = hints.pop_front() {
                    guess = Some(self.guess(rw, hint, true, budget.spent() + effort));
                } else if let Some(bound) = lengths.bound.clone().filter(|_| guess.is_none()) {
                    let short = rw.at_most(&self.total_length(rw), &Linear::constant(bound));
                    guess = Some(self.guess(rw, short, false, budget.spent() + effort));
                }
            }
            self.encoder.flush(rw, budget)?;
            trace(rw, options);
            let all: Vec<Lit> =
                assumptions.iter().copied().chain(guess.as_ref().map(|guess| guess.lit)).collect();
            let ticks =
                guess.as_ref().map_or(u64::MAX, |guess| guess.last_tick.saturating_sub(budget.spent()) + 2);
            match budget.turn(ticks, || self.justify(&all, budget))? {
                Some(Outcome::Justified) => {}
                Some(Outcome::Unsat(core))
                    if guess.as_ref().is_none_or(|guess| !core.contains(&guess.lit)) =>
                {
                    return Ok(Answer::Unsat(core));
                }
                None if guess.is_none() => return Err(base::Stop::Effort.into()),
                _ => {
                    guess.take().filter(|guess| !guess.is_hint).inspect(|_| lengths.relax());
                    continue;
                }
            }
            let candidate = Candidate::new(&self.encoder, rw);
            let total: Int = self.encoder.lengths.iter().map(|&length| candidate.atom(length)).sum();
            if guess.as_ref().is_none_or(|guess| !guess.is_hint)
                && lengths.tighten(&total, self.rounds - first_round)
            {
                guess = None;
                continue;
            }
            self.rounds += 1;
            let mut findings = Findings::default();
            if let Some(model) = final_check(
                &mut self.strings,
                &mut self.overlaps,
                (&mut self.conversions, &mut self.products),
                rw,
                candidate,
                wanted,
                &mut findings,
                budget,
            )? {
                return Ok(Answer::Sat(model));
            }
            let known = hints.len();
            hints.extend(findings.hints.into_iter().filter(|&hint| hinted.insert(hint)));
            let learned =
                findings.lemmas.into_iter().filter(|lemma| self.encoder.add_lemma(rw, lemma.clone())).count();
            // With nothing new, only giving up a hint can lead to another candidate.
            if learned == 0 && guess.take_if(|guess| guess.is_hint).is_none() && hints.len() == known {
                return Err(Error::Unsupported(
                    findings.gap.unwrap_or_else(|| "the search made no progress".into()),
                ));
            }
        }
    }

    fn guess(&mut self, rw: &mut Rewriter, formula: TermId, is_hint: bool, last_tick: u64) -> Guess {
        let lit = self.activation();
        self.assert(rw, Some(lit), formula);
        Guess {
            lit,
            is_hint,
            last_tick,
            last_round: if is_hint { self.rounds + HINT_ROUNDS } else { u64::MAX },
        }
    }

    fn total_length(&self, rw: &Rewriter) -> Linear {
        Linear::sum(&rw.terms, self.encoder.lengths.iter().copied())
    }

    /// Searches until the assignment is justified and arithmetic's values are integers.
    fn justify(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<Outcome, base::Stop> {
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

/// The steps that turn a candidate into a model. The first that finds a fault ends the round.
fn final_check(
    strings: &mut Strings,
    overlaps: &mut Overlaps,
    (conversions, products): (&mut Conversions, &mut Products),
    rw: &mut Rewriter,
    mut candidate: Candidate,
    wanted: &[TermId],
    findings: &mut Findings,
    budget: &Budget,
) -> Result<Option<Model>, Error> {
    candidate.encoder.views.link(rw, &candidate, findings, budget)?;
    if !findings.is_empty() {
        return Ok(None);
    }
    if overlaps.anticipate(rw, &candidate, findings, budget)? {
        return Ok(None);
    }
    let Some(values) = strings.build(rw, &candidate, findings, budget)? else {
        overlaps.examine(rw, &candidate, findings, budget)?;
        return Ok(None);
    };
    candidate.strings = values;
    conversions.check(rw, &candidate, findings, budget)?;
    products.check(rw, &candidate, findings, budget)?;
    let mut model = refine::check(rw, &candidate, findings, budget)?;
    if !findings.is_empty() || findings.gap.is_some() {
        return Ok(None);
    }
    for &constant in wanted {
        if let (Op::Symbol(symbol), Operand::Value(value)) =
            (rw.terms.op(constant), candidate.value(rw, constant, budget)?)
        {
            model.constants.insert(symbol, value);
        }
    }
    Ok(Some(model))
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
