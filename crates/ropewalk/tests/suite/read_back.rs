//! Models and assertions read back in the script that printed them, whatever names it has taken.

use crate::run;

/// What the script prints after its `sat`, without the outer parentheses.
fn printed(flags: &[&str], script: &str) -> String {
    let run = run(flags, script);
    let inside = run.text().strip_prefix("sat\n(").and_then(|rest| rest.strip_suffix(")\n"));
    inside.unwrap_or_else(|| panic!("{script}\n{}", run.text())).into()
}

/// Puts the model in the place of `unknowns`, and finds that the formula cannot be false then.
fn model(flags: &[&str], prelude: &str, unknowns: &str, formula: &str) -> String {
    let model = printed(flags, &format!("{prelude} {unknowns} (assert {formula}) (check-sat) (get-model)"));
    let elements =
        model.lines().filter_map(|line| line.trim().strip_prefix("(declare-fun ")?.split_once(" () "));
    let differ = match &Vec::from_iter(elements.map(|element| element.0))[..] {
        [] => String::new(),
        names => format!("(assert (distinct {}))", names.join(" ")),
    };
    let again = format!("{prelude} {model} {differ} (check-sat) (assert (not {formula})) (check-sat)");
    assert_eq!(run(flags, &again).text(), "sat\nunsat\n", "{model}");
    model
}

#[test]
fn a_model_of_every_sort() {
    let unknowns = "(declare-const u U) (declare-const |a b| Int) (declare-const |-5| Int) (declare-const r RegLan) \
        (declare-const x String) (declare-const y String) (declare-const v (_ BitVec 5)) (declare-fun f (String Int) Int)";
    let formula = r#"(and (= r (re.+ (str.to_re "\u{22}\"))) (str.in_re y r) (< |a b| 0)
        (= (str.len x) 5000000000) (str.prefixof y x) (< (f y 1) (f y 2) (f "" 2)))"#;
    let model = model(&[], "(declare-sort U 0)", unknowns, formula);
    assert!(model.contains("str.repeat") && model.len() < 2000, "{model}");
}

#[test]
fn a_model_of_a_script_that_hides_operators() {
    let own = |name: &str| format!("(declare-fun {name} (Bool) Bool)");
    let unknowns = ["str.repeat", "str.++", "ite", "-"].map(own).concat();
    let formula =
        r#"(and (= (str.len x) 5000000) (str.prefixof "ab" x) (< n 0) (ite true) (not (ite false)))"#;
    model(&[], "", &format!("{unknowns} (declare-const x String) (declare-const n Int)"), formula);
}

#[test]
fn a_model_whose_names_look_like_elements() {
    let unknowns = "(declare-const U!val!0 U) (declare-const U!val!1 U) (declare-const U!val!1! U)";
    model(&[], "(declare-sort U 0)", unknowns, "(distinct U!val!0 U!val!1 U!val!1!)");
    let unknowns = "(declare-const a (|P Q| (|P Q| Int))) (declare-const b (|P Q| (|P Q| Int)))";
    model(&[], "(declare-sort |P Q| 1)", unknowns, "(distinct a b)");
}

#[test]
fn backslashes_in_each_dialect() {
    let formula = r#"(= x (str.++ "\u{5c}n\u{5c}u0041\u{5c}\u{22}" (str.repeat "u\u{5c}" 20000)))"#;
    for flags in [&[][..], &["--lang=smt2.5"], &["--max-literal=5"]] {
        model(flags, "", "(declare-const x String)", formula);
    }
}

#[test]
fn assertions() {
    let shared = format!("(str.++ {})", "x ".repeat(30));
    let names: String = (0..40).map(|number| format!("(declare-const .t{number} Int)")).collect();
    let sum: String = (0..40).map(|number| format!(" .t{number}")).collect();
    let hidden = "(declare-fun str.len (Int) Int) (declare-fun re.* (Int) Int) (declare-const re.none Int)";
    for (prelude, formula) in [
        ("", "(= (seq.unit (seq.nth x 3)) (char.from_bv #b110000000000000000))"),
        (hidden, "(and (= (Length x) (str.len 1)) (str.in_re x (RegexStar re.nostr)))"),
        ("(define-fun f ((t String)) String (js.replace x \"a\" \"\" t))", "(= x (f \"$&\"))"),
        ("", r#"(js.test x "\\é[""\d]\\u" "")"#),
    ] {
        let prelude = format!("(declare-const x String) {prelude}");
        let text = printed(&[], &format!("{prelude} (check-sat) (assert {formula}) (get-assertions)"));
        let again = format!("{prelude} (assert (distinct {formula} {text})) (check-sat)");
        assert_eq!(run(&["-q"], &again).text(), "unsat\n", "{text}");
    }
    // The shared term is built first, so that its number is that of one of the constants.
    let prelude = format!("(declare-const x String) (define-fun s () String {shared}) {names}");
    let formula = format!("(= (str.indexof s s) (+{sum}))");
    let text = printed(&[], &format!("{prelude} (check-sat) (assert {formula}) (get-assertions)"));
    assert_eq!(
        run(&[], &format!("{prelude} (assert (distinct {formula} {text})) (check-sat)")).text(),
        "unsat\n"
    );
}

#[test]
fn a_model_of_nested_containers() {
    let prelude = "(declare-sort U 0) (declare-datatype O (par (T) ((none) (some (val T))))) \
        (declare-datatype A ((x!0) (end) (pair (left U) (right U)))) (declare-datatype B ((end) (go)))";
    let unknowns = "(declare-const o (O (Seq A))) (declare-const m (Array (Set Bool) (O String))) (declare-const b B) \
        (declare-const q (Seq Int)) (declare-fun f (A) (Set Int)) (declare-const set.union Int)";
    let formula = "(and (is-some o) (= (seq.len (val o)) 1) (let ((a (seq.nth (val o) 0))) \
        (and (is-pair a) (distinct (left a) (right a)))) (is-end b) \
        (= (select m (set.insert true (set.singleton false))) (some \"a\")) \
        (= (seq.len q) 5000000000) (= (seq.nth q 4000000000) 7) \
        (set.member 1 (f x!0)) (set.member 2 (f x!0)) (not (set.member 1 (f (as end A)))))";
    let model = model(&[], prelude, unknowns, formula);
    assert!(model.contains("seq.repeat") && model.contains("(as end B)") && model.len() < 2000, "{model}");
}

#[test]
fn values_that_are_deep_or_heavily_shared() {
    let prelude = "(declare-datatype T ((leaf) (next (prev T)) (fork (left T) (right T))))";
    let deep = format!("{}leaf{}", "(next ".repeat(30_000), ")".repeat(30_000));
    let shared = format!("(let ((t leaf)) {}t{})", "(let ((t (fork t t))) ".repeat(60), ")".repeat(60));
    for term in [deep, shared] {
        let prelude = format!("{prelude} (define-const v T {term}) (check-sat)");
        let pair = printed(&[], &format!("{prelude} (get-value (v))"));
        assert!(pair.len() < 300_000, "{}", pair.len());
        assert_eq!(run(&[], &format!("{prelude} (eval (= v (let ({pair}) v)))")).text(), "sat\ntrue\n");
    }
}
