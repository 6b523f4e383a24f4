//! The grammar of patterns: strict under `u` and `v`, and with the web's additions (Annex B) without them.
//!
//! The parser recurses only into groups and classes, whose depth is limited.

mod escape;
mod set;

use std::fmt;

use base::{CharSet, Dialect, Map};

use crate::pattern::Tree;
use crate::scan::Scan;
use crate::unicode::case::{self, Folding};
use crate::{Assertion, Flags, Node, NodeId, Repeat, class, utf16};
use escape::Atom;
use set::ClassSet;

/// How deep groups may nest. Every walk over a pattern recurses this far, also on a small thread stack.
pub const MAX_NESTING: usize = 200;
/// As in V8, larger counts are cut to this one, which as an upper bound means no bound.
const MAX_COUNT: u32 = i32::MAX as u32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// In characters, from the start of the pattern or of the flags.
    pub offset: usize,
    pub in_flags: bool,
    pub message: String,
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = if self.in_flags { "flags" } else { "pattern" };
        write!(f, "{} at offset {} of the {part}", self.message, self.offset)
    }
}

impl std::error::Error for SyntaxError {}

type Parsed<T> = Result<T, SyntaxError>;

pub(crate) fn parse(dialect: Dialect, source: &[u32], flags: &[u32]) -> Parsed<Tree> {
    let (flags, whole) = parse_flags(flags, dialect == Dialect::Ostrich)?;
    let (mut text, mut offsets) = (Vec::new(), Vec::new());
    for (offset, &code) in source.iter().enumerate() {
        match (utf16::halves(code), text.last_mut()) {
            (Some(pair), _) if !flags.unicode && !flags.characters => text.extend(pair),
            (_, Some(last))
                if flags.unicode
                    && let Some(pair) = utf16::joined(*last, code) =>
            {
                *last = pair
            }
            _ => text.push(code),
        }
        offsets.resize(text.len(), offset);
    }
    let mut parser = Parser { text, flags, ..Parser::default() };
    parser.count_groups();
    let root = parser.pattern().map_err(|error| SyntaxError {
        offset: offsets.get(error.offset).copied().unwrap_or(source.len()),
        ..error
    })?;
    let mut tree = Tree {
        nodes: parser.nodes,
        root,
        groups: parser.opened,
        names: parser.names,
        flags: Flags { unicode: flags.unicode || flags.characters, ..flags },
        dialect,
        word: class::word(flags),
        folding: Folding::of(flags),
        doubt: None,
    };
    if whole {
        tree.anchor();
    }
    let is_plain = |node: &Node| {
        matches!(node, Node::Class(_) | Node::Concat(_) | Node::Alternatives(_) | Node::Repeat(_))
    };
    if flags.longest && !tree.nodes.iter().all(is_plain) {
        return error(0, "the longest match is not modelled with captures, anchors or lookarounds");
    }
    Ok(tree)
}

/// The flags, and whether a match has to be the whole subject. A pattern over `characters` has `l` and `w`
/// in the place of `u` and `v`.
fn parse_flags(text: &[u32], characters: bool) -> Parsed<(Flags, bool)> {
    // The indices that `d` asks for are no part of any result here.
    let (mut flags, mut indices, mut whole) = (Flags { characters, ..Flags::default() }, false, false);
    for (offset, &code) in text.iter().enumerate() {
        let error = |message: &str| SyntaxError { offset, in_flags: true, message: message.into() };
        let flag = match char::from_u32(code) {
            Some('d') => &mut indices,
            Some('g') => &mut flags.global,
            Some('i') => &mut flags.ignore_case,
            Some('m') => &mut flags.multiline,
            Some('s') => &mut flags.dot_all,
            Some('y') => &mut flags.sticky,
            Some('l') if characters => &mut flags.longest,
            Some('w') if characters => &mut whole,
            _ if characters => return Err(error("invalid flag (the flags are d, g, i, l, m, s, w and y)")),
            Some('u') => &mut flags.unicode,
            Some('v') => &mut flags.unicode_sets,
            _ => return Err(error("invalid flag (the flags are d, g, i, m, s, u, v and y)")),
        };
        if std::mem::replace(flag, true) {
            return Err(error("repeated flag"));
        } else if flags.unicode && flags.unicode_sets {
            return Err(error("the flags u and v exclude each other"));
        }
    }
    Ok((Flags { unicode: flags.unicode || flags.unicode_sets, ..flags }, whole))
}

fn error<T>(offset: usize, message: impl Into<String>) -> Parsed<T> {
    Err(SyntaxError { offset, in_flags: false, message: message.into() })
}

