//! String operators as windows and positions.

use base::Int;
use normal::{Builder, Lemma, Linear, Phase, Rewrite, Rewrites};
use term::{Op, Sort, TermId};

use super::rules;
use super::witness::{FIRST_MATCH, MISMATCH};

/// The number of the `MISMATCH` witness that comes with a definition: nothing differs before it.
pub const COMMON_PREFIX: u32 = 1;

pub struct Rewriter;

impl Rewrites for Rewriter {
    #[inline]
    fn rewrite(&self, build: &mut Builder, phase: Phase, op: Op, args: &[TermId]) -> Rewrite {
        Some(match (phase, op, args) {
            (Phase::Unfold, Op::Eq, &[a, b]) if build.terms.sort(a) == Sort::String => {
                (rules::DefineEquation, character_equation(build, a, b)?)
            }
            (Phase::Unfold, Op::PrefixOf | Op::SuffixOf, &[part, s]) => {
                (normal::rules::AffixAsEquation, affix(build, op, part, s))
            }
            (Phase::Unfold, Op::StrLt, &[a, b]) => (rules::DefineOrder, precedes(build, a, b)),
            _ => return None,
        })
    }
}

/// Whether `term` has its right value wherever its definition holds and the strings are built.
pub fn is_defined(build: &Builder, term: TermId) -> bool {
    match (build.terms.op(term), build.terms.args(term)) {
        (Op::Concat | Op::Len | Op::Substr | Op::Contains | Op::IndexOf | Op::LastIndexOf, _) => true,
        (Op::Replace | Op::ToCode | Op::FromCode | Op::Repeat, _) => true,
        (Op::Eq, &[side, _]) => build.terms.sort(side) == Sort::String,
        (Op::InRe, &[_, language]) => build.is_constant(language),
        _ => build.as_witness(term, &MISMATCH) == Some(COMMON_PREFIX),
    }
}

/// The lemmas that come with a term that `is_defined`.
pub fn define(build: &mut Builder, term: TermId, lemmas: &mut Vec<Lemma>) {
    let (rule, formula) = match (build.terms.op(term), &build.args(term)[..]) {
        (Op::Len, &[s]) => {
            let sum = build.length_term(s);
            (rules::DefineLength, build.plain_equation(term, sum))
        }
        (Op::Eq, &[a, b]) => return define_equation(build, term, a, b, lemmas),
        (Op::Contains, &[s, pattern]) => return define_contains(build, term, s, pattern, lemmas),
        (Op::InRe, &[s, language]) => return define_membership(build, term, s, language, lemmas),
        (Op::Substr, &[s, start, count]) => {
            (rules::DefineWindow, define_window(build, term, s, start, count))
        }
        (Op::IndexOf, &[s, pattern, start]) => {
            (rules::DefineIndex, define_index(build, term, s, pattern, start))
        }
        (Op::LastIndexOf, &[s, pattern]) => {
            (rules::DefineLastIndex, define_last_index(build, term, s, pattern))
        }
        (Op::Replace, &[s, pattern, with]) => {
            (rules::DefineReplace, define_replace(build, term, s, pattern, with))
        }
        (Op::Repeat, &[s, count]) => (rules::DefineRepeat, define_repeat(build, term, s, count)),
        (Op::ToCode, &[s]) => (rules::DefineCode, define_to_code(build, term, s)),
        (Op::FromCode, &[code]) => (rules::DefineCode, define_from_code(build, term, code)),
        (Op::Witness(..), &[a, b]) => (rules::DefineOrder, define_common_prefix(build, term, a, b)),
        _ => return,
    };
    lemmas.push(Lemma::axiom(rule, term, formula));
}

/// `pattern` occurs in `s` at `start`.
pub fn occurs(build: &mut Builder, s: TermId, start: &Linear, pattern: TermId) -> TermId {
    let size = build.length(pattern);
    let last = build.length(s) - &size;
    let equal = if size.as_constant() == Some(&Int::ONE) {
        let gap = build.read(s, start) - build.read(pattern, &Linear::default());
        build.is_zero(gap)
    } else {
        let window = build.window(s, start, &size);
        build.eq(window, pattern)
    };
    let inside = build.between(&Linear::default(), start, &last);
    build.and([inside, equal])
}

