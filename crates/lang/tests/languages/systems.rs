//! Random systems against the enumeration of all short solutions.

use base::{Budget, Int, Map, Set, Stop};
use fastrand::Rng;
use ropewalk_lang::{Condition, Item, Languages, Membership, Piece, System, Test};

use crate::naive::{A, B, Expr, OTHER, SMALL, seeds, spelled, words};

const PIECES: usize = 3;
const LONGEST: usize = 2;

fn random_system(rng: &mut Rng, store: &mut Languages) -> (System, Vec<Expr>) {
    let exprs: Vec<Expr> = (0..rng.usize(1..4))
        .map(|_| {
            let expr = Expr::random(rng, 3, SMALL);
            if rng.bool() { Expr::Loop(expr.into(), 0, None) } else { expr }
        })
        .collect();
    let mut membership = |expr: &Expr| {
        let count = rng.usize(..5);
        let mut item = |_| {
            if rng.usize(..5) == 0 {
                Item::Word(vec![rng.u32(A..=B)].into())
            } else {
                Item::Piece(rng.usize(..PIECES))
            }
        };
        Membership { items: (0..count).map(&mut item).collect(), language: expr.build(store) }
    };
    let memberships = exprs.iter().map(&mut membership).collect();
    let pieces = (0..PIECES).map(|_| Piece { length: Int::ONE, is_character: rng.usize(..5) == 0 }).collect();
    (System { memberships, pieces }, exprs)
}

fn text(membership: &Membership, values: &[Vec<u32>]) -> Vec<u32> {
    let item = |item: &Item| match item {
        Item::Piece(piece) => values[*piece].clone(),
        Item::Word(word) => spelled(word),
    };
    membership.items.iter().flat_map(item).collect()
}

/// `observed` holds the code of each character piece, and the length of each other one.
fn holds(condition: &Condition, system: &System, observed: &[usize]) -> bool {
    let mut truths: Vec<bool> = Vec::new();
    for edges in &condition.nodes {
        let passes = |piece: usize, test: &Test| match test {
            Test::Length(set) => {
                set.contains(&if system.pieces[piece].is_character { 1 } else { observed[piece] }.into())
            }
            Test::Code(set) => set.contains(observed[piece] as u32),
        };
        truths.push(
            edges.iter().any(|edge| {
                passes(edge.piece, &edge.test) && edge.target.is_none_or(|target| truths[target])
            }),
        );
    }
    truths.last() == Some(&true)
}

#[test]
fn solutions_and_conditions_agree_with_enumeration() -> Result<(), Stop> {
    let (budget, words) = (Budget::unlimited(), words(&[A, B, OTHER], LONGEST));
    let mut outcomes = Set::default();
    for (seed, mut rng) in seeds(600) {
        let store = &mut Languages::default();
        let (mut system, exprs) = random_system(&mut rng, store);
        let mut known = Map::default();
        let mut satisfies = |system: &System, values: &[Vec<u32>]| {
            system.memberships.iter().enumerate().all(|(index, membership)| {
                *known
                    .entry((index, text(membership, values)))
                    .or_insert_with_key(|key| exprs[index].accepts(&key.1))
            })
        };
        let (mut by_observation, mut by_lengths) = (Map::default(), Map::default());
        for number in 0..words.len().pow(PIECES as u32) {
            let values = [0, 1, 2].map(|piece| words[number / words.len().pow(piece) % words.len()].clone());
            let observe = |(value, piece): (&Vec<u32>, &Piece)| match value[..] {
                [c] if piece.is_character => Some(c as usize),
                _ => (!piece.is_character).then_some(value.len()),
            };
            if let Some(observed) = values.iter().zip(&system.pieces).map(observe).collect::<Option<Vec<_>>>()
            {
                let solves = satisfies(&system, &values);
                *by_observation.entry(observed).or_insert(false) |= solves;
                *by_lengths.entry(values.map(|value| value.len())).or_insert(false) |= solves;
            }
        }
        let bound = rng.usize(..=LONGEST);
        let exact = Budget::of_ticks(1_000_000);
        let (Ok(exact), Ok(bounded)) =
            (system.condition(store, &exact), system.condition_up_to(store, bound, &exact))
        else {
            continue;
        };
        for (observed, &solvable) in &by_observation {
            assert_eq!(holds(&exact, &system, observed), solvable, "seed {seed} at {observed:?}");
            if solvable
                || observed.iter().zip(&system.pieces).all(|(&n, piece)| piece.is_character || n <= bound)
            {
                assert_eq!(holds(&bounded, &system, observed), solvable, "seed {seed} at {observed:?}");
            }
            outcomes.insert(solvable);
        }
        let mut cases: Vec<_> = by_lengths.into_iter().collect();
        if system.pieces.iter().all(|piece| !piece.is_character) {
            let lengths = [rng.usize(..6), rng.usize(65..70), rng.usize(..6)];
            cases.push((lengths, holds(&exact, &system, &lengths)));
        }
        for (lengths, solvable) in cases {
            system.pieces.iter_mut().zip(lengths).for_each(|(piece, length)| piece.length = length.into());
            let solution = system.solve(store, &budget)?;
            assert_eq!(solution.is_some(), solvable, "seed {seed} at {lengths:?}");
            if let Some(values) = solution.map(|values| values.iter().map(spelled).collect::<Vec<_>>()) {
                assert!(values.iter().map(Vec::len).eq(lengths), "seed {seed}");
                for membership in &system.memberships {
                    assert!(
                        store.matches(membership.language, &text(membership, &values).into(), &budget)?,
                        "seed {seed}"
                    );
                }
            }
        }
    }
    assert_eq!(outcomes.len(), 2);
    Ok(())
}
