//! ECMAScript patterns: the parser and a reference matcher. Internal to Ropewalk, with no stable API.
//!
//! The meaning is that of Node 20. One character stands for one UTF-16 code unit, or for one code point
//! under the `u` flag.

mod case;
mod class;
mod matcher;
mod operations;
mod parse;
mod pattern;
mod program;
mod property;
mod template;

pub use class::Class;
pub use operations::{Match, Replacement};
pub use parse::{MAX_NESTING, SyntaxError};
pub use pattern::{Assertion, Flags, Node, NodeId, Pattern, Repeat};
pub use template::Piece;
