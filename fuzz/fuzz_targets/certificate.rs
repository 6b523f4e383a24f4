//! Any text as the steps of a certificate, and as a model: no panic, no hang, and no wrong answer is verified.
#![no_main]

use checker::{HEADER, ModelVerdict, Query, Script, Verdict, check, check_model};

/// The first query is satisfiable, and the second is not.
const SCRIPT: &str = r#"
    (declare-const x String) (declare-const y String) (declare-const i Int) (declare-const r Real)
    (declare-const b (_ BitVec 3)) (declare-const u (Seq Int)) (declare-const m (Array Int Int))
    (declare-datatype List ((nil) (cons (head Int) (tail List)))) (declare-const k List)
    (assert (str.in_re (str.replace_all x "ab" y) (re.+ (re.range "a" "z"))))
    (assert (= (seq.nth u i) (select (store m i 0) (ubv_to_int (bvshl b b))) (head k)))
    (assert (forall ((p Bool)) (or p (< r (* r i)))))
    (check-sat)
    (check-sat-assuming ((< (str.len x) (- (abs i)))))"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut script = Script::new(SCRIPT.as_bytes(), false);
    let formulas = script.next_query().unwrap();
    let digest = Query::new(&script.terms, formulas).digest();
    let certificate = format!("{HEADER}\nquery 1 {digest:016x}\n{text}");
    let verdict = check(&mut Script::new(SCRIPT.as_bytes(), false), &certificate);
    assert!(!matches!(verdict, Verdict::Accepted(trusted) if trusted.is_empty()));
    let formulas = script.next_query().unwrap();
    assert_ne!(check_model(&mut script, &formulas, text), ModelVerdict::Satisfies);
});
