//! Certificates and models that no prover would write: the checker neither panics nor works without bound.

use fastrand::Rng;
use ropewalk_checker::axioms::Axiom;
use ropewalk_checker::{LARGEST_CERTIFICATE, ModelVerdict, Query, Script, Verdict, check_model};
use term::Sort;

use crate::mutations::{heading, verdict};
use crate::samples::DECLARATIONS;

const CONSTRUCTORS: &str = "and eq ite sum ratio le named mul div mod floor bits word empty concat window length read \
    indexof less from_code to_int from_int count member range text then union inter complement loop reach preimage select is \
    field construct depth witness like like like like";
const NUMERALS: &str = "0 0 0 1 1 1 2 3 -1 97 196607 196608 4294967295 4294967296 9223372036854775807 -9223372036854775808 \
    18446744073709551616";

/// It is satisfiable, and has few terms of each sort.
fn script() -> String {
    let formulas = r#"(str.in_re (str.replace_all x "ab" y) (re.++ ((_ re.loop 1 3) R) (re.range "a" "z")))
        (= (seq.nth (seq.rev u) i) (select (store m j 0) (ubv_to_int (bvsdiv b (bvshl c b)))))
        (forall ((z Int)) (exists ((a Real)) (< (/ r t) (* a z)))) (= k (cons d l)) (= A (set.union A B))"#;
    format!("{DECLARATIONS} (check-sat-assuming ({formulas}))")
}

fn reason(script: &str, body: &str) -> String {
    match verdict(script, &(heading(script) + body)) {
        Verdict::Rejected { reason, .. } => reason,
        Verdict::Accepted(_) => panic!("accepted"),
    }
}

/// The constructors that random arguments seldom fit. The query's first subterm is a string.
const SEED: &str = "t1 range 97 98\nt2 word 97\nt3 member @0 t1\nt4 ite t3 @0 t2\nt5 window t4 0 1\nt6 less t5 @0\n\
    t7 reach t1 t1\nt8 preimage t1 t2 t2 0\nt9 indexof t5 t2 1\n";

/// Each certificate grows by the lines that the checker takes, so that later ones are made of odd terms. A new line
/// is random, or an earlier one with a word changed.
#[test]
fn random_lines_are_refused_or_harmless() {
    let (script, mut random, mut taken) = (script(), Rng::with_seed(9), base::Set::default());
    let (heading, mut reading) = (heading(&script), Script::new(script.as_bytes(), false));
    let formulas = reading.next_query().unwrap();
    let subterms = Query::new(&reading.terms, formulas).subterms;
    let first =
        |fits: fn(Sort) -> bool| subterms.iter().position(|&term| fits(reading.terms.sort(term))).unwrap();
    let (list, array) =
        (first(|sort| matches!(sort, Sort::Datatype(_))), first(|sort| matches!(sort, Sort::Array(_))));
    let seed = format!(
        "{SEED}t10 is @{list} 1\nt11 field @{list} 1 0\nt12 construct @{list} 1 t11 @{list}\nt13 select @{array} 0\n"
    );
    let [constructors, numerals] = [CONSTRUCTORS, NUMERALS].map(|list| Vec::from_iter(list.split(' ')));
    let rules =
        Vec::from_iter(Axiom::ALL.iter().map(|axiom| axiom.name()).chain(["assert", "resolve", "linear"]));
    for _ in 0..16 {
        let mut lines = Vec::from_iter(seed.lines().map(String::from));
        for _ in 0..800 {
            let (is_term, terms) = (random.u8(..3) > 0, lines.len());
            let word = |random: &mut Rng| match random.u8(..20) {
                0..6 => numerals[random.usize(..numerals.len())].into(),
                6..13 => format!("@{}", random.usize(..=subterms.len())),
                13..19 => format!("t{}", random.usize(..=terms + 1)),
                _ => format!("-t{}", random.usize(..=terms)),
            };
            let mut words = Vec::from_iter(lines[random.usize(..terms)].split(' ').skip(1).map(String::from));
            if is_term && random.u8(..4) == 0 && words.len() > 1 {
                let at = random.usize(1..words.len());
                words[at] = word(&mut random);
            } else {
                words =
                    vec![random.choice(if is_term { &constructors } else { &rules }).unwrap().to_string()];
                words.extend(
                    (0..[0, 1, 1, 2, 2, 2, 3, 3, 4, 5][random.usize(..10)]).map(|_| word(&mut random)),
                );
            }
            let line = if is_term {
                format!("t{} {}", terms + 1, words.join(" "))
            } else {
                format!("1 {} :", words.join(" "))
            };
            let text = format!("{heading}{}\n{line}", lines.join("\n"));
            let Verdict::Rejected { reason, .. } = verdict(&script, &text) else { panic!("{text}") };
            if is_term && reason.starts_with("the last step") {
                lines.push(line);
                taken.insert(words.swap_remove(0));
            }
        }
    }
    assert_eq!(Vec::from_iter(constructors.into_iter().filter(|&name| !taken.contains(name))), [""; 0]);
}

