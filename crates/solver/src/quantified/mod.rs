//! Queries with quantifiers or recursive definitions.
//!
//! The search only knows finitely many instances, so its model is a guess. That is made total, and checked under
//! every assertion. The counterexamples go back to the search as instances, until a model passes, the search refutes
//! the query, or nothing new is found.

mod definitions;
mod oracle;
mod suggestions;
mod universes;

use base::{Budget, Set};
use eval::{Binding, Error, Evaluator};
use infer::Reason;
use normal::schedule::{CHECK, SEARCH};
use term::{Model, Op, TermId, Terms};

use self::definitions::Definitions;
use self::oracle::Queries;
use self::universes::Universes;
use crate::Verdict;
use crate::model_check::{check_model, define_languages};
use crate::scratch::Scratch;

/// A query gets this many models checked.
const MOST_MODELS: u32 = 100;
/// While counterexamples keep coming, the triggers also get more effort after every so many models.
const MODELS_PER_DEPTH: u32 = 3;

const UNCHECKED: &str = "a quantified assertion cannot be checked under the model";
const UNMET: &str = "no model was found that satisfies the quantified assertions and recursive definitions";

/// An evaluator that also decides quantified terms.
pub fn evaluator<'a>(terms: &'a Terms, model: &'a Model, budget: &'a Budget) -> Evaluator<'a> {
    evaluator_at(0, terms, model, budget)
}

/// `nesting` is the number of queries around the one that has this model.
pub(crate) fn evaluator_at<'a>(
    nesting: u32,
    terms: &'a Terms,
    model: &'a Model,
    budget: &'a Budget,
) -> Evaluator<'a> {
    let mut evaluator = Evaluator::new(terms, model, budget);
    if terms.has_variables() {
        evaluator.oracle = Some(Box::new(Queries { nesting }));
    }
    evaluator
}

/// One query in which some formula has a variable.
pub struct Query<'a> {
    terms: &'a Terms,
    /// The assertions and the assumptions.
    formulas: Vec<TermId>,
    definitions: Definitions,
    nesting: u32,
    budget: &'a Budget,
}

/// Why a model did not pass.
#[derive(Default)]
struct Objections {
    counterexamples: Vec<Vec<Binding>>,
    /// Why some formula has no value.
    doubt: Option<Reason>,
    is_refuted: bool,
}

impl<'a> Query<'a> {
    /// Takes those `assertions` out that the search need not see.
    pub fn new(
        terms: &'a Terms,
        assertions: &mut Vec<TermId>,
        assumptions: &[TermId],
        nesting: u32,
        budget: &'a Budget,
    ) -> Result<Self, Reason> {
        let formulas = [assertions, assumptions].concat();
        let definitions = Definitions::of(terms, &formulas, assertions.len(), budget)?;
        assertions.retain(|formula| !definitions.results.contains(formula));
        Ok(Self { terms, formulas, definitions, nesting, budget })
    }

    /// `search` goes on with `scratch` until it has a verdict. A model that this returns has been checked.
    pub fn solve(
        &self,
        scratch: &mut Box<Scratch>,
        search: impl FnMut(&mut Box<Scratch>) -> Result<Verdict, Reason>,
    ) -> Result<Verdict, Reason> {
        let mut verdict = self.refine(scratch, search)?;
        if let Verdict::Sat(model) = &mut verdict {
            self.definitions.evaluate_constants(self.terms, model, self.nesting, self.budget)?;
        }
        Ok(verdict)
    }

