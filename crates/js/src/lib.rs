//! The pattern engine: parsers, a reference matcher and exact automata.
//! Internal to Ropewalk, with no stable API.
//!
//! The meaning is that of ECMAScript 2024, on strings of UTF-16 code units. `utf16` says how those stand
//! to the characters of a subject. `dialect` reads the patterns of other languages into the same trees.

mod analysis;
pub mod automaton;
pub mod casing;
mod class;
mod dialect;
mod embed;
mod lookalike;
mod matcher;
mod operations;
mod parse;
mod pattern;
mod program;
mod relax;
mod scan;
mod template;
mod unicode;
pub mod utf16;

pub use embed::{capture_name, class_source};
pub use lookalike::foreign_syntax;
pub use operations::{Comparison, Match, Replacement};
pub use parse::{MAX_NESTING, SyntaxError};
pub use pattern::{Assertion, Flags, Node, NodeId, Pattern, Repeat};
pub use relax::Relaxed;
pub use template::Piece;
