//! Sets of characters.
//!
//! Invariant: the ranges are inclusive and sorted, and neither overlap nor touch.

use smallvec::SmallVec;

use crate::MAX_CHAR;

/// The ranges that `pick` prefers, best first.
const READABLE: [(u8, u8); 5] = [(b'a', b'z'), (b'0', b'9'), (b'A', b'Z'), (b'!', b'~'), (b' ', b' ')];

/// A set of characters.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CharSet(SmallVec<[(u32, u32); 2]>);

impl Clone for CharSet {
    #[inline]
    fn clone(&self) -> Self {
        Self(SmallVec::from_slice(&self.0))
    }
}

impl CharSet {
    pub fn empty() -> Self {
        Self::default()
    }

    /// Every character but the markers.
    pub fn all() -> Self {
        Self::range(0, MAX_CHAR)
    }

    pub fn single(c: u32) -> Self {
        Self::range(c, c)
    }

    /// Empty if `lo > hi`.
    pub fn range(lo: u32, hi: u32) -> Self {
        if lo <= hi { Self(SmallVec::from_slice(&[(lo, hi)])) } else { Self::empty() }
    }

    /// The union of inclusive ranges in any order.
    pub fn from_ranges(ranges: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut ranges: SmallVec<[(u32, u32); 16]> = ranges.into_iter().filter(|(lo, hi)| lo <= hi).collect();
        ranges.sort_unstable();
        let mut set = Self::empty();
        for (lo, hi) in ranges {
            match set.0.last_mut() {
                Some(last) if lo <= last.1.saturating_add(1) => last.1 = last.1.max(hi),
                _ => set.0.push((lo, hi)),
            }
        }
        set
    }

    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    #[inline]
    pub fn contains(&self, c: u32) -> bool {
        self.first_from(c) == Some(c)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The only member, if there is exactly one.
    pub fn as_single(&self) -> Option<u32> {
        match self.0[..] {
            [(lo, hi)] if lo == hi => Some(lo),
            _ => None,
        }
    }

    pub fn has_markers(&self) -> bool {
        self.0.last().is_some_and(|last| last.1 > MAX_CHAR)
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::from_ranges(self.0.iter().chain(&other.0).copied())
    }

    pub fn intersect(&self, other: &Self) -> Self {
        let (mut left, mut right) = (self.ranges(), other.ranges());
        let mut set = Self::empty();
        while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
            let (lo, hi) = (a.0.max(b.0), a.1.min(b.1));
            if lo <= hi {
                set.0.push((lo, hi));
            }
            if a.1 < b.1 { left = left_rest } else { right = right_rest }
        }
        set
    }

    pub fn minus(&self, other: &Self) -> Self {
        let mut gaps = Self::empty();
        let mut from = Some(0);
        for &(lo, hi) in &other.0 {
            gaps.0.extend(from.filter(|&from| from < lo).map(|from| (from, lo - 1)));
            from = hi.checked_add(1);
        }
        gaps.0.extend(from.map(|from| (from, u32::MAX)));
        self.intersect(&gaps)
    }

    /// The other characters, without markers.
    pub fn complement(&self) -> Self {
        Self::all().minus(self)
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|&(lo, hi)| u64::from(hi - lo) + 1).sum()
    }

    /// The most readable member.
    pub fn pick(&self) -> Option<u32> {
        (!self.is_empty()).then(|| self.best().1)
    }

    /// The rank of the most readable member, lower being better, and that member. The set is not empty.
    pub fn best(&self) -> (usize, u32) {
        let within = |(rank, &(lo, hi)): (usize, &(u8, u8))| {
            self.first_from(lo.into()).filter(|&c| c <= hi.into()).map(|c| (rank, c))
        };
        READABLE.iter().enumerate().find_map(within).unwrap_or((READABLE.len(), self.0[0].0))
    }

    #[inline]
    fn first_from(&self, c: u32) -> Option<u32> {
        self.0.get(self.0.partition_point(|range| range.1 < c)).map(|range| range.0.max(c))
    }
}
