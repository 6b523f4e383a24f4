//! Real numbers.

use super::{Bool, Int, Real, build};
use crate::{Rational, Sort, Term, Value};

impl Real {
    /// The unknown of this name.
    pub fn var(name: &str) -> Self {
        Self(Term::var(name, Sort::Real))
    }

    folds! {
        /// The sum.
        fn sum = "+" or 0.into();
    }

    methods! {
        /// Less than.
        fn lt(other: Real) -> Bool = "<";
        /// At most.
        fn le(other: Real) -> Bool = "<=";
        /// Greater than.
        fn gt(other: Real) -> Bool = ">";
        /// At least.
        fn ge(other: Real) -> Bool = ">=";
        /// The absolute value.
        fn abs() -> Real = "abs";
        /// The greatest integer that is not above it.
        fn floor() -> Int = "to_int";
        /// Whether it is an integer.
        fn is_int() -> Bool = "is_int";
    }
}

operators!(Real: Add add "+", Sub sub "-", Mul mul "*", Div div "/"; Neg neg "-");

impl<T: Into<Rational>> From<T> for Real {
    fn from(value: T) -> Self {
        Self(Term::literal(Value::Real(value.into())))
    }
}
