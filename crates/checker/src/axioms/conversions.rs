//! Conversions between strings and numbers.

use base::{Int, MAX_CHAR};
use term::Sort;

use super::texts::integer;
use super::{Clauses, implies};
use crate::store::{Form, Fun, Store, Term};

const ZERO: u32 = '0' as u32;
/// The most digits whose value one clause spells.
const LONGEST_NUMERAL: usize = 1 << 10;

pub fn define(store: &mut Store, t: Term) -> Clauses {
    let (node, first) = (store.node(t), Form::default());
    Some(match (&node.fun, &node.args[..]) {
        // The witness is a position without a digit.
        (Fun::ToInt, &[s]) => {
            let (value, length, index) =
                (store.form(t), store.length(s), Form::unknown(store.witness(t, 0, Sort::Int)));
            let (is_numeral, is_empty, code) =
                (store.at_least(&value, 0), store.at_most(&length, 0), store.code(s, &index));
            let [starts, ends] = store.inside(s, &index);
            let facts = [starts, ends, !store.between(&code, ZERO, ZERO + 9)];
            let always = [vec![store.at_least(&value, -1)], vec![!is_empty, !is_numeral]];
            facts.iter().map(|&fact| vec![is_numeral, is_empty, fact]).chain(always).collect()
        }
        (Fun::FromInt, &[number]) => {
            let (length, value, code) = (store.length(t), store.value_of(t), store.code(t, &first));
            let is_natural = store.at_least(&store.form(number), 0);
            vec![
                vec![is_natural, store.at_most(&length, 0)],
                vec![!is_natural, store.eq(value, number)],
                vec![store.at_most(&length, 1), store.at_least(&code, ZERO + 1)],
            ]
        }
        (Fun::FromCode, &[code]) => {
            let (length, own, code) = (store.length(t), store.code(t, &first), store.form(code));
            let is_code = store.between(&code, 0, MAX_CHAR);
            vec![
                vec![is_code, store.at_most(&length, 0)],
                vec![!is_code, store.between(&length, 1, 1)],
                vec![!is_code, store.same(&own, &code)],
            ]
        }
        _ => return None,
    })
}

/// A numeral has a digit at `place`. If that is a number `n`, it also says what follows from having `n` digits.
pub fn at(store: &mut Store, t: Term, place: Term) -> Clauses {
    let (argument, place) = (store.args(t)[0], integer(store, place)?);
    let digits =
        place.as_constant().and_then(Int::to_usize).filter(|digits| (1..=LONGEST_NUMERAL).contains(digits));
    if *store.fun(t) == Fun::FromInt {
        let (length, is_small) =
            (store.length(t), store.at_most(&store.form(argument), Int::small(10).pow(digits?) - 1));
        return Some(vec![vec![!is_small, store.le(&length, &place)]]);
    }
    let (value, length, code) = (store.form(t), store.length(argument), store.code(argument, &place));
    let (is_numeral, [starts, ends]) = (store.at_least(&value, 0), store.inside(argument, &place));
    let mut clauses = vec![implies(&[is_numeral, starts, ends], store.between(&code, ZERO, ZERO + 9))];
    if let Some(digits) = digits {
        let digit = |at: usize| store.code(argument, &Form::constant(at)) - i64::from(ZERO);
        let spelled =
            (0..digits).map(digit).fold(Form::default(), |sum, digit| sum.scaled(&Int::small(10)) + digit);
        let premises = [is_numeral, store.le(&length, &place), store.le(&place, &length)];
        store.charge(digits * digits).ok()?;
        clauses.push(implies(&premises, store.same(&value, &spelled)));
        clauses.push(vec![!premises[1], store.at_most(&value, Int::small(10).pow(digits) - 1)]);
    }
    Some(clauses)
}
