//! The operations of JavaScript's `RegExp` and of C's `<string.h>`.

use super::{BitVec, Bool, Built, Int, Regex, Seq, Str, build};
use crate::Error;

/// What `new RegExp(pattern, flags)` is in JavaScript.
///
/// ```
/// use ropewalk::{JsRegex, Solver, Str, Verdict};
///
/// let (url, mut solver) = (Str::var("url"), Solver::new());
/// let host = JsRegex::new(r"^https://([^/]+)/$", "")?.exec(&url).get(1);
/// solver.assert(host.equals("example.org"))?;
/// assert_eq!(solver.check(), Verdict::Sat);
/// assert_eq!(solver.model()?.eval(&url)?, "https://example.org/");
/// # Ok::<(), ropewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct JsRegex {
    pattern: Str,
    flags: Str,
}

impl JsRegex {
    /// The flags are any of `dgimsuvy`. An invalid pattern or flag is an error.
    pub fn new(pattern: &str, flags: &str) -> Result<Self, Error> {
        let regex = Self { pattern: pattern.into(), flags: flags.into() };
        regex.test("").0.map(|_| regex)
    }

    fn apply<const N: usize>(&self, operator: &str, subject: impl Into<Str>, more: [Built; N]) -> Built {
        build(
            operator,
            &[],
            [subject.into().0, self.pattern.term(), self.flags.term()].into_iter().chain(more),
        )
    }

    /// The strings that the pattern matches as a whole.
    pub fn language(&self) -> Regex {
        Regex(build("re.from_ecma2020_flags", &[], [self.pattern.term(), self.flags.term()]))
    }

    /// `re.test(subject)`
    pub fn test(&self, subject: impl Into<Str>) -> Bool {
        Bool(self.apply("js.test", subject, []))
    }

    /// `subject.search(re)`
    pub fn search(&self, subject: impl Into<Str>) -> Int {
        Int(self.apply("js.search", subject, []))
    }

    /// `re.exec(subject)`. A group that took no part is `""`.
    pub fn exec(&self, subject: impl Into<Str>) -> Seq {
        Seq(self.apply("js.exec", subject, []))
    }

    /// `subject.match(re)`
    pub fn matches(&self, subject: impl Into<Str>) -> Seq {
        Seq(self.apply("js.match", subject, []))
    }

    /// `subject.split(re)`
    pub fn split(&self, subject: impl Into<Str>) -> Seq {
        Seq(self.apply("js.split", subject, []))
    }

    /// `subject.replace(re, with)`. `$1` and its kin expand only if `with` is a literal.
    pub fn replace(&self, subject: impl Into<Str>, with: impl Into<Str>) -> Str {
        Str(self.apply("js.replace", subject, [with.into().0]))
    }

    /// The same for the first `count` matches, with or without the `g` flag.
    pub fn replace_n(&self, subject: impl Into<Str>, with: impl Into<Str>, count: impl Into<Int>) -> Str {
        Str(self.apply("js.replace_n", subject, [with.into().0, count.into().0]))
    }
}

/// C's `<string.h>`, with `self` as the first buffer. A buffer may hold NULs, and its length is its size. A
/// call that writes gives the buffer afterwards, and a pointer is an offset or -1.
impl Str {
    methods! {
        /// The buffer up to its first NUL.
        fn c_str() -> Str = "c.str";
        /// The buffer after `strcpy`.
        fn strcpy(source: Str) -> Str = "c.strcpy";
        /// The buffer after `strncpy`.
        fn strncpy(source: Str, count: Int) -> Str = "c.strncpy";
        /// The buffer after `strcat`.
        fn strcat(source: Str) -> Str = "c.strcat";
        /// The buffer after `strncat`.
        fn strncat(source: Str, count: Int) -> Str = "c.strncat";
        /// The buffer after `memcpy`.
        fn memcpy(source: Str, count: Int) -> Str = "c.memcpy";
        /// Whether the call that gave `after` wrote past the end of this buffer.
        fn overflows(after: Str) -> Bool = "c.overflows";
        /// -1, 0 or 1.
        fn strcmp(other: Str) -> Int = "c.strcmp";
        /// The same on at most `count` characters.
        fn strncmp(other: Str, count: Int) -> Int = "c.strncmp";
        /// The first offset of a character.
        fn strchr(character: Str) -> Int = "c.strchr";
        /// The last offset of a character.
        fn strrchr(character: Str) -> Int = "c.strrchr";
        /// The first offset of a string.
        fn strstr(part: Str) -> Int = "c.strstr";
    }

    /// `strlen`, for a `size_t` of `width` bits.
    pub fn strlen(&self, width: u32) -> BitVec {
        BitVec(build("c.strlen", &[width.into()], [self.term()]))
    }

    /// `strnlen`, for a `size_t` of `width` bits.
    pub fn strnlen(&self, most: impl Into<Int>, width: u32) -> BitVec {
        BitVec(build("c.strnlen", &[width.into()], [self.term(), most.into().0]))
    }
}
