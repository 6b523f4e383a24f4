//! The classes that the syntax of patterns has built in.

use base::CharSet;

use crate::Flags;

/// The two characters outside ASCII that fold into it: the long s and the Kelvin sign.
pub(crate) const LONG_S: u32 = 0x17F;
pub(crate) const KELVIN: u32 = 0x212A;

pub(crate) fn digit() -> CharSet {
    CharSet::range(0x30, 0x39)
}

pub(crate) fn word(flags: Flags) -> CharSet {
    let folded =
        if flags.unicode && flags.ignore_case { &[(LONG_S, LONG_S), (KELVIN, KELVIN)][..] } else { &[] };
    CharSet::from_ranges(
        [(0x30, 0x39), (0x41, 0x5A), (0x5F, 0x5F), (0x61, 0x7A)].iter().chain(folded).copied(),
    )
}

pub(crate) fn space() -> CharSet {
    let singles = [0x20, 0xA0, 0x1680, 0x202F, 0x205F, 0x3000, 0xFEFF].map(|char| (char, char));
    CharSet::from_ranges(singles.into_iter().chain([(0x9, 0xD), (0x2000, 0x200A), (0x2028, 0x2029)]))
}

pub(crate) fn line_terminator() -> CharSet {
    CharSet::from_ranges([(0xA, 0xA), (0xD, 0xD), (0x2028, 0x2029)])
}
