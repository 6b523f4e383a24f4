//! Making sorts, and taking them apart.

use ropewalk::Sort;

use crate::error::{Result, expected, not_offered, nth};
use crate::sort::{self, CHARACTER, View, view};
use crate::symbol::{Mark, Symbol};

fn array_parts(sort: Sort) -> Result<(Vec<Sort>, Sort)> {
    if let View::Array(indices, element) = view(sort) {
        Ok((indices, element))
    } else {
        Err(expected("an array sort"))
    }
}

pub fn width(sort: Sort) -> Result<u32> {
    if let Sort::BitVec(width) = sort { Ok(width) } else { Err(expected("a bit-vector")) }
}

export! {
    fn Z3_mk_bool_sort(_c) -> Sort { Sort::Bool }
    fn Z3_mk_int_sort(_c) -> Sort { Sort::Int }
    fn Z3_mk_real_sort(_c) -> Sort { Sort::Real }
    fn Z3_mk_string_sort(_c) -> Sort { Sort::Str }
    fn Z3_mk_char_sort(_c) -> Sort { *CHARACTER }
    fn Z3_mk_bv_sort(_c, width: u32) -> Sort { sort::bits(width)? }
    fn Z3_mk_uninterpreted_sort(_c, name: Symbol) -> Sort { Sort::declared(name.name(), &[])? }
    fn Z3_mk_type_variable(_c, name: Symbol) -> Sort {
        Sort::declared(name.with(Mark::TypeVariable).name(), &[])?
    }
    fn Z3_mk_array_sort(_c, index: Sort, element: Sort) -> Sort { Sort::array(index, element)? }
    fn Z3_mk_array_sort_n(_c, count: u32, indices: Vec<Sort> [count], element: Sort) -> Sort {
        sort::array(&indices, element)?
    }
    fn Z3_mk_set_sort(_c, member: Sort) -> Sort { Sort::array(member, Sort::Bool)? }
    fn Z3_mk_finite_set_sort(_c, member: Sort) -> Sort { Sort::set(member)? }
    fn Z3_mk_seq_sort(_c, item: Sort) -> Sort { sort::seq(item)? }
    fn Z3_mk_re_sort(_c, words: Sort) -> Sort {
        let refusal = || not_offered("regular expressions over anything but strings");
        (words == Sort::Str).then_some(Sort::Regex).ok_or_else(refusal)?
    }

    fn Z3_get_sort_id(c, sort: Sort) -> u32 { c.of_sort(sort).id }
    fn Z3_get_sort_name(_c, sort: Sort) -> Symbol { view(sort).name() }
    fn Z3_get_sort_kind(_c, sort: Sort) -> u32 { view(sort).kind() }
    fn Z3_is_eq_sort(_c, one: usize, other: usize) -> bool { one == other }
    fn Z3_is_string_sort(_c, sort: Sort) -> bool { sort == Sort::Str }
    fn Z3_is_char_sort(_c, sort: Sort) -> bool { sort == *CHARACTER }
    fn Z3_is_re_sort(_c, sort: Sort) -> bool { sort == Sort::Regex }
    fn Z3_is_seq_sort(_c, sort: Sort) -> bool { matches!(view(sort), View::String | View::Seq(_)) }
    fn Z3_is_finite_set_sort(_c, sort: Sort) -> bool { matches!(view(sort), View::Set(_)) }
    fn Z3_get_bv_sort_size(_c, sort: Sort) -> u32 { width(sort)? }
    fn Z3_get_array_arity(_c, sort: Sort) -> u32 { array_parts(sort)?.0.len() as u32 }
    fn Z3_get_array_sort_domain(_c, sort: Sort) -> Sort { array_parts(sort)?.0[0] }
    fn Z3_get_array_sort_domain_n(_c, sort: Sort, index: u32) -> Sort { nth(array_parts(sort)?.0, index)? }
    fn Z3_get_array_sort_range(_c, sort: Sort) -> Sort { array_parts(sort)?.1 }
    fn Z3_get_re_sort_basis(_c, sort: Sort) -> Sort {
        (sort == Sort::Regex).then_some(Sort::Str).ok_or_else(|| expected("a sort of regular expressions"))?
    }
    fn Z3_get_seq_sort_basis(_c, sort: Sort) -> Sort {
        match view(sort) {
            View::String => *CHARACTER,
            View::Seq(item) => item,
            _ => return Err(expected("a sort of sequences")),
        }
    }
    fn Z3_get_finite_set_sort_basis(_c, sort: Sort) -> Sort {
        if let View::Set(member) = view(sort) { member } else { return Err(expected("a sort of finite sets")) }
    }
}
