//! Word-level rewrites.
//!
//! Shifts and masks by constants become products, extracts and concatenations, which both views handle well.
//! Every rule is optional: a circuit can be built for any operator.

use base::Int;
use term::{Op, TermId};

use super::{modulus, width};
use crate::rewrite::{Rewrite, Rewriter};
use crate::rule::Rule;

/// A mask with more runs of equal bits than this is a bit pattern rather than a field or an alignment.
const MAX_RUNS: usize = 3;
/// A longer sum is converted as a whole, which takes one link instead of one for each summand.
const MAX_CONVERTED: usize = 8;

impl Rewriter {
    /// Rewrites a bit-vector operator, or an equation between bit-vectors.
    pub fn rewrite_bit_vector(&mut self, op: Op, args: &[TermId]) -> Rewrite {
        let rank = |term| (self.is_constant(term), term);
        match (op, args) {
            (Op::BvAdd | Op::BvMul | Op::BvAnd | Op::BvOr | Op::BvXor, &[a, b]) if rank(a) > rank(b) => {
                Some((Rule::OrderOperands, self.apply(op, &[b, a])))
            }
            (Op::BvAdd | Op::BvSub, &[a, b]) => {
                self.gather_constants(op, a, b).or_else(|| self.rewrite_ring(op, args))
            }
            (Op::BvMul | Op::BvNeg | Op::BvNot, _) => self.rewrite_ring(op, args),
            (Op::BvAnd | Op::BvOr | Op::BvXor, &[a, b]) => {
                self.repeated_operand(op, a, b).or_else(|| self.mask(op, a, b))
            }
            (Op::BvShl | Op::BvLshr | Op::BvAshr, &[a, by]) => self.shift(op, a, by),
            (Op::BvUdiv | Op::BvUrem, &[a, b]) => self.divide_by_power(op, a, b),
            (Op::BvZeroExtend(bits), &[a]) => Some((Rule::ExtendAsConcat, self.padded(a, bits))),
            (Op::BvExtract(high, low), &[a]) => self.rewrite_extract(a, high, low),
            (Op::BvConcat, &[high, low]) => self.join_extracts(high, low),
            (Op::BvUlt | Op::BvSlt, &[a, b]) if a == b => Some((Rule::StrictOrder, TermId::FALSE)),
            (Op::BvUlt | Op::BvSlt, &[a, b]) => self.lift_ite(op, a, b),
            (Op::Eq, &[a, b]) => self
                .lift_ite(op, a, b)
                .or_else(|| self.split_equation(a, b))
                .or_else(|| self.split_equation(b, a))
                .or_else(|| self.rewrite_ring_equation(a, b)),
            (Op::IntToBv(bits), &[n]) => self.round_trip(n, bits).or_else(|| self.convert_summands(n, bits)),
            _ => None,
        }
    }

    /// The `count` bits of `a` from `low` up.
    fn field(&mut self, a: TermId, low: u32, count: u32) -> TermId {
        self.apply(Op::BvExtract(low + count - 1, low), &[a])
    }

    /// `a` below `zeros` zero bits.
    fn padded(&mut self, a: TermId, zeros: u32) -> TermId {
        if zeros == 0 {
            return a;
        }
        let zeros = self.terms.bit_vector(&Int::ZERO, zeros);
        self.apply(Op::BvConcat, &[zeros, a])
    }

    /// `(t + j) ± k` is `t + (j ± k)`.
    fn gather_constants(&mut self, op: Op, a: TermId, b: TermId) -> Rewrite {
        let k = self.terms.as_bit_vector(b)?;
        let k = if op == Op::BvSub { -k } else { k.clone() };
        let (rest, total) = match self.matches(a, Op::BvAdd) {
            Some([rest, j]) if let Some(j) = self.terms.as_bit_vector(j) => (rest, j + k),
            _ if op == Op::BvSub => (a, k),
            _ => return None,
        };
        let total = self.terms.bit_vector(&total, width(&self.terms, a));
        Some((Rule::GatherConstants, self.apply(Op::BvAdd, &[rest, total])))
    }

    /// A bitwise operator on `a` and `a`, or on `a` and its complement.
    fn repeated_operand(&mut self, op: Op, a: TermId, b: TermId) -> Rewrite {
        let fill = match op {
            Op::BvXor if a == b => 0,
            _ if a == b => return Some((Rule::RepeatedOperand, a)),
            _ if self.matches(b, Op::BvNot) != Some([a]) => return None,
            Op::BvAnd => 0,
            _ => -1,
        };
        Some((Rule::RepeatedOperand, self.terms.bit_vector(&Int::small(fill), width(&self.terms, a))))
    }

    /// Each run of equal bits in a mask keeps, fills or inverts a field.
    fn mask(&mut self, op: Op, a: TermId, mask: TermId) -> Rewrite {
        let (mask, width) = (self.terms.as_bit_vector(mask)?.clone(), width(&self.terms, a));
        self.owe(width as usize / 8);
        let is_edge = |&at: &u32| at == width || mask.bit(at as usize) != mask.bit(at as usize - 1);
        let ends: Vec<u32> = (1..=width).filter(is_edge).take(MAX_RUNS + 1).collect();
        if ends.len() > MAX_RUNS {
            return None;
        }
        let (mut result, mut start) = (None, 0);
        for end in ends {
            let field = self.field(a, start, end - start);
            let part = match (op, mask.bit(start as usize)) {
                (Op::BvAnd, false) => self.terms.bit_vector(&Int::ZERO, end - start),
                (Op::BvOr, true) => self.terms.bit_vector(&Int::small(-1), end - start),
                (Op::BvXor, true) => self.apply(Op::BvNot, &[field]),
                _ => field,
            };
            result = Some(result.map_or(part, |low| self.apply(Op::BvConcat, &[part, low])));
            start = end;
        }
        Some((Rule::MaskAsFields, result?))
    }

