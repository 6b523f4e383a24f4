//! Checks the languages of ECMAScript patterns against the reference matcher.

#[path = "../../js/tests/common/mod.rs"]
mod common;

use base::Budget;
use common::{Generator, codes};
use js::Pattern;
use lang::Languages;
use ropewalk_eval::ecma;

#[test]
fn languages_agree_with_the_matcher() {
    let (mut languages, budget) = (Languages::default(), &Budget::unlimited());
    let mut compared = 0;
    for seed in 0..6000 {
        let mut random =
            Generator { rng: fastrand::Rng::with_seed(seed), exotic: false, astral: seed % 2 == 0 };
        let (source, flags, whole) = (random.pattern(seed as u32 % 3), random.flags(), random.rng.bool());
        let source =
            format!("{}{source}{}", ["", "^"][random.rng.usize(..2)], ["", "$"][random.rng.usize(..2)]);
        let Ok(pattern) = Pattern::parse(&codes(&source), &codes(&flags)) else { continue };
        let Ok(language) = ecma::language(&mut languages, &pattern, whole, &Budget::of_ticks(100_000)) else {
            continue;
        };
        let simple = ecma::simple_language(&mut languages, &pattern, whole, budget).unwrap();
        let simple_subjects = ecma::simple_subjects(&mut languages, &pattern);
        for _ in 0..20 {
            let subject = random.subject(4);
            let expected =
                if whole { pattern.matches_whole(&subject, budget) } else { pattern.test(&subject, budget) };
            let found = languages.matches(language, &subject.clone().into(), budget);
            assert_eq!(found, expected, "/{source}/{flags} on {subject:?}, whole: {whole}");
            let mut holds = |language| languages.matches(language, &subject.clone().into(), budget);
            if holds(simple_subjects) == Ok(true) {
                assert_eq!(
                    holds(simple),
                    expected,
                    "/{source}/{flags} on simple {subject:?}, whole: {whole}"
                );
            }
        }
        compared += 1;
    }
    assert!(compared > 5500);
}

#[test]
fn counted_classes_agree_with_the_matcher_on_every_short_subject() {
    let (mut languages, budget) = (Languages::default(), &Budget::unlimited());
    let letters = codes("a«»😀");
    let subject =
        |number: u32| (0..number.ilog2() / 2).map(|at| letters[(number >> (2 * at)) as usize % 4]).collect();
    let subjects: Vec<Vec<u32>> =
        (0..5).flat_map(|length| 1 << (2 * length)..2 << (2 * length)).map(subject).collect();
    let counts = ["", "*", "+", "{2}", "{0,2}", "{1,2}", "{2,3}", "{2,}"];
    let loops: Vec<String> = [".", "[^😀]", "[a«]"]
        .iter()
        .flat_map(|class| counts.map(|count| format!("{class}{count}")))
        .collect();
    for first in &loops {
        for second in ["", "$", "a", "»", ".$", ".*a", "(?!.)", "(?=..)"] {
            for (start, flags) in [("", ""), ("^", ""), ("", "u"), ("^", "u")] {
                let source = format!("{start}{first}{second}");
                let pattern = Pattern::parse(&codes(&source), &codes(flags)).unwrap();
                let language = ecma::language(&mut languages, &pattern, false, budget).unwrap();
                for subject in &subjects {
                    let found = languages.matches(language, &subject.clone().into(), budget);
                    assert_eq!(found, pattern.test(subject, budget), "/{source}/{flags} on {subject:x?}");
                }
            }
        }
    }
}