#[derive(Default)]
struct Parser {
    text: Vec<u32>,
    at: usize,
    flags: Flags,
    nodes: Vec<Node>,
    depth: usize,
    /// The capturing groups opened so far, and those of the whole pattern.
    opened: usize,
    total_groups: usize,
    has_names: bool,
    names: Map<Vec<u32>, usize>,
    /// Each `\k<name>` with its offset. A name may come before its group.
    references: Vec<(NodeId, usize, Vec<u32>)>,
    /// Each character met under `i`, with those that equal it.
    closed_chars: Map<u32, CharSet>,
    /// Each property met, and whether it was negated.
    properties: Map<(String, bool), ClassSet>,
    /// The ranges and characters that properties have brought in so far.
    expansion: usize,
}

impl Scan for Parser {
    fn rest(&self) -> &[u32] {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn advance(&mut self, count: usize) {
        self.at += count;
    }
}

impl Parser {
    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId::new(self.nodes.len() - 1)
    }

    /// What `\2` and `\k` mean depends on groups that may come later.
    fn count_groups(&mut self) {
        let mut in_class = false;
        while let Some(char) = self.peek() {
            self.at += 1;
            match char {
                '\\' => self.at += 1,
                '[' | ']' => in_class = char == '[',
                '(' if !in_class => {
                    let named = self.sees("?<") && !self.sees("?<=") && !self.sees("?<!");
                    self.has_names |= named;
                    self.total_groups += usize::from(named || !self.sees("?"));
                }
                _ => {}
            }
        }
        self.at = 0;
    }

    fn pattern(&mut self) -> Parsed<NodeId> {
        let root = self.alternatives()?;
        if self.peek().is_some() {
            return error(self.at, "unmatched ')'");
        }
        for (node, offset, name) in &self.references {
            let Some(&group) = self.names.get(name) else { return error(*offset, "no group has this name") };
            self.nodes[node.index()] = Node::Backreference(group);
        }
        Ok(root)
    }

    fn alternatives(&mut self) -> Parsed<NodeId> {
        let mut alternatives = Vec::new();
        loop {
            let mut terms = Vec::new();
            while !matches!(self.peek(), None | Some('|' | ')')) {
                terms.push(self.term()?);
            }
            alternatives.push(if let [only] = terms[..] { only } else { self.add(Node::Concat(terms)) });
            if !self.eat("|") {
                break;
            }
        }
        Ok(if let [only] = alternatives[..] { only } else { self.add(Node::Alternatives(alternatives)) })
    }

    fn term(&mut self) -> Parsed<NodeId> {
        if let Some(assertion) = self.assertion() {
            return Ok(self.add(Node::Assert(assertion)));
        }
        let behind = self.sees("(?<=") || self.sees("(?<!");
        let ahead = self.sees("(?=") || self.sees("(?!");
        let first_group = self.opened + 1;
        let body = if self.sees("(") { self.group()? } else { self.atom()? };
        if behind || (ahead && self.flags.unicode) {
            return Ok(body);
        }
        let start = self.at;
        let Some((min, max)) = self.quantifier() else { return Ok(body) };
        if min > max {
            return error(start, "numbers out of order in a {} quantifier");
        }
        let (max, greedy) = ((max < MAX_COUNT).then_some(max), !self.eat("?"));
        Ok(self.add(Node::Repeat(Repeat { body, min, max, greedy, groups: first_group..self.opened + 1 })))
    }

    fn assertion(&mut self) -> Option<Assertion> {
        let lines = self.flags.multiline;
        let assertions = [
            ("^", if lines { Assertion::LineStart } else { Assertion::Start }),
            ("$", if lines { Assertion::LineEnd } else { Assertion::End }),
            ("\\b", Assertion::WordBoundary),
            ("\\B", Assertion::NotWordBoundary),
        ];
        assertions.into_iter().find(|(syntax, _)| self.eat(syntax)).map(|(_, assertion)| assertion)
    }

    fn quantifier(&mut self) -> Option<(u32, u32)> {
        let start = self.at;
        let first = self.peek()?;
        self.at += 1;
        let bounds = match first {
            '*' => Some((0, MAX_COUNT)),
            '+' => Some((1, MAX_COUNT)),
            '?' => Some((0, 1)),
            '{' => self.decimal().and_then(|min| {
                let max = if self.eat(",") { self.decimal().unwrap_or(MAX_COUNT) } else { min };
                self.eat("}").then_some((min, max))
            }),
            _ => None,
        };
        if bounds.is_none() {
            self.at = start;
        }
        bounds
    }

    fn decimal(&mut self) -> Option<u32> {
        let mut value = None;
        while let Some(digit) = self.peek().and_then(|char| char.to_digit(10)) {
            value = Some(value.unwrap_or(0u32).saturating_mul(10).saturating_add(digit).min(MAX_COUNT));
            self.at += 1;
        }
        value
    }

