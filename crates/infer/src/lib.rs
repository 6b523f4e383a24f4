//! What a theory sees of the search, and what it gives back. Internal to Ropewalk, with no stable API.
//!
//! The search and the theories both depend on this crate, and neither on the other.

mod candidate;
mod clauses;
mod fault;
mod findings;
mod options;
mod reason;
mod theory;

pub use candidate::{Assignment, Candidate, Facts, Values};
pub use clauses::Clauses;
pub use fault::Fault;
pub use findings::Findings;
pub use options::{Options, SWITCHES, Switch};
pub use reason::Reason;
pub use theory::{Claim, Stage, Theory};

normal::rules! { EvaluateFunction }
