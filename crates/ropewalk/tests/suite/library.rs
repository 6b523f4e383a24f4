//! The solver, models and sessions of the library, and their misuse.

use std::collections::HashSet;
use std::thread;
use std::time::Duration;

use ropewalk::{BitVec, Bool, Function, Int, JsRegex, Regex, Seq, Sort, Str, Term, Value, parse_assertions};
use ropewalk::{Error, ErrorKind, Integer, Interrupt, Limits, Model, Reason, Solver, Text, Verdict};
use ropewalk::{Reply, ScriptError, Session};

use crate::hard;

fn solver_of(formulas: impl IntoIterator<Item = Bool>) -> Solver {
    let mut solver = Solver::new();
    formulas.into_iter().for_each(|formula| solver.assert(formula).unwrap());
    solver
}

fn model_of(formulas: impl IntoIterator<Item = Bool>) -> Model {
    let mut solver = solver_of(formulas);
    assert_eq!(solver.check(), Verdict::Sat);
    solver.model().unwrap()
}

fn kind<T: std::fmt::Debug>(result: Result<T, Error>) -> ErrorKind {
    result.unwrap_err().kind().clone()
}

const _: () = {
    const fn movable<T: Send + 'static>() {}
    const fn shareable<T: Send + Sync + 'static>() {}
    movable::<(Solver, Session)>();
    shareable::<(Term, Bool, Int, Str, Regex, BitVec, Seq, JsRegex, Function, Model, Value, Text, Integer)>();
    shareable::<(Limits, Interrupt, Verdict, Reply, Error, ScriptError)>();
};

#[test]
fn solvers_on_several_threads_share_terms() {
    let x = Str::var("x");
    let word = x.matches(Regex::from("ab").star());
    thread::scope(|scope| {
        for count in 0..4 {
            let (x, mut solver) = (&x, solver_of([word.clone(), x.len().equals(2 * count)]));
            scope.spawn(move || {
                assert_eq!(solver.check(), Verdict::Sat);
                assert_eq!(solver.model().unwrap().eval(x).unwrap(), "ab".repeat(count).as_str());
            });
        }
    });
}

#[test]
fn terms_and_models_outlive_their_scope() {
    let (x, mut solver) = (Str::var("x"), Solver::new());
    let mut models = Vec::new();
    for number in 0..20 {
        solver.push().unwrap();
        solver.assert(Int::var(&format!("n{number}")).equals(x.to_int())).unwrap();
        assert_eq!(solver.check_assuming([x.equals(number.to_string())]), Ok(Verdict::Sat));
        models.push(solver.model().unwrap());
        solver.pop().unwrap();
    }
    drop(solver);
    for (number, model) in (0..).zip(models) {
        assert_eq!(model.eval(&Int::var(&format!("n{number}"))).unwrap(), number);
        assert_eq!(model.unknowns().count(), 2);
        assert_eq!(model.eval(&Str::var("unmentioned")).unwrap(), "");
    }
}

#[test]
fn a_core_has_tracked_assertions_and_assumptions() {
    let n = Int::var("n");
    let mut solver = solver_of([n.differs(3)]);
    solver.assert_tracked(n.gt(2)).unwrap();
    solver.assert_tracked(n.gt(-5)).unwrap();
    assert_eq!(solver.check_assuming([Bool::var("spare"), n.lt(4)]), Ok(Verdict::Unsat));
    assert_eq!(solver.core().unwrap(), [n.gt(2), n.lt(4)]);
    assert_eq!(solver.check(), Verdict::Sat);
}

#[test]
fn a_call_in_the_wrong_state_is_an_error() {
    let mut solver = Solver::new();
    assert_eq!(
        [kind(solver.pop()), kind(solver.model()), kind(solver.core())],
        [const { ErrorKind::State }; 3]
    );
    assert_eq!(solver.check(), Verdict::Sat);
    assert_eq!(kind(solver.core()), ErrorKind::State);
    solver.assert(false).unwrap();
    assert_eq!(kind(solver.model()), ErrorKind::State);
    assert_eq!(solver.check(), Verdict::Unsat);
    assert_eq!(kind(solver.model()), ErrorKind::State);
}

