//! The integer view: bit-vector arithmetic as linear arithmetic with explicit wrap-around.
//!
//! Invariant: the *residue* of a term is congruent to its value modulo `2^width`. Sums and multiples work on
//! residues. Only an operator that needs the value itself wraps, and not even that if the residue's range lies
//! within one period. Any term that is not arithmetic is the integer unknown `ubv_to_int(term)`.

use base::Int;
use term::{Op, TermId};

use super::{Preference, modulus, width};
use crate::linear::Linear;
use crate::rewrite::Rewriter;

/// A longer residue is wrapped, which makes it one summand, so that a chain of sums takes linear time.
const MAX_SUMMANDS: usize = 64;
/// How far below a term the search for its zero bits goes.
const SUPPORT_DEPTH: u32 = 24;

impl Rewriter {
    /// Whether the residue of `term` is a formula in the values of its arguments.
    pub(super) fn is_arithmetic(&mut self, term: TermId) -> bool {
        match (self.terms.op(term), &self.args(term)[..]) {
            (Op::Bv(..) | Op::IntToBv(_), _) => true,
            _ if self.words.preference == Preference::Bits => false,
            (Op::Ite | Op::BvNot | Op::BvNeg | Op::BvAdd | Op::BvSub, _) => true,
            (Op::BvConcat | Op::BvExtract(..) | Op::BvZeroExtend(_) | Op::BvSignExtend(_), _) => true,
            (Op::BvMul | Op::BvUdiv | Op::BvUrem, _) if self.words.preference == Preference::Integers => true,
            (Op::BvMul, &[_, factor]) => self.is_constant(factor),
            (Op::BvUdiv | Op::BvUrem | Op::BvSdiv | Op::BvSrem | Op::BvSmod, &[_, divisor]) => {
                self.terms.as_bit_vector(divisor).is_some_and(Int::is_positive)
            }
            (Op::BvOr | Op::BvXor, &[a, b]) => {
                (self.support(a, SUPPORT_DEPTH) & self.support(b, SUPPORT_DEPTH)).is_zero()
            }
            _ => false,
        }
    }

    /// The bits of `term` that may be set. The answer for a term never changes.
    fn support(&mut self, term: TermId, depth: u32) -> Int {
        if let Some(known) = self.terms.as_bit_vector(term).or(self.words.supports.get(&term)) {
            return known.clone();
        }
        let all = modulus(width(&self.terms, term)) - 1;
        let support = match (self.terms.op(term), &self.args(term)[..]) {
            _ if depth == 0 => all,
            (Op::BvOr | Op::BvXor, &[a, b]) => self.support(a, depth - 1) | self.support(b, depth - 1),
            (Op::BvConcat, &[high, low]) => {
                let shift = width(&self.terms, low) as usize;
                &self.support(high, depth - 1) << shift | self.support(low, depth - 1)
            }
            (Op::BvMul, &[a, k])
                if let Some(k) = self.terms.as_bit_vector(k).filter(|k| (*k & (*k - 1)).is_zero()) =>
            {
                (k.clone() * self.support(a, depth - 1)) & all
            }
            _ => all,
        };
        self.words.supports.insert(term, support.clone());
        support
    }

    /// `ubv_to_int(a)` or `sbv_to_int(a)`
    pub fn integer_value(&mut self, op: Op, a: TermId) -> TermId {
        let value = if op == Op::UbvToInt { self.unsigned_value(a) } else { self.signed_value(a) };
        self.sum(&value)
    }

    /// An equation or comparison of bit-vectors, as one of integers.
    pub(super) fn integer_atom(&mut self, atom: TermId) -> TermId {
        let (op, args) = (self.terms.op(atom), self.args(atom));
        let [a, b] = [args[0], args[1]]
            .map(|side| if op == Op::BvSlt { self.signed_value(side) } else { self.unsigned_value(side) });
        if op == Op::Eq { self.same(&a, &b) } else { self.less(&a, &b) }
    }

    pub(super) fn unsigned_value(&mut self, term: TermId) -> Linear {
        let residue = self.residue(term);
        self.divided(Op::Mod, &residue, &modulus(width(&self.terms, term)))
    }

    fn signed_value(&mut self, term: TermId) -> Linear {
        let width = width(&self.terms, term);
        let (period, half) = (modulus(width), Linear::constant(modulus(width - 1)));
        let raised = self.residue(term) + &half;
        if let Some(turns) = self.fixed_quotient(&raised, &period) {
            return raised - half - Linear::constant(turns * period);
        }
        let value = self.unsigned_value(term);
        let is_negative = self.at_most(&half, &value);
        value - self.choice(is_negative, &Linear::constant(1), &Linear::default()).scaled(&period)
    }

    /// The quotient by a positive `divisor`, if ranges leave only one.
    fn fixed_quotient(&mut self, form: &Linear, divisor: &Int) -> Option<Int> {
        let range = self.range(form);
        let low = range.low?.div_euclid(divisor);
        (low == range.high?.div_euclid(divisor)).then_some(low)
    }

    /// `div` or `mod` by a positive constant.
    fn divided(&mut self, op: Op, form: &Linear, divisor: &Int) -> Linear {
        match self.fixed_quotient(form, divisor) {
            Some(quotient) if op == Op::Div => Linear::constant(quotient),
            Some(quotient) => form - Linear::constant(quotient * divisor),
            None => {
                let args = [self.sum(form), self.terms.int(divisor.clone())];
                let result = self.apply(op, &args);
                self.linear(result)
            }
        }
    }

