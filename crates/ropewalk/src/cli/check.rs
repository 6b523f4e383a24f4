//! `ropewalk check`: a certificate or a model against its script.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use checker::{LARGEST_CERTIFICATE, Script, TrustedStep};
use term::Terms;

use super::allocator::{LISTENER, Listener};
use super::flags::{Flag, help, split_flag};
use super::{FAILED, USAGE, is_script, misuse, terminal, with_path};
use crate::api::standalone_query;
use crate::evidence::{self, Status};

const INCOMPLETE: u8 = 3;

#[derive(Default)]
struct Request {
    script: PathBuf,
    evidence: PathBuf,
    query: Option<usize>,
    export: Option<PathBuf>,
    has_c_escapes: bool,
}

/// `args` start with the word `check`.
pub(super) fn main(args: Vec<OsString>) -> ExitCode {
    LISTENER.get_or_init(|| Listener::StandardError);
    let outcome = match parse(args.into_iter().skip(1)) {
        Ok(Some(request)) => run(&request),
        Ok(None) => writeln!(io::stdout(), "{}", help()).map(|()| Status::Verified),
        Err(message) => return misuse(&message),
    };
    match outcome {
        Ok(Status::Verified) => ExitCode::SUCCESS,
        Ok(Status::Incomplete) => INCOMPLETE.into(),
        Ok(Status::Rejected) => FAILED.into(),
        Err(error) => {
            terminal::say(&format!("error: {error}"));
            USAGE.into()
        }
    }
}

/// `None` asks for the help.
fn parse(mut args: impl Iterator<Item = OsString>) -> Result<Option<Request>, String> {
    let (mut request, mut paths) = (Request::default(), Vec::new());
    while let Some(arg) = args.next() {
        if arg == "--" {
            paths.extend(args.by_ref().map(PathBuf::from));
            break;
        }
        let Some((name, attached)) = arg.to_str().filter(|arg| arg.starts_with('-')).and_then(split_flag)
        else {
            paths.push(arg.into());
            continue;
        };
        let mut flag = Flag::new(name, attached, &mut args);
        match name {
            "-h" | "--help" => return Ok(None),
            "--lang" => request.has_c_escapes = flag.language()?,
            "--export" => request.export = Some(flag.path()?),
            "--query" => {
                let positive = |text: &str| text.parse().ok().filter(|&number| number > 0);
                request.query = Some(flag.parsed("a positive number", positive)?);
            }
            _ => return Err(format!("'ropewalk check' has no flag '{name}'")),
        }
        flag.finish()?;
    }
    match <[PathBuf; 2]>::try_from(paths) {
        Ok(paths) if paths.iter().all(|path| path == "-") => {
            Err("only one file can be standard input".into())
        }
        Ok([script, evidence]) => Ok(Some(Request { script, evidence, ..request })),
        Err(_) => Err("'ropewalk check' takes a script, and then its certificate or its model".into()),
    }
}

/// The first bytes of a file, or of standard input.
fn read(path: &Path, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let outcome = match path == "-" {
        true => io::stdin().take(most).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)),
    };
    outcome.map(|_| bytes).map_err(|error| with_path("read", path, error))
}

fn run(request: &Request) -> io::Result<Status> {
    let (text, evidence) =
        (read(&request.script, u64::MAX)?, read(&request.evidence, LARGEST_CERTIFICATE as u64 + 1)?);
    let (report, script) =
        evidence::examine(|| Script::new(&text, request.has_c_escapes), &evidence, request.query);
    if let Some(folder) = &request.export {
        report.trusted.iter().try_for_each(|step| export(&script.terms, step, folder, request))?;
    }
    let printed = format!("{}\n{}\n", report.status.name(), report.lines.join("\n"));
    match io::stdout().write_all(printed.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error),
        _ => Ok(report.status),
    }
}

fn export(terms: &Terms, step: &TrustedStep, folder: &Path, request: &Request) -> io::Result<()> {
    let TrustedStep { number, rule, contradictory } = step;
    let path = folder.join(format!("step-{number}-{rule}.smt2"));
    if [&request.script, &request.evidence].iter().any(|input| is_script(&path, Some(input))) {
        return Err(io::Error::other(format!("--export would overwrite {}", path.display())));
    }
    let query = standalone_query(terms, contradictory);
    let text = format!("; Step {number}, by the rule {rule}, is right if this is unsat.\n{query}");
    fs::create_dir_all(folder)
        .and_then(|()| fs::write(&path, text))
        .map_err(|error| with_path("write", &path, error))
}
