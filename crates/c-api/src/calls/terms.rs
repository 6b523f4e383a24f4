//! Functions, formulas and arithmetic, and the calls that make one term from another.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use base::Map;
use ropewalk::{Integer, Sort, Value};

use super::parameters::Params;
use crate::ast::{Any, Ast, Head};
use crate::context::{Context, Object};
use crate::error::{Code, Result, expected, not_offered};
use crate::ffi::{Bytes, Handle, Target};
use crate::op::{Decl, Declared, Op};
use crate::rewrite::in_place_of;
use crate::symbol::{Mark, Symbol};

impl Decl {
    pub fn declared(&self) -> Result<&Arc<Declared>> {
        if let Op::Function(declared) = &self.op {
            Ok(declared)
        } else {
            Err(expected("an uninterpreted function"))
        }
    }
}

fn fresh(c: &Context, prefix: &Bytes, domain: Vec<Sort>, range: Sort) -> Result<Arc<Declared>> {
    let prefix = if prefix.0.is_empty() { b"sk" } else { &prefix.0[..] };
    let name = [prefix, format!("!{}", c.fresh_names.fetch_add(1, Relaxed)).as_bytes()].concat();
    Declared::new(c, Symbol::of_bytes(&name).with(Mark::Fresh), domain, range, false)
}

/// A weighted sum of formulas against a bound. Without formulas it is decided.
fn weighted(c: &Context, name: &'static str, args: &[Ast], weights: Vec<i32>, bound: i32) -> Result<Ast> {
    let (plain, holds_of_none) = match name {
        "pble" => ("at-most", 0 <= bound),
        "pbge" => ("at-least", 0 >= bound),
        _ => ("", bound == 0),
    };
    match u32::try_from(bound) {
        _ if args.is_empty() => Ok(c.truth(holds_of_none)),
        Ok(bound) if !plain.is_empty() && weights.iter().all(|&weight| weight == 1) => {
            c.indexed(plain, &[bound], args)
        }
        _ => c.app(Op::Named(name, [bound].into_iter().chain(weights).map(Integer::from).collect()), args),
    }
}

operators! {
    Z3_mk_true() = "true";
    Z3_mk_false() = "false";
    Z3_mk_not(a) = "not";
    Z3_mk_eq(a, b) = "=";
    Z3_mk_iff(a, b) = "=";
    Z3_mk_implies(a, b) = "=>";
    Z3_mk_xor(a, b) = "xor";
    Z3_mk_ite(a, b, d) = "ite";
    Z3_mk_unary_minus(a) = "-";
    Z3_mk_mod(a, b) = "mod";
    Z3_mk_rem(a, b) = "rem";
    Z3_mk_power(a, b) = "^";
    Z3_mk_abs(a) = "abs";
    Z3_mk_lt(a, b) = "<";
    Z3_mk_le(a, b) = "<=";
    Z3_mk_gt(a, b) = ">";
    Z3_mk_ge(a, b) = ">=";
    Z3_mk_int2real(a) = "to_real";
    Z3_mk_real2int(a) = "to_int";
    Z3_mk_is_int(a) = "is_int";
}

lists! {
    Z3_mk_and = named "and";
    Z3_mk_or = named "or";
    Z3_mk_distinct = named "distinct";
    Z3_mk_add = named "+";
    Z3_mk_mul = named "*";
    Z3_mk_sub = folded "-";
}

