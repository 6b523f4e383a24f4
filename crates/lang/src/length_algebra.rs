//! Sums and multiples of length sets, which mirror concatenations and loops.

use base::{Budget, Int, Stop};

use crate::{LengthSet, Progression};

/// A set of more progressions than this is of no use to arithmetic, and is refused.
const MOST_PROGRESSIONS: usize = 1 << 16;
/// The ticks that making and sorting one progression costs.
pub(crate) const PROGRESSION_TICKS: usize = 8;

impl LengthSet {
    /// All sums of a member of each.
    pub(crate) fn plus(&self, other: &Self, budget: &Budget) -> Result<Self, Stop> {
        let mut sums = Vec::new();
        for a in self.progressions() {
            for b in other.progressions() {
                let (shifted, copies) = match (copies_needed(a, b), copies_needed(b, a)) {
                    (of_b, of_a) if of_b <= of_a => ((a, b), of_b),
                    (_, of_a) => ((b, a), of_a),
                };
                let copies = affordable(&copies, sums.len(), budget)?;
                sums.extend(
                    (0..copies).filter_map(|index| shifted_copy(shifted.0, shifted.1, index, copies)),
                );
            }
        }
        Ok(sums.into_iter().collect())
    }

    /// All sums of `lo` to `hi` members.
    pub(crate) fn times(&self, lo: &Int, hi: Option<&Int>, budget: &Budget) -> Result<Self, Stop> {
        if let [only] = self.progressions()
            && only.first.rem_euclid(&only.step).is_zero()
        {
            return multiples(only, lo, hi, budget);
        }
        let optional = self.union(&Self::single(Int::ZERO));
        let further = match (hi, self.within(&Int::ONE, None).least()) {
            (Some(hi), _) => optional.power(&(hi - lo), budget)?,
            (None, None) => optional,
            // Each residue modulo a member is first reached with fewer summands than that member.
            (None, Some(least)) => {
                let multiples = Progression::new(Int::ZERO, least.clone(), None).into_iter().collect();
                optional.plus(&multiples, budget)?.power(&Int::power_of_two(least.bit_len()), budget)?
            }
        };
        self.power(lo, budget)?.plus(&further, budget)
    }

    /// All sums of exactly `count` members.
    fn power(&self, count: &Int, budget: &Budget) -> Result<Self, Stop> {
        if let [Progression { first, step, last }] = self.progressions()
            && count.is_positive()
        {
            let last = last.as_ref().map(|last| last * count);
            return Ok(Progression::new(first * count, step.clone(), last).into_iter().collect());
        }
        let mut total = Self::single(Int::ZERO);
        for bit in (0..count.bit_len()).rev() {
            total = total.plus(&total, budget)?;
            if count.bit(bit) {
                total = total.plus(self, budget)?;
            }
        }
        Ok(total)
    }

    /// The least member `n` for which `other` holds `total - n`.
    pub(crate) fn share_of(&self, other: &Self, total: &Int, budget: &Budget) -> Result<Option<Int>, Stop> {
        budget.charge(self.progressions().len() * other.progressions().len() * PROGRESSION_TICKS)?;
        let pairs = self.progressions().iter().flat_map(|a| other.progressions().iter().map(move |b| (a, b)));
        let share = |(a, b): (&Progression, &Progression)| {
            let most = total - &b.first;
            let a = a.within(&b.last.as_ref().map_or(Int::ZERO, |last| total - last), Some(&most))?;
            let steps = solve_congruence(&a.step, &(most - &a.first), &b.step)?;
            Some(&a.first + steps * &a.step).filter(|n| a.contains(n))
        };
        Ok(pairs.filter_map(share).min())
    }
}

fn affordable(count: &Int, already: usize, budget: &Budget) -> Result<usize, Stop> {
    let count = count.to_usize().filter(|&count| count <= MOST_PROGRESSIONS - already).ok_or(Stop::Effort)?;
    budget.charge(count * PROGRESSION_TICKS)?;
    Ok(count)
}

/// How many progressions with the step of `b` make up `a + b`, or a refusable number if none do.
fn copies_needed(a: &Progression, b: &Progression) -> Int {
    let common = a.step.gcd(&b.step);
    // Members of `a` this many steps apart shift `b` onto its own grid, without a gap if `b` is long enough.
    let gapless = b.count().is_none_or(|count| count >= a.step.div_euclid(&common));
    let classes = gapless.then(|| b.step.div_euclid(&common));
    classes.into_iter().chain(a.count()).min().unwrap_or_else(|| usize::MAX.into())
}

/// `b` plus every `copies`-th member of `a` from the one at `index`.
fn shifted_copy(a: &Progression, b: &Progression, index: usize, copies: usize) -> Option<Progression> {
    let class =
        Progression::new(&a.first + &a.step * Int::from(index), &a.step * Int::from(copies), a.last.clone())?;
    let last = class.last.zip(b.last.as_ref()).map(|(a, b)| a + b);
    Progression::new(class.first + &b.first, b.step.clone(), last)
}

/// All sums of `lo` to `hi` members of a progression whose step divides its members.
fn multiples(of: &Progression, lo: &Int, hi: Option<&Int>, budget: &Budget) -> Result<LengthSet, Stop> {
    let Progression { first, step, last } = of;
    let span = |lo: &Int, hi: Option<&Int>, step: &Int| {
        let last = if hi.is_some_and(Int::is_zero) {
            Some(Int::ZERO)
        } else {
            last.as_ref().zip(hi).map(|(a, b)| a * b)
        };
        Progression::new(first * lo, step.clone(), last)
    };
    if of.is_single() {
        return Ok(if first.is_zero() {
            LengthSet::single(Int::ZERO)
        } else {
            span(lo, hi, first).into_iter().collect()
        });
    }
    // From this count on, the sums of one count reach those of the next.
    let joined =
        last.as_ref().map_or(Int::ONE, |last| (first - step).div_ceil(&(last - first))).max(lo.clone());
    let joined = hi.map_or(joined.clone(), |hi| joined.min(hi.clone()));
    let apart = (0..affordable(&(&joined - lo), 0, budget)?).map(|index| lo + Int::from(index));
    Ok(apart.filter_map(|count| span(&count, Some(&count), step)).chain(span(&joined, hi, step)).collect())
}

/// The least natural `x` with `factor·x = target` modulo `modulus`.
fn solve_congruence(factor: &Int, target: &Int, modulus: &Int) -> Option<Int> {
    // Euclid's algorithm, with `a = x·factor` and `b = y·factor` modulo `modulus`.
    let (mut a, mut x, mut b, mut y) = (factor.clone(), Int::ONE, modulus.clone(), Int::ZERO);
    while !b.is_zero() {
        let quotient = a.div_euclid(&b);
        let next = (a - &quotient * &b, x - quotient * &y);
        (a, x, b, y) = (b, y, next.0, next.1);
    }
    target.rem_euclid(&a).is_zero().then(|| (x * target.div_euclid(&a)).rem_euclid(&modulus.div_euclid(&a)))
}
