//! Terms and values of the shared layer, from scripts and models, in Z3's spelling.
//!
//! Invariant: an adopted term has the sort that it had. So a character shows only under an operator on characters.

use std::sync::Arc;

use base::{Map, Set};
use ropewalk::{Operator, Sort, SortShape, Term, Value};

use crate::ast::{Ast, Binder, Binding};
use crate::context::Context;
use crate::error::{Code, Result, not_offered};
use crate::names;
use crate::op::{Declared, Op};
use crate::sort::CHARACTER;
use crate::symbol::{Mark, Symbol};

/// The interface has no sequence that keeps its repetitions as counts.
const LONGEST_SEQUENCE: usize = 1 << 20;

/// The terms that a term or a value is made from.
fn parts(term: &Term) -> Result<Vec<Term>> {
    let values = match term.as_value() {
        None => return Ok(term.children()),
        Some(Value::Data(data)) => data.fields().collect(),
        Some(Value::Array(array)) => {
            [array.otherwise()].into_iter().chain(array.entries().flat_map(<[Value; 2]>::from)).collect()
        }
        Some(Value::Sequence(items)) if items.len() > LONGEST_SEQUENCE.into() => {
            return Err(
                Code::Exception.says(format!("a sequence of {} items is too long to write out", items.len()))
            );
        }
        Some(Value::Sequence(items)) => items.items().collect(),
        Some(_) => Vec::new(),
    };
    values.into_iter().map(|value| Ok(Term::literal(value)?)).collect()
}

fn is_set(sort: Sort) -> bool {
    matches!(sort.shape(), Some(SortShape::Set(_)))
}

/// What has been adopted. Values are found by equality, and others by identity, which keeps their spelling.
#[derive(Default)]
pub struct Adopter {
    values: Set<Term>,
    known: Map<usize, (Term, Ast)>,
}

impl Adopter {
    pub fn adopt(&mut self, c: &Context, root: &Term) -> Result<Ast> {
        let (mut pending, mut done) = (vec![(root.clone(), None)], Vec::new());
        while let Some((mut term, count)) = pending.pop() {
            if term.as_value().is_some() && !self.values.insert(term.clone()) {
                term = self.values.get(&term).cloned().unwrap_or(term);
            }
            if let Some(count) = count {
                let ast = c.adopt_node(&term, &done.split_off(done.len() - count))?;
                self.known.insert(term.identity(), (term, ast.clone()));
                done.push(ast);
            } else if let Some((_, ast)) = self.known.get(&term.identity()) {
                done.push(ast.clone());
            } else {
                let parts = parts(&term)?;
                pending.push((term, Some(parts.len())));
                pending.extend(parts.into_iter().rev().map(|part| (part, None)));
            }
        }
        Ok(done.swap_remove(0))
    }
}

impl Context {
    pub fn adopt(&self, term: &Term) -> Result<Ast> {
        Adopter::default().adopt(self, term)
    }

    /// The value of a term of this sort.
    pub fn value(&self, value: Value, sort: Sort) -> Result<Ast> {
        match value {
            Value::Bool(truth) => Ok(self.truth(truth)),
            Value::Str(text) if sort == *CHARACTER => {
                self.indexed("Char", &Vec::from_iter(text.code_points().take(2)), &[])
            }
            _ => self.adopt(&Term::literal(value)?),
        }
    }

