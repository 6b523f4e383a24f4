//! The operators on strings, regular languages and sequences, under the names of every dialect.

use base::{Int, MAX_CHAR};
use term::{Op, Sort, TermId, Terms};

use super::Kind::{Any, Int as I, Re as R, Str as S};
use super::{Built, Misuse, chain, core, flat, operators, spelled, width, wrong_sort, z3};

operators! {
    "str.++" | "seq.++" | "Concat" => flat(&[S], Op::Concat),
    "str.len" | "Length" => core(&[S], Op::Len),
    "str.substr" | "seq.extract" | "Substring" => core(&[S, I, I], Op::Substr),
    "str.at" | "seq.at" | "CharAt" => core(&[S, I], Op::At),
    "str.to_re" | "str.to.re" | "seq.to.re" | "seq.to_re" | "Str2Reg" => core(&[S], Op::ToRe),
    "str.in_re" | "str.in.re" | "seq.in.re" | "seq.in_re" | "RegexIn" => core(&[S, R], Op::InRe),
    "str.contains" | "seq.contains" | "Contains" => core(&[S, S], Op::Contains),
    "str.indexof" | "seq.indexof" | "Indexof" | "Indexof2" => spelled(&[S, S, I], index_of).optional_after(2),
    "str.prefixof" | "seq.prefixof" => core(&[S, S], Op::PrefixOf),
    "str.suffixof" | "seq.suffixof" => core(&[S, S], Op::SuffixOf),
    "StartsWith" => spelled(&[S, S], |terms, _, args| Ok(terms.app(Op::PrefixOf, &[args[1], args[0]]))),
    "EndsWith" => spelled(&[S, S], |terms, _, args| Ok(terms.app(Op::SuffixOf, &[args[1], args[0]]))),
    "seq.last_indexof" | "str.last_indexof" | "LastIndexof" => core(&[S, S], Op::LastIndexOf),
    "str.indexof_re" => core(&[S, R, I], Op::IndexOfRe),
    "str.replace" | "seq.replace" | "Replace" => core(&[S, S, S], Op::Replace),
    "str.replace_all" | "str.replaceall" | "seq.replace_all" => core(&[S, S, S], Op::ReplaceAll),
    "str.replace_re" | "seq.replace_re" => core(&[S, R, S], Op::ReplaceRe),
    "str.replace_re_all" | "seq.replace_re_all" => core(&[S, R, S], Op::ReplaceReAll),
    "str.update" | "seq.update" => core(&[S, I, S], Op::Update),
    "str.rev" | "seq.rev" => core(&[S], Op::Reverse),
    "str.to_lower" | "str.tolower" => core(&[S], Op::ToLower),
    "str.to_upper" | "str.toupper" => core(&[S], Op::ToUpper),
    "str.repeat" => spelled(&[S, I], repeat),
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
    "re.diff" => spelled(&[R], difference).at_least(2),
    "re.none" | "re.nostr" | "re.empty" => core(&[], Op::ReNone),
    "re.all" => core(&[], Op::ReAll),
    "re.allchar" => core(&[], Op::ReAllChar),

    "seq.len" => spelled(&[Any], sequence_length),
    "seq.nth" | "seq.nth_i" | "seq.nth_u" => spelled(&[Any, I], nth),
    "seq.empty" => spelled(&[], |_, _, _| Ok(TermId::EMPTY)),
}

/// Whether only SMT-LIB 2.5 has this name, which hints that literals hold its escapes too.
#[inline]
pub(crate) fn is_old_name(name: &[u8]) -> bool {
    matches!(
        name,
        b"str.in.re" | b"str.to.re" | b"str.to.int" | b"int.to.str" | b"str.replaceall" | b"re.nostr"
    )
}

fn index_of(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    Ok(terms.app(Op::IndexOf, &[args[0], args[1], args.get(2).copied().unwrap_or(TermId::ZERO)]))
}

fn check_numerals_after_first(terms: &Terms, args: &[TermId]) -> Result<(), Misuse> {
    match (1..args.len()).find(|&index| terms.as_int(args[index]).is_none_or(Int::is_negative)) {
        Some(index) => Err(Misuse::at(index, format!("needs a numeral as argument {}", index + 1))),
        None => Ok(()),
    }
}

fn repeat(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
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

fn repetition(terms: &mut Terms, body: TermId, bounds: &[Int]) -> TermId {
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

fn difference(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    let mut parts = args.to_vec();
    parts[1..].iter_mut().for_each(|part| *part = terms.app(Op::ReComp, &[*part]));
    Ok(terms.app(Op::ReInter, &parts))
}

fn is_sequence(terms: &Terms, term: TermId) -> Result<bool, Misuse> {
    match terms.sort(term) {
        sort @ (Sort::Seq | Sort::String) => Ok(sort == Sort::Seq),
        other => Err(wrong_sort(terms, 0, "a sequence or a String", other)),
    }
}

fn sequence_length(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    Ok(terms.app(if is_sequence(terms, args[0])? { Op::SeqLen } else { Op::Len }, args))
}

fn nth(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    Ok(if is_sequence(terms, args[0])? { terms.app(Op::SeqNth, args) } else { z3::character_at(terms, args) })
}
