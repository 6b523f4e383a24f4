//! The rules about quantifiers by enumeration: with every value of the free constants fixed in turn, the solver has
//! to agree with the evaluator, which goes through the whole range of each variable.

use base::Budget;
use eval::Evaluator;
use ropewalk_solver::{Options, Solver, Verdict};
use smtlib::{Command, Reader, Source};
use term::{Model, Op, Terms, Value};

/// Checks `formula` and its negation for each of the `words` as `s`, with a few values of `t` and `n`.
fn check(formula: &str, words: &[Vec<u32>]) {
    check_as(formula, formula, words);
}

/// Likewise, where the evaluator is given `meaning`.
fn check_as(formula: &str, meaning: &str, words: &[Vec<u32>]) {
    let script = format!(
        "(declare-const s String)(declare-const t String)(declare-const n Int)(assert {formula})(assert {meaning})"
    );
    let (mut reader, mut source, mut terms) =
        (Reader::default(), Source::of_bytes(script.as_bytes()), Terms::default());
    let (mut symbols, mut asserted) = (Vec::new(), Vec::new());
    while let Some(command) = reader.next(&mut source, &mut terms) {
        match command.unwrap() {
            Command::Declared(symbol) => symbols.push(symbol),
            Command::Assert(formula, _) => asserted.push(formula),
            _ => {}
        }
    }
    for (index, word) in words.iter().enumerate() {
        let (other, number) = (&words[[1, index, index / 2][index % 3]], index as i64 % 4 - 1);
        let values =
            [Value::Str(word.clone().into()), Value::Str(other.clone().into()), Value::Int(number.into())];
        let model = Model { constants: symbols.iter().copied().zip(values).collect(), ..Model::default() };
        let holds = Evaluator::new(&terms, &model, &Budget::unlimited()).holds(asserted[1]).unwrap();
        let literals = [terms.string(word.clone()), terms.string(other.clone()), terms.int(number)];
        for is_positive in [true, false] {
            let mut solver = Solver::default();
            // The rules are to see unknowns, not their values.
            solver.options = Options { preprocess: false, ..Options::default() };
            for (&symbol, literal) in symbols.iter().zip(literals) {
                let constant = terms.app(Op::Symbol(symbol), &[]);
                solver.assert(terms.app(Op::Eq, &[constant, literal]));
            }
            solver.assert(if is_positive { asserted[0] } else { terms.app(Op::Not, &asserted[..1]) });
            match (solver.check(&terms, &[], &Budget::of_ticks(20_000_000)), holds == is_positive) {
                (Verdict::Sat(_), true) | (Verdict::Unsat(_), false) => {}
                (verdict, _) => panic!("{verdict:?} for {is_positive} {formula} at {:?}", model.constants),
            }
        }
    }
}

/// All words of up to three letters.
fn words(letters: &str) -> Vec<Vec<u32>> {
    let mut words = vec![Vec::new()];
    for index in 0.. {
        let Some(word) = words.get(index).filter(|word| word.len() < 3).cloned() else { break };
        words.extend(letters.chars().map(|letter| [&word[..], &[letter.into()]].concat()));
    }
    words
}

const RANGES: [&str; 4] = [
    "(<= 0 i) (< i (str.len s))",
    "(<= 1 i) (< i (- (str.len s) 1))",
    "(<= -2 i) (<= i (str.len s))",
    "(< n i) (<= 0 i) (< i 2)",
];

