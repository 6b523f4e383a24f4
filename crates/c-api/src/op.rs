//! What an application applies, and declarations.

use std::sync::Arc;

use ropewalk::{Constructor, Function, Integer, Sort, Term, Value};

use crate::ast::Ast;
use crate::context::Context;
use crate::error::Result;
use crate::float::Float;
use crate::names;
use crate::sort::{CHARACTER, view};
use crate::symbol::{Mark, Symbol};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Op {
    /// A number, a string, or an element of a declared sort.
    Literal(Term),
    Float(Float),
    /// By its first name in `names`, with its indices.
    Named(&'static str, Vec<Integer>),
    /// With the sort of its result, which its arguments do not tell.
    Typed(&'static str, Sort),
    Function(Arc<Declared>),
    Construct(Constructor),
    Test(Constructor),
    Select(Constructor, usize),
    Update(Constructor, usize),
}

/// An unknown or a function of the caller's.
#[derive(PartialEq, Eq, Hash)]
pub struct Declared {
    pub symbol: Symbol,
    pub domain: Vec<Sort>,
    pub range: Sort,
    /// `None` if the solver has no function of these sorts.
    pub function: Option<Function>,
}

impl Declared {
    pub fn new(
        c: &Context,
        symbol: Symbol,
        domain: Vec<Sort>,
        range: Sort,
        is_recursive: bool,
    ) -> Result<Arc<Self>> {
        let make = if is_recursive { Function::recursive } else { Function::new };
        let is_lacking =
            |&sort: &Sort| sort == Sort::Regex || sort == *CHARACTER || c.sort_gap(sort).is_some();
        let function = if domain.is_empty() && range == *CHARACTER && !is_recursive {
            Some(make(symbol.with(Mark::Character).name(), &[], Sort::Int)?)
        } else if domain.iter().chain([&range]).any(is_lacking) {
            None
        } else {
            Some(make(symbol.name(), &domain, range)?)
        };
        Ok(Arc::new(Self { symbol, domain, range, function }))
    }

    pub fn of(function: &Function) -> Arc<Self> {
        let (mut symbol, mut range) = (Symbol::from(function.name()), function.sort());
        if symbol.has(Mark::Character) {
            (symbol, range) = (symbol.without(Mark::Character), *CHARACTER);
        }
        Arc::new(Self { symbol, domain: function.params().to_vec(), range, function: Some(function.clone()) })
    }

    pub fn definition(&self) -> Option<&Term> {
        self.function.as_ref()?.definition()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Decl {
    pub op: Op,
    pub domain: Vec<Sort>,
    pub range: Sort,
}

/// What a declaration is indexed by.
pub enum Parameter {
    Int(Integer),
    Rational(String),
    Symbol(Symbol),
    Sort(Sort),
    Decl(Decl),
}

pub fn field(constructor: Constructor, at: usize) -> (&'static str, Sort) {
    constructor.fields().nth(at).expect("an accessor has a field")
}

impl From<Arc<Declared>> for Decl {
    fn from(declared: Arc<Declared>) -> Self {
        Self { domain: declared.domain.clone(), range: declared.range, op: Op::Function(declared) }
    }
}

impl Decl {
    /// That of an application. An associative operator has two parameters, however many arguments it is given.
    pub fn of(op: &Op, args: &[Ast], range: Sort) -> Self {
        let domain = match op {
            Op::Function(declared) => declared.domain.clone(),
            Op::Named(name, _) if names::is_associative(name) => vec![range; 2],
            _ => args.iter().map(|arg| arg.sort).collect(),
        };
        Self { op: op.clone(), domain, range }
    }

    pub fn constructor(constructor: Constructor) -> Self {
        let domain = constructor.fields().map(|field| field.1).collect();
        Self { op: Op::Construct(constructor), domain, range: constructor.sort() }
    }

    pub fn recognizer(constructor: Constructor) -> Self {
        Self { op: Op::Test(constructor), domain: vec![constructor.sort()], range: Sort::Bool }
    }

    pub fn accessors(constructor: Constructor) -> impl Iterator<Item = Self> {
        let accessor = move |(at, (_, range))| Self {
            op: Op::Select(constructor, at),
            domain: vec![constructor.sort()],
            range,
        };
        constructor.fields().enumerate().map(accessor)
    }

    /// Its name and its `Z3_decl_kind`.
    pub fn identity(&self) -> (Symbol, u32) {
        let (name, kind) = match &self.op {
            Op::Literal(term) => match term.as_value() {
                Some(Value::Int(_)) => ("Int", 512),
                Some(Value::Real(_)) => ("Real", 512),
                Some(Value::BitVec(..)) => ("bv", 1024),
                Some(Value::Element(sort, number)) => {
                    return (
                        Symbol::from(&*format!("{}!val!{number}", view(*sort).name().text())),
                        names::UNINTERPRETED,
                    );
                }
                _ => ("String", names::INTERNAL),
            },
            Op::Float(float) => float.identity(),
            Op::Named("ite", _) => ("if", names::spelling("ite", &[]).1),
            Op::Named(name, _) | Op::Typed(name, _) => names::spelling(name, &self.domain),
            Op::Function(declared) => {
                let is_recursive = declared.function.as_ref().is_some_and(Function::is_recursive);
                let kind = if is_recursive { names::RECURSIVE } else { names::UNINTERPRETED };
                return (declared.symbol.without(Mark::Fresh), kind);
            }
            Op::Construct(constructor) => (constructor.name(), 2048),
            Op::Test(_) => ("is", 2050),
            Op::Select(constructor, at) => (field(*constructor, *at).0, 2051),
            Op::Update(..) => ("update-field", 2052),
        };
        (name.into(), kind)
    }

    pub fn parameters(&self) -> Vec<Parameter> {
        use Parameter::{Int, Rational};
        let name = |name: &str| Parameter::Symbol(name.into());
        match self.op {
            Op::Literal(ref term) => match term.as_value() {
                Some(Value::Int(number)) => vec![Rational(number.to_string()), Int(1.into())],
                Some(Value::Real(number)) => vec![Rational(number.to_string()), Int(0.into())],
                Some(Value::BitVec(number, width)) => {
                    vec![Rational(number.to_string()), Int((*width).into())]
                }
                _ => Vec::new(),
            },
            Op::Named(_, ref indices) => indices.iter().cloned().map(Int).collect(),
            Op::Typed(_, sort) => vec![Parameter::Sort(sort)],
            Op::Construct(constructor) => vec![name(constructor.name())],
            Op::Test(constructor) => vec![Parameter::Decl(Self::constructor(constructor))],
            Op::Select(constructor, at) => vec![name(field(constructor, at).0), name(constructor.name())],
            Op::Update(constructor, at) => {
                Self::accessors(constructor).skip(at).take(1).map(Parameter::Decl).collect()
            }
            Op::Float(_) | Op::Function(_) => Vec::new(),
        }
    }
}
