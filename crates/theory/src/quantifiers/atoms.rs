//! Atoms that say that one string is in a regular language, however they put it.

use base::{CharSet, Int, MAX_CHAR};
use lang::{Languages, Regex};
use normal::Builder;
use term::{Op, Sort, TermId};

/// A longer literal or numeral is not turned into a language.
const LONGEST: usize = 256;

/// Connectives over such atoms are followed this deep.
pub const DEEPEST: u32 = 64;

/// The string and the language.
pub fn as_regular(build: &mut Builder, atom: TermId) -> Option<(TermId, Regex)> {
    let (op, [a, b]) = (build.terms.op(atom), *build.terms.args(atom).as_array()?);
    let word = |term| build.terms.as_word(term).filter(|word| word.len() <= LONGEST).cloned();
    Some(match (op, word(a), word(b)) {
        (Op::Le | Op::Eq, ..) if build.terms.sort(a) == Sort::Int => {
            let (measure, [s], bound) =
                (build.terms.op(a), *build.terms.args(a).as_array()?, build.terms.as_int(b)?.clone());
            let languages = build.languages();
            let within = at_most(languages, measure, &bound)?;
            let below = if op == Op::Eq { at_most(languages, measure, &(bound - 1))? } else { Regex::NONE };
            let beyond = languages.complement(below);
            (s, languages.inter(&[within, beyond]))
        }
        (Op::Contains, Some(text), _) => (b, factors(build.languages(), &text)),
        (Op::StrLt, _, Some(word)) => (a, before(build.languages(), &word)),
        (Op::StrLt, Some(word), _) => {
            let languages = build.languages();
            let up_to = [before(languages, &word), languages.word(&word)];
            let up_to = languages.union(&up_to);
            (b, languages.complement(up_to))
        }
        _ => build.as_membership(atom)?,
    })
}

/// The strings whose length, code or numeric value is at most `bound`.
fn at_most(languages: &mut Languages, measure: Op, bound: &Int) -> Option<Regex> {
    let above = match measure {
        Op::Len => languages.repeat(Regex::ANY_CHAR, (bound + 1).max(Int::ZERO), None),
        Op::ToCode | Op::ToInt if *bound < -1 => Regex::ALL,
        Op::ToCode => (bound + 1)
            .to_u32()
            .filter(|&first| first <= MAX_CHAR)
            .map_or(Regex::NONE, |first| languages.chars(CharSet::range(first, MAX_CHAR))),
        Op::ToInt if bound.bit_len() <= LONGEST => numerals_from(languages, &(bound + 1)),
        _ => return None,
    };
    Some(languages.complement(above))
}

/// The numerals whose value is at least `least`, which is not negative.
fn numerals_from(languages: &mut Languages, least: &Int) -> Regex {
    let [zero, nine] = ['0', '9'].map(u32::from);
    let [zeros, digit, leading] = [(zero, zero), (zero, nine), (zero + 1, nine)]
        .map(|(low, high)| languages.chars(CharSet::range(low, high)));
    let digits = base::chars(&least.to_string());
    let (width, smaller) = (Int::from(digits.len()), before(languages, &digits));
    let same_width =
        [languages.repeat(digit, width.clone(), Some(width.clone())), languages.complement(smaller)];
    let more = languages.repeat(digit, width, None);
    let cases = [languages.inter(&same_width), languages.concat(leading, more)];
    let parts = [languages.star(zeros), languages.union(&cases)];
    languages.concat_all(&parts)
}

/// The strings that come before `word` in the lexicographic order.
fn before(languages: &mut Languages, word: &[u32]) -> Regex {
    word.iter().rev().fold(Regex::NONE, |rest, &c| {
        let (lower, same) = (languages.chars(CharSet::range(c, MAX_CHAR).complement()), languages.word(&[c]));
        let cases = [Regex::EMPTY_WORD, languages.concat(lower, Regex::ALL), languages.concat(same, rest)];
        languages.union(&cases)
    })
}

/// The strings that `text` contains.
fn factors(languages: &mut Languages, text: &[u32]) -> Regex {
    let mut prefixes = vec![Regex::EMPTY_WORD];
    for &c in text.iter().rev() {
        let first = languages.word(&[c]);
        let longer = languages.concat(first, prefixes[prefixes.len() - 1]);
        prefixes.push(languages.union(&[Regex::EMPTY_WORD, longer]));
    }
    languages.union(&prefixes)
}
