//! The replacement texts of `re.sub`, `Matcher.replaceAll`, `RE2::GlobalReplace` and `pcre2_substitute`.

use base::{Dialect, chars};

use super::mode::Mode;
use super::{Context, Parsed, Parser, error, unmodelled};
use crate::Piece;
use crate::pattern::Tree;
use crate::scan::Scan;

pub(crate) fn template(tree: &Tree, text: &[u32]) -> Parsed<Vec<Piece>> {
    let (dialect, tree) = (tree.dialect, tree.clone());
    let mut parser =
        Parser { dialect, text, at: 0, mode: Mode::default(), tree, context: Context::default() };
    let mut pieces = Vec::new();
    while parser.peek().is_some() {
        let start = parser.at;
        match (pieces.last_mut(), parser.piece()?) {
            (_, Piece::Group(group)) if group > parser.tree.groups => return error(start, "no such group"),
            (Some(Piece::Text(last)), Piece::Text(more)) => last.extend(more),
            (_, piece) => pieces.push(piece),
        }
    }
    Ok(pieces)
}

fn text(code: impl Into<u32>) -> Piece {
    Piece::Text(vec![code.into()])
}

fn group(number: Option<u32>) -> Piece {
    Piece::Group(number.map_or(usize::MAX, |number| number as usize))
}

impl Parser<'_> {
    fn piece(&mut self) -> Parsed<Piece> {
        use Dialect::{Java, Pcre, Python, Re2};
        let (start, first, second) = (self.at, self.peek(), self.peek_at(1));
        let code = self.take();
        Ok(match (self.dialect, first, second) {
            (Python | Java | Re2, Some('\\'), None) => {
                return error(start, "\\ at the end of the replacement");
            }
            (Python, Some('\\'), _) => self.python_escape(start)?,
            (Java, Some('\\'), _) | (Re2, Some('\\'), Some('\\')) | (Pcre, Some('$'), Some('$')) => {
                text(self.take())
            }
            (Re2, Some('\\'), Some('0'..='9')) => group(self.number(10, 1)),
            (Re2, Some('\\'), _) => return error(start, "invalid escape"),
            // Go and PHP would expand these, and the libraries that they use or follow would not.
            (Re2, Some('$'), Some('0'..='9' | '{')) => {
                return unmodelled(start, "Go's $1, which RE2 writes as \\1,");
            }
            (Pcre, Some('\\'), Some('0'..='9')) => {
                return unmodelled(start, "PHP's \\1, which PCRE2 writes as $1,");
            }
            (Java, Some('$'), Some('0'..='9')) => {
                let mut number = self.number(10, 1).unwrap_or(0);
                while let Some(digit) = self.peek().and_then(|char| char.to_digit(10))
                    && (10 * number + digit) as usize <= self.tree.groups
                {
                    (number, self.at) = (10 * number + digit, self.at + 1);
                }
                group(Some(number))
            }
            (Pcre, Some('$'), Some('0'..='9')) => group(self.number(10, usize::MAX)),
            (Java | Pcre, Some('$'), Some('{')) => {
                self.at += 1;
                self.named_piece('}', self.dialect == Pcre)
            }
            (Java | Pcre, Some('$'), _) => {
                return unmodelled(start, "a $ without a number or a name in braces");
            }
            _ => text(code),
        })
    }

    /// The group whose name stands before `end`, or with `numbers` its number.
    fn named_piece(&mut self, end: char, numbers: bool) -> Piece {
        let name = self.until(end).unwrap_or_default();
        let number = name.parse().ok().filter(|_| numbers && name.bytes().all(|byte| byte.is_ascii_digit()));
        self.tree.names.get(&chars(&name)).map_or(group(number), |&number| Piece::Group(number))
    }

    fn python_escape(&mut self, start: usize) -> Parsed<Piece> {
        let is_octal = self.sees("0") || (0..3).all(|ahead| matches!(self.peek_at(ahead), Some('0'..='7')));
        let letter = self.peek().unwrap_or_default();
        Ok(match "abtnvfr".find(letter) {
            Some(index) => {
                self.at += 1;
                text(0x7 + index as u32)
            }
            _ if self.eat("g<") => self.named_piece('>', true),
            _ if is_octal => match self.number(8, 3) {
                Some(code @ ..=0xFF) => text(code),
                _ => return error(start, "an octal escape may be at most \\377"),
            },
            _ if letter.is_ascii_digit() => group(self.number(10, 2)),
            _ if letter.is_ascii_alphabetic() => return error(start, "invalid escape"),
            _ if self.eat("\\") => text('\\'),
            _ => text('\\'),
        })
    }
}
