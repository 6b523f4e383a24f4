//! An SMT solver for strings, regular expressions, lengths and bit-vectors.
//!
//! ```
//! let mut session = ropewalk::Session::new();
//! session.run(r#"(declare-const x String) (assert (= (str.++ x "b") "ab"))"#)?;
//! assert_eq!(session.run("(check-sat) (get-value (x))")?, "sat\n((x \"a\"))\n");
//! # Ok::<(), ropewalk::ScriptError>(())
//! ```

#![warn(missing_docs)]

/// The executable's entry point, which is no part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod context;
mod script;
mod session;

pub use script::ScriptError;
pub use session::Session;
