//! Bit-vectors.

use base::Int;

use super::sorts::width;
use crate::ast::Ast;
use crate::context::Context;
use crate::error::Result;
use crate::numbers::outer;

operators! {
    Z3_mk_bvnot(a) = "bvnot";
    Z3_mk_bvneg(a) = "bvneg";
    Z3_mk_bvredand(a) = "bvredand";
    Z3_mk_bvredor(a) = "bvredor";
    Z3_mk_bvand(a, b) = "bvand";
    Z3_mk_bvor(a, b) = "bvor";
    Z3_mk_bvxor(a, b) = "bvxor";
    Z3_mk_bvnand(a, b) = "bvnand";
    Z3_mk_bvnor(a, b) = "bvnor";
    Z3_mk_bvxnor(a, b) = "bvxnor";
    Z3_mk_bvadd(a, b) = "bvadd";
    Z3_mk_bvsub(a, b) = "bvsub";
    Z3_mk_bvmul(a, b) = "bvmul";
    Z3_mk_bvudiv(a, b) = "bvudiv";
    Z3_mk_bvsdiv(a, b) = "bvsdiv";
    Z3_mk_bvurem(a, b) = "bvurem";
    Z3_mk_bvsrem(a, b) = "bvsrem";
    Z3_mk_bvsmod(a, b) = "bvsmod";
    Z3_mk_bvult(a, b) = "bvult";
    Z3_mk_bvslt(a, b) = "bvslt";
    Z3_mk_bvule(a, b) = "bvule";
    Z3_mk_bvsle(a, b) = "bvsle";
    Z3_mk_bvuge(a, b) = "bvuge";
    Z3_mk_bvsge(a, b) = "bvsge";
    Z3_mk_bvugt(a, b) = "bvugt";
    Z3_mk_bvsgt(a, b) = "bvsgt";
    Z3_mk_concat(a, b) = "concat";
    Z3_mk_bvshl(a, b) = "bvshl";
    Z3_mk_bvlshr(a, b) = "bvlshr";
    Z3_mk_bvashr(a, b) = "bvashr";
    Z3_mk_ext_rotate_left(a, b) = "ext_rotate_left";
    Z3_mk_ext_rotate_right(a, b) = "ext_rotate_right";
    Z3_mk_bvmul_no_underflow(a, b) = "bvsmul_noudfl";
    Z3_mk_extract[high, low](a) = "extract";
    Z3_mk_sign_ext[bits](a) = "sign_extend";
    Z3_mk_zero_ext[bits](a) = "zero_extend";
    Z3_mk_repeat[count](a) = "repeat";
    Z3_mk_bit2bool[bit](a) = "bit2bool";
    Z3_mk_rotate_left[bits](a) = "rotate_left";
    Z3_mk_rotate_right[bits](a) = "rotate_right";
    Z3_mk_int2bv[bits](a) = "int_to_bv";
}

fn is_negative(c: &Context, a: &Ast) -> Result<Ast> {
    c.binary("bvslt", a, &c.small(0, a.sort)?)
}

fn is_positive(c: &Context, a: &Ast) -> Result<Ast> {
    c.binary("bvslt", &c.small(0, a.sort)?, a)
}

fn is_least(c: &Context, a: &Ast) -> Result<Ast> {
    let top = c.small(i64::from(width(a.sort)?) - 1, a.sort)?;
    c.binary("=", a, &c.binary("bvshl", &c.small(1, a.sort)?, &top)?)
}

fn both_imply(c: &Context, premises: [Ast; 2], conclusion: &Ast) -> Result<Ast> {
    c.binary("=>", &c.named("and", &premises)?, conclusion)
}

export! {
    fn Z3_mk_bv2int(c, a: Ast, is_signed: bool) -> Ast {
        let unsigned = c.unary("ubv_to_int", &a)?;
        if !is_signed {
            return Ok(unsigned);
        }
        let modulus = c.integer(outer(&Int::power_of_two(width(a.sort)? as usize)));
        c.ite(&is_negative(c, &a)?, &c.binary("-", &unsigned, &modulus)?, &unsigned)?
    }
    fn Z3_mk_bvadd_no_overflow(c, a: Ast, b: Ast, is_signed: bool) -> Ast {
        if is_signed {
            let sum = c.binary("bvadd", &a, &b)?;
            return both_imply(c, [is_positive(c, &a)?, is_positive(c, &b)?], &is_positive(c, &sum)?);
        }
        let top = width(a.sort)?;
        let [a, b] = [a, b].map(|summand| c.indexed("zero_extend", &[1], &[summand]));
        let sum = c.binary("bvadd", &a?, &b?)?;
        let carry = c.indexed("extract", &[top, top], &[sum])?;
        c.binary("=", &carry, &c.small(0, carry.sort)?)?
    }
    fn Z3_mk_bvadd_no_underflow(c, a: Ast, b: Ast) -> Ast {
        both_imply(c, [is_negative(c, &a)?, is_negative(c, &b)?], &is_negative(c, &c.binary("bvadd", &a, &b)?)?)?
    }
    fn Z3_mk_bvsub_no_overflow(c, a: Ast, b: Ast) -> Ast {
        let difference = c.binary("bvsub", &a, &b)?;
        both_imply(c, [c.not(&is_negative(c, &a)?)?, is_negative(c, &b)?], &is_positive(c, &difference)?)?
    }
    fn Z3_mk_bvsub_no_underflow(c, a: Ast, b: Ast, is_signed: bool) -> Ast {
        if !is_signed {
            return c.binary("bvule", &b, &a);
        }
        both_imply(c, [is_negative(c, &a)?, is_positive(c, &b)?], &is_negative(c, &c.binary("bvsub", &a, &b)?)?)?
    }
    fn Z3_mk_bvsdiv_no_overflow(c, a: Ast, b: Ast) -> Ast {
        c.not(&c.binary("and", &is_least(c, &a)?, &c.binary("=", &b, &c.small(-1, a.sort)?)?)?)?
    }
    fn Z3_mk_bvneg_no_overflow(c, a: Ast) -> Ast { c.not(&is_least(c, &a)?)? }
    fn Z3_mk_bvmul_no_overflow(c, a: Ast, b: Ast, is_signed: bool) -> Ast {
        c.binary(if is_signed { "bvsmul_noovfl" } else { "bvumul_noovfl" }, &a, &b)?
    }
}
