//! Quantifiers, recursive functions and reals, through the library.

use ropewalk::{
    Bool, Error, Function, Int, Rational, Real, Session, Solver, Sort, Str, Term, Value, Verdict,
};

fn call(function: &Function, arg: &Int) -> Result<Int, Error> {
    function.call(&[arg.term()?])?.try_into()
}

fn define_triangle(triangle: &Function) -> Result<(), Error> {
    let n = Int::var("n");
    triangle.define(&[n.term()?], &Int::ite(n.le(0), 0, &n + call(triangle, &(&n - 1))?).term()?)
}

#[test]
fn a_definition_holds_in_every_scope_and_model_even_if_it_comes_late() -> Result<(), Error> {
    let (triangle, n) = (Function::recursive("triangle", &[Sort::Int], Sort::Int)?, Int::var("n"));
    let mut solver = Solver::new();
    solver.assert(call(&triangle, &n)?.equals(10))?;
    define_triangle(&triangle)?;
    assert!(define_triangle(&triangle).is_err());
    assert_eq!(Session::new().run(format!("{solver}(check-sat) (eval n)")).unwrap(), "sat\n4\n");
    assert_eq!(solver.check(), Verdict::Sat);
    assert_eq!(solver.model()?.eval(&call(&triangle, &(&n + 1))?)?, 15);
    let mut solver = Solver::new();
    for _ in 0..2 {
        solver.push()?;
        assert_eq!(solver.check_assuming([call(&triangle, &3.into())?.differs(6)])?, Verdict::Unsat);
        solver.pop()?;
    }
    Ok(())
}

#[test]
fn a_model_gives_a_function_that_a_quantifier_fixes() -> Result<(), Error> {
    let (f, n, mut solver) = (Function::new("f", &[Sort::Int], Sort::Int)?, Int::var("n"), Solver::new());
    let law = call(&f, &n)?.equals(&n * 2).term()?;
    solver.assert(Bool::try_from(Term::forall(&[n.term()?], &law, &[vec![call(&f, &n)?.term()?]])?)?)?;
    assert_eq!(solver.check(), Verdict::Sat);
    let model = solver.model()?;
    assert_eq!(model.eval(&call(&f, &21.into())?)?, 42);
    let body = model.interpretation(&f)?.otherwise.instantiate(&[Int::from(1000).term()?])?;
    assert_eq!(model.eval(&body)?, Value::Int(2000.into()));
    Ok(())
}

#[test]
fn a_variable_needs_its_binder() -> Result<(), Error> {
    let loose = Bool::try_from(Term::variable(0, Sort::Bool)?)?;
    assert!(Solver::new().assert(&loose).is_err() && Solver::new().check_assuming([&loose]).is_err());
    assert!(Bool::var("p").forall(&[Str::var("x").len().term()?]).term().is_err());
    Ok(())
}

#[test]
fn reals_mix_with_lengths() -> Result<(), Error> {
    let (r, x, mut solver) = (Real::var("r"), Str::var("x"), Solver::new());
    solver.assert((&r * 3).equals(x.len().to_real()) & r.gt(1) & (&r * 2).lt(3))?;
    assert_eq!(solver.check(), Verdict::Sat);
    assert_eq!(solver.model()?.eval(&r)?, Rational::new(4, 3)?);
    assert_eq!(solver.check_assuming([r.is_int()])?, Verdict::Unsat);
    Ok(())
}
