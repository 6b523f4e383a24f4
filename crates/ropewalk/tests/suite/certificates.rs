//! `--certificate`, `--certify`, `ropewalk check`, `get-proof`, and the same from a batch and from the library.

use std::fs;
use std::path::Path;

use ropewalk::{ErrorKind, Function, Int, Session, Solver, Sort, Str, Term, Verdict, Verification, verify};
use serde_json::{Value, json};

use crate::{Run, folder, hard, repository, run};

const UNSAT: &str = "(declare-const n Int)\n(assert (> n 2))\n(assert (< n 3))\n(check-sat)\n";
const SAT: &str = "(declare-const n Int)\n(assert (> n 2))\n(check-sat)\n";
/// What `js.test` means is trusted.
const TRUSTED: &str =
    r#"(declare-const s String) (assert (js.test s "^a+$" "")) (assert (= s "b")) (check-sat)"#;

/// The path of a script in a fresh folder, and one beside it for its certificate.
fn paths(name: &str, script: &str) -> (String, String) {
    let root = folder(&format!("certificates-{name}"), &[("q.smt2", script)]);
    (format!("{root}/q.smt2"), format!("{root}/q.cert"))
}

fn outcome(run: &Run) -> (&str, Option<i32>) {
    (run.text(), run.status)
}

#[test]
fn the_session_and_the_checker_find_the_same_query() {
    let declared = "(declare-const p Bool) (declare-const n Int)";
    let cases = [
        ("(assert p) (push) (assert (not p)) (check-sat) (pop) (check-sat)", 1),
        ("(check-sat) (assert p) (check-sat-assuming ((not p))) (check-sat)", 2),
        ("(check-sat p (not p)) (check-sat (> n n)) (check-sat-using smt)", 2),
        ("(push 3) (assert p) (pop 1) (assert (not p)) (push) (assert p) (check-sat) (pop 3)", 1),
        (
            "(assert (! p :named a)) (set-option :produce-unsat-cores true) (assert (! (not p) :named b)) (check-sat) (get-unsat-core)",
            1,
        ),
        ("(minimize n) (assert-soft p) (assert (> n 0)) (check-sat) (assert (< n 0)) (check-sat)", 2),
        (
            "(assert p) (check-sat) (reset) (declare-const p Int) (assert (< p p)) (check-sat) (reset) (check-sat)",
            2,
        ),
        ("(assert p) (reset-assertions) (assert false) (check-sat)", 1),
        (
            "(set-option :global-declarations true) (push) (declare-const q Bool) (assert q) (pop) (check-sat q (not q))",
            1,
        ),
        (
            "(set-option :global_decls true) (push) (define-fun-rec f ((x Int)) Int 1) (pop) (assert (= (f n) 2)) (check-sat)",
            1,
        ),
        ("(push) (define-funs-rec ((f () Int) (g () Int)) (1 2)) (pop) (assert p) (check-sat (not p))", 1),
        (
            "(pop 4) (assert nowhere) (check-sat nowhere) (get-model) (frobnicate) (assert p) (check-sat (not p))",
            1,
        ),
        ("(assert p) (check-sat (not p)) (exit) (check-sat false)", 1),
        ("(check-sat) (push) (block-model :values) (check-sat) (pop) (check-sat p (not p))", 3),
    ];
    for (commands, query) in cases {
        let text = format!("{declared} {commands}");
        let (script, certificate) = paths("agree", &text);
        let plain = run(&[&script], "");
        for (args, input) in
            [(&[&*script][..], ""), (&[], &*text), (&["--certify"], &*text), (&["--certify", &script], "")]
        {
            let solved = run(&[&["--certificate", &certificate], args].concat(), input);
            assert_eq!(outcome(&solved), outcome(&plain), "{commands} {args:?}\n{}", solved.err);
            let checked = run(&["check", &script, &certificate], "");
            let expected = format!("verified\nquery {query} (line 1 of the script) is unsatisfiable\n");
            assert!(checked.text().starts_with(&expected), "{commands} {args:?}\n{}", checked.text());
            assert_eq!(checked.status, Some(0));
        }
    }
}

#[test]
fn no_certificate_is_left_without_a_refutation() {
    let blocked =
        "(declare-const p Bool) (assert p) (check-sat false) (check-sat) (block-model :values) (check-sat)";
    for (text, flag, why) in [
        (SAT, "-q", "no query was unsat"),
        ("(declare-const p Bool) (check-sat)", "--models=5", "no query was unsat"),
        (blocked, "-q", "blocked"),
        ("(push 2000000) (assert false) (pop) (check-sat)", "-q", "a limit has refused a command"),
    ] {
        let (script, certificate) = paths("none", text);
        fs::write(&certificate, "stale").unwrap();
        let solved = run(&["--certificate", &certificate, flag, &script], "");
        assert!(solved.err.contains(why) && solved.status == Some(1), "{}", solved.err);
        assert!(!Path::new(&certificate).exists());
    }
    let solved = run(&["--certify"], &format!("{blocked} (get-proof)"));
    assert!(solved.text().starts_with("unsat\nsat\nunsat\n(error") && solved.text().contains("blocked"));
    assert!(solved.err.lines().last().unwrap().starts_with("incomplete: query 3 is not checked"));
}

