//! Real and mixed problems: seeded ones against elimination, and families that must be easy.

use arith::{Arith, Inequality, Unknown};
use base::{Budget, Int, Lit, Ratio, Var};
use fastrand::Rng;

use crate::driver::{Driver, terms};
use crate::elimination::is_feasible;
use crate::random::{points, random_sum, solve_in_slices};

fn solve(driver: &mut Driver, ticks: u64) -> bool {
    driver.solve(&[], &Budget::of_ticks(ticks)).unwrap()
}

/// The floor of `(sum + constant) / divisor`.
fn floor(driver: &mut Driver, sum: &[(i64, Unknown)], constant: i64, divisor: i64) -> Unknown {
    let floor = driver.unknown(None, None);
    let rest = [sum, &[(-divisor, floor)]].concat();
    for lit in [driver.at_least(&rest, -constant), !driver.at_least(&rest, divisor - constant)] {
        driver.require(&[lit]);
    }
    floor
}

/// Grows a problem between searches. Every model is checked, and every refutation and explanation is checked for
/// all reals and a box of integers, which holds all their values if the problem is `boxed`.
fn grow_and_check(seed: u64, (integers, reals): (usize, usize), boxed: bool) -> [usize; 2] {
    let mut rng = Rng::with_seed(seed);
    let largest = [1, 2, 5, 30][rng.usize(..4)];
    let mut driver = Driver::default();
    let limit = boxed.then_some(3);
    let mut unknowns: Vec<_> =
        (0..integers).map(|_| driver.unknown(limit.map(|limit| -limit), limit)).collect();
    unknowns.extend((0..reals).map(|_| driver.real()));
    let points = points(integers, 3);
    let feasible = |driver: &Driver, lits: &[Lit]| {
        is_feasible(lits.iter().map(|&lit| driver.halfspace(lit, unknowns.len())).collect(), &points)
    };
    let (mut ranges, mut clauses, mut verdicts) = (Vec::new(), Vec::new(), [0, 0]);
    let mut sum = random_sum(&mut rng, &unknowns, largest);
    for round in 0..12 {
        let mut clause = Vec::new();
        for _ in 0..rng.usize(1..=2) {
            if rng.usize(..4) > 0 {
                sum = random_sum(&mut rng, &unknowns, largest);
            }
            let (factor, bound) = ([1, 1, 2, 3, -2][rng.usize(..5)], rng.i64(-2 * largest..=2 * largest));
            let sum: Vec<_> = sum.iter().map(|&(other, unknown)| (factor * other, unknown)).collect();
            let upper = if rng.bool() { driver.at_most(&sum, bound) } else { !driver.at_least(&sum, bound) };
            let bound = bound - rng.i64(0..3);
            let lower =
                if rng.usize(..4) > 0 { driver.at_least(&sum, bound) } else { !driver.at_most(&sum, bound) };
            clause.push(if rng.bool() { upper } else { !upper });
            ranges.push([lower, upper]);
        }
        if round % 3 == 0 {
            driver.require(&clause);
            clauses.push(clause);
        }
        let assumptions: Vec<Lit> =
            (0..rng.usize(..5)).flat_map(|_| ranges[rng.usize(..ranges.len())]).collect();
        let found = if seed.is_multiple_of(3) {
            solve_in_slices(&mut driver, &assumptions)
        } else {
            driver.solve(&assumptions, &Budget::of_ticks(5_000_000)).unwrap_or_else(|_| panic!("seed {seed}"))
        };
        verdicts[usize::from(found)] += 1;
        if !found {
            for choice in 0..1 << clauses.len() {
                let chosen =
                    clauses.iter().enumerate().map(|(at, lits)| lits[(choice >> at & 1) % lits.len()]);
                assert!(
                    !feasible(&driver, &chosen.chain(assumptions.clone()).collect::<Vec<_>>()),
                    "seed {seed}"
                );
            }
        } else if integers > 0 && rng.bool() {
            let (unknown, change) = (unknowns[rng.usize(..integers)], Int::from(rng.i64(-2..=2)));
            let expected = driver.value(unknown) + &change;
            let shifted = driver.theory.arith.shift(unknown, &change);
            assert!(shifted || expected != driver.value(unknown), "seed {seed}");
        }
    }
    for claim in &driver.theory.claims {
        assert!(!feasible(&driver, claim), "seed {seed}");
    }
    verdicts
}

