//! The library and the executable, used as their users do. One test program keeps the build short.

mod batch;
mod binders;
mod cases;
mod certificates;
mod clients;
mod command_line;
mod compound_sorts;
mod docs;
mod functions;
mod javascript;
mod library;
mod limits;
mod objectives;
mod operators;
mod read_back;
mod regex_command;
mod regress;
mod term_parts;
mod typed_functions;
mod typed_terms;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{fs, thread};

const EXECUTABLE: &str = env!("CARGO_BIN_EXE_ropewalk");

/// A pigeonhole formula that clause learning would take years to refute.
fn hard() -> String {
    const HOLES: usize = 20;
    let mut script = String::new();
    for bird in 0..=HOLES {
        let places = Vec::from_iter((0..HOLES).map(|hole| format!("b{bird}h{hole}")));
        for (hole, place) in places.iter().enumerate() {
            script += &format!("(declare-const {place} Bool)");
            script.extend((0..bird).map(|other| format!("(assert (not (and {place} b{other}h{hole})))")));
        }
        script += &format!("(assert (or {}))", places.join(" "));
    }
    script
}

struct Run {
    out: Vec<u8>,
    err: String,
    status: Option<i32>,
}

impl Run {
    fn text(&self) -> &str {
        str::from_utf8(&self.out).unwrap()
    }
}

fn start(args: &[&str]) -> Child {
    let mut command = Command::new(EXECUTABLE);
    command.args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(args: &[&str], input: &str) -> Run {
    let mut child = start(args);
    let mut stdin = child.stdin.take().unwrap();
    let output = thread::scope(|scope| {
        // The child may rightly exit without reading.
        scope.spawn(move || drop(stdin.write_all(input.as_bytes())));
        child.wait_with_output().unwrap()
    });
    Run {
        out: output.stdout,
        err: String::from_utf8_lossy(&output.stderr).into(),
        status: output.status.code(),
    }
}

#[cfg(unix)]
fn interrupt(process: u32) {
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {process}")]).status().unwrap().success());
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// A fresh folder that holds the given files.
fn folder(name: &str, files: &[(&str, &str)]) -> String {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&root);
    fs::create_dir_all(&root).unwrap();
    for (name, text) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    root.into_os_string().into_string().unwrap()
}
