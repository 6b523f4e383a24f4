//! Asks one Node.js process for the results of all operations on many requests.

use std::io::Write;
use std::process::{Command, ExitStatus, Stdio};

#[derive(Clone, Default)]
pub struct Request {
    pub source: Vec<u32>,
    pub flags: Vec<u32>,
    pub subject: Vec<u32>,
    pub template: Vec<u32>,
    pub count: usize,
}

impl std::fmt::Debug for Request {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let char = |&code: &u32| char::from_u32(code).map_or(format!("<{code:x}>"), String::from);
        let [source, flags, subject, template] = [&self.source, &self.flags, &self.subject, &self.template]
            .map(|text| text.iter().map(char).collect::<String>());
        write!(f, "/{source}/{flags} on {subject:?} with {template:?}, {} times", self.count)
    }
}

/// The version of Unicode that Node.js has.
pub fn unicode_version() -> Option<String> {
    let output = Command::new("node").args(["-p", "process.versions.unicode"]).output().ok()?;
    Some(String::from_utf8(output.stdout).ok()?.trim().into())
}

/// The answer to a request on which Node.js itself crashes.
pub const CRASHED: &str = "crashed";

/// One line for each request, with a tab between operations, or `None` where there is no Node.
pub fn ask_node(requests: &[Request]) -> Option<String> {
    let (mut answers, mut crashes) = (String::new(), 0);
    loop {
        let (more, status) = run_node(&requests[answers.lines().count()..])?;
        answers += &more;
        if status.success() {
            return Some(answers);
        }
        // V8 has a segmentation fault on a few backreferences among lone surrogates.
        let request = &requests[answers.lines().count()];
        println!("Node ended with {status} at {request:?}");
        crashes += 1;
        assert!(status.code().is_none() && 10_000 * crashes <= requests.len());
        answers += CRASHED;
        answers.push('\n');
    }
}

fn run_node(requests: &[Request]) -> Option<(String, ExitStatus)> {
    let script = ["-e", include_str!("oracle.js")];
    let Ok(mut node) = Command::new("node").args(script).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()
    else {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "CI must have `node` on its PATH");
        // Written past the test harness, which would hide it.
        std::io::stderr()
            .write_all(b"skipped: the comparison with Node.js needs `node` on the PATH\n")
            .unwrap();
        return None;
    };
    let line = |request: &Request| {
        let strings = [&request.source, &request.flags, &request.subject, &request.template];
        format!("[{strings:?},{}]\n", request.count)
    };
    node.stdin.take().unwrap().write_all(requests.iter().map(line).collect::<String>().as_bytes()).unwrap();
    let output = node.wait_with_output().unwrap();
    Some((String::from_utf8(output.stdout).unwrap(), output.status))
}
