//! `toLowerCase` and `toUpperCase`: on a text, and as a table from which a transducer can be made.

use std::collections::BTreeMap;

use base::CharSet;
use icu_casemap::CaseMapper;
use icu_locale_core::LanguageIdentifier;

use crate::unicode::{case, property};
use crate::utf16::{self, LAST_CODE_POINT};

/// What a code point becomes, where it stands alone.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mapping {
    /// Itself plus this. A pair keeps its lead.
    Shift(i32),
    Text(Vec<u32>),
}

/// What a code point means to a sigma nearby, which is final after a cased letter and before none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Ignorable,
    Cased,
    Other,
}

fn mapped(text: &str, upper: bool) -> String {
    let (mapper, language) = (CaseMapper::new(), &LanguageIdentifier::UNKNOWN);
    if upper {
        mapper.uppercase_to_string(text, language)
    } else {
        mapper.lowercase_to_string(text, language)
    }
    .into()
}

/// `text` in upper or in lower case. A pair stays a pair, and an astral character one character.
pub fn change_case(text: &[u32], upper: bool) -> Vec<u32> {
    // A lone surrogate is neither cased nor ignorable, and nor is NUL, which stands in for it.
    let points = utf16::to_code_points(text);
    let changed =
        mapped(&points.iter().map(|&code| char::from_u32(code).unwrap_or('\0')).collect::<String>(), upper);
    let mut kept = points.iter().filter(|&&code| code == 0 || char::from_u32(code).is_none());
    let is_pair = |two: &[u32]| utf16::joined(two[0], two[1]).is_some();
    let mut wide = (0..text.len())
        .filter(|&at| text[at] > utf16::LAST_UNIT || text.get(at..at + 2).is_some_and(is_pair));
    let mut result = Vec::with_capacity(text.len());
    for code in changed.chars().map(u32::from) {
        match utf16::halves(code) {
            Some(pair) if wide.next().is_some_and(|at| text[at] <= utf16::LAST_UNIT) => result.extend(pair),
            _ if code == 0 => result.extend(kept.next()),
            _ => result.push(code),
        }
    }
    result
}

/// All code points, in sets that have one mapping and one role. The upper case has no use for roles.
pub fn table(upper: bool) -> Vec<(CharSet, Mapping, Role)> {
    let mut groups = BTreeMap::<Mapping, Vec<(u32, u32)>>::new();
    for char in case::changing().filter_map(char::from_u32) {
        let mapping = match base::chars(&mapped(&char.to_string(), upper))[..] {
            [only] => Mapping::Shift(only as i32 - char as i32),
            ref text => Mapping::Text(text.into()),
        };
        groups.entry(mapping).or_default().push((char.into(), char.into()));
    }
    let all = CharSet::range(0, LAST_CODE_POINT);
    let unchanged = all.minus(&CharSet::from_ranges(groups.values().flatten().copied()));
    groups.entry(Mapping::Shift(0)).or_default().extend(unchanged.ranges());
    let [ignorable, cased] =
        ["Case_Ignorable", "Cased"].map(|name| property::binary(name).filter(|_| !upper).unwrap_or_default());
    let roles = [
        (all.minus(&ignorable).minus(&cased), Role::Other),
        (cased.minus(&ignorable), Role::Cased),
        (ignorable, Role::Ignorable),
    ];
    let mut table = Vec::new();
    for (mapping, ranges) in groups {
        let set = CharSet::from_ranges(ranges);
        table.extend(roles.iter().map(|(members, role)| (set.intersect(members), mapping.clone(), *role)));
    }
    table.retain(|row| !row.0.is_empty());
    table
}
