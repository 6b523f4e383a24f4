//! Arrays, sets as arrays of truth values, and finite sets.

use ropewalk::Sort;

use crate::ast::Ast;
use crate::context::Context;
use crate::error::{Result, not_offered};
use crate::op::{Decl, Op};

fn constant(c: &Context, index: Sort, element: Ast) -> Result<Ast> {
    c.app(Op::Typed("const", Sort::array(index, element.sort)?), &[element])
}

operators! {
    Z3_mk_select(array, index) = "select";
    Z3_mk_store(array, index, element) = "store";
    Z3_mk_set_difference(a, b) = "setminus";
    Z3_mk_set_complement(a) = "complement";
    Z3_mk_set_subset(a, b) = "subset";
    Z3_mk_finite_set_singleton(member) = "set.singleton";
    Z3_mk_finite_set_union(a, b) = "union";
    Z3_mk_finite_set_intersect(a, b) = "intersection";
    Z3_mk_finite_set_difference(a, b) = "setminus";
    Z3_mk_finite_set_member(member, set) = "set.member";
    Z3_mk_finite_set_subset(a, b) = "subset";
}

lists! {
    Z3_mk_set_union = named "union";
    Z3_mk_set_intersect = named "intersection";
}

export! {
    fn Z3_mk_select_n(c, array: Ast, count: u32, indices: Vec<Ast> [count]) -> Ast {
        c.named("select", &[vec![array], indices].concat())?
    }
    fn Z3_mk_store_n(c, array: Ast, count: u32, indices: Vec<Ast> [count], element: Ast) -> Ast {
        c.named("store", &[vec![array], indices, vec![element]].concat())?
    }
    fn Z3_mk_const_array(c, index: Sort, element: Ast) -> Ast { constant(c, index, element)? }
    fn Z3_mk_empty_set(c, member: Sort) -> Ast { constant(c, member, c.truth(false))? }
    fn Z3_mk_full_set(c, member: Sort) -> Ast { constant(c, member, c.truth(true))? }
    fn Z3_mk_set_add(c, set: Ast, member: Ast) -> Ast { c.named("store", &[set, member, c.truth(true)])? }
    fn Z3_mk_set_del(c, set: Ast, member: Ast) -> Ast { c.named("store", &[set, member, c.truth(false)])? }
    fn Z3_mk_set_member(c, member: Ast, set: Ast) -> Ast { c.named("select", &[set, member])? }
    fn Z3_mk_finite_set_empty(c, sort: Sort) -> Ast { c.app(Op::Typed("set.empty", sort), &[])? }
    fn Z3_mk_map(c, decl: Decl, count: u32, arrays: Vec<Ast> [count]) -> Ast {
        match decl.op {
            Op::Named("and", _) => c.named("intersection", &arrays)?,
            Op::Named("or", _) => c.named("union", &arrays)?,
            Op::Named("not", _) => c.named("complement", &arrays)?,
            _ => return Err(not_offered("maps of anything but 'and', 'or' and 'not'")),
        }
    }
}
