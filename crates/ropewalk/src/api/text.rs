//! String values, which may be far too long to write out.
//!
//! Invariant: nothing expands a value without a bound from the caller, or else streams it.

use std::fmt;
use std::io::{self, BufWriter, Write};

use base::{Budget, MAX_CHAR, Rope, Set, Shape};
use term::Terms;

use super::{Error, ErrorKind, Integer};
use crate::context::rope_term;

/// The bytes in one write, which fill a pipe.
const BUFFER: usize = 1 << 16;

/// A string of code points up to 0x2FFFF. Repetitions are kept as counts, so a value of gigabytes is small.
///
/// Cloning is cheap. `Display` writes an SMT-LIB term, with `str.repeat` where the value repeats.
///
/// ```
/// use ropewalk::{Regex, Solver, Str, Verdict};
///
/// let (x, mut solver) = (Str::var("x"), Solver::new());
/// solver.assert(x.matches(Regex::from("ab").star()) & x.len().equals(1_i64 << 40))?;
/// assert_eq!(solver.check(), Verdict::Sat);
/// let text = solver.model()?.eval(&x)?;
/// assert!(text.expand(1_000_000).is_err());
/// assert_eq!(text.slice(1_i64 << 39, 3).expand(3)?, "aba");
/// # Ok::<(), ropewalk::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Text(pub(crate) Rope);

impl Text {
    /// Surrogates are allowed. A code point above 0x2FFFF is an error.
    pub fn from_code_points(codes: impl IntoIterator<Item = u32>) -> Result<Self, Error> {
        let codes: Vec<u32> = codes.into_iter().collect();
        match codes.iter().find(|&&code| code > MAX_CHAR) {
            Some(code) => Err(Error::term(format!("U+{code:X} is above the last character, U+{MAX_CHAR:X}"))),
            None => Ok(Self(codes.into())),
        }
    }

    /// The number of code points.
    pub fn len(&self) -> Integer {
        Integer(self.0.len())
    }

    /// Whether this is `""`.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// At most `count` code points from `start`, and none if that is out of range. Nothing is expanded.
    pub fn slice(&self, start: impl Into<Integer>, count: impl Into<Integer>) -> Self {
        let start = start.into().0;
        let count = count.into().0.min(self.0.len() - &start);
        if start.is_negative() || !count.is_positive() {
            Self::default()
        } else {
            Self(self.0.slice(&start, &count))
        }
    }

    /// Streams the code points.
    pub fn code_points(&self) -> impl Iterator<Item = u32> {
        self.0.chunks().flatten().copied()
    }

    /// The whole string. It is an error if that has more than `most` code points, or a surrogate.
    pub fn expand(&self, most: usize) -> Result<String, Error> {
        let (length, mut string) = (self.0.len(), String::new());
        let fits = length.to_usize().filter(|&length| length <= most && string.try_reserve(length).is_ok());
        if fits.is_none() {
            let message = format!("a string of {length} characters is too long to expand; stream it instead");
            return Err(Error::new(ErrorKind::TooLong, message));
        }
        for code in self.code_points() {
            let refusal = || Error::new(ErrorKind::Conversion, format!("U+{code:X} is a surrogate"));
            string.push(char::from_u32(code).ok_or_else(refusal)?);
        }
        Ok(string)
    }

    /// Streams one byte for each code point, in constant memory.
    ///
    /// # Errors
    ///
    /// `InvalidData`, before anything is written, if a code point is above 255. Otherwise those of `out`.
    pub fn write_bytes(&self, out: impl Write) -> io::Result<()> {
        self.check_bytes()?;
        let mut out = BufWriter::with_capacity(BUFFER, out);
        let mut bytes = Vec::new();
        self.0.try_for_each_block(|block, is_again| {
            if !is_again {
                bytes = block.iter().map(|&code| code as u8).collect();
            }
            out.write_all(&bytes)
        })?;
        out.flush()
    }

    pub(crate) fn check_bytes(&self) -> io::Result<()> {
        let (mut pending, mut seen) = (vec![&self.0], Set::default());
        while let Some(rope) = pending.pop() {
            match rope.shape() {
                _ if !seen.insert(rope.address()) => {}
                Shape::Concat(parts) => pending.extend(parts),
                Shape::Repeat(body, _) => pending.push(body),
                Shape::Flat(chars) => {
                    if let Some(code) = chars.iter().find(|&&code| code > 0xFF) {
                        let message = format!("it holds \\u{{{code:x}}}, which is not a byte");
                        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
                    }
                }
            }
        }
        Ok(())
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.0.equals(&other.0, &Budget::unlimited()) == Ok(true)
    }
}

impl Eq for Text {}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.code_points().eq(other.chars().map(u32::from))
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut terms = Terms::default();
        let term = rope_term(&mut terms, &self.0);
        terms.display(term).fmt(f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_repetitions_stream_as_their_expansion() {
        let inner = Rope::concat([Rope::from("ab\u{ff}").repeat(&30_001.into()), "!".into()]);
        let rope =
            Rope::concat(["<".into(), inner.repeat(&3.into()), Rope::from("z").repeat(&70_000.into())]);
        let mut bytes = Vec::new();
        assert!(Text(Rope::concat([rope.clone(), "\u{100}".into()])).write_bytes(&mut bytes).is_err());
        Text(rope.clone()).write_bytes(&mut bytes).unwrap();
        assert_eq!(Some(bytes.into_iter().map(u32::from).collect()), rope.to_vec(usize::MAX));
    }
}
