//! What the executable says about JavaScript patterns and templates, beside its verdicts.

use crate::run;

#[test]
fn a_template_that_is_a_parameter_gets_one_warning() {
    let script = |template: &str| {
        format!(
            r#"(declare-const s String)
            (define-fun esc ((x String) (t String)) String (js.replace x "<" "g" t))
            (assert (str.contains (esc s "{template}") "<"))
            (assert (str.contains (esc (esc s "{template}") "{template}") "<"))
            (check-sat)"#
        )
    };
    let (expanding, plain) = (run(&[], &script(r"\$&")), run(&[], &script("$ &lt;")));
    assert_eq!((expanding.text(), expanding.err.matches("a parameter").count()), ("unsat\n", 1));
    assert_eq!((plain.text(), &*plain.err), ("unsat\n", ""));
}

#[test]
fn only_a_spelling_with_two_readings_gets_a_warning() {
    for (formula, cause) in [
        (r#"(js.test "7" "\u{5c}d" "u")"#, Some(r"\u{5c} in")),
        (r#"(js.test "a" "\u{2e}" "")"#, Some(r"\u{...} in")),
        (r#"(js.test "😀" "\u{1F600}" "")"#, Some(r"\u{...} in")),
        (r#"(js.test "😀" "\u{d83d}\u{de00}" "u")"#, Some(r"\u{...} in")),
        (r#"(let ((p "\u002e") (q ".")) (js.test "a" q ""))"#, Some("two ways")),
        (r#"(js.test "7" "\u{5c}d" "")"#, None),
        (r#"(js.test "😀." "\u{1F600}\u{5c}u{2e}" "u")"#, None),
        (r#"(js.test "." "\u002e" "")"#, None),
    ] {
        let ran = run(&[], &format!("(assert {formula}) (check-sat)"));
        assert_eq!(ran.text(), "sat\n", "{formula}");
        assert!(cause.map_or(ran.err.is_empty(), |cause| ran.err.contains(cause)), "{formula}: {}", ran.err);
    }
}

#[test]
fn an_error_after_an_escape_points_at_its_character() {
    let ran = run(&[], r#"(assert (js.test "" "\u0041\u{e9}(" ""))"#);
    assert!(ran.text().contains("column 34") && ran.text().contains("unterminated group"), "{}", ran.text());
}

#[test]
fn printed_patterns_read_back() {
    let script = r#"(set-option :produce-assertions true)
        (assert (js.test "]\u{5c}u\u{e9}😀""" "^\u005d\\u\u00e9\u{1F600}""$" "u"))
        (assert (js.test "\u{e9}7" "^\é\d$" ""))
        (get-assertions)"#;
    let printed = run(&[], script);
    let formulas = printed.text().trim().strip_prefix('(').unwrap();
    assert_eq!(run(&[], &format!("(assert (and {formulas}) (check-sat)")).text(), "sat\n");
}

#[test]
fn a_model_that_needs_an_astral_character_gets_a_warning() {
    for (length, warnings) in [(1, 1), (2, 0)] {
        let script = format!(
            r#"(declare-const s String) (assert (js.test s "^..$" "")) (assert (= (str.len s) {length})) (check-sat)"#
        );
        let ran = run(&[], &script);
        assert_eq!((ran.text(), ran.err.matches("above 0xFFFF").count()), ("sat\n", warnings));
    }
}

/// A query made of such atoms is only solved over code units.
#[test]
fn atoms_that_ignore_spelling_agree_on_a_character_and_its_pair() {
    let texts = [
        "s",
        r#"(str.++ s "a" s)"#,
        r#"(js.replace s "." "" "")"#,
        r#"(js.replace s "\ud83d|a" "g" s)"#,
        r#"(js.replace s "(.)(.)" "gu" "$2$1")"#,
        r#"(seq.nth (js.split s "" "") 1)"#,
        r#"(seq.nth (js.exec s "^.(.*)" "") 1)"#,
    ];
    let atoms = [
        r#"(js.test T "^.{2}$" "")"#,
        r#"(js.test T "^.$" "u")"#,
        r#"(= (js.search T "a" "") 2)"#,
        r#"(= (seq.len (js.match T "." "g")) 2)"#,
        r#"(str.in_re T (re.from_ecma2020 "..a?"))"#,
        r#"(str.contains T "aa")"#,
        r#"(str.prefixof "a" T)"#,
        r#"(str.suffixof "a" T)"#,
        r#"(= T "a")"#,
        r#"(distinct T "")"#,
    ];
    let letters = ["", "a", "😀", r"\u{d83d}", r"\u{de00}"];
    let mut script = String::new();
    for word in (0..125).map(|n| [n % 5, n / 5 % 5, n / 25].map(|at| letters[at]).concat()) {
        let paired = word.replace('😀', r"\u{d83d}\u{de00}");
        for atom in atoms.iter().flat_map(|atom| texts.map(|text| atom.replace('T', text))) {
            script += &format!(r#"(assert (= (let ((s "{word}")) {atom}) (let ((s "{paired}")) {atom})))"#);
        }
    }
    assert_eq!(run(&[], &(script + "(check-sat)")).text(), "sat\n");
}
