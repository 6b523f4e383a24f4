//! What every operator means on values. Internal to Ropewalk, with no stable API.
//!
//! This crate checks every model before it is reported, so it shares no code with the rewriter or the theories.

mod bit_vectors;
pub mod ecma;
mod evaluator;
mod integers;
mod javascript;
mod regexes;
mod replace;
mod semantics;
mod strings;

use std::fmt;

use base::Stop;

pub use evaluator::Evaluator;
pub use integers::MOST_BITS;
pub use javascript::Patterns;
pub use semantics::{Operand, Semantics, equal};

/// Why a term has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    Stopped(Stop),
    Unsupported(String),
}

impl Error {
    fn undefined(op: term::Op) -> Self {
        Self::Unsupported(format!("{op:?} has no value on these arguments"))
    }
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stopped(stop) => stop.fmt(f),
            Self::Unsupported(reason) => f.write_str(reason),
        }
    }
}

impl std::error::Error for Error {}