    /// A constant shift to the left is a product, and one to the right extends the upper bits.
    fn shift(&mut self, op: Op, a: TermId, by: TermId) -> Rewrite {
        let width = width(&self.terms, a);
        let most = if op == Op::BvAshr { width - 1 } else { width };
        let by = self.terms.as_bit_vector(by)?.to_u32().map_or(most, |by| by.min(most));
        let result = if by == 0 {
            a
        } else if op == Op::BvShl || by == width {
            let factor = self.terms.bit_vector(&modulus(by), width);
            self.apply(Op::BvMul, &[a, factor])
        } else {
            let kept = self.field(a, by, width - by);
            if op == Op::BvLshr { self.padded(kept, by) } else { self.apply(Op::BvSignExtend(by), &[kept]) }
        };
        Some((Rule::ConstantShift, result))
    }

    /// The quotient by `2^k` is a shift, and the remainder a mask.
    fn divide_by_power(&mut self, op: Op, a: TermId, b: TermId) -> Rewrite {
        let divisor = self.terms.as_bit_vector(b).filter(|k| k.is_positive() && (*k & (*k - 1)).is_zero())?;
        let (op, operand) = if op == Op::BvUdiv {
            (Op::BvLshr, (divisor.bit_len() - 1).into())
        } else {
            (Op::BvAnd, divisor - 1)
        };
        let operand = self.terms.bit_vector(&operand, width(&self.terms, a));
        Some((Rule::DivideByPower, self.apply(op, &[a, operand])))
    }

    /// An extract goes to the parts that its bits come from.
    fn rewrite_extract(&mut self, a: TermId, high: u32, low: u32) -> Rewrite {
        let count = high - low + 1;
        let result = match (self.terms.op(a), &self.args(a)[..]) {
            _ if count == width(&self.terms, a) => a,
            (Op::BvExtract(_, offset), &[inner]) => self.field(inner, offset + low, count),
            (Op::BvSignExtend(_), &[inner]) if high < width(&self.terms, inner) => {
                self.field(inner, low, count)
            }
            (Op::BvConcat, &[upper, lower]) => match width(&self.terms, lower) {
                cut if high < cut => self.field(lower, low, count),
                cut if low >= cut => self.field(upper, low - cut, count),
                cut => {
                    let parts = [self.field(upper, 0, high - cut + 1), self.field(lower, low, cut - low)];
                    self.apply(Op::BvConcat, &parts)
                }
            },
            _ => return None,
        };
        Some((Rule::NarrowExtract, result))
    }

    /// Neighbouring fields of one term are one field.
    fn join_extracts(&mut self, upper: TermId, lower: TermId) -> Rewrite {
        let (Op::BvExtract(high, cut), Op::BvExtract(below, low)) =
            (self.terms.op(upper), self.terms.op(lower))
        else {
            return None;
        };
        let source = self.terms.args(upper)[0];
        (below + 1 == cut && self.terms.args(lower) == [source])
            .then(|| (Rule::JoinExtracts, self.field(source, low, high - low + 1)))
    }

    /// A concatenation with a constant part equals a constant part by part.
    fn split_equation(&mut self, joined: TermId, constant: TermId) -> Rewrite {
        let [upper, lower] = self.matches(joined, Op::BvConcat)?;
        if !self.is_constant(constant) || !(self.is_constant(upper) || self.is_constant(lower)) {
            return None;
        }
        let parts = [(upper, width(&self.terms, lower)), (lower, 0)].map(|(part, low)| {
            let field = self.field(constant, low, width(&self.terms, part));
            self.eq(part, field)
        });
        Some((Rule::SplitConcat, self.and(parts)))
    }

    /// The bits of a sum are the sum of the bits, so that circuits know how `n` and `n + 1` are related.
    fn convert_summands(&mut self, n: TermId, bits: u32) -> Rewrite {
        let form = self.linear(n);
        if form.summands.len() > MAX_CONVERTED || form.summands.first()?.0 == n {
            return None;
        }
        let mut sum = self.terms.bit_vector(&Int::ZERO, bits);
        for (atom, factor) in &form.summands {
            let factors = [self.apply(Op::IntToBv(bits), &[*atom]), self.terms.bit_vector(factor, bits)];
            let multiple = self.apply(Op::BvMul, &factors);
            sum = self.apply(Op::BvAdd, &[sum, multiple]);
        }
        let constant = self.terms.bit_vector(&form.constant, bits);
        Some((Rule::ConvertSummands, self.apply(Op::BvAdd, &[sum, constant])))
    }

    /// The bits of the value of a bit-vector are its own, cut or extended.
    fn round_trip(&mut self, n: TermId, bits: u32) -> Rewrite {
        let [a] = self.matches(n, Op::UbvToInt)?;
        let own = width(&self.terms, a);
        Some((
            Rule::BitsRoundTrip,
            if bits < own { self.field(a, 0, bits) } else { self.padded(a, bits - own) },
        ))
    }
}
