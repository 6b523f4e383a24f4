//! Every kind of answer, checked on random problems against trying all short words.

use std::sync::Arc;

use base::{Budget, Int};
use fastrand::Rng;
use ropewalk_overlap::{
    Answer, Automaton, Case, Constraint, Edge, Fact, Problem, Search, Sum, Symbol, Unknown, shrink,
};

const VARIABLES: u32 = 3;
const LONGEST: usize = 3;
/// The caller's one signed integer is tried over this range.
const SIGNED: std::ops::RangeInclusive<i64> = -3..=3;

fn word(rng: &mut Rng, variables: u32) -> Vec<Symbol> {
    (0..rng.usize(1..7))
        .map(|_| if rng.bool() { Symbol::Var(rng.u32(..variables)) } else { Symbol::Char(rng.u32(..2)) })
        .collect()
}

/// Mostly a word and a shuffle of it, which lengths and letter counts cannot refute.
fn sides(rng: &mut Rng, variables: u32) -> (Vec<Symbol>, Vec<Symbol>) {
    let left = word(rng, variables);
    let mut right = if rng.u8(..3) == 0 { word(rng, variables) } else { left.clone() };
    rng.shuffle(&mut right);
    (left, right)
}

fn side_condition(rng: &mut Rng, variables: u32) -> Fact {
    match rng.u8(..5) {
        2 => {
            let mut pattern = word(rng, variables);
            pattern.truncate(2);
            Fact::Absent(word(rng, variables), pattern)
        }
        0 => {
            let (left, right) = sides(rng, variables);
            Fact::Distinct(left, right)
        }
        1 => {
            let edge = |rng: &mut Rng| {
                let first = rng.u32(..2);
                Edge { from: rng.u8(..3), first, last: rng.u32(first..2), to: rng.u8(..3) }
            };
            let edges = (0..rng.usize(2..7)).map(|_| edge(rng)).collect();
            let mut subject = word(rng, variables);
            subject.truncate(rng.usize(1..4));
            Fact::Member(subject, Arc::new(Automaton { initial: 1, accepting: rng.u64(1..8), edges }))
        }
        _ => {
            let mut sum = Sum::constant(rng.i64(-4..3));
            (0..rng.u8(1..3))
                .for_each(|_| sum.add_term(Unknown::natural(rng.u32(..variables)), rng.i64(-2..4).into()));
            if rng.u8(..4) == 0 {
                sum.add_term(Unknown::signed(0), rng.i64(-3..4).into());
            }
            Fact::Linear(Constraint { is_equality: rng.bool(), sum })
        }
    }
}

fn problem(rng: &mut Rng) -> Problem {
    let variables = rng.u32(1..=VARIABLES);
    let mut facts = Vec::new();
    for _ in 0..rng.u8(1..3) {
        let (left, right) = sides(rng, variables);
        facts.push(Fact::Equal(left, right));
    }
    if variables > 1 && rng.u8(..4) == 0 {
        // The last variable only ends equations, as the rest beside a window does.
        let (affix, period) = (word(rng, variables - 1), word(rng, variables - 1));
        let affix = &affix[..affix.len().min(2)];
        let text = [&period[..period.len().min(2)].repeat(rng.usize(1..3)), affix, &period[..rng.usize(..2)]]
            .concat();
        let mut sides = [[affix, &[Symbol::Var(variables - 1)]].concat(), text];
        if rng.bool() {
            sides.iter_mut().for_each(|side| side.reverse());
        }
        let [left, right] = sides;
        facts = vec![Fact::Equal(left, right.clone())];
        facts.extend(rng.bool().then(|| Fact::Equal(word(rng, variables - 1), right)));
    }
    (0..rng.u8(..4)).for_each(|_| facts.push(side_condition(rng, variables)));
    Problem { variables, facts }
}

fn value(sum: &Sum, of: impl Fn(Unknown) -> i64) -> Int {
    sum.summands.iter().map(|(unknown, coefficient)| coefficient * of(*unknown)).sum::<Int>() + &sum.constant
}

fn satisfies(constraint: &Constraint, of: impl Fn(Unknown) -> i64) -> bool {
    let value = value(&constraint.sum, of);
    if constraint.is_equality { value == 0 } else { value >= 0 }
}

fn spell<'a>(word: &'a [Symbol], values: &'a [Vec<u32>]) -> impl Iterator<Item = u32> {
    word.iter()
        .flat_map(|symbol| match symbol {
            Symbol::Char(c) => std::slice::from_ref(c),
            Symbol::Var(x) => &values[*x as usize],
        })
        .copied()
}

