//! The grammar of patterns: strict under `u`, and with the web's additions (Annex B) without it.
//!
//! The parser recurses only into groups, whose depth is limited.

mod escape;

use std::fmt;

use base::Map;

use crate::case::CaseClosure;
use crate::pattern::Tree;
use crate::{Assertion, Class, Flags, Node, NodeId, Repeat};
use escape::Atom;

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

pub(crate) fn parse(source: &[u32], flags: &[u32]) -> Parsed<Tree> {
    let flags = parse_flags(flags)?;
    let (mut text, mut offsets) = (Vec::new(), Vec::new());
    for (offset, &code) in source.iter().enumerate() {
        match code.checked_sub(0x10000) {
            Some(above) if !flags.unicode => text.extend([0xD800 + (above >> 10), 0xDC00 + (above & 0x3FF)]),
            _ => text.push(code),
        }
        offsets.resize(text.len(), offset);
    }
    let mut parser = Parser { text, flags, ..Parser::default() };
    parser.count_groups();
    match parser.pattern() {
        Ok(root) => Ok(Tree { nodes: parser.nodes, root, groups: parser.opened, names: parser.names, flags }),
        Err(error) => {
            Err(SyntaxError { offset: offsets.get(error.offset).copied().unwrap_or(source.len()), ..error })
        }
    }
}

fn parse_flags(text: &[u32]) -> Parsed<Flags> {
    let mut flags = Flags::default();
    for (offset, &code) in text.iter().enumerate() {
        let error = |message: &str| SyntaxError { offset, in_flags: true, message: message.into() };
        let flag = match char::from_u32(code) {
            Some('g') => &mut flags.global,
            Some('i') => &mut flags.ignore_case,
            Some('m') => &mut flags.multiline,
            Some('s') => &mut flags.dot_all,
            Some('u') => &mut flags.unicode,
            Some('y') => &mut flags.sticky,
            _ => return Err(error("invalid flag (the flags are g, i, m, s, u and y)")),
        };
        if std::mem::replace(flag, true) {
            return Err(error("repeated flag"));
        }
    }
    Ok(flags)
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
    case: CaseClosure,
    properties: Map<String, Class>,
}

impl Parser {
    /// The character `ahead` places on. A surrogate is no syntax, so it may stand as any other character.
    fn peek_at(&self, ahead: usize) -> Option<char> {
        self.text
            .get(self.at + ahead)
            .map(|&code| char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn peek(&self) -> Option<char> {
        self.peek_at(0)
    }

    fn sees(&self, syntax: &str) -> bool {
        syntax.chars().enumerate().all(|(ahead, char)| self.peek_at(ahead) == Some(char))
    }

    fn eat(&mut self, syntax: &str) -> bool {
        let seen = self.sees(syntax);
        self.at += if seen { syntax.len() } else { 0 };
        seen
    }

    fn take(&mut self) -> u32 {
        self.at += 1;
        self.text[self.at - 1]
    }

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
                return error(start, "a lone bracket needs a backslash under the u flag");
            }
            Some('.') => {
                self.at += 1;
                if self.flags.dot_all { Class::default() } else { Class::line_terminator() }.complement()
            }
            Some('[') => self.bracketed_class()?,
            _ => {
                let atom = self.class_atom(false)?;
                self.class_of(vec![atom])
            }
        };
        Ok(self.add(Node::Class(class)))
    }

    fn backreference(&mut self) -> Parsed<Option<NodeId>> {
        let start = self.at;
        if (self.has_names || self.flags.unicode) && self.eat("\\k") {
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

    fn bracketed_class(&mut self) -> Parsed<Class> {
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
        Ok(if negated { class.complement() } else { class })
    }

    fn class_of(&mut self, atoms: Vec<Atom>) -> Class {
        let (mut open, mut closed) = (Vec::new(), Vec::new());
        for atom in atoms {
            match atom {
                Atom::Range(low, high) => open.push((low, high)),
                Atom::Class(class) => closed.extend_from_slice(class.ranges()),
            }
        }
        closed.extend_from_slice(self.close(Class::new(open)).ranges());
        Class::new(closed)
    }

    fn close(&mut self, class: Class) -> Class {
        if self.flags.ignore_case { self.case.close(&class, self.flags.unicode) } else { class }
    }
}
