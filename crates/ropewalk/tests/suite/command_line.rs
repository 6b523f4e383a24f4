//! Flags, exit statuses, limits and raw output.

use std::io::{BufRead, BufReader, Write};
use std::process::Command;

use crate::{EXECUTABLE, folder, hard, run, start};

const QUERY: &str = r#"(declare-const x String) (assert (= (str.++ x "b") "a\u{0}\u{ff}b")) (check-sat)"#;

#[test]
fn the_flags_of_other_solvers_are_accepted() {
    for flags in [
        "-in -smt2 -nw -v:0 -T:600 -t:600000 -memory:2000 smt.string_solver=seq",
        "--lang smt2 --incremental --produce-models --strings-exp --quiet -q --no-interactive",
        "--lang=smt2.6 --tlimit 600000 --tlimit-per=600000 -",
        "--nl-cov --rlimit 100000000 --rlimit-per=100000000 --strings-fmf --check-models --full-saturate-quant",
        "--output-lang smt2 encoding=unicode rewriter.hi_div0=true smt.random_seed=1 model=true rlimit=0",
        "--timeout 600s --memory=0 --no-preprocess --shortest-model",
    ] {
        let run = run(&flags.split(' ').collect::<Vec<_>>(), QUERY);
        assert_eq!((run.text(), &*run.err, run.status), ("sat\n", "", Some(0)), "{flags}");
    }
    assert_eq!(run(&["-in", "smtlib2_compliant=true"], QUERY).text(), "success\nsuccess\nsat\n");
    assert_eq!(run(&["-model"], QUERY).text(), "sat\n(\n  (define-fun x () String \"a\\u{0}\\u{ff}\")\n)\n");
    assert!(run(&["--stats"], QUERY).err.starts_with("(:checks 1\n"));
}

#[test]
fn mistakes_in_the_arguments_are_explained() {
    for (args, status, words) in [
        (&["--timeuot", "1"][..], 2, "did you mean '--timeout'?"),
        (&["--timeout"], 2, "needs a value"),
        (&["--timeout", "-1"], 2, "takes a time"),
        (&["--model=yes"], 2, "takes no value"),
        (&["--max-literal", "99999999999"], 2, "too long to print"),
        (&["a.smt2", "b.smt2"], 2, "ropewalk batch"),
        (&["encoding=ascii"], 2, "encoding=ascii is not supported"),
        (&["-q", "rewriter.hi_div0=false"], 2, "would change what a query means"),
        (&["rlimit=soon"], 2, "takes a numeral"),
        (&["--output-lang", "ast"], 2, "takes smt2.6"),
        (&["batch"], 2, "needs files"),
        (&["absent.smt2"], 1, "cannot read absent.smt2"),
        (&["."], 1, "folder"),
    ] {
        let run = run(args, "");
        assert!(
            run.status == Some(status) && run.err.contains(words) && run.out.is_empty(),
            "{args:?}: {}",
            run.err
        );
    }
}

#[test]
fn an_option_is_never_ignored_in_silence() {
    let flag = run(&["encodng=ascii"], QUERY);
    assert_eq!(flag.err, "warning: the unknown flag 'encodng' is ignored; did you mean 'encoding'?\n");
    assert_eq!(flag.text(), "sat\n");
    let misspelt = run(&[], "(set-option :rewriter.hi_div false)");
    assert_eq!(misspelt.err, "warning: the unknown option :rewriter.hi_div is ignored\n");
    for option in [":encoding ascii", ":smt.arith.ignore_int true", ":strings-alpha-card 256", ":timeuot 1"] {
        assert_eq!(run(&[], &format!("(set-option {option})")).text(), "unsupported\n", "{option}");
    }
    let idle =
        run(&[], "(set-option :encoding unicode) (set-option :pp.max_depth 9) (set-option :smt.mbqi false)");
    assert_eq!((idle.text(), &*idle.err), ("", ""));
}

#[test]
fn the_effort_limits_of_other_solvers_are_honoured() {
    let query = format!("(push) {} (check-sat) (get-info :reason-unknown) (pop) {QUERY}", hard());
    let stopped = "unknown\n(:reason-unknown \"resource limit\")\n";
    for (flag, option, then) in [
        ("rlimit=100000", "", "sat"),
        ("--rlimit-per=100000", "", "sat"),
        ("--rlimit=100000", "", "unknown"),
        ("-in", "(set-option :rlimit 100000)", "sat"),
        ("-in", "(set-option :rlimit-per 100000)", "sat"),
    ] {
        let run = run(&["--timeout=60", flag], &format!("{option} {query}"));
        assert_eq!(run.text(), format!("{stopped}{then}\n"), "{flag} {option}");
    }
}

