//! What became of one file of a batch, and its JSON line.

use std::path::Path;
use std::time::Duration;

use base::Stop;

use crate::cli::flags::Batch;
use crate::evidence;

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
    /// By Ctrl-C, which ends the batch. Such a file gets no line.
    Interrupted,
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
    /// The first of the worst results of the checker, and what it says.
    check: Option<(evidence::Status, String)>,
    certificate: String,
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
                // A limit ended the child before the end of its script.
                "stopped" => (outcome.status, outcome.reason) = (Some(Status::Unknown), text.into()),
                "reason" => outcome.reason = text.into(),
                "error" => outcome.errors.push(text.into()),
                "failed" => {
                    outcome.errors.push(text.into());
                    outcome.status = Some(Status::Error);
                }
                "certificate" => outcome.certificate = text.into(),
                _ if let Some(status) =
                    evidence::Status::ALL.into_iter().find(|status| status.name() == tag) =>
                {
                    if outcome.check.as_ref().is_none_or(|worst| status > worst.0) {
                        outcome.check = Some((status, text.into()));
                    }
                }
                _ => outcome.output += text,
            }
        }
        match end {
            End::Exited
                if outcome.status == Some(Status::Unknown) && outcome.reason == Stop::Timeout.to_string() =>
            {
                outcome.status = Some(Status::Timeout);
            }
            End::Exited | End::Interrupted => {}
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

    pub fn json_line(&self, file: &Path, batch: &Batch) -> String {
        let list =
            |items: &[String]| items.iter().map(|item| format!("\"{item}\"")).collect::<Vec<_>>().join(",");
        let text = |text: &str| if text.is_empty() { "null".into() } else { format!("\"{text}\"") };
        let mut fields = vec![
            ("file", text(&escape(&file.to_string_lossy()))),
            ("status", text(self.status().name())),
            ("answers", format!("[{}]", list(&self.answers))),
            ("reason", text(&self.reason)),
            ("errors", format!("[{}]", list(&self.errors))),
            ("output", text(&self.output)),
            ("seconds", format!("{:.4}", self.time.as_secs_f64())),
        ];
        if batch.certify {
            let (status, details) = self.check.as_ref().map_or(("", ""), |check| (check.0.name(), &check.1));
            fields.extend([("check", text(status)), ("check_details", text(details))]);
        }
        fields.extend(batch.certificates.as_ref().map(|_| ("certificate", text(&self.certificate))));
        let members = Vec::from_iter(fields.iter().map(|(name, value)| format!("\"{name}\":{value}")));
        format!("{{{}}}\n", members.join(","))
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
