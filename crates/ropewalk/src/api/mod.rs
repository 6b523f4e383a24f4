//! The library's API: terms that belong to no solver, a solver, and models that outlive it.
//!
//! Invariant: no type of an inner crate appears in a public signature.

mod binders;
mod bindings;
mod certificate;
mod datatype;
mod declarations;
mod elements;
mod error;
mod export;
mod function;
mod import;
mod integer;
mod limits;
mod model;
mod models;
mod objectives;
mod operator;
mod parser;
#[cfg(feature = "cli")]
mod query;
mod rational;
mod script;
mod solver;
mod sort;
mod term;
mod text;
mod typed;
mod value;

pub use self::binders::Quantifier;
pub use self::certificate::{Certificate, Verification, verify};
pub use self::datatype::{Constructor, Datatype};
pub use self::error::{Error, ErrorKind};
pub use self::function::Function;
pub use self::integer::Integer;
pub use self::limits::{Interrupt, Limits, Reason};
pub use self::model::{Evaluate, Interpretation, Model};
pub use self::models::Models;
pub use self::objectives::{Objective, Optimum};
pub use self::operator::Operator;
#[doc(hidden)]
pub use self::parser::{Parser, Script};
pub use self::parser::{parse_assertions, parse_assertions_within};
#[cfg(feature = "cli")]
pub(crate) use self::query::standalone_query;
pub use self::rational::Rational;
pub use self::solver::{Solver, Verdict};
pub use self::sort::{CompoundSort, Sort, SortShape};
pub use self::term::Term;
pub use self::text::Text;
pub use self::typed::{BitVec, Bool, Dialect, Int, JsRegex, Pattern, Real, Regex, Seq, Str};
pub use self::value::{ArrayValue, DataValue, SeqValue, Value};
