//! Strings and regular languages.

use super::{BitVec, Bool, Int, Regex, Str, build};
use crate::{Integer, Sort, Term, Text, Value};

impl Str {
    /// The unknown of this name.
    pub fn var(name: &str) -> Self {
        Self(Term::var(name, Sort::Str))
    }

    folds! {
        /// The parts in order.
        fn concat = "str.++" or "".into();
    }

    methods! {
        /// The number of characters.
        fn len() -> Int = "str.len";
        /// The character at `index`, or `""` out of range.
        fn at(index: Int) -> Str = "str.at";
        /// At most `count` characters from `start`, or `""` out of range.
        fn substr(start: Int, count: Int) -> Str = "str.substr";
        /// Whether `part` occurs.
        fn contains(part: Str) -> Bool = "str.contains";
        /// Whether the whole string is in `language`.
        fn matches(language: Regex) -> Bool = "str.in_re";
        /// The first occurrence of `part` at or after `start`, or -1.
        fn index_of(part: Str, start: Int) -> Int = "str.indexof";
        /// The last occurrence of `part`, or -1.
        fn last_index_of(part: Str) -> Int = "str.last_indexof";
        /// The first match of `language` at or after `start`, or -1.
        fn index_of_regex(language: Regex, start: Int) -> Int = "str.indexof_re";
        /// Replaces the first occurrence.
        fn replace_first(part: Str, with: Str) -> Str = "str.replace";
        /// Replaces every occurrence.
        fn replace_all(part: Str, with: Str) -> Str = "str.replace_all";
        /// Replaces the leftmost match, taking the shortest there.
        fn replace_regex_first(language: Regex, with: Str) -> Str = "str.replace_re";
        /// Replaces every shortest match that is not empty.
        fn replace_regex_all(language: Regex, with: Str) -> Str = "str.replace_re_all";
        /// Overwrites from `start`, keeping the length.
        fn update(start: Int, with: Str) -> Str = "str.update";
        /// The characters in reverse order.
        fn reverse() -> Str = "str.rev";
        /// Maps ASCII letters to lower case.
        fn to_lower() -> Str = "str.to_lower";
        /// Maps ASCII letters to upper case.
        fn to_upper() -> Str = "str.to_upper";
        /// The number that the decimal digits spell, or -1.
        fn to_int() -> Int = "str.to_int";
        /// The code point of a single character, or -1.
        fn to_code() -> Int = "str.to_code";
        /// Whether this is a single decimal digit.
        fn is_digit() -> Bool = "str.is_digit";
        /// Before, in lexicographic order.
        fn lt(other: Str) -> Bool = "str.<";
        /// Before or equal, in lexicographic order.
        fn le(other: Str) -> Bool = "str.<=";
    }

    /// Whether `prefix` is a prefix.
    pub fn starts_with(&self, prefix: impl Into<Self>) -> Bool {
        Bool(build("str.prefixof", &[], [prefix.into().0, self.term()]))
    }

    /// Whether `suffix` is a suffix.
    pub fn ends_with(&self, suffix: impl Into<Self>) -> Bool {
        Bool(build("str.suffixof", &[], [suffix.into().0, self.term()]))
    }

    /// The string `count` times over, which is never written out.
    pub fn repeat(&self, count: impl Into<Integer>) -> Self {
        Self(build("seq.repeat", &[], [self.term(), Int::from(count).0]))
    }

    /// The length modulo 2 to the `width`, as a machine integer holds it.
    pub fn wrapped_len(&self, width: u32) -> BitVec {
        self.len().to_bit_vec(width)
    }
}

operators!(Str: Add add "str.++";);

impl From<Text> for Str {
    fn from(text: Text) -> Self {
        Self(Term::literal(Value::Str(text)))
    }
}

/// No escapes are decoded. A character above U+2FFFF is a misuse.
impl From<&str> for Str {
    fn from(text: &str) -> Self {
        Self(Text::from_code_points(text.chars().map(u32::from)).and_then(|text| Self::from(text).0))
    }
}

impl From<String> for Str {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<char> for Str {
    fn from(character: char) -> Self {
        character.to_string().into()
    }
}

impl Regex {
    /// The language without strings.
    pub fn none() -> Self {
        Self(build("re.none", &[], []))
    }

    /// Every string.
    pub fn all() -> Self {
        Self(build("re.all", &[], []))
    }

    /// Every string of one character.
    pub fn any_char() -> Self {
        Self(build("re.allchar", &[], []))
    }

    /// The characters from `first` to `last`, or none unless both are single characters.
    pub fn range(first: impl Into<Str>, last: impl Into<Str>) -> Self {
        Self(build("re.range", &[], [first.into().0, last.into().0]))
    }

    folds! {
        /// The parts in order.
        fn concat = "re.++" or "".into();
        /// The union.
        fn union = "re.union" or Self::none();
    }

    methods! {
        /// Any number of repetitions.
        fn star() -> Regex = "re.*";
        /// At least one repetition.
        fn plus() -> Regex = "re.+";
        /// At most one repetition.
        fn optional() -> Regex = "re.opt";
    }

    /// From `least` to `most` repetitions, which are never unrolled.
    pub fn repeat(&self, least: impl Into<Integer>, most: impl Into<Integer>) -> Self {
        Self(build("re.loop", &[least.into(), most.into()], [self.term()]))
    }

    /// At least `least` repetitions.
    pub fn at_least(&self, least: impl Into<Integer>) -> Self {
        Self(build("re.loop", &[least.into()], [self.term()]))
    }
}

operators!(Regex: Add add "re.++", BitOr bitor "re.union", BitAnd bitand "re.inter", Sub sub "re.diff"; Not not "re.comp");

/// The language of just this string, which is not read as a pattern.
impl<T: Into<Str>> From<T> for Regex {
    fn from(word: T) -> Self {
        Self(build("str.to_re", &[], [word.into().0]))
    }
}
