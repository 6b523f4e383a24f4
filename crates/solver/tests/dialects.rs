//! Inverts the operations of each dialect, and replays each model in the real engine.
//!
//! Each query asks for a subject with the same result as a random one, so none may be refuted.

#[path = "../../js/tests/common/engines/mod.rs"]
mod engines;

use base::{Budget, Dialect, chars};
use engines::random::Random;
use engines::{DIALECTS, Request, ask};
use eval::Evaluator;
use ropewalk_solver::{Solver, Verdict};
use smtlib::build::apply;
use term::{Op, Sort, TermId, Terms, Value};

const DEFAULT_QUERIES: u64 = 120;
const TICKS: u64 = 3_000_000;

/// The terms that give one field of the oracle's answer, unless it is not modelled.
fn field(
    terms: &mut Terms,
    dialect: Dialect,
    request: &Request,
    column: usize,
    subject: TermId,
) -> Option<Vec<TermId>> {
    let [source, flags, template] =
        [&request.source, &request.flags, &request.template].map(|text| terms.string(chars(text)));
    let name = dialect.name();
    let mut call = |name: String, args: &[TermId]| apply(terms, &name, &[], args).ok();
    Some(match column {
        0 => vec![call(format!("{name}.search"), &[subject, source, flags])?],
        1 => {
            let language = call(format!("re.from_{name}"), &[source, flags])?;
            vec![call("str.in_re".into(), &[subject, language])?]
        }
        2 => {
            let groups = call(format!("{name}.exec"), &[subject, source, flags])?;
            let count = js::Pattern::parse_in(dialect, &chars(&request.source), &chars(&request.flags))
                .ok()?
                .groups();
            let indices = Vec::from_iter((0..=count).map(|index| terms.int(index)));
            let size = terms.app(Op::SeqLen, &[groups]);
            indices.into_iter().map(|index| terms.app(Op::SeqNth, &[groups, index])).chain([size]).collect()
        }
        _ => vec![call(format!("{name}.replace"), &[subject, source, flags, template])?],
    })
}

/// Another subject with the same field, or `Err` if the solver gives up.
fn invert(dialect: Dialect, request: &Request, column: usize) -> Option<Result<String, ()>> {
    let (mut terms, mut solver) = (Terms::default(), Solver::default());
    let subjects = [terms.constant("x", Sort::String), terms.string(chars(&request.subject))];
    let [unknown, known] = subjects.map(|subject| field(&mut terms, dialect, request, column, subject));
    for (unknown, known) in unknown?.into_iter().zip(known?) {
        solver.assert(terms.app(Op::Eq, &[unknown, known]));
    }
    // The oracles take UTF-8, and RE2 looks between its bytes.
    let last = if request.subject.is_ascii() { 0x7F } else { 0x2FFF };
    let ends = [0, last].map(|code| terms.string([code]));
    let usual = terms.app(Op::ReRange, &ends);
    let own = request.subject.chars().map(|char| {
        let text = terms.string([char.into()]);
        terms.app(Op::ToRe, &[text])
    });
    let alphabet = Vec::from_iter(own.chain([usual]));
    let alphabet = terms.app(Op::ReUnion, &alphabet);
    let texts = terms.app(Op::ReLoop, &[alphabet, TermId::ZERO]);
    solver.assert(terms.app(Op::InRe, &[subjects[0], texts]));
    let model = match solver.check(&terms, &[], &Budget::of_ticks(TICKS)) {
        Verdict::Sat(model) => model,
        Verdict::Unsat(_) => panic!("field {column} was refuted for {dialect:?} {request:?}"),
        Verdict::Unknown(reason) => {
            assert!(!reason.is_bug(), "field {column} for {dialect:?} {request:?}: {reason}");
            return Some(Err(()));
        }
    };
    let Ok(Value::Str(subject)) = Evaluator::new(&terms, &model, &Budget::unlimited()).value(subjects[0])
    else {
        panic!("the subject has no value");
    };
    Some(Ok(subject.chunks().flatten().filter_map(|&code| char::from_u32(code)).collect()))
}

#[test]
fn models_have_the_wanted_result_in_the_real_engines() {
    let queries =
        std::env::var("ROPEWALK_DIALECT_MODELS").map_or(DEFAULT_QUERIES, |count| count.parse().unwrap());
    for dialect in DIALECTS {
        let (mut requests, mut columns, mut unsolved) = (Vec::new(), Vec::new(), 0);
        for seed in 0..queries {
            let (request, column) = (Random::new(dialect, seed).request(1, 5), seed as usize / 2 % 4);
            match invert(dialect, &request, column) {
                Some(Ok(subject)) => {
                    requests.extend([Request { subject, ..request.clone() }, request]);
                    columns.push(column);
                }
                Some(Err(())) => unsolved += 1,
                None => {}
            }
        }
        println!("{dialect:?}: {} models, {unsolved} unsolved", columns.len());
        assert!(20 * unsolved < queries && 3 * columns.len() as u64 > queries);
        let Some(answers) = ask(dialect, &requests) else { continue };
        for (index, column) in columns.into_iter().enumerate() {
            let [ours, theirs] = [0, 1].map(|side| answers[2 * index + side].get(column));
            assert_eq!(ours, theirs, "{dialect:?} {:?}", &requests[2 * index..][..2]);
        }
    }
}
