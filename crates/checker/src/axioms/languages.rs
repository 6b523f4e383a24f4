//! Memberships in regular languages.

use base::Int;
use term::{Op, Sort};

use super::texts::integer;
use super::{Clauses, implies};
use crate::store::{Form, Fun, Store, Term};

fn natural(store: &Store, numeral: Term) -> Option<u64> {
    u64::try_from(store.as_numeral(numeral)?.to_i64()?).ok()
}

/// That each string is in its language, if those are languages.
fn memberships(store: &mut Store, pairs: impl Iterator<Item = (Term, Term)>) -> Option<Vec<Term>> {
    pairs
        .map(|(s, language)| (store.sort(language) == Sort::RegLan).then(|| store.member(s, language)))
        .collect()
}

pub fn regular(store: &mut Store, t: Term) -> Clauses {
    let node = store.node(t);
    let (s, language) = match (&node.fun, &node.args[..]) {
        (Fun::IndexOf, &[s, pattern, start])
            if natural(store, start) == Some(0) && store.sort(s) == Sort::String =>
        {
            let pattern = store.text(pattern, 0)?;
            (s, store.sequence(&[Term::ALL, pattern, Term::ALL]))
        }
        (Fun::ToInt, &[s]) => {
            let digit = store.range('0'.into(), '9'.into());
            (s, store.repeat(digit, 1, None))
        }
        _ => return None,
    };
    let (succeeds, is_member) = (store.at_least(&store.form(t), 0), store.member(s, language));
    Some(vec![vec![!succeeds, is_member], vec![succeeds, !is_member]])
}

pub fn empty(store: &mut Store, s: Term, size: Term, languages: &[Term]) -> Clauses {
    let premises = memberships(store, languages.iter().map(|&language| (s, language)))?;
    let (all, size, mut count) = (store.inter(languages), natural(store, size)?, 0);
    let is_refused = |store: &Store, state| {
        count += 1;
        count > size || store.nullable(state) != Some(false)
    };
    let states = store.closure(all, is_refused).ok()??;
    (states.len() as u64 == size).then(|| vec![implies(&premises, Term::FALSE)])
}

pub fn meet(store: &mut Store, s: Term, languages: &[Term]) -> Clauses {
    let premises = memberships(store, languages.iter().map(|&language| (s, language)))?;
    let all = store.inter(languages);
    Some(vec![implies(&premises, store.member(s, all))])
}

pub fn join(store: &mut Store, s: Term, languages: &[Term]) -> Clauses {
    let node =
        Some(store.node(s)).filter(|node| node.fun == Fun::Concat && node.args.len() == languages.len())?;
    let premises = memberships(store, node.args.iter().copied().zip(languages.iter().copied()))?;
    let all = store.sequence(languages);
    Some(vec![implies(&premises, store.member(s, all))])
}

pub fn transfer(store: &mut Store, s: Term, other: Term, language: Term) -> Clauses {
    store.are_alike(s, other).then_some(())?;
    let both = memberships(store, [(s, language), (other, language)].into_iter())?;
    Some(vec![implies(&[store.eq(s, other), both[0]], both[1])])
}

pub fn split(store: &mut Store, s: Term, count: Term, language: Term) -> Clauses {
    let node =
        Some(store.node(s)).filter(|node| node.fun == Fun::Concat && store.nullable(language).is_some())?;
    let count = store.as_numeral(count)?.to_usize().filter(|count| (1..node.args.len()).contains(count))?;
    let (front, back) = (store.concat(&node.args[..count]), store.concat(&node.args[count..]));
    let mut cases = vec![!store.member(s, language)];
    for state in store.closure(language, |_, _| false).ok()?? {
        let before = store.reach(language, state)?;
        let halves = [store.member(front, before), store.member(back, state)];
        cases.push(store.and(&halves));
        store.charge(1).ok()?;
    }
    Some(vec![cases])
}

/// The lengths `least + k·period`, where `k` is at most `most` unless that is -1.
pub fn size(store: &mut Store, s: Term, [least, most, period]: [Term; 3]) -> Clauses {
    let most =
        if store.as_numeral(most) == Some(&Int::small(-1)) { None } else { Some(natural(store, most)?) };
    let (least, step) = (natural(store, least)?, natural(store, period).filter(|&step| step > 0)?);
    let excess = store.length(s) - Form::constant(least);
    let mut premises = vec![store.at_least(&excess, 0)];
    premises.extend(most.map(|most| store.at_most(&excess, Int::from(most) * Int::from(step))));
    let excess = store.sum(excess);
    let remainder = store.remainder(excess, period);
    premises.push(store.at_most(&store.form(remainder), 0));
    let (front, stride) = (store.any(least, Some(least)), store.any(step, Some(step)));
    let back = store.repeat(stride, 0, most);
    let language = store.then(front, back);
    Some(vec![implies(&premises, store.member(s, language))])
}