    fn group(&mut self) -> Parsed<NodeId> {
        let start = self.at;
        if self.depth == MAX_NESTING {
            return error(start, format!("groups nest more than {MAX_NESTING} deep"));
        }
        self.at += 1;
        let look = ["?=", "?!", "?<=", "?<!"].into_iter().find(|syntax| self.eat(syntax));
        let captures = look.is_none() && !self.eat("?:");
        self.opened += usize::from(captures);
        let number = self.opened;
        if captures && self.eat("?<") {
            let name = self.group_name()?;
            if self.names.insert(name, number).is_some() {
                return error(start + 3, "repeated group name");
            }
        } else if captures && self.sees("?") {
            return error(start, "invalid group");
        }
        self.depth += 1;
        let body = self.alternatives()?;
        self.depth -= 1;
        if !self.eat(")") {
            return error(start, "unterminated group");
        }
        Ok(match look {
            Some(look) => {
                self.add(Node::Look { behind: look.contains('<'), negated: look.contains('!'), body })
            }
            None if captures => self.add(Node::Group(number, body)),
            None => body,
        })
    }

    fn atom(&mut self) -> Parsed<NodeId> {
        let start = self.at;
        if self.quantifier().is_some() {
            return error(start, "nothing to repeat");
        }
        if let Some(reference) = self.backreference()? {
            return Ok(reference);
        }
        let class = match self.peek() {
            Some('{' | '}' | ']') if self.flags.unicode => {
                return error(start, "a lone bracket needs a backslash under the u and v flags");
            }
            Some('.') => {
                self.at += 1;
                self.complement(&if self.flags.dot_all { CharSet::empty() } else { class::line_terminator() })
                    .into()
            }
            Some('[') if self.flags.unicode_sets => self.class_set()?,
            Some('[') => self.bracketed_class()?.into(),
            _ => match self.class_atom(false)? {
                Atom::Range(code, _) => self.closed_char(code).into(),
                Atom::Class(set) => set,
            },
        };
        Ok(self.set_node(class))
    }

    fn backreference(&mut self) -> Parsed<Option<NodeId>> {
        let start = self.at;
        if (self.has_names || self.flags.unicode || self.flags.characters) && self.eat("\\k") {
            if !self.eat("<") {
                return error(start, "\\k needs a group name in <>");
            }
            let (name, node) = (self.group_name()?, self.add(Node::Backreference(0)));
            self.references.push((node, start, name));
            return Ok(Some(node));
        }
        if self.eat("\\")
            && !self.sees("0")
            && let Some(group) = self.decimal()
        {
            if group as usize <= self.total_groups {
                return Ok(Some(self.add(Node::Backreference(group as usize))));
            } else if self.flags.unicode {
                return error(start, "no group has this number");
            }
        }
        self.at = start;
        Ok(None)
    }

    fn bracketed_class(&mut self) -> Parsed<CharSet> {
        let start = self.at;
        self.at += 1;
        let negated = self.eat("^");
        let mut atoms = Vec::new();
        while !self.eat("]") {
            if self.peek().is_none() {
                return error(start, "unterminated character class");
            }
            let (offset, first) = (self.at, self.class_atom(true)?);
            if matches!(self.peek_at(1), None | Some(']')) || !self.eat("-") {
                atoms.push(first);
                continue;
            }
            match (first, self.class_atom(true)?) {
                (Atom::Range(low, _), Atom::Range(high, _)) if low > high => {
                    return error(offset, "range out of order in a character class");
                }
                (Atom::Range(low, _), Atom::Range(high, _)) => atoms.push(Atom::Range(low, high)),
                _ if self.flags.unicode => return error(offset, "a class cannot be the end of a range"),
                (first, last) => atoms.extend([first, Atom::char('-'), last]),
            }
        }
        let class = self.class_of(atoms);
        Ok(if negated { self.complement(&class) } else { class })
    }

    fn class_of(&self, atoms: Vec<Atom>) -> CharSet {
        let (mut open, mut closed) = (Vec::new(), Vec::new());
        for atom in atoms {
            match atom {
                Atom::Range(low, high) => open.push((low, high)),
                Atom::Class(set) => closed.extend_from_slice(set.chars.ranges()),
            }
        }
        closed.extend_from_slice(self.close(CharSet::from_ranges(open)).ranges());
        CharSet::from_ranges(closed)
    }

    fn complement(&self, class: &CharSet) -> CharSet {
        self.flags.alphabet().minus(class)
    }

    fn close(&self, class: CharSet) -> CharSet {
        if self.flags.ignore_case { case::closure(&class, Folding::of(self.flags)) } else { class }
    }

    fn closed_char(&mut self, code: u32) -> CharSet {
        let (single, folding) = (CharSet::single(code), Folding::of(self.flags));
        if !self.flags.ignore_case {
            return single;
        }
        self.closed_chars.entry(code).or_insert_with(|| case::closure(&single, folding)).clone()
    }
}
