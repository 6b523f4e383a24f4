//! The patterns of Python, Java, RE2 and PCRE2.

use super::{Bool, Built, Int, Regex, Seq, Str, build};
use crate::Error;

/// Whose syntax, flags and meaning a [`Pattern`] has. JavaScript's are those of [`JsRegex`](super::JsRegex).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// The module `re`.
    Python,
    /// `java.util.regex`
    Java,
    /// RE2, whose syntax Go has.
    Re2,
    /// PCRE2 in its UTF mode.
    Pcre,
}

impl Dialect {
    fn name(self) -> &'static str {
        match self {
            Self::Python => "python",
            Self::Java => "java",
            Self::Re2 => "re2",
            Self::Pcre => "pcre",
        }
    }
}

/// A regular expression as a programming language reads it. Positions count characters.
///
/// ```
/// use ropewalk::{Dialect, Pattern, Solver, Str, Verdict};
///
/// let (code, mut solver) = (Str::var("code"), Solver::new());
/// let pattern = Pattern::new(Dialect::Python, r"^ok$", "")?;
/// solver.assert(pattern.test(&code) & !code.equals("ok"))?;
/// assert_eq!(solver.check(), Verdict::Sat);
/// assert_eq!(solver.model()?.eval(&code)?, "ok\n");
/// # Ok::<(), ropewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Pattern {
    dialect: Dialect,
    source: Str,
    flags: Str,
}

impl Pattern {
    /// The flags are the dialect's letters, with `w` for a match of the whole subject and `y` for one at its
    /// start. It is an error if the pattern or a flag is invalid, or is not modelled.
    pub fn new(dialect: Dialect, source: &str, flags: &str) -> Result<Self, Error> {
        let pattern = Self { dialect, source: source.into(), flags: flags.into() };
        pattern.test("").0.map(|_| pattern)
    }

    fn apply<const N: usize>(&self, operation: &str, subject: impl Into<Str>, more: [Built; N]) -> Built {
        let args = [subject.into().0, self.source.term(), self.flags.term()];
        build(&format!("{}.{operation}", self.dialect.name()), &[], args.into_iter().chain(more))
    }

    /// The strings that the pattern matches as a whole.
    pub fn language(&self) -> Regex {
        Regex(build(
            &format!("re.from_{}", self.dialect.name()),
            &[],
            [self.source.term(), self.flags.term()],
        ))
    }

    /// Whether there is a match in `subject`.
    pub fn test(&self, subject: impl Into<Str>) -> Bool {
        Bool(self.apply("test", subject, []))
    }

    /// Where the first match starts, or -1.
    pub fn search(&self, subject: impl Into<Str>) -> Int {
        Int(self.apply("search", subject, []))
    }

    /// The first match and its groups, or nothing. A group that took no part is `""`.
    pub fn exec(&self, subject: impl Into<Str>) -> Seq {
        Seq(self.apply("exec", subject, []))
    }

    /// `subject` with every match replaced. `with` is a template of the dialect only if it is a literal.
    pub fn replace(&self, subject: impl Into<Str>, with: impl Into<Str>) -> Str {
        Str(self.apply("replace", subject, [with.into().0]))
    }

    /// The same for the first `count` matches.
    pub fn replace_n(&self, subject: impl Into<Str>, with: impl Into<Str>, count: impl Into<Int>) -> Str {
        Str(self.apply("replace_n", subject, [with.into().0, count.into().0]))
    }
}
