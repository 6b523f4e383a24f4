//! The operators on arrays, and on sets in the spellings of cvc5 and Z3. A set is an array of Booleans.

use base::Int;
use term::{Op, Sort, SortId, TermId, Terms};

use super::Kind::{Any, First, Set};
use super::coerce::argument;
use super::{Built, Misuse, fold, looped, operators, sorts, spelled, step, wrong_sort};
use crate::pace::Pace;

operators! {
    "select" => looped(&[Any, Any], select),
    "store" => looped(&[Any, Any, Any], store),
    "const" => spelled(&[Any], |_, _, _| Err(Misuse::new("needs its sort, as in ((as const (Array Int Int)) 0)"))),

    "set.empty" => spelled(&[], |_, _, _| Err(Misuse::new("needs its sort, as in (as set.empty (Set Int))"))),
    "set.singleton" => spelled(&[Any], singleton),
    "set.insert" => looped(&[Any], insert).at_least(2),
    "set.member" => looped(&[Any, Set], member),
    "set.union" | "union" => fold(&[Set, First], Op::Union).at_least(1),
    "set.inter" | "intersection" => fold(&[Set, First], Op::Inter).at_least(1),
    "set.minus" | "setminus" => fold(&[Set, First], Op::Minus),
    "set.subset" | "subset" => spelled(&[Set, First], |terms, _, args| {
        let outside = terms.app(Op::Minus, args);
        is_empty(terms, &[], &[outside])
    }),
    "set.is_empty" => spelled(&[Set], is_empty),
    "complement" => spelled(&[Set], |terms, _, args| {
        let everything = terms.app(Op::ConstArray(set_sort(terms, args, 0)?), &[TermId::TRUE]);
        Ok(terms.app(Op::Minus, &[everything, args[0]]))
    }),
}

pub(super) fn is_set(sort: Sort) -> bool {
    matches!(sort, Sort::Array(id) if id.element() == Sort::Bool)
}

fn set_sort(terms: &Terms, args: &[TermId], index: usize) -> Result<SortId, Misuse> {
    match terms.sort(args[index]) {
        sort @ Sort::Array(id) if is_set(sort) => Ok(id),
        other => Err(wrong_sort(index, "a set", other)),
    }
}

fn array_sort(terms: &Terms, array: TermId) -> Result<SortId, Misuse> {
    match terms.sort(array) {
        Sort::Array(id) => Ok(id),
        other => Err(wrong_sort(0, "an array", other)),
    }
}

fn select(terms: &mut Terms, _: &[Int], args: &[TermId], pace: &Pace<'_>) -> Built {
    let index = argument(terms, args, 1, array_sort(terms, args[0])?.index(), pace)?;
    Ok(terms.app(Op::Select, &[args[0], index]))
}

fn store(terms: &mut Terms, _: &[Int], args: &[TermId], pace: &Pace<'_>) -> Built {
    let id = array_sort(terms, args[0])?;
    let index = argument(terms, args, 1, id.index(), pace)?;
    let element = argument(terms, args, 2, id.element(), pace)?;
    Ok(terms.app(Op::Store, &[args[0], index, element]))
}

fn singleton(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    let id = sorts::made(Sort::set(terms.sort(args[0])))?;
    let empty = terms.app(Op::ConstArray(id), &[TermId::FALSE]);
    Ok(terms.app(Op::Store, &[empty, args[0], TermId::TRUE]))
}

/// The set comes after its new members.
fn insert(terms: &mut Terms, _: &[Int], args: &[TermId], pace: &Pace<'_>) -> Built {
    let last = args.len() - 1;
    let sort = set_sort(terms, args, last)?.index();
    (0..last).try_fold(args[last], |set, index| {
        step(terms, pace)?;
        let member = argument(terms, args, index, sort, pace)?;
        Ok(terms.app(Op::Store, &[set, member, TermId::TRUE]))
    })
}

fn member(terms: &mut Terms, _: &[Int], args: &[TermId], pace: &Pace<'_>) -> Built {
    let member = argument(terms, args, 0, set_sort(terms, args, 1)?.index(), pace)?;
    Ok(terms.app(Op::Select, &[args[1], member]))
}

fn is_empty(terms: &mut Terms, _: &[Int], args: &[TermId]) -> Built {
    let empty = terms.app(Op::ConstArray(set_sort(terms, args, 0)?), &[TermId::FALSE]);
    Ok(terms.app(Op::Eq, &[args[0], empty]))
}
