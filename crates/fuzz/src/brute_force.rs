//! Looking for a model among small values, with nothing but the evaluator.
//!
//! The search backtracks over the constants in a random order, and checks each assertion as soon as it has
//! all of its own. It restarts often with other values, so a small problem is covered and a larger one sampled.

use base::{Budget, Int};
use eval::Evaluator;
use term::{Model, Op, Sort, TermId, Terms, Value};

use crate::problem::{EVALUATION_TICKS, Problem, blank_model, holds, interpret, subterms, unknowns};
use crate::values::Values;

/// Values tried for one unknown before the one before it changes.
const TRIES: usize = 12;
const EVALUATIONS_PER_RESTART: usize = 100;

struct Search<'a> {
    terms: &'a Terms,
    values: Values,
    subterms: Vec<TermId>,
    literals: Vec<TermId>,
    /// Each unknown, and the assertions that can be checked once it has a value.
    levels: Vec<(TermId, Vec<TermId>)>,
    evaluations_left: usize,
}

impl Problem {
    /// Tries about this many values in all.
    pub fn brute_force(&self, evaluations: usize) -> Option<Model> {
        let terms = &self.terms;
        let subterms = subterms(terms, &self.assertions);
        let literals = subterms.iter().copied().filter(|&term| terms.op(term).is_literal()).collect();
        let mut search = Search {
            terms,
            values: self.values.clone(),
            subterms,
            literals,
            levels: Vec::new(),
            evaluations_left: 0,
        };
        let blank = blank_model(terms, &self.assertions);
        let definitions = Vec::from_iter(blank.definitions.values().map(|definition| definition[1]));
        let mut needs: Vec<_> = self
            .assertions
            .iter()
            .map(|&root| (root, unknowns(terms, &[&definitions[..], &[root]].concat())))
            .collect();
        if needs.iter().any(|(root, needed)| {
            needed.is_empty() && !terms.mentions_variables(*root) && !holds(terms, &blank, &[*root])
        }) {
            return None;
        }
        (0..evaluations.div_ceil(EVALUATIONS_PER_RESTART)).find_map(|_| {
            search.values.rng.shuffle(&mut needs);
            search.order(&needs);
            search.evaluations_left = EVALUATIONS_PER_RESTART;
            search.extend(&blank, 0).filter(|model| holds(terms, model, &self.assertions))
        })
    }
}

impl Search<'_> {
    fn order(&mut self, needs: &[(TermId, Vec<TermId>)]) {
        self.levels.clear();
        for (assertion, needed) in needs {
            let mut level_of = |&unknown: &TermId| {
                self.levels.iter().position(|level| level.0 == unknown).unwrap_or_else(|| {
                    self.levels.push((unknown, Vec::new()));
                    self.levels.len() - 1
                })
            };
            if let Some(last) = needed.iter().map(&mut level_of).max() {
                self.levels[last].1.push(*assertion);
            }
        }
    }

    /// The present value of a term that `unknown` is equated with, or of any other of its sort. A random
    /// container would almost never satisfy an equation.
    fn borrowed(&mut self, model: &Model, unknown: TermId) -> Option<Value> {
        let (terms, prefers_equated) = (self.terms, !self.values.one_in(3));
        let equated = |&term: &TermId| match (terms.op(term), terms.args(term)) {
            (Op::Eq, &[a, b] | &[b, a]) if a == unknown => Some(b),
            _ => None,
        };
        let mut others: Vec<TermId> = self.subterms.iter().filter_map(equated).collect();
        if others.is_empty() || !prefers_equated {
            others.extend(self.subterms.iter().filter(|&&term| terms.sort(term) == terms.sort(unknown)));
        }
        let other = self.values.rng.choice(others)?;
        Evaluator::new(terms, model, &Budget::of_ticks(EVALUATION_TICKS)).value(other).ok()
    }

    /// The default first, and then a small value, that of another term, or one near a literal of the problem.
    fn candidate(&mut self, model: &Model, unknown: TermId, attempt: usize) -> Value {
        let sort = self.terms.sort(unknown);
        let literal = self.values.rng.choice(&self.literals).map(|&term| self.terms.op(term));
        match (sort, literal) {
            _ if attempt == 0 && self.values.one_in(2) => {
                Value::default_of(sort).expect("it can be declared")
            }
            _ if self.values.one_in(if sort.id().is_some() { 2 } else { 4 })
                && let Some(value) = self.borrowed(model, unknown) =>
            {
                value
            }
            (Sort::String, Some(Op::Str(id))) if self.values.one_in(3) => {
                Value::Str([&self.terms.word(id)[..], &self.values.word(1)].concat().into())
            }
            (Sort::Int, Some(Op::Int(id))) => {
                Value::Int(self.terms.numeral(id) + Int::from(self.values.rng.i64(-1..=1)))
            }
            _ => self.values.of_sort(sort),
        }
    }

    fn extend(&mut self, model: &Model, level: usize) -> Option<Model> {
        let Some(&(unknown, _)) = self.levels.get(level) else { return Some(model.clone()) };
        for attempt in 0..TRIES {
            self.evaluations_left = self.evaluations_left.checked_sub(1)?;
            let (mut model, value) = (model.clone(), self.candidate(model, unknown, attempt));
            let is_free = interpret(self.terms, &mut model, unknown, value);
            if holds(self.terms, &model, &self.levels[level].1)
                && let Some(found) = self.extend(&model, level + 1)
            {
                return Some(found);
            }
            if !is_free {
                break;
            }
        }
        None
    }
}
