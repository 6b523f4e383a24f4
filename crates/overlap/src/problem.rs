//! What the caller asks, and the length formulas that it gets back.

use std::sync::Arc;

use crate::{Automaton, Constraint};

/// One item of a concatenation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    Char(u32),
    /// The string variable whose length is `Unknown::natural` of the same number.
    Var(u32),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Equal(Vec<Symbol>, Vec<Symbol>),
    Distinct(Vec<Symbol>, Vec<Symbol>),
    /// The first word does not contain the second.
    Absent(Vec<Symbol>, Vec<Symbol>),
    Member(Vec<Symbol>, Arc<Automaton>),
    Linear(Constraint),
}

/// A conjunction of facts. Answers name a fact by its index.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    /// Every string variable and every natural unknown in `facts` is numbered below this.
    pub variables: u32,
    pub facts: Vec<Fact>,
}

/// A conjunction over the lengths of the variables and `fresh` more natural unknowns, which are numbered
/// from `Problem::variables` up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub fresh: u32,
    pub constraints: Vec<Constraint>,
}
