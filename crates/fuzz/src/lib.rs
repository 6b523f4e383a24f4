//! The seeded fuzzer: formulas and command sequences, the oracles that judge the solver, and a shrinker.

mod brute_force;
mod generate;
mod judge;
mod peers;
mod plant;
mod problem;
mod profile;
mod reply;
mod script;
mod session;
mod shrink;
mod values;

pub use judge::{Judge, Outcome};
pub use peers::{Finding, Peer};
pub use problem::Problem;
pub use profile::{PROFILES, Profile};
pub use session::Session;
