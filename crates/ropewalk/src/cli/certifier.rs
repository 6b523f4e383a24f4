//! `--certify` and `--certificate`, which follow a session with the checker's own reading of the script.
//!
//! Invariant: the checker reads only up to a query that the session has answered, so it never waits for input.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::rc::Rc;

use checker::Script;
use smtlib::Source;

use super::flags::Solve;
use super::{Input, with_path};
use crate::context::Answer;
use crate::evidence::{self, Report, Status};
use crate::session::Session;

/// How the reason for `unknown` starts, where that stands for an answer that failed its check.
pub(super) const WITHDRAWN: &str = "the checker rejected the answer";

/// What the session has read of a stream, and the checker has not.
#[derive(Clone, Default)]
struct Backlog(Rc<RefCell<VecDeque<u8>>>);

impl Read for Backlog {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.borrow_mut().read(buffer)
    }
}

struct Tee(Box<dyn Read>, Backlog);

impl Read for Tee {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.0.borrow_mut().extend(&buffer[..count]))
    }
}

/// What is known of the last `unsat`.
enum Refutation {
    /// The number of its query. It is proved only if no other follows.
    Pending(usize),
    /// Its certificate, or why there is none.
    Settled(Result<String, String>),
}

pub(super) struct Certifier {
    script: Script<'static>,
    checks_answers: bool,
    /// It is emptied at the start, so that however the run ends, no older certificate is left in it.
    target: Option<(PathBuf, File)>,
    last: Refutation,
}

impl Certifier {
    /// Also returns the source that the session must read.
    pub fn new(input: Input, request: &Solve) -> io::Result<(Source<'static>, Self)> {
        let (mut script, backlog) = (Script::new(&[], request.config.c_escapes), Backlog::default());
        let source;
        (source, script.source) = match input {
            Input::Whole(bytes) => (Source::of_bytes(bytes.clone()), Source::of_bytes(bytes)),
            Input::Stream(stream) => {
                (Source::of_stream(Tee(stream, backlog.clone())), Source::of_stream(backlog))
            }
        };
        let create = |path: PathBuf| match File::create(&path) {
            Ok(file) => Ok((path, file)),
            Err(error) => Err(with_path("write", &path, error)),
        };
        let target = request.certificate.clone().map(create).transpose()?;
        let last = Refutation::Settled(Err("there is no certificate, as no query was unsat".into()));
        Ok((source, Self { script, checks_answers: request.certify, target, last }))
    }

    /// Takes note of the session's answer. If answers are to be checked, it withdraws one that is rejected.
    pub fn review(&mut self, session: &mut Session) -> Option<Report> {
        let (number, verdict) = (session.queries, session.context.answer()?.verdict());
        let checked = match session.context.answer()? {
            Answer::Unsat(_) if self.checks_answers => {
                let certificate = session.certificate();
                let report = certificate.as_ref().map_err(String::clone);
                let report =
                    report.map(|text| evidence::certificate(&mut self.script, Some(number), text, 0));
                self.last = Refutation::Settled(certificate);
                report
            }
            Answer::Unsat(_) => {
                self.last = match session.check_unabridged().and(session.context.check_refuted()) {
                    Ok(()) => Refutation::Pending(number),
                    Err(why) => Refutation::Settled(Err(why)),
                };
                return None;
            }
            Answer::Sat(_) if self.checks_answers => {
                session.model_text().map(|text| evidence::model(&mut self.script, number, &text, 0))
            }
            _ => return None,
        };
        let unchecked =
            |why| Report::new(Status::Incomplete, [format!("query {number} is not checked"), why]);
        let report = checked.unwrap_or_else(unchecked);
        if report.status == Status::Rejected {
            let reason = format!("{WITHDRAWN} {verdict}: {}", report.summary());
            if verdict == "unsat" {
                self.last = Refutation::Settled(Err(format!("there is no certificate, as {reason}")));
            }
            session.context.withdraw_answer(reason);
        }
        Some(report)
    }

    /// At the end of the script, writes the certificate if one is asked for. Returns why there is none.
    pub fn write_certificate(&mut self, session: &mut Session) -> io::Result<Option<String>> {
        let Some((path, mut file)) = self.target.take() else { return Ok(None) };
        let certificate = match &mut self.last {
            Refutation::Settled(certificate) => std::mem::replace(certificate, Ok(String::new())),
            // The session still holds the formulas, which saves reading them again.
            &mut Refutation::Pending(number)
                if number == session.queries
                    && let Ok(certificate) = session.certificate() =>
            {
                Ok(certificate)
            }
            &mut Refutation::Pending(number) => session.context.certificate_in(&mut self.script, number),
        };
        let outcome = match certificate {
            Ok(text) => file.write_all(text.as_bytes()).map(|()| None),
            // A device, or a link such as `/dev/stdout`, stays.
            Err(why) if !path.symlink_metadata()?.is_file() => Ok(Some(why)),
            Err(why) => {
                drop(file);
                fs::remove_file(&path).map(|()| Some(why))
            }
        };
        outcome.map_err(|error| with_path("write", &path, error))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The session runs another script than the checker reads, and so its answer is wrong.
    #[test]
    fn a_wrong_answer_becomes_unknown() {
        let script = |bound: i32| {
            format!("(declare-const n Int) (assert (< 0 n {bound})) (check-sat) (get-info :reason-unknown)")
                .into_bytes()
        };
        for (real, solved, verdict) in [(1, 2, "sat"), (2, 1, "unsat")] {
            let request = Solve { certify: true, ..Solve::default() };
            let (_, mut certifier) = Certifier::new(Input::Whole(script(real)), &request).unwrap();
            let (mut session, mut source, mut out) =
                (Session::new(), Source::of_bytes(script(solved)), Vec::new());
            for _ in 0..4 {
                session
                    .step_with(&mut source, &mut out, &mut |session| _ = certifier.review(session))
                    .unwrap();
            }
            let replies = String::from_utf8(out).unwrap();
            assert!(
                replies.starts_with(&format!("unknown\n(:reason-unknown \"{WITHDRAWN} {verdict}: ")),
                "{replies}"
            );
            assert!(matches!(certifier.last, Refutation::Settled(Err(_))));
        }
    }
}
