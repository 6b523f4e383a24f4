//! Which sorts a term may have.

use term::{Shape, Sort, SortId};

use super::Misuse;

/// Sorts are read and printed by recursion, and no tool nests them anywhere near this deep.
pub(crate) const DEEPEST_SORT: usize = 32;
/// Aliases can double the text of a sort at each step.
const MOST_SORT_NAMES: u32 = 1000;

/// Refuses a sort that is too large, is ill-founded or holds languages. The message is a whole sentence.
#[inline]
pub fn check_sort(sort: Sort) -> Result<(), String> {
    if sort.id().is_none() {
        return Ok(());
    }
    check_text(sort)?;
    sort.check().map_err(|flaw| flaw.to_string())
}

/// The part of `check_sort` that also applies inside a definition.
pub(crate) fn check_text(sort: Sort) -> Result<(), String> {
    match sort.extent() {
        (depth, _) if depth as usize > DEEPEST_SORT + 1 => {
            Err(format!("sorts may nest {DEEPEST_SORT} levels deep"))
        }
        (_, names) if names > MOST_SORT_NAMES => {
            Err(format!("a sort may take {MOST_SORT_NAMES} names to write"))
        }
        _ if holds_languages(sort) => Err(NO_LANGUAGES.into()),
        _ => Ok(()),
    }
}

pub(crate) const NO_LANGUAGES: &str = "a datatype, array, set or sequence cannot hold RegLan";

fn holds_languages(sort: Sort) -> bool {
    match sort.id().map(SortId::shape) {
        None | Some(Shape::Declared(..)) => false,
        Some(shape) => shape.args().into_iter().any(|arg| arg == Sort::RegLan || holds_languages(arg)),
    }
}

/// The id of a sort with parts that an operator makes from the sorts of its arguments.
pub(super) fn made(sort: Sort) -> Result<SortId, Misuse> {
    check_sort(sort).map_err(|why| Misuse::new(format!("cannot be applied here: {why}")))?;
    sort.id().ok_or_else(|| Misuse::new(format!("cannot have the sort {sort}")))
}
