//! What became of one file of a batch, and its JSON line.

use std::path::Path;
use std::time::Duration;

use base::Stop;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    Sat,
    Unsat,
    Unknown,
    Timeout,
    /// The file asks nothing.
    Empty,
    Error,
    Crash,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Sat => "sat",
            Self::Unsat => "unsat",
            Self::Unknown => "unknown",
            Self::Timeout => "timeout",
            Self::Empty => "empty",
            Self::Error => "error",
            Self::Crash => "crash",
        }
    }
}

/// How the child process ended.
pub(super) enum End {
    Exited,
    Killed,
    Crashed(String),
}

/// Every text in it is JSON-escaped already.
#[derive(Default)]
pub(super) struct Outcome {
    status: Option<Status>,
    answers: Vec<String>,
    /// Why the last answer is `unknown`, or how the child crashed.
    reason: String,
    errors: Vec<String>,
    output: String,
    time: Duration,
}

impl Outcome {
    /// The status is that of the last query. An error overrides it unless it comes later, as when a script
    /// asks for a model after `unsat`.
    pub fn new(records: &str, end: End, time: Duration) -> Self {
        let mut outcome = Self { time, ..Self::default() };
        let whole_lines = records.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
        for (tag, text) in whole_lines.filter_map(|line| line.split_once(' ')) {
            match tag {
                "answer" => {
                    outcome.answers.push(text.into());
                    outcome.reason.clear();
                    outcome.status = Some(match text {
                        _ if !outcome.errors.is_empty() => Status::Error,
                        "sat" => Status::Sat,
                        "unsat" => Status::Unsat,
                        _ => Status::Unknown,
                    });
                }
                "reason" => outcome.reason = text.into(),
                "error" => outcome.errors.push(text.into()),
                _ => outcome.output += text,
            }
        }
        match end {
            End::Exited
                if outcome.status == Some(Status::Unknown) && outcome.reason == Stop::Timeout.to_string() =>
            {
                outcome.status = Some(Status::Timeout);
            }
            End::Exited => {}
            End::Killed => {
                (outcome.status, outcome.reason) = (Some(Status::Timeout), Stop::Timeout.to_string())
            }
            End::Crashed(how) => (outcome.status, outcome.reason) = (Some(Status::Crash), escape(&how)),
        }
        outcome
    }

    pub fn status(&self) -> Status {
        self.status.unwrap_or(if self.errors.is_empty() { Status::Empty } else { Status::Error })
    }

    pub fn json_line(&self, file: &Path) -> String {
        let list =
            |items: &[String]| items.iter().map(|item| format!("\"{item}\"")).collect::<Vec<_>>().join(",");
        let text = |text: &str| if text.is_empty() { "null".into() } else { format!("\"{text}\"") };
        let fields = [
            ("file", text(&escape(&file.to_string_lossy()))),
            ("status", text(self.status().name())),
            ("answers", format!("[{}]", list(&self.answers))),
            ("reason", text(&self.reason)),
            ("errors", format!("[{}]", list(&self.errors))),
            ("output", text(&self.output)),
            ("seconds", format!("{:.4}", self.time.as_secs_f64())),
        ];
        format!("{{{}}}\n", fields.map(|(name, value)| format!("\"{name}\":{value}")).join(","))
    }
}

/// The inside of a JSON string.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '"' | '\\' => escaped.extend(['\\', c]),
            '\n' => escaped += "\\n",
            '\0'..' ' => escaped += &format!("\\u{:04x}", u32::from(c)),
            _ => escaped.push(c),
        }
    }
    escaped
}
