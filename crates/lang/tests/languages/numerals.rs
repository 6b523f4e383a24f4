//! Nearest numerals, residues and two-sided quotients against enumeration.

use std::collections::BTreeSet;

use base::{Budget, Int, Rope};
use fastrand::Rng;
use ropewalk_lang::{CharSet, Languages, Numerals, Place, Regex};

use crate::naive::{A, B, Expr, SMALL, words};

const ZERO: u32 = '0' as u32;

/// A language over the digits 0 to 3 and a letter. It is finite without `loops`.
fn random(languages: &mut Languages, rng: &mut Rng, depth: u32, loops: bool) -> Regex {
    if depth == 0 {
        let low = rng.u32(..4);
        let ranges = [(ZERO + low, ZERO + rng.u32(low..4)), (A, A)];
        return languages.chars(CharSet::from_ranges(ranges.into_iter().take(rng.usize(1..3))));
    }
    let [a, b] = [depth - 1, rng.u32(..depth)].map(|depth| random(languages, rng, depth, loops));
    match rng.u32(..4) {
        0 if loops => languages.star(a),
        0 | 1 => languages.union(&[a, b]),
        _ => languages.concat(a, b),
    }
}

fn value(word: &[u32]) -> i64 {
    word.iter().fold(0, |value, &c| 10 * value + i64::from(c - ZERO))
}

fn place(values: impl Iterator<Item = i64>, of: i64) -> Place {
    let values: BTreeSet<i64> = values.collect();
    let [below, above] = [values.range(..of).next_back(), values.range(of..).next()];
    if above == Some(&of) {
        return Place::Member;
    }
    Place::Gap { below: below.copied().map(Int::small), above: above.copied().map(Int::small) }
}

fn matches(languages: &mut Languages, r: Regex, word: &[u32]) -> bool {
    languages.matches(r, &Rope::from(word), &Budget::unlimited()).unwrap()
}

#[test]
fn places_agree_with_the_listed_words() {
    let (budget, all) = (Budget::unlimited(), words(&[ZERO, ZERO + 1, ZERO + 2, ZERO + 3], 5));
    for seed in 0..200 {
        let (mut rng, mut languages, loops) = (Rng::with_seed(seed), Languages::default(), seed % 2 == 0);
        let r = random(&mut languages, &mut rng, 3, loops);
        let listed: Vec<&Vec<u32>> = all.iter().filter(|word| matches(&mut languages, r, word)).collect();
        let is_complete = languages.length_bounds(r).1.is_some_and(|longest| longest <= 5);
        let numerals = Numerals::of(&mut languages, r, &budget).unwrap();
        for _ in 0..40 {
            let (width, n) =
                (rng.usize(1..=5), value(&all[rng.usize(..all.len())]) / 10i64.pow(rng.u32(..5)));
            let (n, long) = (n + rng.i64(0..2), listed.iter().filter(|word| word.len() >= width));
            let exact = long.clone().filter(|word| word.len() == width).map(|word| value(word));
            assert_eq!(numerals.place_at_width(&n.into(), width, &budget), Ok(place(exact, n)), "{seed}");
            let found = [
                numerals.place(&n.into(), &budget),
                numerals.place_of_prefix(&n.into(), width, &budget),
                numerals.place_of_suffix(&n.into(), width, &budget),
            ];
            let known: [Vec<i64>; 3] = [
                listed.iter().map(|word| value(word)).collect(),
                long.clone().map(|word| value(&word[..width])).collect(),
                long.map(|word| value(&word[word.len() - width..])).collect(),
            ];
            for (found, known) in found.into_iter().map(Result::unwrap).zip(known) {
                if is_complete {
                    assert_eq!(found, place(known.into_iter(), n), "{seed}");
                } else if let Place::Gap { below, above } = found {
                    let is_outside = |v: &i64| {
                        below.as_ref().is_some_and(|b| b >= v) || above.as_ref().is_some_and(|a| a <= v)
                    };
                    assert!(known.iter().all(is_outside), "{seed}");
                }
            }
        }
    }
}

#[test]
fn the_next_numeral_may_be_far_longer() {
    let (mut languages, budget) = (Languages::default(), Budget::unlimited());
    let block = languages.word(&base::chars("0120000"));
    let blocks = languages.star(block);
    let found = Numerals::of(&mut languages, blocks, &budget).unwrap().place(&Int::small(120_001), &budget);
    assert_eq!(
        found,
        Ok(Place::Gap { below: Some(Int::small(120_000)), above: Some(Int::small(1_200_000_120_000)) })
    );
}

#[test]
fn residue_classes_hold_the_right_words() {
    let (mut languages, digits) = (Languages::default(), Vec::from_iter(ZERO..ZERO + 10));
    for (residue, modulus) in [(0, 2), (3, 7), (8, 12), (41, 100)] {
        let class = Numerals::residue_class(&mut languages, residue, modulus);
        for word in words(&digits, 3) {
            assert_eq!(matches(&mut languages, class, &word), value(&word) as usize % modulus == residue);
        }
    }
}

#[test]
fn a_two_sided_quotient_holds_the_words_that_fit_in() {
    let budget = Budget::unlimited();
    for seed in 0..300 {
        let (mut rng, mut languages) = (Rng::with_seed(seed), Languages::default());
        let [r, front, back] =
            [3, 1, 1].map(|depth| Expr::random(&mut rng, depth, SMALL).build(&mut languages));
        let middle = languages.between(r, front, back, &budget).unwrap();
        for word in words(&[A, B], 3) {
            let alone = languages.word(&word);
            let framed = languages.concat_all(&[front, alone, back]);
            let both = languages.inter(&[r, framed]);
            let fits = languages.witness(both, &budget).unwrap().is_some();
            assert_eq!(matches(&mut languages, middle, &word), fits, "{seed}");
        }
    }
}

#[test]
fn the_common_residue_is_that_of_the_listed_words() {
    let (budget, all) = (Budget::unlimited(), words(&[ZERO, ZERO + 1, ZERO + 2, ZERO + 3], 5));
    for seed in 0..200 {
        let (mut rng, mut languages) = (Rng::with_seed(seed), Languages::default());
        let r = random(&mut languages, &mut rng, 3, seed % 2 == 0);
        let listed = all.iter().filter(|word| matches(&mut languages, r, word));
        let values = Vec::from_iter(listed.map(|word| Int::small(value(word))));
        let common = Numerals::of(&mut languages, r, &budget).unwrap().common_residue(&budget).unwrap();
        let holds = |(residue, modulus): &(Int, Int)| {
            values.iter().all(|value| value.rem_euclid(modulus) == *residue)
        };
        assert!(common.as_ref().is_none_or(holds), "{seed}");
        if languages.length_bounds(r).1.is_some_and(|longest| longest <= 5) {
            let step = values.iter().fold(Int::ZERO, |step, value| step.gcd(&(value - &values[0])));
            assert_eq!(common.map(|class| class.1), (step > 1).then_some(step), "{seed}");
        }
    }
}
