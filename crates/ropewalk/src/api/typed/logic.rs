//! Formulas and integers.

use super::{BitVec, Bool, Int, Real, Str, build};
use crate::{Error, Integer, Sort, Term, Value};

impl Bool {
    /// The unknown of this name.
    pub fn var(name: &str) -> Self {
        Self(Term::var(name, Sort::Bool))
    }

    /// The term, as a solver needs it.
    pub(in crate::api) fn closed(&self) -> Result<Term, Error> {
        self.term().and_then(|term| term.check_closed().map(|()| term))
    }

    folds! {
        /// The conjunction.
        fn all = "and" or true.into();
        /// The disjunction.
        fn any = "or" or false.into();
    }

    methods! {
        /// The implication.
        fn implies(conclusion: Bool) -> Bool = "=>";
    }

    /// The formula that this holds for all values of `unknowns`. [`Term::forall`] also takes patterns.
    pub fn forall(&self, unknowns: &[Term]) -> Self {
        Self(self.term().and_then(|body| Term::forall(unknowns, &body, &[])))
    }

    /// The formula that this holds for some values of `unknowns`.
    pub fn exists(&self, unknowns: &[Term]) -> Self {
        Self(self.term().and_then(|body| Term::exists(unknowns, &body, &[])))
    }
}

operators!(Bool: BitAnd bitand "and", BitOr bitor "or", BitXor bitxor "xor"; Not not "not");

impl From<bool> for Bool {
    fn from(value: bool) -> Self {
        Self(Term::literal(Value::Bool(value)))
    }
}

impl Int {
    /// The unknown of this name.
    pub fn var(name: &str) -> Self {
        Self(Term::var(name, Sort::Int))
    }

    folds! {
        /// The sum.
        fn sum = "+" or 0.into();
    }

    methods! {
        /// Less than.
        fn lt(other: Int) -> Bool = "<";
        /// At most.
        fn le(other: Int) -> Bool = "<=";
        /// Greater than.
        fn gt(other: Int) -> Bool = ">";
        /// At least.
        fn ge(other: Int) -> Bool = ">=";
        /// The absolute value.
        fn abs() -> Int = "abs";
        /// The quotient that leaves a remainder that is not negative. Division by 0 may give anything.
        fn div_euclid(divisor: Int) -> Int = "div";
        /// That remainder.
        fn rem_euclid(divisor: Int) -> Int = "mod";
        /// The decimal digits, or `""` for a negative number.
        fn to_str() -> Str = "str.from_int";
        /// The character with this code point, or `""` if there is none.
        fn to_char() -> Str = "str.from_code";
        /// The same number as a real.
        fn to_real() -> Real = "to_real";
    }

    /// The number modulo 2 to the `width`.
    pub fn to_bit_vec(&self, width: u32) -> BitVec {
        BitVec(build("int_to_bv", &[width.into()], [self.term()]))
    }
}

operators!(Int: Add add "+", Sub sub "-", Mul mul "*"; Neg neg "-");

impl<T: Into<Integer>> From<T> for Int {
    fn from(value: T) -> Self {
        Self(Term::literal(Value::Int(value.into())))
    }
}
