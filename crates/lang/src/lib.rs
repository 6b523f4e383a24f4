//! Regular languages. Internal to Ropewalk, with no stable API.
//!
//! A [`Regex`] is a hash-consed node in a [`Languages`] store, and is also a state of the automaton that
//! its partial derivatives span. Counted loops are never unrolled ahead of the input.
//!
//! Characters above `MAX_CHAR` are *markers*. Explicit sets and words may hold them, but `ALL`, `ANY_CHAR`
//! and complements never match them.

mod automaton;
mod boolean;
mod derivative;
mod jump;
mod length_algebra;
mod length_set;
mod lengths;
mod numerals;
mod parse;
mod paths;
mod quotient;
mod regex;
mod sequence;
mod simplify;
mod spell;
mod structure;
mod system;
pub mod transducer;
mod turns;
mod variety;
mod window;
mod witness;

pub use base::CharSet;
pub use derivative::Transitions;
pub use length_set::{LengthSet, Progression};
pub use numerals::{Numerals, Place};
pub use regex::{Languages, Regex, View};
pub use system::{Condition, Edge, Item, Membership, Piece, System, Test};
