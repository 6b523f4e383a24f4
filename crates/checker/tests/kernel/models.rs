//! The checker of models.

use base::{Budget, Set};
use eval::Evaluator;
use fastrand::Rng;
use ropewalk_checker::{ModelVerdict, Script, check_model};
use term::{Literals, Model, Op, Sort, TermId, Terms};

use crate::samples::{OPERANDS, applications, picks, read, script, values};

fn literal(terms: &mut Terms, value: &term::Value) -> TermId {
    Literals { longest: 1 << 10, element: &|_, _| String::new(), charge: &|_| Ok(()) }
        .term(terms, value)
        .unwrap()
}

/// Where the solver's evaluator gives `term` a value, the checker finds that it has that value and no other.
fn assert_agreement(script: &mut Script, term: TermId, subjects: &[TermId]) -> bool {
    if script.terms.sort(term) == Sort::RegLan {
        let memberships = Vec::from_iter(subjects.iter().map(|&s| script.terms.app(Op::InRe, &[s, term])));
        return memberships.into_iter().all(|membership| assert_agreement(script, membership, &[]));
    }
    let value = Evaluator::new(&script.terms, &Model::default(), &Budget::unlimited()).value(term).unwrap();
    let expected = literal(&mut script.terms, &value);
    let equation = script.terms.app(Op::Eq, &[term, expected]);
    match check_model(script, &[equation], "()") {
        ModelVerdict::Undecided(why) if why.contains("which the model does not give") => return false,
        verdict => assert_eq!(verdict, ModelVerdict::Satisfies, "{}", script.terms.display(equation)),
    }
    let difference = script.terms.app(Op::Not, &[equation]);
    assert!(matches!(check_model(script, &[difference], "()"), ModelVerdict::Fails(_)));
    true
}

