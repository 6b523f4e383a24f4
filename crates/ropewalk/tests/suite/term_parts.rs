//! Taking terms apart, and reals as values.

use ropewalk::{Bool, Int, Model, Operator, Rational, Real, Sort, Term, Value, parse_assertions};

const DECLARATIONS: &str = "
    (declare-datatype L ((nil) (cons (head Int) (tail L)))) (declare-fun f (Int) Int)
    (declare-const l L) (declare-const m Int) (declare-const n Int) (declare-const r Real) (declare-const s String)
    (declare-const q (Seq Int)) (declare-const a (Array Int Bool)) (declare-const b (_ BitVec 8))";

fn parsed(formula: &str) -> Term {
    parse_assertions(format!("{DECLARATIONS} (assert {formula})")).unwrap()[0].term().unwrap()
}

fn rebuilt(term: &Term) -> Term {
    term.operator().apply(&Vec::from_iter(term.children().iter().map(rebuilt))).unwrap()
}

#[test]
fn an_operator_over_its_children_gives_the_term_back() {
    for formula in [
        "(=> (> m n) (>= (- m 1 n) (f (abs m))) (xor (distinct m n) (< 1 m n)))",
        "(< (/ r 2) (- r) (to_real (to_int r)) m 0.5)",
        "(match l ((nil false) ((cons h t) (= t (cons h nil)))))",
        "(= (seq.repeat q 3) (seq.++ (seq.unit m) (as seq.empty (Seq Int)) (seq.extract q 1 (seq.nth q 0))))",
        "(= (store ((as const (Array Int Bool)) false) m true) (union a (set.singleton n)))",
        "(bvuge ((_ extract 3 0) b) ((_ zero_extend 2) ((_ int_to_bv 2) m)))",
        r#"(str.in_re (js.replace s "a" "g" s) (re.diff ((_ re.loop 1 2) re.allchar) (re.opt (re.from_ecma2020 "b"))))"#,
        r#"(or (python.test s "a$" "") (str.in_re s (re.from_java "b")))"#,
        "(forall ((i Int) (t String)) (! (exists ((j Int)) (> (f i) j (str.len t))) :pattern ((f i) (str.len t))))",
    ] {
        assert_eq!(rebuilt(&parsed(formula)), parsed(formula), "{formula}");
    }
}

#[test]
fn a_parsed_term_keeps_its_spelling() {
    let term = parsed("(=> (> m n) (bvuge b b))");
    let name =
        |term: &Term| if let Operator::Named(name, _) = term.operator() { name } else { String::new() };
    assert_eq!([&term, &term.children()[0], &term.children()[1]].map(name), ["=>", ">", "bvuge"]);
    assert_eq!(term.children()[0].children()[0].name(), Some("m"));
}

#[test]
fn substitution_checks_sorts_captures_nothing_and_takes_any_depth() {
    let [m, n] = ["m", "n"].map(|name| Int::var(name).term().unwrap());
    let moved = parsed("(forall ((n Int)) (< n m))").substitute(&[(m.clone(), n.clone())]).unwrap();
    assert_eq!(moved.children()[0].children(), [Term::variable(0, Sort::Int).unwrap(), n.clone()]);
    assert!(m.substitute(&[(m.clone(), Bool::var("p").term().unwrap())]).is_err());
    let deep = |name| (0..100_000).fold(Int::var(name), |sum, _| sum - 1).term().unwrap();
    assert!(deep("m").substitute(&[(m, n)]).unwrap() == deep("n"));
}

#[test]
fn rationals_are_read_reduced_and_refused() {
    for (text, value) in
        [("-3", "-3"), ("4/-6", "-2/3"), ("-0.250", "-1/4"), ("1.5e2", "150"), ("1e-2/3", "1/300")]
    {
        assert_eq!(text.parse::<Rational>().unwrap().to_string(), value);
    }
    for text in ["", ".", "1/0", "1/", "--1", "1.-5", ".-5", "1e", "1e999999999", "0x10", "1_0", "1/2/3"] {
        assert!(text.parse::<Rational>().is_err(), "{text}");
    }
    assert!(Rational::new(1, 0).is_err());
    assert_eq!(Rational::new(-1, 300).unwrap().decimal(4), ("-0.0033".into(), false));
    assert_eq!(Rational::new(5, 2).unwrap().decimal(4), ("2.5".into(), true));
}

#[test]
fn reals_are_evaluated() {
    let (model, third) = (Model::default(), Rational::new(1, 3).unwrap());
    assert_eq!(model.eval(&((Real::from(third.clone()) + 1) / 4)).unwrap(), third);
    assert_eq!(model.eval(&(-Real::from(third.clone())).floor()).unwrap(), -1);
    assert_eq!(Term::literal(Value::Real(third)).unwrap().to_string(), "(/ 1.0 3.0)");
}