    fn refine(
        &self,
        scratch: &mut Box<Scratch>,
        mut search: impl FnMut(&mut Box<Scratch>) -> Result<Verdict, Reason>,
    ) -> Result<Verdict, Reason> {
        let Self { terms, formulas, definitions, budget, .. } = self;
        let (universes, mut progress) = (Universes::of(terms, formulas, budget)?, None);
        let checked =
            Vec::from_iter(formulas.iter().copied().filter(|formula| !definitions.sources.contains(formula)));
        let mut reason = Reason::Incomplete(UNMET);
        for round in 1..=MOST_MODELS {
            let mut suggestions = Vec::new();
            // Only a refutation is left to find, which does not get long.
            let verdict = if definitions.has_endless {
                SEARCH.run(budget, || Reason::apart(search(scratch)))?.unwrap_or(Err(Reason::TooLarge))
            } else {
                search(scratch)
            };
            match verdict {
                Ok(Verdict::Sat(_)) | Err(Reason::TooLarge) if definitions.has_endless => {
                    return Err(Reason::Incomplete("a recursive definition does not end"));
                }
                Ok(Verdict::Sat(mut model)) => {
                    let elements = universes.close(&mut model);
                    definitions.add_to(&mut model);
                    define_languages(terms, formulas, &mut model);
                    if scratch.quantifiers().is_none() {
                        return check_model(terms, &checked, &mut model, self.nesting, budget)
                            .map(|()| Verdict::Sat(model));
                    }
                    let Some(objections) = self.check_defaults(&checked, &mut model)? else {
                        return Ok(Verdict::Sat(model));
                    };
                    reason = objections
                        .doubt
                        .filter(|_| !objections.is_refuted)
                        .unwrap_or(Reason::Incomplete(UNMET));
                    suggestions = suggestions::translate(
                        scratch,
                        terms,
                        &objections.counterexamples,
                        &model,
                        &elements,
                        budget,
                    )?;
                }
                Err(gap) if !gap.is_bug() && !matches!(gap, Reason::Stopped(_)) => reason = gap,
                other => return other,
            }
            let Some(theory) = scratch.quantifiers() else { break };
            let is_stuck =
                progress.replace(theory.progress()) == Some(theory.progress()) || suggestions.is_empty();
            let has_deepened = (is_stuck || round.is_multiple_of(MODELS_PER_DEPTH)) && theory.deepen();
            if is_stuck && !has_deepened {
                break;
            }
            theory.suggest(suggestions);
        }
        Err(reason)
    }

    /// Checks the model with each function's newest result as its default, and then with the plain defaults.
    fn check_defaults(&self, formulas: &[TermId], model: &mut Model) -> Result<Option<Objections>, Reason> {
        let newest =
            model.functions.iter().filter_map(|(&symbol, rows)| Some((symbol, rows.last()?.1.clone())));
        let newest = Vec::from_iter(
            newest.filter(|(_, value)| term::Value::default_of(value.sort()).as_ref() != Some(value)),
        );
        model.constants.extend(newest.iter().cloned());
        let Some(mut objections) = self.check(formulas, model)? else { return Ok(None) };
        if !newest.is_empty() {
            newest.iter().for_each(|(symbol, _)| _ = model.constants.remove(symbol));
            let Some(others) = self.check(formulas, model)? else { return Ok(None) };
            objections.is_refuted &= others.is_refuted;
            objections.doubt = objections.doubt.or(others.doubt);
            if others.counterexamples.len() < objections.counterexamples.len()
                && !others.counterexamples.is_empty()
                || objections.counterexamples.is_empty()
            {
                objections.counterexamples = others.counterexamples;
            }
        }
        Ok(Some(objections))
    }

    /// A model that has failed once is only searched for more counterexamples for a turn.
    fn check(&self, formulas: &[TermId], model: &Model) -> Result<Option<Objections>, Reason> {
        let (mut evaluator, mut objections) =
            (evaluator_at(self.nesting, self.terms, model, self.budget), Objections::default());
        evaluator.counterexamples = Some(Vec::new());
        let (mut pending, mut seen) = (Vec::from_iter(formulas.iter().rev().copied()), Set::default());
        let mut last_tick = u64::MAX;
        while let Some(formula) = pending.pop() {
            if !seen.insert(formula) {
                continue;
            } else if self.terms.op(formula) == Op::And {
                pending.extend(self.terms.args(formula).iter().rev());
                continue;
            }
            let holds = || match evaluator.holds(formula) {
                Err(Error::Stopped(stop)) => Err(stop),
                holds => Ok(holds),
            };
            match self.budget.turn(last_tick.saturating_sub(self.budget.spent()), holds)? {
                Some(Ok(true)) => continue,
                Some(Ok(false)) => objections.is_refuted = true,
                Some(Err(error)) => objections.doubt = Some(error.into()),
                None if last_tick == u64::MAX => objections.doubt = Some(Reason::Incomplete(UNCHECKED)),
                None => break,
            }
            last_tick = last_tick.min(self.budget.spent() + CHECK.ticks(self.budget.spent()));
        }
        objections.counterexamples = evaluator.counterexamples.unwrap_or_default();
        Ok((last_tick < u64::MAX).then_some(objections))
    }
}
