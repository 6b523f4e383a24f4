//! Tactics and goals. Any tactic gives the ordinary solver, and only those that simplify can be applied.

use base::Set;
use ropewalk::Sort;

use super::collections::listed;
use super::parameters::Params;
use super::solvers::Solver;
use crate::assignment::Assignment;
use crate::ast::{Ast, subterms};
use crate::context::{Context, Object};
use crate::error::{Code, Result, expected, not_offered, nth};
use crate::ffi::{Bytes, Handle, Target};
use crate::options::Options;
use crate::print;
use crate::query::Query;

/// These promise no more than a goal with the same models that may be simpler.
const SIMPLIFYING: &str = "ctx-simplify ctx-solver-simplify dom-simplify elim-uncnstr propagate-ineqs \
    propagate-values simplify solve-eqs solver-subsumption unit-subsume-simplify";

/// These decide a goal, or bring it into a form.
const OTHERS: &str = "ackermannize_bv add-bounds aig auflia auflira aufnira bit-blast blast-term-ite bv \
    bv1-blast bvarray2uf card2bv cofactor-term-ite default degree-shift demodulator der diff-neq \
    distribute-forall dt2bv elim-and elim-predicates elim-small-bv elim-term-ite eq2bv euf-completion \
    factor fail-if-undecided fix-dl-var fm fpa2bv lia lia2card lia2pb lira lra macro-finder max-bv-sharing \
    nla2bv nlqsat nlsat nnf normalize-bounds nra occf pb-preprocess pb2bv pqffd propagate-bv-bounds psat \
    psmt purify-arith qe qe-light qe2 qe_rec qfaufbv qfauflia qfbv qfbv-sls qffd qffp qffpbv qffplra qfidl \
    qflia qflra qfnia qfnra qfnra-nlsat qfuf qfufbv qfufbv_ackr qsat quasi-macros recover-01 reduce-args \
    reduce-bv-size sat sat-preprocess sls-smt smt smtfd snf split-clause symmetry-reduce tseitin-cnf \
    tseitin-cnf-core ufbv ufbv-rewriter uflra ufnia";

fn names() -> impl Iterator<Item = &'static str> {
    SIMPLIFYING.split_whitespace().chain(["skip"]).chain(OTHERS.split_whitespace())
}

#[derive(Clone, Default)]
pub struct Tactic {
    simplifies: bool,
    /// A step that cannot be applied to a goal.
    lacking: Option<&'static str>,
    options: Options,
}

/// A conjunction, and the number of tactics that led to it.
#[derive(Clone, Default)]
pub struct Goal(Vec<Ast>, u32);

/// What a tactic gives, which here is one goal.
pub struct Outcome(Goal);

impl Goal {
    fn is_false(&self) -> bool {
        matches!(&self.0[..], [only] if only.truth() == Some(false))
    }

    fn assert(&mut self, formula: Ast) {
        let (mut pending, mut seen) = (vec![formula], Set::default());
        while let Some(part) = pending.pop().filter(|_| !self.is_false()) {
            match part.name() {
                "true" => {}
                "false" => self.0 = vec![part],
                "and" => pending.extend(
                    part.args.iter().rev().filter(|arg| arg.name() != "and" || seen.insert(arg.id)).cloned(),
                ),
                _ => self.0.push(part),
            }
        }
    }

    fn text(&self) -> String {
        listed("goal", self.0.iter().map(print::text))
    }
}

fn both(first: &Object<Tactic>, second: &Object<Tactic>) -> Result<Object<Tactic>> {
    let first = first.get()?.clone();
    let second = second.get()?;
    let (simplifies, lacking) = (first.simplifies || second.simplifies, first.lacking.or(second.lacking));
    Ok(Tactic { simplifies, lacking, options: second.options.over(&first.options) }.into())
}

fn apply(c: &Context, tactic: &Tactic, goal: &Goal) -> Result<Object<Outcome>> {
    if let Some(name) = tactic.lacking {
        return Err(not_offered(&format!("the tactic '{name}' on a goal, only as a solver")));
    }
    let mut result = Goal(Vec::new(), goal.1 + u32::from(tactic.simplifies));
    let whole = c.named("and", &goal.0)?;
    result.assert(if tactic.simplifies { c.simplify(&whole)? } else { whole });
    Ok(Outcome(result).into())
}

counted! {
    Z3_tactic_inc_ref Z3_tactic_dec_ref,
    Z3_goal_inc_ref Z3_goal_dec_ref,
    Z3_apply_result_inc_ref Z3_apply_result_dec_ref,
}

