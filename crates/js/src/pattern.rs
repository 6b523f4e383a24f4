//! The syntax tree of a pattern.
//!
//! Invariants: a node comes after its children, groups nest at most `MAX_NESTING` deep, and the flags
//! `i`, `m` and `s` are already folded into classes and assertions.

use std::ops::Range;

use base::{CharSet, Dialect};

use crate::program::Program;
use crate::unicode::case::Folding;
use crate::{SyntaxError, dialect, parse, utf16};

base::id! {
    /// A node of one pattern.
    pub NodeId
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Flags {
    pub global: bool,
    pub ignore_case: bool,
    pub multiline: bool,
    pub dot_all: bool,
    /// `u` or `v`: the pattern reads code points. So does every dialect but JavaScript.
    pub unicode: bool,
    /// `v`
    pub unicode_sets: bool,
    pub sticky: bool,
    /// Each character of a subject is one symbol, so two surrogates are never a pair.
    pub characters: bool,
    /// The longest match wins, whatever the order of the alternatives. Under `global` it is never empty.
    pub longest: bool,
}

impl Flags {
    /// All that a pattern can read: the code points, or the code units.
    pub fn alphabet(self) -> CharSet {
        CharSet::range(
            0,
            if self.unicode || self.characters { utf16::LAST_CODE_POINT } else { utf16::LAST_UNIT },
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assertion {
    Start,
    End,
    LineStart,
    LineEnd,
    WordBoundary,
    NotWordBoundary,
}

#[derive(Clone, Debug)]
pub struct Repeat {
    pub body: NodeId,
    pub min: u32,
    pub max: Option<u32>,
    pub greedy: bool,
    /// The groups of the body, which each iteration clears.
    pub groups: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Node {
    /// A subset of the alphabet that the flags give.
    Class(CharSet),
    Concat(Vec<NodeId>),
    /// In order of priority.
    Alternatives(Vec<NodeId>),
    /// A capturing group and its number, from 1.
    Group(usize, NodeId),
    Repeat(Repeat),
    Assert(Assertion),
    Look {
        behind: bool,
        negated: bool,
        body: NodeId,
    },
    Backreference(usize),
    /// Only the first way in which the body matches counts. No backreference is inside.
    Atomic(NodeId),
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    pub root: NodeId,
    pub groups: usize,
    pub names: base::Map<Vec<u32>, usize>,
    pub flags: Flags,
    pub dialect: Dialect,
    /// What `\b` takes for a word character.
    pub word: CharSet,
    /// How backreferences compare under `ignore_case`.
    pub folding: Folding,
    /// Why only the start of the first match is modelled, and not its end or its captures.
    pub doubt: Option<SyntaxError>,
}

impl Tree {
    /// Whether a reference to a group that took no part fails. In JavaScript it matches the empty text.
    pub fn needs_captures(&self) -> bool {
        !matches!(self.dialect, Dialect::JavaScript | Dialect::Ostrich)
    }

    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId::new(self.nodes.len() - 1)
    }

    /// Lets the pattern match only the whole subject.
    pub fn anchor(&mut self) {
        let end = self.add(Node::Assert(Assertion::End));
        (self.root, self.flags.sticky) = (self.add(Node::Concat(vec![self.root, end])), true);
    }
}

/// A valid pattern with its flags.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) tree: Tree,
    pub(crate) program: Program,
}

impl Pattern {
    pub fn parse(source: &[u32], flags: &[u32]) -> Result<Self, SyntaxError> {
        Self::parse_in(Dialect::JavaScript, source, flags)
    }

    pub fn parse_in(dialect: Dialect, source: &[u32], flags: &[u32]) -> Result<Self, SyntaxError> {
        let tree = match dialect {
            Dialect::JavaScript | Dialect::Ostrich => parse::parse(dialect, source, flags)?,
            _ => dialect::parse(dialect, source, flags)?,
        };
        Ok(Self { program: Program::compile(&tree, true), tree })
    }

    pub fn flags(&self) -> Flags {
        self.tree.flags
    }

    pub fn dialect(&self) -> Dialect {
        self.tree.dialect
    }

    /// The construct, if any, for which the end and the captures of a match are not modelled.
    pub fn doubt(&self) -> Option<&SyntaxError> {
        self.tree.doubt.as_ref()
    }

    /// The name of each group that has one, in no order.
    pub fn names(&self) -> impl Iterator<Item = (&[u32], usize)> {
        self.tree.names.iter().map(|(name, &group)| (&name[..], group))
    }

    pub fn root(&self) -> NodeId {
        self.tree.root
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.tree.nodes[id.index()]
    }

    pub fn nodes(&self) -> &[Node] {
        &self.tree.nodes
    }

    /// The number of capturing groups, without the match itself.
    pub fn groups(&self) -> usize {
        self.tree.groups
    }

    pub fn has_backreference(&self) -> bool {
        !self.program.referenced.is_empty()
    }

    /// What `\w` and `\b` take for a word character.
    pub fn word_class(&self) -> CharSet {
        self.tree.word.clone()
    }
}
