//! Running SMT-LIB text from a program.

use std::fmt;

use base::Stop;
use smtlib::Source;

use crate::Verdict;
use crate::session::{Event, Session};

/// What a command of a script replied.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reply {
    /// The answer to a query.
    Verdict(Verdict),
    /// The command was refused.
    Error(ScriptError),
    /// Anything else, such as a model, with its line end.
    Text(String),
}

/// A command of a script that was refused.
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

    /// From [`Session::run`], the replies to the whole script, with an `(error "...")` line for each refused
    /// command. In a [`Reply`], the line for this command alone.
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
    /// The first command that is refused. The others still run, and the session stays usable. Also if an
    /// [`Interrupt`](crate::Interrupt) is raised, which stops the current command and skips the rest.
    ///
    /// ```
    /// let error = ropewalk::Session::new().run("(assert nowhere) (check-sat)").unwrap_err();
    /// assert_eq!(error.to_string(), "line 1 column 9: unknown symbol 'nowhere'");
    /// assert!(error.replies().ends_with("unknown\n"));
    /// ```
    pub fn run(&mut self, script: impl AsRef<[u8]>) -> Result<String, ScriptError> {
        let (mut replies, mut first) = (String::new(), None);
        self.for_each_command(script.as_ref(), |_, event, mut text| {
            // A long reply is most often the last, and is then not copied.
            if text.len() > replies.len() {
                text.insert_str(0, &replies);
                replies = text;
            } else {
                replies += &text;
            }
            if let Event::Refused(error) = event {
                first.get_or_insert(error);
            }
        });
        match first {
            Some(first) => Err(ScriptError { first, replies }),
            None => Ok(replies),
        }
    }

    /// The same as [`run`](Self::run), but hands over each reply as it comes, with no text to parse.
    ///
    /// ```
    /// use ropewalk::{Reply, Session, Verdict};
    ///
    /// let mut replies = Vec::new();
    /// Session::new().run_with("(check-sat) (eval (+ 1 2))", |reply| replies.push(reply));
    /// assert_eq!(replies, [Reply::Verdict(Verdict::Sat), Reply::Text("3\n".into())]);
    /// ```
    pub fn run_with(&mut self, script: impl AsRef<[u8]>, mut receive: impl FnMut(Reply)) {
        self.for_each_command(script.as_ref(), |session, event, mut text| {
            match (event, session.context.answer()) {
                (Event::Refused(first), _) => {
                    return receive(Reply::Error(ScriptError { first, replies: text }));
                }
                (Event::Answered, Some(answer)) => {
                    receive(Reply::Verdict(Verdict::of(answer)));
                    // Under `:dump-models` a model follows.
                    text.drain(..text.find('\n').map_or(text.len(), |end| end + 1));
                }
                _ => {}
            }
            if !text.is_empty() {
                receive(Reply::Text(text));
            }
        });
    }

    fn for_each_command(&mut self, script: &[u8], mut visit: impl FnMut(&Self, Event, String)) {
        let (mut source, mut reply) = (Source::of_bytes(script), Vec::new());
        // Writing to a vector cannot fail.
        while let Ok(event) = self.step(&mut source, &mut reply) {
            let is_last = matches!(event, Event::End);
            let is_stopped = matches!(&event, Event::Refused(error) if error.stop == Some(Stop::Interrupted));
            visit(self, event, String::from_utf8(std::mem::take(&mut reply)).expect("a reply is text"));
            if is_last || is_stopped {
                return;
            }
            if self.context.settings.is_interrupted() {
                let (message, position) = (Stop::Interrupted.to_string(), self.reader.position(&mut source));
                let error = smtlib::Error::new(message, position);
                return visit(self, Event::Refused(error.into()), String::new());
            }
        }
    }
}