#[test]
fn a_misbuilt_term_is_an_error_and_has_no_effect() {
    let (x, a) = (Str::var("x"), BitVec::var("a", 8));
    let formulas = [
        a.equals(BitVec::var("b", 9)),
        BitVec::var("none", 0).to_signed().gt(0),
        BitVec::literal(1, u32::MAX).to_signed().gt(0),
        a.extract(8, 0).to_signed().gt(0),
        a.extract(1, 2).to_signed().gt(0),
        a.zero_extend(u32::MAX).to_signed().gt(0),
        x.strlen(0).to_signed().gt(0),
        x.repeat(-1).equals(""),
        x.matches(Regex::all().repeat(-1, 2)),
        !x.equals(char::MAX) | true,
    ];
    let (mut solver, model) = (Solver::new(), model_of([]));
    for formula in formulas {
        assert_eq!(kind(solver.assert(&formula)), ErrorKind::Term, "{formula}");
        assert_eq!(kind(solver.check_assuming([&formula])), ErrorKind::Term);
        assert_eq!(kind(model.eval(&formula)), ErrorKind::Term);
    }
    assert_eq!((solver.check(), solver.to_string()), (Verdict::Sat, String::new()));
    let kinds = [
        kind(JsRegex::new("(", "")),
        kind(JsRegex::new("a", "x")),
        kind(Term::apply("str.nothing", &[], &[])),
        kind(Term::var("r", Sort::Regex)),
        kind(Term::literal(Value::Element(Sort::Int, 0))),
        kind(Function::new("f", &[Sort::Int], Sort::Int).unwrap().call(&[])),
        kind(Int::try_from(x.term().unwrap())),
        kind(model.eval(&Regex::all().term().unwrap())),
        kind(parse_assertions("(assert")),
        kind(parse_assertions("(push) (assert false) (pop)")),
        kind(parse_assertions("(declare-const r RegLan) (assert (= r re.all))")),
    ];
    assert_eq!(kinds, [const { ErrorKind::Term }; 11]);
}

#[test]
fn every_operator_takes_any_arguments_without_a_panic() {
    let unknown = |sort| Term::var("v", sort).unwrap();
    let mut pool = Vec::from([Sort::Bool, Sort::Int, Sort::Str, Sort::BitVec(4)].map(unknown));
    let user = Sort::declared("User", &[]).unwrap();
    let containers = [Sort::array(Sort::Int, Sort::Bool), Sort::set(Sort::Int), Sort::seq(user), Ok(user)];
    pool.extend(containers.map(|sort| unknown(sort.unwrap())));
    let groups = JsRegex::new("a", "").unwrap().exec(Str::var("v"));
    pool.extend(
        [Int::from(-1).term(), Str::from("g").term(), Regex::all().term(), groups.term()].map(Result::unwrap),
    );
    let (model, mut random, mut built) = (model_of([]), fastrand::Rng::with_seed(1), 0);
    for name in smtlib::build::names() {
        for _ in 0..300 {
            let args = Vec::from_iter((0..random.usize(..4)).map(|_| random.choice(&pool).unwrap().clone()));
            let indices = Vec::from_iter((0..random.usize(..5) / 2).map(|_| random.i64(-1..4).into()));
            let Ok(term) = Term::apply(name, &indices, &args) else { continue };
            built += 1;
            assert_eq!(model.eval(&term).is_ok(), term.sort() != Sort::Regex, "{term}");
        }
    }
    assert!(built > 500, "{built}");
}

#[test]
fn each_limit_ends_a_query_and_leaves_the_solver_usable() {
    let mut limits = vec![
        (Limits::new().effort(10_000), Reason::Effort),
        (Limits::new().time(Duration::from_millis(20)), Reason::Timeout),
    ];
    if cfg!(target_os = "linux") {
        limits.push((Limits::new().memory(1), Reason::Memory));
    }
    for (limits, reason) in limits {
        let mut solver = Solver::new();
        solver.push().unwrap();
        solver.assert(Bool::all(parse_assertions(hard()).unwrap())).unwrap();
        solver.set_limits(limits);
        assert_eq!(solver.check(), Verdict::Unknown(reason));
        solver.pop().unwrap();
        solver.set_limits(Limits::new().time(Duration::MAX).effort(u64::MAX).memory(usize::MAX));
        assert_eq!(solver.check(), Verdict::Sat);
    }
}

