//! The patterns of a question: their errors and warnings, and the characters that they range over.

use base::{CharSet, Dialect, MAX_CHAR, chars};
use js::{Node, Pattern, SyntaxError, utf16};

use crate::cli::terminal;

/// How much of a pattern an error shows on each side of its place.
const MARGIN: usize = 60;
/// A backreference tells apart characters that no class does. This many stand-ins are taken to be enough.
const STAND_INS: u64 = 1024;

pub(super) struct Written {
    pub source: String,
    pub flags: String,
    pub dialect: Dialect,
}

impl Written {
    pub fn parse(&self, quiet: bool) -> Result<Pattern, String> {
        let (source, flags) = (chars(&self.source), chars(&self.flags));
        let parse = |dialect| Pattern::parse_in(dialect, &source, &flags);
        let advice = || {
            let others = Dialect::OF_PROGRAMS
                .into_iter()
                .filter(|&other| other != self.dialect && parse(other).is_ok());
            let names = Vec::from_iter(others.map(Dialect::name)).join(" or ");
            if names.is_empty() || self.dialect != Dialect::JavaScript {
                String::new()
            } else {
                format!("\n  help: if it is not JavaScript, pass --dialect {names}")
            }
        };
        let pattern = parse(self.dialect).map_err(|error| self.pointing_at(&error) + &advice())?;
        if self.dialect == Dialect::JavaScript {
            let mut warnings = Vec::from_iter(
                js::foreign_syntax(&source, &flags).map(|note| self.pointing_at(&note) + &advice()),
            );
            if self.source.strip_prefix('/').and_then(|rest| rest.rsplit_once('/')).is_some_and(
                |(body, letters)| {
                    !body.is_empty() && letters.len() < 5 && Pattern::parse(&[], &chars(letters)).is_ok()
                },
            ) {
                warnings.push(
                    "the slashes are part of the pattern; for a literal, leave them out and pass --flags"
                        .into(),
                );
            }
            terminal::warn(&warnings, quiet);
        }
        Ok(pattern)
    }

    fn pointing_at(&self, error: &SyntaxError) -> String {
        let text = if error.in_flags { &self.flags } else { &self.source };
        let skipped = error.offset.saturating_sub(MARGIN);
        let shown = text
            .chars()
            .skip(skipped)
            .take(2 * MARGIN)
            .map(|char| if char.is_control() { ' ' } else { char });
        format!("{error}\n  {}\n  {}^", String::from_iter(shown), " ".repeat(error.offset - skipped))
    }
}

/// The strings of the programming language, as a pattern of Python's, unless they are all those of SMT-LIB.
/// Where two dialects meet, they are the well-formed ones.
pub(super) fn domain(patterns: &[Pattern]) -> Option<&'static str> {
    let are_all = |dialect| patterns.iter().all(|pattern| pattern.dialect() == dialect);
    match () {
        () if are_all(Dialect::Python) => None,
        () if are_all(Dialect::JavaScript) => Some(r"[\0-\uffff]*"),
        () if are_all(Dialect::Java) => Some(r"(?![\s\S]*[\ud800-\udbff][\udc00-\udfff])[\s\S]*"),
        () => Some(r"[^\ud800-\udfff]*"),
    }
}

/// Whether each code point above the last character of SMT-LIB has a stand-in that no pattern tells from it.
/// Only then does a refutation speak of all strings.
pub(super) fn cover_unicode(patterns: &[Pattern]) -> bool {
    if patterns.iter().all(|pattern| pattern.dialect() == Dialect::JavaScript) {
        return true;
    }
    let mut cuts = vec![MAX_CHAR + 1];
    for pattern in patterns {
        let word = pattern.word_class();
        let classes = pattern
            .nodes()
            .iter()
            .filter_map(|node| if let Node::Class(class) = node { Some(class) } else { None });
        for class in classes.chain([&word]) {
            let splits =
                |halves: CharSet| !class.intersect(&halves).is_empty() && !halves.minus(class).is_empty();
            if !pattern.flags().unicode && (splits(utf16::leads()) || splits(utf16::trails())) {
                return false;
            }
            cuts.extend(class.ranges().iter().flat_map(|&(low, high)| [low, high + 1]));
        }
    }
    cuts.retain(|cut| (MAX_CHAR + 1..=utf16::LAST_CODE_POINT).contains(cut));
    cuts.sort_unstable();
    cuts.dedup();
    let needed = if patterns.iter().any(Pattern::has_backreference) { STAND_INS } else { 1 };
    cuts.into_iter().all(|code| {
        let alike = |pattern: &Pattern| {
            if pattern.flags().unicode { pattern.alike_symbols(code) } else { pattern.alike(code) }
        };
        let stand_ins = patterns
            .iter()
            .fold(utf16::surrogates().complement(), |all, pattern| all.intersect(&alike(pattern)));
        stand_ins.count() >= needed
    })
}
