//! Random patterns, flags and replacement templates, in each dialect.

use base::{Dialect, chars};
use term::Pattern;

use crate::values::Values;

impl Values {
    pub fn template(&mut self, dialect: Dialect) -> Vec<u32> {
        let forms: &[&str] = match dialect {
            Dialect::Python | Dialect::Re2 => &["", "", r"\1", r"\1", r"\2\1", r"\1\1"],
            Dialect::Java | Dialect::Pcre => &["", "", "$0", "$1", "$1", "$2$1", "$1$0$1"],
            _ => &["", "", "", "$&", "$1", "$1", "$2$1", "$1$&$1", "$$", "$`", "$'", "$<g>"],
        };
        let form = self.pick(forms);
        [self.word(1), chars(form), self.word(1)].concat()
    }

    pub fn pattern(&mut self, dialect: Dialect) -> Pattern {
        loop {
            let source = chars(&self.pattern_source(dialect, 3));
            let unicode = if self.has_letter(0x1F600) { 3 } else { 12 };
            let odds: &[(char, u32)] = match dialect {
                Dialect::JavaScript => {
                    &[('g', 2), ('i', 8), ('m', 10), ('s', 10), ('u', unicode), ('v', 30), ('y', 15)]
                }
                _ => &[('i', 8), ('m', 5), ('s', 10), ('u', 10), ('U', 10), ('w', 10), ('y', 15)],
            };
            let flags: Vec<u32> =
                odds.iter().filter(|flag| self.one_in(flag.1)).map(|flag| flag.0.into()).collect();
            if js::Pattern::parse_in(dialect, &source, &flags).is_ok() {
                return Pattern { source: source.into(), flags: flags.into(), dialect };
            }
        }
    }

    /// Text that is often a valid pattern. In a form, `@` stands for a smaller pattern.
    fn pattern_source(&mut self, dialect: Dialect, depth: u32) -> String {
        const ATOMS: &[&str] = &[".", "[ab]", "[^a]", "\\d", "\\w", "\\s", "^", "$", "\\b", "\\B", "\\1", ""];
        const COMMON: &[&str] =
            &["@@", "@@", "@@@", "@|@", "(@)", "(@)@", "@*", "@+", "@?", "(@)*", "(?:@)+"];
        const RARE: &[&str] = &[
            "@*?", "@+?", "@??", "@{2}", "(@){1,2}", "(?<g>@)", "(?=@)@", "(?!@)@", "@(?<=@)", "@(?<!@)",
            "(@)@\\1",
        ];
        const FOREIGN: &[&str] = &["(?>@)@", "(?:@)*+@", "(@)?+@", "\\A@", "@\\Z", "@\\z", "(?i:@)", "(@|)*"];
        if depth == 0 || self.one_in(4) {
            let code = self.char();
            let letter = char::from_u32(code).map_or_else(|| format!("\\u{code:04x}"), String::from);
            return if self.one_in(3) { self.pick(ATOMS).into() } else { letter };
        }
        let forms = match self.one_in(4) {
            true => RARE,
            false if dialect != Dialect::JavaScript && self.one_in(4) => FOREIGN,
            false => COMMON,
        };
        let expand = |c| if c == '@' { None } else { Some(String::from(c)) };
        self.pick(forms)
            .chars()
            .map(|c| expand(c).unwrap_or_else(|| self.pattern_source(dialect, depth - 1)))
            .collect()
    }
}
