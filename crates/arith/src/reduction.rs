//! Lattice basis reduction (Lenstra, Lenstra and Lovász) in exact integer arithmetic.
//!
//! Invariant: `determinants[i]` is the Gram determinant of the first `i` vectors, and `projections[i][j]` is
//! the Gram-Schmidt coefficient of vector `i` on vector `j`, times `determinants[j + 1]`. Both are integers.

use base::{Budget, Int, Stop};

use crate::form;

type Matrix = Vec<Vec<Int>>;

/// A unimodular change of coordinates.
pub struct Basis {
    /// Row `i` is new vector `i` as a combination of the old vectors.
    pub vectors: Matrix,
    /// Row `i` is new coordinate `i` as a combination of the old coordinates.
    pub coordinates: Matrix,
}

struct Reduction {
    basis: Basis,
    determinants: Vec<Int>,
    projections: Matrix,
}

/// Reduces linearly independent vectors. The later ones of the result are the longer.
pub fn reduce(vectors: &Matrix, budget: &Budget) -> Result<Basis, Stop> {
    let count = vectors.len();
    let identity: Matrix =
        (0..count).map(|i| (0..count).map(|j| Int::from(i32::from(i == j))).collect()).collect();
    let basis = Basis { vectors: identity.clone(), coordinates: identity };
    let mut state = Reduction { basis, determinants: vec![Int::ONE], projections: Vec::new() };
    for vector in vectors {
        state.orthogonalise(vector, vectors);
        budget.charge(count * (count + vector.len()) * state.cost())?;
    }
    let mut at = 1;
    while at < count {
        budget.charge(4 * count * state.cost())?;
        state.shorten(at, at - 1);
        if state.is_out_of_order(at) {
            state.swap(at);
            at = (at - 1).max(1);
        } else {
            (0..at - 1).rev().for_each(|earlier| state.shorten(at, earlier));
            at += 1;
        }
    }
    Ok(state.basis)
}

impl Reduction {
    fn cost(&self) -> usize {
        self.determinants.last().map_or(1, form::cost)
    }

    fn orthogonalise(&mut self, vector: &[Int], vectors: &Matrix) {
        let at = self.projections.len();
        let mut row: Vec<Int> = Vec::new();
        for (j, other) in vectors[..=at].iter().enumerate() {
            let mut product: Int = vector.iter().zip(other).map(|(a, b)| a * b).sum();
            let others = self.projections.get(j).unwrap_or(&row);
            for i in 0..j {
                product = (product * &self.determinants[i + 1] - &row[i] * &others[i])
                    .div_euclid(&self.determinants[i]);
            }
            row.push(product);
        }
        self.determinants.extend(row.pop());
        self.projections.push(row);
    }

    /// Subtracts from vector `at` the multiple of an earlier one that leaves it shortest.
    fn shorten(&mut self, at: usize, earlier: usize) {
        let times = form::nearest(&self.projections[at][earlier], &self.determinants[earlier + 1]);
        if !times.is_zero() {
            add_row(&mut self.basis.coordinates, earlier, &times, at);
            add_row(&mut self.basis.vectors, at, &-&times, earlier);
            add_row(&mut self.projections, at, &-&times, earlier);
            self.projections[at][earlier] -= times * &self.determinants[earlier + 1];
        }
    }

    /// Lovász's condition, with the factor 3/4.
    fn is_out_of_order(&self, at: usize) -> bool {
        let (d, projection) = (&self.determinants, &self.projections[at][at - 1]);
        (&d[at + 1] * &d[at - 1] + projection * projection) * 4 < &d[at] * &d[at] * 3
    }

    fn swap(&mut self, at: usize) {
        self.basis.vectors.swap(at - 1, at);
        self.basis.coordinates.swap(at - 1, at);
        let projection = self.projections[at].remove(at - 1);
        self.projections.swap(at - 1, at);
        self.projections[at].push(projection.clone());
        let d = &self.determinants;
        let between = (&d[at - 1] * &d[at + 1] + &projection * &projection).div_euclid(&d[at]);
        for row in &mut self.projections[at + 1..] {
            let old = row[at].clone();
            row[at] = (&d[at + 1] * &row[at - 1] - &projection * &old).div_euclid(&d[at]);
            row[at - 1] = (&between * old + &projection * &row[at]).div_euclid(&d[at + 1]);
        }
        self.determinants[at] = between;
    }
}

fn add_row(matrix: &mut Matrix, target: usize, factor: &Int, source: usize) {
    for place in 0..matrix[source].len() {
        let amount = factor * &matrix[source][place];
        matrix[target][place] += amount;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dot(a: &[Int], b: &[Int]) -> Int {
        a.iter().zip(b).map(|(a, b)| a * b).sum()
    }

    #[test]
    fn recovers_short_vectors_from_a_scrambled_basis() {
        for seed in 0..100 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let count = rng.usize(2..7);
            let unit = |i, j| Int::from(i32::from(i == j));
            let mut vectors: Matrix = (0..count).map(|i| (0..count).map(|j| unit(i, j)).collect()).collect();
            for _ in 0..40 {
                let target = rng.usize(..count);
                add_row(
                    &mut vectors,
                    target,
                    &rng.i32(-20..20).into(),
                    (target + rng.usize(1..count)) % count,
                );
            }
            let basis = reduce(&vectors, &Budget::unlimited()).unwrap();
            for (i, combination) in basis.vectors.iter().enumerate() {
                let entry =
                    |at: usize| combination.iter().zip(&vectors).map(|(times, old)| times * &old[at]).sum();
                let vector: Vec<Int> = (0..count).map(entry).collect();
                assert!(dot(&vector, &vector) <= Int::power_of_two(count - 1));
                assert!((0..count).all(|j| dot(combination, &basis.coordinates[j]) == unit(i, j)));
            }
        }
    }
}