#[test]
fn damaged_text_is_refused_or_harmless() {
    let (script, mut random) =
        (format!("{DECLARATIONS} (check-sat (> i 0) (< i 0) (= x \"é\"))"), Rng::with_seed(10));
    let mut reading = Script::new(script.as_bytes(), false);
    let formulas = reading.next_query().unwrap();
    let certificate =
        heading(&script) + "t1 sum 1 2 @1\n1 assert : @2\n2 linear 1 1 : -@2 -@3\n3 resolve 1 2 :\n";
    let model = "(model ; é\n(declare-fun |e| () U) (define-fun i () Int (- 1)) (define-fun x () String \"é\"\"\") (forall (as @a U)))";
    let marks = Vec::from_iter("()|\"; \n\r\t-@t:0179é\0".chars());
    let mut damaged = |text: &str| {
        let mut chars = Vec::from_iter(text.chars());
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..=chars.len());
            chars.splice(
                at..chars.len().min(at + random.usize(..12)),
                random.bool().then(|| marks[random.usize(..marks.len())]),
            );
        }
        String::from_iter(chars)
    };
    let satisfiable = script.replace("(< i 0)", "(< i 9)");
    for _ in 0..5000 {
        assert!(matches!(verdict(&satisfiable, &damaged(&certificate)), Verdict::Rejected { .. }));
        assert_ne!(check_model(&mut reading, &formulas, &damaged(model)), ModelVerdict::Satisfies);
    }
}

#[test]
fn depth_takes_no_stack() {
    let lines = |step: &dyn Fn(usize) -> String| {
        String::from_iter((2..=100_000).map(|at| format!("t{at} {}\n", step(at - 1))))
    };
    let (script, last) = (script(), "t100000");
    let languages = format!(
        "t1 range 97 98\n{}",
        lines(
            &|before| format!("{} t{before}", ["complement", "loop"][before % 2]) + ["", " 0 1"][before % 2]
        )
    );
    assert!(reason(&script, &format!("{languages}1 empty @0 1 {last} :\n")).contains("does not fit"));
    let texts = format!("t1 concat @0 @0\n{}", lines(&|before| format!("concat t{before} @1")));
    assert!(reason(&script, &format!("{texts}1 count {last} @0 97 :\n")).contains("does not give"));
}

#[test]
fn a_huge_certificate_is_refused_unread() {
    assert!(reason(&script(), &"\n".repeat(LARGEST_CERTIFICATE)).contains("at most"));
    assert!(reason(&script(), &format!("t1 sum {}\n", "9".repeat(1 << 17))).contains("is no term"));
    assert!(reason(&script(), &format!("t1 and{}\n", " ".repeat(1 << 25))).contains("words"));
}

/// Each of these is short beside the time or the memory that it would take without its charge.
#[test]
fn what_multiplies_is_stopped() {
    let lines = |count: usize, line: &dyn Fn(usize) -> String| {
        String::from_iter((1..=count).map(|at| line(at) + "\n"))
    };
    let each =
        |count: usize, before: &str| String::from_iter((1..=count).map(|at| format!(" {before}t{at}")));
    let (script, huge) = (script(), "7".repeat(19_000));
    let wide = lines(50_000, &|at| format!("t{at} witness @0 {at}"))
        + &format!("t50001 sum 0{}\n", each(50_000, "1 "));
    let texts = format!("t1 word{}\nt2 word{} 98\nt3 word\n", " 97".repeat(16_000), " 97".repeat(8_000));
    let singles = lines(20_000, &|at| format!("t{at} range {at} {at}"))
        + &format!("t20001 union{}\nt20002 text @0 0\n", each(20_000, ""));
    let unions = lines(20_000, &|at| format!("t{} union t20002 t{at}", 20_002 + at));
    let nest = String::from_iter((20_003..=40_002).map(|at| format!(" t{at}")));
    for body in [
        format!("{wide}t50002 mul t50001 {huge}\n"),
        format!("{wide}t50002 ratio {huge} 1\nt50003 eq t50001 t50002\n"),
        texts + &lines(1_000, &|at| format!("t{} like @3 t1 t2 t3", 3 + at)),
        format!(
            "{singles}{unions}t40003 then{nest}\nt40004 member @0 t40003\n1 substitute t40004 t20002 t20001 :\n"
        ),
        lines(100, &|at| format!("t{at} bits -{at} 16777216")),
    ] {
        assert!(reason(&script, &body).contains("more work or memory"), "{}", &body[body.len() - 50..]);
    }
    // The parts have the same long sum for their length.
    let parts =
        lines(250, &|at| format!("t{at} window @0 {at} 1")) + &format!("t251 concat{}\n", each(250, ""));
    assert!(
        reason(&script, &format!("{parts}t252 concat{}\n", " t251".repeat(300_000)))
            .starts_with("the last step")
    );
}