    fn choice(&mut self, condition: TermId, then: &Linear, otherwise: &Linear) -> Linear {
        let (then, otherwise) = (self.sum(then), self.sum(otherwise));
        let choice = self.ite(condition, then, otherwise);
        self.linear(choice)
    }

    fn residue(&mut self, root: TermId) -> Linear {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            if self.words.residues.contains_key(&term) {
                pending.pop();
                continue;
            }
            let (waiting, width) = (pending.len(), width(&self.terms, term));
            let residue = if self.is_arithmetic(term) {
                pending.extend(
                    super::operands(&self.terms, term).filter(|a| !self.words.residues.contains_key(a)),
                );
                if pending.len() > waiting {
                    continue;
                }
                let residue = self.translate(term);
                self.reduced(residue, width)
            } else {
                let unknown = self.terms.app(Op::UbvToInt, &[term]);
                self.linear(unknown)
            };
            self.owe((8 + residue.summands.len()) * (1 + width as usize / 64));
            self.words.residues.insert(term, residue);
        }
        self.words.residues[&root].clone()
    }

    /// A congruent form with coefficients of the least size.
    fn reduced(&mut self, mut form: Linear, width: u32) -> Linear {
        let (period, offset) = (modulus(width), modulus(width - 1) - 1);
        let least = |value: &Int| (value + &offset).rem_euclid(&period) - &offset;
        form.constant = least(&form.constant);
        form.summands.iter_mut().for_each(|summand| summand.1 = least(&summand.1));
        form.summands.retain(|summand| !summand.1.is_zero());
        if form.summands.len() <= MAX_SUMMANDS {
            return form;
        }
        let args = [self.sum(&form), self.terms.int(period)];
        let wrapped = self.terms.app(Op::Mod, &args);
        self.linear(wrapped)
    }

    /// The residue of an arithmetic term whose operands have theirs.
    fn translate(&mut self, term: TermId) -> Linear {
        match (self.terms.op(term), &self.args(term)[..]) {
            (Op::IntToBv(_), &[n]) => self.linear(n),
            (Op::Ite, &[condition, then, otherwise]) => {
                let (then, otherwise) = (self.unsigned_value(then), self.unsigned_value(otherwise));
                self.choice(condition, &then, &otherwise)
            }
            (Op::BvNot, &[a]) => -&self.residue(a) - 1,
            (Op::BvNeg, &[a]) => -&self.residue(a),
            (Op::BvAdd | Op::BvOr | Op::BvXor, &[a, b]) => self.residue(a) + self.residue(b),
            (Op::BvSub, &[a, b]) => self.residue(a) - self.residue(b),
            (Op::BvMul, &[a, k]) if self.is_constant(k) => self.residue(a).scaled(&self.residue(k).constant),
            (Op::BvMul, &[a, b]) => self.nonlinear(Op::Mul, a, b),
            (Op::BvConcat, &[high, low]) => {
                self.unsigned_value(high).scaled(&modulus(width(&self.terms, low))) + self.unsigned_value(low)
            }
            (Op::BvExtract(_, 0), &[a]) => self.residue(a),
            (Op::BvExtract(_, low), &[a]) => {
                let value = self.unsigned_value(a);
                self.divided(Op::Div, &value, &modulus(low))
            }
            (Op::BvZeroExtend(_), &[a]) => self.unsigned_value(a),
            (Op::BvSignExtend(_), &[a]) => self.signed_value(a),
            (op @ (Op::BvUdiv | Op::BvUrem), &[a, b])
                if !self.terms.as_bit_vector(b).is_some_and(Int::is_positive) =>
            {
                let divisor = self.unsigned_value(b);
                let by_zero = if op == Op::BvUdiv { Linear::constant(-1) } else { self.residue(a) };
                let result = self.nonlinear(if op == Op::BvUdiv { Op::Div } else { Op::Mod }, a, b);
                let is_zero = self.is_zero(divisor);
                self.choice(is_zero, &by_zero, &result)
            }
            (op @ (Op::BvUdiv | Op::BvUrem), &[a, k]) => {
                let (value, k) = (self.unsigned_value(a), self.unsigned_value(k).constant);
                self.divided(if op == Op::BvUdiv { Op::Div } else { Op::Mod }, &value, &k)
            }
            (op, &[a, k]) => self.signed_division(op, a, k),
            _ => Linear::constant(self.terms.as_bit_vector(term).cloned().unwrap_or_default()),
        }
    }

    /// The integer operator `op` on the unsigned values of two terms.
    fn nonlinear(&mut self, op: Op, a: TermId, b: TermId) -> Linear {
        let args = [a, b].map(|operand| self.integer_value(Op::UbvToInt, operand));
        let result = self.apply(op, &args);
        self.linear(result)
    }

    /// `bvsdiv`, `bvsrem` or `bvsmod` by a constant other than zero.
    fn signed_division(&mut self, op: Op, a: TermId, k: TermId) -> Linear {
        let (value, k) = (self.signed_value(a), self.signed_value(k).constant);
        let (size, sign) = (k.abs(), Int::small(if k.is_negative() { -1 } else { 1 }));
        if op == Op::BvSmod {
            return self.divided(Op::Mod, &value.scaled(&sign), &size).scaled(&sign);
        }
        let part = if op == Op::BvSdiv { Op::Div } else { Op::Mod };
        let (above, below) = (self.divided(part, &value, &size), self.divided(part, &-&value, &size));
        let is_natural = self.non_negative(value);
        let truncated = self.choice(is_natural, &above, &-&below);
        if op == Op::BvSdiv { truncated.scaled(&sign) } else { truncated }
    }
}
