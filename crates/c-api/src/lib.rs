//! The C interface of Z3 5.5, over the terms and the solver of `ropewalk`. It is not Z3's work, and has nothing
//! of Z3 but the signatures and the values of the enumerations.
//!
//! An [`ast::Ast`] gives a term what only this interface needs: an identity, a count of references, and Z3's
//! spelling. What it means is a `ropewalk::Term`. One that has no such meaning, as in floating point, can be
//! built and taken apart, and makes a query `unknown`.
//!
//! The exported functions are in `calls`. A handle is a number that is looked up, so a stale one is an error.

#[macro_use]
mod ffi;

mod adopt;
mod assignment;
mod ast;
mod calls;
mod construct;
mod context;
mod error;
mod float;
mod meaning;
mod names;
mod numbers;
mod op;
mod options;
mod print;
mod query;
mod rewrite;
mod script;
mod signals;
mod simplify;
mod sort;
mod symbol;

pub use names::spelling;
