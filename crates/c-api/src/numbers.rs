//! Numerals, and arithmetic on them.

use base::{Int, Ratio};
use ropewalk::{Integer, Rational, Sort, Term, Value};

use crate::ast::Ast;
use crate::context::Context;
use crate::error::{Result, expected};
use crate::float::Float;
use crate::op::Op;
use crate::sort::{View, view};

pub fn inner(number: &Integer) -> Int {
    let large = |_| Int::parse(&format!("{number:x}"), 16).expect("these are digits");
    i64::try_from(number).map_or_else(large, Int::small)
}

pub fn outer(number: &Int) -> Integer {
    let large = || Integer::from_str_radix(&number.to_radix(16), 16).expect("these are digits");
    number.to_i64().map_or_else(large, Integer::from)
}

pub fn inner_ratio(number: &Rational) -> Ratio {
    Ratio::new(inner(&number.numerator()), inner(&number.denominator()))
}

pub fn outer_ratio(number: &Ratio) -> Rational {
    Rational::new(outer(number.numerator()), outer(number.denominator())).expect("a denominator is positive")
}

/// An integer, a real, or a bit-vector as an unsigned number.
pub fn number(value: &Value) -> Option<Ratio> {
    match value {
        Value::Int(number) | Value::BitVec(number, _) => Some(inner(number).into()),
        Value::Real(number) => Some(inner_ratio(number)),
        _ => None,
    }
}

impl Ast {
    pub fn number(&self) -> Option<Ratio> {
        self.literal().and_then(number)
    }
}

impl Context {
    pub fn integer(&self, number: impl Into<Integer>) -> Ast {
        self.literal(Value::Int(number.into())).expect("any integer has a literal")
    }

    /// For a number, a string or an element.
    pub fn literal(&self, value: Value) -> Result<Ast> {
        self.app(Op::Literal(Term::literal(value)?), &[])
    }

    /// As in Z3, a sort of whole numbers takes the whole part.
    pub fn numeral(&self, number: &Ratio, sort: Sort) -> Result<Ast> {
        let whole =
            || outer(&if number.numerator().is_negative() { -(-number).floor() } else { number.floor() });
        match view(sort) {
            View::Int => self.literal(Value::Int(whole())),
            View::Bits(width) => self.literal(Value::BitVec(whole(), width)),
            View::Real => self.literal(Value::Real(outer_ratio(number))),
            View::Float(..) => self.app(Op::Float(Float::nearest(sort, number)?), &[]),
            _ => Err(expected("a sort of numbers")),
        }
    }

    pub fn small(&self, number: i64, sort: Sort) -> Result<Ast> {
        self.numeral(&Int::small(number).into(), sort)
    }
}
