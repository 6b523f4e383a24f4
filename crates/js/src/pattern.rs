//! The syntax tree of a pattern.
//!
//! Invariants: a node comes after its children, groups nest at most `MAX_NESTING` deep, and the flags
//! `i`, `m` and `s` are already folded into classes and assertions.

use std::ops::Range;

use crate::program::Program;
use crate::{Class, SyntaxError, parse};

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
    pub unicode: bool,
    pub sticky: bool,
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
    Class(Class),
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
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    pub root: NodeId,
    pub groups: usize,
    pub names: base::Map<Vec<u32>, usize>,
    pub flags: Flags,
}

/// A valid pattern with its flags.
#[derive(Clone, Debug)]
pub struct Pattern {
    pub(crate) tree: Tree,
    pub(crate) program: Program,
}

impl Pattern {
    pub fn parse(source: &[u32], flags: &[u32]) -> Result<Self, SyntaxError> {
        let tree = parse::parse(source, flags)?;
        Ok(Self { program: Program::compile(&tree, true), tree })
    }

    pub fn flags(&self) -> Flags {
        self.tree.flags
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
    pub fn word_class(&self) -> Class {
        Class::word(self.flags())
    }
}
