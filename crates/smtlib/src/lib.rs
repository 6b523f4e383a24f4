//! Reading SMT-LIB scripts and their dialects. Internal to Ropewalk, with no stable API.
//!
//! [`build`] makes well-sorted terms from operator names and knows nothing of text. A [`Source`] hands
//! out the bytes of one command at a time, and a [`Reader`] turns them into a [`Command`].

pub mod build;
mod c_library;
mod encoding;
mod error;
mod framer;
mod lexer;
mod literal;
mod names;
mod pace;
mod pasted;
mod read;
mod source;
mod spelling;

pub use error::{Error, Position};
pub use pace::Watch;
pub use read::{Command, Label, Reader, Scope, Spelled, Spelling};
pub use source::Source;
pub use spelling::nearest;
