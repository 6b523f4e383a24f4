//! Summaries of `<string.h>`, spelled with the core operators.
//!
//! A buffer is a string that may hold NULs, and reading past its end gives NULs. A summary that writes
//! returns the destination afterwards, which has grown exactly when the call overflows it. A pointer is an
//! offset, and the null pointer is -1.

use base::Int;
use term::{Op, Sort, TermId, Terms};

use crate::build::Kind::{Any, Str as S};
use crate::build::spell::spell;
use crate::build::{Built, Misuse, operators, spelled, sub, width};

/// The width of `size_t` for a size that is an integer. It only bounds how many NULs a copy pads with.
const SIZE_BITS: u32 = 64;

operators! {
    "c.str" => spelled(&[S], |terms, _, args| Ok(c_str(terms, args[0]))),
    "c.strlen" => spelled(&[S], |terms, bits, args| {
        let text = c_str(terms, args[0]);
        wrapped_length(terms, text, &bits[0])
    }).indexed(1),
    "c.strnlen" => spelled(&[S, Any], |terms, bits, args| {
        let text = bounded_str(terms, args, 0)?;
        wrapped_length(terms, text, &bits[0])
    }).indexed(1),

    "c.strcpy" => spelled(&[S, S], |terms, _, args| {
        let parts = [c_str(terms, args[1]), nul(terms)];
        Ok(overwrite(terms, args[0], &parts))
    }),
    "c.strcat" => spelled(&[S, S], |terms, _, args| {
        let parts = [c_str(terms, args[0]), c_str(terms, args[1]), nul(terms)];
        Ok(overwrite(terms, args[0], &parts))
    }),
    "c.strncat" => spelled(&[S, S, Any], |terms, _, args| {
        let parts = [c_str(terms, args[0]), bounded_str(terms, args, 1)?, nul(terms)];
        Ok(overwrite(terms, args[0], &parts))
    }),
    "c.strncpy" => spelled(&[S, S, Any], |terms, _, args| {
        let text = c_str(terms, args[1]);
        memcpy(terms, &[args[0], text, args[2]])
    }),
    "c.memcpy" => spelled(&[S, S, Any], |terms, _, args| memcpy(terms, args)),
    "c.memset" => spelled(&[S, S, Any], |terms, _, args| {
        let ((count, most), char) = (size(terms, args)?, c_char(terms, args[1]));
        let written = spell!(terms, (Substr (Repeat char {terms.int(most)}) 0 count));
        Ok(overwrite(terms, args[0], &[written]))
    }),
    "c.strlcpy" => spelled(&[S, S, Any], |terms, _, args| {
        let ((room, _), text) = (size(terms, args)?, c_str(terms, args[1]));
        Ok(write_bounded(terms, args[0], TermId::EMPTY, text, room))
    }),
    "c.strlcat" => spelled(&[S, S, Any], |terms, _, args| {
        let ((room, _), kept, text) = (size(terms, args)?, c_str(terms, args[0]), c_str(terms, args[1]));
        Ok(write_bounded(terms, args[0], kept, text, room))
    }),
    "c.overflows" => spelled(&[S, S], |terms, _, args| {
        let sizes = [args[0], args[1]].map(|buffer| terms.app(Op::Len, &[buffer]));
        Ok(terms.app(Op::Lt, &sizes))
    }),

    "c.strcmp" => spelled(&[S, S], |terms, _, args| {
        let (left, right) = (c_str(terms, args[0]), c_str(terms, args[1]));
        Ok(sign_of_order(terms, left, right))
    }),
    "c.strncmp" => spelled(&[S, S, Any], |terms, _, args| {
        let (left, right) = (bounded_str(terms, args, 0)?, bounded_str(terms, args, 1)?);
        Ok(sign_of_order(terms, left, right))
    }),
    "c.strcasecmp" => spelled(&[S, S], |terms, _, args| {
        let [left, right] = [0, 1].map(|index| spell!(terms, (ToLower {c_str(terms, args[index])})));
        Ok(sign_of_order(terms, left, right))
    }),
    "c.memcmp" => spelled(&[S, S, Any], |terms, _, args| {
        let (left, right) = (bytes(terms, args, 0)?, bytes(terms, args, 1)?);
        Ok(sign_of_order(terms, left, right))
    }),

    "c.memchr" => spelled(&[S, S, Any], |terms, _, args| {
        let (memory, char) = (bytes(terms, args, 0)?, c_char(terms, args[1]));
        Ok(first_index(terms, memory, char))
    }),
    "c.strchr" => spelled(&[S, S], |terms, _, args| Ok(find_char(terms, args, first_index))),
    "c.strrchr" => spelled(&[S, S], |terms, _, args| Ok(find_char(terms, args, last_index))),
    "c.strstr" => spelled(&[S, S], |terms, _, args| {
        let (text, pattern) = (c_str(terms, args[0]), c_str(terms, args[1]));
        Ok(first_index(terms, text, pattern))
    }),
}

fn nul(terms: &mut Terms) -> TermId {
    terms.string([0])
}

fn prefix(terms: &mut Terms, buffer: TermId, count: TermId) -> TermId {
    terms.app(Op::Substr, &[buffer, TermId::ZERO, count])
}

fn first_index(terms: &mut Terms, text: TermId, pattern: TermId) -> TermId {
    terms.app(Op::IndexOf, &[text, pattern, TermId::ZERO])
}

