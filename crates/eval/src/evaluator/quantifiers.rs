//! The truth of a `forall` under a model.
//!
//! Invariant: it is only found false where its body has been evaluated to false. It is found true if the body
//! holds over a range outside which its guards do, or if the oracle refutes the negation of the body.

use base::{Budget, Map};
use term::{Model, Op, TermId, Terms, Value};

use super::{Binding, Evaluator};
use crate::Error;

/// Quantifiers are evaluated by recursion, so their nesting is limited.
const DEEPEST: usize = 100;
/// A range with more values than this is first given to the oracle.
const SMALL_RANGE: u64 = 4096;
/// How many of the model's witnesses are tried for one quantifier.
const MOST_WITNESSES: usize = 32;
/// How many counterexamples are collected from one range.
const MOST_COUNTEREXAMPLES: usize = 32;

/// Decides quantifiers by a query of their own.
pub trait Oracle {
    /// Values for `variables` under which `body` may be false, or `None` if there are none. Its other free
    /// variables have `bindings`.
    fn counterexample(
        &self,
        terms: &Terms,
        model: &Model,
        variables: &[TermId],
        body: TermId,
        bindings: &[Binding],
        budget: &Budget,
    ) -> Result<Option<Vec<Value>>, Error>;
}

impl Evaluator<'_> {
    /// Only the quantifier's own free variables stay in scope: a recursive call may be inside the same binder.
    pub(super) fn forall(&mut self, term: TermId) -> Result<bool, Error> {
        let visible = |&variable: &TermId| Some((variable, self.bound(variable)?.clone()));
        let visible = self.terms.free_variables(term).iter().filter_map(visible).collect();
        let outer = std::mem::replace(&mut self.bindings, visible);
        let holds = self.decide(term);
        self.bindings = outer;
        holds
    }

    fn decide(&mut self, term: TermId) -> Result<bool, Error> {
        let (terms, model) = (self.terms, self.model);
        let Some((variables, body, _)) = terms.as_forall(term) else {
            return Err(Error::undefined(terms.op(term)));
        };
        let used =
            Vec::from_iter(variables.iter().copied().filter(|&variable| terms.depends_on(body, variable)));
        let own = |(symbol, value): &(_, Value)| {
            Some((
                *used.iter().find(|&&variable| terms.op(variable) == Op::Variable(*symbol))?,
                value.clone(),
            ))
        };
        self.budget.charge(model.witnesses.len())?;
        let witnesses = model.witnesses.iter().map(|witness| Vec::from_iter(witness.iter().filter_map(own)));
        for witness in witnesses.filter(|witness| !witness.is_empty()).take(MOST_WITNESSES) {
            match self.holds_at(witness, &used, body) {
                Ok(true) | Err(Error::Unsupported(_)) => {}
                settled => return settled,
            }
        }
        self.holds_at(Vec::new(), &used, body)
    }

    /// Whether `body` holds at `point` for all values of the other `variables`.
    fn holds_at(&mut self, point: Vec<Binding>, variables: &[TermId], body: TermId) -> Result<bool, Error> {
        if self.nesting == DEEPEST {
            return Err(Error::Unsupported("quantifiers are nested too deeply to check".into()));
        }
        self.budget.charge(4 + variables.len())?;
        let rest = Vec::from_iter(
            variables.iter().copied().filter(|&variable| point.iter().all(|bound| bound.0 != variable)),
        );
        let outer = self.bindings.len();
        self.bindings.extend(point);
        self.frames.push(Map::default());
        self.nesting += 1;
        let holds = if rest.is_empty() { self.holds(body) } else { self.holds_for_all(&rest, body) };
        if let (Ok(false), [], Some(found)) = (&holds, &rest[..], &mut self.counterexamples) {
            found.push(self.bindings.clone());
        }
        self.nesting -= 1;
        self.frames.pop();
        self.bindings.truncate(outer);
        holds
    }

    fn holds_for_all(&mut self, variables: &[TermId], body: TermId) -> Result<bool, Error> {
        let range = self.smallest_range(variables, body)?;
        if range.as_ref().is_none_or(|(_, range)| range.size() > SMALL_RANGE) {
            match self.ask(variables, body) {
                Err(Error::Unsupported(_)) if range.is_some() => {}
                answer => return answer,
            }
        }
        let wanted = if self.counterexamples.is_some() { MOST_COUNTEREXAMPLES } else { 1 };
        let (mut failures, mut doubt) = (0, None);
        for (variable, value) in
            range.iter().flat_map(|(variable, range)| range.values().map(|value| (*variable, value)))
        {
            match self.holds_at(vec![(variable, value)], variables, body) {
                Err(error @ Error::Unsupported(_)) => {
                    doubt = Some(error);
                    break;
                }
                holds => failures += usize::from(!holds?),
            }
            if failures == wanted {
                break;
            }
        }
        doubt.filter(|_| failures == 0).map_or(Ok(failures == 0), Err)
    }

    /// The oracle leaves open what the standard does, so its counterexample may be none under this model.
    fn ask(&mut self, variables: &[TermId], body: TermId) -> Result<bool, Error> {
        let unchecked = || Error::Unsupported("a quantifier cannot be checked under the model".into());
        let oracle = self.oracle.as_ref().ok_or_else(unchecked)?;
        let Some(values) =
            oracle.counterexample(self.terms, self.model, variables, body, &self.bindings, self.budget)?
        else {
            return Ok(true);
        };
        let point = Vec::from_iter(variables.iter().copied().zip(values));
        if !self.holds_at(point.clone(), variables, body)? {
            return Ok(false);
        }
        self.counterexamples.iter_mut().for_each(|found| found.push([&self.bindings[..], &point].concat()));
        Err(unchecked())
    }
}