fn agrees(shapes: &[(usize, usize)], boxed: bool) {
    for &shape in shapes {
        let verdicts: Vec<_> = (0..SEEDS).map(|seed| grow_and_check(seed, shape, boxed)).collect();
        for found in 0..2 {
            assert!(verdicts.iter().map(|counts| counts[found]).sum::<usize>() > SEEDS as usize);
        }
    }
}

const SEEDS: u64 = 300;

#[test]
fn agrees_with_elimination_on_reals() {
    agrees(&[(0, 1), (0, 2), (0, 3)], true);
}

#[test]
fn agrees_with_elimination_on_bounded_integers() {
    agrees(&[(1, 1), (2, 1), (2, 2), (3, 1)], true);
}

#[test]
fn agrees_with_elimination_on_unbounded_integers() {
    agrees(&[(2, 1), (2, 2), (3, 1), (3, 2)], false);
}

/// Narrow ranges around a hidden point, whose reals are sixths.
#[test]
fn finds_planted_solutions() {
    for seed in 0..SEEDS {
        let mut rng = Rng::with_seed(seed);
        let mut driver = Driver::default();
        let (mut unknowns, mut sixths) = (Vec::new(), Vec::new());
        for _ in 0..rng.usize(3..12) {
            let real = rng.usize(..3) == 0;
            unknowns.push(if real { driver.real() } else { driver.unknown(rng.bool().then_some(0), None) });
            sixths.push(rng.i64(0..10_000) * if real { 1 } else { 6 });
        }
        let largest = [2, 10, 100][rng.usize(..3)];
        for _ in 0..rng.usize(2..=unknowns.len() + 2) {
            let sum = random_sum(&mut rng, &unknowns, largest);
            let value: i64 = sum.iter().map(|(factor, unknown)| factor * sixths[unknown.index()]).sum();
            let sum: Vec<_> = sum.into_iter().map(|(factor, unknown)| (6 * factor, unknown)).collect();
            let upper =
                if rng.bool() { driver.at_most(&sum, value) } else { !driver.at_least(&sum, value + 3) };
            let lower = driver.at_least(&sum, value - rng.i64(0..2));
            driver.require(&[upper]);
            driver.require(&[lower]);
        }
        assert_eq!(driver.solve(&[], &Budget::of_ticks(5_000_000)), Ok(true), "seed {seed}");
    }
}

#[test]
fn refutes_unbounded_mixed_problems() {
    // A real is an integer, and an integer and a half.
    let mut driver = Driver::default();
    let (x, n, m) = (driver.real(), driver.unknown(None, None), driver.unknown(None, None));
    driver.between(1, &[(2, x), (-2, n)], 1);
    driver.between(0, &[(1, x), (-1, m)], 0);
    assert!(!solve(&mut driver, 10_000));

    // A real is an integer, and strictly between two neighbours.
    let mut driver = Driver::default();
    let (x, m) = (driver.real(), driver.unknown(None, None));
    let n = floor(&mut driver, &[(1, x)], 0, 1);
    let above = !driver.at_most(&[(1, x), (-1, n)], 0);
    driver.require(&[above]);
    driver.between(0, &[(1, x), (-1, m)], 0);
    assert!(!solve(&mut driver, 10_000));

    // Hermite's identity: the floors of `x + i/k` sum to the floor of `kx`.
    for k in 1..6 {
        let mut driver = Driver::default();
        let x = driver.real();
        let mut sum: Vec<_> = (0..k).map(|i| (1, floor(&mut driver, &[(k, x)], i, k))).collect();
        sum.push((-1, floor(&mut driver, &[(k, x)], 0, 1)));
        let differ = [driver.at_most(&sum, -1), driver.at_least(&sum, 1)];
        driver.require(&differ);
        assert!(!solve(&mut driver, 1_000_000));
    }
}

