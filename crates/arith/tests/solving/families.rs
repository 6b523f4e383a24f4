//! The shapes that string constraints give rise to, each within a budget of ticks.

use arith::Unknown;
use base::{Budget, Int};

use crate::driver::Driver;

/// A few milliseconds.
const QUICK: u64 = 100_000;

fn solve(driver: &mut Driver, ticks: u64) -> bool {
    driver.solve(&[], &Budget::of_ticks(ticks)).unwrap()
}

/// The quotient and remainder of `sum + constant`.
fn divide(driver: &mut Driver, sum: &[(i128, Unknown)], constant: i128, divisor: i128) -> (Unknown, Unknown) {
    let (quotient, remainder) = (driver.unknown(None, None), driver.unknown(Some(0), Some(divisor - 1)));
    driver.between(-constant, &[sum, &[(-divisor, quotient), (-1, remainder)]].concat(), -constant);
    (quotient, remainder)
}

#[test]
fn finds_where_a_size_computation_wraps() {
    for bits in [32, 64] {
        for guarded in [false, true] {
            let (mut driver, modulus) = (Driver::default(), 1_i128 << bits);
            let driver = &mut driver;
            let length = driver.unknown(Some(0), Some(modulus - 1));
            let word = divide(driver, &[(1, length)], 0, modulus).1;
            let scaled = divide(driver, &[(4, word)], 0, modulus).1;
            let third = divide(driver, &[(1, scaled)], 0, 3).0;
            let body = divide(driver, &[(1, third)], 4, modulus).1;
            let breaks = divide(driver, &[(1, body)], 0, 72).0;
            let size = divide(driver, &[(1, body), (1, breaks)], 1, modulus).1;
            let groups = divide(driver, &[(1, length)], 2, 3).0;
            let lines = divide(driver, &[(4, groups)], 0, 72).0;
            let too_small = driver.at_most(&[(1, size), (-4, groups), (-1, lines)], 0);
            driver.require(&[too_small]);
            if guarded {
                driver.between(0, &[(1, word)], modulus / 8);
            }
            assert_eq!(solve(driver, QUICK), !guarded);
        }
    }
}

#[test]
fn inverts_products_modulo_a_word() {
    for (bits, factor) in [(32, 0x9E37_79B1), (64, 0x9E37_79B9_7F4A_7C15)] {
        for (width, factor, expected) in [(0, factor, true), (1000, factor, true), (6, factor * 8, false)] {
            let mut driver = Driver::default();
            let x = driver.unknown(Some(0), Some((1 << bits) - 1));
            let product = divide(&mut driver, &[(factor, x)], 0, 1 << bits).1;
            driver.between(12345, &[(1, product)], 12345 + width);
            assert_eq!(solve(&mut driver, QUICK), expected);
        }
    }
}

#[test]
fn refutes_unbounded_problems() {
    let mut driver = Driver::default();
    let [x, y, z] = [(); 3].map(|()| driver.unknown(None, None));
    driver.between(1, &[(3, x), (-3, y), (1, z)], 2);
    let w = driver.unknown(None, None);
    driver.between(0, &[(1, z), (-3, w)], 0);
    assert!(!solve(&mut driver, QUICK));

    // A prism whose triangular section holds no lattice point, and which has no two parallel sides.
    let mut driver = Driver::default();
    let [x, y, z] = [(); 3].map(|()| driver.unknown(None, None));
    for (a, b, bound) in [(-3, 1, -1), (1, -3, -1), (2, 3, 4)] {
        let side = driver.at_most(&[(a, x), (b, y), (-7 * a - 11 * b, z)], bound);
        driver.require(&[side]);
    }
    assert!(!solve(&mut driver, QUICK));
}

#[test]
fn meets_length_sets_at_their_least_common_member() {
    let mut driver = Driver::default();
    let length = driver.unknown(Some(0), None);
    for (offset, period) in [(2, 3), (3, 5), (2, 7), (10, 11), (0, 13)] {
        let count = driver.unknown(Some(0), None);
        driver.between(offset, &[(1, length), (-period, count)], offset);
    }
    assert!(solve(&mut driver, QUICK));
    assert!(driver.value(length) < 3 * 5 * 7 * 11 * 13);
    let count = driver.unknown(Some(0), None);
    driver.between(1, &[(1, length), (-6, count)], 1);
    assert!(!solve(&mut driver, QUICK));
}

#[test]
fn splits_a_long_total_among_many_length_sets() {
    let mut driver = Driver::default();
    let mut total = Vec::new();
    for index in 0..500 {
        let (length, count) = (driver.unknown(Some(0), None), driver.unknown(Some(0), None));
        driver.between(index % 3, &[(1, length), (-2 - index % 7, count)], index % 3);
        driver.between(index % 11, &[(1, length)], 100);
        total.push((1, length));
    }
    driver.between(20_001, &total, 20_001);
    assert!(solve(&mut driver, 50 * QUICK));
}

