//! `ropewalk batch`.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::{folder, hard, run, start};

const SAT: &str = r#"(declare-const x String) (assert (= x "a")) (check-sat)"#;

#[test]
fn each_file_gets_one_line_whatever_the_others_do() {
    let hard = format!("{} (check-sat)", hard());
    let files = [
        ("a é.smt2", SAT),
        ("b/c.smt2", "(check-sat) (assert false) (check-sat) (get-model)"),
        ("b/d.smt2", "(assert |no\"\\|) (check-sat)"),
        ("b/notes.txt", "not a script"),
        ("e.smt2", ""),
        ("f.smt2", &hard),
    ];
    let root = folder("batch", &files);
    let run = run(&["batch", "-j2", "--timeout", "1.5", "--model", &root, "absent.smt2"], "");
    let mut lines: Vec<Value> = run.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    lines.sort_by_key(|line| (line["file"] == "absent.smt2", line["file"].to_string()));
    let column = |name: &str| Value::from_iter(lines.iter().map(|line| line[name].clone()));
    assert_eq!(column("status"), json!(["sat", "unsat", "error", "empty", "timeout", "error"]));
    assert_eq!(lines[0]["output"], "(\n  (define-fun x () String \"a\")\n)\n");
    assert_eq!(lines[1]["answers"], json!(["sat", "unsat"]));
    assert_eq!(lines[2]["errors"], json!(["line 1 column 9: unknown symbol 'no\"\\'"]));
    assert!(
        run.err.starts_with("6 of 6 files: 1 sat, 1 unsat, 1 timeout, 1 empty, 2 error in "),
        "{}",
        run.err
    );
    assert_eq!(run.status, Some(1));
}

#[test]
fn a_clean_batch_succeeds() {
    let run = run(&["batch", "-q", &folder("clean", &[("a.smt2", SAT)])], "");
    assert_eq!((run.text().lines().count(), &*run.err, run.status), (1, "", Some(0)));
}

#[cfg(unix)]
#[test]
fn an_interrupted_batch_keeps_what_it_finished() {
    let root = folder(
        "interrupted",
        &[("a.smt2", SAT), ("b.smt2", &format!("{} (check-sat)", hard())), ("c.smt2", SAT)],
    );
    let mut child = start(&["batch", "--jobs", "1", &root]);
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains(r#""status":"sat""#));
    crate::interrupt(child.id());
    assert!(lines.next().is_none());
    let output = child.wait_with_output().unwrap();
    assert!(output.stderr.starts_with(b"1 of 3 files: 1 sat") && !output.status.success());
}

/// A terminal signals the batch and its children together, and a child may be the first to notice.
#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_is_no_crash_even_if_it_reaches_the_child_first() {
    let root = folder("child-first", &[("a.smt2", &format!("{} (check-sat)", hard())), ("b.smt2", SAT)]);
    let batch = start(&["batch", "--jobs", "1", "--timeout", "60", &root]);
    let is_child = |folder: &std::path::PathBuf| {
        let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap_or_default();
        read("status").contains(&format!("PPid:\t{}\n", batch.id()))
            && read("cmdline").contains("--batch-child")
    };
    let find = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        std::fs::read_dir("/proc").unwrap().filter_map(|entry| Some(entry.ok()?.path())).find(is_child)
    };
    let child = (0..3000).find_map(find).unwrap();
    crate::interrupt(child.file_name().unwrap().to_str().unwrap().parse().unwrap());
    let output = batch.wait_with_output().unwrap();
    assert!(
        output.stdout.is_empty() && output.stderr.starts_with(b"0 of 2 files in") && !output.status.success()
    );
}