#[test]
fn a_real_leaves_a_large_integer_problem_easy() {
    let mut driver = Driver::default();
    let mut total = Vec::new();
    for index in 0..500 {
        let (length, count) = (driver.unknown(Some(0), None), driver.unknown(Some(0), None));
        driver.between(index % 3, &[(1, length), (-2 - index % 7, count)], index % 3);
        driver.between(index % 11, &[(1, length)], 100);
        total.push((1, length));
    }
    let mean = driver.real();
    total.push((-500, mean));
    driver.between(0, &total, 0);
    for lit in [!driver.at_most(&[(1, mean)], 40), !driver.at_least(&[(100, mean)], 4001)] {
        driver.require(&[lit]);
    }
    assert!(solve(&mut driver, 5_000_000));
}

/// Tasks of a third or more each, with gaps between them, on one machine.
#[test]
fn schedules_tasks_with_strict_gaps() {
    for (tasks, spare, expected) in [(6, 0, false), (6, 1, true), (25, 1, true)] {
        let mut driver = Driver::default();
        let starts: Vec<_> = (0..tasks).map(|_| driver.real()).collect();
        let thirds = |task: usize| 1 + task as i64 % 4;
        let deadline = (0..tasks).map(thirds).sum::<i64>() + spare;
        for (a, &x) in starts.iter().enumerate() {
            driver.between(0, &[(3, x)], deadline - thirds(a));
            for (b, &y) in starts[..a].iter().enumerate() {
                let apart = [
                    !driver.at_most(&[(3, y), (-3, x)], thirds(a)),
                    !driver.at_most(&[(3, x), (-3, y)], thirds(b)),
                ];
                driver.require(&apart);
            }
        }
        assert_eq!(solve(&mut driver, 5_000_000), expected);
    }
}

#[test]
fn picks_simple_values() {
    let mut driver = Driver::default();
    let (x, y) = (driver.real(), driver.real());
    for lit in [!driver.at_most(&[(1, x)], 0), !driver.at_least(&[(1, x)], 1)] {
        driver.require(&[lit]);
    }
    assert!(solve(&mut driver, 1000));
    assert_eq!(
        [x, y].map(|real| driver.theory.arith.ratio(real)),
        [Ratio::new(1.into(), 2.into()), Ratio::ZERO]
    );
}

#[test]
fn multiples_of_a_form_imply_one_another() {
    let mut arith = Arith::default();
    let (x, y, mut vars) = (arith.new_real(), arith.new_real(), 1..);
    let mut at_most = |arith: &mut Arith, factor: i64, bound: i64| {
        let inequality = Inequality { terms: terms(&[(factor, x), (-factor, y)]), bound: bound.into() };
        arith.atom(inequality, || Var::new(vars.next().unwrap()))
    };
    let third = at_most(&mut arith, 3, 1);
    assert_eq!(at_most(&mut arith, 6, 2), third);
    let mut expected = vec![at_most(&mut arith, 2, 1), !at_most(&mut arith, -1, -1)];
    at_most(&mut arith, 4, 1);
    at_most(&mut arith, -3, -1);
    arith.assign(third);
    let mut implied = Vec::new();
    assert_eq!(arith.propagate(&mut implied, &Budget::unlimited()), Ok(None));
    expected.push(at_most(&mut arith, 5, 2));
    assert_eq!(arith.propagate(&mut implied, &Budget::unlimited()), Ok(None));
    implied.sort();
    implied.dedup();
    assert_eq!(implied, expected);
}
