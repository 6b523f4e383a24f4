//! Every script under `tests/regress` prints exactly its `; expect:` lines. A `; flags:` line gives arguments.

use std::fs;

use crate::{repository, run};

/// Far above what any of them needs, so that a script that diverges fails instead of hanging the tests.
const TIMEOUT: &str = "--timeout=60";

/// What is wrong with the executable's output for `script`, which it reads from `input`.
pub fn mismatch(script: &str, input: &str) -> Option<String> {
    let comments = |prefix: &'static str| script.lines().filter_map(move |line| line.strip_prefix(prefix));
    let expected: Vec<&str> = comments("; expect:").map(str::trim).collect();
    let args: Vec<&str> =
        [TIMEOUT, input].into_iter().chain(comments("; flags:").flat_map(str::split_whitespace)).collect();
    let run = run(&args, "");
    let status = i32::from(expected.iter().any(|line| line.starts_with("(error")));
    let right =
        !expected.is_empty() && run.text().lines().map(str::trim).eq(expected) && run.status == Some(status);
    (!right).then(|| format!("{input} exited with {:?} after:\n{}{}", run.status, run.text(), run.err))
}

#[test]
fn scripts_print_what_they_expect() {
    let (mut pending, mut failures, mut count) = (vec![repository().join("tests/regress")], Vec::new(), 0);
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "smt2") {
            count += 1;
            failures.extend(mismatch(&fs::read_to_string(&path).unwrap(), path.to_str().unwrap()));
        }
    }
    failures.sort();
    assert!(
        count > 0 && failures.is_empty(),
        "{} of {count} failed\n{}",
        failures.len(),
        failures.join("\n")
    );
}