#[test]
fn wrong_arguments_leave_the_script_alone() {
    let (script, absent) = paths("arguments", UNSAT);
    for args in [
        &["--certificate", &script, &script][..],
        &["--certificate", &script],
        &["--certificate", "--certify", &script],
        &["--certify", "global_decls=true", &script],
        &["check", &script],
        &["check", &script, &absent],
        &["check", &absent, &script],
        &["check", "-", "-"],
        &["check", "--query", "0", &script, &script],
        &["check", "--model", &script, &script],
    ] {
        let refused = run(args, "");
        assert!(outcome(&refused) == ("", Some(2)) && refused.err.starts_with("error: "), "{args:?}");
    }
    assert_eq!(fs::read_to_string(script).unwrap(), UNSAT);
}

#[test]
fn a_rejection_names_the_line_and_the_step() {
    let (script, _) = paths("rejection", UNSAT);
    let reply = run(&[], &format!("(set-option :produce-proofs true) {UNSAT} (get-proof)"));
    let check = |args: &[&str], text: &str| run(&[&["check", &script, "-"], args].concat(), text);
    assert!(
        reply.text().starts_with("unsat\n\"ropewalk certificate 1\n") && reply.text().ends_with("\n\"\n")
    );
    let verified = "verified\nquery 1 (line 4 of the script) is unsatisfiable\n";
    assert_eq!(outcome(&check(&[], reply.text())), (verified, Some(0)));
    assert_eq!(outcome(&check(&[], &reply.text().replace('\n', "\r\n"))), (verified, Some(0)));
    assert!(check(&["--query", "2"], reply.text()).text().ends_with("not for query 2\n"));
    let forged = String::from_iter(reply.text().split_inclusive('\n').take(3)) + "1 assert : @0\n\"";
    let rejected = "rejected\nthe certificate is for query 1 (line 4 of the script)\n\
        line 4, step 1: a clause consists of formulas\n";
    assert_eq!(outcome(&check(&[], &forged)), (rejected, Some(1)));
}

#[test]
fn what_is_no_evidence_is_rejected() {
    let (script, file) = paths("junk", SAT);
    for bytes in
        [&b""[..], b" \n", b"sat\n", b"unsat\n", b"unknown\n", b"\0\0\0", b"\xff\xfe(", b"(", b"\"", b"()()"]
    {
        fs::write(&file, bytes).unwrap();
        let checked = run(&["check", &script, &file], "");
        assert!(checked.text().starts_with("rejected\n") && checked.status == Some(1), "{bytes:?}");
    }
    fs::File::create(&file).unwrap().set_len(1 << 27).unwrap();
    assert!(run(&["check", &script, &file], "").text().contains("has at most 67108864 bytes"));
    fs::remove_file(file).unwrap();
}

