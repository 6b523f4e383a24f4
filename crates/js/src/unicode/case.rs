//! What the `i` flag takes to be the same character.

use std::sync::OnceLock;

use base::CharSet;
use icu_casemap::CaseMapper;
use icu_locale_core::LanguageIdentifier;
use icu_properties::CodePointSetData;
use icu_properties::props::ChangesWhenCasemapped;

use crate::Flags;
use crate::class::{KELVIN, LONG_S};
use crate::utf16::LAST_UNIT;

const DOTTED_I: u32 = 0x130;
const DOTLESS_I: u32 = 0x131;

/// A way to tell which characters are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folding {
    /// The upper case, as in JavaScript without `u`.
    Upper,
    /// Unicode's simple case folding.
    Simple,
    Ascii,
    /// The lower case, by which Python's backreferences compare.
    Lower,
    /// The simple case folding with the two Turkish letters i, by which Python's other constructs compare.
    Turkic,
    /// The lower case of the upper case, as in Java.
    RoundTrip,
}

impl Folding {
    /// That of a JavaScript pattern.
    pub fn of(flags: Flags) -> Self {
        if flags.unicode { Self::Simple } else { Self::Upper }
    }

    /// The characters beyond ASCII that equal one within it.
    fn intruders(self) -> &'static [(u32, u32)] {
        const ALL: [(u32, u32); 4] = [(LONG_S, 0x73), (KELVIN, 0x6B), (DOTTED_I, 0x69), (DOTLESS_I, 0x69)];
        match self {
            Self::Upper | Self::Ascii => &[],
            Self::Simple => &ALL[..2],
            Self::Lower => &ALL[1..3],
            Self::Turkic | Self::RoundTrip => &ALL,
        }
    }
}

/// A character that exactly the characters equal to `code` share.
pub fn canonical(code: u32, folding: Folding) -> u32 {
    let (Some(char), mapper) = (char::from_u32(code), CaseMapper::new()) else { return code };
    match folding {
        Folding::Turkic if matches!(code, DOTTED_I | DOTLESS_I) => 'i'.into(),
        Folding::Simple | Folding::Turkic => mapper.simple_fold(char).into(),
        Folding::Ascii => char.to_ascii_lowercase().into(),
        Folding::Lower => mapper.simple_lowercase(char).into(),
        Folding::RoundTrip => mapper.simple_lowercase(mapper.simple_uppercase(char)).into(),
        Folding::Upper if char.is_ascii() => char.to_ascii_uppercase().into(),
        Folding::Upper => {
            let mut bytes = [0; 4];
            let upper =
                mapper.uppercase_to_string(char.encode_utf8(&mut bytes), &LanguageIdentifier::UNKNOWN);
            match upper.chars().map(u32::from).collect::<Vec<_>>()[..] {
                [only @ 0x80..=LAST_UNIT] => only,
                _ => code,
            }
        }
    }
}

/// Each character that some mapping of case changes.
pub fn changing() -> impl Iterator<Item = u32> {
    CodePointSetData::new::<ChangesWhenCasemapped>().iter_ranges().flatten()
}

/// Each character that differs from its canonical one, and that one.
fn differences(folding: Folding) -> &'static [(u32, u32)] {
    static TABLES: [OnceLock<Vec<(u32, u32)>>; 6] = [const { OnceLock::new() }; 6];
    TABLES[folding as usize].get_or_init(|| {
        changing().map(|code| (code, canonical(code, folding))).filter(|pair| pair.0 != pair.1).collect()
    })
}

/// The characters that equal some member of `class`. A class within ASCII needs no table.
pub fn closure(class: &CharSet, folding: Folding) -> CharSet {
    let mut ascii = Vec::new();
    let pairs = if class.ranges().last().is_none_or(|&(_, high)| high < 0x80) {
        ascii.extend((0x41..=0x5A).map(|upper| (upper, upper + 0x20)));
        ascii.extend(folding.intruders());
        &ascii
    } else {
        differences(folding)
    };
    let canonicals = pairs.iter().filter(|pair| class.contains(pair.0)).map(|pair| (pair.1, pair.1));
    let class = class.union(&CharSet::from_ranges(canonicals));
    let others = pairs.iter().filter(|pair| class.contains(pair.1)).map(|pair| (pair.0, pair.0));
    class.union(&CharSet::from_ranges(others))
}

/// What a range matches in Java: each character that it holds as it is, in upper case, or in the lower case
/// of that.
pub fn reaching(range: &CharSet) -> CharSet {
    let upper =
        |code| char::from_u32(code).map_or(code, |char| CaseMapper::new().simple_uppercase(char).into());
    let reaches =
        |&code: &u32| range.contains(upper(code)) || range.contains(canonical(code, Folding::RoundTrip));
    range.union(&CharSet::from_ranges(changing().filter(reaches).map(|code| (code, code))))
}
