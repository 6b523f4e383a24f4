//! Both ends of the process that solves one file of a batch.
//!
//! The child writes one record a line as it goes: a tag, a space, and a word or JSON-escaped text. It ends
//! when its standard input closes, so it never outlives the batch.

use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use base::Stop;

use super::certificate_path;
use super::outcome::{End, Outcome, escape};
use crate::cli::allocator::{LISTENER, Listener};
use crate::cli::flags::{Batch, CHILD_FLAG, Solve};
use crate::cli::{FAILED, open_input, process};
use crate::context::Answer;
use crate::session::{Event, Session};

/// How often a waiting job looks at the clock and the stop flag.
const POLL: Duration = Duration::from_millis(20);
/// How long after its limit a child may take to stop by itself.
const GRACE: Duration = Duration::from_millis(250);

/// A long reply goes out in records of about this many bytes.
const LONGEST_RECORD: usize = 1 << 16;

/// Solves `file` in a child process. `None` means that `stop` was raised first.
pub(super) fn solve(program: &Path, batch: &Batch, file: &Path, stop: &AtomicBool) -> Option<Outcome> {
    let stopped = || stop.load(Ordering::Relaxed);
    if stopped() {
        return None;
    }
    let mut command = Command::new(program);
    command.args(&batch.forwarded).args(batch.timeout.map(|time| format!("-T:{}", time.as_secs_f64())));
    if let Some(folder) = &batch.certificates {
        command.arg("--certificate").arg(certificate_path(folder, file));
    }
    command.args([CHILD_FLAG, "--"]).arg(file);
    let started = Instant::now();
    let overdue = || batch.timeout.is_some_and(|time| started.elapsed() > time.saturating_add(GRACE));
    let (records, end) = supervise(command, || stopped() || overdue())
        .unwrap_or_else(|error| (String::new(), End::Crashed(format!("cannot run the solver: {error}"))));
    if matches!(end, End::Interrupted) {
        stop.store(true, Ordering::Relaxed);
    }
    // A signal reaches the children and the batch in any order, so a death may be the first sign of it.
    let died = Instant::now();
    while matches!(end, End::Crashed(_)) && !stopped() && died.elapsed() < GRACE {
        thread::sleep(POLL);
    }
    (matches!(end, End::Exited) || !stopped()).then(|| Outcome::new(&records, end, started.elapsed()))
}

/// Runs `command` until it exits or `give_up` holds, and returns what it wrote.
fn supervise(mut command: Command, give_up: impl Fn() -> bool) -> io::Result<(String, End)> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (_lifeline, stdout) = (child.stdin.take(), child.stdout.take());
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        let read = stdout.map_or(Ok(0), |mut stdout| stdout.read_to_end(&mut bytes));
        sender.send(read.map(|_| bytes))
    })?;
    let mut killed = false;
    let bytes = loop {
        match receiver.recv_timeout(POLL) {
            Ok(bytes) => break bytes,
            Err(RecvTimeoutError::Disconnected) => break Ok(Vec::new()),
            Err(RecvTimeoutError::Timeout) => killed = killed || give_up() && child.kill().is_ok(),
        }
    };
    let end = match child.wait()? {
        status if status.success() => End::Exited,
        _ if killed => End::Killed,
        status if is_ctrl_c(status) => End::Interrupted,
        status => End::Crashed(status.to_string()),
    };
    Ok((String::from_utf8_lossy(&bytes?).into_owned(), end))
}

#[cfg(unix)]
fn is_ctrl_c(status: ExitStatus) -> bool {
    std::os::unix::process::ExitStatusExt::signal(&status) == Some(signal_hook::consts::SIGINT)
}

#[cfg(not(unix))]
fn is_ctrl_c(status: ExitStatus) -> bool {
    const STATUS_CONTROL_C_EXIT: u32 = 0xC000_013A;
    status.code() == Some(STATUS_CONTROL_C_EXIT.cast_signed())
}

/// The child's side. Its exit status is 0 whenever its records tell the whole story.
pub(in crate::cli) fn serve(mut request: Solve) -> io::Result<bool> {
    thread::Builder::new().spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        std::process::exit(FAILED.into())
    })?;
    let mut out = io::stdout().lock();
    let mut record = |tag: &str, text: &str| out.write_all(format!("{tag} {}\n", escape(text)).as_bytes());
    LISTENER.get_or_init(|| Listener::Batch("stopped memout\n"));
    process::limit_memory(&mut request.config.settings.limits, request.megabytes);
    // Standard input is the lifeline, and never the script.
    request.input.get_or_insert_with(|| "-".into());
    let (mut source, mut certifier) = match open_input(&request) {
        Ok(opened) => opened,
        Err(error) => return record("error", &error.to_string()).map(|()| true),
    };
    let mut session = ManuallyDrop::new(Session::new());
    session.configure(request.config);
    loop {
        let (mut reply, mut report) = (Vec::new(), None);
        let event = session.step_with(&mut source, &mut reply, &mut |session| {
            report = certifier.as_mut().and_then(|certifier| certifier.review(session));
        })?;
        if let Some(report) = report {
            record(report.status.name(), &report.summary())?;
        }
        let mut rest = &*String::from_utf8_lossy(&reply);
        match (event, session.context.answer()) {
            (Event::End, _) => break,
            (Event::Refused(error), _) => {
                record("error", &error.to_string())?;
                if session.context.account.is_expired() {
                    record("stopped", &Stop::Timeout.to_string())?;
                }
                continue;
            }
            (Event::Answered, Some(answer)) => {
                record("answer", answer.verdict())?;
                if let Answer::Unknown(reason) = answer {
                    record("reason", reason)?;
                }
                rest = rest.split_once('\n').unwrap_or_default().1;
            }
            _ => {}
        }
        while !rest.is_empty() {
            let part;
            (part, rest) = rest.split_at(rest.floor_char_boundary(LONGEST_RECORD));
            record("output", part)?;
        }
    }
    if let (Some(certifier), Some(path)) = (&mut certifier, &request.certificate) {
        match certifier.write_certificate(&mut session) {
            Ok(None) => record("certificate", &path.to_string_lossy())?,
            Ok(Some(_)) => {}
            Err(error) => record("failed", &error.to_string())?,
        }
    }
    Ok(true)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn line(script: &str, give_up: bool) -> String {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        let (records, end) = supervise(command, || give_up).unwrap();
        Outcome::new(&records, end, Duration::ZERO).json_line(Path::new("f"), &Batch::default())
    }

    #[test]
    fn a_child_that_dies_keeps_its_whole_records() {
        let line = line("printf 'answer sat\\nanswer uns'; exit 7", false);
        assert!(
            line.starts_with(r#"{"file":"f","status":"crash","answers":["sat"],"reason":"exit status: 7""#),
            "{line}"
        );
    }

    #[test]
    fn a_child_that_does_not_stop_is_killed() {
        assert!(line("read never", true).contains(r#""status":"timeout""#));
    }
}
