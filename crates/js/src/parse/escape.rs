//! Escapes that stand for characters, and group names.

use base::CharSet;

use super::set::ClassSet;
use super::{Parsed, Parser, error};
use crate::scan::Scan;
use crate::unicode::property;
use crate::{class, utf16};

/// The most ranges and characters that the properties of one pattern may stand for, which bounds its memory.
const MAX_EXPANSION: usize = 1 << 21;

pub(super) enum Atom {
    Range(u32, u32),
    /// Already closed under case.
    Class(ClassSet),
}

impl Atom {
    pub fn char(code: impl Into<u32>) -> Self {
        let code = code.into();
        Self::Range(code, code)
    }
}

impl Parser {
    /// One character or escape. The text is not at its end.
    pub(super) fn class_atom(&mut self, in_class: bool) -> Parsed<Atom> {
        let start = self.at;
        if !self.eat("\\") {
            return Ok(Atom::char(self.take()));
        }
        let Some(letter) = self.peek() else { return error(start, "\\ at the end of the pattern") };
        let (code, unicode) = (self.take(), self.flags.unicode);
        let signed =
            |class: CharSet| if letter.is_ascii_uppercase() { self.complement(&class) } else { class };
        let escaped = match letter {
            'd' | 'D' => return Ok(Atom::Class(signed(class::digit()).into())),
            's' | 'S' => return Ok(Atom::Class(signed(class::space()).into())),
            'w' | 'W' => return Ok(Atom::Class(signed(class::word(self.flags)).into())),
            'p' | 'P' if unicode => return self.property(start, letter == 'P').map(Atom::Class),
            'b' => Some(0x8),
            't' => Some(0x9),
            'n' => Some(0xA),
            'v' => Some(0xB),
            'f' => Some(0xC),
            'r' => Some(0xD),
            'c' => match self.peek() {
                Some('a'..='z' | 'A'..='Z') => Some(self.take() % 32),
                _ if unicode => None,
                Some('0'..='9' | '_') if in_class => Some(self.take() % 32),
                _ => {
                    self.at -= 1;
                    Some('\\'.into())
                }
            },
            '0' if !matches!(self.peek(), Some('0'..='9')) => Some(0),
            '0'..='7' if !unicode => Some(self.octal(code - u32::from('0'))),
            'x' => self.hex(2),
            'u' => self.unicode_escape(unicode),
            'k' if self.has_names => return error(start, "invalid escape"),
            '-' if in_class => Some(code),
            _ => "^$\\.*+?()[]{}|/".contains(letter).then_some(code),
        };
        match escaped {
            None if unicode => error(start, "invalid escape"),
            _ => Ok(Atom::char(escaped.unwrap_or(code))),
        }
    }

    /// Up to two more digits, while the value fits a byte.
    fn octal(&mut self, mut value: u32) -> u32 {
        for _ in 0..2 {
            let Some(digit) = self.peek().and_then(|char| char.to_digit(8)).filter(|_| value < 32) else {
                break;
            };
            value = value * 8 + digit;
            self.at += 1;
        }
        value
    }

    fn hex(&mut self, digits: usize) -> Option<u32> {
        let digit = |ahead| self.peek_at(ahead)?.to_digit(16);
        let value =
            (0..digits).try_fold(0u32, |value, ahead| value.checked_mul(16)?.checked_add(digit(ahead)?))?;
        self.at += digits;
        Some(value)
    }

    /// What follows `\u`.
    fn unicode_escape(&mut self, unicode: bool) -> Option<u32> {
        if unicode && self.eat("{") {
            let is_digit = |&ahead: &usize| self.peek_at(ahead).is_some_and(|char| char.is_ascii_hexdigit());
            let digits = (0..).take_while(is_digit).count();
            return self.hex(digits).filter(|&code| digits > 0 && code <= char::MAX.into() && self.eat("}"));
        }
        let (lead, after) = (self.hex(4)?, self.at);
        if unicode
            && self.eat("\\u")
            && let Some(code) = self.hex(4).and_then(|trail| utf16::joined(lead, trail))
        {
            return Some(code);
        }
        self.at = after;
        Some(lead)
    }

    /// What follows `\p` or `\P`.
    fn property(&mut self, start: usize, negated: bool) -> Parsed<ClassSet> {
        let braced = self.eat("{");
        let name: String = (0..).map_while(|ahead| self.peek_at(ahead).filter(|&char| char != '}')).collect();
        self.at += name.chars().count();
        if !braced || !self.eat("}") {
            return error(start, "\\p needs a property name in {}");
        }
        let key = (name, negated);
        let set = match self.properties.get(&key) {
            Some(known) => known.clone(),
            None => self.look_up(&key.0, negated).or_else(|message| error(start, message))?,
        };
        self.expansion += set.chars.ranges().len() + set.strings.iter().map(Vec::len).sum::<usize>();
        if self.expansion > MAX_EXPANSION {
            return error(start, format!("its properties stand for more than {MAX_EXPANSION} ranges"));
        }
        Ok(self.properties.entry(key).or_insert(set).clone())
    }

    fn look_up(&self, name: &str, negated: bool) -> Result<ClassSet, &'static str> {
        let Some(class) = property::code_points(name) else {
            return match property::strings(name).ok_or("unknown Unicode property")? {
                _ if !self.flags.unicode_sets => Err("a property of strings needs the v flag"),
                _ if negated => Err("a property of strings cannot be negated"),
                (singles, strings) => Ok(self.set_of_strings(singles, strings)),
            };
        };
        // Under `v` the complement is that of the closure under case, and under `u` it is the other way round.
        Ok(ClassSet::from(match negated {
            false => self.close(class),
            true if self.flags.unicode_sets => self.complement(&self.close(class)),
            true => self.close(self.complement(&class)),
        }))
    }

    /// A name and its closing `>`.
    pub(super) fn group_name(&mut self) -> Parsed<Vec<u32>> {
        let mut name = Vec::new();
        while name.is_empty() || !self.eat(">") {
            let start = self.at;
            let code = if self.eat("\\u") {
                self.unicode_escape(true)
            } else if let Some(&[lead, trail]) = self.text.get(start..start + 2)
                && let Some(code) = utf16::joined(lead, trail)
            {
                self.at += 2;
                Some(code)
            } else {
                self.peek().map(|_| self.take())
            };
            match code.filter(|&code| property::is_identifier(code, name.is_empty())) {
                Some(code) => name.push(code),
                None => return error(start, "invalid group name"),
            }
        }
        Ok(name)
    }
}
