//! What every operator means on values. Internal to Ropewalk, with no stable API.
//!
//! This crate checks every model before it is reported, and uses nothing of the solver. The solver does use
//! it, to fold constants and to check candidates, and both use `lang` and `js`. So a fault in an operator would
//! not show in that check, and the operators are tested on their own against other implementations.

mod bit_vectors;
mod containers;
pub mod ecma;
mod evaluator;
mod halves;
mod integers;
mod javascript;
mod long_subjects;
mod reals;
mod recode;
mod regexes;
mod replace;
mod semantics;
mod strings;
mod tables;

use std::fmt;

use base::Stop;

pub use base::MOST_BITS;
pub use evaluator::{Binding, Evaluator, Oracle};
pub use javascript::Patterns;
pub use reals::MOST_REAL_BITS;
pub use recode::URI_MARKS;
pub use semantics::{Operand, Semantics, equal, is_free};
pub use strings::significant_digits;

pub use tables::Tables;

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
