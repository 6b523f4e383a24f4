//! Taking terms and declarations apart.

use ropewalk::Sort;

use super::numerals::is_numeral;
use crate::ast::{Any, Ast, Head, subterms};
use crate::error::{Result, expected, nth};
use crate::op::{Decl, Op, Parameter};
use crate::symbol::Symbol;

fn arguments(ast: &Ast) -> Result<&[Ast]> {
    ast.op().map(|_| &ast.args[..]).ok_or_else(|| expected("an application"))
}

/// The functions that read a parameter of one kind.
macro_rules! parameters {
    ($($name:ident: $pattern:pat => $result:expr, $type:ty;)*) => {
        export! {$(
            fn $name(_c, decl: Decl, index: u32) -> $type {
                let $pattern = nth(decl.parameters(), index)? else {
                    return Err(expected("a parameter of that kind"));
                };
                $result
            }
        )*}
    };
}

parameters! {
    Z3_get_decl_int_parameter: Parameter::Int(number) => i32::try_from(&number)?, i32;
    Z3_get_decl_rational_parameter: Parameter::Rational(text) => text, String;
    Z3_get_decl_symbol_parameter: Parameter::Symbol(symbol) => symbol, Symbol;
    Z3_get_decl_sort_parameter: Parameter::Sort(sort) => sort, Sort;
    Z3_get_decl_func_decl_parameter: Parameter::Decl(decl) => decl, Decl;
}

/// The casts, which programs also apply to what is of another context.
macro_rules! casts {
    ($($name:ident)*) => {
        export! { $(fn $name(_c, handle: usize) -> usize { handle })* }
    };
}

casts! { Z3_to_app Z3_app_to_ast Z3_to_func_decl Z3_func_decl_to_ast Z3_sort_to_ast Z3_pattern_to_ast }

export! {
    fn Z3_get_ast_id(_c, ast: Any) -> u32 { ast.0.id }
    fn Z3_get_ast_hash(_c, ast: Any) -> u32 { ast.0.hash }
    fn Z3_is_eq_ast(_c, one: usize, other: usize) -> bool { one == other }
    fn Z3_get_ast_kind(_c, ast: Any) -> u32 {
        match ast.0.head {
            Head::App(Op::Float(_)) => 1,
            Head::App(_) => (!is_numeral(&ast.0)).into(),
            Head::Variable(..) => 2,
            Head::Binder(_) => 3,
            Head::Sort(_) => 4,
            Head::Decl(_) => 5,
        }
    }
    fn Z3_get_sort(_c, ast: Ast) -> Sort { ast.sort }
    /// No other term can be made.
    fn Z3_is_well_sorted(_c, _ast: Ast) -> bool { true }
    fn Z3_get_bool_value(_c, ast: Any) -> i32 { ast.0.truth().map_or(0, |truth| if truth { 1 } else { -1 }) }
    fn Z3_is_app(_c, ast: Any) -> bool { ast.0.op().is_some() }
    fn Z3_is_ground(_c, ast: Ast) -> bool {
        subterms([&ast], |part| !part.is_fixed).iter().all(|part| part.op().is_some())
    }
    fn Z3_get_depth(_c, ast: Ast) -> u32 { ast.depth }
    fn Z3_get_app_decl(c, ast: Ast) -> Any { Any(ast.decl(c)?) }
    fn Z3_get_app_num_args(_c, ast: Ast) -> u32 { arguments(&ast)?.len() as u32 }
    fn Z3_get_app_arg(_c, ast: Ast, index: u32) -> Ast { nth(arguments(&ast)?, index)?.clone() }

    fn Z3_is_eq_func_decl(_c, one: usize, other: usize) -> bool { one == other }
    fn Z3_get_func_decl_id(_c, decl: Any) -> u32 { decl.0.id }
    fn Z3_get_decl_name(_c, decl: Decl) -> Symbol { decl.identity().0 }
    fn Z3_get_decl_kind(_c, decl: Decl) -> u32 { decl.identity().1 }
    fn Z3_get_domain_size(_c, decl: Decl) -> u32 { decl.domain.len() as u32 }
    fn Z3_get_arity(_c, decl: Decl) -> u32 { decl.domain.len() as u32 }
    fn Z3_get_domain(_c, decl: Decl, index: u32) -> Sort { nth(decl.domain, index)? }
    fn Z3_get_range(_c, decl: Decl) -> Sort { decl.range }
    fn Z3_get_decl_num_parameters(_c, decl: Decl) -> u32 { decl.parameters().len() as u32 }
    fn Z3_get_decl_parameter_kind(_c, decl: Decl, index: u32) -> u32 {
        match nth(decl.parameters(), index)? {
            Parameter::Int(_) => 0,
            Parameter::Rational(_) => 2,
            Parameter::Symbol(_) => 3,
            Parameter::Sort(_) => 4,
            Parameter::Decl(_) => 6,
        }
    }
}
