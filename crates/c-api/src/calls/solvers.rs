//! Solvers. However one is made, it is the same.

use super::collections::{Statistics, Vector, items, vector};
use super::parameters::Params;
use super::text::contents;
use crate::assignment::Assignment;
use crate::ast::Ast;
use crate::context::{Context, Object};
use crate::error::Result;
use crate::ffi::{Bytes, Handle, Target};
use crate::query::Query;
use crate::symbol::Symbol;

pub type Solver = Object<Query>;

/// A `Z3_lbool`, and for each of `terms` that has one value under the assumptions, the implication that says so.
fn consequences(
    c: &Context,
    query: &mut Query,
    assumptions: &[Ast],
    terms: &[Ast],
) -> Result<(i32, Vec<Ast>)> {
    let (verdict, mut found) = (query.check(c, assumptions.to_vec())?, Vec::new());
    if verdict != 1 {
        return Ok((verdict, found));
    }
    let mut model = Assignment::new(c, query.model()?.0);
    for term in terms {
        let value = model.evaluate(c, term, true)?;
        let fact = match value.truth() {
            Some(true) => term.clone(),
            Some(false) => c.not(term)?,
            None => c.binary("=", term, &value)?,
        };
        let denial = c.not(&fact)?;
        match query.check(c, [assumptions, std::slice::from_ref(&denial)].concat())? {
            0 => return Ok((0, Vec::new())),
            1 => continue,
            _ => {}
        }
        let premise = match &Vec::from_iter(query.core(c)?.into_iter().filter(|member| *member != denial))[..]
        {
            [] => c.truth(true),
            [only] => only.clone(),
            several => c.named("and", several)?,
        };
        found.push(c.binary("=>", &premise, &fact)?);
    }
    Ok((query.check(c, assumptions.to_vec())?, found))
}

counted! {
    Z3_solver_inc_ref Z3_solver_dec_ref,
}

export! {
    fn Z3_mk_solver(_c) -> Solver { Object::default() }
    fn Z3_mk_simple_solver(_c) -> Solver { Object::default() }
    fn Z3_mk_solver_for_logic(_c, _logic: Symbol) -> Solver { Object::default() }
    fn Z3_solver_translate(_c, solver: Solver, target: Target) -> usize {
        Solver::from(solver.get()?.translate(&target)?).publish(&target)
    }
    fn Z3_solver_set_params(_c, solver: Solver, params: Object<Params>) {
        params.get()?.apply_to(&mut solver.get()?.options)?
    }
    /// It is a hint, which is not taken.
    fn Z3_solver_set_initial_value(_c, _solver: Solver, _unknown: Ast, _value: Ast) {}
    /// A solver that is in use is the one that the context runs.
    fn Z3_solver_interrupt(c, solver: Solver) {
        if solver.get().is_err() {
            c.interrupt.raise();
        }
    }

    fn Z3_solver_push(_c, solver: Solver) { solver.get()?.push()? }
    fn Z3_solver_pop(_c, solver: Solver, count: u32) { solver.get()?.pop(count as usize)? }
    fn Z3_solver_get_num_scopes(_c, solver: Solver) -> u32 { solver.get()?.depth() as u32 }
    fn Z3_solver_reset(_c, solver: Solver) {
        let mut query = solver.get()?;
        *query = Query::with_options(query.options.clone());
    }
    fn Z3_solver_assert(_c, solver: Solver, formula: Ast) { solver.get()?.assert(formula)? }
    fn Z3_solver_assert_and_track(c, solver: Solver, formula: Ast, label: Ast) {
        solver.get()?.assert_and_track(c, &formula, label)?
    }
    fn Z3_solver_from_string(c, solver: Solver, script: Bytes) { solver.get()?.read(c, &script.0, false)? }
    fn Z3_solver_from_file(c, solver: Solver, path: Bytes) {
        solver.get()?.read(c, &contents(&path)?, false)?
    }
    fn Z3_solver_get_assertions(_c, solver: Solver) -> Vector { vector(solver.get()?.assertions.clone()) }
    fn Z3_solver_to_string(c, solver: Solver) -> String { solver.get()?.script(c)? }

    fn Z3_solver_check(c, solver: Solver) -> i32 { solver.get()?.check(c, Vec::new())? }
    fn Z3_solver_check_assumptions(c, solver: Solver, count: u32, assumptions: Vec<Ast> [count]) -> i32 {
        solver.get()?.check(c, assumptions)?
    }
    fn Z3_solver_get_consequences(
        c, solver: Solver, assumptions: Vector, terms: Vector, results: Vector
    ) -> i32 {
        let (verdict, found) = consequences(c, &mut *solver.get()?, &items(&assumptions)?, &items(&terms)?)?;
        results.get()?.extend(found.into_iter().map(Some));
        verdict
    }
    fn Z3_solver_get_model(c, solver: Solver) -> Object<Assignment> {
        Assignment::new(c, solver.get()?.model()?.0).into()
    }
    fn Z3_solver_get_unsat_core(c, solver: Solver) -> Vector { vector(solver.get()?.core(c)?) }
    fn Z3_solver_get_reason_unknown(_c, solver: Solver) -> String { solver.get()?.reason().into() }
    fn Z3_solver_get_statistics(_c, solver: Solver) -> Statistics { solver.get()?.statistics().into() }
}
