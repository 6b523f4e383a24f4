//! Checks on the generated problems themselves, which need no solver.

use base::{Budget, Map};
use eval::Evaluator;
use ropewalk_fuzz::{PROFILES, Problem};
use smtlib::{Command, Reader, Source};
use term::{Model, Op, SymbolId, Terms};

#[test]
fn a_script_reads_back_as_a_problem_with_the_same_solution() {
    for (profile, seed) in PROFILES.iter().cycle().zip(0..100 * PROFILES.len() as u64) {
        let problem = Problem::generate(profile, seed);
        let script = problem.script();
        let (mut source, mut reader, mut terms) =
            (Source::of_bytes(script.as_bytes()), Reader::default(), Terms::default());
        let (mut symbols, mut assertions) = (Map::default(), Vec::new());
        while let Some(command) = reader.next(&mut source, &mut terms) {
            match command.unwrap_or_else(|error| panic!("{error}\n{script}")) {
                Command::Declared(symbol) => _ = symbols.insert(terms.symbol(symbol).name.clone(), symbol),
                Command::Assert(formula, _) => assertions.push(formula),
                _ => {}
            }
        }
        assert_eq!(assertions.len(), problem.assertions.len(), "{script}");
        let Some(solution) = problem.solution else { continue };
        let renamed = |symbol: SymbolId| symbols.get(&problem.terms.symbol(symbol).name).copied();
        let model = Model {
            constants: solution
                .constants
                .into_iter()
                .filter_map(|(x, value)| Some((renamed(x)?, value)))
                .collect(),
            functions: solution
                .functions
                .into_iter()
                .filter_map(|(f, table)| Some((renamed(f)?, table)))
                .collect(),
            definitions: assertions
                .iter()
                .filter(|&&formula| terms.op(formula) == Op::Recursive)
                .filter_map(|&formula| {
                    let sides = [0, 1].map(|at| terms.args(formula)[at]);
                    if let Op::Symbol(function) = terms.op(sides[0]) { Some((function, sides)) } else { None }
                })
                .collect(),
            ..solution
        };
        let budget = Budget::unlimited();
        let mut evaluator = Evaluator::new(&terms, &model, &budget);
        assert!(assertions.iter().all(|&formula| evaluator.holds(formula) == Ok(true)), "{script}");
    }
}

#[test]
fn planted_solutions_use_the_freedom_of_selectors_and_reads() {
    let needs_rows = |name: &str, is_listed: fn(Op) -> bool| {
        let profile = PROFILES.iter().find(|profile| profile.name == name).unwrap();
        (0..100).map(|seed| Problem::generate(profile, seed)).any(|problem| {
            let Some(mut model) = problem.solution else { return false };
            model.unspecified.retain(|&op, _| !is_listed(op));
            let budget = Budget::unlimited();
            let mut evaluator = Evaluator::new(&problem.terms, &model, &budget);
            problem.assertions.iter().any(|&formula| evaluator.holds(formula) == Ok(false))
        })
    };
    assert!(needs_rows("datatypes", |op| matches!(op, Op::Field(..))));
    assert!(needs_rows("sequences", |op| op == Op::SeqNth));
}