export! {
    fn Z3_mk_div(c, a: Ast, b: Ast) -> Ast {
        c.binary(if a.sort == Sort::Real { "/" } else { "div" }, &a, &b)?
    }
    fn Z3_mk_divides(c, divisor: Ast, a: Ast) -> Ast {
        let Some(Value::Int(divisor)) = divisor.literal() else { return Err(expected("a numeral as the divisor")) };
        c.app(Op::Named("divisible", vec![divisor.clone()]), &[a])?
    }
    fn Z3_mk_atmost(c, count: u32, args: Vec<Ast> [count], bound: u32) -> Ast {
        c.indexed("at-most", &[bound], &args)?
    }
    fn Z3_mk_atleast(c, count: u32, args: Vec<Ast> [count], bound: u32) -> Ast {
        c.indexed("at-least", &[bound], &args)?
    }
    fn Z3_mk_pble(c, count: u32, args: Vec<Ast> [count], weights: Vec<i32> [count], bound: i32) -> Ast {
        weighted(c, "pble", &args, weights, bound)?
    }
    fn Z3_mk_pbge(c, count: u32, args: Vec<Ast> [count], weights: Vec<i32> [count], bound: i32) -> Ast {
        weighted(c, "pbge", &args, weights, bound)?
    }
    fn Z3_mk_pbeq(c, count: u32, args: Vec<Ast> [count], weights: Vec<i32> [count], bound: i32) -> Ast {
        weighted(c, "pbeq", &args, weights, bound)?
    }

    fn Z3_mk_const(c, name: Symbol, sort: Sort) -> Ast { c.constant(name, sort)? }
    fn Z3_mk_fresh_const(c, prefix: Bytes, sort: Sort) -> Ast {
        c.call(&fresh(c, &prefix, Vec::new(), sort)?, &[])?
    }
    fn Z3_mk_func_decl(c, name: Symbol, count: u32, domain: Vec<Sort> [count], range: Sort) -> Decl {
        Declared::new(c, name, domain, range, false)?.into()
    }
    fn Z3_mk_fresh_func_decl(c, prefix: Bytes, count: u32, domain: Vec<Sort> [count], range: Sort) -> Decl {
        fresh(c, &prefix, domain, range)?.into()
    }
    fn Z3_mk_rec_func_decl(c, name: Symbol, count: u32, domain: Vec<Sort> [count], range: Sort) -> Decl {
        Declared::new(c, name, domain, range, true)?.into()
    }
    fn Z3_add_rec_def(c, decl: Decl, count: u32, params: Vec<Ast> [count], body: Ast) {
        let function = decl.declared()?.function.as_ref();
        let function = function.ok_or_else(|| not_offered("recursive functions over these sorts"))?;
        let term = |ast: &Ast| ast.meaning.clone().map_err(|gap| Code::Exception.says(gap));
        // A parameter may be given as a variable.
        let constant = |param: &Ast| c.call(&fresh(c, &Bytes(Vec::new()), Vec::new(), param.sort)?, &[]);
        let constants =
            params.iter().map(|param| if param.reach > 0 { constant(param) } else { Ok(param.clone()) });
        let constants = constants.collect::<Result<Vec<_>>>()?;
        let mut values = Vec::new();
        for index in 0..body.reach {
            let is_it = |param: &Ast| matches!(param.head, Head::Variable(own, _) if own == index);
            values.push(params.iter().position(is_it).map_or_else(|| c.truth(true), |at| constants[at].clone()));
        }
        let body = term(&c.instantiate(&body, &values)?)?;
        function.define(&constants.iter().map(term).collect::<Result<Vec<_>>>()?, &body)?
    }
    fn Z3_mk_app(c, decl: Decl, count: u32, args: Vec<Ast> [count]) -> Ast { c.app(decl.op, &args)? }

    fn Z3_update_term(c, ast: Ast, count: u32, args: Vec<Ast> [count]) -> Ast {
        let rest = if ast.binder().is_some() { &ast.args[1..] } else { &[] };
        if args.len() + rest.len() != ast.args.len() {
            return Err(Code::OutOfBounds.says("the term has another number of arguments"));
        }
        c.with_args(&ast, &[&args[..], rest].concat())?
    }
    fn Z3_substitute(c, ast: Ast, count: u32, old: Vec<Ast> [count], new: Vec<Ast> [count]) -> Ast {
        c.substitute(&ast, &old, &new)?
    }
    fn Z3_substitute_vars(c, ast: Ast, count: u32, values: Vec<Ast> [count]) -> Ast {
        c.instantiate(&ast, &values)?
    }
    fn Z3_substitute_funs(
        c, ast: Ast, count: u32, decls: Vec<Decl> [count], bodies: Vec<Ast> [count]
    ) -> Ast {
        let pairs = decls.iter().zip(bodies).map(|(decl, body)| Ok((decl.declared()?.clone(), body)));
        in_place_of(c.expand(&ast, &pairs.collect::<Result<Map<_, _>>>()?)?, &ast)?
    }
    fn Z3_translate(_c, ast: Any, target: Target) -> usize { target.translate(&ast.0)?.publish(&target) }
    fn Z3_simplify(c, ast: Ast) -> Ast { c.simplify(&ast)? }
    /// The parameters only choose among equivalent results.
    fn Z3_simplify_ex(c, ast: Ast, _params: Object<Params>) -> Ast { c.simplify(&ast)? }
}
