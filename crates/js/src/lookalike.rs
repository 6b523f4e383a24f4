//! Syntax of other dialects that JavaScript reads as something else.

use crate::SyntaxError;

/// The first construct of a JavaScript pattern that was likely written for another engine.
pub fn foreign_syntax(source: &[u32], flags: &[u32]) -> Option<SyntaxError> {
    let is_strict = flags.iter().any(|&flag| flag == 'u'.into() || flag == 'v'.into());
    let text: Vec<char> = source.iter().map(|&code| char::from_u32(code).unwrap_or('?')).collect();
    let (mut at, mut in_class) = (0, false);
    while at < text.len() {
        let digits = |from: usize| text[from..].iter().take_while(|char| char.is_ascii_digit()).count();
        let letters = |from: usize| text[from..].iter().take_while(|char| char.is_ascii_lowercase()).count();
        let message = match text[at..] {
            ['\\', 'p' | 'P', '{' | 'L' | 'N', ..] if !is_strict => {
                Some(format!("\\{} is a plain letter in JavaScript without the flag u", text[at + 1]))
            }
            [
                '\\',
                letter @ ('A' | 'Z' | 'z' | 'Q' | 'G' | 'K' | 'R' | 'X' | 'h' | 'H' | 'e' | 'a' | 'U'),
                ..,
            ]
            | ['\\', letter @ ('x' | 'N'), '{', ..] => {
                Some(format!("\\{letter} is a plain letter here in JavaScript"))
            }
            ['[', ':', ..]
                if in_class
                    && letters(at + 2) > 3
                    && text[at + 2 + letters(at + 2)..].starts_with(&[':', ']']) =>
            {
                Some("JavaScript has no POSIX classes, and reads this as single characters".into())
            }
            ['&', '&', '[', ..] if in_class && !flags.contains(&'v'.into()) => {
                Some("&& is no intersection in JavaScript without the flag v".into())
            }
            ['{', ',', ..]
                if !in_class && digits(at + 2) > 0 && text.get(at + 2 + digits(at + 2)) == Some(&'}') =>
            {
                Some("{,n} is plain text in JavaScript".into())
            }
            _ => None,
        };
        if let Some(message) = message {
            return Some(SyntaxError { offset: at, in_flags: false, message });
        }
        in_class = text[at] == '[' || (in_class && text[at] != ']');
        at += 1 + usize::from(text[at] == '\\');
    }
    None
}
