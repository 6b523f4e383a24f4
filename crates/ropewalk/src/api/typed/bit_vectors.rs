//! Bit-vectors.

use super::{BitVec, Bool, Int, build};
use crate::{Integer, Sort, Term, Value};

impl BitVec {
    /// The unknown of this name and width.
    pub fn var(name: &str, width: u32) -> Self {
        Self(Term::var(name, Sort::BitVec(width)))
    }

    /// `value` modulo 2 to the `width`.
    pub fn literal(value: impl Into<Integer>, width: u32) -> Self {
        Self(Term::literal(Value::BitVec(value.into(), width)))
    }

    methods! {
        /// Less than, unsigned.
        fn ult(other: BitVec) -> Bool = "bvult";
        /// At most, unsigned.
        fn ule(other: BitVec) -> Bool = "bvule";
        /// Greater than, unsigned.
        fn ugt(other: BitVec) -> Bool = "bvugt";
        /// At least, unsigned.
        fn uge(other: BitVec) -> Bool = "bvuge";
        /// Less than, signed.
        fn slt(other: BitVec) -> Bool = "bvslt";
        /// At most, signed.
        fn sle(other: BitVec) -> Bool = "bvsle";
        /// Greater than, signed.
        fn sgt(other: BitVec) -> Bool = "bvsgt";
        /// At least, signed.
        fn sge(other: BitVec) -> Bool = "bvsge";
        /// The unsigned quotient.
        fn udiv(divisor: BitVec) -> BitVec = "bvudiv";
        /// The unsigned remainder.
        fn urem(divisor: BitVec) -> BitVec = "bvurem";
        /// The signed quotient.
        fn sdiv(divisor: BitVec) -> BitVec = "bvsdiv";
        /// The remainder with the sign of the dividend.
        fn srem(divisor: BitVec) -> BitVec = "bvsrem";
        /// The remainder with the sign of the divisor.
        fn smod(divisor: BitVec) -> BitVec = "bvsmod";
        /// Shifts right, filling with zeros.
        fn lshr(by: BitVec) -> BitVec = "bvlshr";
        /// Shifts right, filling with the sign.
        fn ashr(by: BitVec) -> BitVec = "bvashr";
        /// These bits, followed by `low`.
        fn concat(low: BitVec) -> BitVec = "concat";
        /// Whether the unsigned sum wraps.
        fn uadd_overflows(other: BitVec) -> Bool = "bvuaddo";
        /// Whether the signed sum wraps.
        fn sadd_overflows(other: BitVec) -> Bool = "bvsaddo";
        /// Whether the signed difference wraps.
        fn ssub_overflows(other: BitVec) -> Bool = "bvssubo";
        /// Whether the unsigned product wraps.
        fn umul_overflows(other: BitVec) -> Bool = "bvumulo";
        /// Whether the signed product wraps.
        fn smul_overflows(other: BitVec) -> Bool = "bvsmulo";
        /// The unsigned value.
        fn to_unsigned() -> Int = "ubv_to_int";
        /// The value in two's complement.
        fn to_signed() -> Int = "sbv_to_int";
    }

    /// The bits from `high` down to `low`, both included.
    pub fn extract(&self, high: u32, low: u32) -> Self {
        Self(build("extract", &[high.into(), low.into()], [self.term()]))
    }

    /// Adds `bits` zeros at the top.
    pub fn zero_extend(&self, bits: u32) -> Self {
        Self(build("zero_extend", &[bits.into()], [self.term()]))
    }

    /// Adds `bits` copies of the sign at the top.
    pub fn sign_extend(&self, bits: u32) -> Self {
        Self(build("sign_extend", &[bits.into()], [self.term()]))
    }
}

operators!(
    BitVec: Add add "bvadd", Sub sub "bvsub", Mul mul "bvmul", Shl shl "bvshl",
    BitAnd bitand "bvand", BitOr bitor "bvor", BitXor bitxor "bvxor";
    Neg neg "bvneg", Not not "bvnot"
);
