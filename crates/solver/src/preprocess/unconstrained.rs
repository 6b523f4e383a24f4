//! Drops strings that occur once, in an asserted equation that they only pad.

use base::{Budget, Map, Set, Stop};
use normal::{Builder, Step};
use term::{Op, Sort, TermId};

use super::{Preprocessor, is_constant_symbol, rules};

/// How many terms have each term as an argument. A formula counts as used once.
pub(super) fn count_uses(
    build: &Builder,
    roots: impl Iterator<Item = TermId>,
    budget: &Budget,
) -> Result<Map<TermId, u32>, Stop> {
    let (mut uses, mut pending) = (Map::default(), roots.collect::<Vec<_>>());
    while let Some(term) = pending.pop() {
        budget.charge(1)?;
        let count = uses.entry(term).or_insert(0);
        *count += 1;
        if *count == 1 {
            pending.extend(build.terms.args(term));
        }
    }
    Ok(uses)
}

impl Preprocessor {
    /// `s = a·w·b` becomes `contains(s, w)` if `a` and `b` occur nowhere else; with only one of them it
    /// becomes an affix test. Returns whether anything changed.
    pub(super) fn drop_unconstrained(
        &mut self,
        build: &mut Builder,
        formulas: &mut [TermId],
        kept: &[TermId],
        open: &Set<TermId>,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        if !formulas.iter().any(|&formula| build.terms.op(formula) == Op::Eq) {
            return Ok(false);
        }
        let (uses, known) =
            (count_uses(build, formulas.iter().chain(kept).copied(), budget)?, self.trail.len());
        let once = |term| uses.get(&term) == Some(&1);
        for formula in formulas.iter_mut().filter(|formula| once(**formula) && !open.contains(formula)) {
            let Some([a, b]) =
                build.matches(*formula, Op::Eq).filter(|&[a, _]| build.terms.sort(a) == Sort::String)
            else {
                continue;
            };
            for (s, padded) in [(a, b), (b, a)].into_iter().filter(|&(_, padded)| once(padded)) {
                let parts = build.parts(padded);
                let is_padding = |&&part: &&TermId| is_constant_symbol(build, part) && once(part);
                let front = parts.iter().take_while(is_padding).count();
                let back = parts[front..].iter().rev().take_while(is_padding).count();
                if parts.len() > 1 && front + back > 0 {
                    let middle = build.concat(&parts[front..parts.len() - back]);
                    let first = self.trail.len();
                    let rest = self.unpad(build, s, &parts[..front], middle, &parts[parts.len() - back..]);
                    build.journal.record(rules::DropPadding, || {
                        let definitions =
                            self.trail[first..].iter().map(|padding| (*padding, self.definitions[padding]));
                        Step::Solution { definitions: definitions.collect(), formulas: vec![*formula], rest }
                    });
                    *formula = rest;
                    break;
                }
            }
        }
        Ok(self.trail.len() > known)
    }

    /// What remains of `s = front·middle·back` once the padding is defined to fit.
    fn unpad(
        &mut self,
        build: &mut Builder,
        s: TermId,
        front: &[TermId],
        middle: TermId,
        back: &[TermId],
    ) -> TermId {
        let (start, condition) = if front.is_empty() {
            (Default::default(), build.apply(Op::PrefixOf, &[middle, s]))
        } else if back.is_empty() {
            (build.length(s) - build.length(middle), build.apply(Op::SuffixOf, &[middle, s]))
        } else {
            let index = build.apply(Op::IndexOf, &[s, middle, TermId::ZERO]);
            (build.linear(index), build.contains(s, middle))
        };
        let end = &start + build.length(middle);
        for (padding, text) in [(front, build.prefix(s, &start)), (back, build.suffix(s, &end))] {
            for (index, &constant) in padding.iter().enumerate() {
                self.define(constant, if index == 0 { text } else { TermId::EMPTY });
            }
        }
        condition
    }
}
