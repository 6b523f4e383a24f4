//! Decides a comparison from the mere length of a numeral in it, where the value is too large to compute.
//!
//! A numeral of `d` significant digits is at least `10^(d−1)`. If all such numerals of a linear comparison pull the
//! same way, and one outweighs the rest of the sum, that gives the sign.

use std::cmp::Ordering;

use base::Int;
use term::{Op, TermId, Value};

use super::{Evaluator, Task};
use crate::Error;
use crate::strings::significant_digits;

/// A numeral up to this length is simply converted.
const SHORT_NUMERAL: i64 = 1 << 12;
/// A sum that shares its parts is taken apart for this many steps.
const MOST_SUMMANDS: usize = 1 << 12;
/// How many such comparisons may wait for one another.
const DEEPEST: usize = 8;

impl Evaluator<'_> {
    /// `to_int` is about to be applied to the top operand. If the comparison around it can be decided without, this
    /// does so and returns true. The tasks below `outer` are not its to touch.
    pub(super) fn compare_by_length(&mut self, outer: usize) -> Result<bool, Error> {
        let is_long =
            self.operands.last().and_then(|top| top.as_str()).is_some_and(|s| s.len() > SHORT_NUMERAL);
        if !is_long || self.estimates == DEEPEST {
            return Ok(false);
        }
        let Some((comparison, place, operands)) = self.waiting_comparison(outer) else { return Ok(false) };
        self.estimates += 1;
        let order = self.order(comparison);
        self.estimates -= 1;
        let Some(order) = order? else { return Ok(false) };
        let truth = Value::Bool(order.is_lt() && self.terms.op(comparison) != Op::Eq);
        self.tasks.truncate(place);
        self.operands.truncate(self.operands.len() - operands);
        self.operands.push(truth.into());
        self.tasks.push(Task::Remember(comparison));
        Ok(true)
    }

    /// The comparison that only sums and products separate from the top operand, its place among the tasks, and the
    /// number of operands that have been pushed for it.
    fn waiting_comparison(&self, outer: usize) -> Option<(TermId, usize, usize)> {
        let (mut operands, mut unvisited) = (1, 0);
        for (place, task) in self.tasks.iter().enumerate().skip(outer).rev().take(MOST_SUMMANDS) {
            match *task {
                Task::Visit(_) => unvisited += 1,
                Task::Apply(term, count) => {
                    operands += count - std::mem::take(&mut unvisited) - 1;
                    match self.terms.op(term) {
                        Op::Le | Op::Lt | Op::Eq if count == 2 => return Some((term, place, operands)),
                        Op::Add | Op::Neg | Op::Mul => {}
                        _ => return None,
                    }
                }
                _ => return None,
            }
        }
        None
    }

    /// How the sides of `comparison` are ordered, if a long numeral keeps them apart.
    fn order(&mut self, comparison: TermId) -> Result<Option<Ordering>, Error> {
        let (terms, mut rest, mut pulls) = (self.terms, Int::ZERO, Vec::new());
        let mut pending = Vec::from_iter(terms.args(comparison).iter().copied().zip([Int::ONE, -Int::ONE]));
        for _ in 0..MOST_SUMMANDS {
            let Some((term, factor)) = pending.pop() else { break };
            self.budget.charge(4 + (rest.bit_len() + factor.bit_len()) / 256)?;
            match (terms.op(term), terms.args(term)) {
                (Op::Add, args) => pending.extend(args.iter().map(|&arg| (arg, factor.clone()))),
                (Op::Neg, &[arg]) => pending.push((arg, -factor)),
                (Op::Mul, &[a, b])
                    if let Some((scale, arg)) =
                        [(a, b), (b, a)].into_iter().find_map(|(a, b)| Some((self.coefficient(a)?, b))) =>
                {
                    pending.push((arg, factor * scale))
                }
                (Op::ToInt, &[s])
                    if let Value::Str(text) = self.value(s)?
                        && let Some(digits) = significant_digits(&text, self.budget)?
                        && digits.len() > SHORT_NUMERAL =>
                {
                    pulls.extend((!factor.is_zero()).then(|| (factor.cmp(&Int::ZERO), digits.len())))
                }
                _ => {
                    rest += factor * self.operand(term)?.as_int().ok_or_else(|| Error::undefined(Op::Add))?
                }
            }
        }
        // `10^(d−1)` has more than `3·(d−1)` bits.
        let outweighs = |digits: &Int| (digits - 1) * 3 >= Int::from(rest.bit_len() + 1);
        let decisive = pulls.iter().find(|pull| outweighs(&pull.1)).map(|pull| pull.0);
        Ok(decisive.filter(|&way| pending.is_empty() && pulls.iter().all(|pull| pull.0 == way)))
    }

    fn coefficient(&self, term: TermId) -> Option<Int> {
        match (self.terms.op(term), self.terms.args(term)) {
            (Op::Neg, &[size]) => self.terms.as_int(size).map(|size| -size),
            _ => self.terms.as_int(term).cloned(),
        }
    }
}
