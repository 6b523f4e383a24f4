//! Strings and sequences, by their lengths and the items at their positions.

use base::MAX_CHAR;
use term::{Op, Sort};

use super::{Clauses, implies};
use crate::store::{Form, Fun, Images, Store, Term, is_text};

pub fn define(store: &mut Store, t: Term) -> Clauses {
    let node = store.node(t);
    Some(match (&node.fun, &node.args[..]) {
        (Fun::Length, _) => vec![vec![store.at_least(&store.form(t), 0)]],
        (Fun::Read, &[s, _]) if store.sort(s) == Sort::String => {
            vec![vec![store.at_least(&store.form(t), 0)], vec![store.at_most(&store.form(t), MAX_CHAR)]]
        }
        (Fun::Count, &[s, _]) => {
            let (count, length) = (store.form(t), store.length(s));
            vec![vec![store.at_least(&count, 0)], vec![store.le(&count, &length)]]
        }
        (Fun::Eq, &[a, b]) if is_text(store.sort(a)) => {
            let (left, right) = (store.length(a), store.length(b));
            vec![vec![!t, store.le(&left, &right)], vec![!t, store.le(&right, &left)]]
        }
        // A window that is not empty lies in its base, and one that starts there ends at its count or with the base.
        (Fun::Window, &[s, start, count]) => {
            let (start, count, length) = (store.form(start), store.form(count), store.length(t));
            let (room, starts, is_empty) =
                (store.length(s) - &start, store.at_least(&start, 0), store.at_most(&length, 0));
            vec![
                vec![is_empty, starts],
                vec![is_empty, store.le(&length, &count)],
                vec![is_empty, store.le(&length, &room)],
                vec![!starts, store.le(&count, &length), store.le(&room, &length)],
            ]
        }
        (Fun::IndexOf, &[s, pattern, start]) => {
            let (index, start, last) =
                (store.form(t), store.form(start), store.length(s) - store.length(pattern));
            let facts = [
                store.at_least(&start, 0),
                store.le(&start, &index),
                store.le(&index, &last),
                store.has_at(s, pattern, &index),
            ];
            let is_found = store.at_least(&index, 0);
            facts
                .iter()
                .map(|&fact| vec![!is_found, fact])
                .chain([vec![store.at_least(&index, -1)]])
                .collect()
        }
        (Fun::Input(Op::LastIndexOf), &[s, pattern]) => {
            let (index, last) = (store.form(t), store.length(s) - store.length(pattern));
            let is_found = store.at_least(&index, 0);
            vec![
                vec![store.at_least(&index, -1)],
                vec![!is_found, store.le(&index, &last)],
                vec![!is_found, store.has_at(s, pattern, &index)],
            ]
        }
        // The witness is the length of the longest common prefix.
        (Fun::Less, &[a, b]) => {
            let index = Form::unknown(store.witness(t, 0, Sort::Int));
            let ([starts, a_goes_on], [_, b_goes_on]) = (store.inside(a, &index), store.inside(b, &index));
            let (lengths, codes) = ([a, b].map(|s| store.length(s)), [a, b].map(|s| store.code(s, &index)));
            let prefixes = [a, b].map(|s| store.prefix(s, &index));
            let (is_less, is_greater) = (store.lt(&codes[0], &codes[1]), store.lt(&codes[1], &codes[0]));
            vec![
                vec![starts],
                vec![store.le(&index, &lengths[0])],
                vec![store.le(&index, &lengths[1])],
                vec![store.eq(prefixes[0], prefixes[1])],
                vec![!t, b_goes_on],
                implies(&[t, a_goes_on], is_less),
                implies(&[!t, b_goes_on], a_goes_on),
                implies(&[!t, b_goes_on], is_greater),
            ]
        }
        (Fun::Input(Op::SeqNth), &[s, index]) => {
            let index = store.form(index);
            let item = store.read(s, &index);
            vec![implies(&store.inside(s, &index), store.eq(t, item))]
        }
        (Fun::Input(Op::Reverse | Op::ToLower | Op::ToUpper), &[s]) => {
            let lengths = [s, t].map(|s| store.length(s));
            vec![vec![store.same(&lengths[0], &lengths[1])]]
        }
        _ => return None,
    })
}

/// The form of a term that is an integer.
pub fn integer(store: &Store, term: Term) -> Option<Form> {
    matches!(store.sort(term), Sort::Int | Sort::BitVec(_)).then(|| store.form(term))
}

pub fn at(store: &mut Store, t: Term, index: Term) -> Clauses {
    let (node, index) = (store.node(t), integer(store, index)?);
    Some(match (&node.fun, &node.args[..]) {
        // A search finds an occurrence from its start on, or an earlier one.
        (Fun::IndexOf, &[s, pattern, start]) => {
            let (found, start, last) =
                (store.form(t), store.form(start), store.length(s) - store.length(pattern));
            let occurs = [
                store.at_least(&start, 0),
                store.le(&start, &index),
                store.le(&index, &last),
                store.has_at(s, pattern, &index),
            ];
            vec![implies(&occurs, store.at_least(&found, 0)), implies(&occurs, store.le(&found, &index))]
        }
        (Fun::Input(Op::LastIndexOf), &[s, pattern]) => {
            let last = store.length(s) - store.length(pattern);
            let occurs =
                [store.at_least(&index, 0), store.le(&index, &last), store.has_at(s, pattern, &index)];
            vec![implies(&occurs, store.le(&index, &store.form(t)))]
        }
        (Fun::Input(Op::Reverse), &[s]) => {
            let mirrored = store.length(s) - &index - 1;
            let items = [store.read(t, &index), store.read(s, &mirrored)];
            vec![implies(&store.inside(s, &index), store.eq(items[0], items[1]))]
        }
        (&Fun::Input(op), &[s]) => {
            let (first, distance) =
                if op == Op::ToLower { (u32::from('A'), 32) } else { (u32::from('a'), -32) };
            let (old, new, [starts, ends]) =
                (store.code(s, &index), store.code(t, &index), store.inside(s, &index));
            let changes = store.between(&old, first, first + 25);
            vec![
                implies(&[starts, ends, changes], store.same(&new, &(&old + distance))),
                implies(&[starts, ends, !changes], store.same(&new, &old)),
            ]
        }
        _ => return None,
    })
}