fn holds(fact: &Fact, values: &[Vec<u32>], signed: i64) -> bool {
    match fact {
        Fact::Equal(left, right) => spell(left, values).eq(spell(right, values)),
        Fact::Distinct(left, right) => spell(left, values).ne(spell(right, values)),
        Fact::Absent(text, pattern) => {
            let [text, pattern]: [Vec<_>; 2] = [text, pattern].map(|word| spell(word, values).collect());
            (0..=text.len()).all(|start| !text[start..].starts_with(&pattern))
        }
        Fact::Member(word, automaton) => {
            let step = |states: u64, c: u32| {
                let taken = automaton
                    .edges
                    .iter()
                    .filter(|e| states >> e.from & 1 == 1 && e.first <= c && c <= e.last);
                taken.fold(0, |next, edge| next | 1 << edge.to)
            };
            spell(word, values).fold(automaton.initial, step) & automaton.accepting != 0
        }
        Fact::Linear(row) => {
            satisfies(row, |u| if u.is_signed() { signed } else { values[u.number() as usize].len() as i64 })
        }
    }
}

/// All tuples of `count` items.
fn tuples<T: Clone>(items: &[T], count: usize) -> Vec<Vec<T>> {
    (0..count).fold(vec![Vec::new()], |shorter, _| {
        shorter
            .iter()
            .flat_map(|tuple| items.iter().map(move |item| [&tuple[..], std::slice::from_ref(item)].concat()))
            .collect()
    })
}

/// Whether some small values of the fresh unknowns extend `known` to a solution of the case.
fn admits(case: &Case, known: &mut Vec<i64>, fresh: u32) -> bool {
    let is_known =
        |row: &&Constraint| row.sum.summands.iter().all(|term| (term.0.number() as usize) < known.len());
    if !case.constraints.iter().filter(is_known).all(|row| satisfies(row, |u| known[u.number() as usize])) {
        return false;
    }
    fresh == 0
        || (0..=16).any(|next| {
            known.push(next);
            let found = admits(case, known, fresh - 1);
            known.pop();
            found
        })
}

/// Checks the answers to `rounds` problems, and counts the refutations, hints and lemmas.
fn check(rounds: u64) -> [usize; 3] {
    let assignments: Vec<_> = (0..=VARIABLES as usize)
        .map(|count| {
            // Fewer variables leave time for longer words.
            let longest = LONGEST + 2 * (VARIABLES as usize - count);
            tuples(&(0..=longest).flat_map(|length| tuples(&[0, 1], length)).collect::<Vec<_>>(), count)
        })
        .collect();
    let mut counts = [0; 3];
    for seed in 0..rounds {
        let problem = problem(&mut Rng::with_seed(seed));
        let all = &assignments[problem.variables as usize];
        let equations = || problem.facts.iter().filter(|fact| matches!(fact, Fact::Equal(..)));
        let lengths =
            |values: &Vec<Vec<u32>>| values.iter().map(|value| value.len() as i64).collect::<Vec<_>>();
        let mut solvable: Vec<_> =
            all.iter().filter(|values| equations().all(|fact| holds(fact, values, 0))).map(lengths).collect();
        solvable.sort();
        solvable.dedup();
        let (mut search, budget) = (Search::new(problem.clone()), Budget::of_ticks(30_000));
        for _ in 0..6 {
            // Short turns check that an interrupted search resumes where it was.
            let answer =
                (8..).find_map(|bits| budget.turn(1 << bits, || search.advance(&budget)).transpose());
            match answer {
                Some(Ok(Answer::Refuted(used))) => {
                    let used = shrink(&problem, used, |_| false, 3000, &Budget::unlimited()).unwrap();
                    let solves = |values| {
                        SIGNED
                            .into_iter()
                            .any(|k| used.iter().all(|&at| holds(&problem.facts[at], values, k)))
                    };
                    assert_eq!(all.iter().find(|values| solves(values)), None, "seed {seed}: {problem:?}");
                    counts[0] += 1;
                    break;
                }
                Some(Ok(Answer::Hint(case))) => {
                    for mut lengths in tuples(&[0, 1, 2, 3], problem.variables as usize) {
                        let is_promised = case.fresh < 4 && admits(&case, &mut lengths, case.fresh);
                        assert!(
                            !is_promised || solvable.contains(&lengths),
                            "seed {seed}: {lengths:?} {case:?} {problem:?}"
                        );
                    }
                    counts[1] += 1;
                }
                Some(Ok(Answer::Lengths(_, cases))) => {
                    for lengths in &solvable {
                        let is_covered =
                            cases.iter().any(|case| admits(case, &mut lengths.clone(), case.fresh));
                        assert!(is_covered, "seed {seed}: {lengths:?} {cases:?} {problem:?}");
                    }
                    counts[2] += 1;
                }
                _ => break,
            }
        }
    }
    counts
}

#[test]
fn answers_agree_with_enumeration() {
    let counts = check(2000);
    assert!(counts.iter().all(|&count| count > 300), "{counts:?}");
}

#[test]
#[ignore = "takes a minute"]
fn answers_agree_with_enumeration_at_length() {
    let counts = check(60_000);
    assert!(counts.iter().all(|&count| count > 9000), "{counts:?}");
}
