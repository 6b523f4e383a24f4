//! Summaries of `<string.h>`, spelled with the core operators.
//!
//! A buffer is a string that may hold NULs. A summary takes whole buffers, and one that writes returns
//! the destination afterwards, which has grown exactly when the call overflows it.

use term::{Op, TermId, Terms};

use crate::build::Kind::Str as S;
use crate::build::{operators, spelled, sub, width};

operators! {
    "c.str" => spelled(&[S], |terms, _, args| Ok(c_str(terms, args[0]))),
    "c.strlen" => spelled(&[S], |terms, bits, args| Ok(strlen(terms, args[0], width(&bits[0])?))).indexed(1),
    "c.strcpy" => spelled(&[S, S], |terms, _, args| Ok(strcpy(terms, args[0], args[1]))),
}

fn nul(terms: &mut Terms) -> TermId {
    terms.string([0])
}

/// `buffer` up to its first NUL, or all of it.
fn c_str(terms: &mut Terms, buffer: TermId) -> TermId {
    let nul = nul(terms);
    let first_nul = terms.app(Op::IndexOf, &[buffer, nul, TermId::ZERO]);
    let unterminated = terms.app(Op::Lt, &[first_nul, TermId::ZERO]);
    let size = terms.app(Op::Len, &[buffer]);
    let length = terms.app(Op::Ite, &[unterminated, size, first_nul]);
    terms.app(Op::Substr, &[buffer, TermId::ZERO, length])
}

fn strlen(terms: &mut Terms, buffer: TermId, bits: u32) -> TermId {
    let text = c_str(terms, buffer);
    let length = terms.app(Op::Len, &[text]);
    terms.app(Op::IntToBv(bits), &[length])
}

fn strcpy(terms: &mut Terms, destination: TermId, source: TermId) -> TermId {
    let (text, nul) = (c_str(terms, source), nul(terms));
    let written = terms.app(Op::Concat, &[text, nul]);
    overwrite(terms, destination, written)
}

/// `written`, then what is left of `buffer` after as many characters.
fn overwrite(terms: &mut Terms, buffer: TermId, written: TermId) -> TermId {
    let (size, count) = (terms.app(Op::Len, &[buffer]), terms.app(Op::Len, &[written]));
    let left = sub(terms, size, count);
    let rest = terms.app(Op::Substr, &[buffer, count, left]);
    terms.app(Op::Concat, &[written, rest])
}
