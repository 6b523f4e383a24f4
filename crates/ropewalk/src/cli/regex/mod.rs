//! `ropewalk regex`: questions about patterns, with no SMT-LIB.

mod arguments;
mod patterns;
mod report;
mod search;

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use self::arguments::{Question, Request};
use super::terminal;

const NAME: &str = "regex";
const ERROR: u8 = 2;

/// Whether the arguments ask for this command, and not for a script that has its name.
pub(super) fn is_called(args: &[OsString]) -> bool {
    let has_question = || args.iter().any(|arg| arg.to_str().and_then(Question::named).is_some());
    args.first().is_some_and(|first| first == NAME) && (has_question() || !Path::new(NAME).is_file())
}

pub(super) fn main(args: Vec<OsString>) -> ExitCode {
    let wants_json = args.iter().take_while(|&arg| arg != "--").any(|arg| arg == "--json");
    let (text, status) = match arguments::parse(args.into_iter().skip(1)) {
        Ok(None) => Ok((include_str!("help.txt").into(), 0)),
        Ok(Some(request)) => answer(&request),
        Err(message) => Err(format!("{message}\nFor the usage, try 'ropewalk regex --help'.")),
    }
    .unwrap_or_else(|message| {
        terminal::say(&format!("error: {message}"));
        (if wants_json { report::json_error(&message) } else { String::new() }, ERROR)
    });
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            terminal::say(&format!("error: {error}"));
            ERROR.into()
        }
        _ => status.into(),
    }
}

/// What to print, and the exit status.
fn answer(request: &Request) -> Result<(String, u8), String> {
    let parsed =
        request.patterns.iter().map(|pattern| pattern.parse(request.quiet)).collect::<Result<Vec<_>, _>>()?;
    let outcome = search::run(request, &parsed);
    let text = if request.json { report::json(request, &outcome) } else { report::text(request, &outcome) };
    Ok((text, report::status(request, &outcome)))
}
