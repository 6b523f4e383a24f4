//! The seeded fuzzer: formulas and command sequences, the oracles that judge the solver, and a shrinker.

mod binders;
mod brute_force;
mod catalogue;
mod certify;
mod containers;
mod dialect;
mod equalities;
mod generate;
mod grammar;
mod judge;
mod literal;
mod objectives;
mod patterns;
mod peers;
mod plant;
mod problem;
mod productions;
mod profile;
mod reply;
mod script;
mod session;
mod shrink;
mod sorts;
mod spell;
mod values;

pub use judge::{Judge, Outcome};
pub use peers::{Finding, Peer};
pub use problem::Problem;
pub use profile::{PROFILES, Profile};
pub use session::Session;
