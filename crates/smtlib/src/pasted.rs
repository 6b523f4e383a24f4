//! A string literal as the source of a JavaScript pattern.
//!
//! SMT-LIB and JavaScript both have `\u` escapes, but only in JavaScript does `\u005d` stay a plain bracket.
//! Z3 and Ropewalk print just the form `\u{a}`, in lower case, and only for a backslash, a quote, and what
//! is not printable ASCII. Those escapes are SMT-LIB's, so that dumps read back. The others are JavaScript's.

use js::utf16;

use crate::literal::{self, Escapes};

const BACKSLASH: u32 = '\\' as u32;

const BACKSLASH_DOUBT: &str = "\\u{5c} in a JavaScript pattern is read as SMT-LIB's escape, so it starts an escape of \
     the pattern; write \\\\ for a literal backslash, or a plain \\ to start an escape";
const BRACES_DOUBT: &str = "\\u{...} in a JavaScript pattern is read here as SMT-LIB's escape, which is not what \
     JavaScript makes of it; write the character itself, or \\uXXXX";

#[derive(Default)]
pub(crate) struct Source {
    pub chars: Vec<u32>,
    /// The byte at which each character is written.
    pub offsets: Vec<usize>,
    /// A warning about an escape that JavaScript would read in another way.
    pub doubt: Option<&'static str>,
}

/// Whether the text between a literal's quotes has an escape that a pattern may read in its own way.
pub(crate) fn has_unicode_escape(text: &[u8]) -> bool {
    text.windows(2).any(|two| two == b"\\u")
}

/// Reads the text of a valid literal. `unicode` says that the flags have `u` or `v`.
pub(crate) fn read(text: &[u8], escapes: Escapes, unicode: bool) -> Source {
    let (mut source, mut at, mut is_escaped) = (Source::default(), 0, false);
    while at < text.len() {
        let Ok((mut code, mut length)) = literal::first_char(&text[at..], escapes) else { break };
        let (written, rest) = text[at..].split_at(length);
        if written.starts_with(b"\\u") {
            let (is_javascript, doubt) = reading(code, written, rest, unicode && !is_escaped);
            source.doubt = source.doubt.or(doubt);
            if is_javascript {
                (code, length) = (BACKSLASH, 1);
            }
        }
        source.chars.push(code);
        source.offsets.push(at);
        (at, is_escaped) = (at + length, code == BACKSLASH && !is_escaped);
    }
    source
}

/// Whether an escape is left for the pattern to read, and the doubt if it is not. With `has_braces`,
/// JavaScript too would take `\u{...}` for a character here.
fn reading(code: u32, written: &[u8], rest: &[u8], has_braces: bool) -> (bool, Option<&'static str>) {
    if !written.ends_with(b"}") {
        return (true, None);
    }
    let is_printed = (!(0x20..0x7F).contains(&code) || code == '"'.into() || code == BACKSLASH)
        && written == format!("\\u{{{code:x}}}").as_bytes();
    match has_braces {
        false => (false, (!is_printed).then_some(BRACES_DOUBT)),
        true if !is_printed => (code < 0x80 || utf16::surrogates().contains(code), None),
        // A backslash has to be printed as an escape only before `u`.
        true if code == BACKSLASH => (false, (!rest.starts_with(b"u")).then_some(BACKSLASH_DOUBT)),
        true => {
            let next = rest.starts_with(b"\\u{").then(|| literal::first_char(rest, Escapes::Standard).ok());
            let is_pair = next.flatten().is_some_and(|(trail, _)| utf16::joined(code, trail).is_some());
            (false, is_pair.then_some(BRACES_DOUBT))
        }
    }
}
