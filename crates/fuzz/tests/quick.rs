//! A short run of each fuzzer, and checks that the fuzzer itself can see a failure.

use ropewalk_fuzz::{Judge, PROFILES, Problem, Session};
use term::{Op, TermId};

const JUDGE: Judge = Judge { ticks: 50_000, evaluations: 100, audit: None };

#[test]
fn formulas_get_no_wrong_answer() {
    for (profile, seed) in PROFILES.iter().cycle().zip(0..100 * PROFILES.len() as u64) {
        let mut problem = Problem::generate(profile, seed);
        let outcome = JUDGE.examine(&mut problem);
        if outcome.is_failure() {
            problem.shrink(1000, |smaller| JUDGE.examine(smaller) == outcome);
            panic!("{outcome} (profile {}, seed {seed})\n{}", profile.name, problem.script_for(&outcome));
        }
    }
}

#[test]
fn sessions_agree_with_new_solvers() {
    for (profile, seed) in PROFILES.iter().cycle().zip(0..5 * PROFILES.len() as u64) {
        let mut session = Session::new(profile, seed);
        let outcome = session.run(&JUDGE);
        assert!(
            !outcome.is_failure(),
            "{outcome} (profile {}, seed {seed})\n{}",
            profile.name,
            session.script
        );
    }
}

#[test]
fn long_sessions_repair_models_and_agree_with_new_solvers() {
    let mut repairs = 0;
    for (profile, seed) in PROFILES.iter().zip(0..) {
        let mut session = Session::long(profile, seed);
        let outcome = session.run(&JUDGE);
        assert!(
            !outcome.is_failure(),
            "{outcome} (profile {}, seed {seed})\n{}",
            profile.name,
            session.script
        );
        repairs += session.repairs;
    }
    assert!(repairs > 50, "{repairs} repairs");
}

#[test]
fn about_half_the_problems_are_planted_and_brute_force_finds_many_of_those() {
    for profile in PROFILES {
        let problems = (0..100).map(|seed| Problem::generate(profile, seed));
        let planted: Vec<Problem> = problems.filter(|problem| problem.solution.is_some()).collect();
        let found = planted.iter().filter(|problem| problem.brute_force(300).is_some()).count();
        assert!(
            (35..85).contains(&planted.len()) && found > 15,
            "{}: {found} of {}",
            profile.name,
            planted.len()
        );
    }
}

#[test]
fn shrinking_keeps_little_but_what_is_asked_for() {
    fn has_substr(problem: &Problem, term: TermId) -> bool {
        problem.terms.op(term) == Op::Substr
            || problem.terms.args(term).iter().any(|&arg| has_substr(problem, arg))
    }
    let keeps = |problem: &mut Problem| problem.assertions.iter().any(|&root| has_substr(problem, root));
    let windows = PROFILES.iter().find(|profile| profile.name == "windows").unwrap();
    let mut shrunk = 0;
    for mut problem in (0..30).map(|seed| Problem::generate(windows, seed)) {
        if keeps(&mut problem) {
            problem.shrink(3000, keeps);
            assert!(keeps(&mut problem) && problem.assertions.len() == 1);
            assert!(
                problem.terms.display(problem.assertions[0]).to_string().len() < 80,
                "{}",
                problem.script()
            );
            shrunk += 1;
        }
    }
    assert!(shrunk > 5);
}
