//! Checks a certificate of `unsat`, or a model, against the user's script. Internal to Ropewalk, with no stable API.
//!
//! This crate, the reader and the numbers are all that a `verified` rests on. Read it in this order:
//!
//! | Module | Its job |
//! | --- | --- |
//! | `script` | Finds the formulas of one query in a script |
//! | `store` | Terms in normal form, and what each operator of a script is in them |
//! | `axioms` | The clauses that are valid by the meaning of one operator |
//! | `inference` | Resolution and linear arithmetic |
//! | `certificate` | Reads a certificate, and checks it line by line |
//! | `model` | Reads a model, and evaluates the formulas under it |
#![forbid(unsafe_code)]

pub mod axioms;
mod certificate;
mod constructors;
pub mod inference;
mod model;
mod script;
pub mod store;
mod words;

pub use certificate::{HEADER, LARGEST_CERTIFICATE, TrustedStep, Verdict, check};
pub use model::{ModelVerdict, check_model};
pub use script::{Query, Script};
