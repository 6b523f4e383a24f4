//! Asks one Node.js process for the results of all operations on many requests.

use std::io::Write;
use std::process::{Command, Stdio};

use base::chars;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub source: String,
    pub flags: String,
    pub subject: String,
    pub template: String,
    pub count: usize,
}

/// One line for each request, with a tab between operations, or `None` where there is no Node.
pub fn ask_node(requests: &[Request]) -> Option<String> {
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
        format!("[{:?},{}]\n", strings.map(|string| chars(string)), request.count)
    };
    node.stdin.take().unwrap().write_all(requests.iter().map(line).collect::<String>().as_bytes()).unwrap();
    let output = node.wait_with_output().unwrap();
    assert!(output.status.success());
    Some(String::from_utf8(output.stdout).unwrap())
}
