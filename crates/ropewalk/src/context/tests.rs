//! What a context does when the solver panics, which no input is known to cause.

use term::{Op, Sort};

use super::*;

#[test]
fn a_panic_costs_one_answer_and_no_assertion_or_scope() {
    let mut context = Context::default();
    let (p, q) = (context.terms.constant("p", Sort::Bool), context.terms.constant("q", Sort::Bool));
    let (not_p, not_q) = (context.terms.app(Op::Not, &[p]), context.terms.app(Op::Not, &[q]));
    context.assert(p, None);
    context.push(2).unwrap();
    context.assert(q, None);
    assert_eq!(context.check(&[]).verdict(), "sat");

    // The solver measures memory in the midst of its work.
    context.settings.limits.memory = Some((usize::MAX, |_| panic!("broken\ngauge")));
    assert_eq!(context.values(&[p]).unwrap_err(), "internal error: broken gauge");
    assert!(matches!(context.check(&[]), Answer::Unknown(why) if why == "internal error: broken gauge"));

    context.settings.limits.memory = None;
    assert_eq!(context.check(&[not_q]).verdict(), "unsat");
    context.pop(1).unwrap();
    assert_eq!(context.check(&[not_q]).verdict(), "sat");
    context.pop(1).unwrap();
    assert_eq!(context.check(&[not_p]).verdict(), "unsat");
}

#[test]
fn only_a_limit_that_was_reached_is_blamed() {
    let (budget, effort) = (Budget::of_ticks(10), Stop::Effort.to_string());
    assert_eq!(explain(effort.clone(), &budget), solver::Reason::TooLarge.to_string());
    assert_eq!(budget.charge(10), Err(Stop::Effort));
    assert_eq!(explain(effort.clone(), &budget), effort);
}
