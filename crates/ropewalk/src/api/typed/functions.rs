//! The string functions of JavaScript, and those of C that search memory, parse and print.

use super::{Bool, Int, Seq, Str, build};
use crate::Term;

/// JavaScript's functions. Positions count characters, which are code units up to 0xFFFF.
impl Str {
    methods! {
        /// `s.slice(start, end)`
        fn js_slice(start: Int, end: Int) -> Str = "js.slice";
        /// `s.substring(start, end)`
        fn js_substring(start: Int, end: Int) -> Str = "js.substring";
        /// `s.trim()`
        fn js_trim() -> Str = "js.trim";
        /// `s.trimStart()`
        fn js_trim_start() -> Str = "js.trimStart";
        /// `s.trimEnd()`
        fn js_trim_end() -> Str = "js.trimEnd";
        /// `s.padStart(length, fill)`
        fn js_pad_start(length: Int, fill: Str) -> Str = "js.padStart";
        /// `s.padEnd(length, fill)`
        fn js_pad_end(length: Int, fill: Str) -> Str = "js.padEnd";
        /// `s.repeat(count)`, or `""` if `count` is negative.
        fn js_repeat(count: Int) -> Str = "js.repeat";
        /// `s.toLowerCase()`
        fn js_to_lower_case() -> Str = "js.toLowerCase";
        /// `s.toUpperCase()`
        fn js_to_upper_case() -> Str = "js.toUpperCase";
        /// `parseInt(s, radix)` for a literal `radix`, which may be 0. It is 0 for `NaN`, and stays within ±2^53.
        fn js_parse_int(radix: Int) -> Int = "js.parseInt";
        /// Whether that is `NaN`.
        fn js_parse_int_is_nan(radix: Int) -> Bool = "js.parseIntIsNaN";
        /// `encodeURIComponent(s)`, or `""` where that throws.
        fn js_encode_uri_component() -> Str = "js.encodeURIComponent";
        /// `decodeURIComponent(s)`, or `""` where that throws.
        fn js_decode_uri_component() -> Str = "js.decodeURIComponent";
        /// Whether `encodeURIComponent(s)` succeeds.
        fn js_is_well_formed() -> Bool = "js.isWellFormed";
        /// Whether `decodeURIComponent(s)` succeeds.
        fn js_is_decodable() -> Bool = "js.isDecodable";
    }

    /// The string with each key replaced by its value, in one pass. At each place the first key that fits wins.
    ///
    /// ```
    /// use ropewalk::{Solver, Str, Verdict};
    ///
    /// let (text, mut solver) = (Str::var("text"), Solver::new());
    /// solver.assert(text.replace_table([("<", "&lt;"), ("&", "&amp;")]).contains("<"))?;
    /// assert_eq!(solver.check(), Verdict::Unsat);
    /// # Ok::<(), ropewalk::Error>(())
    /// ```
    pub fn replace_table<'a>(&self, table: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let entries = table.into_iter().flat_map(|(key, value)| [key, value]).map(|text| Self::from(text).0);
        Self(build("str.replace_table", &[], [self.term()].into_iter().chain(entries)))
    }
}

impl Seq {
    methods! {
        /// `items.join(separator)`
        fn js_join(separator: Str) -> Str = "js.join";
    }
}

/// More of the C library, with `self` as the first buffer.
impl Str {
    methods! {
        /// The buffer after `memset`.
        fn memset(character: Str, count: Int) -> Str = "c.memset";
        /// The buffer after `strlcpy`.
        fn strlcpy(source: Str, size: Int) -> Str = "c.strlcpy";
        /// The buffer after `strlcat`.
        fn strlcat(source: Str, size: Int) -> Str = "c.strlcat";
        /// -1, 0 or 1, whatever the case of ASCII letters.
        fn strcasecmp(other: Str) -> Int = "c.strcasecmp";
        /// -1, 0 or 1 for the first `count` characters, NULs included.
        fn memcmp(other: Str, count: Int) -> Int = "c.memcmp";
        /// The first offset of a character among the first `count`.
        fn memchr(character: Str, count: Int) -> Int = "c.memchr";
        /// The length of the start whose characters are all in the literal `set`.
        fn strspn(set: Str) -> Int = "c.strspn";
        /// The length of the start that has no character of the literal `set`.
        fn strcspn(set: Str) -> Int = "c.strcspn";
        /// The first token between the literal `delimiters`, or `""`.
        fn strtok(delimiters: Str) -> Str = "c.strtok";
        /// The value for a literal `base` and a `long` of 64 bits.
        fn strtol(base: Int) -> Int = "c.strtol";
        /// The offset at which `strtol` stops.
        fn strtol_end(base: Int) -> Int = "c.strtol_end";
    }

    /// The text that `printf` writes. The arguments are strings, integers or bit-vectors.
    pub fn c_format(format: &str, args: &[Term]) -> Self {
        Self(build("c.format", &[], [Self::from(format).0].into_iter().chain(args.iter().cloned().map(Ok))))
    }

    /// The buffer after `snprintf`.
    pub fn snprintf(&self, size: impl Into<Int>, format: &str, args: &[Term]) -> Self {
        let first = [self.term(), size.into().0, Self::from(format).0];
        Self(build("c.snprintf", &[], first.into_iter().chain(args.iter().cloned().map(Ok))))
    }
}
