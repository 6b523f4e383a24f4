//! Inverts JavaScript operations, and replays each model in real Node.js.
//!
//! Each query asks for a subject with the same result as a random one, so none may be refuted.

#[path = "../../js/tests/common/mod.rs"]
mod common;

use base::Budget;
use common::Generator;
use common::node::{Request, ask_node};
use eval::Evaluator;
use ropewalk_solver::{Solver, Verdict};
use term::{Js, Model, Op, Pattern, Sort, TermId, Terms, Value};

const DEFAULT_QUERIES: u64 = 240;
const TICKS: u64 = 3_000_000;
/// In the order of the oracle's answers.
const OPERATIONS: [Js; 7] = [
    Js::Test,
    Js::Search,
    Js::Exec,
    Js::Match,
    Js::Split,
    Js::Replace { expand: true },
    Js::ReplaceN { expand: false },
];

fn apply(terms: &mut Terms, operation: Js, request: &Request, subject: TermId) -> TermId {
    let pattern = Pattern {
        source: request.source[..].into(),
        flags: request.flags[..].into(),
        dialect: base::Dialect::JavaScript,
    };
    let args = [subject, terms.string(&request.template[..]), terms.int(request.count)];
    let arity = match operation {
        Js::Replace { .. } => 2,
        Js::ReplaceN { .. } => 3,
        _ => 1,
    };
    let pattern = terms.intern_pattern(pattern);
    terms.app(Op::Js(operation, pattern), &args[..arity])
}

/// The formulas that make `unknown` equal to `known`, which is constant.
fn same_result(terms: &mut Terms, unknown: TermId, known: TermId) -> Vec<TermId> {
    let Ok(Value::Seq(items)) = Evaluator::new(terms, &Model::default(), &Budget::unlimited()).value(known)
    else {
        return vec![terms.app(Op::Eq, &[unknown, known])];
    };
    let items: Vec<_> = items.items().collect();
    let mut pairs = vec![[unknown, known].map(|sequence| terms.app(Op::SeqLen, &[sequence]))];
    for index in 0..items.len() {
        let index = terms.int(index);
        pairs.push([unknown, known].map(|sequence| terms.app(Op::SeqNth, &[sequence, index])));
    }
    pairs.iter().map(|pair| terms.app(Op::Eq, pair)).collect()
}

/// A subject that gives the same result as the request's, unless the solver gives up.
fn invert(operation: Js, request: &Request) -> Option<Vec<u32>> {
    let (mut terms, mut solver) = (Terms::default(), Solver::default());
    let subjects = [terms.constant("x", Sort::String), terms.string(&request.subject[..])];
    let [unknown, known] = subjects.map(|subject| apply(&mut terms, operation, request, subject));
    same_result(&mut terms, unknown, known).into_iter().for_each(|formula| solver.assert(formula));
    // The model must hold an astral character if the subject does, so that they are replayed too.
    if js::utf16::has_astral(&request.subject) {
        let ends = [0x10000, base::MAX_CHAR].map(|code| terms.string([code]));
        let (all, astral) = (terms.app(Op::ReAll, &[]), terms.app(Op::ReRange, &ends));
        let language = terms.app(Op::ReConcat, &[all, astral, all]);
        solver.assert(terms.app(Op::InRe, &[subjects[0], language]));
    }
    let model = match solver.check(&terms, &[], &Budget::of_ticks(TICKS)) {
        Verdict::Sat(model) => model,
        Verdict::Unsat(_) => panic!("{operation:?} was refuted for {request:?}"),
        Verdict::Unknown(reason) => {
            assert!(!reason.is_bug(), "{operation:?} for {request:?}: {reason}");
            println!("{operation:?} for {request:?}: {reason}");
            return None;
        }
    };
    let Ok(Value::Str(subject)) = Evaluator::new(&terms, &model, &Budget::unlimited()).value(subjects[0])
    else {
        panic!("the subject has no value");
    };
    subject.to_vec(usize::MAX)
}

#[test]
fn models_have_the_wanted_result_in_node() {
    let queries =
        std::env::var("ROPEWALK_NODE_MODELS").map_or(DEFAULT_QUERIES, |count| count.parse().unwrap());
    let (mut requests, mut columns, mut unsolved) = (Vec::new(), Vec::new(), 0);
    for seed in 0..queries {
        let mut random =
            Generator { rng: fastrand::Rng::with_seed(seed), exotic: seed % 4 == 0, astral: seed % 3 == 0 };
        let (request, column) = (random.request(1, 5), seed as usize % OPERATIONS.len());
        if js::Pattern::parse(&request.source, &request.flags).is_err() {
            continue;
        }
        match invert(OPERATIONS[column], &request) {
            Some(subject) => {
                requests.extend([Request { subject, ..request.clone() }, request]);
                columns.push(column);
            }
            None => unsolved += 1,
        }
    }
    let wide =
        requests.iter().step_by(2).filter(|model| model.subject.iter().any(|&code| code >= 0xD800)).count();
    println!(
        "{} models, {wide} of them with surrogates or astral characters, {unsolved} unsolved",
        columns.len()
    );
    assert!(20 * wide > columns.len());
    assert!(20 * unsolved < queries);
    let Some(answers) = ask_node(&requests) else { return };
    let answers: Vec<Vec<&str>> = answers.lines().map(|line| line.split('\t').collect()).collect();
    for (index, column) in columns.into_iter().enumerate() {
        assert_eq!(
            answers[2 * index][column],
            answers[2 * index + 1][column],
            "{:?}",
            &requests[2 * index..][..2]
        );
    }
}
