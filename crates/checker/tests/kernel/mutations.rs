//! The prover's certificates are verified, and what is made of them by a small change is not.

use base::Budget;
use fastrand::Rng;
use ropewalk_checker::{HEADER, Query, Script, Verdict, check};

use crate::samples::DECLARATIONS;

/// Contradictory formulas, a part of their text, and what makes them satisfiable in its place.
const QUERIES: [(&str, &str, &str); 14] = [
    ("(or p q) (or (not p) q) (or p (not q)) (or (not p) (not q))", "(or p q)", "(or p true)"),
    ("(= (f i) 1) (= (f j) 2) (<= i j) (<= j i)", "(<= j i)", "(<= j 7)"),
    ("(< (* 2 i) (+ (* 2 j) 2)) (> (* 3 i) (* 3 j))", "j) 2)", "j) 4)"),
    ("(< r t) (< (* 2.0 t) (+ r 1.0)) (>= r 1.0)", "(>= r 1.0)", "(>= r 0.5)"),
    ("(= (mod i 4) 3) (= (mod i 2) 0)", "4) 3", "4) 2"),
    (r#"(= (str.++ x "ab") (str.++ y "cb"))"#, "cb", "ab"),
    (r#"(str.prefixof "ab" x) (= (str.at x 1) "c")"#, "x 1", "x 2"),
    (r#"(str.contains x "ab") (not (str.contains (str.++ y x) "b"))"#, r#"x) "b""#, r#"x) "c""#),
    (
        r#"(str.in_re x (re.+ (re.range "a" "c"))) (str.in_re x (re.++ re.all (str.to_re "d")))"#,
        r#""c""#,
        r#""e""#,
    ),
    (r#"(str.in_re x (re.* (str.to_re "ab"))) (= (str.len x) 5)"#, "5", "6"),
    ("(= (str.to_int x) 100) (< (str.len x) 3)", "3", "4"),
    ("(bvult (bvadd b #b001) b) (distinct b #b111)", "#b111", "#b110"),
    ("(= n (store m i 1)) (= (select n j) 2) (= i j)", "j) 2", "j) 1"),
    ("(= k (cons d l)) (= l (cons e k))", "(cons e k)", "(cons e nil)"),
];

fn script(formulas: &str) -> String {
    format!("{DECLARATIONS} (check-sat-assuming ({formulas}))")
}

fn with_query<T>(script: &str, work: impl FnOnce(&Query) -> T) -> T {
    let mut script = Script::new(script.as_bytes(), false);
    let formulas = script.next_query().unwrap();
    work(&Query::new(&script.terms, formulas))
}

/// The first two lines of any certificate for the script.
pub fn heading(script: &str) -> String {
    format!("{HEADER}\nquery 1 {:016x}\n", with_query(script, |query| query.digest()))
}

pub fn verdict(script: &str, certificate: &str) -> Verdict {
    check(&mut Script::new(script.as_bytes(), false), certificate)
}

fn is_rejected(script: &str, heading: &str, lines: &[Vec<String>]) -> bool {
    let body = String::from_iter(lines.iter().map(|words| words.join(" ") + "\n"));
    matches!(verdict(script, &format!("{heading}{body}")), Verdict::Rejected { .. })
}

/// The words of each line after the heading.
fn proof(script: &str) -> Vec<Vec<String>> {
    let text = with_query(script, |query| prover::certify(query, 1, &Budget::unlimited()));
    assert!(
        matches!(verdict(script, &text), Verdict::Accepted(trusted) if trusted.is_empty()),
        "{script}\n{text}"
    );
    text.lines().skip(2).map(|line| line.split(' ').map(String::from).collect()).collect()
}

fn is_step(words: &[String]) -> bool {
    !words[0].starts_with('t')
}

#[test]
fn a_step_that_is_changed_dropped_or_moved_is_rejected() {
    for (formulas, ..) in QUERIES {
        let script = script(formulas);
        let (lines, heading) = (proof(&script), heading(&script));
        let assert_rejected = |what: &str, at: usize, change: &dyn Fn(&mut Vec<Vec<String>>)| {
            let mut changed = lines.clone();
            change(&mut changed);
            assert!(is_rejected(&script, &heading, &changed), "{formulas}: {what} {:?}", lines[at]);
        };
        for (at, words) in lines.iter().enumerate().filter(|line| is_step(line.1)) {
            assert_rejected("dropped", at, &|lines| _ = lines.remove(at));
            assert_rejected("repeated", at, &|lines| lines.insert(at, words.clone()));
            assert_rejected("cut off at", at, &|lines| lines.truncate(at));
            // With the numbers put right, a step comes before its last premise.
            if let Some(premise) = words
                .iter()
                .skip(2)
                .take_while(|_| words[1] == "resolve")
                .map_while(|word| word.parse::<usize>().ok())
                .max()
            {
                let other = lines.iter().position(|line| line[0] == premise.to_string()).unwrap();
                assert_rejected("moved", at, &|lines| {
                    lines.swap(at, other);
                    (lines[at][0], lines[other][0]) = (words[0].clone(), premise.to_string());
                });
            }
            let colon = words.iter().position(|word| word == ":").unwrap();
            for (place, literal) in words.iter().enumerate().skip(colon + 1) {
                let negation = literal.strip_prefix('-').map_or_else(|| format!("-{literal}"), String::from);
                assert_rejected("negated in", at, &|lines| lines[at][place].clone_from(&negation));
                if words[1] != "resolve" {
                    assert_rejected("shortened", at, &|lines| _ = lines[at].remove(place));
                }
            }
        }
    }
}

#[test]
fn nothing_near_a_certificate_refutes_a_satisfiable_query() {
    let mut random = Rng::with_seed(8);
    for (formulas, part, replacement) in QUERIES {
        let (refuted, satisfiable) = (script(formulas), script(&formulas.replacen(part, replacement, 1)));
        let (lines, corrected) = (proof(&refuted), heading(&satisfiable));
        assert!(is_rejected(&satisfiable, &heading(&refuted), &lines), "{formulas}");
        assert!(is_rejected(&satisfiable, &corrected, &lines), "{formulas}");
        let words = lines.concat();
        for _ in 0..600 {
            let mut changed = lines.clone();
            for _ in 0..random.usize(1..3) {
                let line = &mut changed[random.usize(..lines.len())];
                let (at, word) =
                    (random.usize(1..line.len().max(2)), words[random.usize(..words.len())].clone());
                match random.u8(..4) {
                    0 => line.insert(at, word),
                    _ if at == line.len() => {}
                    1 => _ = line.remove(at),
                    _ => line[at] = word,
                }
            }
            assert!(is_rejected(&satisfiable, &corrected, &changed), "{formulas}: {changed:?}");
        }
    }
}

#[test]
fn certificates_are_checked_as_a_script_is_read() {
    let text =
        "(declare-const p Bool) (assert p) (check-sat (not p)) (check-sat) (check-sat (not p) (not p))";
    let mut proving = Script::new(text.as_bytes(), false);
    let mut prove = |number| {
        let formulas = proving.next_query().unwrap();
        let query = Query::new(&proving.terms, formulas);
        (number != 2).then(|| prover::certify(&query, number, &Budget::unlimited()))
    };
    let ([Some(first), None, Some(third)], script) =
        ([1, 2, 3].map(&mut prove), &mut Script::new(text.as_bytes(), false))
    else {
        panic!()
    };
    assert!(matches!(check(script, &first), Verdict::Accepted(_)));
    assert!(matches!(check(script, &third), Verdict::Accepted(_)));
    assert!(matches!(check(script, &first), Verdict::Rejected { line: 2, .. }));
}
