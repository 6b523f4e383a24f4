//! The languages that a pattern may be written in.

/// The syntax, the flags and the meaning of a pattern.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Dialect {
    #[default]
    JavaScript,
    Python,
    Java,
    Re2,
    Pcre,
    /// JavaScript's patterns over the characters of SMT-LIB, which OSTRICH's operators are spelled with.
    Ostrich,
}

impl Dialect {
    /// The dialects of programming languages.
    pub const OF_PROGRAMS: [Self; 5] = [Self::JavaScript, Self::Python, Self::Java, Self::Re2, Self::Pcre];

    pub fn name(self) -> &'static str {
        match self {
            Self::JavaScript => "javascript",
            Self::Python => "python",
            Self::Java => "java",
            Self::Re2 => "re2",
            Self::Pcre => "pcre",
            Self::Ostrich => "ostrich",
        }
    }
}