/// The language says how many characters come before and after, where that is a numeral.
pub fn letter(store: &mut Store, s: Term, index: Term, range: [Term; 2]) -> Clauses {
    let index = integer(store, index)?;
    let (low, high) = (store.as_numeral(range[0])?.to_u32()?, store.as_numeral(range[1])?.to_u32()?);
    let (code, [starts, ends], after) =
        (store.code(s, &index), store.inside(s, &index), store.length(s) - &index - 1);
    let premises = [starts, ends, store.at_least(&code, low), store.at_most(&code, high)];
    let [before, after] = [index, after].map(|count| match count.as_constant().and_then(Int::to_u32) {
        Some(count) => store.any(count.into(), Some(count.into())),
        None => Term::ALL,
    });
    let letter = store.range(low, high);
    let language = store.sequence(&[before, letter, after]);
    Some(vec![implies(&premises, store.member(s, language))])
}

pub fn preimage(store: &mut Store, t: Term, language: Term) -> Clauses {
    let (Fun::Input(Op::ReplaceAll | Op::ReplaceReAll), &[s, pattern, with]) = (store.fun(t), store.args(t))
    else {
        return None;
    };
    let preimage = store.preimage(0, [language, pattern, with])?;
    let (outer, inner) = (store.member(t, language), store.member(s, preimage));
    Some(vec![vec![!outer, inner], vec![outer, !inner]])
}

/// If `x` is a prefix of `u·x`, it is one of `u·u·x` and so on, and hence of a power of `u`. With `end`, mirrored.
pub fn period(store: &mut Store, a: Term, b: Term, end: Term) -> Clauses {
    let is_mirrored = natural(store, end).filter(|&end| end < 2 && store.are_alike(a, b))? == 1;
    let (mut left, mut right) = (store.leaves(a)?, store.leaves(b)?);
    if is_mirrored {
        [&mut left, &mut right].into_iter().for_each(|leaves| leaves.reverse());
    }
    let codes = Vec::from_iter(left.iter().map_while(|&leaf| Some(store.as_word(leaf)?[0])));
    let x = *left.get(codes.len()).filter(|&x| !codes.is_empty() && Some(x) == right.first())?;
    let then = |store: &mut Store, near, far| {
        if is_mirrored { store.then(far, near) } else { store.then(near, far) }
    };
    let (mut whole, mut part) = (Term::EPSILON, Term::NONE);
    for &code in codes.iter().rev() {
        let letter = store.range(code, code);
        let longer = then(store, letter, part);
        (whole, part) = (then(store, letter, whole), store.union(&[Term::EPSILON, longer]));
    }
    let powers = store.repeat(whole, 0, None);
    let language = then(store, powers, part);
    Some(vec![vec![!store.eq(a, b), store.member(x, language)]])
}

pub fn equation_at(store: &mut Store, equation: Term, s: Term) -> Clauses {
    let &[a, b] = store.args(equation) else { return None };
    let (left, right) = (store.sort(s) == Sort::String).then(|| (store.member(s, a), store.member(s, b)))?;
    Some(vec![implies(&[equation, left], right), implies(&[equation, right], left)])
}

/// `old` and `new` are two languages, or two strings that stand for theirs.
pub fn substitute(store: &mut Store, t: Term, old: Term, new: Term) -> Clauses {
    let (from, to) = match (store.sort(old), store.sort(new)) {
        (Sort::RegLan, Sort::RegLan) => (old, new),
        (Sort::String, Sort::String) => (store.text(old, 0)?, store.text(new, 0)?),
        _ => return None,
    };
    let node = store.node(t);
    let changed = match (&node.fun, &node.args[..]) {
        (Fun::Member, &[s, language]) => {
            let language = store.substitute(language, from, to)?;
            store.member(s, language)
        }
        (Fun::Eq, &[a, b]) if store.sort(a) == Sort::RegLan => {
            let sides = [a, b].map(|side| store.substitute(side, from, to));
            store.eq(sides[0]?, sides[1]?)
        }
        _ => return None,
    };
    let equation = store.eq(old, new);
    Some(vec![implies(&[equation, t], changed), implies(&[equation, changed], t)])
}