/// An equation between strings of at most one character is one between lengths and codes.
fn character_equation(build: &mut Builder, a: TermId, b: TermId) -> Option<TermId> {
    let lengths = [a, b].map(|s| build.length(s));
    if !lengths.iter().all(|length| build.is_plainly_non_negative(&(-length + 1))) {
        return None;
    }
    let gap = build.read(a, &Linear::default()) - build.read(b, &Linear::default());
    let cases = [build.is_zero(gap), build.is_empty(a), build.is_empty(b)];
    let single = lengths.iter().any(|length| length.as_constant() == Some(&Int::ONE));
    let parts = [build.same(&lengths[0], &lengths[1]), if single { cases[0] } else { build.or(cases) }];
    Some(build.and(parts))
}

/// Equal strings have equal lengths, and different ones are not both empty.
fn define_equation(build: &mut Builder, atom: TermId, a: TermId, b: TermId, lemmas: &mut Vec<Lemma>) {
    let gap = build.length(a) - build.length(b);
    lemmas.push(Lemma::new(rules::DefineEquation, [atom], build.is_zero(gap)));
    let empty = [a, b].map(|s| build.is_empty(s));
    let both = build.and(empty);
    lemmas.push(Lemma::new(rules::DefineEquation, [build.not(atom)], build.not(both)));
}

fn affix(build: &mut Builder, op: Op, affix: TermId, s: TermId) -> TermId {
    let start = if op == Op::PrefixOf { Linear::default() } else { build.length(s) - build.length(affix) };
    occurs(build, s, &start, affix)
}

/// `a < b` if at their first difference `a` has ended or has the smaller character, and `b` goes on.
fn precedes(build: &mut Builder, a: TermId, b: TermId) -> TermId {
    let index = build.witness(&MISMATCH, COMMON_PREFIX, &[a.min(b), a.max(b)], Sort::Int);
    let index = build.linear(index);
    let (lengths, codes) = ([a, b].map(|s| build.length(s)), [a, b].map(|s| build.read(s, &index)));
    let cases = [build.at_most(&lengths[0], &index), build.less(&codes[0], &codes[1])];
    let parts = [build.less(&index, &lengths[1]), build.or(cases)];
    build.and(parts)
}

fn define_common_prefix(build: &mut Builder, index: TermId, a: TermId, b: TermId) -> TermId {
    let index = build.linear(index);
    let (lengths, prefixes) = ([a, b].map(|s| build.length(s)), [a, b].map(|s| build.prefix(s, &index)));
    let gap = build.read(a, &index) - build.read(b, &index);
    let same_code = build.is_zero(gap);
    let ends = [build.at_most(&lengths[0], &index), build.at_most(&lengths[1], &index), build.not(same_code)];
    let parts = [
        build.at_most(&index, &lengths[0]),
        build.at_most(&index, &lengths[1]),
        build.eq(prefixes[0], prefixes[1]),
        build.or(ends),
    ];
    build.and(parts)
}

/// The length of a window. Its characters come from its link to the base.
fn define_window(build: &mut Builder, window: TermId, s: TermId, start: TermId, count: TermId) -> TermId {
    let (start, count) = (build.linear(start), build.linear(count));
    let (length, room) = (build.length(window), build.length(s) - &start);
    let valid = [start, count.clone(), room.clone()].map(|form| build.non_negative(form));
    let (valid, fits) = (build.and(valid), build.at_most(&count, &room));
    let [whole, clamped, empty] = [&length - count, &length - room, length].map(|form| build.is_zero(form));
    let size = build.ite(fits, whole, clamped);
    build.ite(valid, size, empty)
}

fn first_match(build: &mut Builder, s: TermId, pattern: TermId) -> Linear {
    let witness = build.witness(&FIRST_MATCH, 0, &[s, pattern], Sort::Int);
    build.linear(witness)
}

/// A pattern that is contained occurs somewhere, and one that is not contained is not empty.
fn define_contains(build: &mut Builder, atom: TermId, s: TermId, pattern: TermId, lemmas: &mut Vec<Lemma>) {
    let start = first_match(build, s, pattern);
    lemmas.push(Lemma::new(rules::DefineContains, [atom], occurs(build, s, &start, pattern)));
    let empty = build.is_empty(pattern);
    lemmas.push(Lemma::new(rules::DefineContains, [build.not(atom)], build.not(empty)));
}

