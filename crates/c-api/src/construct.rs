//! Making terms, with the conversions that Z3 puts in.

use std::borrow::Cow;
use std::sync::Arc;

use ropewalk::{Integer, Sort, Term};

use crate::ast::{Ast, Binder, Head};
use crate::context::Context;
use crate::error::{Code, Result};
use crate::meaning;
use crate::op::{Declared, Op};
use crate::sort;
use crate::symbol::Symbol;

impl Context {
    pub fn app(&self, op: Op, args: &[Ast]) -> Result<Ast> {
        let args = self.converted(&op, args)?;
        self.intern(Head::App(op), &args, |head| meaning::of(self, head, &args))
    }

    pub fn named(&self, name: &'static str, args: &[Ast]) -> Result<Ast> {
        self.app(Op::Named(name, Vec::new()), args)
    }

    pub fn indexed(&self, name: &'static str, indices: &[u32], args: &[Ast]) -> Result<Ast> {
        self.app(Op::Named(name, indices.iter().copied().map(Integer::from).collect()), args)
    }

    pub fn unary(&self, name: &'static str, arg: &Ast) -> Result<Ast> {
        self.named(name, std::slice::from_ref(arg))
    }

    pub fn binary(&self, name: &'static str, left: &Ast, right: &Ast) -> Result<Ast> {
        self.named(name, &[left.clone(), right.clone()])
    }

    /// Applies an operator of two arguments from the left. A single argument stands for itself.
    pub fn folded(&self, name: &'static str, args: &[Ast]) -> Result<Ast> {
        let (first, rest) =
            args.split_first().ok_or_else(|| Code::InvalidArgument.says("expected an argument"))?;
        rest.iter().try_fold(first.clone(), |left, right| self.binary(name, &left, right))
    }

    /// Likewise from the right.
    pub fn folded_right(&self, name: &'static str, args: &[Ast]) -> Result<Ast> {
        let (last, rest) =
            args.split_last().ok_or_else(|| Code::InvalidArgument.says("expected an argument"))?;
        rest.iter().try_rfold(last.clone(), |right, left| self.binary(name, left, &right))
    }

    pub fn truth(&self, value: bool) -> Ast {
        self.named(if value { "true" } else { "false" }, &[]).expect("it is a constant")
    }

    pub fn not(&self, formula: &Ast) -> Result<Ast> {
        self.unary("not", formula)
    }

    pub fn ite(&self, condition: &Ast, then: &Ast, otherwise: &Ast) -> Result<Ast> {
        self.named("ite", &[condition.clone(), then.clone(), otherwise.clone()])
    }

    pub fn call(&self, declared: &Arc<Declared>, args: &[Ast]) -> Result<Ast> {
        self.app(Op::Function(declared.clone()), args)
    }

    pub fn constant(&self, name: Symbol, sort: Sort) -> Result<Ast> {
        self.call(&Declared::new(self, name, Vec::new(), sort, false)?, &[])
    }

    pub fn variable(&self, index: u32, sort: Sort) -> Result<Ast> {
        // This refuses an index that is too large, also where the sort has no meaning.
        Term::variable(index, Sort::Bool)?;
        self.intern(Head::Variable(index, sort), &[], |head| meaning::of(self, head, &[]))
    }

    pub fn bind(&self, binder: Arc<Binder>, args: &[Ast]) -> Result<Ast> {
        self.intern(Head::Binder(binder), args, |head| meaning::of(self, head, args))
    }

    /// The head of `ast`, which may be of another context, over `args`.
    pub fn rebuild(&self, ast: &Ast, args: &[Ast]) -> Result<Ast> {
        match ast.head.clone() {
            Head::App(op) => self.app(op, args),
            Head::Variable(index, sort) => self.variable(index, sort),
            Head::Binder(binder) => self.bind(binder, args),
            Head::Sort(sort) => Ok(self.of_sort(sort)),
            Head::Decl(decl) => Ok(self.of_decl(decl)),
        }
    }

    /// A truth value or a number as a number of another sort. Anything else stays as it is.
    fn convert(&self, ast: &Ast, wanted: Sort) -> Result<Ast> {
        match (ast.sort, wanted) {
            (Sort::Bool, Sort::Int | Sort::Real) => {
                self.ite(ast, &self.small(1, wanted)?, &self.small(0, wanted)?)
            }
            (Sort::Int, Sort::Real) => ast
                .number()
                .map_or_else(|| self.unary("to_real", ast), |number| self.numeral(&number, wanted)),
            (Sort::Real, Sort::Int) => self.unary("to_int", ast),
            _ => Ok(ast.clone()),
        }
    }

    fn converted<'a>(&self, op: &Op, args: &'a [Ast]) -> Result<Cow<'a, [Ast]>> {
        let widest = |args: &[Ast]| {
            [Sort::Real, Sort::Int].into_iter().find(|&sort| args.iter().any(|arg| arg.sort == sort))
        };
        let wanted = |at: usize, common: Option<Sort>| match op {
            Op::Function(declared) => declared.domain.get(at).copied(),
            Op::Construct(constructor) => constructor.fields().nth(at).map(|field| field.1),
            Op::Named("+" | "-" | "*" | "<" | "<=" | ">" | ">=" | "^" | "abs", _) => {
                common.or(Some(Sort::Int))
            }
            Op::Named("=" | "distinct", _) => common,
            Op::Named("ite", _) if at > 0 => common,
            Op::Named("div" | "mod" | "rem", _) => Some(Sort::Int),
            Op::Named("/" | "to_int" | "is_int", _) => Some(Sort::Real),
            _ => None,
        };
        let (common, mut converted) = (widest(args), Cow::Borrowed(args));
        for (at, arg) in args.iter().enumerate() {
            if let Some(sort) = wanted(at, common).filter(|&sort| sort != arg.sort) {
                converted.to_mut()[at] = self.convert(arg, sort)?;
            }
        }
        // The tuple that stands for several indices is not shown.
        if let (Op::Named("select" | "store", _), [_, index, ..]) = (op, args)
            && matches!(index.op(), Some(Op::Construct(_)))
            && sort::indices(index.sort).is_some()
        {
            converted.to_mut().splice(1..2, index.args.iter().cloned());
        }
        Ok(converted)
    }
}
