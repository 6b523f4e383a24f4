//! The classes that have names: `\w` and its kin, POSIX classes and Unicode properties.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use base::{CharSet, Dialect};

use super::{Parsed, Parser, error, others, set, unmodelled};
use crate::scan::Scan;
use crate::unicode::property;

/// Each class of POSIX over ASCII, with the first and the last character of each range.
const POSIX: [(&str, &str); 14] = [
    ("alnum", "09AZaz"),
    ("alpha", "AZaz"),
    ("ascii", "\0\x7F"),
    ("blank", "\t\t  "),
    ("cntrl", "\0\x1F\x7F\x7F"),
    ("digit", "09"),
    ("graph", "!~"),
    ("lower", "az"),
    ("print", " ~"),
    ("punct", "!/:@[`{~"),
    ("space", "\t\r  "),
    ("upper", "AZ"),
    ("word", "09AZ__az"),
    ("xdigit", "09AFaf"),
];
const JAVA_POSIX: &str = "Alnum Alpha ASCII Blank Cntrl Digit Graph Lower Print Punct Space Upper XDigit";

fn ascii(name: &str) -> Option<CharSet> {
    let (_, ends) = POSIX.iter().find(|class| class.0 == name)?;
    Some(CharSet::from_ranges(ends.as_bytes().chunks(2).map(|ends| (ends[0].into(), ends[1].into()))))
}

/// Keeps each set that Unicode has a name for, as making one takes a pass over its tables.
fn remembered(kind: &'static str, name: &str, make: impl FnOnce() -> Option<CharSet>) -> Option<CharSet> {
    static SETS: Mutex<BTreeMap<(&str, String), CharSet>> = Mutex::new(BTreeMap::new());
    let (mut sets, key) = (SETS.lock().unwrap_or_else(PoisonError::into_inner), (kind, name.to_owned()));
    let set = sets.get(&key).cloned().or_else(make)?;
    Some(sets.entry(key).or_insert(set).clone())
}

fn script(name: &str, extended: bool) -> Option<CharSet> {
    remembered(if extended { "scx" } else { "sc" }, name, || property::script(name, extended))
}

pub(super) fn categories(names: &[&str]) -> CharSet {
    names
        .iter()
        .filter_map(|name| remembered("gc", name, || property::category(name)))
        .fold(CharSet::empty(), |all, one| all.union(&one))
}

/// A general category by its short name.
fn category(name: &str) -> Option<CharSet> {
    (name.len() <= 2 && name != "LC").then(|| remembered("gc", name, || property::category(name)))?
}

fn binary(name: &str) -> CharSet {
    remembered("binary", name, || property::binary(name)).unwrap_or_default()
}

pub(super) fn vertical_space() -> CharSet {
    set(&[(0xA, 0xD), (0x85, 0x85), (0x2028, 0x2029)])
}

fn horizontal_space() -> CharSet {
    let singles = [0x9, 0x20, 0xA0, 0x1680, 0x180E, 0x202F, 0x205F, 0x3000].map(|code| (code, code));
    set(&singles).union(&CharSet::range(0x2000, 0x200A))
}