#[test]
fn facts_about_all_positions() {
    let facts = [
        r#"(= (str.at s i) "a")"#,
        r#"(distinct (str.at s i) t)"#,
        r#"(distinct (str.substr s i 2) t)"#,
        r#"(= (str.at s i) (str.at t (+ i n)))"#,
        r#"(= (str.at s (- n i)) (str.at t (- 1 i)))"#,
        r#"(<= 49 (str.to_code (str.at s i)) 96)"#,
        r#"(= (str.to_int (str.substr s i 2)) 11)"#,
        r#"(< (str.to_int (str.substr s i 2)) 11)"#,
        r#"(=> (= (str.at s i) "a") (= (str.at s (+ i 1)) "1"))"#,
        r#"(=> (= (str.at s i) "a") (str.is_digit (str.at s (- i 1))))"#,
        r#"(= (str.at s (- (str.len s) i 1)) "1")"#,
        r#"(str.contains "ab1" (str.substr s i 2))"#,
        r#"(str.< (str.substr s i 2) "a1")"#,
        r#"(str.< "1a" (str.substr s i 2))"#,
        r#"(ite (= i n) (= (str.at s i) "a") (= (str.at s i) "1"))"#,
        r#"(=> (= (mod i 2) 1) (= (str.at s i) "a"))"#,
        r#"(or (= n 0) (and (distinct (str.at s i) "a") (= (str.len (str.at s (+ i 1))) 1)))"#,
    ];
    for (fact, range) in facts.iter().flat_map(|fact| RANGES.map(|range| (fact, range))) {
        check(&format!("(forall ((i Int)) (=> (and {range}) {fact}))"), &words("a1"));
    }
}

#[test]
fn facts_about_all_fields_and_matches() {
    let results = [
        r#"(js.split s "," "")"#,
        r#"(js.split s ",*" "")"#,
        r#"(js.split s "(,)" "")"#,
        r#"(js.match s "1*" "g")"#,
        r#"(js.match s "1,?" "g")"#,
    ];
    let facts = [
        "(= (str.len ITEM) 1)",
        r#"(distinct ITEM "")"#,
        "(<= 0 (str.to_int ITEM) 10)",
        r#"(str.suffixof "1" ITEM)"#,
    ];
    for (result, fact) in results.iter().flat_map(|result| facts.map(|fact| (result, fact))) {
        let fact = fact.replace("ITEM", &format!("(seq.nth {result} i)"));
        for first in ["0", "n"] {
            check(
                &format!("(forall ((i Int)) (=> (and (<= {first} i) (< i (seq.len {result}))) {fact}))"),
                &words("1,"),
            );
        }
    }
}

#[test]
fn rewrites_and_points() {
    for formula in [
        "(forall ((i Int) (j Int) (p Bool)) (=> (<= 0 i 2) (and (< i (str.len s)) (< n 2))))",
        "(forall ((i Int) (p Bool)) (=> (and p (= i (+ n 1))) (= (str.at s i) (ite p t s))))",
        "(forall ((i Int) (j Int)) (=> (and (<= 0 j 2) (= i (- j n))) (distinct (str.at s i) (str.at t j))))",
        "(forall ((x String) (y String)) (=> (and (= x (str.++ s t)) (= y (str.++ x x))) (str.contains y \"1a\")))",
        "(forall ((i Int)) (=> (< -1 i (str.len s)) (forall ((j Int)) (=> (< i j (str.len s)) (distinct (str.at s i) (str.at s j))))))",
        "(forall ((i Int)) (=> (< -1 i (str.len s)) (exists ((j Int)) (and (< -1 j (str.len t)) (= (str.at s i) (str.at t j))))))",
        "(forall ((i Int)) (=> (<= n i (str.len s)) (or (< (* 2 i) 3) (= i (str.len t)))))",
        "(exists ((x String) (y String)) (and (= s (str.++ x \"1\" y)) (= x (str.substr s 0 n)) (= y (str.substr s (+ n 1) 3))))",
        "(forall ((u (_ BitVec 2))) (distinct (ubv_to_int u) (+ n (str.len s))))",
    ] {
        check(formula, &words("a1"));
    }
}

/// The evaluator cannot go through all strings, so each pattern is compared with a formula that it can decide.
#[test]
fn patterns() {
    let (head, tail) = ("(str.substr s 0 i)", "(str.substr s (+ i (str.len t)) 3)");
    for condition in [
        "true",
        "(= (str.len X) 1)",
        r#"(and (str.contains X "a") (not (str.prefixof "1" Y)))"#,
        "(= (str.len X) (str.len Y))",
    ] {
        let at = condition.replace('X', head).replace('Y', tail);
        let bounded = format!("(exists ((i Int)) (and (<= 0 i 3) (= s (str.++ {head} t {tail})) {at}))");
        check_as(
            &format!("(exists ((X String) (Y String)) (and (= s (str.++ X t Y)) {condition}))"),
            &bounded,
            &words("a1"),
        );
    }
}