fn last_index(terms: &mut Terms, text: TermId, pattern: TermId) -> TermId {
    terms.app(Op::LastIndexOf, &[text, pattern])
}

/// `buffer` up to its first NUL, or all of it.
pub(crate) fn c_str(terms: &mut Terms, buffer: TermId) -> TermId {
    let nul = nul(terms);
    let first_nul = first_index(terms, buffer, nul);
    let unterminated = terms.app(Op::Lt, &[first_nul, TermId::ZERO]);
    let size = terms.app(Op::Len, &[buffer]);
    let length = terms.app(Op::Ite, &[unterminated, size, first_nul]);
    prefix(terms, buffer, length)
}

/// The last argument as an integer, and a number that it does not exceed as a `size_t`.
pub(crate) fn size(terms: &mut Terms, args: &[TermId]) -> Result<(TermId, Int), Misuse> {
    let last = args.len() - 1;
    let (count, bits) = match terms.sort(args[last]) {
        Sort::Int => (args[last], SIZE_BITS),
        Sort::BitVec(bits) => (terms.app(Op::UbvToInt, &args[last..]), bits),
        _ => return Err(Misuse::at(last, "needs an Int or a bit-vector as its size")),
    };
    let literal = terms.as_int(args[last]).or(terms.as_bit_vector(args[last]));
    Ok((
        count,
        literal.map_or_else(|| Int::power_of_two(bits as usize), |count| count.max(&Int::ZERO).clone()),
    ))
}

/// The C string in `args[index]`, cut to the size that the last argument gives.
fn bounded_str(terms: &mut Terms, args: &[TermId], index: usize) -> Built {
    let (text, (count, _)) = (c_str(terms, args[index]), size(terms, args)?);
    Ok(prefix(terms, text, count))
}

fn wrapped_length(terms: &mut Terms, text: TermId, bits: &Int) -> Built {
    let length = terms.app(Op::Len, &[text]);
    Ok(terms.app(Op::IntToBv(width(bits)?), &[length]))
}

/// The `parts`, then what is left of `buffer` after as many characters.
fn overwrite(terms: &mut Terms, buffer: TermId, parts: &[TermId]) -> TermId {
    let written = terms.app(Op::Concat, parts);
    let (size, count) = (terms.app(Op::Len, &[buffer]), terms.app(Op::Len, &[written]));
    let left = sub(terms, size, count);
    let rest = terms.app(Op::Substr, &[buffer, count, left]);
    terms.app(Op::Concat, &[written, rest])
}

/// The first character of `text`, or NUL.
pub(crate) fn c_char(terms: &mut Terms, text: TermId) -> TermId {
    spell!(terms, (At (Concat text {nul(terms)}) 0))
}

/// Writes `kept`, as much of `text` as fits and a NUL within `room` characters, if that is more than `kept` takes.
pub(crate) fn write_bounded(
    terms: &mut Terms,
    buffer: TermId,
    kept: TermId,
    text: TermId,
    room: TermId,
) -> TermId {
    let left = spell!(terms, (Add room (Neg (Len kept)) (Neg 1)));
    let parts = [kept, prefix(terms, text, left), nul(terms)];
    spell!(terms, (Ite (Lt left 0) buffer {overwrite(terms, buffer, &parts)}))
}

/// Writes exactly `args[2]` characters: those of `args[1]`, and then NULs.
fn memcpy(terms: &mut Terms, args: &[TermId]) -> Built {
    let parts = padded(terms, args, 1)?;
    Ok(overwrite(terms, args[0], &parts))
}

/// The buffer `args[index]`, cut or padded to the size that the last argument gives.
fn bytes(terms: &mut Terms, args: &[TermId], index: usize) -> Built {
    padded(terms, args, index).map(|parts| terms.app(Op::Concat, &parts))
}

/// The same in two parts: its own characters, and the NULs.
fn padded(terms: &mut Terms, args: &[TermId], index: usize) -> Result<[TermId; 2], Misuse> {
    let (count, most) = size(terms, args)?;
    let (nul, most, available) = (nul(terms), terms.int(most), terms.app(Op::Len, &[args[index]]));
    let (nuls, missing) = (terms.app(Op::Repeat, &[nul, most]), sub(terms, count, available));
    Ok([prefix(terms, args[index], count), prefix(terms, nuls, missing)])
}

/// -1, 0 or 1.
fn sign_of_order(terms: &mut Terms, left: TermId, right: TermId) -> TermId {
    let (same, less) = (terms.app(Op::Eq, &[left, right]), terms.app(Op::StrLt, &[left, right]));
    let signs = [less, terms.int(-1), terms.int(1)];
    let sign = terms.app(Op::Ite, &signs);
    terms.app(Op::Ite, &[same, TermId::ZERO, sign])
}

/// Searches the C string in `args[0]`, with its terminator, for the first character of `args[1]`.
fn find_char(terms: &mut Terms, args: &[TermId], search: fn(&mut Terms, TermId, TermId) -> TermId) -> TermId {
    let (text, wanted) = (c_str(terms, args[0]), terms.app(Op::At, &[args[1], TermId::ZERO]));
    let code = terms.app(Op::ToCode, &[wanted]);
    let wants_terminator = terms.app(Op::Le, &[code, TermId::ZERO]);
    let (end, found) = (terms.app(Op::Len, &[text]), search(terms, text, wanted));
    terms.app(Op::Ite, &[wants_terminator, end, found])
}
