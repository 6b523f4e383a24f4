//! Word equations whose variables overlap themselves. Internal to Ropewalk, with no stable API.
//!
//! Splitting `a·x = x·b` gives `a·x = x·b` again, so a solver that only splits never ends. This crate
//! explores the Nielsen graph instead: its nodes are systems of equations, simplified and memoised up to
//! renaming, and a graph that closes without a solved node is a refutation. A loop on a constant word is
//! taken in one step, as a power `wⁿ` with an unknown exponent.
//!
//! Every answer is about lengths. Once lengths are known, the characters follow by unification.

mod bounded;
mod branch;
mod core;
mod detect;
mod graph;
mod integer;
mod problem;
mod regular;
mod search;
mod simplify;
mod system;
mod word;

pub use self::core::shrink;
pub use detect::overlapping;
pub use integer::{Constraint, Sum, Unknown};
pub use problem::{Case, Fact, Problem, Symbol};
pub use regular::{Automaton, Edge};
pub use search::{Answer, Search};
