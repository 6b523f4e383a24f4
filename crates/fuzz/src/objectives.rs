//! Judging the solver's optima.

use base::{Budget, Int};
use eval::Evaluator;
use solver::{Goals, Solver, Verdict};
use term::{Op, TermId, Value};

use crate::problem::{EVALUATION_TICKS, holds};
use crate::{Judge, Outcome, Problem};

/// An objective that is called unbounded must go this many bits below zero.
const FAR_BITS: usize = 400;

impl Judge {
    /// Whether the optima of a satisfiable problem are wrong: the model does not reach them, or another is better.
    pub(crate) fn misses_optimum(&self, problem: &mut Problem) -> bool {
        let (mut solver, mut optima) = (Solver::default(), Vec::new());
        solver.options.clone_from(&problem.options);
        problem.assertions.iter().for_each(|&formula| solver.assert(formula));
        let goals = Goals {
            costs: problem.costs.clone(),
            are_independent: false,
            seed: problem.values.clone().rng.u64(..3),
        };
        let model = match solver.solve(&mut problem.terms, &[], &goals, &mut optima, &self.budget()) {
            Verdict::Sat(model) => model,
            other => {
                return Outcome::of(&other, &problem.terms, &[]).is_failure()
                    || matches!(other, Verdict::Unsat(_));
            }
        };
        let mut reached = problem.assertions.clone();
        for (&cost, optimum) in goals.costs.iter().zip(optima) {
            let bound = problem.terms.int(optimum.clone().unwrap_or(-Int::power_of_two(FAR_BITS)));
            let better = [&reached[..], &[problem.terms.app(Op::Lt, &[cost, bound])]].concat();
            let Some(optimum) = optimum else {
                return matches!(self.solve(&problem.terms, &better, &problem.options), Verdict::Unsat(_));
            };
            let value =
                Evaluator::new(&problem.terms, &model, &Budget::of_ticks(EVALUATION_TICKS)).value(cost);
            if value.is_ok_and(|value| value != Value::Int(optimum)) || self.has_model(problem, better) {
                return true;
            }
            reached.push(problem.terms.app(Op::Eq, &[cost, bound]));
        }
        false
    }

    /// Whether the known solution or brute force satisfies `formulas`.
    fn has_model(&self, problem: &mut Problem, formulas: Vec<TermId>) -> bool {
        let own = std::mem::replace(&mut problem.assertions, formulas);
        let is_known =
            problem.solution.as_ref().is_some_and(|model| holds(&problem.terms, model, &problem.assertions));
        let found = is_known || problem.brute_force(self.evaluations / 2).is_some();
        problem.assertions = own;
        found
    }
}
