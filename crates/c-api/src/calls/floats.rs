//! Floating-point terms, which can be built and read but not solved.

use ropewalk::{Sort, Value};

use crate::ast::Ast;
use crate::context::Context;
use crate::error::{Result, expected};
use crate::ffi::Out;
use crate::float::{Class, Float};
use crate::numbers::{outer, outer_ratio};
use crate::op::Op;
use crate::sort::{self, ROUNDING, View, view};

fn widths(sort: Sort) -> Result<[u32; 2]> {
    if let View::Float(exponent, significand) = view(sort) {
        Ok([exponent, significand])
    } else {
        Err(expected("a floating-point sort"))
    }
}

fn literal(c: &Context, float: Result<Float>) -> Result<Ast> {
    c.app(Op::Float(float?), &[])
}

fn float(ast: &Ast) -> Result<&Float> {
    if let Some(Op::Float(float)) = ast.op() { Ok(float) } else { Err(expected("a floating-point numeral")) }
}

/// A NaN has no fields to speak of.
fn number(ast: &Ast) -> Result<&Float> {
    float(ast).and_then(|float| {
        if float.class() == Class::Nan { Err(expected("a number, not NaN")) } else { Ok(float) }
    })
}

fn exponent(float: &Float, is_biased: bool) -> i64 {
    match float.class() {
        _ if is_biased => float.exponent,
        Class::Zero => 0,
        _ => float.scale(),
    }
}

operators! {
    Z3_mk_fpa_round_nearest_ties_to_even() = "roundNearestTiesToEven";
    Z3_mk_fpa_rne() = "roundNearestTiesToEven";
    Z3_mk_fpa_round_nearest_ties_to_away() = "roundNearestTiesToAway";
    Z3_mk_fpa_rna() = "roundNearestTiesToAway";
    Z3_mk_fpa_round_toward_positive() = "roundTowardPositive";
    Z3_mk_fpa_rtp() = "roundTowardPositive";
    Z3_mk_fpa_round_toward_negative() = "roundTowardNegative";
    Z3_mk_fpa_rtn() = "roundTowardNegative";
    Z3_mk_fpa_round_toward_zero() = "roundTowardZero";
    Z3_mk_fpa_rtz() = "roundTowardZero";
    Z3_mk_fpa_fp(sign, exponent, fraction) = "fp";
    Z3_mk_fpa_abs(a) = "fp.abs";
    Z3_mk_fpa_neg(a) = "fp.neg";
    Z3_mk_fpa_add(mode, a, b) = "fp.add";
    Z3_mk_fpa_sub(mode, a, b) = "fp.sub";
    Z3_mk_fpa_mul(mode, a, b) = "fp.mul";
    Z3_mk_fpa_div(mode, a, b) = "fp.div";
    Z3_mk_fpa_fma(mode, a, b, d) = "fp.fma";
    Z3_mk_fpa_sqrt(mode, a) = "fp.sqrt";
    Z3_mk_fpa_rem(a, b) = "fp.rem";
    Z3_mk_fpa_round_to_integral(mode, a) = "fp.roundToIntegral";
    Z3_mk_fpa_min(a, b) = "fp.min";
    Z3_mk_fpa_max(a, b) = "fp.max";
    Z3_mk_fpa_leq(a, b) = "fp.leq";
    Z3_mk_fpa_lt(a, b) = "fp.lt";
    Z3_mk_fpa_geq(a, b) = "fp.geq";
    Z3_mk_fpa_gt(a, b) = "fp.gt";
    Z3_mk_fpa_eq(a, b) = "fp.eq";
    Z3_mk_fpa_is_normal(a) = "fp.isNormal";
    Z3_mk_fpa_is_subnormal(a) = "fp.isSubnormal";
    Z3_mk_fpa_is_zero(a) = "fp.isZero";
    Z3_mk_fpa_is_infinite(a) = "fp.isInfinite";
    Z3_mk_fpa_is_nan(a) = "fp.isNaN";
    Z3_mk_fpa_is_negative(a) = "fp.isNegative";
    Z3_mk_fpa_is_positive(a) = "fp.isPositive";
    Z3_mk_fpa_to_real(a) = "fp.to_real";
    Z3_mk_fpa_to_ieee_bv(a) = "fp.to_ieee_bv";
}

macro_rules! standard_sorts {
    ($($($name:ident)* = $exponent:literal $significand:literal;)*) => {
        export! { $($(fn $name(_c) -> Sort { sort::float($exponent, $significand)? })*)* }
    };
}

standard_sorts! {
    Z3_mk_fpa_sort_half Z3_mk_fpa_sort_16 = 5 11;
    Z3_mk_fpa_sort_single Z3_mk_fpa_sort_32 = 8 24;
    Z3_mk_fpa_sort_double Z3_mk_fpa_sort_64 = 11 53;
    Z3_mk_fpa_sort_quadruple Z3_mk_fpa_sort_128 = 15 113;
}

