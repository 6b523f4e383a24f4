//! Arguments whose sort is the wanted one in another dialect.
//!
//! Z3 has one sort for `(Set T)` and `(Array T Bool)`. And a character is a string of length one here, so
//! `(seq.unit "a")` is a `(Seq String)` as in cvc5, but stands for `"a"` where only a string will do.

use std::borrow::Cow;

use base::{Map, Set};
use term::{Op, PostOrder, Sort, TermId, Terms};

use super::{Misuse, check_count, check_room, reals, step, wrong_sort};
use crate::pace::Pace;

/// `term` as a term of the sort `wanted`, if it can be read as one.
pub(crate) fn coerce(
    terms: &mut Terms,
    term: TermId,
    wanted: Sort,
    pace: &Pace<'_>,
) -> Result<Option<TermId>, Misuse> {
    Ok(match (terms.sort(term), wanted) {
        (found, _) if found == wanted => Some(term),
        (Sort::Array(from), Sort::Array(to))
            if (from.index(), from.element()) == (to.index(), to.element()) =>
        {
            Some(match (terms.op(term), terms.args(term)) {
                (Op::Recast(_), &[original]) => original,
                (Op::ConstArray(_), &[element]) => terms.app(Op::ConstArray(to), &[element]),
                _ => terms.app(Op::Recast(to), &[term]),
            })
        }
        (Sort::Int, Sort::Real) => Some(reals::to_real(terms, term)),
        (Sort::STRINGS, Sort::String) => as_string(terms, term, pace)?,
        _ => None,
    })
}

/// The argument at `index` as a term of the sort `wanted`.
pub(super) fn argument(
    terms: &mut Terms,
    args: &[TermId],
    index: usize,
    wanted: Sort,
    pace: &Pace<'_>,
) -> Result<TermId, Misuse> {
    let coerced = coerce(terms, args[index], wanted, pace)?;
    coerced.ok_or_else(|| wrong_sort(index, wanted, terms.sort(args[index])))
}

/// The arguments of a function with `arity` parameters, whose sorts `param` gives by position.
#[inline]
pub(super) fn arguments<'a>(
    terms: &mut Terms,
    arity: usize,
    param: impl Fn(&Terms, usize) -> Sort,
    args: &'a [TermId],
    pace: &Pace<'_>,
) -> Result<Cow<'a, [TermId]>, Misuse> {
    check_count(args.len(), (arity as u32, arity as u32), &["argument", "arguments"])?;
    let mut fitted = Cow::Borrowed(args);
    for (index, &arg) in args.iter().enumerate() {
        let wanted = param(terms, index);
        if terms.sort(arg) != wanted {
            fitted.to_mut()[index] = argument(terms, args, index, wanted, pace)?;
        }
    }
    check_room(terms).map(|()| fitted)
}

/// The sort that terms which must agree are coerced to: `String` or `Real` if one has it and the first may, or else
/// the sort of the first.
pub(super) fn common_sort(mut sorts: impl Iterator<Item = Sort>) -> Sort {
    match sorts.next() {
        Some(Sort::STRINGS) if sorts.any(|sort| sort == Sort::String) => Sort::String,
        Some(Sort::Int) if sorts.any(|sort| sort == Sort::Real) => Sort::Real,
        first => first.unwrap_or(Sort::Bool),
    }
}

/// The string that a sequence spells, if it is built from single characters alone.
fn as_string(terms: &mut Terms, root: TermId, pace: &Pace<'_>) -> Result<Option<TermId>, Misuse> {
    use Op::*;
    let (mut walk, mut images) = (PostOrder::new(root), Map::<TermId, TermId>::default());
    while let Some(term) =
        walk.next(terms, |term| terms.sort(term) != Sort::STRINGS || images.contains_key(&term))
    {
        let args = Vec::from_iter(terms.args(term).iter().map(|arg| *images.get(arg).unwrap_or(arg)));
        pace.charge(args.len())?;
        step(terms, pace)?;
        let image = match terms.op(term) {
            SeqUnit if is_character(terms, args[0], pace)? => args[0],
            op @ (Concat | At | Substr | Replace | ReplaceAll | Update | Reverse | Repeat | Ite) => {
                terms.app(op, &args)
            }
            _ => return Ok(None),
        };
        images.insert(term, image);
    }
    Ok(images.get(&root).copied())
}

/// Whether `root` is a literal of length one, a character read from a string, or an `ite` of such terms.
fn is_character(terms: &Terms, root: TermId, pace: &Pace<'_>) -> Result<bool, Misuse> {
    let (mut pending, mut seen) = (vec![root], Set::default());
    while let Some(term) = pending.pop() {
        pace.charge(1)?;
        match terms.op(term) {
            Op::Str(id) if terms.word(id).len() == 1 => {}
            Op::Ite if terms.as_character_at(term).is_some() || !seen.insert(term) => {}
            Op::Ite => pending.extend(&terms.args(term)[1..]),
            _ => return Ok(false),
        }
    }
    Ok(true)
}
