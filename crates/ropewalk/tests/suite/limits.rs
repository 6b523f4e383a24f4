//! The limits hold while a command is read, while definitions are expanded and while a reply is printed.

use std::fs;
use std::time::Duration;

use ropewalk::{ErrorKind, Interrupt, Limits, Reason, Session, parse_assertions_within};

use crate::{repository, run};

fn script(name: &str) -> String {
    fs::read_to_string(repository().join(format!("tests/limits/{name}.smt2"))).unwrap()
}

fn long_strings(count: usize) -> String {
    let unknown = |n| format!("(declare-const v{n} String) (assert (= (str.len v{n}) 1000000))");
    (0..count).map(unknown).collect::<String>() + "(check-sat) (get-model)"
}

#[test]
fn time_ends_the_expansion_of_definitions() {
    let each = run(&["--timeout=1ms"], &script("definitions-double"));
    assert!(
        each.text().contains("cannot read this command: timeout\")") && each.text().contains("\nunknown\n")
    );
    let whole = run(&["-T:1ms"], &script("definitions-double"));
    assert!(whole.text().ends_with("timeout; the rest of the input is skipped\")\n"), "{}", whole.text());
}

#[test]
fn a_short_script_is_read_to_its_end_after_the_deadline() {
    let run = run(&["-T:0.000001"], &format!("{} (check-sat) (get-info :reason-unknown)", crate::hard()));
    assert_eq!(run.text(), "unknown\n(:reason-unknown \"timeout\")\n");
}

#[test]
fn an_interrupt_ends_reading() {
    let (interrupt, mut session) = (Interrupt::new(), Session::new());
    let limits = Limits::new().interrupt(&interrupt);
    session.set_limits(limits.clone());
    interrupt.raise();
    let wide = format!("(assert (and {})) (check-sat)", "true ".repeat(10_000));
    let error = session.run(&wide).unwrap_err();
    assert_eq!(error.replies(), "(error \"line 1 column 1: cannot read this command: interrupted\")\n");
    assert_eq!(
        *parse_assertions_within(&wide, &limits).unwrap_err().kind(),
        ErrorKind::Stopped(Reason::Interrupted)
    );
}

/// A reader that pauses makes the time run out, however fast the machine is.
#[test]
fn a_model_that_runs_out_of_time_keeps_its_repetitions() {
    use std::io::{Read, Write};
    let mut child = crate::start(&[]);
    let script = long_strings(20).replace("(get-model)", "(set-option :timeout 1) (get-model)");
    child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let (mut stdout, mut text) = (child.stdout.take().unwrap(), String::new());
    stdout.by_ref().take(100).read_to_string(&mut text).unwrap();
    std::thread::sleep(Duration::from_millis(300));
    stdout.read_to_string(&mut text).unwrap();
    assert!(child.wait().unwrap().success());
    assert_eq!((text.matches("define-fun").count(), text.matches("str.repeat").count()), (20, 19));
}

#[cfg(target_os = "linux")]
mod memory {
    use std::io::{self, BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    use super::*;
    use crate::{EXECUTABLE, folder, start};

    /// The start of the output under `ulimit -v`, its length, and the exit status.
    fn confined(megabytes: usize, flags: &str, name: &str, script: &str) -> (String, u64, Option<i32>) {
        let file = folder(name, &[("q.smt2", script)]) + "/q.smt2";
        let line = format!("ulimit -v {}; exec \"$0\" {flags} \"$1\"", megabytes << 10);
        let mut child =
            Command::new("sh").args(["-c", &line, EXECUTABLE, &file]).stdout(Stdio::piped()).spawn().unwrap();
        let (mut stdout, mut start) = (child.stdout.take().unwrap(), String::new());
        io::Read::read_to_string(&mut io::Read::take(&mut stdout, 1000), &mut start).unwrap();
        let length = start.len() as u64 + io::copy(&mut stdout, &mut io::sink()).unwrap();
        (start, length, child.wait().unwrap().code())
    }

    /// The replies to a script that ends with a query, and the most megabytes that were ever resident.
    fn peak(megabytes: usize, script: &str) -> (String, usize) {
        let mut child = start(&[&format!("--memory={megabytes}")]);
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(format!("{script} (echo \"end\")").as_bytes()).unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let replies = Vec::from_iter(lines.take_while(|line| line != "\"end\"")).join("\n");
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let kilobytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
        drop(stdin);
        child.wait().unwrap();
        (replies, kilobytes.parse::<usize>().unwrap() >> 10)
    }

    #[test]
    fn the_peak_stays_near_the_limit() {
        for name in ["definitions-double", "regex-doubles"] {
            let (replies, megabytes) = peak(100, &script(name));
            assert!(replies.contains("memout") && megabytes <= 120, "{name} took {megabytes} MB: {replies}");
        }
    }

    #[test]
    fn the_session_outlives_a_command_that_fills_the_memory() {
        let script = format!(
            "(push) {} (pop) {} (check-sat-assuming (false))",
            script("definitions-double"),
            crate::hard()
        );
        // With one of these limits, the memory that is kept after the `pop` is just about the limit.
        for megabytes in 37..=42 {
            let (replies, _) = peak(megabytes, &script);
            assert!(
                replies.contains("cannot read this command: memout") && replies.ends_with("\nunsat"),
                "{replies}"
            );
        }
    }

    #[test]
    fn under_ulimit_a_large_command_is_refused_and_the_script_goes_on() {
        let wide = format!("(declare-const p Bool) (assert (and {})) (check-sat)", "p ".repeat(12_000_000));
        let literal = format!("(assert (= \"\" \"{}\")) (check-sat)", "a".repeat(12_000_000));
        for script in [wide, literal, script("definitions-double")] {
            let (start, _, status) = confined(150, "", "ulimit-command", &script);
            assert!(start.contains("cannot read this command: memout") && status == Some(1), "{start}");
            assert!(start.contains("\nunknown\n") || start.len() == 1000, "{start}");
        }
    }

    #[test]
    fn under_ulimit_a_large_model_streams() {
        let (start, length, status) = confined(100, "", "ulimit-model", &long_strings(150));
        assert!(start.starts_with("sat\n(\n") && length > 150_000_000 && status == Some(0), "{start}");
    }

    #[test]
    fn memory_that_the_system_refuses_is_an_error() {
        let script = format!("(set-option :memory-max-size 0) {}", script("definitions-double"));
        let (start, _, status) = confined(60, "", "ulimit-refusal", &script);
        assert_eq!(
            (&*start, status),
            ("(error \"out of memory; the rest of the input is skipped\")\n", Some(1))
        );
        let (line, ..) = confined(200, "batch -q", "ulimit-batch", &script);
        assert!(line.contains(r#""status":"unknown","answers":[],"reason":"memout""#), "{line}");
    }
}
