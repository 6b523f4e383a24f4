//! Seeded problems, checked against enumeration or a planted solution.

use arith::Unknown;
use base::{Budget, Int, Lit, Stop};
use fastrand::Rng;

use crate::driver::Driver;

pub fn random_sum(rng: &mut Rng, unknowns: &[Unknown], largest: i64) -> Vec<(i64, Unknown)> {
    let mut chosen = unknowns.to_vec();
    rng.shuffle(&mut chosen);
    chosen.truncate(rng.usize(1..=4));
    chosen
        .into_iter()
        .map(|unknown| (rng.i64(1..=largest) * if rng.bool() { 1 } else { -1 }, unknown))
        .collect()
}

pub fn points(dimension: usize, radius: i64) -> Vec<Vec<i64>> {
    (0..dimension).fold(vec![Vec::new()], |points, _| {
        points
            .iter()
            .flat_map(|point| (-radius..=radius).map(|value| [&point[..], &[value]].concat()))
            .collect()
    })
}

fn at(point: &[i64]) -> impl Fn(Unknown) -> Int {
    |unknown| point[unknown.index()].into()
}

/// Solves in slices so short that the search is cut off and resumed everywhere.
pub fn solve_in_slices(driver: &mut Driver, assumptions: &[Lit]) -> bool {
    for ticks in (0..200).map(|round| 1.1_f64.powi(round) as u64) {
        match driver.solve(assumptions, &Budget::of_ticks(ticks)) {
            Err(Stop::Effort) => {}
            answer => return answer.unwrap(),
        }
    }
    panic!("the search does not end");
}

/// Grows a problem between searches. Every verdict and explanation is checked on a box, which holds all
/// solutions if the problem is `boxed`.
fn grow_and_check(seed: u64, boxed: bool) -> (usize, usize) {
    let mut rng = Rng::with_seed(seed);
    let (dimension, radius) = [(2, 9), (3, 4), (4, 2)][rng.usize(..3)];
    let largest = [1, 3, 9, 40][rng.usize(..4)];
    let mut driver = Driver::default();
    let limit = boxed.then_some(i128::from(radius));
    let unknowns: Vec<_> = (0..dimension).map(|_| driver.unknown(limit.map(|limit| -limit), limit)).collect();
    let points = points(dimension, radius);
    let (mut atoms, mut verdicts) = (Vec::new(), (0, 0));
    for _ in 0..8 {
        let mut clause = Vec::new();
        for _ in 0..rng.usize(1..=3) {
            let (sum, bound) =
                (random_sum(&mut rng, &unknowns, largest), rng.i64(-3 * largest..=3 * largest));
            clause.push(driver.at_most(&sum, bound));
            atoms.push([driver.at_most(&sum, bound), driver.at_least(&sum, bound - rng.i64(0..3))]);
        }
        driver.require(&clause);
        let assumptions: Vec<Lit> =
            (0..rng.usize(..4)).flat_map(|_| atoms[rng.usize(..atoms.len())]).collect();
        let found = if seed.is_multiple_of(3) {
            solve_in_slices(&mut driver, &assumptions)
        } else {
            driver
                .solve(&assumptions, &Budget::of_ticks(20_000_000))
                .unwrap_or_else(|_| panic!("seed {seed}"))
        };
        if found {
            verdicts.0 += 1;
        } else {
            verdicts.1 += 1;
            assert!(!points.iter().any(|point| driver.satisfied_by(&assumptions, &at(point))), "seed {seed}");
        }
    }
    for claim in &driver.theory.claims {
        let refuted = points.iter().any(|point| claim.iter().all(|&lit| driver.holds(lit, &at(point))));
        assert!(!refuted, "seed {seed}");
    }
    verdicts
}

#[test]
fn agrees_with_enumeration() {
    for boxed in [true, false] {
        let verdicts: Vec<_> = (0..1200).map(|seed| grow_and_check(seed, boxed)).collect();
        assert!(verdicts.iter().map(|counts| counts.0).sum::<usize>() > 1000);
        assert!(verdicts.iter().map(|counts| counts.1).sum::<usize>() > 1000);
    }
}

/// Narrow ranges around a hidden point leave few solutions, far from where the search starts.
#[test]
fn finds_planted_solutions() {
    for seed in 0..600 {
        let mut rng = Rng::with_seed(seed);
        let mut driver = Driver::default();
        let point: Vec<i64> = (0..rng.usize(3..10)).map(|_| rng.i64(0..100_000)).collect();
        let unknowns: Vec<_> = point.iter().map(|_| driver.unknown(rng.bool().then_some(0), None)).collect();
        let largest = [2, 10, 1000][rng.usize(..3)];
        for _ in 0..rng.usize(2..=point.len()) {
            let sum = random_sum(&mut rng, &unknowns, largest);
            let value: i64 = sum.iter().map(|(factor, unknown)| factor * point[unknown.index()]).sum();
            let width = [0, 1, largest][rng.usize(..3)];
            driver.between(value - rng.i64(0..=width), &sum, value + rng.i64(0..=width));
        }
        assert_eq!(driver.solve(&[], &Budget::of_ticks(5_000_000)), Ok(true), "seed {seed}");
    }
}

/// Too many dimensions for basis reduction, so that splits and cuts are handed to the caller.
#[test]
fn finds_planted_solutions_of_knapsacks() {
    let mut handed_over = 0;
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let mut driver = Driver::default();
        let point: Vec<i64> = (0..40).map(|_| rng.i64(0..2)).collect();
        let unknowns: Vec<_> = point.iter().map(|_| driver.unknown(Some(0), Some(1))).collect();
        for _ in 0..3 {
            let sum: Vec<_> = unknowns.iter().map(|&unknown| (rng.i64(1..20), unknown)).collect();
            let value: i64 = sum.iter().map(|(factor, unknown)| factor * point[unknown.index()]).sum();
            driver.between(value, &sum, value + 1);
        }
        let budget = Budget::of_ticks(50_000_000);
        assert_eq!(driver.solve(&[], &budget), Ok(true), "seed {seed}");
        for claim in &driver.theory.claims {
            assert!(!claim.iter().all(|&lit| driver.holds(lit, &at(&point))), "seed {seed}");
        }
        let statistics = driver.theory.arith.statistics();
        handed_over +=
            statistics.iter().filter(|&&(name, count)| name == "arith.splits" && count > 0).count();
    }
    assert!(handed_over > 0);
}
