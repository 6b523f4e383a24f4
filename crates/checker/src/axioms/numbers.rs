//! Products, quotients and wrapping around.

use base::Int;
use term::Sort;

use super::{Clauses, implies};
use crate::store::{Form, Fun, Store, Term, is_number};

/// A bit-vector lies in the range of its width.
pub fn width(store: &mut Store, t: Term) -> Vec<Vec<Term>> {
    let Sort::BitVec(width) = store.sort(t) else { return Vec::new() };
    let value = store.form(t);
    vec![vec![store.at_least(&value, 0)], vec![store.at_most(&value, Int::power_of_two(width as usize) - 1)]]
}

pub fn define(store: &mut Store, t: Term) -> Clauses {
    let node = store.node(t);
    Some(match (&node.fun, &node.args[..]) {
        (Fun::Named, &[sum]) => vec![vec![store.eq(t, sum)]],
        (Fun::Floor, &[x]) => {
            let next = store.sum(store.form(t) + 1);
            vec![vec![store.compare(t, x)], vec![!store.compare(next, x)]]
        }
        (Fun::Bits, &[x]) if let Sort::BitVec(width) = node.sort => {
            let modulus = store.numeral(Int::power_of_two(width as usize));
            let remainder = store.remainder(x, modulus);
            vec![vec![store.eq(t, remainder)]]
        }
        (Fun::Quotient | Fun::Remainder, &[a, b]) => {
            let (quotient, remainder) = (store.quotient(a, b), store.remainder(a, b));
            let multiple = store.product(b, quotient);
            let (divisor, rest) = (store.form(b), store.form(remainder));
            let exact = store.same(&store.form(a), &(store.form(multiple) + &rest));
            let by_sign = [divisor.clone(), -&divisor].map(|size| {
                let applies = store.at_least(&size, 1);
                [exact, store.at_least(&rest, 0), store.lt(&rest, &size)].map(|fact| vec![!applies, fact])
            });
            by_sign.concat()
        }
        // The product has the sign of the factors.
        (Fun::Product, &[a, b]) => {
            let zero = store.sum(Form::default());
            let signs = |store: &mut Store, x| [store.compare(zero, x), store.compare(x, zero)];
            let [a, b, t] = [a, b, t].map(|x| signs(store, x));
            let pairs = [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter();
            pairs
                .flat_map(|(i, j)| {
                    [implies(&[a[i], b[j]], t[i ^ j]), implies(&[!a[i], !b[j]], !t[1 ^ i ^ j])]
                })
                .collect()
        }
        _ => return None,
    })
}

/// Where one factor has a value, the product is the other factor times that.
pub fn product_at(store: &mut Store, t: Term, factor: Term, value: Term) -> Clauses {
    let other = match *store.args(t) {
        [a, other] | [other, a] if a == factor && is_number(store.sort(value)) => other,
        _ => return None,
    };
    let multiple = store.product(other, value);
    Some(vec![vec![!store.eq(factor, value), store.eq(t, multiple)]])
}
