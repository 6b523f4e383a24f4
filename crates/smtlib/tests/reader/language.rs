//! What terms and commands mean, and how mistakes are reported.

use crate::{DECLARATIONS, outcomes, transcript};

/// Reads `script` on line 2, after the shared declarations.
fn read(script: &str) -> String {
    transcript(format!("{DECLARATIONS}\n{script}")).join("; ")
}

#[test]
fn dialects_and_sugar_become_core_operators() {
    for (written, core) in [
        (
            r#"(str.in.re s (re.loop (str.to.re "a") 2 3))"#,
            r#"(str.in_re s ((_ re.loop 2 3) (str.to_re "a")))"#,
        ),
        (
            "(RegexIn s (RegexConcat (RegexStar r) (RegexPlus re.nostr)))",
            "(str.in_re s (re.++ (re.* r) (re.+ re.none)))",
        ),
        (
            "(str.in_re s (re.diff (re.opt r) ((_ re.^ 2) r)))",
            "(str.in_re s (re.inter ((_ re.loop 0 1) r) (re.comp ((_ re.loop 2 2) r))))",
        ),
        ("(str.in_re s ((_ re.loop 2) (as re.all (RegEx String))))", "(str.in_re s ((_ re.loop 2) re.all))"),
        ("(and (StartsWith s t) (EndsWith s t))", "(and (str.prefixof t s) (str.suffixof t s))"),
        ("(= (Indexof s t) (Indexof2 s t i))", "(= (str.indexof s t 0) (str.indexof s t i))"),
        ("(= (seq.len (seq.++ s)) (- i -5 i))", "(= (str.len s) (+ i 5 (- i)))"),
        ("(= (div_total i 2) (mod_total i 0))", "(= (div i 2) i)"),
        ("(= (div_total 1 i) (mod_total 1 i))", "(= (ite (= i 0) 0 (div 1 i)) (ite (= i 0) 1 (mod 1 i)))"),
        ("((_ pbge -1 -2 3) p q)", "(<= (- 1) (+ 0 (ite p (- 2) 0) (ite q 3 0)))"),
        ("(= t (seq.unit (seq.nth_u s i)))", "(= t (seq.nth s i))"),
        ("(> 3 i 1)", "(and (< i 3) (< 1 i))"),
        ("(=> p q p)", "(or (not p) (not q) p)"),
        ("(or and (or))", "(or true false)"),
        (
            "(= ((_ str.len_bv 8) s) (_ bv257 8) #b00000001)",
            "(and (= ((_ int_to_bv 8) (str.len s)) #x01) (= #x01 #x01))",
        ),
        ("(= (_ char #x41) (seq.unit (_ Char 65)) (as seq.empty String))", r#"(and (= "A" "A") (= "A" ""))"#),
        ("(let ((p q) (q p)) (let ((p (and p q))) (or p q)))", "(or (and q p) p)"),
        ("(or (let ((p q)) p) (! p :pattern ((f s i)) :named n) n)", "(or q p p)"),
        (r#"(let ((x "a+")) (js.test s x "g"))"#, r#"(js.test s "a+" "g")"#),
    ] {
        assert_eq!(read(&format!("(assert {written})")), core);
        assert_eq!(read(&format!("(assert {core})")), core);
    }
}

#[test]
fn definitions_expand_without_capture() {
    assert_eq!(
        read(
            "(define-fun g ((i Int) (j Int)) Int (+ i (f s j))) (define-fun h ((j Int)) Int (g j i)) (assert (= (h 1) (g i i)))"
        ),
        "(= (+ 1 (f s i)) (+ i (f s i)))"
    );
    assert_eq!(
        read(r#"(define-fun g ((x String)) String (js.replace s "a" "" x)) (assert (= s (g "$&")))"#),
        r#"(= s (js.replace s "a" "" (str.++ "" "$&")))"#
    );
    assert_eq!(read("(declare-fun Length (Int) Bool) (assert (Length 1))"), "(Length 1)");
    assert_eq!(read("(declare-const Length Int) (assert (= Length (Length s)))"), "(= Length (str.len s))");
    assert_eq!(
        read("(declare-sort P 1) (define-sort Id (T) T) (define-sort Q () (P Int)) (declare-const u (P (Id Int))) \
              (declare-const v Q) (declare-const w (P Bool)) (assert (= u v)) (assert (= u w))")
        .split_once("column")
        .map(|parts| parts.0),
        Some("(= u v); line 2 ")
    );
}

#[test]
fn escapes_follow_the_dialect() {
    let literal = |prelude: &str, text: &str| {
        read(&format!("{prelude}(assert (str.is_digit \"{text}\"))")).replace("str.is_digit ", "")
    };
    assert_eq!(literal("", r#"\u{41}\u0042""\u{30000}\u{}é"#), r#"("AB""\u{5c}u{30000}\u{5c}u{}\u{e9}")"#);
    assert_eq!(literal("", r"\x41\n\"), r#"("\x41\n\")"#);
    assert_eq!(literal("", "a\0b"), r#"("a\u{0}b")"#);
    assert_eq!(literal("(set-info :smt-lib-version 2.5)", r"\x41\n\\n\101\0\q"), r#"("A\u{a}\nA\u{0}\q")"#);
    assert_eq!(literal("(declare-variable v bool)", r#"\"\\"#), r#"("""\")"#);
}

#[test]
fn errors_say_what_and_where() {
    for (script, column, words) in [
        ("(assert (= s nowhere))", 14, "unknown symbol 'nowhere'"),
        ("(assert (= \"é\" 1))", 16, "'=' needs String as argument 2, not Int"),
        ("(assert (= s (str.substr s 1)))", 15, "takes 3 arguments, not 2"),
        ("(assert (< 0 (f s (let ((x s)) x))))", 19, "'f' needs Int as argument 2"),
        ("(assert i)", 9, "sort Bool, not Int"),
        ("(assert (p))", 10, "not a function"),
        (r#"(assert (js.test s "\u{61}b)" ""))"#, 28, "invalid pattern"),
        (r#"(assert (js.test s "a" "gx"))"#, 26, "invalid flags"),
        (r#"(assert (js.test s t ""))"#, 20, "string literal as its pattern"),
        ("(declare-const s Int)", 16, "already declared"),
        ("(assert (let ((x p) (x q)) x))", 22, "bound twice"),
        ("(assert (= s (seq.repeat s i)))", 28, "numeral"),
        ("(assert (= a ((_ extract 8 1) a)))", 18, "below the width 8"),
        ("(assert (= a ((_ repeat 8193) a)))", 18, "65536"),
        ("(declare-const v (_ BitVec 65537))", 28, "65536"),
        ("(assert ((_ at-most -1) p))", 13, "not negative"),
        ("(assert (exists ((k Int)) k))", 10, "needs a body of sort Bool"),
        ("(assert (< (div i 0.5) 1))", 19, "Real"),
        ("(declare-const v (_ FloatingPoint 8 24))", 21, "floating-point"),
        ("(declare-codatatypes () ())", 2, "codatatypes"),
        ("(assert (= s \u{201c}a\u{201d}))", 14, "straight quotes"),
        ("(assert (= s \"a))", 14, "no closing quote"),
        ("(assert (not p)", 16, "the input ends"),
    ] {
        let error = read(script);
        assert!(
            error.starts_with(&format!("line 2 column {column}: ")) && error.contains(words),
            "{script}: {error}"
        );
    }
}

#[test]
fn a_refused_command_leaves_nothing_behind() {
    let script =
        "(assert (let ((x p)) (and (! x :named n) oops \")\" |)|))) ; )\n(assert x) (assert n) (assert q)";
    let outcomes = read(script);
    assert!(outcomes.ends_with("unknown symbol 'x'; line 3 column 20: unknown symbol 'n'; q"), "{outcomes}");
}

#[test]
fn only_what_may_be_an_assertion_counts_as_lost() {
    let lost = |script: &str| {
        outcomes(ropewalk_smtlib::Source::of_bytes(script.as_bytes())).remove(0).unwrap_err().lost_assertion
    };
    for script in [
        "(assert x)",
        "(asert true)",
        "junk",
        "(block-modle)",
        "(push 1 (assert false))",
        "(echo \"open) (assert false)",
        "(define-fun-rec g () Int (+ g oops))",
        "(minimize oops)",
        "(assert-soft oops)",
    ] {
        assert!(lost(script), "{script}");
    }
    for script in [
        ")",
        "(get-value (x))",
        "(declare-const x Float32)",
        "(get-objectives oops)",
        "(define-fun asserted () Bool oops)",
        "(declare-datatypes ((L 0)) (((cons (tail L)))))",
        "(simplify assertion)",
        "(apply simplify)",
        "(chek-sat)",
        "(eval oops)",
        "(echo oops)",
        "(push oops)",
        "(pop oops)",
        "(exit oops)",
        "(reset-assertions oops)",
        "(set-option oops)",
    ] {
        assert!(!lost(script), "{script}");
    }
}

#[test]
fn a_name_whose_declaration_was_refused_stays_unusable() {
    for (declaration, usage, name) in [
        ("(declare-fun abs (Float32) Int)", "(assert (= 1 (abs 1)))", "abs"),
        ("(define-fun |abs| ((x Int)) Int oops)", "(assert (= 1 ((as abs Int) 1)))", "abs"),
        ("(declare-const re.all Float32)", "(assert (str.in_re s re.all))", "re.all"),
        ("(declare-const true Bool)", "(assert true)", "true"),
        ("(declare-const v Float32)", "(assert v)", "v"),
        (
            "(define-funs-rec ((g () Int) (abs ((x Int)) Int)) ((str.len s) oops))",
            "(assert (= (str.len s) (abs 1)))",
            "abs",
        ),
        (
            "(declare-datatypes ((L 0)) (((nil) (cons (Length Float32)))))",
            "(assert (= 1 (Length s)))",
            "Length",
        ),
        ("(declare-datatype L ((Concat (head Float32))))", "(assert (= s (Concat s s)))", "Concat"),
        ("(declare-datatypes () ((String)))", "(declare-const v String)", "String"),
        ("(define-sort String () (Seq Float32))", "(declare-const v String)", "String"),
        ("(assert (and (! p :named re.none) oops))", "(assert (str.in_re s re.none))", "re.none"),
    ] {
        let outcome = read(&format!("{declaration} {usage}"));
        assert!(
            outcome.ends_with(&format!("'{name}' cannot be used, as its declaration was refused")),
            "{outcome}"
        );
    }
    let mended = read("(declare-fun abs (Float32) Int) (declare-fun abs (Int) Bool) (assert (abs 1))");
    assert!(mended.ends_with("; (abs 1)"), "{mended}");
    assert!(read("(declare-const p Float32) (assert p)").ends_with("; p"));
}

#[test]
fn deep_and_shared_terms_read_and_print_in_linear_size() {
    let nest = |opening: &str, depth: usize| format!("{}p{}", opening.repeat(depth), ")".repeat(depth));
    let deep = nest("(not ", 100_000);
    assert!(read(&format!("(assert {deep})")) == deep);
    assert!(read(&format!("(assert {})", nest("(let ((p (not p))) ", 100_000))) == deep);
    let shared = read(&format!("(assert {})", nest("(let ((p (and p p))) ", 200)));
    assert!(shared.len() < 20_000);
    assert_eq!(read(&format!("(assert {shared})")), shared);
}
