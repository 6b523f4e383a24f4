//! The circuit of each operator. Bits are listed from the lowest up.

use std::iter::repeat_n;

use base::{Lit, Stop};
use term::Op;

use super::gates::Circuit;
use super::rules;

pub type Bits = Vec<Lit>;

fn complement(a: &[Lit]) -> Bits {
    a.iter().map(|&bit| !bit).collect()
}

fn sign(a: &[Lit]) -> Lit {
    a[a.len() - 1]
}

impl Circuit<'_> {
    /// The bits of `op` on `a` and `b`, where a unary operator ignores `b`. A predicate has one bit.
    pub fn apply(&mut self, op: Op, a: &[Lit], b: &[Lit]) -> Result<Bits, Stop> {
        Ok(match op {
            Op::Eq => {
                let differences = self.bitwise(a, b, Self::xor)?;
                vec![self.all(&complement(&differences))?]
            }
            Op::BvUlt => vec![self.less(a, b)?],
            Op::BvSlt => {
                let [a, b] = [a, b].map(|side| [&side[..side.len() - 1], &[!sign(side)]].concat());
                vec![self.less(&a, &b)?]
            }
            Op::BvNot => complement(a),
            Op::BvAnd => self.bitwise(a, b, Self::and)?,
            Op::BvOr => self.bitwise(a, b, Self::or)?,
            Op::BvXor => self.bitwise(a, b, Self::xor)?,
            Op::BvNeg => self.negate_if(self.one, a)?,
            Op::BvAdd => self.add(a, b, self.zero)?.0,
            Op::BvSub => self.add(a, &complement(b), self.one)?.0,
            Op::BvMul => self.multiply(a, b)?,
            Op::BvUdiv => self.divide(a, b)?.0,
            Op::BvUrem => self.divide(a, b)?.1,
            Op::BvSdiv | Op::BvSrem | Op::BvSmod => self.divide_signed(op, a, b)?,
            Op::BvShl | Op::BvLshr | Op::BvAshr => self.shift(op, a, b)?,
            Op::BvExtract(high, low) => a[low as usize..=high as usize].to_vec(),
            Op::BvZeroExtend(bits) => a.iter().copied().chain(repeat_n(self.zero, bits as usize)).collect(),
            Op::BvSignExtend(bits) => a.iter().copied().chain(repeat_n(sign(a), bits as usize)).collect(),
            _ => unreachable!("{op:?} is not an operator on bit-vectors"),
        })
    }

    fn bitwise(
        &mut self,
        a: &[Lit],
        b: &[Lit],
        gate: impl Fn(&mut Self, Lit, Lit) -> Result<Lit, Stop>,
    ) -> Result<Bits, Stop> {
        self.budget.charge(a.len())?;
        a.iter().zip(b).map(|(&a, &b)| gate(self, a, b)).collect()
    }

    pub fn select(&mut self, condition: Lit, then: &[Lit], otherwise: &[Lit]) -> Result<Bits, Stop> {
        self.bitwise(then, otherwise, |this, a, b| this.choice(condition, a, b))
    }

    fn less(&mut self, a: &[Lit], b: &[Lit]) -> Result<Lit, Stop> {
        a.iter().zip(b).try_fold(self.zero, |below, (&a, &b)| self.majority(!a, b, below))
    }

    /// The sum and the carry out.
    fn add(&mut self, a: &[Lit], b: &[Lit], mut carry: Lit) -> Result<(Bits, Lit), Stop> {
        self.budget.charge(a.len())?;
        let mut sum = Bits::with_capacity(a.len());
        for (&a, &b) in a.iter().zip(b) {
            let half = self.xor(a, b)?;
            sum.push(self.xor(half, carry)?);
            carry = self.majority(a, b, carry)?;
        }
        Ok((sum, carry))
    }

    /// Negation inverts the bits above the lowest one that is set.
    fn negate_if(&mut self, condition: Lit, a: &[Lit]) -> Result<Bits, Stop> {
        let (mut result, mut seen) = (Bits::with_capacity(a.len()), self.zero);
        for &bit in a {
            let flip = self.and(condition, seen)?;
            result.push(self.xor(bit, flip)?);
            seen = self.or(seen, bit)?;
        }
        Ok(result)
    }

    /// Adds a shifted row for each bit of the factor that has more zeros. A constant factor is read in signed
    /// digits, so that a run of ones takes two rows.
    fn multiply(&mut self, a: &[Lit], b: &[Lit]) -> Result<Bits, Stop> {
        let unknowns = |bits: &[Lit]| bits.iter().filter(|&&bit| !self.is_constant(bit)).count();
        let (a, factor) = if (unknowns(a), a) < (unknowns(b), b) { (b, a) } else { (a, b) };
        let (is_constant, width) = (unknowns(factor) == 0, a.len());
        let (mut product, mut carry) = (vec![self.zero; width], false);
        for (at, &bit) in factor.iter().enumerate() {
            let digit = if carry { !bit } else { bit };
            if digit == self.zero {
                continue;
            }
            let run = if carry { 1 } else { 2 };
            carry = is_constant
                && factor.get(at + 1..=at + run).is_some_and(|next| next.iter().all(|&b| b == self.one));
            let row: Bits =
                a[..width - at].iter().map(|&bit| self.and(bit, digit)).collect::<Result<_, _>>()?;
            let (row, borrow) = if carry { (complement(&row), self.one) } else { (row, self.zero) };
            let (sum, _) = self.add(&product[at..], &row, borrow)?;
            product[at..].copy_from_slice(&sum);
        }
        Ok(product)
    }

    /// Long division. A zero divisor always fits, which gives the standard's quotient and remainder.
    fn divide(&mut self, a: &[Lit], b: &[Lit]) -> Result<(Bits, Bits), Stop> {
        let width = a.len();
        // Whether the divisor has no more than so many bits.
        let mut is_within = vec![self.one; width + 1];
        for at in (0..width).rev() {
            is_within[at] = self.and(is_within[at + 1], !b[at])?;
        }
        // A remainder is below a divisor that is not zero, so it has no more bits.
        let divisor_bits = width - b.iter().rev().take_while(|&&bit| bit == self.zero).count();
        let most = if b.contains(&self.one) { divisor_bits } else { width };
        let (mut quotient, mut remainder, negated) = (vec![self.zero; width], Bits::new(), complement(b));
        for at in (0..width).rev() {
            remainder.insert(0, a[at]);
            let (difference, no_borrow) = self.add(&remainder, &negated, self.one)?;
            quotient[at] = self.and(no_borrow, is_within[remainder.len()])?;
            remainder.truncate(most);
            remainder = self.select(quotient[at], &difference, &remainder)?;
        }
        remainder.resize(width, self.zero);
        // The gates imply these bounds, but a search would take very long to find that out.
        let (is_less, has_grown) = (self.less(&remainder, b)?, self.less(a, &remainder)?);
        let exceeds = self.less(a, &quotient)?;
        for clause in [&[is_within[0], is_less][..], &[!has_grown], &[is_within[0], !exceeds]] {
            self.clauses.add_clause(self.build, rules::BoundDivision, clause);
        }
        Ok((quotient, remainder))
    }

    fn divide_signed(&mut self, op: Op, a: &[Lit], b: &[Lit]) -> Result<Bits, Stop> {
        let (dividend, divisor) = (self.negate_if(sign(a), a)?, self.negate_if(sign(b), b)?);
        let ((quotient, size), signs_differ) =
            (self.divide(&dividend, &divisor)?, self.xor(sign(a), sign(b))?);
        if op == Op::BvSdiv {
            return self.negate_if(signs_differ, &quotient);
        }
        let remainder = self.negate_if(sign(a), &size)?;
        if op == Op::BvSrem {
            return Ok(remainder);
        }
        let is_exact = self.all(&complement(&size))?;
        let (crosses, (moved, _)) = (self.and(signs_differ, !is_exact)?, self.add(&remainder, b, self.zero)?);
        self.select(crosses, &moved, &remainder)
    }

    /// One stage for each bit of the distance that is worth less than the width. Any other shifts all out.
    fn shift(&mut self, op: Op, a: &[Lit], by: &[Lit]) -> Result<Bits, Stop> {
        let (width, fill) = (a.len(), if op == Op::BvAshr { sign(a) } else { self.zero });
        let (near, far) = by.split_at(width.next_power_of_two().ilog2() as usize);
        let mut result = a.to_vec();
        for (stage, &bit) in near.iter().enumerate() {
            let (filling, distance) = (vec![fill; 1 << stage], 1 << stage);
            let parts = if op == Op::BvShl {
                [&filling, &result[..width - distance]]
            } else {
                [&result[distance..], &filling]
            };
            result = self.select(bit, &parts.concat(), &result)?;
        }
        let is_near = self.all(&complement(far))?;
        self.select(is_near, &result, &vec![fill; width])
    }
}
