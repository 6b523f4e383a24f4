//! What follows a backslash: a character, a class or a reference.

use base::{CharSet, Dialect};

use super::{Parsed, Parser, error, named, others, unmodelled};
use crate::scan::Scan;
use crate::utf16::{self, LAST_CODE_POINT};
use crate::{Node, NodeId};

pub(super) enum Item {
    Char(u32),
    /// With case taken into account as far as the dialect does.
    Class(CharSet),
}

impl Parser<'_> {
    /// An escape outside a class, other than an anchor.
    pub(super) fn escaped_atom(&mut self) -> Parsed<NodeId> {
        let start = self.at;
        if let Some(reference) = self.escaped_reference()? {
            return Ok(reference);
        } else if matches!(self.dialect, Dialect::Java | Dialect::Pcre) && self.eat("\\R") {
            let ways = vec![self.crlf(), self.add(Node::Class(named::vertical_space()))];
            let either = self.one_of(ways);
            self.context.last_line_break = Some(start);
            return if self.dialect == Dialect::Java {
                Ok(either)
            } else {
                self.atomic(either, start, usize::MAX)
            };
        } else if self.dialect == Dialect::Pcre && !self.sees("\\N{U") && self.eat("\\N") {
            return Ok(self.add(Node::Class(others(&self.line_ends()))));
        }
        match self.escape(false)? {
            Item::Char(code) => self.character(start, code),
            Item::Class(class) => Ok(self.add(Node::Class(class))),
        }
    }

    fn escaped_reference(&mut self) -> Parsed<Option<NodeId>> {
        let (start, groups) = (self.at, self.tree.groups);
        let is_octal = |ahead| matches!(self.peek_at(ahead), Some('0'..='7'));
        let has_three_octals = (1..=3).all(is_octal);
        let (letter, after) = (self.peek_at(1), self.peek_at(2));
        self.at += 1;
        let group = match (self.dialect, letter, after) {
            (Dialect::Python, Some('1'..='9'), _) if !has_three_octals => self.number(10, 2),
            (Dialect::Java, Some('1'..='9'), _) => {
                let mut group = self.number(10, 1).unwrap_or(0);
                let longer = |group: u32, next: Option<char>| Some(10 * group + next?.to_digit(10)?);
                while let Some(longer) =
                    longer(group, self.peek()).filter(|&longer| longer as usize <= groups)
                {
                    (group, self.at) = (longer, self.at + 1);
                }
                self.refuse_spaced_digit()?;
                Some(group)
            }
            (Dialect::Pcre, Some(first @ '1'..='9'), _) => self
                .number(10, usize::MAX)
                .filter(|&group| group < 10 || first >= '8' || group as usize <= groups),
            (Dialect::Java | Dialect::Pcre, Some('k'), Some('<'))
            | (Dialect::Pcre, Some('k'), Some('\'' | '{')) => {
                self.at += 2;
                let end = [('<', '>'), ('{', '}')].into_iter().find(|pair| Some(pair.0) == after);
                return self.named_reference(start, end.map_or('\'', |pair| pair.1)).map(Some);
            }
            (Dialect::Pcre, Some('g'), Some('{' | '-' | '0'..='9')) => {
                self.at += 1;
                let (braced, relative) = (self.eat("{"), self.eat("-"));
                match self.number(10, usize::MAX) {
                    None if braced && !relative => return self.named_reference(start, '}').map(Some),
                    Some(number @ 1..) if !braced || self.eat("}") => {
                        Some(if relative { (groups as u32 + 1).saturating_sub(number) } else { number })
                    }
                    _ => return error(start, "invalid reference"),
                }
            }
            _ => None,
        };
        if group.is_none() {
            self.at = start;
        }
        group.map(|group| self.reference(start, group as usize)).transpose()
    }

    /// In verbose mode, Java reads the digits of an escape across space.
    fn refuse_spaced_digit(&mut self) -> Parsed<()> {
        let (end, quoting) = (self.at, self.context.quoting);
        if self.mode.verbose {
            self.skip_ignored()?;
        }
        if self.at > end && self.peek().is_some_and(|char| char.is_ascii_digit()) {
            return unmodelled(end, "space between the digits of an escape");
        }
        (self.at, self.context.quoting) = (end, quoting);
        Ok(())
    }

    /// A character or a class. The backslash is next.
    pub(super) fn escape(&mut self, in_class: bool) -> Parsed<Item> {
        use Dialect::{Java, Pcre, Python, Re2};
        let start = self.at;
        self.at += 1;
        let Some(letter) = self.peek() else { return error(start, "\\ at the end of the pattern") };
        let code = self.take();
        if let Some(class) = self.class_escape(letter, start)? {
            return Ok(Item::Class(class));
        }
        let escaped = match (letter, self.dialect) {
            ('a', _) => Some(0x7),
            ('b', Python | Pcre) if in_class => Some(0x8),
            ('t', _) => Some(0x9),
            ('n', _) => Some(0xA),
            ('v', _) => Some(0xB),
            ('f', _) => Some(0xC),
            ('r', _) => Some(0xD),
            ('e', Java | Pcre) => Some(0x1B),
            ('c', Java) if matches!(self.peek(), Some('?'..='[' | ']'..='~')) => Some(self.take() ^ 0x40),
            ('c', Pcre) if let Some(char @ ' '..='~') = self.peek() => {
                self.at += 1;
                Some(u32::from(char.to_ascii_uppercase()) ^ 0x40)
            }
            ('0', Java) => {
                let value = self.number(8, if matches!(self.peek(), Some('0'..='3')) { 3 } else { 2 });
                self.refuse_spaced_digit().map(|()| value)?
            }
            ('1'..='7', Re2) if !matches!(self.peek(), Some('0'..='7')) => {
                return error(start, "RE2 has no backreferences");
            }
            ('0'..='7', Python | Pcre | Re2) => {
                self.at -= 1;
                self.number(8, 3).filter(|&code| code <= 0xFF || self.dialect != Python)
            }
            ('8' | '9', Pcre) if in_class => Some(code),
            ('o', Pcre) if self.eat("{") => self.number(8, usize::MAX).filter(|_| self.eat("}")),
            ('x', Java | Pcre | Re2) if self.eat("{") => {
                self.number(16, usize::MAX).filter(|_| self.eat("}"))
            }
            ('x', Pcre) => self.number(16, 2),
            ('x', _) => self.hex(2),
            ('u', Python) => self.hex(4),
            ('u', Java) => self.hex(4).map(|lead| self.paired(lead)),
            ('U', Python) => self.hex(8),
            ('N' | 'G' | 'K' | 'X' | 'C' | 'g' | 'c', _) => {
                return unmodelled(start, &format!("this use of \\{letter}"));
            }
            (_, Re2) if !letter.is_ascii() => None,
            _ => (!letter.is_ascii_alphanumeric()).then_some(code),
        };
        let is_valid =
            |&code: &u32| code <= LAST_CODE_POINT && (self.dialect != Pcre || char::from_u32(code).is_some());
        escaped.filter(is_valid).map_or_else(
            || error(start, format!("this escape is invalid or not modelled in {}", self.dialect.name())),
            |code| Ok(Item::Char(code)),
        )
    }

    fn hex(&mut self, digits: usize) -> Option<u32> {
        let end = self.at + digits;
        self.number(16, digits).filter(|_| self.at == end)
    }

    /// The code point of `lead` and a `\u` escape of a trail, if one follows.
    fn paired(&mut self, lead: u32) -> u32 {
        let end = self.at;
        let pair = self.eat("\\u").then(|| utf16::joined(lead, self.hex(4)?)).flatten();
        self.at = pair.map_or(end, |_| self.at);
        pair.unwrap_or(lead)
    }
}
