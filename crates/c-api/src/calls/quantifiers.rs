//! Quantifiers, lambdas, patterns and bound variables.

use std::sync::Arc;

use ropewalk::Sort;

use crate::ast::{Any, Ast, Binder, Binding, Head};
use crate::context::Context;
use crate::error::{Result, expected, nth};
use crate::symbol::{Mark, Symbol};

/// What a binder has beside its variables and its body.
struct Notes {
    binding: Binding,
    weight: u32,
    names: [Symbol; 2],
    patterns: Vec<Ast>,
    no_patterns: Vec<Ast>,
}

fn notes(is_forall: bool, weight: u32, patterns: Vec<Ast>) -> Notes {
    let binding = if is_forall { Binding::Forall } else { Binding::Exists };
    Notes { binding, weight, names: ["".into(), "".into()], patterns, no_patterns: Vec::new() }
}

fn lambda() -> Notes {
    Notes { binding: Binding::Lambda, ..notes(true, 1, Vec::new()) }
}

impl Notes {
    fn over_variables(self, c: &Context, names: Vec<Symbol>, sorts: Vec<Sort>, body: Ast) -> Result<Ast> {
        if names.is_empty() || self.patterns.iter().any(|pattern| pattern.name() != "pattern") {
            return Err(expected("at least one variable, and patterns from Z3_mk_pattern"));
        }
        let (variables, patterns) = (names.into_iter().zip(sorts).collect(), self.patterns.len());
        let binder =
            Binder { binding: self.binding, variables, patterns, weight: self.weight, names: self.names };
        c.bind(Arc::new(binder), &[vec![body], self.patterns, self.no_patterns].concat())
    }

    fn over_constants(mut self, c: &Context, constants: &[Ast], mut body: Ast) -> Result<Ast> {
        let name =
            |ast: &Ast| Some(ast.declared().filter(|_| ast.args.is_empty())?.symbol.without(Mark::Fresh));
        let names =
            constants.iter().map(name).collect::<Option<_>>().ok_or_else(|| expected("constants to bind"))?;
        for part in self.patterns.iter_mut().chain(&mut self.no_patterns).chain([&mut body]) {
            *part = c.abstracted(part, constants)?;
        }
        self.over_variables(c, names, constants.iter().map(|constant| constant.sort).collect(), body)
    }
}

fn binder(ast: &Ast) -> Result<&Binder> {
    ast.binder().ok_or_else(|| expected("a quantifier"))
}

fn is(ast: &Any, binding: Binding) -> bool {
    ast.0.binder().is_some_and(|binder| binder.binding == binding)
}

/// The patterns, and the terms that are none.
fn annotations(ast: &Ast) -> Result<(&[Ast], &[Ast])> {
    binder(ast).map(|binder| ast.args[1..].split_at(binder.patterns))
}

