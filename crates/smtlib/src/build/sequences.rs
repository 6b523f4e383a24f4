//! The operators on sequences. As in Z3, each also takes strings.

use base::Int;
use term::{Op, Sort, TermId, Terms};

use super::Kind::{Any, First, Int as I, Seq as Q};
use super::strings::{index_of, length, repeat};
use super::{Built, core, flat, operators, sorts, spelled, z3};

operators! {
    "seq.++" => flat(&[Q, First], Op::Concat),
    "seq.len" => spelled(&[Q], length),
    "seq.unit" => spelled(&[Any], unit),
    "seq.nth" | "seq.nth_i" | "seq.nth_u" => spelled(&[Q, I], nth),
    "seq.extract" => core(&[Q, I, I], Op::Substr),
    "seq.at" => core(&[Q, I], Op::At),
    "seq.contains" => core(&[Q, First], Op::Contains),
    "seq.indexof" => spelled(&[Q, First, I], index_of).optional_after(2),
    "seq.last_indexof" => core(&[Q, First], Op::LastIndexOf),
    "seq.prefixof" => core(&[Q, First], Op::PrefixOf),
    "seq.suffixof" => core(&[Q, First], Op::SuffixOf),
    "seq.replace" => core(&[Q, First, First], Op::Replace),
    "seq.replace_all" => core(&[Q, First, First], Op::ReplaceAll),
    "seq.update" => core(&[Q, I, First], Op::Update),
    "seq.rev" => core(&[Q], Op::Reverse),
    "seq.repeat" | "seq.power" | "str.power" => spelled(&[Q, I], repeat),
    "seq.empty" => spelled(&[], |_, _, _| Ok(TermId::EMPTY)),
}

/// What `seq.nth` reads from a string is a character, and its unit is a string again.
fn unit(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    if terms.as_character_at(args[0]).is_some() {
        return Ok(args[0]);
    }
    sorts::made(Sort::seq(terms.sort(args[0])))?;
    Ok(terms.app(Op::SeqUnit, args))
}

fn nth(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    let is_string = terms.sort(args[0]) == Sort::String;
    Ok(if is_string { z3::character_at(terms, args) } else { terms.app(Op::SeqNth, args) })
}
