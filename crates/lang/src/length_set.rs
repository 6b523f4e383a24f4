//! Sets of lengths, as finite unions of arithmetic progressions.
//!
//! Invariants: progressions are sorted and not empty, `last` is a member, and a single number has step 1.

use std::cmp::Reverse;

use base::Int;

/// Sets whose pattern shows within this many numbers are rebuilt from their members, which is nearly minimal.
const SMALL_PATTERN: usize = 1024;
/// In other sets, only this many of the largest progressions get to absorb the rest.
const ABSORBERS: usize = 16;

/// The numbers `first`, `first + step` and so on, up to `last` if there is one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Progression {
    pub first: Int,
    /// At least 1.
    pub step: Int,
    pub last: Option<Int>,
}

impl Progression {
    /// The numbers from `first` by `step` that do not exceed `bound`, if there are any.
    pub(crate) fn new(first: Int, step: Int, bound: Option<Int>) -> Option<Self> {
        let last = bound.map(|bound| &bound - (&bound - &first).rem_euclid(&step));
        match &last {
            Some(last) if *last < first => None,
            Some(only) if *only == first => Some(Self { first, step: Int::ONE, last }),
            _ => Some(Self { first, step, last }),
        }
    }

    pub fn contains(&self, n: &Int) -> bool {
        self.first <= *n
            && self.last.as_ref().is_none_or(|last| n <= last)
            && (n - &self.first).rem_euclid(&self.step).is_zero()
    }

    pub(crate) fn is_single(&self) -> bool {
        self.last.as_ref() == Some(&self.first)
    }

    pub(crate) fn count(&self) -> Option<Int> {
        self.last.as_ref().map(|last| (last - &self.first).div_euclid(&self.step) + 1)
    }

    pub(crate) fn within(&self, lo: &Int, hi: Option<&Int>) -> Option<Self> {
        let first = if self.first < *lo {
            lo + (&self.first - lo).rem_euclid(&self.step)
        } else {
            self.first.clone()
        };
        Self::new(first, self.step.clone(), self.last.iter().chain(hi).min().cloned())
    }

    /// What `other` leaves of this progression, where it covers one end of it.
    fn trimmed_by(self, other: &Self) -> Option<Self> {
        if !self.is_single() && !self.step.rem_euclid(&other.step).is_zero() {
            Some(self)
        } else if other.contains(&self.first) {
            self.within(&(other.last.as_ref()? + 1), None)
        } else if self.last.as_ref().map_or_else(
            || other.last.is_none() && (&self.first - &other.first).rem_euclid(&other.step).is_zero(),
            |last| other.contains(last),
        ) {
            self.within(&Int::ZERO, Some(&(&other.first - 1)))
        } else {
            Some(self)
        }
    }
}

/// A set of natural numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LengthSet(Vec<Progression>);

impl LengthSet {
    pub fn all() -> Self {
        Self::interval(Int::ZERO, None)
    }

    pub fn single(n: Int) -> Self {
        Self::interval(n.clone(), Some(n))
    }

    pub fn interval(lo: Int, hi: Option<Int>) -> Self {
        Self(Progression::new(lo, Int::ONE, hi).into_iter().collect())
    }

    /// The progressions, which may overlap.
    pub fn progressions(&self) -> &[Progression] {
        &self.0
    }

