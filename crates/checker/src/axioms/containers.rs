//! Datatypes, arrays and sets.

use term::{Op, Sort};

use super::Clauses;
use crate::store::{Fun, Store, Term};

/// A constructed value has its constructor and no other, and its arguments are its fields.
pub fn define(store: &mut Store, t: Term) -> Clauses {
    let node = store.node(t);
    let Fun::Input(Op::Construct(id, own)) = node.fun else { return None };
    let mut clauses = Vec::new();
    for constructor in 0..id.constructors().len() as u32 {
        let is = store.is(t, constructor)?;
        clauses.push(vec![if constructor == own { is } else { !is }]);
    }
    for (number, &arg) in (0..).zip(&node.args) {
        let field = store.field(t, own, number)?;
        clauses.push(vec![store.eq(field, arg)]);
    }
    Some(clauses)
}

pub fn cases(store: &mut Store, t: Term) -> Clauses {
    let sort @ Sort::Datatype(id) = store.sort(t) else { return None };
    let (mut clauses, mut tests) = (Vec::new(), Vec::new());
    for (constructor, declared) in (0..).zip(id.constructors()) {
        let numbers = 0..declared.fields.len() as u32;
        let fields: Vec<Term> =
            numbers.map(|number| store.field(t, constructor, number)).collect::<Option<_>>()?;
        let (is, rebuilt) = (store.is(t, constructor)?, store.construct(sort, constructor, &fields)?);
        clauses.push(vec![!is, store.eq(t, rebuilt)]);
        tests.push(is);
    }
    clauses.push(tests);
    Some(clauses)
}

pub fn deeper(store: &mut Store, t: Term) -> Clauses {
    let node = Some(store.node(t)).filter(|node| matches!(node.fun, Fun::Input(Op::Construct(..))))?;
    let (depth, mut clauses) = (store.depth(t), Vec::new());
    for &arg in &node.args {
        if let Sort::Datatype(_) = store.sort(arg) {
            let inner = store.depth(arg);
            clauses.push(vec![!store.compare(depth, inner)]);
        }
    }
    Some(clauses)
}

/// What an array holds at `index`, or what an equation between arrays says there.
pub fn at(store: &mut Store, t: Term, index: Term) -> Clauses {
    let node = store.node(t);
    if let (Fun::Eq, &[a, b]) = (&node.fun, &node.args[..]) {
        let (left, right) = (store.select(a, index)?, store.select(b, index)?);
        return Some(vec![vec![!t, store.eq(left, right)]]);
    }
    let element = store.select(t, index)?;
    let index = store.args(element)[1];
    let value = match (&node.fun, &node.args[..]) {
        (Fun::Input(Op::ConstArray(_)), &[value]) => value,
        (Fun::Input(Op::Recast(_)), &[array]) => store.select(array, index)?,
        (Fun::Input(Op::Store), &[array, place, value]) => {
            let (is_here, old) = (store.eq(index, place), store.select(array, index)?);
            return Some(vec![
                vec![!is_here, store.eq(element, value)],
                vec![is_here, store.eq(element, old)],
            ]);
        }
        (&Fun::Input(op @ (Op::Union | Op::Inter | Op::Minus)), &[a, b]) => {
            let (left, right) = (store.select(a, index)?, store.select(b, index)?);
            match op {
                Op::Union => store.or(&[left, right]),
                Op::Inter => store.and(&[left, right]),
                _ => store.and(&[left, !right]),
            }
        }
        _ => return None,
    };
    Some(vec![vec![store.eq(element, value)]])
}
