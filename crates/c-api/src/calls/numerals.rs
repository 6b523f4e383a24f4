//! Making numerals, and reading them.

use base::{Int, Ratio};
use ropewalk::{Integer, Rational, Sort, Value};

use crate::ast::{Any, Ast};
use crate::context::Context;
use crate::error::{Error, Result, expected};
use crate::ffi::{Bytes, Out};
use crate::float::{Float, power_of_two};
use crate::numbers::{inner_ratio, outer, outer_ratio};
use crate::op::Op;
use crate::sort::{self, ROUNDING, View, view};

/// The most digits that a double's decimal has after its point.
const DOUBLE_PLACES: usize = 1100;
/// No floating-point sort reaches 2 to this power.
const LARGEST_SCALE: i64 = 1 << 20;

fn ratio(ast: &Ast) -> Result<Ratio> {
    let value = if let Some(Op::Float(float)) = ast.op() { float.value() } else { ast.number() };
    value.ok_or_else(|| expected("a numeral"))
}

/// Writes a whole numeral if it fits.
fn read<T>(c: &Context, ast: &Ast, place: &Out<T>) -> Result<bool>
where
    T: crate::ffi::Reply + for<'a> TryFrom<&'a Integer>,
{
    let whole = Some(ratio(ast)?).filter(|number| *number.denominator() == 1);
    Ok(whole
        .and_then(|number| T::try_from(&outer(number.numerator())).ok())
        .map(|number| place.set(c, number))
        .is_some())
}

fn read_fraction(c: &Context, ast: &Ast, places: [Out<i64>; 2]) -> Result<bool> {
    let number = ratio(ast)?;
    let (Some(above), Some(below)) = (number.numerator().to_i64(), number.denominator().to_i64()) else {
        return Ok(false);
    };
    places[0].set(c, above);
    places[1].set(c, below);
    Ok(true)
}

fn parsed(c: &Context, text: &str, sort: Sort) -> Result<Ast> {
    let refusal = || -> Error { crate::error::Code::Parser.says(format!("'{text}' is not a numeral")) };
    let rational =
        |text: &str| text.parse::<Rational>().map(|number| inner_ratio(&number)).map_err(|_| refusal());
    let View::Float(..) = view(sort) else { return c.numeral(&rational(text)?, sort) };
    let (digits, scale) = text.split_once(['p', 'P']).unwrap_or((text, "0"));
    let scale = scale.parse::<i64>().map_err(|_| refusal())?.clamp(-LARGEST_SCALE, LARGEST_SCALE);
    let float = Float::nearest(sort, &(&rational(digits)? * &power_of_two(scale)))?;
    c.app(Op::Float(Float { is_negative: text.starts_with('-'), ..float }), &[])
}

pub fn is_numeral(ast: &Ast) -> bool {
    ast.number().is_some()
        || matches!(ast.op(), Some(Op::Float(_)))
        || (ast.sort == *ROUNDING && ast.name().starts_with("round"))
}

export! {
    fn Z3_mk_numeral(c, text: Bytes, sort: Sort) -> Ast { parsed(c, text.text().trim(), sort)? }
    fn Z3_mk_int(c, number: i32, sort: Sort) -> Ast { c.small(number.into(), sort)? }
    fn Z3_mk_unsigned_int(c, number: u32, sort: Sort) -> Ast { c.small(number.into(), sort)? }
    fn Z3_mk_int64(c, number: i64, sort: Sort) -> Ast { c.small(number, sort)? }
    fn Z3_mk_unsigned_int64(c, number: u64, sort: Sort) -> Ast { c.numeral(&Int::from(number).into(), sort)? }
    fn Z3_mk_real(c, above: i32, below: i32) -> Ast { c.literal(Value::Real(Rational::new(above, below)?))? }
    fn Z3_mk_real_int64(c, above: i64, below: i64) -> Ast {
        c.literal(Value::Real(Rational::new(above, below)?))?
    }
    fn Z3_mk_bv_numeral(c, count: u32, bits: Vec<u8> [count]) -> Ast {
        let digits = String::from_iter(bits.iter().rev().map(|&bit| if bit == 0 { '0' } else { '1' }));
        c.numeral(&Int::parse(&digits, 2).unwrap_or_default().into(), sort::bits(count)?)?
    }

    fn Z3_is_numeral_ast(_c, ast: Any) -> bool { is_numeral(&ast.0) }
    /// A real in a model is always rational.
    fn Z3_is_algebraic_number(_c, _ast: Any) -> bool { false }
    fn Z3_get_numeral_string(_c, ast: Ast) -> String {
        let is_mode = ast.sort == *ROUNDING && is_numeral(&ast);
        if is_mode { ast.name().into() } else { outer_ratio(&ratio(&ast)?).to_string() }
    }
    fn Z3_get_numeral_binary_string(_c, ast: Ast) -> String {
        let natural = Some(ratio(&ast)?).filter(|number| *number.denominator() == 1 && *number >= Ratio::ZERO);
        natural.ok_or_else(|| expected("a natural number"))?.numerator().to_radix(2)
    }
    fn Z3_get_numeral_decimal_string(_c, ast: Ast, places: u32) -> String {
        let (digits, is_exact) = outer_ratio(&ratio(&ast)?).decimal(places as usize);
        digits + if is_exact { "" } else { "?" }
    }
    fn Z3_get_numeral_double(_c, ast: Ast) -> f64 {
        let (digits, is_exact) = outer_ratio(&ratio(&ast)?).decimal(DOUBLE_PLACES);
        (digits + if is_exact { "" } else { "1" }).parse().map_err(|_| expected("a numeral"))?
    }
    fn Z3_get_numerator(c, ast: Ast) -> Ast { c.integer(outer(ratio(&ast)?.numerator())) }
    fn Z3_get_denominator(c, ast: Ast) -> Ast { c.integer(outer(ratio(&ast)?.denominator())) }
    fn Z3_get_numeral_int(c, ast: Ast, place: Out<i32>) -> bool { read(c, &ast, &place)? }
    fn Z3_get_numeral_uint(c, ast: Ast, place: Out<u32>) -> bool { read(c, &ast, &place)? }
    fn Z3_get_numeral_int64(c, ast: Ast, place: Out<i64>) -> bool { read(c, &ast, &place)? }
    fn Z3_get_numeral_uint64(c, ast: Ast, place: Out<u64>) -> bool { read(c, &ast, &place)? }
    fn Z3_get_numeral_small(c, ast: Ast, above: Out<i64>, below: Out<i64>) -> bool {
        read_fraction(c, &ast, [above, below])?
    }
    fn Z3_get_numeral_rational_int64(c, ast: Ast, above: Out<i64>, below: Out<i64>) -> bool {
        read_fraction(c, &ast, [above, below])?
    }
}