    pub fn contains(&self, n: &Int) -> bool {
        self.0.iter().any(|progression| progression.contains(n))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the set is written as all numbers. Huge interleaved progressions may cover them unnoticed.
    pub fn is_all(&self) -> bool {
        matches!(&self.0[..], [Progression { first, step, last: None }] if first.is_zero() && *step == 1)
    }

    pub fn least(&self) -> Option<&Int> {
        self.0.first().map(|progression| &progression.first)
    }

    pub fn union(&self, other: &Self) -> Self {
        self.0.iter().chain(&other.0).cloned().collect()
    }

    /// The members from `lo` to `hi`.
    pub fn within(&self, lo: &Int, hi: Option<&Int>) -> Self {
        self.0.iter().filter_map(|progression| progression.within(lo, hi)).collect()
    }

    /// The set with the sorted `members`, of which those from `start` on recur every `period`. All are below
    /// `start + period`.
    pub(crate) fn periodic(members: &[usize], start: usize, period: usize) -> Self {
        let position = |n: usize| members.binary_search(&n).ok();
        let mut covered = vec![false; members.len()];
        let mut found = Vec::new();
        // Covers the members from `last` downwards by `step`, and returns the lowest.
        let cover = |covered: &mut [bool], last: usize, step: usize| {
            let run = (0..=last).rev().step_by(step).map_while(position);
            run.inspect(|&index| covered[index] = true).last().map_or(last, |index| members[index])
        };
        let recurring = members.partition_point(|&n| n < start);
        let most_per_period = members.len() - recurring;
        for per_period in (1..=most_per_period).rev().filter(|&count| period.is_multiple_of(count)) {
            let step = period / per_period;
            for &n in members[recurring..].iter().take_while(|&&n| n < start + step) {
                let class = || (n..start + period).step_by(step).map(position);
                if class().all(|index| index.is_some()) && class().flatten().any(|index| !covered[index]) {
                    let first = cover(&mut covered, n + period - step, step);
                    found.extend(Progression::new(first.into(), step.into(), None));
                }
            }
        }
        for (index, &n) in members[..recurring].iter().enumerate() {
            if covered[index] {
                continue;
            }
            let next = (index + 1..recurring).find(|&later| !covered[later] || members[later] == n + 1);
            let step = next.map_or(1, |next| members[next] - n);
            let last = (n..).step_by(step).map_while(position).last().map_or(n, |index| members[index]);
            let first = cover(&mut covered, last, step);
            found.extend(Progression::new(first.into(), step.into(), Some(last.into())));
        }
        found.sort_unstable();
        Self(found)
    }

    fn from_small_pattern(progressions: &[Progression]) -> Option<Self> {
        let small = |n: &Int| n.to_usize().filter(|&n| n <= SMALL_PATTERN);
        let (mut start, mut period) = (0, Int::ONE);
        for Progression { first, step, last } in progressions {
            start = start.max(small(last.as_ref().unwrap_or(first))? + 1);
            if last.is_none() {
                period = small(&(&period * step).div_euclid(&period.gcd(step)))?.into();
            }
        }
        let period = small(&period)?;
        let mut present = vec![false; start + period];
        for Progression { first, step, last } in progressions {
            let last = last.as_ref().map_or(Some(start + period - 1), small)?;
            (small(first)?..=last).step_by(small(step)?).for_each(|n| present[n] = true);
        }
        let members: Vec<usize> = (0..present.len()).filter(|&n| present[n]).collect();
        Some(Self::periodic(&members, start, period))
    }
}

impl FromIterator<Progression> for LengthSet {
    fn from_iter<I: IntoIterator<Item = Progression>>(progressions: I) -> Self {
        let mut all = merge_aligned(progressions.into_iter().collect());
        if all.len() <= 1 {
            return Self(all);
        }
        if let Some(set) = Self::from_small_pattern(&all) {
            return set;
        }
        all.sort_by_cached_key(|progression| {
            (progression.last.is_some(), Reverse(progression.count()), progression.step.clone())
        });
        let mut kept: Vec<Progression> = Vec::new();
        for progression in all {
            let Some(rest) = kept.iter().take(ABSORBERS).try_fold(progression, Progression::trimmed_by)
            else {
                continue;
            };
            let n = &rest.first;
            let adjoins = |other: &&mut Progression| {
                n + &other.step == other.first
                    || other.last.as_ref().is_some_and(|last| last + &other.step == *n)
            };
            match kept.iter_mut().take(ABSORBERS).find(adjoins).filter(|_| rest.is_single()) {
                Some(other) if *n < other.first => other.first = rest.first,
                Some(other) => other.last = rest.last,
                None => kept.push(rest),
            }
        }
        let mut kept = merge_aligned(kept);
        kept.sort_unstable();
        Self(kept)
    }
}

/// Merges progressions of one step and residue that overlap or follow each other.
fn merge_aligned(mut all: Vec<Progression>) -> Vec<Progression> {
    let class = |progression: &Progression| {
        (progression.step.clone(), progression.first.rem_euclid(&progression.step))
    };
    all.sort_by_cached_key(|progression| (class(progression), progression.first.clone()));
    all.dedup_by(|next, kept| {
        let joins = class(next) == class(kept)
            && kept.last.as_ref().is_none_or(|last| next.first <= last + &kept.step);
        if joins {
            kept.last = kept.last.take().zip(next.last.take()).map(|(a, b)| a.max(b));
        }
        joins
    });
    all
}
