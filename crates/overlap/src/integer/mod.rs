//! The little integer reasoning that each node of the graph can afford.
//!
//! It is sound for refutation and incomplete: whatever passes here is still the caller's to decide.

mod bounds;
mod congruences;
mod echelon;
mod project;
mod refute;
mod sum;

pub(crate) use bounds::Bounds;
pub(crate) use congruences::to_congruences;
pub(crate) use echelon::Echelon;
pub(crate) use project::project;
pub(crate) use refute::is_refuted;
pub use sum::{Constraint, Sum, Unknown};
