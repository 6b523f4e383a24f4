//! Random expressions against the naive matcher, and shortcuts against the long way round.

use base::{Budget, Int, Rope, Stop};
use fastrand::Rng;
use ropewalk_lang::{CharSet, Languages, Regex};

use crate::naive::{A, B, Expr, MARKER, OTHER, SMALL, Style, seeds, spelled, words};

fn accepts_by_transitions(store: &mut Languages, r: Regex, word: &[u32]) -> Result<bool, Stop> {
    let Some((&c, rest)) = word.split_first() else { return Ok(store.nullable(r)) };
    for (set, target) in store.transitions(r, &Budget::unlimited())?.iter() {
        if set.contains(c) && accepts_by_transitions(store, *target, rest)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn accepts_by_steps(store: &mut Languages, r: Regex, word: &[u32], budget: &Budget) -> Result<bool, Stop> {
    let end = word.iter().try_fold(r, |state, &c| store.step(state, c, budget))?;
    Ok(store.nullable(end))
}

#[test]
fn character_sets_are_sets() {
    for (_, mut rng) in seeds(300) {
        let mut random = || CharSet::from_ranges((0..rng.usize(..5)).map(|_| (rng.u32(..20), rng.u32(..20))));
        let (a, b) = (random(), random());
        for c in 0..21 {
            let (x, y) = (a.contains(c), b.contains(c));
            let sets = [a.union(&b), a.intersect(&b), a.minus(&b), a.complement()];
            assert_eq!(sets.map(|set| set.contains(c)), [x || y, x && y, x && !y, !x]);
        }
        assert_eq!(a.minus(&b).union(&a.intersect(&b)), a);
        assert_eq!(a.count(), (0..21).filter(|&c| a.contains(c)).count() as u64);
    }
    assert_eq!(
        [CharSet::all(), CharSet::range(0, 96), CharSet::empty()].map(|set| set.pick()),
        [Some(97), Some(48), None]
    );
}

#[test]
fn every_way_to_match_agrees_with_the_definition() -> Result<(), Stop> {
    let (budget, words) = (Budget::unlimited(), words(&[A, B, OTHER, MARKER], 4));
    for (seed, mut rng) in seeds(1000) {
        let store = &mut Languages::default();
        let expr = Expr::random(&mut rng, 4, Style { markers: seed % 3 == 0, ..SMALL });
        let r = expr.build(store);
        let (reversed, alphabet, (min, max)) = (store.reverse(r), store.alphabet(r), store.length_bounds(r));
        for word in &words {
            let (front, back) = word.split_at(rng.usize(..=word.len()));
            let (after, before) =
                (store.after(r, &front.into(), &budget)?, store.before(r, &back.into(), &budget)?);
            let mirror: Vec<u32> = word.iter().rev().copied().collect();
            let verdicts = [
                store.matches(r, &word[..].into(), &budget)?,
                accepts_by_transitions(store, r, word)?,
                accepts_by_steps(store, reversed, &mirror, &budget)?,
                accepts_by_transitions(store, after, back)?,
                accepts_by_steps(store, before, front, &budget)?,
            ];
            assert_eq!(verdicts, [expr.accepts(word); 5], "{expr:?} on {word:?}");
            if verdicts[0] {
                let length = Int::from(word.len());
                assert!(min <= length && max.as_ref().is_none_or(|max| length <= *max), "{expr:?}");
                assert!(word.iter().all(|&c| alphabet.contains(c)), "{expr:?}");
                assert!(store.as_word(r).is_none_or(|only| only == *word), "{expr:?}");
            }
        }
    }
    Ok(())
}

#[test]
fn witnesses_and_lengths_agree_with_enumeration() -> Result<(), Stop> {
    let (budget, words) = (Budget::unlimited(), words(&[A, B, OTHER], 4));
    for (_, mut rng) in seeds(1000) {
        let store = &mut Languages::default();
        let expr = Expr::random(&mut rng, 4, SMALL);
        let r = expr.build(store);
        let (witness, lengths) = (store.witness(r, &budget)?, store.lengths(r, &budget)?);
        assert_eq!(witness.is_none(), lengths.is_empty(), "{expr:?}");
        assert!(witness.is_none_or(|word| word.len() > 100 || expr.accepts(&spelled(&word))), "{expr:?}");
        for length in (0..12).chain([rng.usize(65..80)]) {
            let word = store.witness_of_length(r, &length.into(), &budget)?.as_ref().map(spelled);
            assert_eq!(word.is_some(), lengths.contains(&length.into()), "{expr:?} at {length}");
            match word {
                Some(word) => assert!(word.len() == length && expr.accepts(&word), "{expr:?} at {length}"),
                None => {
                    assert!(!words.iter().any(|word| word.len() == length && expr.accepts(word)), "{expr:?}")
                }
            }
        }
    }
    Ok(())
}

#[test]
fn equivalence_agrees_with_enumeration() -> Result<(), Stop> {
    let (budget, words) = (Budget::unlimited(), words(&[A, B, OTHER, MARKER], 4));
    for (seed, mut rng) in seeds(500) {
        let store = &mut Languages::default();
        let [a, b] = [0; 2].map(|_| Expr::random(&mut rng, 3, Style { markers: seed % 2 == 0, ..SMALL }));
        let (x, y) = (a.build(store), b.build(store));
        if store.equivalent(x, y, &budget)? {
            assert!(words.iter().all(|word| a.accepts(word) == b.accepts(word)), "{a:?} and {b:?}");
        }
        // (xy)*x and x(yx)* are equal, and are not written alike.
        let (xy, yx) = (store.concat(x, y), store.concat(y, x));
        let (xys, yxs) = (store.star(xy), store.star(yx));
        let (left, right) = (store.concat(xys, x), store.concat(x, yxs));
        let verdict = Budget::of_ticks(200_000);
        assert_ne!(store.equivalent(left, right, &verdict), Ok(false), "{a:?} and {b:?}");
    }
    Ok(())
}

fn random_rope(rng: &mut Rng) -> Rope {
    let mut part = || {
        let word: Vec<u32> = (0..rng.usize(1..4)).map(|_| [A, A, B][rng.usize(..3)]).collect();
        Rope::from(word).repeat(&[0, 1, rng.i64(100..500)][rng.usize(..3)].into())
    };
    Rope::concat([part(), part(), part()]).repeat(&[1, 1, 1, 5][rng.usize(..4)].into())
}

/// Runs `check` with a budget, and demands that most cases finish within it.
fn mostly_finishes(cases: u64, check: impl Fn(&mut Rng, &Budget) -> Result<(), Stop>) {
    let outcomes: Vec<bool> =
        seeds(cases).map(|(_, mut rng)| check(&mut rng, &Budget::of_ticks(300_000)).is_ok()).collect();
    assert!(outcomes.iter().filter(|&&finished| finished).count() * 10 > outcomes.len() * 7);
}

#[test]
fn jumping_counters_agrees_with_stepping() {
    mostly_finishes(1500, |rng, budget| {
        let store = &mut Languages::default();
        let style = Style { markers: false, count: 600 };
        let counted = Expr::Loop(
            Expr::random(rng, 1, SMALL).into(),
            [0, 300][rng.usize(..2)],
            Some(rng.usize(300..500)),
        );
        let tail = Expr::Concat(counted.into(), Expr::random(rng, 1, style).into());
        let expr = if rng.bool() {
            Expr::random(rng, 3, style)
        } else {
            Expr::Concat(Expr::random(rng, 1, SMALL).into(), tail.into())
        };
        let (r, rope) = (expr.build(store), random_rope(rng));
        let jumped = store.after(r, &rope, budget)?;
        let stepped = spelled(&rope).iter().try_fold(r, |state, &c| store.step(state, c, budget))?;
        assert_eq!(store.matches(r, &rope, budget)?, store.nullable(stepped), "{expr:?} on {rope:?}");
        assert_eq!(
            store.lengths(jumped, budget)?.least(),
            store.lengths(stepped, budget)?.least(),
            "{expr:?} on {rope:?}"
        );
        assert!(store.equivalent(jumped, stepped, budget)?, "{expr:?} on {rope:?}");
        Ok(())
    });
}

#[test]
fn arithmetic_on_lengths_agrees_with_the_automaton() {
    mostly_finishes(400, |rng, budget| {
        let store = &mut Languages::default();
        let expr = Expr::random(rng, 3, Style { markers: false, count: 700 });
        let r = expr.build(store);
        let lengths = store.lengths(r, budget)?;
        let (relaxed, (min, max)) = (store.without_counters(r), store.length_bounds(r));
        let relaxed = store.lengths(relaxed, budget)?.within(&min, max.as_ref());
        let mut layer = vec![r];
        for length in (0..1500).map(Int::small) {
            let expected = layer.iter().any(|&state| store.nullable(state));
            assert_eq!(
                [lengths.contains(&length), relaxed.contains(&length)],
                [expected; 2],
                "{expr:?} at {length}"
            );
            if expected && rng.usize(..400) == 0 {
                let word = store.witness_of_length(r, &length, budget)?.expect("the length is attained");
                assert!(
                    word.len() == length && accepts_by_steps(store, r, &spelled(&word), budget)?,
                    "{expr:?} at {length}"
                );
            }
            for state in std::mem::take(&mut layer) {
                budget.charge(1)?;
                layer.extend(store.transitions(state, budget)?.iter().map(|edge| edge.1));
            }
            layer.sort_unstable();
            layer.dedup();
        }
        match store.witness(r, budget)? {
            Some(word) => assert!(store.matches(r, &word, budget)?, "{expr:?}"),
            None => assert!(lengths.is_empty(), "{expr:?}"),
        }
        Ok(())
    });
}
