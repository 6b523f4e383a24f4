//! Everything that depends on the tables of Unicode, which are those of version 17.0. They come from
//! ICU4X, except for `emoji-sequences.txt`.

pub mod case;
pub mod property;

use std::ops::RangeInclusive;

use base::CharSet;

fn set_of(ranges: impl Iterator<Item = RangeInclusive<u32>>) -> CharSet {
    CharSet::from_ranges(ranges.map(RangeInclusive::into_inner))
}
