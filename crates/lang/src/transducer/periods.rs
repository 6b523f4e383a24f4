//! Finitely generated monoids of vectors of naturals: the sums of any number of periods.
//!
//! A monoid is interned by its minimal generators, so equal monoids have equal ids.

use base::{Budget, Map, Stop};
use smallvec::SmallVec;

use super::graph::Numbering;

pub(super) type Vector = SmallVec<[u32; 4]>;

pub(super) fn difference(larger: &[u32], smaller: &[u32]) -> Option<Vector> {
    larger.iter().zip(smaller).map(|(a, b)| a.checked_sub(*b)).collect()
}

pub(super) struct Monoids {
    generators: Numbering<Vec<Vector>>,
    members: Map<(usize, Vector), bool>,
    sums: Map<(usize, usize), usize>,
}

impl Monoids {
    /// The monoid that holds only the zero vector.
    pub const TRIVIAL: usize = 0;

    pub fn new() -> Self {
        Self { generators: Numbering::new(Vec::new()), members: Map::default(), sums: Map::default() }
    }

    pub fn periods(&self, monoid: usize) -> &[Vector] {
        &self.generators.keys[monoid]
    }

    pub fn contains(&mut self, monoid: usize, vector: Vector, budget: &Budget) -> Result<bool, Stop> {
        // Each entry is a vector, and how many periods have been taken from it in vain.
        let mut stack = vec![(vector, 0)];
        while let Some((vector, tried)) = stack.pop() {
            budget.charge(2 + vector.len() / 2)?;
            let key = (monoid, vector);
            let known =
                if key.1.iter().all(|&n| n == 0) { Some(true) } else { self.members.get(&key).copied() };
            match (known, self.periods(monoid).get(tried)) {
                (Some(true), _) => {
                    self.members.extend(stack.into_iter().map(|(vector, _)| ((monoid, vector), true)));
                    return Ok(true);
                }
                (Some(false), _) => {}
                (None, None) => drop(self.members.insert(key, false)),
                (None, Some(period)) => {
                    let rest = difference(&key.1, period);
                    stack.push((key.1, tried + 1));
                    stack.extend(rest.map(|rest| (rest, 0)));
                }
            }
        }
        Ok(false)
    }

    /// The monoid that `periods` generate.
    pub fn generate(&mut self, mut periods: Vec<Vector>, budget: &Budget) -> Result<usize, Stop> {
        // A vector can only be a sum of vectors that sort before it.
        periods.sort_unstable();
        let mut monoid = Self::TRIVIAL;
        for period in periods {
            if !self.contains(monoid, period.clone(), budget)? {
                budget.charge(8 + self.periods(monoid).len() * period.len() / 2)?;
                monoid = self.generators.number([self.periods(monoid), &[period]].concat());
            }
        }
        Ok(monoid)
    }

    pub fn sum(&mut self, a: usize, b: usize, budget: &Budget) -> Result<usize, Stop> {
        if a == b {
            return Ok(a);
        }
        if let Some(&sum) = self.sums.get(&(a, b)) {
            return Ok(sum);
        }
        let sum = self.generate([self.periods(a), self.periods(b)].concat(), budget)?;
        self.sums.insert((a, b), sum);
        Ok(sum)
    }
}
