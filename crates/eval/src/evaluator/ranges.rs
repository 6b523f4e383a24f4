//! The finitely many values of a variable at which the body of a `forall` can be false.
//!
//! A body is false only where each of its disjuncts is. The comparisons among those are its *guards*.

use base::{Int, Set};
use term::{Op, Sort, TermId, Terms, Value};

use super::Evaluator;
use crate::Error;

/// A larger range is not enumerated.
const LARGEST: u64 = 1 << 24;
/// A bound is followed through this many other variables, as in `0 ≤ i < j < n`.
const LONGEST_CHAIN: u32 = 3;

pub(super) enum Range {
    One(Value),
    /// The first integer, and their number.
    Integers(Int, u64),
    /// The first values of a sort, and their number.
    Listed(Sort, u64),
}

impl Range {
    pub fn size(&self) -> u64 {
        match self {
            Self::One(_) => 1,
            Self::Integers(_, size) | Self::Listed(_, size) => *size,
        }
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        (0..self.size()).filter_map(move |index| match self {
            Self::One(value) => Some(value.clone()),
            Self::Integers(first, _) => Some(Value::Int(first + Int::from(index))),
            Self::Listed(sort, _) => Value::listed(*sort, index),
        })
    }
}

/// Wherever the body is false, the two sides are equal, or the first is at least `gap` below the second.
struct Guard {
    sides: [TermId; 2],
    gap: Option<i64>,
}

fn guards(terms: &Terms, body: TermId) -> Vec<Guard> {
    let (mut pending, mut seen, mut guards) = (vec![(body, false)], Set::default(), Vec::new());
    while let Some((formula, holds)) = pending.pop() {
        match (terms.op(formula), terms.args(formula), holds) {
            _ if !seen.insert((formula, holds)) => {}
            (Op::Not, &[inner], _) => pending.push((inner, !holds)),
            (Op::And, args, true) | (Op::Or, args, false) => {
                pending.extend(args.iter().map(|&arg| (arg, holds)))
            }
            (Op::Forall(count), args, false) => pending.push((args[count as usize], false)),
            (Op::Eq, &[a, b], true) => {
                guards.extend([[a, b], [b, a]].map(|sides| Guard { sides, gap: None }))
            }
            (op @ (Op::Le | Op::Lt), &[a, b], _) => guards.push(Guard {
                sides: if holds { [a, b] } else { [b, a] },
                gap: Some(i64::from(holds == (op == Op::Lt))),
            }),
            _ => {}
        }
    }
    guards
}

impl Evaluator<'_> {
    /// The one of `variables` that has the smallest range, if any has one.
    pub(super) fn smallest_range(
        &mut self,
        variables: &[TermId],
        body: TermId,
    ) -> Result<Option<(TermId, Range)>, Error> {
        let (guards, mut ranges) = (guards(self.terms, body), Vec::new());
        for &variable in variables {
            self.budget.charge(4 + guards.len())?;
            ranges.extend(self.range(variable, &guards)?.map(|range| (variable, range)));
        }
        Ok(ranges
            .into_iter()
            .filter(|(_, range)| range.size() <= LARGEST)
            .min_by_key(|(_, range)| range.size()))
    }

    fn range(&mut self, variable: TermId, guards: &[Guard]) -> Result<Option<Range>, Error> {
        for guard in guards.iter().filter(|guard| guard.gap.is_none() && guard.sides[0] == variable) {
            if let Some(value) = self.fixed_value(guard.sides[1])? {
                return Ok(Some(Range::One(value)));
            }
        }
        Ok(match self.terms.sort(variable) {
            Sort::Int => {
                let low = self.limit(variable, -1, guards, LONGEST_CHAIN)?;
                let high = self.limit(variable, 1, guards, LONGEST_CHAIN)?;
                low.zip(high).and_then(|(low, high)| {
                    let size = (high - &low + 1).max(Int::ZERO).to_usize()?;
                    Some(Range::Integers(low, size as u64))
                })
            }
            sort @ Sort::Free(id) => {
                self.model.universes.get(&id).map(|&size| Range::Listed(sort, size.into()))
            }
            sort => sort.size().map(|size| Range::Listed(sort, size)),
        })
    }

    /// The tightest bound on `variable` in a `direction`, which is 1 for upwards and −1 for downwards.
    fn limit(
        &mut self,
        variable: TermId,
        direction: i64,
        guards: &[Guard],
        chain: u32,
    ) -> Result<Option<Int>, Error> {
        let (terms, mut limits) = (self.terms, Vec::new());
        self.budget.charge(guards.len())?;
        for &Guard { sides, gap } in guards {
            let Some(gap) = gap else { continue };
            let (near, far) = if direction > 0 { (sides[0], sides[1]) } else { (sides[1], sides[0]) };
            let offset = match (terms.op(near), terms.args(near)) {
                _ if near == variable => TermId::ZERO,
                (Op::Add, &[a, b]) if a == variable || b == variable => {
                    if a == variable {
                        b
                    } else {
                        a
                    }
                }
                _ => continue,
            };
            let beyond = match self.fixed_value(far)? {
                Some(Value::Int(value)) => Some(value),
                _ if chain > 0 && matches!(terms.op(far), Op::Variable(_)) => {
                    self.limit(far, direction, guards, chain - 1)?
                }
                _ => None,
            };
            if let (Some(beyond), Some(Value::Int(offset))) = (beyond, self.fixed_value(offset)?) {
                limits.push((beyond - offset) * direction - gap);
            }
        }
        Ok(limits.into_iter().min().map(|limit| limit * direction))
    }

    /// The value of a term, if all its variables have theirs.
    fn fixed_value(&mut self, term: TermId) -> Result<Option<Value>, Error> {
        let is_fixed = |&variable: &TermId| self.bound(variable).is_some();
        if !self.terms.free_variables(term).iter().all(is_fixed) {
            return Ok(None);
        }
        match self.value(term) {
            Err(Error::Unsupported(_)) => Ok(None),
            value => value.map(Some),
        }
    }
}
