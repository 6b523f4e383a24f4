//! Running SMT-LIB text from a program.

use std::fmt;

use smtlib::Source;

use crate::session::{Event, Session};

/// The first command of a script that was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptError {
    first: Box<smtlib::Error>,
    replies: String,
}

impl ScriptError {
    /// What is wrong, without the position.
    pub fn message(&self) -> &str {
        &self.first.message
    }

    /// The line of the mistake, counted from 1.
    pub fn line(&self) -> usize {
        self.first.position.line
    }

    /// The column of the mistake in characters, counted from 1.
    pub fn column(&self) -> usize {
        self.first.position.column
    }

    /// The replies to the whole script, with an `(error "...")` line for each refused command.
    pub fn replies(&self) -> &str {
        &self.replies
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.first.fmt(f)
    }
}

impl std::error::Error for ScriptError {}

impl Session {
    /// Runs whole commands, up to the end of `script` or an `(exit)`, and returns their replies.
    ///
    /// # Errors
    ///
    /// If any command is refused. The others still run, and the session stays usable.
    ///
    /// ```
    /// let error = ropewalk::Session::new().run("(assert nowhere) (check-sat)").unwrap_err();
    /// assert_eq!(error.to_string(), "line 1 column 9: unknown symbol 'nowhere'");
    /// assert!(error.replies().ends_with("unknown\n"));
    /// ```
    pub fn run(&mut self, script: impl AsRef<[u8]>) -> Result<String, ScriptError> {
        let (mut source, mut replies, mut first) = (Source::of_bytes(script.as_ref()), Vec::new(), None);
        // Writing to a vector cannot fail.
        while let Ok(event) = self.step(&mut source, &mut replies) {
            match event {
                Event::End => break,
                Event::Refused(error) => first = first.or(Some(error)),
                Event::Ran | Event::Answered => {}
            }
        }
        let replies = String::from_utf8_lossy(&replies).into_owned();
        match first {
            Some(first) => Err(ScriptError { first, replies }),
            None => Ok(replies),
        }
    }
}
