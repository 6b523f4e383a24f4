//! Asks the real engine of a dialect about many requests, and makes random ones.
//!
//! A request is a line of four fields in hexadecimal UTF-8, between tabs. The answer is `invalid`, `crashed`, or
//! the start of the first match, whether the whole subject matches, the groups, and the global replacement.

#![allow(dead_code, reason = "each test uses a part")]

pub mod random;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use base::Dialect;

pub const DIALECTS: [Dialect; 4] = [Dialect::Python, Dialect::Java, Dialect::Re2, Dialect::Pcre];

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub source: String,
    pub flags: String,
    pub subject: String,
    pub template: String,
}

pub fn hex(text: &str) -> String {
    text.bytes().map(|byte| format!("{byte:02x}")).collect()
}

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../js/tests/common/engines").join(name)
}

/// The oracle for RE2 and PCRE2, if it compiles.
fn compiled() -> Option<&'static Path> {
    static PROGRAM: OnceLock<Option<PathBuf>> = OnceLock::new();
    let compile = || {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let (own, program) = (folder.join(format!("oracle-{}", std::process::id())), folder.join("oracle"));
        let mut compiler = Command::new("c++");
        compiler.arg(source("oracle.cc")).arg("-o").arg(&own).args(["-lre2", "-lpcre2-8"]);
        compiler.output().ok().filter(|output| output.status.success())?;
        std::fs::rename(own, &program).ok().map(|()| program)
    };
    PROGRAM.get_or_init(compile).as_deref()
}

fn command(dialect: Dialect) -> Option<Command> {
    let prints = |program: &str, args: &[&str], wanted: &[&str]| {
        let version = String::from_utf8(Command::new(program).args(args).output().ok()?.stdout).ok()?;
        wanted.iter().any(|wanted| version.contains(wanted)).then(|| Command::new(program))
    };
    let (mut command, argument) = match dialect {
        Dialect::Python => {
            (prints("python3", &["--version"], &[" 3.11.", " 3.12.", " 3.13."])?, source("oracle.py"))
        }
        Dialect::Java => (prints("java", &["--version"], &[" 17."])?, source("Oracle.java")),
        _ => (Command::new(compiled()?), dialect.name().into()),
    };
    command.arg(argument);
    Some(command)
}

/// The fields of the answer to each request, or `None` where the engine is missing.
pub fn ask(dialect: Dialect, requests: &[Request]) -> Option<Vec<Vec<String>>> {
    let Some(mut command) = command(dialect) else {
        let message =
            format!("the comparison with {} needs the engine that docs/patterns.md names\n", dialect.name());
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{message}");
        // Written past the test harness, which would hide it.
        std::io::stderr().write_all(format!("skipped: {message}").as_bytes()).unwrap();
        return None;
    };
    let line = |request: &Request| {
        [&request.source, &request.flags, &request.subject, &request.template]
            .map(|field| hex(field))
            .join("\t")
            + "\n"
    };
    let mut engine = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, text) = (engine.stdin.take().unwrap(), requests.iter().map(line).collect::<String>());
    let output = std::thread::scope(|scope| {
        scope.spawn(move || input.write_all(text.as_bytes()).unwrap());
        engine.wait_with_output().unwrap()
    });
    let answers = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && answers.lines().count() == requests.len());
    Some(answers.lines().map(|line| line.split('\t').map(String::from).collect()).collect())
}
