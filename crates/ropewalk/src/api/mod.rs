//! The library's API: terms that belong to no solver, a solver, and models that outlive it.
//!
//! Invariant: no type of an inner crate appears in a public signature.

mod error;
mod integer;
mod limits;
mod model;
mod solver;
mod store;
mod term;
mod text;
mod typed;

pub use self::error::{Error, ErrorKind};
pub use self::integer::Integer;
pub use self::limits::{Interrupt, Limits, Reason};
pub use self::model::{Evaluate, Model};
pub use self::solver::{Solver, Verdict};
pub use self::store::parse_assertions;
pub use self::term::{Function, Sort, Term, Value};
pub use self::text::Text;
pub use self::typed::{BitVec, Bool, Int, JsRegex, Regex, Seq, Str};