impl Parser<'_> {
    pub(super) fn word(&self) -> CharSet {
        match self.dialect {
            _ if !self.mode.unicode_classes => ascii("word").unwrap_or_default(),
            Dialect::Java => {
                categories(&["M", "Nd", "Pc"]).union(&binary("Alphabetic")).union(&binary("Join_Control"))
            }
            _ => categories(&["L", "N"]).union(&CharSet::single('_'.into())),
        }
    }

    fn space(&self) -> CharSet {
        match self.dialect {
            Dialect::Re2 => set(&[(0x9, 0xA), (0xC, 0xD), (0x20, 0x20)]),
            _ if !self.mode.unicode_classes => ascii("space").unwrap_or_default(),
            Dialect::Python => binary("space").union(&CharSet::range(0x1C, 0x1F)),
            Dialect::Java => binary("space"),
            _ => horizontal_space().union(&vertical_space()),
        }
    }

    /// Only RE2 closes a named class under case, which it does before it negates.
    fn signed(&self, class: CharSet, negated: bool) -> CharSet {
        let class = if self.dialect == Dialect::Re2 { self.closed(class) } else { class };
        if negated { others(&class) } else { class }
    }

    /// The class of the escape at `start`, whose `letter` has been read, if it is one.
    pub(super) fn class_escape(&mut self, letter: char, start: usize) -> Parsed<Option<CharSet>> {
        let mut negated = letter.is_ascii_uppercase();
        let class = match (letter.to_ascii_lowercase(), self.dialect) {
            ('d', _) if self.mode.unicode_classes => categories(&["Nd"]),
            ('d', _) => crate::class::digit(),
            ('s', _) => self.space(),
            ('w', _) => self.word(),
            ('h', Dialect::Java | Dialect::Pcre) => horizontal_space(),
            ('v', Dialect::Java | Dialect::Pcre) => vertical_space(),
            ('p', Dialect::Java | Dialect::Pcre | Dialect::Re2) => {
                let name = if self.eat("{") {
                    self.until('}')
                } else {
                    self.peek().inspect(|_| self.at += 1).map(String::from)
                };
                let Some(name) = name else { return error(start, "\\p needs the name of a property") };
                let positive = name.strip_prefix('^').filter(|_| self.dialect != Dialect::Java);
                negated ^= positive.is_some();
                let Some(class) = self.property(positive.unwrap_or(&name)) else {
                    return unmodelled(start, "this property, under these flags,");
                };
                class
            }
            _ => return Ok(None),
        };
        Ok(Some(self.signed(class, negated)))
    }

    pub(super) fn posix(&self, name: &str, negated: bool) -> Option<CharSet> {
        let name = if self.mode.ignore_case && matches!(name, "lower" | "upper") { "alpha" } else { name };
        Some(self.signed(ascii(name).filter(|_| !self.mode.unicode_classes)?, negated))
    }

    fn property(&self, name: &str) -> Option<CharSet> {
        match (self.dialect, name) {
            (Dialect::Java, _) => self.java_property(name),
            (_, "Any") => Some(binary("Any")),
            (Dialect::Re2, "C") => Some(categories(&["Cc", "Cf", "Co", "Cs"])),
            (Dialect::Re2, "Cn" | "Unknown") => None,
            (Dialect::Re2, _) => category(name).or_else(|| script(name, false)),
            // Versions of PCRE2 differ on these.
            (_, "Lu" | "Ll" | "Lt") if self.mode.ignore_case => None,
            (_, "L&") => Some(categories(&["LC"])),
            (_, "Xan") => Some(categories(&["L", "N"])),
            _ => category(name).or_else(|| script(name, true)),
        }
    }

    fn java_property(&self, name: &str) -> Option<CharSet> {
        let category = |name| match name {
            "Lu" | "Ll" | "Lt" if self.mode.ignore_case => Some(categories(&["LC"])),
            "LC" => Some(categories(&["LC"])),
            _ => category(name),
        };
        match (name.split_once('='), name.strip_prefix("Is")) {
            (Some(("sc" | "script", name)), _) => script(name, false),
            (Some(("gc" | "general_category", name)), _) => category(name),
            (Some(_), _) => None,
            (_, Some(name @ ("Alphabetic" | "Ideographic" | "White_Space" | "Assigned"))) => {
                Some(binary(name))
            }
            (_, Some(name @ ("Lowercase" | "Uppercase"))) => (!self.mode.ignore_case).then(|| binary(name)),
            (_, Some("Letter")) => category("L"),
            (_, Some("Digit")) => category("Nd"),
            (_, Some("Punctuation")) => category("P"),
            (_, Some(name)) => category(name).or_else(|| script(name, false)),
            _ if JAVA_POSIX.split(' ').any(|known| known == name) => {
                self.posix(&name.to_ascii_lowercase(), false)
            }
            _ => category(name),
        }
    }
}
