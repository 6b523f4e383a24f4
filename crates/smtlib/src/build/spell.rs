//! What the summaries of library functions are written with.

use base::{Dialect, chars};
use term::{Js, Op, Pattern, TermId, Terms};

/// A term from an S-expression of core operators. A leaf is a variable, a numeral or a `{ block }`.
macro_rules! spell {
    ($terms:ident, ($op:ident $($arg:tt)*)) => {{
        let args = [$(spell!($terms, $arg)),*];
        $terms.app(term::Op::$op, &args)
    }};
    ($terms:ident, $term:ident) => { $term };
    ($terms:ident, { $term:expr }) => { $term };
    ($terms:ident, $numeral:literal) => { $terms.int($numeral) };
}
pub(crate) use spell;

/// A pattern that is known to be valid.
pub(crate) struct Fixed {
    pub dialect: Dialect,
    pub source: Vec<u32>,
}

impl Fixed {
    pub fn new(dialect: Dialect, source: &str) -> Self {
        Self { dialect, source: chars(source) }
    }

    pub fn apply(&self, terms: &mut Terms, operation: Js, flags: &str, args: &[TermId]) -> TermId {
        let pattern =
            Pattern { source: self.source[..].into(), flags: chars(flags).into(), dialect: self.dialect };
        let id = terms.intern_pattern(pattern);
        terms.app(Op::Js(operation, id), args)
    }

    pub fn test(&self, terms: &mut Terms, s: TermId) -> TermId {
        self.apply(terms, Js::Test, "", &[s])
    }

    /// The text of a group of the first match, or `""`.
    pub fn capture(&self, terms: &mut Terms, s: TermId, group: usize) -> TermId {
        spell!(terms, (SeqNth {self.apply(terms, Js::Exec, "", &[s])} {terms.int(group)}))
    }
}

/// What `s` lacks to have `length` characters, as the start of `fill` written again and again.
pub(crate) fn padding(terms: &mut Terms, s: TermId, length: TermId, fill: TermId) -> TermId {
    let missing = spell!(terms, (Add length (Neg (Len s))));
    spell!(terms, (Substr (Repeat fill missing) 0 missing))
}
