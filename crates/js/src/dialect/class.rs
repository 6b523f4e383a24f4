//! Single characters and classes in brackets, with their case.

use base::{CharSet, Dialect};

use super::escape::Item;
use super::{MAX_RANGES, Parsed, Parser, error, others, unmodelled};
use crate::scan::Scan;
use crate::unicode::case::{self, Folding};
use crate::{MAX_NESTING, Node, NodeId};

/// Java lets this match its capital only as part of a longer literal.
const SHARP_S: u32 = 0xDF;

/// The members of a class, or of one operand of Java's `&&`.
#[derive(Default)]
struct Members {
    singles: Vec<(u32, u32)>,
    ranges: Vec<(u32, u32)>,
    /// Those whose case is settled.
    classes: Vec<(u32, u32)>,
    count: usize,
    nested: usize,
    /// Whether one of them is a complement, such as `\W`, and how many are POSIX classes or properties.
    has_complement: bool,
    named: usize,
}

impl Parser<'_> {
    pub(super) fn character(&mut self, start: usize, code: u32) -> Parsed<NodeId> {
        if code == SHARP_S && self.folding() == Some(Folding::RoundTrip) {
            return unmodelled(start, "the sharp s under the flags i and u");
        }
        Ok(self.add(Node::Class(self.closed(CharSet::single(code)))))
    }

    pub(super) fn closed(&self, class: CharSet) -> CharSet {
        self.folding().map_or(class.clone(), |folding| case::closure(&class, folding))
    }

    fn union(&self, members: Members) -> CharSet {
        let [singles, ranges, classes] =
            [members.singles, members.ranges, members.classes].map(CharSet::from_ranges);
        if self.folding() != Some(Folding::RoundTrip) {
            return self.closed(singles.union(&ranges)).union(&classes);
        }
        let folded = self.closed(singles.minus(&CharSet::single(SHARP_S)));
        singles.union(&folded).union(&case::reaching(&ranges)).union(&classes)
    }

    pub(super) fn class(&mut self) -> Parsed<CharSet> {
        let (start, is_java) = (self.at, self.dialect == Dialect::Java);
        if self.context.depth == MAX_NESTING {
            return error(start, format!("groups and classes nest more than {MAX_NESTING} deep"));
        } else if self.dialect == Dialect::Pcre && self.posix_name().is_some() {
            return error(start, "a POSIX class goes inside another pair of brackets");
        }
        self.at += 1;
        let negated = self.eat("^");
        let (mut members, mut left, first) = (Members::default(), None::<CharSet>, self.at);
        loop {
            let ends = self.at > first && self.eat("]");
            if !(ends || (is_java && self.sees("&&"))) {
                self.member(start, &mut members)?;
                continue;
            }
            // Java groups a mixture after && in a way of its own.
            let is_mixed = left.is_some() && (1..members.count).contains(&members.nested);
            if members.count == 0
                || is_mixed
                || (!ends && (left.is_some() && members.nested == 0 || self.sees("&&&")))
            {
                return unmodelled(start, "this use of &&");
            }
            let operand = self.union(std::mem::take(&mut members));
            let class = left.map_or(operand.clone(), |left| left.intersect(&operand));
            if ends {
                return Ok(if negated { others(&class) } else { class });
            }
            (left, self.at) = (Some(class), self.at + 2);
        }
    }

    /// Adds the next member of the class that opens at `class_start`.
    fn member(&mut self, class_start: usize, members: &mut Members) -> Parsed<()> {
        let (start, dialect) = (self.at, self.dialect);
        members.count += 1;
        let first = if dialect == Dialect::Java && self.sees("[") {
            self.context.depth += 1;
            members.nested += 1;
            let nested = self.class()?;
            self.context.depth -= 1;
            Item::Class(nested)
        } else if matches!(dialect, Dialect::Java | Dialect::Pcre) && self.eat("\\Q") {
            return self.quoted_members(start, members);
        } else if let Some(class) = self.posix_class()? {
            Item::Class(class)
        } else {
            self.class_item(class_start)?
        };
        let is_last = |char| char == ']' || (char == '[' && dialect == Dialect::Java);
        let has_range = self.sees("-") && self.peek_at(1).is_some_and(|char| !is_last(char));
        match first {
            Item::Class(_)
                if dialect == Dialect::Java && self.sees("-") && self.text[start + 1] == 'v'.into() =>
            {
                return unmodelled(start, "\\v before a dash");
            }
            Item::Class(_) if has_range && matches!(dialect, Dialect::Python | Dialect::Pcre) => {
                return error(start, "a class cannot be the end of a range");
            }
            Item::Class(class) => {
                let (is_posix, letter) = (self.text[start] == '['.into(), self.text[start + 1] as u8);
                let is_complement =
                    if is_posix { self.text[start + 2] == '^'.into() } else { b"DSW".contains(&letter) };
                members.has_complement |= is_complement;
                members.named += usize::from(!is_complement && (is_posix || b"pP".contains(&letter)));
                // With this mixture, PCRE2 10.42 loses track of the characters above 255.
                if dialect == Dialect::Pcre && members.has_complement && members.named > 0 {
                    return unmodelled(start, "a complement beside a POSIX class or a property");
                }
                members.classes.extend(class.ranges());
                self.context.ranges += class.ranges().len();
            }
            Item::Char(low) if has_range => {
                self.at += 1;
                let is_posix = dialect == Dialect::Pcre && self.posix_name().is_some();
                match self.class_item(class_start)? {
                    Item::Char(high) if !is_posix && low <= high => members.ranges.push((low, high)),
                    Item::Char(_) if !is_posix => {
                        return error(start, "range out of order in a character class");
                    }
                    _ => return unmodelled(start, "a class as the end of a range"),
                }
            }
            Item::Char(code) => members.singles.push((code, code)),
        }
        if self.context.ranges > MAX_RANGES {
            return error(start, format!("its classes stand for more than {MAX_RANGES} ranges"));
        }
        Ok(())
    }

    fn class_item(&mut self, class_start: usize) -> Parsed<Item> {
        match self.peek() {
            None => error(class_start, "unterminated character class"),
            Some(char)
                if self.dialect == Dialect::Java
                    && self.mode.verbose
                    && (char == '#' || self.is_space(char)) =>
            {
                unmodelled(self.at, "space or a comment inside a class")
            }
            Some('\\') => self.escape(true),
            Some(_) => Ok(Item::Char(self.take())),
        }
    }

    fn quoted_members(&mut self, start: usize, members: &mut Members) -> Parsed<()> {
        while self.peek().is_some() && !self.eat("\\E") {
            let code = self.take();
            members.singles.push((code, code));
        }
        if self.at == start + 4 || (self.sees("-") && !self.sees("-]")) {
            return unmodelled(start, "a quotation in a class that is empty or starts a range");
        }
        Ok(())
    }

    /// What stands between `[:` and `:]`, or their like with `.` and `=`, if they are next.
    fn posix_name(&self) -> Option<String> {
        let mark = self.peek_at(1).filter(|&mark| {
            self.sees("[") && (mark == ':' || (self.dialect == Dialect::Pcre && ".=".contains(mark)))
        })?;
        let inside: String =
            (2..).map_while(|ahead| self.peek_at(ahead).filter(|&char| char != ']' && char != '[')).collect();
        let name =
            inside.strip_suffix(mark).filter(|_| self.peek_at(2 + inside.chars().count()) == Some(']'))?;
        Some(if mark == ':' { name.into() } else { inside })
    }

    fn posix_class(&mut self) -> Parsed<Option<CharSet>> {
        let start = self.at;
        let Some(name) = self.posix_name().filter(|_| matches!(self.dialect, Dialect::Re2 | Dialect::Pcre))
        else {
            // RE2 takes all up to the next `:]` for the name, however far that is.
            let is_open =
                self.dialect == Dialect::Re2 && self.sees("[:") && self.context.last_posix_end > start + 1;
            return if is_open { error(start, "invalid POSIX class") } else { Ok(None) };
        };
        self.at += name.chars().count() + 4;
        let class = self.posix(name.strip_prefix('^').unwrap_or(&name), name.starts_with('^'));
        class.map_or_else(|| unmodelled(start, "this POSIX class"), |class| Ok(Some(class)))
    }
}
