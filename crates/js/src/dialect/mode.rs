//! The flags of each dialect, beside a pattern and inside it.

use base::{Dialect, chars};

use super::{Parsed, Parser, error, unmodelled};
use crate::SyntaxError;
use crate::scan::Scan;
use crate::unicode::case::Folding;

/// The flags in force at one place of a pattern.
#[derive(Clone, Copy, Default)]
pub(super) struct Mode {
    pub ignore_case: bool,
    pub multiline: bool,
    pub dot_all: bool,
    pub verbose: bool,
    /// `\w`, `\d` and `\s` reach beyond ASCII.
    pub unicode_classes: bool,
    /// So does `ignore_case`.
    pub unicode_case: bool,
    /// Java's `d`: only `\n` ends a line.
    pub unix_lines: bool,
    pub ungreedy: bool,
    /// PCRE's `n`: only named groups capture.
    pub explicit_capture: bool,
    /// PCRE's `D`: `$` does not match before a final newline.
    pub strict_end: bool,
    /// `y`: a match starts where the subject does.
    pub at_start: bool,
    /// `w`: a match is the whole subject.
    pub whole: bool,
}

/// The flags that may stand inside a pattern, and those that only stand beside it.
fn letters(dialect: Dialect) -> [&'static str; 2] {
    match dialect {
        Dialect::Python => ["aimsux", "wy"],
        Dialect::Java => ["dimsuxU", "wy"],
        Dialect::Pcre => ["imnsxU", "uDwy"],
        _ => ["imsU", "wy"],
    }
}

impl Mode {
    pub fn of_flags(dialect: Dialect, flags: &[u32]) -> Parsed<Self> {
        let (unicode_classes, unicode_case) = (dialect == Dialect::Python, dialect != Dialect::Java);
        let (mut mode, known) =
            (Self { unicode_classes, unicode_case, ..Self::default() }, letters(dialect).concat());
        for (offset, &code) in flags.iter().enumerate() {
            let error = |message: String| Err(SyntaxError { offset, in_flags: true, message });
            let Some(letter) = char::from_u32(code).filter(|&letter| known.contains(letter)) else {
                return error(format!("invalid flag (those of {} are the letters {known})", dialect.name()));
            };
            if flags[..offset].contains(&code) {
                return error("repeated flag".into());
            } else if chars("au").iter().all(|flag| flags[..=offset].contains(flag)) {
                return error("the flags a and u exclude each other".into());
            }
            mode.set(dialect, letter, true);
        }
        Ok(mode)
    }

    fn set(&mut self, dialect: Dialect, letter: char, on: bool) {
        match (letter, dialect) {
            ('i', _) => self.ignore_case = on,
            ('m', _) => self.multiline = on,
            ('s', _) => self.dot_all = on,
            ('x', _) => self.verbose = on,
            ('a', _) => (self.unicode_classes, self.unicode_case) = (false, false),
            ('u', Dialect::Java) => self.unicode_case = on,
            ('u', _) | ('U', Dialect::Java) => (self.unicode_classes, self.unicode_case) = (on, on),
            ('U', _) => self.ungreedy = on,
            ('d', _) => self.unix_lines = on,
            ('n', _) => self.explicit_capture = on,
            ('D', _) => self.strict_end = on,
            ('y', _) => self.at_start = on,
            _ => self.whole = on,
        }
    }
}

impl Parser<'_> {
    /// How characters compare here, unless case counts.
    pub(super) fn folding(&self) -> Option<Folding> {
        self.mode.ignore_case.then_some(match self.dialect {
            _ if !self.mode.unicode_case => Folding::Ascii,
            Dialect::Python => Folding::Turkic,
            Dialect::Java => Folding::RoundTrip,
            _ => Folding::Simple,
        })
    }

    /// Applies the flags of the `(?` at `start`. Returns whether they open a group, or else stand alone.
    pub(super) fn inline_flags(&mut self, start: usize) -> Parsed<bool> {
        let (dialect, mut on, mut seen) = (self.dialect, true, String::new());
        let is_python = dialect == Dialect::Python;
        let was_ascii = is_python && !self.mode.unicode_classes;
        loop {
            let Some(letter) = self.peek() else { return error(start, "unterminated group") };
            self.at += 1;
            match letter {
                ':' | ')' if seen.is_empty() || seen.ends_with('-') => {
                    return unmodelled(start, "an empty list of flags");
                }
                ':' => return Ok(true),
                ')' if is_python && (!on || self.context.has_begun || self.context.depth > 0) => {
                    return error(start, "global flags must be set at the start of the pattern");
                }
                ')' if was_ascii && seen.contains('u') => {
                    return error(start, "the flags a and u exclude each other");
                }
                ')' => return Ok(false),
                '-' if on => on = false,
                'a' | 'u' if is_python && (!on || seen.contains(['a', 'u'])) => {
                    return error(
                        self.at - 1,
                        "the flags a and u exclude each other, and cannot be turned off",
                    );
                }
                _ if seen.contains(letter) => return unmodelled(self.at - 1, "a repeated flag"),
                _ if letters(dialect)[0].contains(letter) => self.mode.set(dialect, letter, on),
                _ => return unmodelled(self.at - 1, "this flag or kind of group"),
            }
            seen.push(letter);
        }
    }
}
