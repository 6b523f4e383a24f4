//! Quantifiers: greedy, lazy and possessive.

use base::{Dialect, chars};

use super::{Parsed, Parser, error, unmodelled};
use crate::scan::Scan;
use crate::{Node, NodeId, Repeat};

type Bounds = (u32, Option<u32>);

impl Parser<'_> {
    /// The bounds of the quantifier that stands here, if one does.
    pub(super) fn bounds(&mut self) -> Parsed<Option<Bounds>> {
        let bounds = match self.peek() {
            _ if self.context.quoting => return Ok(None),
            Some('*') => (0, None),
            Some('+') => (1, None),
            Some('?') => (0, Some(1)),
            Some('{') => return self.counts(),
            _ => return Ok(None),
        };
        self.at += 1;
        Ok(Some(bounds))
    }

    fn counts(&mut self) -> Parsed<Option<Bounds>> {
        let start = self.at;
        let is_inside = |char: &char| matches!(char, '0'..='9' | ',' | ' ' | '\t');
        let inside: String = (1..).map_while(|ahead| self.peek_at(ahead).filter(is_inside)).collect();
        let is_closed = self.peek_at(inside.len() + 1) == Some('}');
        self.at += 1;
        let (min, has_comma) = (self.number(10, usize::MAX), self.eat(","));
        let max = if has_comma { self.number(10, usize::MAX) } else { min };
        let min = min.or((has_comma && self.dialect == Dialect::Python).then_some(0));
        let is_padded = |count: &str| count.len() > 1 && count.starts_with('0');
        let is_text = self.dialect == Dialect::Re2 && inside.split(',').any(is_padded);
        let Some(min) = min.filter(|_| !is_text && self.eat("}")) else {
            self.at = start;
            return match self.dialect {
                Dialect::Java if self.mode.verbose && is_closed => unmodelled(start, "space in a quantifier"),
                Dialect::Java => error(start, "a { that starts no quantifier needs a backslash"),
                Dialect::Pcre if is_closed && inside.contains(|char: char| char.is_ascii_digit()) => {
                    unmodelled(start, "a quantifier that only some versions of PCRE2 have")
                }
                _ => Ok(None),
            };
        };
        let most = match self.dialect {
            Dialect::Re2 => 1000,
            Dialect::Pcre => 0xFFFF,
            _ => i32::MAX as u32 - 1,
        };
        match max.unwrap_or(min) {
            max if max < min => error(start, "numbers out of order in a {} quantifier"),
            max if max > most => error(start, format!("a count may be at most {most}")),
            _ => Ok(Some((min, max))),
        }
    }

    pub(super) fn refuse_quantifier(&mut self, construct: &str) -> Parsed<()> {
        self.skip_ignored()?;
        let start = self.at;
        self.bounds()?.map_or(Ok(()), |_| unmodelled(start, construct))
    }

    /// `body` with the quantifier that follows, if any. It is written from `start` on, and has the groups from
    /// `first_group` on.
    pub(super) fn quantified(&mut self, body: NodeId, start: usize, first_group: usize) -> Parsed<NodeId> {
        self.skip_ignored()?;
        let offset = self.at;
        let Some((min, max)) = self.bounds()? else { return Ok(body) };
        let lazy = self.eat("?");
        let possessive = !lazy && self.dialect != Dialect::Re2 && self.eat("+");
        self.refuse_quantifier("a quantifier on a quantifier")?;
        let repeat =
            Repeat { body, min, max, greedy: possessive || lazy == self.mode.ungreedy, groups: 0..0 };
        self.check_loop(&repeat, start, offset, first_group)?;
        if !possessive {
            return Ok(self.add(Node::Repeat(repeat)));
        }
        if let (Node::Class(class), None) = (self.tree.nodes[body.index()].clone(), max) {
            let (rounds, next) = (self.add(Node::Repeat(repeat)), self.add(Node::Class(class)));
            let end = self.add(Node::Look { behind: false, negated: true, body: next });
            return Ok(self.add(Node::Concat(vec![rounds, end])));
        }
        if self.dialect == Dialect::Python {
            self.doubt_groups(first_group, start, "a capture under a possessive quantifier");
        }
        // Python and Java never go back into a round, even to reach the least count.
        let body = if self.dialect == Dialect::Pcre { body } else { self.atomic(body, start, first_group)? };
        let rounds = self.add(Node::Repeat(Repeat { body, ..repeat }));
        self.atomic(rounds, start, first_group)
    }

    /// Notes or refuses the loops on which an engine has no rule that the tree can follow.
    fn check_loop(&mut self, repeat: &Repeat, start: usize, offset: usize, first_group: usize) -> Parsed<()> {
        let (least, most) = self.width(repeat.body);
        let body = &self.tree.nodes[repeat.body.index()];
        let is_wrapped = self.text[start..].starts_with(&chars("(?")) && self.text[start + 2] != '<'.into();
        let is_group = matches!(body, Node::Group(..)) && !is_wrapped;
        if self.text[start] == '('.into() {
            self.context.last_group_loop = Some(offset);
        }
        match (self.dialect, self.context.last_line_break.filter(|&at| at >= start)) {
            (Dialect::Java, Some(at)) => return unmodelled(at, "\\R under a quantifier"),
            (Dialect::Re2, _) if least == 0 && repeat.max.is_none() => {
                self.doubt(offset, "the priority of a loop over what may be empty")
            }
            // Java runs a loop of one width without keeping track of the groups inside it.
            (Dialect::Java, _) if least == most && (repeat.min, repeat.max) != (0, Some(1)) => {
                let first = first_group + usize::from(is_group && least > 0);
                self.doubt_groups(first, start, "a capture inside a repeated group of one width")
            }
            _ => {}
        }
        Ok(())
    }
}
