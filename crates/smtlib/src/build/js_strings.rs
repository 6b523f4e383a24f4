//! The functions of JavaScript's strings that take no pattern.

use base::Dialect::JavaScript;
use base::{Int, chars};
use term::{Js, Op, Recoding, Sort, TermId, Terms};

use super::Kind::{Any, Int as I, Str as S};
use super::javascript::literal;
use super::numerals::PARSE_INT;
use super::spell::{Fixed, padding, spell};
use super::{Built, Misuse, core, operators, spelled, wrong_sort};

/// Text in which each run of escapes is UTF-8.
const DECODABLE: &str = "^(?:[^%]|%[0-7]H|%(?:c[2-9a-f]|dH)T|%(?:e0%[ab]H|ed%[89]H|e[1-9abcef]T)T|%(?:f0%[9ab]H|f[1-3]T|f4%8H)TT)*$";

operators! {
    "js.slice" => spelled(&[S, I, I], slice).optional_after(2),
    "js.substring" => spelled(&[S, I, I], substring).optional_after(2),
    "js.trim" => spelled(&[S], |terms, _, args| Ok(remove(terms, r"^\s+|\s+$", args[0]))),
    "js.trimStart" => spelled(&[S], |terms, _, args| Ok(remove(terms, r"^\s+", args[0]))),
    "js.trimEnd" => spelled(&[S], |terms, _, args| Ok(remove(terms, r"\s+$", args[0]))),
    "js.padStart" => spelled(&[S, I, S], |terms, _, args| Ok(spell!(terms, (Concat {pad(terms, args)} {args[0]})))).optional_after(2),
    "js.padEnd" => spelled(&[S, I, S], |terms, _, args| Ok(spell!(terms, (Concat {args[0]} {pad(terms, args)})))).optional_after(2),
    "js.repeat" => core(&[S, I], Op::Repeat),
    "js.toLowerCase" => core(&[S], Op::Recode(Recoding::Lower)),
    "js.toUpperCase" => core(&[S], Op::Recode(Recoding::Upper)),
    "js.parseInt" => spelled(&[S, I], |terms, _, args| PARSE_INT.value(terms, args)).optional_after(1),
    "js.parseIntIsNaN" => spelled(&[S, I], |terms, _, args| Ok(spell!(terms, (Not {PARSE_INT.exists(terms, args)?})))).optional_after(1),
    "js.join" => spelled(&[Any, S], join),
    "js.encodeURIComponent" => core(&[S], Op::Recode(Recoding::EncodeUri)),
    "js.decodeURIComponent" => core(&[S], Op::Recode(Recoding::DecodeUri)),
    "js.isWellFormed" => spelled(&[S], |terms, _, args| {
        Ok(Fixed::new(JavaScript, r"^[^\ud800-\udfff]*$").apply(terms, Js::Test, "u", args))
    }),
    "js.isDecodable" => spelled(&[S], |terms, _, args| {
        let source = DECODABLE.replace('T', "%[89ab]H").replace('H', "[0-9a-f]");
        Ok(Fixed::new(JavaScript, &source).apply(terms, Js::Test, "i", args))
    }),
    "str.replace_table" => spelled(&[S], replace_table).at_least(3),
}

/// `index`, or 0 if that is greater.
fn from_zero(terms: &mut Terms, index: TermId) -> TermId {
    spell!(terms, (Ite (Lt index 0) 0 index))
}

/// The start and the end that `args` give, each through `place`.
fn ends(terms: &mut Terms, args: &[TermId], place: impl Fn(&mut Terms, TermId) -> TermId) -> [TermId; 2] {
    let length = terms.app(Op::Len, &args[..1]);
    [place(terms, args[1]), args.get(2).map_or(length, |&end| place(terms, end))]
}

fn slice(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    let s = args[0];
    let [start, end] = ends(terms, args, |terms, index| {
        let from_end = spell!(terms, (Add (Len s) index));
        spell!(terms, (Ite (Lt index 0) {from_zero(terms, from_end)} index))
    });
    Ok(spell!(terms, (Substr s start (Add end (Neg start)))))
}

fn substring(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    let (s, [a, b]) = (args[0], ends(terms, args, from_zero));
    Ok(spell!(terms, (Ite (Le a b) (Substr s a (Add b (Neg a))) (Substr s b (Add a (Neg b))))))
}

fn remove(terms: &mut Terms, pattern: &str, s: TermId) -> TermId {
    Fixed::new(JavaScript, pattern).apply(terms, Js::Replace { expand: true }, "g", &[s, TermId::EMPTY])
}

fn pad(terms: &mut Terms, args: &[TermId]) -> TermId {
    let fill = args.get(2).copied().unwrap_or_else(|| terms.string(chars(" ")));
    padding(terms, args[0], args[1], fill)
}

fn join(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    if terms.sort(args[0]) != Sort::STRINGS {
        return Err(wrong_sort(0, Sort::STRINGS, terms.sort(args[0])));
    }
    Ok(terms.app(Op::Join, args))
}

fn replace_table(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    if args.len().is_multiple_of(2) {
        return Err(Misuse::at(args.len() - 1, "needs a value for its last key"));
    }
    for key in (1..args.len()).step_by(2) {
        if literal(terms, args, key, "key")?.is_empty() {
            return Err(Misuse::at(key, "cannot have an empty key"));
        }
        literal(terms, args, key + 1, "value")?;
    }
    Ok(terms.app(Op::Recode(Recoding::Table), args))
}