/// The pattern occurs at the index and nowhere between the start and it, or nowhere from the start on.
fn define_index(build: &mut Builder, index: TermId, s: TermId, pattern: TermId, start: TermId) -> TermId {
    let (index, start, size) = (build.linear(index), build.linear(start), build.length(pattern));
    let (rest, skipped) = (build.suffix(s, &start), &index - &start);
    let (contained, first, length) =
        (build.contains(rest, pattern), first_match(build, rest, pattern), build.length(s));
    let valid = build.between(&Linear::default(), &start, &length);
    let before = build.window(s, &start, &(&skipped + size - 1));
    let (empty, earlier, at_once) =
        (build.is_empty(pattern), build.contains(before, pattern), build.is_zero(skipped.clone()));
    let none_earlier = build.not(earlier);
    let found = [
        valid,
        contained,
        build.same(&first, &skipped),
        occurs(build, s, &index, pattern),
        build.ite(empty, at_once, none_earlier),
    ];
    let (found, possible, is_found) =
        (build.and(found), build.and([valid, contained]), build.non_negative(index));
    let missing = build.not(possible);
    build.ite(is_found, found, missing)
}

fn define_last_index(build: &mut Builder, index: TermId, s: TermId, pattern: TermId) -> TermId {
    let (index, length) = (build.linear(index), build.length(s));
    let after = build.suffix(s, &(&index + 1));
    let (empty, later, at_end) =
        (build.is_empty(pattern), build.contains(after, pattern), build.same(&index, &length));
    let (none_later, contained) = (build.not(later), build.contains(s, pattern));
    let found = [contained, occurs(build, s, &index, pattern), build.ite(empty, at_end, none_later)];
    let (found, missing, is_found) = (build.and(found), build.not(contained), build.non_negative(index));
    build.ite(is_found, found, missing)
}

fn define_replace(build: &mut Builder, result: TermId, s: TermId, pattern: TermId, with: TermId) -> TermId {
    let index = build.apply(Op::IndexOf, &[s, pattern, TermId::ZERO]);
    let index = build.linear(index);
    let end = &index + build.length(pattern);
    let parts = [build.prefix(s, &index), with, build.suffix(s, &end)];
    let spliced = build.concat(&parts);
    let [changed, unchanged] = [spliced, s].map(|value| build.plain_equation(result, value));
    let is_found = build.non_negative(index);
    build.ite(is_found, changed, unchanged)
}

/// A power of `s` is the string of the right length that commutes with `s`, or for a literal lies in its star.
fn define_repeat(build: &mut Builder, result: TermId, s: TermId, count: TermId) -> TermId {
    let total = match build.terms.as_int(count).cloned() {
        Some(count) => build.length(s).scaled(&count.max(Int::ZERO)),
        None => {
            let counts = build.non_negative(build.linear(count));
            let factors = [build.ite(counts, count, TermId::ZERO), build.length_term(s)];
            let product = build.apply(Op::Mul, &factors);
            build.linear(product)
        }
    };
    let gap = build.length(result) - total;
    let sides = [build.concat(&[result, s]), build.concat(&[s, result])];
    let powers = build.terms.as_word(s).cloned().map(|word| {
        let word = build.languages().word(&word);
        build.languages().star(word)
    });
    let is_same = match powers {
        Some(powers) => build.member(result, powers),
        None => build.plain_equation(sides[0], sides[1]),
    };
    let parts = [build.is_zero(gap), is_same];
    build.and(parts)
}

/// The lengths that the shape of a language, or of its complement, allows.
fn define_membership(
    build: &mut Builder,
    atom: TermId,
    s: TermId,
    language: TermId,
    lemmas: &mut Vec<Lemma>,
) {
    let Some(regex) = build.as_language(language) else { return };
    let (length, (least, most)) = (build.length(s), build.languages().length_bounds(regex));
    lemmas.push(Lemma::new(rules::MembershipLength, [atom], build.within(&length, &least, most.as_ref())));
    if build.languages().nullable(regex) {
        lemmas.push(Lemma::new(rules::MembershipLength, [build.not(atom)], build.non_negative(length - 1)));
    }
}

fn define_to_code(build: &mut Builder, code: TermId, s: TermId) -> TermId {
    let (code, length, first) = (build.linear(code), build.length(s), build.read(s, &Linear::default()));
    let [single, read, none] = [length - 1, &code - first, code + 1].map(|form| build.is_zero(form));
    build.ite(single, read, none)
}

fn define_from_code(build: &mut Builder, s: TermId, code: TermId) -> TermId {
    let (code, length, first) = (build.linear(code), build.length(s), build.read(s, &Linear::default()));
    let [single, read, empty] = [&length - 1, &code - first, length].map(|form| build.is_zero(form));
    let (valid, character) = (build.is_code(&code), build.and([single, read]));
    build.ite(valid, character, empty)
}
