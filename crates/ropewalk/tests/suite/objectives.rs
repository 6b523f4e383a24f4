//! Objectives, seeds and many models, through the library.

use std::collections::BTreeSet;

use ropewalk::{
    BitVec, Bool, Error, ErrorKind, Int, Limits, Optimum, Rational, Reason, Regex, Session, Solver, Str,
    Verdict,
};

fn optima(solver: &mut Solver) -> Vec<Optimum> {
    assert_eq!(solver.check(), Verdict::Sat);
    solver.optima().unwrap()
}

fn reached<const N: usize>(values: [i64; N]) -> [Optimum; N] {
    values.map(|value| Optimum::Reached(value.into()))
}

#[test]
fn objectives_count_in_order_and_end_with_their_scope() -> Result<(), Error> {
    let (m, n, mut solver) = (Int::var("m"), Int::var("n"), Solver::new());
    solver.assert(m.ge(0) & n.ge(0) & (&m + &n).le(9))?;
    solver.maximize(&m.term()?)?;
    solver.push()?;
    assert_eq!(solver.maximize(&n.term()?)?, 1);
    assert!(solver.optima().is_err());
    assert_eq!(optima(&mut solver), reached([9, 0]));
    let mut copy = solver.clone();
    copy.set_independent_objectives(true);
    assert_eq!(optima(&mut copy), reached([9, 9]));
    copy.pop()?;
    copy.maximize(&BitVec::var("b", 4).term()?)?;
    copy.minimize(&Int::var("free").term()?)?;
    assert_eq!(optima(&mut copy)[1..], [Optimum::Reached(15.into()), Optimum::UnboundedBelow]);
    assert!(copy.minimize(&Str::var("x").term()?).is_err());
    Ok(())
}

#[test]
fn a_group_of_soft_assertions_is_one_objective_and_reads_back() -> Result<(), Error> {
    let (p, q, mut solver) = (Bool::var("p"), Bool::var("q"), Solver::new());
    let places = [
        solver.add_soft(&p, 2, "")?,
        solver.add_soft(&q & !&p, Rational::new(1, 4)?, "other")?,
        solver.add_soft(!&p, 1, "")?,
    ];
    assert_eq!(places, [0, 1, 0]);
    assert_eq!(optima(&mut solver), [1.into(), Rational::new(1, 4)?].map(Optimum::Reached));
    assert_eq!(Session::new().run(format!("{solver}(check-sat) (eval p)")).unwrap(), "sat\ntrue\n");
    Ok(())
}

fn addresses() -> (Str, Solver) {
    let (x, word, mut solver) = (Str::var("x"), Regex::range('a', 'z').plus(), Solver::new());
    solver.assert(x.matches(&word + "@" + &word + (Regex::from(".com") | ".org"))).unwrap();
    (x, solver)
}

#[test]
fn a_seed_picks_one_model() {
    let model = |seed| {
        let (x, mut solver) = addresses();
        solver.set_seed(seed);
        assert_eq!(solver.check(), Verdict::Sat);
        solver.model().unwrap().eval(&x).unwrap().to_string()
    };
    assert!(BTreeSet::from_iter((1..=20).map(model)).len() >= 18);
    assert_eq!(model(7), model(7));
}

#[test]
fn models_differ_and_say_why_they_end_early() -> Result<(), Error> {
    let (x, mut solver) = addresses();
    let texts = solver.models(&[])?.take(200).map(|model| model?.eval(&x)?.expand(1 << 20));
    assert_eq!(texts.collect::<Result<BTreeSet<_>, _>>()?.len(), 200);
    assert_eq!(solver.models(&[x.ends_with("m").term()?])?.map(Result::unwrap).count(), 2);
    assert_eq!(Solver::new().models(&[])?.map(Result::unwrap).count(), 1);
    solver.set_limits(Limits::new().effort(1));
    let ends = Vec::from_iter(solver.models(&[])?.map(|model| model.unwrap_err().kind().clone()));
    assert_eq!(ends, [ErrorKind::Stopped(Reason::Effort)]);
    Ok(())
}
