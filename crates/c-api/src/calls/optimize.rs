//! `Z3_optimize`, which is a solver that also takes objectives.

use ropewalk::{Objective, Optimum, Rational, Sort, Value};

use super::collections::{Statistics, Vector, vector};
use super::parameters::Params;
use super::solvers::Solver;
use super::text::contents;
use crate::assignment::Assignment;
use crate::ast::Ast;
use crate::context::{Context, Object};
use crate::error::{Result, not_offered, nth};
use crate::ffi::{Bytes, Callback, Handle, Target};
use crate::symbol::Symbol;

/// As in Z3, a whole number is an integer.
fn numeral(c: &Context, number: &Rational) -> Result<Ast> {
    c.literal(if number.denominator() == 1 {
        Value::Int(number.numerator())
    } else {
        Value::Real(number.clone())
    })
}

/// The multiple of infinity, and the number beside it.
fn optimum(c: &Context, solver: &Solver, index: u32) -> Result<(i32, Ast)> {
    match nth(solver.get()?.model()?.1, index)? {
        Optimum::Reached(number) => Ok((0, numeral(c, number)?)),
        Optimum::UnboundedAbove => Ok((1, c.integer(0))),
        Optimum::UnboundedBelow => Ok((-1, c.integer(0))),
        _ => Err(not_offered("this optimum through this interface")),
    }
}

fn as_term(c: &Context, solver: &Solver, index: u32) -> Result<Ast> {
    let infinity = c.constant("oo".into(), Sort::Int)?;
    match optimum(c, solver, index)? {
        (0, number) => Ok(number),
        (1, _) => Ok(infinity),
        _ => c.binary("*", &c.integer(-1), &infinity),
    }
}

fn as_vector(c: &Context, solver: &Solver, index: u32) -> Result<Vector> {
    optimum(c, solver, index)
        .map(|(infinities, number)| vector([c.integer(infinities), number, c.integer(0)]))
}

/// Each objective and group as a term to minimise.
fn costs(c: &Context, solver: &Solver) -> Result<Vec<Ast>> {
    let (query, mut costs) = (solver.get()?, Vec::<(Option<&str>, Vec<Ast>)>::new());
    for (ast, objective) in query.objectives() {
        match objective {
            Objective::Soft(_, weight, group) => {
                let penalty =
                    c.ite(ast, &c.small(0, Sort::Real)?, &c.literal(Value::Real(weight.clone()))?)?;
                match costs.iter_mut().find(|cost| cost.0 == Some(group)) {
                    Some(cost) => cost.1.push(penalty),
                    None => costs.push((Some(group), vec![penalty])),
                }
            }
            Objective::Maximize(_) => {
                costs.push((None, vec![c.unary(if ast.sort == Sort::Int { "-" } else { "bvnot" }, ast)?]))
            }
            _ => costs.push((None, vec![ast.clone()])),
        }
    }
    costs
        .iter()
        .map(|(_, parts)| if let [only] = &parts[..] { Ok(only.clone()) } else { c.named("+", parts) })
        .collect()
}

counted! {
    Z3_optimize_inc_ref Z3_optimize_dec_ref,
}

export! {
    fn Z3_mk_optimize(_c) -> Solver { Object::default() }
    fn Z3_optimize_translate(_c, solver: Solver, target: Target) -> usize {
        Solver::from(solver.get()?.translate(&target)?).publish(&target)
    }
    fn Z3_optimize_set_params(_c, solver: Solver, params: Object<Params>) {
        params.get()?.apply_to(&mut solver.get()?.options)?
    }
    /// It is a hint, which is not taken.
    fn Z3_optimize_set_initial_value(_c, _solver: Solver, _unknown: Ast, _value: Ast) {}
    fn Z3_optimize_push(_c, solver: Solver) { solver.get()?.push()? }
    fn Z3_optimize_pop(_c, solver: Solver) { solver.get()?.pop(1)? }
    fn Z3_optimize_assert(_c, solver: Solver, formula: Ast) { solver.get()?.assert(formula)? }
    fn Z3_optimize_assert_and_track(c, solver: Solver, formula: Ast, label: Ast) {
        solver.get()?.assert_and_track(c, &formula, label)?
    }
    fn Z3_optimize_assert_soft(_c, solver: Solver, formula: Ast, weight: Bytes, group: Symbol) -> u32 {
        let weight = weight.text().parse()?;
        solver.get()?.add_objective(formula, |term| Objective::Soft(term, weight, group.text().into()))?
    }
    fn Z3_optimize_minimize(_c, solver: Solver, number: Ast) -> u32 {
        solver.get()?.add_objective(number, Objective::Minimize)?
    }
    fn Z3_optimize_maximize(_c, solver: Solver, number: Ast) -> u32 {
        solver.get()?.add_objective(number, Objective::Maximize)?
    }
    fn Z3_optimize_from_string(c, solver: Solver, script: Bytes) { solver.get()?.read(c, &script.0, true)? }
    fn Z3_optimize_from_file(c, solver: Solver, path: Bytes) {
        solver.get()?.read(c, &contents(&path)?, true)?
    }
    fn Z3_optimize_get_assertions(_c, solver: Solver) -> Vector { vector(solver.get()?.assertions.clone()) }
    fn Z3_optimize_get_objectives(c, solver: Solver) -> Vector { vector(costs(c, &solver)?) }
    fn Z3_optimize_to_string(c, solver: Solver) -> String {
        let query = solver.get()?;
        let is_box = query.options.get("priority") == Some("box");
        let priority = if is_box { "(set-option :opt.priority box)\n" } else { "" };
        format!("{priority}{}(check-sat)\n", query.script(c)?)
    }

    fn Z3_optimize_check(c, solver: Solver, count: u32, assumptions: Vec<Ast> [count]) -> i32 {
        let verdict = solver.get()?.check(c, assumptions)?;
        let listener = solver.get()?.listener.clone();
        if let (1, Some((model, callback))) = (verdict, listener) {
            *model.get()? = Assignment::new(c, solver.get()?.model()?.0);
            callback.call();
        }
        verdict
    }
    /// It is told of the best model alone.
    fn Z3_optimize_register_model_eh(
        _c, solver: Solver, model: Object<Assignment>, data: usize, function: Callback
    ) {
        solver.get()?.listener = Some((model, function.with(data)));
    }
    fn Z3_optimize_get_model(c, solver: Solver) -> Object<Assignment> {
        Assignment::new(c, solver.get()?.model()?.0).into()
    }
    fn Z3_optimize_get_unsat_core(c, solver: Solver) -> Vector { vector(solver.get()?.core(c)?) }
    fn Z3_optimize_get_reason_unknown(_c, solver: Solver) -> String { solver.get()?.reason().into() }
    fn Z3_optimize_get_statistics(_c, solver: Solver) -> Statistics { solver.get()?.statistics().into() }
    fn Z3_optimize_get_lower(c, solver: Solver, index: u32) -> Ast { as_term(c, &solver, index)? }
    fn Z3_optimize_get_upper(c, solver: Solver, index: u32) -> Ast { as_term(c, &solver, index)? }
    fn Z3_optimize_get_lower_as_vector(c, solver: Solver, index: u32) -> Vector {
        as_vector(c, &solver, index)?
    }
    fn Z3_optimize_get_upper_as_vector(c, solver: Solver, index: u32) -> Vector {
        as_vector(c, &solver, index)?
    }
}
