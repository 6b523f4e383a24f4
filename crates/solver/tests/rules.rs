//! Every named rewrite and inference fires on some sample, and each use is checked by enumeration.
//!
//! A line of a file in `rules/` is a verdict (`sat`, `unsat`, or `any` for a query that only has to be sound)
//! and the formulas to assert, over the constants of `DECLARATIONS`.

use std::collections::BTreeSet;
use std::fs;

use base::Budget;
use ropewalk_solver::{Audit, Options, Solver, Verdict, rule_names};
use smtlib::{Command, Reader, Source};
use term::{TermId, Terms};

const DECLARATIONS: &str = "(declare-const x String)(declare-const y String)(declare-const z String)
    (declare-const i Int)(declare-const j Int)(declare-const n Int)(declare-const p Bool)(declare-const q Bool)
    (declare-const u (_ BitVec 4))(declare-const v (_ BitVec 4))(declare-fun f (String) Int)
    (declare-fun g (Int) Int)(declare-sort U 0)(declare-const e U)(declare-const d U)(declare-fun h (U) U)
    (declare-datatypes ((List 0) (Colour 0) (Option 0) (Tree 0)) (((nil) (cons (head Int) (tail List)))
        ((red) (green) (blue)) ((none) (some (val String))) ((node (children (Seq Tree))))))
    (declare-const k List)(declare-const l List)(declare-const c Colour)(declare-const o Option)(declare-const m Option)
    (declare-fun opt (Option) Bool)(declare-const t Tree)(declare-const a (Array Int Int))(declare-const b (Array Int Int))(declare-const w (Set Int))
    (declare-const r (Seq Int))(declare-const s (Seq Int))(declare-const bits (Seq Bool))(declare-const parts (Seq String))
    (declare-const re Real)(declare-const im Real)";

const RECURSIVE: &str = "(define-fun-rec sum ((i Int)) Int (ite (<= i 0) 0 (+ i (sum (- i 1)))))
    (define-fun-rec count ((l List)) Int (ite (= l nil) 0 (+ 1 (count (tail l)))))";

fn run(formulas: &str, options: Options, ticks: u64, fired: &mut BTreeSet<String>) -> Verdict {
    let definition = if formulas.contains("(count ") || formulas.contains("(sum ") { RECURSIVE } else { "" };
    let script = format!("{DECLARATIONS}{definition}(assert (and {formulas}))");
    let (mut reader, mut source) = (Reader::default(), Source::of_bytes(script.as_bytes()));
    let (mut terms, mut solver) = (Terms::default(), Solver::default());
    while let Some(command) = reader.next(&mut source, &mut terms) {
        if let Command::Assert(formula, _) = command.unwrap() {
            solver.assert(formula);
        }
    }
    (solver.options, solver.audit) = (options, Some(Audit::Every));
    let verdict = solver.check(&terms, &[], &Budget::of_ticks(ticks));
    fired.extend(solver.statistics().into_iter().map(|(name, _)| name));
    verdict
}

/// A second query shares its search with later ones, which closes the scopes that are popped.
fn run_in_scopes(fired: &mut BTreeSet<String>) {
    let (terms, mut solver) = (Terms::default(), Solver::default());
    solver.audit = Some(Audit::Every);
    for (formula, has_model) in [(TermId::TRUE, true), (TermId::FALSE, false), (TermId::TRUE, true)] {
        solver.push();
        solver.assert(formula);
        let verdict = solver.check(&terms, &[], &Budget::of_ticks(100_000));
        assert!(matches!((verdict, has_model), (Verdict::Sat(_), true) | (Verdict::Unsat(_), false)));
        solver.pop();
    }
    fired.extend(solver.statistics().into_iter().map(|(name, _)| name));
}

#[test]
fn every_rule_fires_and_holds() {
    let (mut fired, mut failures) = (BTreeSet::new(), Vec::new());
    run_in_scopes(&mut fired);
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rules")).unwrap() {
        let samples = fs::read_to_string(file.unwrap().path()).unwrap();
        for line in samples.lines().filter(|line| !line.is_empty() && !line.starts_with(';')) {
            let (expected, formulas) = line.split_once(' ').unwrap();
            let bare = Options { preprocess: false, arrangements: false, ..Options::default() };
            if let Verdict::Unknown(reason) = run(formulas, bare, 20_000, &mut fired)
                && reason.is_bug()
            {
                failures.push(format!("{line}\n  {reason}"));
            }
            let ticks = if expected == "any" { 3_000_000 } else { 50_000_000 };
            // Local search would find models before the rules fire.
            let options = Options { local_search: false, ..Options::default() };
            match (expected, run(formulas, options, ticks, &mut fired)) {
                (_, Verdict::Unknown(reason)) if expected != "any" || reason.is_bug() => {
                    failures.push(format!("{line}\n  unknown: {reason}"));
                }
                ("sat", Verdict::Sat(_)) | ("unsat", Verdict::Unsat(_)) | ("any", _) => {}
                _ => failures.push(format!("{line}\n  got the opposite verdict")),
            }
        }
    }
    failures
        .extend(rule_names().filter(|rule| !fired.contains(rule)).map(|rule| format!("{rule} never fired")));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