#[test]
fn each_operator_has_the_value_that_the_solver_gives_it() {
    let (mut script, random, mut decided) = (script(), &mut Rng::with_seed(6), Set::default());
    let (all, mut languages) = (applications(&mut script), read(&mut script, OPERANDS));
    let is_symbol = |terms: &Terms, term| matches!(terms.op(term), Op::Symbol(_));
    let is_constant = |terms: &Terms, root| {
        terms.subterms([root], &Budget::unlimited()).unwrap().iter().all(|&term| !is_symbol(terms, term))
    };
    languages.retain(|&term| script.terms.sort(term) == Sort::RegLan && is_constant(&script.terms, term));
    let subjects = read(&mut script, r#""" "a" "0" "aa" "a0" "aa0" "aaa""#);
    let all = Vec::from_iter(all.into_iter().filter(|&term| !is_symbol(&script.terms, term)));
    for &application in &all {
        let (mark, terms) = (script.terms.mark(), &mut script.terms);
        let choices =
            Vec::from_iter(terms.args(application).to_vec().into_iter().map(|arg| match terms.sort(arg) {
                _ if terms.op(arg).is_literal() => vec![arg],
                Sort::RegLan => languages.clone(),
                sort => values(sort).iter().map(|value| literal(terms, value)).collect(),
            }));
        for args in picks(&choices, 300, random) {
            let term = script.terms.app(script.terms.op(application), &args);
            decided.extend(assert_agreement(&mut script, term, &subjects).then_some(application));
        }
        script.terms.truncate(mark);
    }
    assert_eq!(decided.len(), all.len());
}

#[test]
fn long_strings_have_the_values_that_the_solver_gives_them() {
    let (mut script, random) = (script(), &mut Rng::with_seed(7));
    let texts = r#""" "ba" "abaa" "bc" (str.repeat "ab" 5000000000) (str.++ "a" (str.repeat "ba" 4999999999) "b")
        (str.++ (str.repeat "ab" 2500000000) "c" (str.repeat "a" 4999999999)) (str.repeat (str.repeat "aba" 3000000) 1000)
        (str.++ (str.repeat "ab" 4999999999) "aa") (str.++ (str.repeat "a" 5000000) "b")"#;
    let (texts, short) =
        (read(&mut script, texts), read(&mut script, r#""" "a" "ba" "bca" "aab" "abaab" "bb""#));
    let numbers =
        read(&mut script, "(- 1) 0 1 3 4999999 4999999999 5000000000 9999999999 10000000000 10000000001");
    let languages = read(
        &mut script,
        r#"(re.* (str.to_re "ab")) (re.* ((_ re.^ 3) re.allchar)) (re.++ re.all (str.to_re "aa"))"#,
    );
    for (op, choices) in [
        (Op::Len, vec![&texts]),
        (Op::Eq, vec![&texts, &texts]),
        (Op::PrefixOf, vec![&texts, &texts]),
        (Op::SuffixOf, vec![&texts, &texts]),
        (Op::Contains, vec![&texts, &short]),
        (Op::IndexOf, vec![&texts, &short, &numbers]),
        (Op::At, vec![&texts, &numbers]),
        (Op::Substr, vec![&texts, &numbers, &numbers]),
        (Op::InRe, vec![&texts, &languages]),
    ] {
        for args in picks(&Vec::from_iter(choices.into_iter().cloned()), 150, random) {
            let term = script.terms.app(op, &args);
            assert!(assert_agreement(&mut script, term, &[]));
        }
    }
}

/// The verdict as a word, and what it says.
fn judge(commands: &str, model: &str) -> String {
    let text = format!("{commands} (check-sat)");
    let mut script = Script::new(text.as_bytes(), false);
    let formulas = script.next_query().unwrap();
    format!("{:?}", check_model(&mut script, &formulas, model))
}

fn assert_verdicts(commands: &str, cases: &[(&str, &str, &str)]) {
    for (assertion, model, expected) in cases {
        let verdict = judge(&format!("{commands} (assert {assertion})"), &format!("({model})"));
        let (word, phrase) = expected.split_once(' ').unwrap_or((expected, ""));
        assert!(verdict.starts_with(word) && verdict.contains(phrase), "{assertion} {model}: {verdict}");
    }
}

#[test]
fn a_value_must_be_given_once_and_with_its_sort() {
    let cases = [
        ("(= (f n) 2)", "(define-fun |n| () Int 1) (define-fun f ((n Int)) Int (+ n n))", "Satisfies"),
        (
            "(= (f n) 2)",
            "model ; (\n(define-fun f ((a Int)) Int (g a)) (define-fun n () Int 2) (define-fun g ((a Int)) Int a)",
            "Satisfies",
        ),
        ("(= (f n) 2)", "(define-fun n () Int 1)", "Fails needs a value for f"),
        ("(or (= n 1) true)", "", "Satisfies"),
        ("(= n 1)", "(define-fun n () Real 1.0)", "Malformed other sorts"),
        ("(= n 1)", "(define-fun n ((a Int)) Int 1)", "Malformed other sorts"),
        ("(= (f 1) 1)", "(define-fun f ((a Bool)) Int 1)", "Malformed other sorts"),
        ("(= n 1)", "\n(define-fun n () Int \"1\")", "Malformed line: 2"),
        ("(= n 1)", "(define-fun n () Int 1) (define-fun n () Int 1)", "Malformed twice"),
        ("(= n 1)", "(define-fun n () Int 1) (assert false)", "Malformed define-fun"),
        ("(= n 1)", "(declare-fun m () Int) (define-fun n () Int m)", "Malformed elements"),
        ("(= n (+ n 1))", "(define-fun n () Int (+ n 1))", "Undecided recursion"),
        ("(> (abs n) 5)", "(define-fun n () Int 1) (define-fun abs ((a Int)) Int 9)", "Fails is false"),
        ("(and (= (div n 0) 1) (= n 2))", "(define-fun n () Int 1)", "Fails is false"),
        ("(= (div n 0) 0)", "(define-fun n () Int 1)", "Undecided division by zero"),
        (
            "(= (div n 0) 7)",
            "(define-fun n () Int 1) (define-fun div0 ((a Int) (b Int)) Int (+ a 6))",
            "Satisfies",
        ),
        (
            "(= (div n 1) 7)",
            "(define-fun n () Int 1) (define-fun div0 ((a Int) (b Int)) Int 7)",
            "Fails is false",
        ),
        ("(js.test \"a\" \"a\" \"\")", "", "Undecided js.test"),
        ("(= (seq.nth \"a\" 1) \"a\")", "", "Undecided out of range"),
        ("true) (assert nowhere", "", "Undecided refused"),
    ];
    assert_verdicts("(declare-const n Int) (declare-fun f (Int) Int)", &cases);
}

#[test]
fn quantifiers_and_arrays_know_the_size_of_a_sort() {
    let two = "(declare-fun e0 () U) (declare-fun e1 () U) (define-fun u () U e1)";
    let cases = [
        ("(forall ((a (_ BitVec 4))) (exists ((b (_ BitVec 4))) (= (bvadd a b) #x3)))", "", "Satisfies"),
        ("(forall ((a (_ BitVec 4)) (p Bool)) (or p (bvult a #xf)))", "", "Fails is false"),
        ("(forall ((a Int)) (< a 100000))", "", "Undecided over Int"),
        ("(forall ((a L)) ((_ is nil) a))", "", "Undecided over L"),
        ("(exists ((a O)) (= a (some #b11)))", "", "Satisfies"),
        (
            "(forall ((a (Array Bool O))) (=> (= (select a true) none) (= (select a false) none)))",
            "",
            "Fails is false",
        ),
        ("(exists ((a U)) (distinct a u))", two, "Satisfies"),
        ("(forall ((a U)) (= a u))", two, "Fails is false"),
        ("(forall ((a U)) (= a u))", "(define-fun u () U (as @U_0 U))", "Satisfies"),
        (
            "(exists ((a U)) (distinct a u))",
            "; rep: (as @U_1 U)\n(define-fun u () U (as @U_0 U))",
            "Satisfies",
        ),
        ("(forall ((a U) (b U)) (distinct a b))", "", "Fails is false"),
        (
            "(= (store (store ((as const (Array Bool Int)) 0) true 1) false 2) (store ((as const (Array Bool Int)) 2) true 1))",
            "",
            "Satisfies",
        ),
        (
            "(= (store ((as const (Array Bool Int)) 0) true 1) (store ((as const (Array Bool Int)) 1) false 0))",
            "",
            "Satisfies",
        ),
        (
            "(= (store ((as const (Array Int Int)) 0) 0 1) (store ((as const (Array Int Int)) 1) 1 0))",
            "",
            "Fails is false",
        ),
        ("(= (store ((as const (Array One Int)) 0) one 1) ((as const (Array One Int)) 1))", "", "Satisfies"),
        ("(forall ((a (Array Int One))) (= a ((as const (Array Int One)) one)))", "", "Satisfies"),
    ];
    let sorts = "(declare-sort U 0) (declare-const u U) (declare-datatype L ((nil) (cons (tail L))))
        (declare-datatype O ((none) (some (bits (_ BitVec 2))))) (declare-datatype One ((one)))";
    assert_verdicts(sorts, &cases);
}

#[test]
fn a_recursive_definition_must_have_a_solution() {
    let sum = "(define-fun-rec f ((n Int)) Int (ite (<= n 0) 0 (+ n (f (- n 1)))))";
    assert_verdicts(
        sum,
        &[
            ("(= (f 50000) 1250025000)", "", "Undecided definition of f"),
            ("(= (f 4) 11)", "", "Fails is false"),
        ],
    );
    assert_verdicts(sum, &[("(= (f 4) 11)", "(define-fun f ((n Int)) Int 11)", "Fails is false")]);
    for (definition, expected) in [
        ("((n Int)) Int (+ n 1)", "Satisfies"),
        ("((n Int)) Int (+ (f n) 1)", "Undecided"),
        ("() Int (+ f 1)", "Undecided"),
        ("((p Bool)) Bool (not (f p))", "Undecided"),
        ("((b (_ BitVec 3))) Int (ite (= b #b000) 0 (+ 1 (f (bvlshr b #b001))))", "Satisfies"),
    ] {
        assert_verdicts(&format!("(define-fun-rec f {definition})"), &[("true", "", expected)]);
    }
    let through_the_model = "(declare-fun g (Int) Int) (define-fun-rec f ((n Int)) Int (+ (g n) 1))";
    assert_verdicts(through_the_model, &[("true", "(define-fun g ((n Int)) Int (f n))", "Undecided")]);
}

#[test]
fn depth_takes_no_stack_and_growth_is_stopped() {
    let nest = |open: &str, inside: &str, depth: usize| {
        format!("{}{inside}{}", open.repeat(depth), ")".repeat(depth))
    };
    let deep = nest("(cons ", "nil", 200_000);
    let list = "(declare-datatype L ((nil) (cons (tail L)))) (declare-const l L)";
    assert_verdicts(list, &[(&format!("(= l {deep})"), &format!("(define-fun l () L {deep})"), "Satisfies")]);
    for (sort, start, step) in [
        ("Int", "3", "(* a a)"),
        ("String", "\"ab\"", "(str.replace_all a \"a\" a)"),
        ("String", "\"ab\"", "(str.++ a \"c\" a)"),
    ] {
        let value = format!("(let ((a {start})) {})", nest(&format!("(let ((a {step})) "), "a", 100));
        let model = format!("(define-fun z () {sort} {value})");
        assert_verdicts(
            &format!("(declare-const z {sort})"),
            &[(&format!("(distinct z {start})"), &model, "Undecided than the checker allows")],
        );
    }
}
