//! The operators on strings and regular languages, under the names of every dialect.

use base::{Int, MAX_CHAR};
use term::{Op, Sort, TermId, Terms};

use super::Kind::{First, Int as I, Re as R, Str as S, Text as T};
use super::{Built, Misuse, chain, core, flat, looped, map_each, operators, spelled, width};
use crate::pace::Pace;

operators! {
    "str.++" | "Concat" => flat(&[T, First], Op::Concat),
    "str.len" | "Length" => spelled(&[T], length),
    "str.substr" | "Substring" => core(&[T, I, I], Op::Substr),
    "str.at" | "CharAt" => core(&[T, I], Op::At),
    "str.to_re" | "str.to.re" | "seq.to.re" | "seq.to_re" | "Str2Reg" => core(&[S], Op::ToRe),
    "str.in_re" | "str.in.re" | "seq.in.re" | "seq.in_re" | "RegexIn" => spelled(&[S, R], super::ostrich::membership),
    "str.contains" | "Contains" => core(&[T, First], Op::Contains),
    "str.indexof" | "Indexof" | "Indexof2" => spelled(&[T, First, I], index_of).optional_after(2),
    "str.prefixof" => core(&[T, First], Op::PrefixOf),
    "str.suffixof" => core(&[T, First], Op::SuffixOf),
    "StartsWith" => spelled(&[S, S], |terms, _, args| Ok(terms.app(Op::PrefixOf, &[args[1], args[0]]))),
    "EndsWith" => spelled(&[S, S], |terms, _, args| Ok(terms.app(Op::SuffixOf, &[args[1], args[0]]))),
    "str.last_indexof" | "LastIndexof" => core(&[S, S], Op::LastIndexOf),
    "str.indexof_re" => core(&[S, R, I], Op::IndexOfRe),
    "str.replace" | "Replace" => core(&[T, First, First], Op::Replace),
    "str.replace_all" | "str.replaceall" => core(&[T, First, First], Op::ReplaceAll),
    "str.replace_re" | "seq.replace_re" => core(&[S, R, S], Op::ReplaceRe),
    "str.replace_re_all" | "seq.replace_re_all" => core(&[S, R, S], Op::ReplaceReAll),
    "str.update" => core(&[T, I, First], Op::Update),
    "str.rev" => core(&[T], Op::Reverse),
    "str.to_lower" | "str.tolower" => core(&[S], Op::ToLower),
    "str.to_upper" | "str.toupper" => core(&[S], Op::ToUpper),
    "str.repeat" => core(&[S, I], Op::Repeat),
    "str.<" => chain(&[S], Op::StrLt),
    "str.<=" | "char.<=" => chain(&[S], Op::StrLe),
    "str.to_code" | "char.to_int" => core(&[S], Op::ToCode),
    "str.from_code" => core(&[I], Op::FromCode),
    "str.to_int" | "str.to.int" | "str.to-int" => core(&[S], Op::ToInt),
    "str.from_int" | "int.to.str" | "str.from-int" => core(&[I], Op::FromInt),
    "str.is_digit" | "char.is_digit" => core(&[S], Op::IsDigit),
    "str.len_bv" => spelled(&[S], wrapped_length).indexed(1),
    "char" | "Char" => spelled(&[], character).indexed(1),

    "re.++" | "RegexConcat" => flat(&[R], Op::ReConcat),
    "re.union" | "RegexUnion" => flat(&[R], Op::ReUnion),
    "re.inter" => flat(&[R], Op::ReInter),
    "re.range" | "RegexCharRange" => core(&[S, S], Op::ReRange),
    "re.*" | "RegexStar" => spelled(&[R], |terms, _, args| Ok(repetition(terms, args[0], &[Int::ZERO]))),
    "re.+" | "RegexPlus" => spelled(&[R], |terms, _, args| Ok(repetition(terms, args[0], &[Int::ONE]))),
    "re.opt" => spelled(&[R], |terms, _, args| Ok(repetition(terms, args[0], &[Int::ZERO, Int::ONE]))),
    "re.^" => spelled(&[R], |terms, n, args| Ok(repetition(terms, args[0], &[n[0].clone(), n[0].clone()]))).indexed(1),
    "re.loop" => spelled(&[R, I, I], counted_loop).optional_after(1).with_indices(0, 2),
    "re.comp" | "re.complement" => core(&[R], Op::ReComp),
    "re.diff" => looped(&[R], difference).at_least(2),
    "re.none" | "re.nostr" | "re.empty" => core(&[], Op::ReNone),
    "re.all" => core(&[], Op::ReAll),
    "re.allchar" => core(&[], Op::ReAllChar),
}

/// Whether only SMT-LIB 2.5 has this name, which hints that literals hold its escapes too.
#[inline]
pub(crate) fn is_old_name(name: &[u8]) -> bool {
    matches!(
        name,
        b"str.in.re" | b"str.to.re" | b"str.to.int" | b"int.to.str" | b"str.replaceall" | b"re.nostr"
    )
}

pub(super) fn length(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    Ok(terms.app(if terms.sort(args[0]) == Sort::String { Op::Len } else { Op::SeqLen }, args))
}

pub(super) fn index_of(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    Ok(terms.app(Op::IndexOf, &[args[0], args[1], args.get(2).copied().unwrap_or(TermId::ZERO)]))
}

fn check_numerals_after_first(terms: &Terms, args: &[TermId]) -> Result<(), Misuse> {
    match (1..args.len()).find(|&index| terms.as_int(args[index]).is_none_or(Int::is_negative)) {
        Some(index) => Err(Misuse::at(index, format!("needs a numeral as argument {}", index + 1))),
        None => Ok(()),
    }
}

pub(super) fn repeat(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    check_numerals_after_first(terms, args)?;
    Ok(terms.app(Op::Repeat, args))
}

fn wrapped_length(terms: &mut Terms, indices: &[Int], args: &[TermId]) -> Built {
    let length = terms.app(Op::Len, args);
    Ok(terms.app(Op::IntToBv(width(&indices[0])?), &[length]))
}

fn character(terms: &mut Terms, indices: &[Int], _: &[TermId]) -> Built {
    let code = indices[0].to_u32().filter(|&code| code <= MAX_CHAR);
    Ok(terms.string([code.ok_or_else(|| Misuse::new("needs a code point up to #x2FFFF"))?]))
}

pub(super) fn repetition(terms: &mut Terms, body: TermId, bounds: &[Int]) -> TermId {
    let mut args = [body; 3];
    for (arg, bound) in args[1..].iter_mut().zip(bounds) {
        *arg = terms.int(bound.clone());
    }
    terms.app(Op::ReLoop, &args[..=bounds.len()])
}

/// The bounds are indices, or in SMT-LIB 2.5 arguments.
fn counted_loop(terms: &mut Terms, indices: &[Int], args: &[TermId]) -> Built {
    match (indices, args) {
        ([_, ..], &[body]) => Ok(repetition(terms, body, indices)),
        ([], [_, _, ..]) => check_numerals_after_first(terms, args).map(|()| terms.app(Op::ReLoop, args)),
        _ => Err(Misuse::new("takes its bounds once, as in ((_ re.loop 1 3) r)")),
    }
}

fn difference(terms: &mut Terms, _: &[Int], args: &[TermId], pace: &Pace<'_>) -> Built {
    let mut parts = args.to_vec();
    map_each(terms, &mut parts[1..], pace, |terms, part| terms.app(Op::ReComp, &[part]))?;
    Ok(terms.app(Op::ReInter, &parts))
}
