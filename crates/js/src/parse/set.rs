//! Classes under the `v` flag, which nest, have differences and intersections, and may hold strings.
//!
//! Invariant: under `i`, the characters of a set are closed under case and its strings are case folded.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use base::CharSet;

use super::escape::Atom;
use super::{MAX_NESTING, Parsed, Parser, error};
use crate::scan::Scan;
use crate::unicode::case;
use crate::{Node, NodeId};

/// These need a backslash.
const SYNTAX: &str = "()[]{}/-|";
/// These may not be doubled.
const RESERVED_PAIRS: &str = "&!#$%*+,.:;<=>?@^`~";
/// These may have a backslash, though outside a class they may not.
const PUNCTUATORS: &str = "&-!#%,:;<=>@`~";

#[derive(Clone, Default)]
pub(super) struct ClassSet {
    pub chars: CharSet,
    /// None has exactly one character.
    pub strings: BTreeSet<Vec<u32>>,
    /// The syntax allows strings here, so the set cannot be negated, even if it has none.
    pub may_have_strings: bool,
}

impl From<CharSet> for ClassSet {
    fn from(chars: CharSet) -> Self {
        Self { chars, ..Self::default() }
    }
}

enum Operand {
    /// It may be the end of a range.
    Char(u32),
    Set(ClassSet),
}

impl Parser {
    /// A class in brackets.
    pub(super) fn class_set(&mut self) -> Parsed<ClassSet> {
        let start = self.at;
        if self.depth == MAX_NESTING {
            return error(start, format!("groups and classes nest more than {MAX_NESTING} deep"));
        }
        self.at += 1;
        let negated = self.eat("^");
        self.depth += 1;
        let set = if self.sees("]") { ClassSet::default() } else { self.set_expression(start)? };
        self.depth -= 1;
        if !self.eat("]") {
            return match self.peek() {
                Some(_) => error(self.at, "a class cannot mix operations without brackets"),
                None => error(start, "unterminated character class"),
            };
        }
        match negated {
            true if set.may_have_strings => error(start, "a negated class cannot hold strings"),
            true => Ok(self.complement(&set.chars).into()),
            false => Ok(set),
        }
    }

    fn set_expression(&mut self, start: usize) -> Parsed<ClassSet> {
        let first = self.operand(start)?;
        let Some(operator) = ["--", "&&"].into_iter().find(|operator| self.sees(operator)) else {
            return self.set_union(first, start);
        };
        let mut set = self.as_set(first);
        while self.eat(operator) {
            if operator == "&&" && self.sees("&") {
                return error(self.at, "this character needs a backslash under the v flag");
            }
            let other = self.operand(start)?;
            let other = self.as_set(other);
            if operator == "--" {
                set.chars = set.chars.minus(&other.chars);
                other.strings.iter().for_each(|string| _ = set.strings.remove(string));
            } else {
                set.chars = set.chars.intersect(&other.chars);
                set.strings.retain(|string| other.strings.contains(string));
                set.may_have_strings &= other.may_have_strings;
            }
        }
        Ok(set)
    }

    fn set_union(&mut self, mut operand: Operand, start: usize) -> Parsed<ClassSet> {
        let (mut union, mut ranges) = (ClassSet::default(), Vec::new());
        loop {
            let dash = self.at;
            match operand {
                Operand::Char(low) if !self.sees("--") && self.eat("-") => match self.operand(start)? {
                    Operand::Char(high) if low <= high => ranges.push((low, high)),
                    Operand::Char(_) => return error(dash, "range out of order in a character class"),
                    Operand::Set(_) => return error(dash, "a class cannot be the end of a range"),
                },
                Operand::Char(code) => ranges.push((code, code)),
                Operand::Set(set) => {
                    ranges.extend(set.chars.ranges());
                    union.strings.extend(set.strings);
                    union.may_have_strings |= set.may_have_strings;
                }
            }
            if ["]", "--", "&&"].iter().any(|end| self.sees(end)) {
                return Ok(ClassSet { chars: self.close(CharSet::from_ranges(ranges)), ..union });
            }
            operand = self.operand(start)?;
        }
    }

    fn as_set(&self, operand: Operand) -> ClassSet {
        match operand {
            Operand::Char(code) => self.close(CharSet::single(code)).into(),
            Operand::Set(set) => set,
        }
    }

    /// `start` is where the enclosing class opens.
    fn operand(&mut self, start: usize) -> Parsed<Operand> {
        if self.sees("[") {
            self.class_set().map(Operand::Set)
        } else if self.eat("\\q{") {
            self.listed_strings(start).map(Operand::Set)
        } else {
            self.set_atom(start)
        }
    }

    fn set_atom(&mut self, start: usize) -> Parsed<Operand> {
        let Some(char) = self.peek() else { return error(start, "unterminated character class") };
        let next = self.peek_at(1);
        if SYNTAX.contains(char) || (RESERVED_PAIRS.contains(char) && next == Some(char)) {
            return error(self.at, "this character needs a backslash under the v flag");
        } else if char == '\\' && next.is_some_and(|next| PUNCTUATORS.contains(next)) {
            self.at += 1;
            return Ok(Operand::Char(self.take()));
        }
        Ok(match self.class_atom(true)? {
            Atom::Range(code, _) => Operand::Char(code),
            Atom::Class(set) => Operand::Set(set),
        })
    }

    /// What follows `\q{`.
    fn listed_strings(&mut self, start: usize) -> Parsed<ClassSet> {
        let mut strings = vec![Vec::new()];
        while !self.eat("}") {
            let at = self.at;
            if self.eat("|") {
                strings.push(Vec::new());
            } else if let (Operand::Char(code), Some(last)) = (self.set_atom(start)?, strings.last_mut()) {
                last.push(code);
            } else {
                return error(at, "a string cannot hold a class");
            }
        }
        let singles = strings.extract_if(.., |string| string.len() == 1).map(|string| (string[0], string[0]));
        let singles = CharSet::from_ranges(singles);
        Ok(self.set_of_strings(singles, strings))
    }

    pub(super) fn set_of_strings(&self, singles: CharSet, mut strings: Vec<Vec<u32>>) -> ClassSet {
        if self.flags.ignore_case {
            strings
                .iter_mut()
                .flatten()
                .for_each(|code| *code = case::canonical(*code, case::Folding::Simple));
        }
        let may_have_strings = !strings.is_empty();
        ClassSet { chars: self.close(singles), strings: strings.into_iter().collect(), may_have_strings }
    }

    /// A set tries its longest strings first.
    pub(super) fn set_node(&mut self, set: ClassSet) -> NodeId {
        let single = self.add(Node::Class(set.chars));
        if set.strings.is_empty() {
            return single;
        }
        let mut choices = vec![(Reverse(1), single)];
        for string in set.strings {
            let parts = string.iter().map(|&code| {
                let class = self.closed_char(code);
                self.add(Node::Class(class))
            });
            let parts = parts.collect();
            choices.push((Reverse(string.len()), self.add(Node::Concat(parts))));
        }
        choices.sort_unstable();
        self.add(Node::Alternatives(choices.into_iter().map(|choice| choice.1).collect()))
    }
}
