//! Checks the languages of ECMAScript patterns against the reference matcher.

#[path = "../../js/tests/common/mod.rs"]
mod common;

use base::{Budget, chars};
use common::Generator;
use js::Pattern;
use lang::Languages;
use ropewalk_eval::ecma;

#[test]
fn languages_agree_with_the_matcher() {
    let (mut languages, budget) = (Languages::default(), &Budget::unlimited());
    let mut compared = 0;
    for seed in 0..3000 {
        let mut random = Generator { rng: fastrand::Rng::with_seed(seed), exotic: false };
        let (source, flags, whole) = (random.pattern(seed as u32 % 3), random.flags(), random.rng.bool());
        let source =
            format!("{}{source}{}", ["", "^"][random.rng.usize(..2)], ["", "$"][random.rng.usize(..2)]);
        let pattern = Pattern::parse(&chars(&source), &chars(&flags)).unwrap();
        let Ok(language) = ecma::language(&mut languages, &pattern, whole, &Budget::of_ticks(100_000)) else {
            continue;
        };
        for _ in 0..12 {
            let subject = chars(&random.subject(4));
            let expected =
                if whole { pattern.matches_whole(&subject, budget) } else { pattern.test(&subject, budget) };
            let found = languages.matches(language, &subject.clone().into(), budget);
            assert_eq!(found, expected, "/{source}/{flags} on {subject:?}, whole: {whole}");
        }
        compared += 1;
    }
    assert!(compared > 2900);
}