    fn adopt_node(&self, term: &Term, args: &[Ast]) -> Result<Ast> {
        let sort = term.sort();
        match term.operator() {
            Operator::Literal(Value::Bool(truth)) => Ok(self.truth(truth)),
            Operator::Literal(Value::Data(data)) => self.app(Op::Construct(data.constructor()), args),
            Operator::Literal(Value::Array(_)) => {
                let store = |array, entry: &[Ast]| self.stored(array, &entry[0], &entry[1]);
                args[1..].chunks(2).try_fold(self.constant_array(sort, &args[0])?, store)
            }
            Operator::Literal(Value::Sequence(_)) => {
                let mut units = args.iter().rev().map(|item| self.unary("seq.unit", item));
                let last = units.next().unwrap_or_else(|| self.app(Op::Typed("seq.empty", sort), &[]))?;
                units.try_fold(last, |rest, unit| self.binary("str.++", &unit?, &rest))
            }
            Operator::Literal(_) => self.app(Op::Literal(term.clone()), &[]),
            Operator::Function(function) if Symbol::from(function.name()).has(Mark::Character) => {
                // Its code is what the term layer has.
                self.unary("char.to_int", &self.call(&Declared::of(&function), args)?)
            }
            Operator::Function(function) => self.call(&Declared::of(&function), args),
            Operator::Named(name, indices) => self.adopt_named(names::canonical(&name), indices, args),
            Operator::Qualified("const", _) => self.constant_array(sort, &args[0]),
            Operator::Qualified(name, _) => self.app(Op::Typed(name, sort), args),
            Operator::Construct(constructor) => self.app(Op::Construct(constructor), args),
            Operator::Test(constructor) => self.app(Op::Test(constructor), args),
            Operator::Select(constructor, at) => self.app(Op::Select(constructor, at), args),
            Operator::Variable(index, _) => self.variable(index, sort),
            Operator::Quantifier(quantifier) => {
                let (mut children, mut rest) = (args[..1].to_vec(), &args[1..]);
                for &count in &quantifier.patterns {
                    children.push(self.named("pattern", rest.split_off(..count).unwrap_or_default())?);
                }
                let binder = Binder {
                    binding: if quantifier.universal { Binding::Forall } else { Binding::Exists },
                    variables: quantifier
                        .variables
                        .iter()
                        .map(|(name, sort)| (name.as_str().into(), *sort))
                        .collect(),
                    patterns: quantifier.patterns.len(),
                    weight: 1,
                    names: ["".into(), "".into()],
                };
                self.bind(Arc::new(binder), &children)
            }
            other => Err(not_offered(&format!("{other:?} through this interface"))),
        }
    }

    fn adopt_named(&self, name: &'static str, indices: Vec<ropewalk::Integer>, args: &[Ast]) -> Result<Ast> {
        match (name, args) {
            ("store", [array, index, element]) => self.stored(array.clone(), index, element),
            ("select", [set, member]) if is_set(set.sort) => self.binary("set.member", member, set),
            ("set.member", [member, set]) if !is_set(set.sort) => self.binary("select", set, member),
            ("<" | "<=" | ">" | ">=" | "=", [_, _, _, ..]) => self.named(
                "and",
                &args.windows(2).map(|pair| self.named(name, pair)).collect::<Result<Vec<_>>>()?,
            ),
            (
                "-" | "/" | "div" | "xor" | "bvsub" | "re.++" | "re.union" | "re.inter" | "re.diff",
                [_, _, _, ..],
            ) => self.folded(name, args),
            ("=>" | "str.++", [_, _, _, ..]) => self.folded_right(name, args),
            _ => {
                let bare = |arg: &Ast| match &arg.args[..] {
                    [item]
                        if name.starts_with("char.")
                            && item.sort == *CHARACTER
                            && arg.name() == "seq.unit" =>
                    {
                        item.clone()
                    }
                    _ => arg.clone(),
                };
                let ast = self.app(Op::Named(name, indices), &Vec::from_iter(args.iter().map(bare)))?;
                if ast.sort == *CHARACTER { self.unary("seq.unit", &ast) } else { Ok(ast) }
            }
        }
    }

    /// Z3's finite sets are no arrays.
    fn constant_array(&self, sort: Sort, element: &Ast) -> Result<Ast> {
        if is_set(sort) && element.truth() == Some(false) {
            return self.app(Op::Typed("set.empty", sort), &[]);
        }
        self.app(Op::Typed("const", sort), std::slice::from_ref(element))
    }

    fn stored(&self, array: Ast, index: &Ast, element: &Ast) -> Result<Ast> {
        if !is_set(array.sort) || element.truth() != Some(true) {
            return self.named("store", &[array, index.clone(), element.clone()]);
        }
        let singleton = self.unary("set.singleton", index)?;
        if array.name() == "set.empty" { Ok(singleton) } else { self.binary("union", &array, &singleton) }
    }
}
