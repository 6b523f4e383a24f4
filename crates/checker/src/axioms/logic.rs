//! Connectives and equality.

use term::Sort;

use super::{Clauses, implies};
use crate::store::{Fun, Images, Store, Term};

pub fn define(store: &mut Store, t: Term) -> Clauses {
    let node = store.node(t);
    Some(match (&node.fun, &node.args[..]) {
        (Fun::And, parts) => parts.iter().map(|&part| vec![!t, part]).chain([implies(parts, t)]).collect(),
        (Fun::Eq, &[p, q]) => vec![vec![!t, !p, q], vec![!t, p, !q], vec![t, p, q], vec![t, !p, !q]],
        (Fun::Ite, &[condition, then, otherwise]) => {
            vec![vec![!condition, store.eq(t, then)], vec![condition, store.eq(t, otherwise)]]
        }
        _ => return None,
    })
}

/// Sums and inequalities have no arguments, so two with one operator are the same term.
pub fn congruence(store: &mut Store, t: Term, u: Term) -> Clauses {
    let (left, right) = (store.node(t), store.node(u));
    let pairs = || left.args.iter().copied().zip(right.args.iter().copied());
    let is_function = !matches!(left.fun, Fun::Witness(_) | Fun::Reach | Fun::Preimage(_));
    let is_same = left.fun == right.fun && left.sort == right.sort && left.args.len() == right.args.len();
    (is_function && is_same && pairs().all(|(a, b)| store.are_alike(a, b))).then(|| {
        let premises = Vec::from_iter(pairs().map(|(a, b)| store.eq(a, b)));
        vec![implies(&premises, store.eq(t, u))]
    })
}

/// The same as `congruence`, where the normal forms may evaluate the other application.
pub fn rebuild(store: &mut Store, images: &Images, t: Term, args: &[Term]) -> Clauses {
    let node = store.node(t);
    let is_like = |(&old, &new): (&Term, &Term)| {
        old == new || (store.sort(old) == Sort::String && store.are_alike(old, new))
    };
    (node.args.len() == args.len() && node.args.iter().zip(args).all(is_like)).then_some(())?;
    let other = match (&node.fun, args) {
        (Fun::Concat, [_, ..]) => store.concat(args),
        (Fun::Window, &[s, start, count]) => store.window(s, &store.form(start), &store.form(count)),
        (Fun::IndexOf, &[s, pattern, start]) => store.index_of(s, pattern, start),
        (Fun::ToInt, &[s]) => store.value_of(s),
        (Fun::Input(_), _) => store.like(images.terms, *store.exemplars.get(&t)?, args)?,
        _ => return None,
    };
    let premises = Vec::from_iter(node.args.iter().zip(args).map(|(&old, &new)| store.eq(old, new)));
    Some(vec![implies(&premises, store.eq(t, other))])
}

pub fn chain(store: &mut Store, terms: &[Term]) -> Clauses {
    terms.iter().all(|&term| store.are_alike(term, terms[0])).then(|| {
        let premises = Vec::from_iter(terms.windows(2).map(|pair| store.eq(pair[0], pair[1])));
        vec![implies(&premises, store.eq(terms[0], terms[terms.len() - 1]))]
    })
}
