//! The operators on bit-vectors, in integers.

use base::Int;
use term::{Op, Sort};

use super::{Form, Fun, Store, Term};

/// Bitwise operators and shifts by an unknown are spelled bit by bit up to this width.
const WIDEST_BITWISE: u32 = 256;

impl Store {
    /// `integer` modulo `2^width`.
    pub fn bits(&mut self, integer: Term, width: u32) -> Term {
        self.work += u64::from(width) / 8;
        match (self.as_numeral(integer), self.sort(integer)) {
            (Some(value), _) => self.numeral(value.rem_euclid(&Int::power_of_two(width as usize))),
            (_, sort) if sort == Sort::BitVec(width) => integer,
            _ => self.intern(Fun::Bits, Sort::BitVec(width), &[integer]),
        }
    }

    fn power(&mut self, exponent: u32) -> Term {
        self.numeral(Int::power_of_two(exponent as usize))
    }

    /// The `count` bits of `x` from the bit `low` on.
    fn extract(&mut self, x: Term, low: u32, count: u32) -> Form {
        let divisors = [self.power(low), self.power(low + count)];
        let [from, beyond] = divisors.map(|divisor| self.quotient(x, divisor));
        self.form(from) - self.form(beyond).scaled(&Int::power_of_two(count as usize))
    }

    fn is_negative(&mut self, x: Term, width: u32) -> Term {
        self.at_least(&self.form(x), Int::power_of_two(width as usize - 1))
    }

    /// The value of `x` in two's complement.
    fn signed(&mut self, x: Term, width: u32) -> Term {
        let lowered = self.sum(self.form(x) - Form::constant(Int::power_of_two(width as usize)));
        let is_negative = self.is_negative(x, width);
        self.ite(is_negative, lowered, x)
    }

    fn negated_if(&mut self, condition: Term, x: Term, width: u32) -> Term {
        let negated = self.sum(-&self.form(x));
        let negated = self.bits(negated, width);
        self.ite(condition, negated, x)
    }

    /// With a numeral it is the sum of the other's bits under each run of ones.
    fn bitwise_and(&mut self, a: Term, b: Term, width: u32) -> Option<Form> {
        let (a, b) = if self.as_numeral(a).is_some() { (b, a) } else { (a, b) };
        let (mask, mut total, mut low) = (self.as_numeral(b).cloned(), Form::default(), 0);
        if width > WIDEST_BITWISE {
            return None;
        }
        while low < width {
            let (part, count) = match &mask {
                Some(mask) => match (low..width).take_while(|&at| mask.bit(at as usize)).count() as u32 {
                    0 => (Form::default(), 1),
                    count => (self.extract(a, low, count), count),
                },
                None => {
                    let ones = self.extract(a, low, 1) + self.extract(b, low, 1);
                    let (both, one, zero) = (self.at_least(&ones, 2), self.numeral(1), self.numeral(0));
                    let bit = self.ite(both, one, zero);
                    (self.form(bit), 1)
                }
            };
            total.add_scaled(&part, &Int::power_of_two(low as usize));
            low += count;
        }
        Some(total)
    }

    /// `x` times or divided by `2^distance`, with a case for each distance up to the width.
    fn shift(&mut self, x: Term, distance: Term, width: u32, is_left: bool) -> Option<Term> {
        let by = |store: &mut Self, places: u32| {
            let power = store.power(places);
            if is_left { store.product(x, power) } else { store.quotient(x, power) }
        };
        if let Some(places) = self.as_numeral(distance) {
            let places = places.to_u32().map_or(width, |places| places.min(width));
            return Some(by(self, places));
        }
        (width <= WIDEST_BITWISE).then(|| {
            (0..width).rev().fold(by(self, width), |further, places| {
                let (is_here, shifted) = (self.at_most(&self.form(distance), places), by(self, places));
                self.ite(is_here, shifted, further)
            })
        })
    }

    /// `op` on arguments with these widths, or `None` if it stays a free function.
    pub(super) fn bit_vector(&mut self, op: Op, args: &[Term], widths: [u32; 2]) -> Option<Term> {
        let (a, b, width) = (args[0], args[args.len() - 1], widths[0]);
        let (x, y, ones) =
            (self.form(a), self.form(b), Form::constant(Int::power_of_two(width as usize) - 1));
        let exact = match op {
            Op::UbvToInt | Op::BvZeroExtend(_) => x,
            Op::BvNot => ones - x,
            Op::BvConcat => x.scaled(&Int::power_of_two(widths[1] as usize)) + y,
            Op::BvExtract(high, low) => self.extract(a, low, high - low + 1),
            Op::BvAnd => self.bitwise_and(a, b, width)?,
            Op::BvOr => x + y - self.bitwise_and(a, b, width)?,
            Op::BvXor => x + y - self.bitwise_and(a, b, width)?.scaled(&Int::small(2)),
            Op::BvUlt => return Some(self.lt(&x, &y)),
            Op::BvSlt => {
                let (a, b) = (self.signed(a, width), self.signed(b, width));
                return Some(!self.compare(b, a));
            }
            Op::SbvToInt => return Some(self.signed(a, width)),
            Op::IntToBv(width) => return Some(self.bits(a, width)),
            Op::BvSignExtend(more) => {
                let value = self.signed(a, width);
                return Some(self.bits(value, width + more));
            }
            Op::BvUdiv | Op::BvUrem => {
                let (by_zero, ones) = (self.at_most(&y, 0), self.sum(ones));
                let cases =
                    if op == Op::BvUdiv { (ones, self.quotient(a, b)) } else { (a, self.remainder(a, b)) };
                return Some(self.ite(by_zero, cases.0, cases.1));
            }
            Op::BvSdiv | Op::BvSrem | Op::BvSmod => return self.signed_division(op, a, b, width),
            Op::BvLshr => return self.shift(a, b, width, false),
            _ => {
                let unwrapped = match op {
                    Op::BvNeg => self.sum(-&x),
                    Op::BvAdd => self.sum(x + y),
                    Op::BvSub => self.sum(x - y),
                    Op::BvMul => self.product(a, b),
                    Op::BvShl => self.shift(a, b, width, true)?,
                    Op::BvAshr => {
                        let value = self.signed(a, width);
                        self.shift(value, b, width, false)?
                    }
                    _ => return None,
                };
                return Some(self.bits(unwrapped, width));
            }
        };
        Some(self.sum(exact))
    }

    /// As the standard defines them, by the unsigned operators on the absolute values.
    fn signed_division(&mut self, op: Op, a: Term, b: Term, width: u32) -> Option<Term> {
        let signs = [a, b].map(|x| self.is_negative(x, width));
        let sizes = [self.negated_if(signs[0], a, width), self.negated_if(signs[1], b, width)];
        let differ = !self.eq(signs[0], signs[1]);
        if op == Op::BvSdiv {
            let quotient = self.bit_vector(Op::BvUdiv, &sizes, [width; 2])?;
            return Some(self.negated_if(differ, quotient, width));
        }
        let size = self.bit_vector(Op::BvUrem, &sizes, [width; 2])?;
        let remainder = self.negated_if(signs[0], size, width);
        if op == Op::BvSrem {
            return Some(remainder);
        }
        let is_inexact = self.at_least(&self.form(size), 1);
        let (moves, moved) =
            (self.and(&[differ, is_inexact]), self.bit_vector(Op::BvAdd, &[remainder, b], [width; 2])?);
        Some(self.ite(moves, moved, remainder))
    }
}