export! {
    fn Z3_get_num_tactics(_c) -> u32 { names().count() as u32 }
    fn Z3_get_tactic_name(_c, index: u32) -> String { nth(names(), index)?.into() }
    fn Z3_mk_tactic(_c, name: Bytes) -> Object<Tactic> {
        let known = names().find(|known| known.as_bytes() == name.0);
        let name = known.ok_or_else(|| Code::InvalidArgument.says(format!("unknown tactic '{}'", name.text())))?;
        let simplifies = SIMPLIFYING.split_whitespace().any(|known| known == name);
        Tactic { simplifies, lacking: (!simplifies && name != "skip").then_some(name), ..Tactic::default() }.into()
    }
    fn Z3_tactic_skip(_c) -> Object<Tactic> { Object::default() }
    fn Z3_tactic_and_then(_c, first: Object<Tactic>, second: Object<Tactic>) -> Object<Tactic> {
        both(&first, &second)?
    }
    fn Z3_tactic_par_and_then(_c, first: Object<Tactic>, second: Object<Tactic>) -> Object<Tactic> {
        both(&first, &second)?
    }
    /// The first never fails.
    fn Z3_tactic_or_else(_c, first: Object<Tactic>, _second: Object<Tactic>) -> Object<Tactic> { first }
    fn Z3_tactic_par_or(_c, count: u32, tactics: Vec<Object<Tactic>> [count]) -> Object<Tactic> {
        nth(tactics, 0)?
    }
    fn Z3_tactic_repeat(_c, tactic: Object<Tactic>, _most: u32) -> Object<Tactic> { tactic }
    fn Z3_tactic_try_for(_c, tactic: Object<Tactic>, milliseconds: u32) -> Object<Tactic> {
        let mut tactic = tactic.get()?.clone();
        tactic.options.set("timeout", &milliseconds.to_string()).map(|()| tactic.into())?
    }
    fn Z3_tactic_using_params(_c, tactic: Object<Tactic>, params: Object<Params>) -> Object<Tactic> {
        let mut tactic = tactic.get()?.clone();
        params.get()?.apply_to(&mut tactic.options).map(|()| tactic.into())?
    }
    fn Z3_mk_solver_from_tactic(_c, tactic: Object<Tactic>) -> Solver {
        Query::with_options(tactic.get()?.options.clone()).into()
    }

    fn Z3_tactic_apply(c, tactic: Object<Tactic>, goal: Object<Goal>) -> Object<Outcome> {
        apply(c, &*tactic.get()?, &*goal.get()?)?
    }
    fn Z3_tactic_apply_ex(
        c, tactic: Object<Tactic>, goal: Object<Goal>, _params: Object<Params>
    ) -> Object<Outcome> {
        apply(c, &*tactic.get()?, &*goal.get()?)?
    }
    fn Z3_apply_result_get_num_subgoals(_c, _outcome: Object<Outcome>) -> u32 { 1 }
    fn Z3_apply_result_get_subgoal(_c, outcome: Object<Outcome>, index: u32) -> Object<Goal> {
        nth([outcome.get()?.0.clone()], index)?.into()
    }
    fn Z3_apply_result_to_string(_c, outcome: Object<Outcome>) -> String {
        format!("(goals\n{}\n)", outcome.get()?.0.text())
    }

    fn Z3_mk_goal(_c, _models: bool, _cores: bool, _proofs: bool) -> Object<Goal> { Object::default() }
    fn Z3_goal_assert(_c, goal: Object<Goal>, formula: Ast) {
        if formula.sort != Sort::Bool {
            return Err(expected("a formula"));
        }
        goal.get()?.assert(formula)
    }
    fn Z3_goal_reset(_c, goal: Object<Goal>) { goal.get()?.0.clear() }
    /// No tactic here approximates.
    fn Z3_goal_precision(_c, _goal: Object<Goal>) -> u32 { 0 }
    fn Z3_goal_depth(_c, goal: Object<Goal>) -> u32 { goal.get()?.1 }
    fn Z3_goal_size(_c, goal: Object<Goal>) -> u32 { goal.get()?.0.len() as u32 }
    fn Z3_goal_formula(_c, goal: Object<Goal>, index: u32) -> Ast { nth(&goal.get()?.0, index)?.clone() }
    fn Z3_goal_num_exprs(_c, goal: Object<Goal>) -> u32 { subterms(&goal.get()?.0, |_| true).len() as u32 }
    fn Z3_goal_inconsistent(_c, goal: Object<Goal>) -> bool { goal.get()?.is_false() }
    fn Z3_goal_is_decided_unsat(_c, goal: Object<Goal>) -> bool { goal.get()?.is_false() }
    fn Z3_goal_is_decided_sat(_c, goal: Object<Goal>) -> bool { goal.get()?.0.is_empty() }
    fn Z3_goal_to_string(_c, goal: Object<Goal>) -> String { goal.get()?.text() }
    fn Z3_goal_translate(_c, goal: Object<Goal>, target: Target) -> usize {
        let goal = goal.get()?;
        Object::from(Goal(target.translate_all(&goal.0)?, goal.1)).publish(&target)
    }
    /// No tactic here changes the models.
    fn Z3_goal_convert_model(_c, _goal: Object<Goal>, model: Object<Assignment>) -> Object<Assignment> {
        model
    }
}