/// `str.replace_all` replaces the first match, and goes on after it.
pub fn unfold(store: &mut Store, images: &Images, t: Term) -> Clauses {
    let &[s, pattern, with] = store.args(t) else { return None };
    let (index, size, exemplar) =
        (store.first_match(s, pattern), store.length(pattern), *store.exemplars.get(&t)?);
    let (applies, rest) =
        ([store.at_least(&index, 0), store.at_least(&size, 1)], store.suffix(s, &(&index + size)));
    let parts = [store.prefix(s, &index), with, store.like(images.terms, exemplar, &[rest, pattern, with])?];
    let (changed, is_unchanged) = (store.concat(&parts), store.eq(t, s));
    Some(vec![
        implies(&applies, store.eq(t, changed)),
        vec![applies[0], is_unchanged],
        vec![applies[1], is_unchanged],
    ])
}

/// Different texts of one length differ at a position, which for the length 1 is 0.
pub fn differ(store: &mut Store, equation: Term, a: Term, b: Term) -> Vec<Vec<Term>> {
    let lengths = [a, b].map(|s| store.length(s));
    let is_single = lengths.contains(&Form::constant(1));
    let index =
        if is_single { Form::default() } else { Form::unknown(store.witness(equation, 0, Sort::Int)) };
    let premises = [!equation, store.le(&lengths[0], &lengths[1]), store.le(&lengths[1], &lengths[0])];
    let items = [a, b].map(|s| store.read(s, &index));
    let facts = [store.inside(a, &index), store.inside(b, &index), [!store.eq(items[0], items[1]); 2]];
    Vec::from_iter(facts.concat().into_iter().map(|fact| implies(&premises, fact)))
}

/// Follows a position from text to text. A link is an equation, a window, or a concatenation with the number of a
/// part. It is crossed from the side that the position is in.
pub fn path(store: &mut Store, start: Term, from: Term, to: Term, links: &[Term]) -> Clauses {
    let (from, to) = (integer(store, from)?, integer(store, to)?);
    let (mut s, mut index, mut premises) = (start, from.clone(), Vec::new());
    for pair in links.chunks(2) {
        let (link, node, number) =
            (pair[0].atom(), store.node(pair[0]), store.as_numeral(*pair.get(1)?)?.to_usize()?);
        let (outer, inner, offset) = match (&node.fun, &node.args[..]) {
            (Fun::Eq, &[a, b]) if number == 0 && (s == a || s == b) => {
                premises.push(link);
                s = if s == a { b } else { a };
                continue;
            }
            (Fun::Window, &[base, start, _]) if number == 0 => (base, link, store.form(start)),
            (Fun::Concat, parts) => {
                let (part, mut offset) = (*parts.get(number)?, Form::default());
                for &before in &parts[..number] {
                    offset = offset + store.length(before);
                    store.charge(offset.summands.len() / 4).ok()?;
                }
                (link, part, offset)
            }
            _ => return None,
        };
        let within = if s == outer { &index - &offset } else { Some(index).filter(|_| s == inner)? };
        premises.extend(store.inside(inner, &within));
        (s, index) = if s == outer { (inner, within) } else { (outer, within + offset) };
        store.charge(node.args.len() + 8 * index.summands.len()).ok()?;
    }
    premises.extend([store.le(&index, &to), store.le(&to, &index)]);
    let items = [store.read(start, &from), store.read(s, &to)];
    Some(vec![implies(&premises, store.eq(items[0], items[1]))])
}

pub fn cut(store: &mut Store, s: Term, index: Term) -> Clauses {
    let index = integer(store, index)?;
    let halves = [store.prefix(s, &index), store.suffix(s, &index)];
    let whole = store.concat(&halves);
    Some(vec![vec![!store.at_least(&index, 0), store.eq(s, whole)]])
}

pub fn cancel(store: &mut Store, [a, b]: [Term; 2], cuts: [Term; 2]) -> Clauses {
    let empty = store.are_alike(a, b).then(|| store.empty(store.sort(a)))?;
    let mut halves = |s: Term, cut: Term| {
        let leaves = store.leaves(s)?;
        let (front, back) = leaves.split_at_checked(store.as_numeral(cut)?.to_usize()?)?;
        Some([front, back].map(|half| store.concat(&[&[empty], half].concat())))
    };
    let (left, right) = (halves(a, cuts[0])?, halves(b, cuts[1])?);
    let lengths = [left[0], right[0]].map(|front| store.length(front));
    let premises = [store.eq(a, b), store.le(&lengths[0], &lengths[1]), store.le(&lengths[1], &lengths[0])];
    Some(Vec::from_iter([0, 1].map(|half| implies(&premises, store.eq(left[half], right[half])))))
}

pub fn count(store: &mut Store, a: Term, b: Term, code: Term) -> Clauses {
    let code = store.as_numeral(code)?.to_u32().filter(|_| store.are_alike(a, b))?;
    let (equation, left, right) = (store.eq(a, b), store.count(a, code), store.count(b, code));
    Some(vec![vec![!equation, store.le(&left, &right)], vec![!equation, store.le(&right, &left)]])
}
