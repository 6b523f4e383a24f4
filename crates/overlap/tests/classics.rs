//! Equations from the literature, each of which needs another rule. Capitals are variables.

use std::sync::Arc;

use base::Budget;
use ropewalk_overlap::{
    Answer, Automaton, Constraint, Edge, Fact, Problem, Search, Sum, Symbol, Unknown, overlapping, shrink,
};

/// Far more than any of these needs, and far less than counting up to their bounds would.
const TICKS: u64 = 200_000;

fn word(text: &str) -> Vec<Symbol> {
    let symbol =
        |c: u8| if c.is_ascii_uppercase() { Symbol::Var((c - b'A').into()) } else { Symbol::Char(c.into()) };
    text.bytes().map(symbol).collect()
}

/// Reads `u=v`, `u!v` for a disequation, `u>v` for a longer word and `u~v` for equally long ones.
fn problem(text: &str) -> Problem {
    let fact = |text: &str| {
        let at = text.find(['=', '!', '>', '~']).unwrap();
        let (left, right) = (word(&text[..at]), word(&text[at + 1..]));
        let mut sum = Sum::constant(-i64::from(text.contains('>')));
        for (symbol, sign) in
            left.iter().map(|symbol| (symbol, 1)).chain(right.iter().map(|symbol| (symbol, -1)))
        {
            match *symbol {
                Symbol::Var(x) => sum.add_term(Unknown::natural(x), sign.into()),
                Symbol::Char(_) => sum.constant += sign,
            }
        }
        match &text[at..=at] {
            "=" => Fact::Equal(left, right),
            "!" => Fact::Distinct(left, right),
            relation => Fact::Linear(Constraint { is_equality: relation == "~", sum }),
        }
    };
    Problem { variables: 26, facts: text.split(' ').map(fact).collect() }
}

fn first_answer(problem: Problem) -> Answer {
    Search::new(problem).advance(&Budget::of_ticks(TICKS)).unwrap()
}

fn is_refuted(problem: Problem) -> bool {
    let (mut search, budget) = (Search::new(problem), Budget::of_ticks(TICKS));
    std::iter::from_fn(|| search.advance(&budget).ok().filter(|answer| *answer != Answer::Exhausted))
        .any(|answer| matches!(answer, Answer::Refuted(_)))
}

#[test]
fn refutes_what_splitting_never_finishes() {
    for text in [
        "aX=Xb",
        "aabbX=Xabab",
        "Z=aX W=Yb ZX=WY",
        "XabY=YbaX X~Y",
        "XabcY=YacbX X~Ya",
        "Xab=baX X~YY",
        "aX=Xa Xaa!aaX",
        "XY=YX XYY!YYX",
        "XXY=YXX XY!YX",
        "XY=YX X~Y X!Y",
        "XP=UUXVV UXV=WQ W~X W!X",
        "PX=VVXUU VXU=QW W~X W!X",
        "XXaaaXXaabaabY=aaXaaYaYabZZbaa",
    ] {
        assert!(is_refuted(problem(text)), "{text}");
    }
}

#[test]
fn memberships_pass_through_a_cycle() {
    let only = |c: char| {
        let edge = |from| Edge { from, first: c.into(), last: c.into(), to: 1 };
        Arc::new(Automaton { initial: 1, accepting: 2, edges: vec![edge(0), edge(1)] })
    };
    let mut problem = problem("XY=YX");
    problem.facts.extend([Fact::Member(word("X"), only('a')), Fact::Member(word("Y"), only('b'))]);
    assert!(is_refuted(problem));
}

#[test]
fn long_solutions_take_no_longer() {
    let mut long = problem("XabdcY=YdcbaX");
    let mut sum = Sum::constant(-1_000_000_000_000i64);
    sum.add_term(Unknown::natural(u32::from(b'X' - b'A')), 1.into());
    long.facts.push(Fact::Linear(Constraint::at_least_zero(sum)));
    assert!(matches!(first_answer(long), Answer::Hint(_)));
    let doubling = problem("AaAbBbCbDbEbFbGbHbIbJbK=aABBbCCbDDbEEbFFbGGbHHbIIbJJbKKbaa");
    assert!(matches!(first_answer(doubling), Answer::Hint(_)));
}

#[test]
fn a_core_names_only_what_it_needs() {
    let problem = problem("AB=BA Z=aX A>B W=Yb A!C ZX=WY CD=ab");
    let Answer::Refuted(used) = first_answer(problem.clone()) else { panic!("not refuted") };
    assert_eq!(shrink(&problem, used, |_| false, TICKS, &Budget::unlimited()), Ok(vec![1, 3, 5]));
}

#[test]
fn detects_overlaps_across_equations() {
    let detect = |text| overlapping(&problem(text), &Budget::unlimited()).unwrap();
    assert_eq!(detect("Z=XY Z=Wc cY=cbc"), []);
    assert_eq!(detect("aX=Xb V=XX"), [0]);
    assert_eq!(detect("Z=aX W=Yb ZX=WY"), [0, 1, 2]);
}