#[test]
fn another_thread_interrupts_a_query() {
    let (interrupt, mut solver) = (Interrupt::new(), solver_of(parse_assertions(hard()).unwrap()));
    solver.set_limits(Limits::new().interrupt(&interrupt));
    let query = thread::spawn(move || solver.check());
    interrupt.raise();
    assert_eq!(query.join().unwrap(), Verdict::Unknown(Reason::Interrupted));
}

#[test]
fn an_interrupt_skips_the_rest_of_a_script() {
    let (interrupt, mut session) = (Interrupt::new(), Session::new());
    session.set_limits(Limits::new().interrupt(&interrupt));
    let mut replies = Vec::new();
    session.run_with("(check-sat) (assert false)", |reply| {
        interrupt.raise();
        replies.push(reply);
    });
    assert!(
        matches!(&replies[..], [Reply::Verdict(_), Reply::Error(error)] if error.message() == "interrupted")
    );
    interrupt.clear();
    assert_eq!(session.run("(check-sat)").unwrap(), "sat\n");
}

#[test]
fn replies_keep_verdicts_errors_and_text_apart() {
    let script = "(set-option :dump-models true) (declare-const p Bool) (assert p) (check-sat) (pop)";
    let mut replies = Vec::new();
    Session::new().run_with(script, |reply| replies.push(reply));
    let [Reply::Verdict(Verdict::Sat), Reply::Text(model), Reply::Error(error)] = &replies[..] else {
        panic!("{replies:?}")
    };
    assert_eq!(model, "(\n  (define-fun p () Bool true)\n)\n");
    assert_eq!(error.message(), "cannot pop 1 of 0 open scopes");
}

#[test]
fn a_long_value_streams_and_can_be_asserted_again() {
    let x = Str::var("x");
    let text =
        model_of([x.matches(Regex::from("ab").star()), x.len().equals(1_u128 << 70)]).eval(&x).unwrap();
    assert_eq!(u128::try_from(&text.len()), Ok(1 << 70));
    assert_eq!(kind(text.expand(usize::MAX)), ErrorKind::TooLong);
    assert!(text.code_points().take(3).eq([97, 98, 97]));
    let mut full = [0; 5];
    assert!(text.write_bytes(&mut full[..]).is_err());
    assert_eq!(&full, b"ababa");
    assert_eq!(solver_of([x.equals(text), x.starts_with("b")]).check(), Verdict::Unsat);
}

#[test]
fn equal_values_are_equal_terms_however_they_were_made() {
    for count in [3, 100_000] {
        let repeated = Str::from(model_of([]).eval(&Str::from("ab").repeat(count)).unwrap());
        assert_eq!(HashSet::from([repeated, "ab".repeat(count).into()]).len(), 1);
    }
}

#[test]
fn a_surrogate_is_a_code_point_but_no_char() {
    let text = Text::from_code_points([0xD800]).unwrap();
    assert_eq!(model_of([]).eval(&Str::from(text.clone()).to_code()).unwrap(), 0xD800);
    assert_eq!(kind(text.expand(1)), ErrorKind::Conversion);
}

#[test]
fn a_deep_term_needs_no_deep_stack() {
    let build = || (0..100_000).fold(Int::var("n"), |sum, _| sum + 1);
    let (deep, same) = (build(), build());
    assert!(deep == same);
    assert_eq!(model_of([]).eval(&deep).unwrap(), 100_000);
    assert!(deep.to_string().starts_with("(+ "));
}

#[test]
fn a_printed_solver_is_a_script_whatever_the_names() {
    let names = ["x", "", "a b", "|", "\\", "str.len", "let", "_", ".t0", "0", "\n"];
    let mut formulas =
        Vec::from_iter(names.iter().zip(0..).map(|(name, at)| Str::var(name).len().equals(at)));
    formulas.push(Int::var("x").equals(5));
    assert_eq!(Session::new().run(format!("{} (check-sat)", solver_of(formulas))).unwrap(), "sat\n");
}
