//! The patterns of Python's `re`, `java.util.regex`, RE2 and PCRE2, read into the tree of the one engine.
//!
//! The four descend from Perl, so one parser reads them, and each rule says where they part. Flags are folded
//! into classes and assertions. Whatever has no exact form in the tree is an error that points at it.
//! The parser recurses only into groups and classes, whose depth is limited.

mod anchor;
mod class;
mod escape;
mod group;
mod mode;
mod named;
mod repeat;
mod template;

use base::{CharSet, Dialect, Map, Set};

use self::mode::Mode;
pub(crate) use self::template::template;
use crate::pattern::Tree;
use crate::scan::Scan;
use crate::unicode::case::Folding;
use crate::utf16::LAST_CODE_POINT;
use crate::{Flags, Node, NodeId, SyntaxError};

/// The most ranges that the classes of one pattern may have together, which bounds its memory.
const MAX_RANGES: usize = 1 << 22;

type Parsed<T> = Result<T, SyntaxError>;

pub(crate) fn parse(dialect: Dialect, source: &[u32], flags: &[u32]) -> Parsed<Tree> {
    let mode = Mode::of_flags(dialect, flags)?;
    let tree = Tree {
        nodes: Vec::new(),
        root: NodeId::new(0),
        groups: 0,
        names: Map::default(),
        flags: Flags {
            global: true,
            unicode: true,
            characters: true,
            sticky: mode.at_start,
            ..Flags::default()
        },
        dialect,
        word: CharSet::empty(),
        folding: Folding::Ascii,
        doubt: None,
    };
    let mut parser = Parser { dialect, text: source, at: 0, mode, tree, context: Context::default() };
    parser.context.last_posix_end =
        source.windows(2).rposition(|two| *two == [':', ']'].map(u32::from)).unwrap_or(0);
    parser.tree.root = parser.alternatives()?;
    if parser.peek().is_some() {
        return error(parser.at, "unmatched ')'");
    }
    parser.check_references()?;
    if mode.whole {
        parser.tree.anchor();
    }
    Ok(parser.tree)
}

fn error<T>(offset: usize, message: impl Into<String>) -> Parsed<T> {
    Err(SyntaxError { offset, in_flags: false, message: message.into() })
}

/// For what the real engine may accept.
fn unmodelled<T>(offset: usize, construct: &str) -> Parsed<T> {
    error(offset, format!("{construct} is not modelled"))
}

fn set(ranges: &[(u32, u32)]) -> CharSet {
    CharSet::from_ranges(ranges.iter().copied())
}

fn others(class: &CharSet) -> CharSet {
    CharSet::range(0, LAST_CODE_POINT).minus(class)
}

struct Parser<'a> {
    dialect: Dialect,
    text: &'a [u32],
    at: usize,
    mode: Mode,
    tree: Tree,
    context: Context,
}

/// What the parser remembers of the text so far.
#[derive(Default)]
struct Context {
    depth: usize,
    /// Between `\Q` and `\E`.
    quoting: bool,
    /// Whether a term or a `|` has been read.
    has_begun: bool,
    /// The least and the greatest length of a match of each node, where `u64::MAX` is no bound.
    widths: Vec<(u64, u64)>,
    ranges: usize,
    /// The node of each group that is closed.
    closed: Map<usize, NodeId>,
    /// Each backreference: its offset and its group.
    references: Vec<(usize, usize)>,
    /// The groups whose captures are not modelled, each with the offset from which no reference may name it.
    doubted: Map<usize, usize>,
    /// The offset of the latest atomic group or possessive quantifier, and of the latest `\R`.
    last_atomic: Option<usize>,
    last_line_break: Option<usize>,
    /// The offset of the latest quantifier on a group.
    last_group_loop: Option<usize>,
    /// The offset of the last `:]` of the whole pattern, or 0.
    last_posix_end: usize,
}

impl Scan for Parser<'_> {
    fn rest(&self) -> &[u32] {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn advance(&mut self, count: usize) {
        self.at += count;
    }
}

