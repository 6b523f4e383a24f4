//! Every named rewrite and inference fires on some sample, and each use is checked by enumeration.
//!
//! A line of a file in `rules/` is a verdict (`sat`, `unsat`, or `any` for a query that only has to be sound)
//! and the formulas to assert, over the constants of `DECLARATIONS`.

use std::collections::BTreeSet;
use std::fs;

use base::Budget;
use ropewalk_solver::{Options, Solver, Verdict, rule_names};
use smtlib::{Command, Reader, Source};
use term::Terms;

const DECLARATIONS: &str = "(declare-const x String)(declare-const y String)(declare-const z String)
    (declare-const i Int)(declare-const j Int)(declare-const n Int)(declare-const p Bool)(declare-const q Bool)
    (declare-const u (_ BitVec 4))(declare-const v (_ BitVec 4))(declare-fun f (String) Int)";

fn run(formulas: &str, options: Options, ticks: u64, fired: &mut BTreeSet<String>) -> Verdict {
    let script = format!("{DECLARATIONS}(assert (and {formulas}))");
    let (mut reader, mut source) = (Reader::default(), Source::of_bytes(script.as_bytes()));
    let (mut terms, mut solver) = (Terms::default(), Solver::default());
    while let Some(command) = reader.next(&mut source, &mut terms) {
        if let Command::Assert(formula, _) = command.unwrap() {
            solver.assert(formula);
        }
    }
    (solver.options, solver.audit) = (options, true);
    let verdict = solver.check(&terms, &[], &Budget::of_ticks(ticks));
    fired.extend(solver.statistics().into_iter().map(|(name, _)| name));
    verdict
}

#[test]
fn every_rule_fires_and_holds() {
    let (mut fired, mut failures) = (BTreeSet::new(), Vec::new());
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/rules")).unwrap() {
        let samples = fs::read_to_string(file.unwrap().path()).unwrap();
        for line in samples.lines().filter(|line| !line.is_empty() && !line.starts_with(';')) {
            let (expected, formulas) = line.split_once(' ').unwrap();
            let bare = Options { preprocess: false, arrangements: false, ..Options::default() };
            if let Verdict::Unknown(reason) = run(formulas, bare, 20_000, &mut fired) {
                assert!(!reason.starts_with("model check failed"), "{line}\n{reason}");
            }
            let ticks = if expected == "any" { 3_000_000 } else { 50_000_000 };
            match (expected, run(formulas, Options::default(), ticks, &mut fired)) {
                (_, Verdict::Unknown(reason))
                    if expected != "any" || reason.starts_with("model check failed") =>
                {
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
