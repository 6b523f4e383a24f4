//! Names and literals as SMT-LIB text, spelled so that the script which asked can read them back.

use std::fmt::{self, Display, Write};

use base::{Int, Ratio, Rope};

const RESERVED: [&str; 9] = ["!", "_", "as", "exists", "forall", "lambda", "let", "match", "par"];

/// What a script has changed about how text is read.
#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    /// Whether the script has a symbol of this name, which hides any operator that has it too.
    pub is_taken: &'a dyn Fn(&str) -> bool,
    /// Whether several datatypes use this name, so that a constructor which has it must state its sort.
    pub is_overloaded: &'a dyn Fn(&str) -> bool,
    /// Whether `\n` and the like are escapes.
    pub c_escapes: bool,
}

impl Syntax<'_> {
    pub const STANDARD: Syntax<'static> =
        Syntax { is_taken: &|_| false, is_overloaded: &|_| false, c_escapes: false };

    /// No declaration hides an indexed name, so a hidden operator is written as one without indices.
    pub fn operator(self, name: &str) -> impl Display {
        let hidden = (self.is_taken)(name);
        fmt::from_fn(move |f| if hidden { write!(f, "(_ {name})") } else { f.write_str(name) })
    }

    /// `name`, with as many marks after it as make it new.
    pub fn fresh(self, mut name: String) -> String {
        while (self.is_taken)(&name) {
            name.push('!');
        }
        name
    }

    pub fn int(self, value: &Int) -> impl Display {
        fmt::from_fn(move |f| match value.is_negative() {
            true => write!(f, "({} {})", self.operator("-"), -value),
            false => write!(f, "{value}"),
        })
    }

    /// As in Z3: `2.0`, `(/ 1.0 3.0)`, or the negation of one of those.
    pub fn real(self, value: &Ratio) -> impl Display {
        let (numerator, denominator) = (value.numerator().abs(), value.denominator());
        let size = if *denominator == 1 {
            format!("{numerator}.0")
        } else {
            format!("({} {numerator}.0 {denominator}.0)", self.operator("/"))
        };
        if value.numerator().is_negative() { format!("({} {size})", self.operator("-")) } else { size }
    }

    /// A string literal in printable ASCII, written a block at a time. As in Z3, a quote is doubled, and a
    /// backslash is escaped only where it could start an escape.
    pub fn literal(self, string: &Rope) -> impl Display {
        fmt::from_fn(move |f| {
            // A backslash waits until the character after it is known.
            let (mut text, mut waiting) = (String::from('"'), false);
            string.try_for_each_block(|block, _| {
                f.write_str(&text)?;
                text.clear();
                for &code in block {
                    if std::mem::take(&mut waiting) {
                        text += if code == u32::from(b'u') { "\\u{5c}" } else { "\\" };
                    }
                    match u8::try_from(code) {
                        Ok(b'"') => text += "\"\"",
                        Ok(b'\\') if !self.c_escapes => waiting = true,
                        Ok(byte @ b' '..=b'~') if byte != b'\\' => text.push(byte.into()),
                        _ => write!(text, "\\u{{{code:x}}}")?,
                    }
                }
                Ok(())
            })?;
            write!(f, "{text}{}\"", if waiting { "\\" } else { "" })
        })
    }
}

/// A symbol, between bars if it needs them. No symbol can hold a bar, so one in `name` becomes `!`.
pub fn display_name(name: &str) -> impl Display {
    let simple = |byte: u8| byte.is_ascii_alphanumeric() || b"~!@$%^&*_-+=<>.?/".contains(&byte);
    let bare = name.bytes().all(simple)
        && !matches!(name.as_bytes(), [] | [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..])
        && !RESERVED.contains(&name);
    fmt::from_fn(move |f| if bare { f.write_str(name) } else { write!(f, "|{}|", name.replace('|', "!")) })
}

/// Hexadecimal where the width allows it, and binary otherwise.
pub fn display_bits(value: &Int, width: u32) -> impl Display {
    let (prefix, radix, digits) =
        if width.is_multiple_of(4) { ("#x", 16, width / 4) } else { ("#b", 2, width) };
    let text = value.to_radix(radix);
    format!("{prefix}{}{text}", "0".repeat((digits as usize).saturating_sub(text.len())))
}
