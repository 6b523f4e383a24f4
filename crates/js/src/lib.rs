//! ECMAScript patterns: the parser, a reference matcher and exact automata.
//! Internal to Ropewalk, with no stable API.
//!
//! The meaning is that of Node 20. One character stands for one UTF-16 code unit, or for one code point
//! under the `u` flag.

mod analysis;
pub mod automaton;
mod case;
mod class;
mod matcher;
mod operations;
mod parse;
mod pattern;
mod program;
mod property;
mod relax;
mod template;

pub use class::Class;
pub use operations::{Comparison, Match, Replacement};
pub use parse::{MAX_NESTING, SyntaxError};
pub use pattern::{Assertion, Flags, Node, NodeId, Pattern, Repeat};
pub use relax::Relaxed;
pub use template::Piece;