impl Parser<'_> {
    /// The value of up to `most` digits, if there is one.
    fn number(&mut self, radix: u32, most: usize) -> Option<u32> {
        let (start, mut value) = (self.at, None);
        while let Some(digit) =
            self.peek().and_then(|char| char.to_digit(radix)).filter(|_| self.at - start < most)
        {
            value = Some(value.unwrap_or(0u32).saturating_mul(radix).saturating_add(digit));
            self.at += 1;
        }
        value
    }

    /// The text up to `end`, which is passed too.
    fn until(&mut self, end: char) -> Option<String> {
        let text: String = (0..).map_while(|ahead| self.peek_at(ahead).filter(|&char| char != end)).collect();
        self.at += text.chars().count();
        self.peek().map(|_| self.take()).map(|_| text)
    }

    fn add(&mut self, node: Node) -> NodeId {
        let parts = node.children().iter().map(|child| self.context.widths[child.index()]);
        let width = match &node {
            Node::Class(class) => {
                self.context.ranges += class.ranges().len();
                (1, 1)
            }
            Node::Assert(_) | Node::Look { .. } => (0, 0),
            Node::Backreference(_) => (0, u64::MAX),
            Node::Alternatives(_) => {
                parts.fold((u64::MAX, 0), |(a, b), (low, high)| (a.min(low), b.max(high)))
            }
            Node::Repeat(repeat) => {
                let (low, high) = self.width(repeat.body);
                (
                    low.saturating_mul(repeat.min.into()),
                    high.saturating_mul(repeat.max.map_or(u64::MAX, u64::from)),
                )
            }
            Node::Concat(_) | Node::Group(..) | Node::Atomic(_) => parts
                .fold((0u64, 0u64), |(a, b), (low, high)| (a.saturating_add(low), b.saturating_add(high))),
        };
        self.context.widths.push(width);
        self.tree.add(node)
    }

    fn width(&self, node: NodeId) -> (u64, u64) {
        self.context.widths[node.index()]
    }

    fn alternatives(&mut self) -> Parsed<NodeId> {
        let parts = self.branches()?;
        Ok(self.one_of(parts))
    }

    fn one_of(&mut self, parts: Vec<NodeId>) -> NodeId {
        if let [only] = parts[..] { only } else { self.add(Node::Alternatives(parts)) }
    }

    fn branches(&mut self) -> Parsed<Vec<NodeId>> {
        let mut branches = Vec::new();
        loop {
            let mut terms = Vec::new();
            loop {
                self.skip_ignored()?;
                if self.peek().is_none_or(|char| matches!(char, '|' | ')') && !self.context.quoting) {
                    break;
                } else if self.context.ranges > MAX_RANGES {
                    return error(self.at, format!("its classes stand for more than {MAX_RANGES} ranges"));
                }
                terms.extend(self.term()?);
            }
            branches.push(if let [only] = terms[..] { only } else { self.add(Node::Concat(terms)) });
            if !self.eat("|") {
                return Ok(branches);
            }
            self.context.has_begun = true;
        }
    }

    /// Passes what stands for nothing: comments, the space of verbose mode, and the marks of quoting.
    fn skip_ignored(&mut self) -> Parsed<()> {
        let dialect = self.dialect;
        while let Some(char) = self.peek() {
            let start = self.at;
            if (self.context.quoting || dialect == Dialect::Pcre) && self.eat("\\E") {
                self.context.quoting = false;
            } else if self.context.quoting {
                break;
            } else if dialect != Dialect::Python && self.eat("\\Q") {
                self.context.quoting = true;
            } else if matches!(dialect, Dialect::Python | Dialect::Pcre) && self.eat("(?#") {
                self.skip_comment(|char| char == ')')?;
                if !self.eat(")") {
                    return error(start, "unterminated comment");
                }
            } else if self.mode.verbose && char == '#' {
                let ends = self.line_ends();
                self.skip_comment(|char| ends.contains(char.into()))?;
            } else if self.mode.verbose && self.is_space(char) {
                self.at += 1;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn skip_comment(&mut self, ends: impl Fn(char) -> bool) -> Parsed<()> {
        while self.peek().is_some_and(|char| !ends(char)) {
            if self.dialect == Dialect::Java && self.sees("\\Q") {
                return unmodelled(self.at, "\\Q in a comment");
            }
            // Python reads escapes even here.
            let is_escape = self.dialect == Dialect::Python && self.sees("\\");
            if is_escape && self.peek_at(1).is_none() {
                return error(self.at, "\\ at the end of the pattern");
            }
            self.at += 1 + usize::from(is_escape);
        }
        Ok(())
    }

    fn is_space(&self, char: char) -> bool {
        let is_wide = matches!(char, '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}');
        matches!(char, '\t'..='\r' | ' ') || (is_wide && self.dialect == Dialect::Pcre)
    }

    /// An atom with its quantifier, or nothing for a change of flags.
    fn term(&mut self) -> Parsed<Option<NodeId>> {
        let (start, first_group) = (self.at, self.tree.groups + 1);
        let atom = if self.context.quoting {
            self.literal()?
        } else if self.bounds()?.is_some() {
            // Java lets a count repeat nothing.
            let is_valid = self.dialect == Dialect::Java;
            return if is_valid {
                unmodelled(start, "a quantifier on nothing")
            } else {
                error(start, "nothing to repeat")
            };
        } else if let Some(anchor) = self.anchor()? {
            self.context.has_begun = true;
            self.refuse_quantifier("a quantifier on an anchor")?;
            return Ok(Some(anchor));
        } else if self.sees("(") {
            let Some(group) = self.group()? else {
                return self.refuse_quantifier("a quantifier after flags").map(|()| None);
            };
            group
        } else if self.sees("\\") {
            self.escaped_atom()?
        } else if self.sees("[") {
            let class = self.class()?;
            self.add(Node::Class(class))
        } else if self.eat(".") {
            self.add(Node::Class(others(&if self.mode.dot_all {
                CharSet::empty()
            } else {
                self.line_ends()
            })))
        } else {
            self.literal()?
        };
        self.context.has_begun = true;
        self.quantified(atom, start, first_group).map(Some)
    }

    fn literal(&mut self) -> Parsed<NodeId> {
        let (start, code) = (self.at, self.take());
        self.character(start, code)
    }

    /// Notes that the captures of the groups from `first` on are not modelled, if there are any.
    fn doubt_groups(&mut self, first: usize, offset: usize, construct: &str) {
        self.doubt_groups_but(first, offset, construct, &Set::default());
    }

    /// The same, but the references so far to the groups that are `fresh` stand.
    fn doubt_groups_but(&mut self, first: usize, offset: usize, construct: &str, fresh: &Set<usize>) {
        for group in first..=self.tree.groups {
            let from = self.context.doubted.entry(group).or_insert(self.at);
            *from = if fresh.contains(&group) { *from } else { 0 };
        }
        if first <= self.tree.groups {
            self.doubt(offset, construct);
        }
    }

    fn doubt(&mut self, offset: usize, construct: &str) {
        self.tree.doubt = self.tree.doubt.take().or(unmodelled::<()>(offset, construct).err());
    }

    fn check_references(&self) -> Parsed<()> {
        let Context { references, doubted, .. } = &self.context;
        match references.iter().find(|(offset, group)| doubted.get(group).is_some_and(|from| offset >= from))
        {
            Some(&(offset, _)) => unmodelled(offset, "a reference to a capture in that place"),
            None => Ok(()),
        }
    }

    /// Refuses a backreference from `start` on.
    fn refuse_references(&self, start: usize, place: &str) -> Parsed<()> {
        match self.context.references.last() {
            Some(&(offset, _)) if offset >= start => unmodelled(offset, &format!("a backreference {place}")),
            _ => Ok(()),
        }
    }
}