#[test]
fn a_dump_never_overwrites_its_script() {
    let root = folder("own-script", &[("q.smt2", QUERY)]);
    let (script, link) = (format!("{root}/q.smt2"), format!("{root}/link"));
    std::fs::hard_link(&script, &link).unwrap();
    for target in [&script, &format!("{root}/./q.smt2"), &link] {
        let run = run(&["--dump", &format!("x={target}"), &script], "");
        assert!(run.status == Some(2) && run.err.contains("would overwrite the script"), "{}", run.err);
    }
    let mut redirected = Command::new(EXECUTABLE);
    redirected.args(["--dump", &format!("x={script}")]).stdin(std::fs::File::open(&script).unwrap());
    assert_eq!(redirected.output().unwrap().status.code(), Some(2));
    assert_eq!(std::fs::read_to_string(&script).unwrap(), QUERY);
}

#[test]
fn old_escapes_get_one_warning_that_names_the_flag() {
    let script =
        r#"(assert (str.in.re "A" (str.to.re "\x41"))) (check-sat) (assert (= (str.to.int "\n") (- 1)))"#;
    let (plain, old) = (run(&[], script), run(&["--lang", "smt2.5"], script));
    assert_eq!((plain.text(), plain.err.matches("--lang smt2.5").count()), ("unsat\n", 1));
    assert_eq!((old.text(), &*old.err), ("sat\n", ""));
    assert_eq!(run(&["-q"], script).err, "");
}

#[test]
fn a_string_is_dumped_as_bytes() {
    let piped = run(&["--dump", "x"], QUERY);
    assert_eq!((&*piped.out, &*piped.err), (&b"a\0\xff"[..], "sat\n"));
    let file = folder("dump", &[]) + "/x.bin";
    assert_eq!(run(&["--dump", &format!("x={file}")], QUERY).text(), "sat\n");
    assert_eq!(std::fs::read(file).unwrap(), b"a\0\xff");
    for (name, script, words) in [
        ("x", &*QUERY.replace("ff", "100"), "not a byte"),
        ("y", QUERY, "not declared"),
        ("n", "(declare-const n Int) (check-sat)", "not a String"),
        ("x", "(assert false) (check-sat)", "no query was sat"),
    ] {
        let run = run(&["--dump", name], script);
        assert!(run.status == Some(1) && run.err.contains(words) && run.out.is_empty(), "{}", run.err);
    }
}

#[test]
fn the_session_outlives_each_limit() {
    let script = format!(
        "(push) {} (check-sat) (get-info :reason-unknown) (pop) (set-option :timeout 0) (set-option :memory-max-size 0) {QUERY}",
        hard()
    );
    assert_eq!(run(&["--timeout", "20ms"], &script).text(), "unknown\n(:reason-unknown \"timeout\")\nsat\n");
    if cfg!(target_os = "linux") {
        assert_eq!(run(&["--memory", "1"], &script).text(), "unknown\n(:reason-unknown \"memout\")\nsat\n");
    }
}

/// The reply to `echo` comes just before the query starts, so a signal may also arrive too early.
#[cfg(unix)]
#[test]
fn ctrl_c_stops_only_the_query() {
    let expected = ["unknown", "(:reason-unknown \"interrupted\")", "sat"];
    let survives = |milliseconds| {
        let mut child = start(&[]);
        let script =
            format!("(push) {} (echo \"\") (check-sat) (get-info :reason-unknown) (pop) {QUERY}", hard());
        child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        lines.next();
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        crate::interrupt(child.id());
        lines.eq(expected) & child.wait().unwrap().success()
    };
    assert!([20, 200, 2000].into_iter().any(survives));
}

#[test]
fn popping_frees_the_terms_of_a_scope() {
    let rounds = |count: usize| {
        let round = |i| {
            format!("(push) (declare-const y String) (assert (= y (str.++ x \"{i}\"))) (check-sat) (pop)")
        };
        let run = run(
            &["--stats"],
            &format!("(declare-const x String) {}", (0..count).map(round).collect::<String>()),
        );
        assert_eq!(run.text(), "sat\n".repeat(count));
        run.err.lines().find(|line| line.contains(":input-terms")).unwrap().trim_end_matches(')').to_owned()
    };
    assert_eq!(rounds(1), rounds(500));
}
