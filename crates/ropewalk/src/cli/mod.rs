//! The command line: one session over a file or standard input.

mod allocator;
mod batch;
mod certifier;
mod check;
mod dump;
mod flags;
mod process;
mod regex;
mod terminal;

use std::fs::File;
use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::path::Path;
use std::process::ExitCode;

use same_file::Handle;
use smtlib::Source;

use crate::context::Answer;
use crate::session::{Event, Session};
pub use allocator::Allocator;
use allocator::{LISTENER, Listener};
use certifier::Certifier;
use flags::{Request, Solve};

/// The exit status after a refused command or a failure to read or write.
const FAILED: u8 = 1;
/// The exit status for a mistake in the arguments.
const USAGE: u8 = 2;
/// A file up to this size is read at once, which saves a pass. A larger one is streamed in flat memory.
const LARGEST_WHOLE_FILE: u64 = 1 << 25;
/// So is one that would take more than this part of the memory limit.
const WHOLE_FILES_IN_MEMORY: u64 = 8;

/// Runs the executable with the arguments of this process.
pub fn main() -> ExitCode {
    let args = Vec::from_iter(std::env::args_os().skip(1));
    if regex::is_called(&args) {
        return regex::main(args);
    }
    if args.first().is_some_and(|first| first == "check") {
        return check::main(args);
    }
    let outcome = match flags::parse(args.into_iter()) {
        Ok(Request::Solve(request)) if request.in_batch => batch::serve(*request),
        Ok(Request::Solve(request)) => solve(*request),
        Ok(Request::Batch(request)) => batch::run(&request),
        Ok(Request::Print(text)) => writeln!(io::stdout(), "{text}").map(|()| true),
        Err(message) => return misuse(&message),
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

fn misuse(message: &str) -> ExitCode {
    terminal::say(&format!("error: {message}\nFor the usage, try 'ropewalk --help'."));
    USAGE.into()
}

fn has_script_extension(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("smt2") || extension.eq_ignore_ascii_case("smt")
}

/// Whether `target` is the script under any name. Without a `script` that is standard input.
fn is_script(target: &Path, script: Option<&Path>) -> bool {
    // Opening a pipe would wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    open(target).is_some_and(|target| Some(target) == script.map_or_else(|| Handle::stdin().ok(), open))
}

fn with_path(action: &str, path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot {action} {}: {error}", path.display()))
}

/// The script, and the certifier if the request has work for one.
fn open_input(request: &Solve) -> io::Result<(Source<'static>, Option<Box<Certifier>>)> {
    let memory = request.config.settings.limits.memory.map_or(u64::MAX, |(most, _)| most as u64);
    let input = match &request.input {
        Some(path) => open(path, LARGEST_WHOLE_FILE.min(memory / WHOLE_FILES_IN_MEMORY))
            .map_err(|error| with_path("read", path, error))?,
        None => Input::Stream(Box::new(io::stdin().lock())),
    };
    if request.certify || request.certificate.is_some() {
        return Certifier::new(input, request).map(|(source, certifier)| (source, Some(certifier.into())));
    }
    match input {
        Input::Whole(bytes) => Ok((Source::of_bytes(bytes), None)),
        Input::Stream(stream) => Ok((Source::of_stream(stream), None)),
    }
}

enum Input {
    Whole(Vec<u8>),
    Stream(Box<dyn Read>),
}

fn open(path: &Path, largest_whole: u64) -> io::Result<Input> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder, which 'ropewalk batch' can solve"));
    }
    if !metadata.is_file() || metadata.len() > largest_whole {
        return Ok(Input::Stream(Box::new(file)));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    // Through `take`, the file is not asked for its size a second time.
    file.take(u64::MAX).read_to_end(&mut bytes)?;
    Ok(Input::Whole(bytes))
}

/// Returns whether every command was accepted.
fn solve(mut request: Solve) -> io::Result<bool> {
    terminal::warn(&request.warnings, request.quiet);
    process::limit_memory(&mut request.config.settings.limits, request.megabytes);
    // Nothing is dropped: the operating system frees it all far sooner.
    let (source, certifier) = &mut *ManuallyDrop::new(open_input(&request)?);
    process::catch_interrupts(&mut request.config.settings.limits);
    let mut session = ManuallyDrop::new(Session::new());
    session.configure(request.config);
    let (mut stdout, mut stderr) = (io::stdout().lock(), io::stderr());
    let dumps_to_stdout = request.dump.as_ref().is_some_and(|dump| dump.file.is_none());
    if dumps_to_stdout {
        LISTENER.get_or_init(|| Listener::StandardError);
    }
    let out: &mut dyn Write = if dumps_to_stdout { &mut stderr } else { &mut stdout };
    let (mut accepted, mut satisfied) = (true, false);
    loop {
        let event = session.step_with(source, out, &mut |session| {
            if let Some(report) = certifier.as_mut().and_then(|certifier| certifier.review(session)) {
                terminal::say(&format!("{}: {}", report.status.name(), report.summary()));
            }
        })?;
        if request.models > 1
            && let (Event::Answered, Some(Answer::Sat(_))) = (&event, session.context.answer())
            && let Some(why) = session.write_other_models(request.models - 1, out)?
        {
            terminal::warn(&[format!("there may be more models: {why}")], request.quiet);
        }
        match event {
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
        while let Some(warning) = session.take_warning() {
            terminal::warn(&[warning], request.quiet);
        }
    }
    if request.stats {
        terminal::say(&session.statistics("\n "));
    }
    if let Some(certifier) = certifier
        && let Some(why) = certifier.write_certificate(&mut session)?
    {
        return Err(io::Error::other(why));
    }
    if request.dump.is_some() && !satisfied {
        return Err(io::Error::other("there is nothing to dump, as no query was sat"));
    }
    Ok(accepted)
}
