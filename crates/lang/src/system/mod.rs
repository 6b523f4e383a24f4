//! Systems of memberships over shared pieces.
//!
//! Pieces are taken one at a time. All that the pieces taken so far mean for the rest is the automaton
//! state at each *open boundary*, where a taken occurrence meets one that is not. Pieces hold no markers.

mod condition;
mod plan;
mod solve;

use base::{Int, Rope};

use crate::{CharSet, LengthSet, Regex};

#[derive(Clone, Debug)]
pub enum Item {
    Piece(usize),
    Word(Rope),
}

/// The concatenation of the items is in the language.
#[derive(Clone, Debug)]
pub struct Membership {
    pub items: Vec<Item>,
    pub language: Regex,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub length: Int,
    /// Always of length 1, and tested by its code.
    pub is_character: bool,
}

#[derive(Clone, Debug, Default)]
pub struct System {
    pub memberships: Vec<Membership>,
    pub pieces: Vec<Piece>,
}

/// A DAG of tests. A node holds if, for one of its edges, the test and the target hold.
///
/// Targets have smaller indices than their sources, and the last node is the root. No nodes means false.
/// True is one node with one edge that allows piece 0 any length, even if the system has no pieces.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Condition {
    pub nodes: Vec<Vec<Edge>>,
}

impl Condition {
    fn always() -> Self {
        Self { nodes: vec![vec![Edge { piece: 0, test: Test::Length(LengthSet::all()), target: None }]] }
    }

    pub fn is_true(&self) -> bool {
        *self == Self::always()
    }

    pub fn is_false(&self) -> bool {
        self.nodes.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub piece: usize,
    pub test: Test,
    /// `None` is true.
    pub target: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    Length(LengthSet),
    Code(CharSet),
}