#[test]
fn reads_off_the_digits_of_a_long_number() {
    for slack in [0, 7] {
        let mut driver = Driver::default();
        let digits: Vec<_> = (0..1000).map(|_| driver.unknown(Some(0), Some(9))).collect();
        let number = driver.unknown(Some(0), None);
        let mut sum: Vec<_> =
            digits.iter().enumerate().map(|(at, &digit)| (Int::small(10).pow(at), digit)).collect();
        sum.push((Int::small(-1), number));
        driver.between(Int::ZERO, &sum, Int::ZERO);
        let target = Int::small(7).pow(1180);
        driver.between(target.clone(), &[(Int::ONE, number)], target + slack);
        assert!(solve(&mut driver, 50 * QUICK));
    }
}

#[test]
fn long_chains_cost_little() {
    for reversed in [false, true] {
        let mut driver = Driver::default();
        let offsets: Vec<_> = (0..5000).map(|_| driver.unknown(Some(0), None)).collect();
        let mut steps: Vec<_> = offsets.windows(2).collect();
        if reversed {
            steps.reverse();
        }
        for step in steps {
            let length = driver.unknown(Some(1), None);
            driver.between(0, &[(1, step[0]), (1, length), (-1, step[1])], 0);
        }
        assert!(solve(&mut driver, 2 * QUICK));
        assert_eq!(driver.value(offsets[4999]), 4999);
        driver.between(6000, &[(1, offsets[4999]), (-1, offsets[0])], 7000);
        assert!(solve(&mut driver, QUICK));
    }
}

#[test]
fn values_come_back_when_a_bound_goes() {
    let mut driver = Driver::default();
    let [x, y, z] = [(); 3].map(|()| driver.unknown(Some(0), None));
    let letter = driver.unknown(Some(0), Some(0x2FFFF));
    driver.theory.arith.suggest(letter, 97.into());
    driver.between(0, &[(1, x), (-1, y)], 0);
    driver.between(3, &[(1, z), (-1, x), (-1, y)], 3);
    let far = [driver.at_least(&[(1, z), (1, x)], 1_000_000), driver.at_most(&[(1, letter)], 10)];
    assert_eq!(driver.solve(&far, &Budget::of_ticks(QUICK)), Ok(true));
    assert!(solve(&mut driver, QUICK));
    assert_eq!([x, y, z, letter].map(|unknown| driver.value(unknown)), [0, 0, 3, 97].map(Int::small));
}

#[test]
fn equivalent_inequalities_share_an_atom() {
    let mut driver = Driver::default();
    let [x, y] = [(); 2].map(|()| driver.unknown(None, None));
    let lit = driver.at_most(&[(1, x), (-2, y)], 3);
    assert_eq!(driver.at_most(&[(-6, y), (3, x)], 11), lit);
    assert_eq!(driver.at_most(&[(-2, x), (4, y)], -7), !lit);
    assert_ne!(driver.at_most(&[(-2, x), (4, y)], -6).var(), lit.var());
    driver.unknown(Some(1), Some(0));
    assert!(!solve(&mut driver, QUICK));
}

#[test]
fn a_long_chain_and_its_cycle_cost_their_length() {
    let mut driver = Driver::default();
    let chain = Vec::from_iter((0..=5000).map(|_| driver.unknown(None, None)));
    for link in chain.windows(2) {
        let rises = driver.at_most(&[(1, link[0]), (-1, link[1])], -1);
        driver.require(&[rises]);
    }
    for (span, expected) in [(5000, true), (4999, false)] {
        let short = driver.at_most(&[(1, chain[5000]), (-1, chain[0])], span);
        driver.require(&[short]);
        assert_eq!(solve(&mut driver, 10 * QUICK), expected);
    }
}

/// Sums and differences of two unknowns, with even bounds so that halves do not matter, against shortest paths.
#[test]
fn many_constraints_on_pairs_agree_with_shortest_paths() {
    const COUNT: usize = 100;
    let mut verdicts = [0, 0];
    for seed in 0..60 {
        let (mut rng, mut driver) = (fastrand::Rng::with_seed(seed), Driver::default());
        let unknowns = Vec::from_iter((0..COUNT).map(|_| driver.unknown(None, None)));
        // Node `2·i` is the unknown `i`, and `2·i + 1` its negation.
        let (mut edges, mut literals) = (Vec::new(), Vec::new());
        for _ in 0..rng.usize(150..300) {
            let (from, to, bound) = (rng.usize(..2 * COUNT), rng.usize(..2 * COUNT), 2 * rng.i128(-6..14));
            if from / 2 != to / 2 {
                let sign = |node: usize| 1 - 2 * (node % 2) as i128;
                literals.push(
                    driver.at_most(&[(sign(to), unknowns[to / 2]), (-sign(from), unknowns[from / 2])], bound),
                );
                edges.extend([(from, to, bound), (to ^ 1, from ^ 1, bound)]);
            }
        }
        for count in [literals.len(), literals.len() * 2 / 3] {
            let mut distances = [0; 2 * COUNT];
            let is_feasible = (0..=2 * COUNT).any(|_| {
                let before = distances;
                edges[..2 * count].iter().for_each(|&(from, to, bound)| {
                    distances[to] = distances[to].min(distances[from] + bound)
                });
                before == distances
            });
            assert_eq!(driver.solve(&literals[..count], &Budget::unlimited()), Ok(is_feasible), "{seed}");
            verdicts[usize::from(is_feasible)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 15), "{verdicts:?}");
}
