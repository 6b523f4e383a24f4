//! Character classes. Invariant: the ranges are sorted, apart, and within `0..=MAX_CHAR`.

use base::MAX_CHAR;

use crate::Flags;

/// The two characters outside ASCII that fold into it: the long s and the Kelvin sign.
pub(crate) const LONG_S: u32 = 0x17F;
pub(crate) const KELVIN: u32 = 0x212A;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Class(Vec<(u32, u32)>);

impl Class {
    /// From inclusive ranges in any order.
    pub(crate) fn new(ranges: impl IntoIterator<Item = (u32, u32)>) -> Self {
        let mut ranges: Vec<_> = (ranges.into_iter())
            .filter(|&(low, _)| low <= MAX_CHAR)
            .map(|(low, high)| (low, high.min(MAX_CHAR)))
            .collect();
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }

    pub fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    pub fn contains(&self, char: u32) -> bool {
        let index = self.0.partition_point(|&(_, high)| high < char);
        self.0.get(index).is_some_and(|&(low, _)| low <= char)
    }

    pub(crate) fn complement(&self) -> Self {
        let mut gaps = Vec::with_capacity(self.0.len() + 1);
        let mut next = 0;
        for &(low, high) in &self.0 {
            if next < low {
                gaps.push((next, low - 1));
            }
            next = high + 1;
        }
        if next <= MAX_CHAR {
            gaps.push((next, MAX_CHAR));
        }
        Self(gaps)
    }

    pub(crate) fn digit() -> Self {
        Self(vec![(0x30, 0x39)])
    }

    pub(crate) fn word(flags: Flags) -> Self {
        let mut ranges = vec![(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)];
        if flags.unicode && flags.ignore_case {
            ranges.extend([(LONG_S, LONG_S), (KELVIN, KELVIN)]);
        }
        Self(ranges)
    }

    pub(crate) fn space() -> Self {
        let singles = [0x20, 0xA0, 0x1680, 0x202F, 0x205F, 0x3000, 0xFEFF].map(|char| (char, char));
        Self::new(singles.into_iter().chain([(0x9, 0xD), (0x2000, 0x200A), (0x2028, 0x2029)]))
    }

    pub fn line_terminator() -> Self {
        Self(vec![(0xA, 0xA), (0xD, 0xD), (0x2028, 0x2029)])
    }
}