export! {
    fn Z3_mk_bound(c, index: u32, sort: Sort) -> Ast { c.variable(index, sort)? }
    fn Z3_mk_pattern(c, count: u32, terms: Vec<Ast> [count]) -> Ast {
        if terms.is_empty() || terms.iter().any(|term| term.op().is_none()) {
            return Err(expected("applications, and at least one"));
        }
        c.named("pattern", &terms)?
    }

    fn Z3_mk_forall(
        c, weight: u32, count: u32, patterns: Vec<Ast> [count], bound: u32, sorts: Vec<Sort> [bound],
        names: Vec<Symbol> [bound], body: Ast
    ) -> Ast {
        notes(true, weight, patterns).over_variables(c, names, sorts, body)?
    }
    fn Z3_mk_exists(
        c, weight: u32, count: u32, patterns: Vec<Ast> [count], bound: u32, sorts: Vec<Sort> [bound],
        names: Vec<Symbol> [bound], body: Ast
    ) -> Ast {
        notes(false, weight, patterns).over_variables(c, names, sorts, body)?
    }
    fn Z3_mk_quantifier(
        c, is_forall: bool, weight: u32, count: u32, patterns: Vec<Ast> [count], bound: u32,
        sorts: Vec<Sort> [bound], names: Vec<Symbol> [bound], body: Ast
    ) -> Ast {
        notes(is_forall, weight, patterns).over_variables(c, names, sorts, body)?
    }
    fn Z3_mk_quantifier_ex(
        c, is_forall: bool, weight: u32, id: Symbol, skolem: Symbol, count: u32, patterns: Vec<Ast> [count],
        others: u32, no_patterns: Vec<Ast> [others], bound: u32, sorts: Vec<Sort> [bound],
        names: Vec<Symbol> [bound], body: Ast
    ) -> Ast {
        Notes { names: [id, skolem], no_patterns, ..notes(is_forall, weight, patterns) }
            .over_variables(c, names, sorts, body)?
    }
    fn Z3_mk_lambda(c, bound: u32, sorts: Vec<Sort> [bound], names: Vec<Symbol> [bound], body: Ast) -> Ast {
        lambda().over_variables(c, names, sorts, body)?
    }
    fn Z3_mk_forall_const(
        c, weight: u32, bound: u32, constants: Vec<Ast> [bound], count: u32, patterns: Vec<Ast> [count],
        body: Ast
    ) -> Ast {
        notes(true, weight, patterns).over_constants(c, &constants, body)?
    }
    fn Z3_mk_exists_const(
        c, weight: u32, bound: u32, constants: Vec<Ast> [bound], count: u32, patterns: Vec<Ast> [count],
        body: Ast
    ) -> Ast {
        notes(false, weight, patterns).over_constants(c, &constants, body)?
    }
    fn Z3_mk_quantifier_const(
        c, is_forall: bool, weight: u32, bound: u32, constants: Vec<Ast> [bound], count: u32,
        patterns: Vec<Ast> [count], body: Ast
    ) -> Ast {
        notes(is_forall, weight, patterns).over_constants(c, &constants, body)?
    }
    fn Z3_mk_quantifier_const_ex(
        c, is_forall: bool, weight: u32, id: Symbol, skolem: Symbol, bound: u32, constants: Vec<Ast> [bound],
        count: u32, patterns: Vec<Ast> [count], others: u32, no_patterns: Vec<Ast> [others], body: Ast
    ) -> Ast {
        Notes { names: [id, skolem], no_patterns, ..notes(is_forall, weight, patterns) }
            .over_constants(c, &constants, body)?
    }
    fn Z3_mk_lambda_const(c, bound: u32, constants: Vec<Ast> [bound], body: Ast) -> Ast {
        lambda().over_constants(c, &constants, body)?
    }

    fn Z3_get_pattern_num_terms(_c, pattern: Ast) -> u32 { pattern.args.len() as u32 }
    fn Z3_get_pattern(_c, pattern: Ast, index: u32) -> Ast { nth(&pattern.args, index)?.clone() }
    fn Z3_get_index_value(_c, ast: Ast) -> u32 {
        if let Head::Variable(index, _) = ast.head { index } else { return Err(expected("a variable")) }
    }
    fn Z3_is_quantifier_forall(_c, ast: Any) -> bool { is(&ast, Binding::Forall) }
    fn Z3_is_quantifier_exists(_c, ast: Any) -> bool { is(&ast, Binding::Exists) }
    fn Z3_is_lambda(_c, ast: Any) -> bool { is(&ast, Binding::Lambda) }
    fn Z3_get_quantifier_weight(_c, ast: Ast) -> u32 { binder(&ast)?.weight }
    fn Z3_get_quantifier_id(_c, ast: Ast) -> Symbol { binder(&ast)?.names[0].clone() }
    fn Z3_get_quantifier_skolem_id(_c, ast: Ast) -> Symbol { binder(&ast)?.names[1].clone() }
    fn Z3_get_quantifier_num_patterns(_c, ast: Ast) -> u32 { annotations(&ast)?.0.len() as u32 }
    fn Z3_get_quantifier_pattern_ast(_c, ast: Ast, index: u32) -> Ast {
        nth(annotations(&ast)?.0, index)?.clone()
    }
    fn Z3_get_quantifier_num_no_patterns(_c, ast: Ast) -> u32 { annotations(&ast)?.1.len() as u32 }
    fn Z3_get_quantifier_no_pattern_ast(_c, ast: Ast, index: u32) -> Ast {
        nth(annotations(&ast)?.1, index)?.clone()
    }
    fn Z3_get_quantifier_num_bound(_c, ast: Ast) -> u32 { binder(&ast)?.variables.len() as u32 }
    fn Z3_get_quantifier_bound_name(_c, ast: Ast, index: u32) -> Symbol {
        nth(&binder(&ast)?.variables, index)?.0.clone()
    }
    fn Z3_get_quantifier_bound_sort(_c, ast: Ast, index: u32) -> Sort {
        nth(&binder(&ast)?.variables, index)?.1
    }
    fn Z3_get_quantifier_body(_c, ast: Ast) -> Ast { binder(&ast).map(|_| ast.args[0].clone())? }
}
