//! Why a call was refused.

use std::fmt;
use std::sync::Arc;

use super::Reason;

/// A call that was refused, and so had no effect.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Error(Arc<(ErrorKind, String)>);

/// What kind of thing went wrong.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A term cannot be built: a wrong sort or width, an invalid pattern, or text that does not parse.
    Term,
    /// The call does not fit the solver's state, such as asking for a model after `unsat`.
    State,
    /// A string or a sequence is longer than the caller allowed.
    TooLong,
    /// A value has no counterpart in the type that was asked for.
    Conversion,
    /// Evaluation or reading ended early.
    Stopped(Reason),
}

impl Error {
    pub(super) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Arc::new((kind, message.into())))
    }

    pub(super) fn term(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Term, message)
    }

    pub(super) fn state(message: String) -> Self {
        Self::new(ErrorKind::State, message)
    }

    /// What kind of thing went wrong. The message, which `Display` gives, may change between versions.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

impl std::error::Error for Error {}
