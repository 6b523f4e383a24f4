//! Regular languages, which are the kernel's, and the operators that take one.

use base::{Int, Map};
use term::{Op, TermId, Terms};

use super::runs::Run;
use super::texts::position;
use super::values::{Shape, Value, Values};
use super::{Gap, Outcome};
use crate::store::{Store, Term};

/// Runs a language over texts. A state is the union of the partial derivatives by what has been read.
struct Matcher<'a> {
    store: &'a mut Store,
    language: Term,
    moves: Map<(Term, u32), Term>,
}

impl Matcher<'_> {
    fn step(&mut self, state: Term, code: u32) -> Outcome<Term> {
        self.store.charge(1).map_err(|_| Gap::TooLarge)?;
        if let Some(&next) = self.moves.get(&(state, code)) {
            return Ok(next);
        }
        let edges = self.store.edges(state).map_err(|_| Gap::TooLarge)?;
        let taken = edges.iter().filter(|edge| (edge.low..=edge.high).contains(&code));
        let next = self.store.union(&Vec::from_iter(taken.map(|edge| edge.target)));
        self.store.work += 8 + edges.len() as u64;
        self.moves.insert((state, code), next);
        Ok(next)
    }

    fn is_final(&self, state: Term) -> bool {
        self.store.nullable(state) == Some(true)
    }

    /// Where the leftmost match from `from` on starts, and where its shortest one of at least `least` characters ends.
    fn find(&mut self, s: &[u32], from: usize, least: usize) -> Outcome<Option<(usize, usize)>> {
        for start in from..=s.len() {
            let (mut state, mut end) = (self.language, start);
            while state != Term::NONE {
                if self.is_final(state) && end - start >= least {
                    return Ok(Some((start, end)));
                }
                let Some(&code) = s.get(end) else { break };
                (state, end) = (self.step(state, code)?, end + 1);
            }
        }
        Ok(None)
    }
}

/// Once a run's word leads to a state for the second time, whole cycles are skipped.
pub fn accepts(values: &mut Values, language: Term, runs: &[Run]) -> Outcome {
    let (mut matcher, mut state) =
        (Matcher { store: &mut values.store, language, moves: Map::default() }, language);
    for (word, size) in runs {
        let (mut left, mut seen) = (size.clone(), Map::<Term, Int>::default());
        while left.is_positive() {
            matcher.store.work += 16 + size.bit_len() as u64 / 8;
            if let Some(earlier) = seen.insert(state, left.clone()) {
                left = left.rem_euclid(&(earlier - &left));
                seen.clear();
            }
            let items = &word[..left.to_usize().map_or(word.len(), |left| left.min(word.len()))];
            state = items.iter().try_fold(state, |state, &code| matcher.step(state, code))?;
            left -= Int::from(items.len());
        }
    }
    Ok(Value::of_bool(matcher.is_final(state)))
}

fn are_equal(store: &mut Store, a: Term, b: Term) -> Outcome<bool> {
    let excess = [(a, b), (b, a)].map(|(own, other)| {
        let outside = store.complement(other);
        store.inter(&[own, outside])
    });
    let difference = store.union(&excess);
    let states = store.closure(difference, |store, state| store.nullable(state) != Some(false));
    states.map(|states| states.is_some()).map_err(|_| Gap::TooLarge)
}

pub fn apply(values: &mut Values, terms: &Terms, term: TermId, shapes: &[&Shape]) -> Outcome {
    let op = terms.op(term);
    if let [Shape::Text(s), Shape::Language(language), rest @ ..] = shapes {
        return search(values, op, s, *language, rest);
    }
    let image = |shape: &&Shape| match shape {
        Shape::Language(language) => Ok(*language),
        Shape::Text(codes) => values.charge(codes.len()).map(|()| values.store.word(&codes[..])),
        Shape::Number(bound) => Ok(values.store.numeral(bound.floor())),
        _ => Err(Gap::Unsupported(op)),
    };
    let (args, store) = (shapes.iter().map(image).collect::<Outcome<Vec<Term>>>()?, &mut values.store);
    if matches!(op, Op::Eq | Op::Distinct) {
        for (a, b) in (0..args.len()).flat_map(|later| (0..later).map(move |at| (at, later))) {
            if are_equal(store, args[a], args[b])? {
                return Ok(Value::of_bool(op == Op::Eq));
            }
        }
        return Ok(Value::of_bool(op == Op::Distinct));
    }
    // The kernel does not know a loop whose bounds are vast.
    let language = store.like(terms, term, &args).filter(|&language| store.nullable(language).is_some());
    values.make(Shape::Language(language.ok_or(Gap::TooLarge)?))
}

fn search(values: &mut Values, op: Op, s: &[u32], language: Term, rest: &[&Shape]) -> Outcome {
    values.charge(s.len() / 8)?;
    let mut matcher = Matcher { store: &mut values.store, language, moves: Map::default() };
    match (op, rest) {
        (Op::IndexOfRe, [Shape::Number(from)]) => {
            let found = matcher.find(s, from.floor().to_usize().unwrap_or(s.len() + 1), 0)?;
            position(values, found.map(|(start, _)| start))
        }
        (Op::ReplaceRe | Op::ReplaceReAll, [Shape::Text(with)]) => {
            let (mut text, mut from, is_global) = (Vec::new(), 0, op == Op::ReplaceReAll);
            while let Some((start, end)) = matcher.find(s, from, is_global.into())? {
                matcher.store.charge(with.len()).map_err(|_| Gap::TooLarge)?;
                text.extend(s[from..start].iter().chain(&**with));
                from = end;
                if !is_global {
                    break;
                }
            }
            text.extend(&s[from..]);
            values.make(Shape::Text(text.into()))
        }
        _ => Err(Gap::Unsupported(op)),
    }
}
