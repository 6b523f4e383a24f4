//! The command line: one session over a file or standard input.

mod batch;
mod dump;
mod flags;
mod process;
mod terminal;

use std::fs::File;
use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;

use smtlib::Source;

use crate::context::Answer;
use crate::session::{Event, Session};
use flags::{Request, Solve};

/// The exit status after a refused command or a failure to read or write.
const FAILED: u8 = 1;
/// The exit status for a mistake in the arguments.
const USAGE: u8 = 2;
/// A file up to this size is read at once, which saves a pass. A larger one is streamed in flat memory.
const LARGEST_WHOLE_FILE: u64 = 1 << 25;

/// Runs the executable with the arguments of this process.
pub fn main() -> ExitCode {
    let outcome = match flags::parse(std::env::args_os().skip(1)) {
        Ok(Request::Solve(request)) if request.in_batch => batch::serve(*request),
        Ok(Request::Solve(request)) => solve(*request),
        Ok(Request::Batch(request)) => batch::run(&request),
        Ok(Request::Print(text)) => writeln!(io::stdout(), "{text}").map(|()| true),
        Err(message) => {
            terminal::say(&format!("error: {message}\nFor the usage, try 'ropewalk --help'."));
            return USAGE.into();
        }
    };
    match outcome {
        Ok(true) => return ExitCode::SUCCESS,
        // Whoever reads the output has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
        Err(error) => terminal::say(&format!("error: {error}")),
        Ok(false) => {}
    }
    FAILED.into()
}

fn with_path(action: &str, path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {action} {}: {error}", path.display()))
}

fn open_input(path: &Path) -> io::Result<Source<'static>> {
    open(path).map_err(|error| with_path("read", path, error))
}

fn open(path: &Path) -> io::Result<Source<'static>> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder, which 'ropewalk batch' can solve"));
    }
    if !metadata.is_file() || metadata.len() > LARGEST_WHOLE_FILE {
        return Ok(Source::of_stream(file));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    // Through `take`, the file is not asked for its size a second time.
    file.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(Source::of_bytes(bytes))
}

/// Returns whether every command was accepted.
fn solve(mut request: Solve) -> io::Result<bool> {
    // Nothing is dropped: the operating system frees it all far sooner.
    let mut source = ManuallyDrop::new(match &request.input {
        Some(path) => open_input(path)?,
        None => Source::of_stream(io::stdin().lock()),
    });
    process::limit_memory(&mut request.config.settings.limits, request.megabytes);
    process::catch_interrupts(&mut request.config.settings.limits);
    let mut session = ManuallyDrop::new(Session::new());
    session.configure(request.config);
    let (mut stdout, mut stderr) = (io::stdout().lock(), io::stderr());
    let dumps_to_stdout = request.dump.as_ref().is_some_and(|dump| dump.file.is_none());
    let out: &mut dyn Write = if dumps_to_stdout { &mut stderr } else { &mut stdout };
    let (mut accepted, mut satisfied) = (true, false);
    loop {
        match session.step(&mut source, out)? {
            Event::End => break,
            Event::Ran => {}
            Event::Refused(error) => {
                accepted = false;
                terminal::show_error(request.input.as_deref(), &error);
            }
            Event::Answered => match (session.context.answer(), &request.dump) {
                (Some(Answer::Unknown(reason)), _) if !request.quiet => terminal::explain_unknown(reason),
                (Some(Answer::Sat(_)), Some(dump)) if !satisfied => {
                    dump.write(&mut session)?;
                    satisfied = true;
                }
                _ => {}
            },
        }
        if let Some(warning) = session.reader.take_warning().filter(|_| !request.quiet) {
            terminal::say(&format!("warning: {warning}"));
        }
    }
    if request.stats {
        terminal::say(&session.statistics("\n "));
    }
    if request.dump.is_some() && !satisfied {
        return Err(io::Error::other("there is nothing to dump, as no query was sat"));
    }
    Ok(accepted)
}
