//! The characters that a string literal stands for.

use base::MAX_CHAR;

/// Which escapes a literal may hold besides those of SMT-LIB 2.6.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Escapes {
    #[default]
    Standard,
    /// `\x41`, `\101`, `\n` and the like, as in SMT-LIB 2.5.
    C,
    /// Also `\"`, as in Z3-str2.
    CAndQuote,
}

/// Appends the characters between a literal's quotes. An error has its byte offset.
pub(crate) fn decode(text: &[u8], escapes: Escapes, out: &mut Vec<u32>) -> Result<(), (usize, &'static str)> {
    let mut at = 0;
    while at < text.len() {
        let plain =
            text[at..].iter().take_while(|&&byte| byte.is_ascii() && byte != b'"' && byte != b'\\').count();
        out.extend(text[at..at + plain].iter().map(|&byte| u32::from(byte)));
        at += plain;
        if at < text.len() {
            let (code, length) = first_char(&text[at..], escapes).map_err(|message| (at, message))?;
            out.push(code);
            at += length;
        }
    }
    Ok(())
}

/// The byte offset at which the character numbered `index` is written.
pub(crate) fn offset_of_char(text: &[u8], escapes: Escapes, index: usize) -> usize {
    let step = |at: usize| first_char(&text[at..], escapes).map_or(0, |(_, length)| length);
    (0..index).fold(0, |at, _| text.len().min(at + step(at)))
}

/// Whether there is a backslash that C would read as an escape and SMT-LIB 2.6 does not.
pub(crate) fn has_c_escape(text: &[u8]) -> bool {
    (0..text.len()).any(|at| text[at] == b'\\' && c_escape(&text[at + 1..]).is_some())
}

/// The first character, and the bytes that it takes.
pub(crate) fn first_char(text: &[u8], escapes: Escapes) -> Result<(u32, usize), &'static str> {
    Ok(match text {
        [b'"', ..] => (b'"'.into(), 2),
        [b'\\', b'"', ..] if escapes == Escapes::CAndQuote => (b'"'.into(), 2),
        [b'\\', rest @ ..] => {
            let escape = unicode_escape(rest).or_else(|| c_escape(rest).filter(|_| escapes >= Escapes::C));
            escape.map_or((b'\\'.into(), 1), |(code, length)| (code, length + 1))
        }
        _ => {
            let first =
                text[..text.len().min(4)].utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next());
            let c = first.ok_or("this string literal is not valid UTF-8; write the character as \\u{...}")?;
            if u32::from(c) > MAX_CHAR {
                return Err("characters end at \\u{2ffff}");
            }
            (c.into(), c.len_utf8())
        }
    })
}

/// The value and the number of the leading digits, of which at most `most` count.
fn digits(text: &[u8], radix: u32, most: usize) -> (u32, usize) {
    let digits = text.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
    digits.fold((0, 0), |(value, count), digit| (value * radix + digit, count + 1))
}

fn unicode_escape(text: &[u8]) -> Option<(u32, usize)> {
    if let Some(rest) = text.strip_prefix(b"u{") {
        let (code, count) = digits(rest, 16, 5);
        return (count > 0 && code <= MAX_CHAR && rest.get(count) == Some(&b'}'))
            .then_some((code, count + 3));
    }
    let (code, count) = digits(text.strip_prefix(b"u")?, 16, 4);
    (count == 4).then_some((code, 5))
}

fn c_escape(text: &[u8]) -> Option<(u32, usize)> {
    let code = match *text.first()? {
        b'x' => return Some(digits(&text[1..], 16, 2)).filter(|hex| hex.1 == 2).map(|hex| (hex.0, 3)),
        b'0'..=b'3' => return Some(digits(text, 8, 3)),
        b'4'..=b'7' => return Some(digits(text, 8, 2)),
        b'a' => 7,
        b'b' => 8,
        b't' => 9,
        b'n' => 10,
        b'v' => 11,
        b'f' => 12,
        b'r' => 13,
        same @ (b'\\' | b'\'') => same.into(),
        _ => return None,
    };
    Some((code, 1))
}
