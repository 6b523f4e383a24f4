//! What is wrong with a script, and where.

use std::borrow::Cow;
use std::fmt;

use base::Stop;

/// The most characters of the input that a message repeats.
const LONGEST_QUOTE: usize = 60;

/// A place in the input, with the text around it. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
    /// The end of the line's text before the place.
    pub before: String,
    /// The start of the line's text from the place on.
    pub after: String,
}

/// A command that was refused, and so had no effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub message: String,
    pub position: Position,
    /// The known name that is nearest to a misspelt one.
    pub suggestion: Option<String>,
    /// The text may have been meant as an assertion, so `sat` no longer answers the script's question.
    pub lost_assertion: bool,
    /// The limit that was reached, if the command was refused for that.
    pub stop: Option<Stop>,
}

impl Error {
    /// The error of a command that asserts nothing.
    pub fn new(message: String, position: Position) -> Self {
        Self { message, position, suggestion: None, lost_assertion: false, stop: None }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} column {}: {}", self.position.line, self.position.column, self.message)
    }
}

impl std::error::Error for Error {}

/// An error at a byte offset, boxed so that results stay small on the hot path.
pub(crate) type Result<T> = std::result::Result<T, Box<Fault>>;

#[derive(Debug)]
pub(crate) struct Fault {
    pub offset: usize,
    pub message: String,
    pub suggestion: Option<String>,
    pub stop: Option<Stop>,
}

#[cold]
pub(crate) fn fault(offset: usize, message: impl Into<String>) -> Box<Fault> {
    Box::new(Fault { offset, message: message.into(), suggestion: None, stop: None })
}

#[cold]
pub(crate) fn stopped(offset: usize, stop: Stop) -> Box<Fault> {
    Box::new(Fault { stop: Some(stop), ..*fault(offset, format!("cannot read this command: {stop}")) })
}

pub(crate) fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

/// A short piece of input between quotes, fit for a one-line message.
pub(crate) fn quoted(bytes: &[u8]) -> String {
    let text = lossy(&bytes[..bytes.len().min(4 * LONGEST_QUOTE + 4)]);
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = chars.by_ref().take(LONGEST_QUOTE).collect();
    format!("'{start}{}'", if chars.next().is_some() { "..." } else { "" })
}
