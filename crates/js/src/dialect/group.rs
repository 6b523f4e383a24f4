//! Everything in parentheses, and references to captures.

use base::{Dialect, Set, chars};

use super::{Parsed, Parser, error, unmodelled};
use crate::scan::Scan;
use crate::unicode::case::Folding;
use crate::unicode::property::is_identifier;
use crate::{MAX_NESTING, Node, NodeId};

#[derive(Clone, Copy)]
enum Kind {
    Plain,
    Capture,
    Atomic,
    Look { behind: bool, negated: bool },
}

impl Parser<'_> {
    /// A group, or nothing for flags that stand alone.
    pub(super) fn group(&mut self) -> Parsed<Option<NodeId>> {
        let (start, outer, first_group) = (self.at, self.mode, self.tree.groups + 1);
        if self.context.depth == MAX_NESTING {
            return error(start, format!("groups nest more than {MAX_NESTING} deep"));
        } else if matches!(self.dialect, Dialect::Python | Dialect::Pcre) && self.eat("(?P=") {
            return self.named_reference(start, ')').map(Some);
        }
        self.at += 1;
        let Some(kind) = self.group_kind(start)? else { return Ok(None) };
        self.tree.groups += usize::from(matches!(kind, Kind::Capture));
        self.context.depth += 1;
        let branches = self.branches()?;
        self.context.depth -= 1;
        self.mode = outer;
        if !self.eat(")") {
            return error(start, "unterminated group");
        }
        self.close_group(kind, branches, start, first_group).map(Some)
    }

    fn close_group(
        &mut self,
        kind: Kind,
        branches: Vec<NodeId>,
        start: usize,
        first_group: usize,
    ) -> Parsed<NodeId> {
        let is_fixed = |&node: &NodeId| self.width(node).0 == self.width(node).1;
        let each_is_fixed = branches.iter().all(is_fixed);
        let body = self.one_of(branches);
        let (least, most) = self.width(body);
        match kind {
            Kind::Plain => Ok(body),
            Kind::Atomic => self.atomic(body, start, first_group),
            Kind::Capture => {
                let group = self.add(Node::Group(first_group, body));
                self.context.closed.insert(first_group, group);
                Ok(group)
            }
            Kind::Look { behind: false, negated } => {
                // These engines may keep such a capture when they backtrack past the lookahead. A reference
                // inside it never sees that, if the group is set on every way there.
                if self.dialect == Dialect::Java || (self.dialect == Dialect::Python && negated) {
                    let fresh = self.certain_groups(body);
                    self.doubt_groups_but(first_group, start, "a capture in this lookahead", &fresh);
                }
                Ok(self.add(Node::Look { behind: false, negated, body }))
            }
            Kind::Look { behind: true, negated } => {
                self.refuse_references(start, "in a lookbehind")?;
                match (self.context.last_atomic.filter(|&offset| offset > start), self.dialect) {
                    (Some(offset), _) => return unmodelled(offset, "an atomic match in a lookbehind"),
                    (_, Dialect::Python) if least != most => {
                        return error(start, "a lookbehind needs a fixed width");
                    }
                    (_, Dialect::Pcre) if !each_is_fixed => {
                        return unmodelled(start, "a lookbehind of varying width");
                    }
                    (_, Dialect::Java | Dialect::Pcre)
                        if self.context.last_group_loop.is_some_and(|offset| offset > start) =>
                    {
                        return unmodelled(start, "a repeated group in a lookbehind");
                    }
                    _ if most == u64::MAX => return unmodelled(start, "a lookbehind of unbounded width"),
                    _ => {}
                }
                // These engines read a lookbehind forwards, and the tree's is read backwards.
                self.doubt_groups(first_group, start, "a capture in a lookbehind");
                Ok(self.add(Node::Look { behind: true, negated, body }))
            }
        }
    }

    /// The groups that every match of `root` sets, outside loops.
    fn certain_groups(&self, root: NodeId) -> Set<usize> {
        let (mut groups, mut pending) = (Set::default(), vec![root]);
        while let Some(id) = pending.pop() {
            match self.tree.nodes[id.index()] {
                Node::Concat(ref parts) => pending.extend(parts),
                Node::Group(group, body) => {
                    groups.insert(group);
                    pending.push(body);
                }
                _ => {}
            }
        }
        groups
    }

    /// Makes `body`, which is written from `start` on, atomic.
    pub(super) fn atomic(&mut self, body: NodeId, start: usize, first_group: usize) -> Parsed<NodeId> {
        self.refuse_references(start, "in an atomic match")?;
        if self.dialect == Dialect::Java {
            self.doubt_groups(first_group, start, "a capture in an atomic match");
        }
        self.context.last_atomic = Some(start);
        Ok(self.add(Node::Atomic(body)))
    }

    fn group_kind(&mut self, start: usize) -> Parsed<Option<Kind>> {
        let dialect = self.dialect;
        if dialect == Dialect::Pcre && self.sees("*") {
            return unmodelled(start, "a verb");
        } else if !self.eat("?") {
            return Ok(Some(if self.mode.explicit_capture { Kind::Plain } else { Kind::Capture }));
        }
        let special = ["=", "!", "<=", "<!", ">"].into_iter().find(|syntax| self.eat(syntax));
        let end_of_name = match special {
            Some(_) if dialect == Dialect::Re2 => {
                return error(start, "RE2 has no lookarounds or atomic groups");
            }
            Some(">") => return Ok(Some(Kind::Atomic)),
            Some(look) => {
                return Ok(Some(Kind::Look { behind: look.contains('<'), negated: look.contains('!') }));
            }
            None if self.eat(":") => return Ok(Some(Kind::Plain)),
            None if dialect != Dialect::Java && self.eat("P<") => '>',
            None if dialect != Dialect::Python && self.eat("<") => '>',
            None if dialect == Dialect::Pcre && self.eat("'") => '\'',
            None => {
                return match self.peek() {
                    Some('<') => error(start, "Python writes a named group as (?P<name>...)"),
                    Some('P') if dialect == Dialect::Java => {
                        error(start, "Java writes a named group as (?<name>...)")
                    }
                    Some('(') => unmodelled(start, "a conditional group"),
                    Some('R' | '&' | '0'..='9' | '+') => unmodelled(start, "a recursive pattern"),
                    _ => Ok(self.inline_flags(start)?.then_some(Kind::Plain)),
                };
            }
        };
        let (offset, name) = (self.at, self.group_name(end_of_name)?);
        if self.tree.names.insert(name, self.tree.groups + 1).is_some() {
            return if dialect == Dialect::Re2 {
                unmodelled(offset, "a repeated group name")
            } else {
                error(offset, "repeated group name")
            };
        }
        Ok(Some(Kind::Capture))
    }

    fn group_name(&mut self, end: char) -> Parsed<Vec<u32>> {
        let (start, name) = (self.at, self.until(end).unwrap_or_default());
        let fits = |(at, char): (usize, char)| match self.dialect {
            Dialect::Java => char.is_ascii_alphabetic() || (at > 0 && char.is_ascii_digit()),
            Dialect::Re2 => char == '_' || char.is_alphanumeric(),
            _ => char != '$' && is_identifier(char.into(), at == 0),
        };
        if name.is_empty() || !name.char_indices().all(fits) {
            error(start, "invalid group name")
        } else {
            Ok(chars(&name))
        }
    }

    pub(super) fn named_reference(&mut self, start: usize, end: char) -> Parsed<NodeId> {
        let name = self.group_name(end)?;
        self.reference(start, self.tree.names.get(&name).copied().unwrap_or(0))
    }

    pub(super) fn reference(&mut self, start: usize, group: usize) -> Parsed<NodeId> {
        if !self.context.closed.contains_key(&group) {
            return unmodelled(start, "a reference to a group that does not end before it");
        }
        let folding =
            self.folding().map(|folding| if folding == Folding::Turkic { Folding::Lower } else { folding });
        let tree = &mut self.tree;
        if !self.context.references.is_empty() && folding != tree.flags.ignore_case.then_some(tree.folding) {
            return unmodelled(start, "a backreference that treats case unlike an earlier one");
        }
        (tree.flags.ignore_case, tree.folding) = (folding.is_some(), folding.unwrap_or(Folding::Ascii));
        self.context.references.push((start, group));
        Ok(self.add(Node::Backreference(group)))
    }
}
