//! What is cheap to say about a transducer's result before any candidate gets it wrong.

use lang::Regex;
use normal::{Builder, Lemma, Linear};
use term::{Op, Recoding, TermId};

use super::{recode, rules};

/// Whether `op` maps each position to one position.
pub fn is_mapping(op: Op) -> bool {
    matches!(op, Op::ToLower | Op::ToUpper | Op::Reverse)
}

pub fn define(build: &mut Builder, term: TermId) -> Option<Lemma> {
    let (rule, formula) = match (build.terms.op(term), &build.args(term)[..]) {
        (Op::ToLower | Op::ToUpper | Op::Reverse, &[s]) => {
            let gap = build.length(term) - build.length(s);
            (rules::DefineMapping, build.is_zero(gap))
        }
        (Op::Read, &[s, index]) => (rules::MapCharacter, map_character(build, s, &build.linear(index))),
        (Op::ReplaceAll, &[s, pattern, with]) => {
            (rules::ReplaceAllLength, growth(build, term, s, pattern, with))
        }
        (Op::IndexOfRe, &[s, pattern, TermId::ZERO]) => {
            (rules::DefineMatchIndex, match_index(build, term, s, pattern))
        }
        (Op::Recode(Recoding::EncodeUri), _) => (rules::DefineEncoding, recode::define_encoding(build, term)),
        _ => return None,
    };
    Some(Lemma::axiom(rule, term, formula))
}

/// The character of a case mapping or a reversal at `index`, in terms of its subject.
pub fn map_character(build: &mut Builder, term: TermId, index: &Linear) -> TermId {
    let (op, s) = (build.terms.op(term), build.terms.args(term)[0]);
    let source = if op == Op::Reverse { build.length(s) - index - 1 } else { index.clone() };
    let (before, inside) = (build.read(s, &source), build.is_index(s, index));
    let change = build.read(term, index) - &before;
    let mut mapped = build.is_zero(change.clone());
    if op != Op::Reverse {
        let [from, to] = if op == Op::ToLower { *b"Aa" } else { *b"aA" }.map(i64::from);
        let is_letter = build.within(&before, &from.into(), Some(&(from + 25).into()));
        let moved = build.is_zero(change - (to - from));
        mapped = build.ite(is_letter, moved, mapped);
    }
    build.implies(inside, mapped)
}

/// The result is no shorter than the subject if the replacement is no shorter than the pattern, and
/// likewise no longer.
fn growth(build: &mut Builder, result: TermId, s: TermId, pattern: TermId, with: TermId) -> TermId {
    let (each, total) = (build.length(with) - build.length(pattern), build.length(result) - build.length(s));
    let cases = [(-&each, -&total), (each, total)].map(|(each, total)| {
        let (each, total) = (build.non_negative(each), build.non_negative(total));
        build.implies(each, total)
    });
    build.and(cases)
}

/// A match starts at the index, or there is none.
fn match_index(build: &mut Builder, index: TermId, s: TermId, pattern: TermId) -> TermId {
    let (index, length, any) = (build.linear(index), build.length(s), build.language(Regex::ALL));
    let anywhere = build.apply(Op::ReConcat, &[any, pattern, any]);
    let occurs = build.apply(Op::InRe, &[s, anywhere]);
    let found = [occurs, build.at_most(&index, &length), match_starts(build, s, pattern, &index)];
    let (is_found, found, missing) = (build.non_negative(index), build.and(found), build.not(occurs));
    build.ite(is_found, found, missing)
}

/// The suffix of `s` from `start` on begins with a word of `pattern`.
pub fn match_starts(build: &mut Builder, s: TermId, pattern: TermId, start: &Linear) -> TermId {
    let (rest, any) = (build.suffix(s, start), build.language(Regex::ALL));
    let starts = build.apply(Op::ReConcat, &[pattern, any]);
    build.apply(Op::InRe, &[rest, starts])
}