#[test]
fn the_dialect_is_that_of_the_flag() {
    let (script, certificate) = paths("dialect", r#"(assert (distinct "\x41" "A")) (check-sat)"#);
    assert_eq!(run(&["--lang=smt2.5", "--certificate", &certificate, &script], "").text(), "unsat\n");
    assert_eq!(run(&["check", "--lang=smt2.5", &script, &certificate], "").status, Some(0));
    assert_eq!(run(&["check", &script, &certificate], "").status, Some(1));
}

#[test]
fn a_trusted_step_is_exported_as_a_query_of_its_own() {
    let unusual = r#"(declare-sort U 0) (declare-datatype P (par (T) ((pair (select T) (u U)))))
        (declare-const |a b| (P String)) (declare-const str.len Real) (declare-fun f (U (_ BitVec 4)) String)
        (define-fun-rec g ((n Int)) String (ite (<= n 0) "" (g (- n 1))))
        (assert (or (js.test (str.++ (select |a b|) (f (u |a b|) #xf) (g 2) (seq.nth "ab" 7)) "[]" "") (< str.len (- str.len 0.5))))
        (check-sat)"#;
    for text in [TRUSTED, unusual] {
        let (script, certificate) = paths("export", text);
        assert_eq!(outcome(&run(&["--certificate", &certificate, &script], "")), ("unsat\n", Some(0)));
        let steps = format!("{certificate}.steps");
        let checked = run(&["check", &script, &certificate, "--export", &steps], "");
        assert!(checked.text().starts_with("incomplete\nquery 1 ") && checked.status == Some(3));
        let counts = checked
            .text()
            .lines()
            .skip(2)
            .map(|line| line.split_once(": ").unwrap().1.parse::<usize>().unwrap());
        let files = Vec::from_iter(fs::read_dir(steps).unwrap().map(|entry| entry.unwrap().path()));
        assert!(!files.is_empty() && files.len() == counts.sum::<usize>());
        for file in files {
            assert_eq!(outcome(&run(&[file.to_str().unwrap()], "")), ("unsat\n", Some(0)), "{file:?}");
        }
    }
}

#[test]
fn a_model_is_checked_against_the_last_query_or_the_one_that_is_named() {
    let (script, _) = paths("model", &format!("{SAT}(push) (assert (> n 5))\n(check-sat) (pop)"));
    let check = |args: &[&str], text: &str| run(&[&["check", &script, "-"], args].concat(), text);
    let model = run(&["--model"], SAT);
    let verified = "verified\nthe model satisfies query 1 (line 3 of the script)\n";
    assert_eq!(outcome(&check(&["--query=1"], model.text())), (verified, Some(0)));
    let rejected = "rejected\nthe model is checked against query 2 (line 5 of the script)\n";
    assert_eq!(check(&[], model.text()).text(), format!("{rejected}formula 2 of 2 is false: (< 5 n)\n"));
    assert!(
        check(&[], "sat\n(\n(define-fun n () Bool true))").text().starts_with(&format!("{rejected}line 3: "))
    );
    assert_eq!(
        outcome(&check(&["--query=3"], model.text())),
        ("rejected\nthe script has no query 3\n", Some(1))
    );
}

#[test]
fn certifying_changes_no_reply() {
    let mut pending = vec![repository().join("tests/regress")];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|extension| extension == "smt2") {
            let script = fs::read_to_string(&path).unwrap() + "\n; flags: --certify --rlimit-per=3000000";
            assert_eq!(crate::regress::mismatch(&script, path.to_str().unwrap()), None);
        }
    }
}

#[test]
fn a_limit_ends_the_proving_with_a_trusted_step() {
    // The solver sees at once that the last assertion is false, and to the prover it is a free predicate.
    let script = format!(r#"{} (assert (js.test "b" "a" "")) (check-sat)"#, hard());
    let solved = run(&["--certify", "--rlimit-per=300000"], &script);
    assert_eq!(outcome(&solved), ("unsat\n", Some(0)));
    assert!(solved.err.starts_with("incomplete: query 1 "), "{}", solved.err);
}

#[test]
fn a_batch_checks_its_answers_and_keeps_its_certificates() {
    let mixed = format!("{TRUSTED} (reset) {SAT}");
    let root = folder(
        "certificates-batch",
        &[("a.smt2", SAT), ("b/a.smt2", UNSAT), ("c.smt2", &mixed), ("d.smt2", "")],
    );
    let batch = run(&["batch", "-j1", "--certify", "--certificate", &format!("{root}/kept"), &root], "");
    let lines: Vec<Value> = batch.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let column = |name: &str| Value::from_iter(lines.iter().map(|line| line[name].clone()));
    assert_eq!((column("status"), batch.status), (json!(["sat", "unsat", "sat", "empty"]), Some(0)));
    assert_eq!(column("check"), json!(["verified", "verified", "incomplete", null]));
    let check =
        |line: &Value| run(&["check", line["file"].as_str()?, line["certificate"].as_str()?], "").status;
    assert_eq!(Vec::from_iter(lines.iter().map(check)), [None, Some(0), Some(3), None]);
    assert!(!run(&["batch", &root], "").text().contains("\"check"));
}

#[test]
fn a_solver_gives_its_certificate_with_a_script() -> Result<(), ropewalk::Error> {
    let (x, n, mut solver) = (Str::var("str.len"), Int::var("a|b"), Solver::new());
    let double = Function::recursive("double", &[Sort::Int], Sort::Int)?;
    double.define(&[n.term()?], &(&n + &n).term()?)?;
    let doubled: Term = double.call(&[x.len().term()?])?;
    solver.assert_tracked(Int::try_from(doubled)?.equals(&n))?;
    solver.minimize(&n.term()?)?;
    assert_eq!(solver.check(), Verdict::Sat);
    assert_eq!(*solver.certificate().unwrap_err().kind(), ErrorKind::State);
    solver.push()?;
    solver.assert(x.starts_with("ab"))?;
    assert_eq!(solver.check_assuming([n.lt(4)])?, Verdict::Unsat);
    let certificate = solver.certificate()?;
    assert_eq!(Session::new().run(&certificate.script).unwrap(), "unsat\n");
    assert!(
        matches!(verify(&certificate.script, &certificate.text), Verification::Verified(_)),
        "{certificate:?}"
    );
    assert!(matches!(verify(SAT, &certificate.text), Verification::Rejected(_)));
    assert_eq!(solver.core()?.len(), 2);
    solver.pop()?;
    assert!(solver.certificate().is_err());
    Ok(())
}
