//! Drops strings that occur once, in an asserted equation that they only pad.

use base::{Budget, Map, Stop};
use term::{Op, Sort, TermId};

use super::{Preprocessor, is_constant_symbol};
use crate::rewrite::Rewriter;

/// How many terms have each term as an argument. A formula counts as used once.
pub(super) fn count_uses(
    rw: &Rewriter,
    roots: impl Iterator<Item = TermId>,
    budget: &Budget,
) -> Result<Map<TermId, u32>, Stop> {
    let (mut uses, mut pending) = (Map::default(), roots.collect::<Vec<_>>());
    while let Some(term) = pending.pop() {
        budget.charge(1)?;
        let count = uses.entry(term).or_insert(0);
        *count += 1;
        if *count == 1 {
            pending.extend(rw.terms.args(term));
        }
    }
    Ok(uses)
}

impl Preprocessor {
    /// `s = a·w·b` becomes `contains(s, w)` if `a` and `b` occur nowhere else; with only one of them it
    /// becomes an affix test. Returns whether anything changed.
    pub(super) fn drop_unconstrained(
        &mut self,
        rw: &mut Rewriter,
        formulas: &mut [TermId],
        kept: &[TermId],
        budget: &Budget,
    ) -> Result<bool, Stop> {
        if !formulas.iter().any(|&formula| rw.terms.op(formula) == Op::Eq) {
            return Ok(false);
        }
        let (uses, known) = (count_uses(rw, formulas.iter().chain(kept).copied(), budget)?, self.trail.len());
        let once = |term| uses.get(&term) == Some(&1);
        for formula in formulas.iter_mut().filter(|formula| once(**formula)) {
            let Some([a, b]) =
                rw.matches(*formula, Op::Eq).filter(|&[a, _]| rw.terms.sort(a) == Sort::String)
            else {
                continue;
            };
            for (s, padded) in [(a, b), (b, a)].into_iter().filter(|&(_, padded)| once(padded)) {
                let parts = rw.parts(padded);
                let is_padding = |&&part: &&TermId| is_constant_symbol(rw, part) && once(part);
                let front = parts.iter().take_while(is_padding).count();
                let back = parts[front..].iter().rev().take_while(is_padding).count();
                if parts.len() > 1 && front + back > 0 {
                    let middle = rw.concat(&parts[front..parts.len() - back]);
                    *formula = self.unpad(rw, s, &parts[..front], middle, &parts[parts.len() - back..]);
                    break;
                }
            }
        }
        Ok(self.trail.len() > known)
    }

    /// What remains of `s = front·middle·back` once the padding is defined to fit.
    fn unpad(
        &mut self,
        rw: &mut Rewriter,
        s: TermId,
        front: &[TermId],
        middle: TermId,
        back: &[TermId],
    ) -> TermId {
        let (start, condition) = if front.is_empty() {
            (Default::default(), rw.apply(Op::PrefixOf, &[middle, s]))
        } else if back.is_empty() {
            (rw.length(s) - rw.length(middle), rw.apply(Op::SuffixOf, &[middle, s]))
        } else {
            let index = rw.apply(Op::IndexOf, &[s, middle, TermId::ZERO]);
            (rw.linear(index), rw.contains(s, middle))
        };
        let end = &start + rw.length(middle);
        for (padding, text) in [(front, rw.prefix(s, &start)), (back, rw.suffix(s, &end))] {
            for (index, &constant) in padding.iter().enumerate() {
                self.define(constant, if index == 0 { text } else { TermId::EMPTY });
            }
        }
        condition
    }
}
