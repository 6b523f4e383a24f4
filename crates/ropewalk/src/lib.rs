//! An SMT solver for strings, regular expressions, lengths and bit-vectors.
//!
//! Build formulas from [`Str`], [`Regex`], [`Int`], [`Real`], [`Bool`] and [`BitVec`], and give them to a [`Solver`]:
//!
//! ```
//! use ropewalk::{Solver, Str, Verdict};
//!
//! let (x, mut solver) = (Str::var("x"), Solver::new());
//! solver.assert((&x + "ab").equals(Str::from("ba") + &x))?;
//! solver.assert(x.len().equals(7))?;
//! assert_eq!(solver.check(), Verdict::Sat);
//! assert_eq!(solver.model()?.eval(&x)?, "bababab");
//! # Ok::<(), ropewalk::Error>(())
//! ```
//!
//! Datatypes, arrays, sets, sequences and declared sorts are built from [`Sort`] and [`Term`].
//!
//! Or run SMT-LIB text in a [`Session`]:
//!
//! ```
//! let mut session = ropewalk::Session::new();
//! session.run(r#"(declare-const x String) (assert (= (str.++ x "b") "ab"))"#)?;
//! assert_eq!(session.run("(check-sat) (get-value (x))")?, "sat\n((x \"a\"))\n");
//! # Ok::<(), ropewalk::ScriptError>(())
//! ```
//!
//! Solvers share no state, every type is `Send`, and misuse gives an error, never a panic. The default
//! feature `cli` builds the executable; a library needs none of it.

#![warn(missing_docs)]

mod api;
/// The executable's entry point, which is no part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod context;
mod evidence;
mod script;
mod session;

pub use api::*;
pub use script::{Reply, ScriptError};
pub use session::Session;

// The guide is the package's readme, and its examples run as doctests.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Guide;