export! {
    fn Z3_mk_fpa_rounding_mode_sort(_c) -> Sort { *ROUNDING }
    fn Z3_mk_fpa_sort(_c, exponent: u32, significand: u32) -> Sort { sort::float(exponent, significand)? }
    fn Z3_fpa_get_ebits(_c, sort: Sort) -> u32 { widths(sort)?[0] }
    fn Z3_fpa_get_sbits(_c, sort: Sort) -> u32 { widths(sort)?[1] }

    fn Z3_mk_fpa_nan(c, sort: Sort) -> Ast { literal(c, Float::nan(sort))? }
    fn Z3_mk_fpa_inf(c, sort: Sort, is_negative: bool) -> Ast {
        literal(c, Float::infinity(sort, is_negative))?
    }
    fn Z3_mk_fpa_zero(c, sort: Sort, is_negative: bool) -> Ast { literal(c, Float::zero(sort, is_negative))? }
    fn Z3_mk_fpa_numeral_float(c, number: f32, sort: Sort) -> Ast {
        literal(c, Float::of_double(sort, number.into()))?
    }
    fn Z3_mk_fpa_numeral_double(c, number: f64, sort: Sort) -> Ast {
        literal(c, Float::of_double(sort, number))?
    }
    fn Z3_mk_fpa_numeral_int(c, number: i32, sort: Sort) -> Ast {
        literal(c, Float::of_double(sort, number.into()))?
    }
    fn Z3_mk_fpa_numeral_int_uint(c, is_negative: bool, exponent: i32, fraction: u32, sort: Sort) -> Ast {
        literal(c, Float::of_fields(sort, is_negative, exponent.into(), fraction.into()))?
    }
    fn Z3_mk_fpa_numeral_int64_uint64(c, is_negative: bool, exponent: i64, fraction: u64, sort: Sort) -> Ast {
        literal(c, Float::of_fields(sort, is_negative, exponent, fraction.into()))?
    }

    fn Z3_mk_fpa_to_fp_bv(c, bits: Ast, sort: Sort) -> Ast { c.indexed("to_fp", &widths(sort)?, &[bits])? }
    fn Z3_mk_fpa_to_fp_float(c, mode: Ast, a: Ast, sort: Sort) -> Ast {
        c.indexed("to_fp", &widths(sort)?, &[mode, a])?
    }
    fn Z3_mk_fpa_to_fp_real(c, mode: Ast, a: Ast, sort: Sort) -> Ast {
        c.indexed("to_fp", &widths(sort)?, &[mode, a])?
    }
    fn Z3_mk_fpa_to_fp_signed(c, mode: Ast, a: Ast, sort: Sort) -> Ast {
        c.indexed("to_fp", &widths(sort)?, &[mode, a])?
    }
    fn Z3_mk_fpa_to_fp_unsigned(c, mode: Ast, a: Ast, sort: Sort) -> Ast {
        c.indexed("to_fp_unsigned", &widths(sort)?, &[mode, a])?
    }
    fn Z3_mk_fpa_to_fp_int_real(c, mode: Ast, exponent: Ast, significand: Ast, sort: Sort) -> Ast {
        c.indexed("to_fp", &widths(sort)?, &[mode, exponent, significand])?
    }
    fn Z3_mk_fpa_to_ubv(c, mode: Ast, a: Ast, width: u32) -> Ast {
        c.indexed("fp.to_ubv", &[width], &[mode, a])?
    }
    fn Z3_mk_fpa_to_sbv(c, mode: Ast, a: Ast, width: u32) -> Ast {
        c.indexed("fp.to_sbv", &[width], &[mode, a])?
    }

    fn Z3_fpa_is_numeral(_c, ast: Ast) -> bool { float(&ast).is_ok() }
    fn Z3_fpa_is_numeral_nan(_c, ast: Ast) -> bool { float(&ast)?.class() == Class::Nan }
    fn Z3_fpa_is_numeral_inf(_c, ast: Ast) -> bool { float(&ast)?.class() == Class::Infinite }
    fn Z3_fpa_is_numeral_zero(_c, ast: Ast) -> bool { float(&ast)?.class() == Class::Zero }
    fn Z3_fpa_is_numeral_normal(_c, ast: Ast) -> bool { float(&ast)?.class() == Class::Normal }
    fn Z3_fpa_is_numeral_subnormal(_c, ast: Ast) -> bool { float(&ast)?.class() == Class::Subnormal }
    fn Z3_fpa_is_numeral_positive(_c, ast: Ast) -> bool { !float(&ast)?.is_negative && number(&ast).is_ok() }
    fn Z3_fpa_is_numeral_negative(_c, ast: Ast) -> bool { float(&ast)?.is_negative }
    fn Z3_fpa_get_numeral_sign(c, ast: Ast, place: Out<bool>) -> bool {
        place.set(c, number(&ast)?.is_negative);
        true
    }
    fn Z3_fpa_get_numeral_sign_bv(c, ast: Ast) -> Ast {
        c.small(number(&ast)?.is_negative.into(), Sort::BitVec(1))?
    }
    fn Z3_fpa_get_numeral_significand_bv(c, ast: Ast) -> Ast {
        c.literal(Value::BitVec(outer(&number(&ast)?.fraction), number(&ast)?.fraction_bits))?
    }
    fn Z3_fpa_get_numeral_significand_string(_c, ast: Ast) -> String {
        outer_ratio(&number(&ast)?.significand()).decimal(number(&ast)?.fraction_bits as usize).0
    }
    fn Z3_fpa_get_numeral_significand_uint64(c, ast: Ast, place: Out<u64>) -> bool {
        place.set(c, u64::try_from(&outer(&number(&ast)?.fraction))?);
        true
    }
    fn Z3_fpa_get_numeral_exponent_string(_c, ast: Ast, is_biased: bool) -> String {
        exponent(number(&ast)?, is_biased).to_string()
    }
    fn Z3_fpa_get_numeral_exponent_int64(c, ast: Ast, place: Out<i64>, is_biased: bool) -> bool {
        place.set(c, exponent(number(&ast)?, is_biased));
        true
    }
    fn Z3_fpa_get_numeral_exponent_bv(c, ast: Ast, is_biased: bool) -> Ast {
        c.small(exponent(number(&ast)?, is_biased), Sort::BitVec(number(&ast)?.exponent_bits))?
    }
}
