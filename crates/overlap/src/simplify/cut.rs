//! Cuts an equation where two prefixes are known to be equally long.
//!
//! Each unknown gets an arbitrary value modulo a prime, such that the known equalities hold. Prefixes of
//! equal length then have equal values, which finds them by sorting. Each find is checked exactly.

use base::{Int, Map};

use crate::integer::Echelon;
use crate::system::Sides;
use crate::word::{Roots, Token};
use crate::{Sum, Unknown};

const PRIME: u64 = (1 << 61) - 1;

fn multiply(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    ((product as u64 & PRIME) + (product >> 61) as u64) % PRIME
}

fn inverse(value: u64) -> u64 {
    (0..61).rev().fold(1, |power, bit| {
        let squared = multiply(power, power);
        if (PRIME - 2) >> bit & 1 == 1 { multiply(squared, value) } else { squared }
    })
}

fn residue(value: &Int) -> u64 {
    value.rem_euclid(&Int::small(PRIME as i64)).to_i64().map_or(0, |residue| residue as u64)
}

/// A value with no linear relation to those of other unknowns.
fn scattered(unknown: Unknown) -> u64 {
    let seed = u64::from(unknown.number()) * 2 + u64::from(unknown.is_signed()) + 1;
    let mixed = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) % PRIME
}

/// A stretch of characters in a word, which may be empty.
struct Stretch {
    position: u64,
    start: usize,
    chars: usize,
}

pub(super) struct Ruler<'a> {
    equalities: &'a Echelon,
    roots: &'a Roots,
    pivots: Map<Unknown, u64>,
}

impl<'a> Ruler<'a> {
    pub(super) fn new(equalities: &'a Echelon, roots: &'a Roots) -> Self {
        let solve = |pivot: Unknown, row: &Sum| {
            let others = row.summands.iter().filter(|term| term.0 != pivot);
            let rest = others.fold(residue(&row.constant), |sum, (unknown, coefficient)| {
                (sum + multiply(scattered(*unknown), residue(coefficient))) % PRIME
            });
            let divisor = row.coefficient(pivot).filter(|coefficient| **coefficient != 1);
            multiply(PRIME - rest, divisor.map_or(1, |divisor| inverse(residue(divisor))))
        };
        let pivots = equalities.rows().map(|(pivot, row)| (pivot, solve(pivot, &row.sum))).collect();
        Self { equalities, roots, pivots }
    }

    /// The token counts of two equally long prefixes, other than both sides empty or both whole.
    pub(super) fn find_cut(&self, sides: &Sides) -> Option<[usize; 2]> {
        let stretches = [self.stretches(&sides[0]), self.stretches(&sides[1])];
        for (side, other) in [(0, 1), (1, 0)] {
            for point in &stretches[side] {
                let before = stretches[other].partition_point(|stretch| stretch.position <= point.position);
                let Some(stretch) = stretches[other][..before].last() else { continue };
                let offset = point.position - stretch.position;
                if offset > stretch.chars as u64 {
                    continue;
                }
                let mut cut = [point.start; 2];
                cut[other] = stretch.start + offset as usize;
                if cut != [0, 0] && cut != [sides[0].len(), sides[1].len()] && self.is_even(sides, cut) {
                    return Some(cut);
                }
            }
        }
        None
    }

    fn is_even(&self, sides: &Sides, cut: [usize; 2]) -> bool {
        let [left, right] = [0, 1].map(|side| self.roots.length(&sides[side][..cut[side]]));
        self.equalities.reduce(left - right).is_zero()
    }

    /// The stretches of `word`, sorted by position.
    fn stretches(&self, word: &[Token]) -> Vec<Stretch> {
        let value = |unknown| self.pivots.get(&unknown).copied().unwrap_or_else(|| scattered(unknown));
        let mut stretches = Vec::new();
        let mut current = Stretch { position: PRIME / 3, start: 0, chars: 0 };
        for (at, &token) in word.iter().enumerate() {
            let length = match token {
                Token::Char(_) => {
                    current.chars += 1;
                    continue;
                }
                Token::Var(length) => value(length),
                Token::Power(root, exponent) => {
                    multiply(value(exponent), self.roots.chars(root).len() as u64)
                }
            };
            let position = (current.position + current.chars as u64 + length) % PRIME;
            stretches.push(std::mem::replace(&mut current, Stretch { position, start: at + 1, chars: 0 }));
        }
        stretches.push(current);
        stretches.sort_unstable_by_key(|stretch| (stretch.position, stretch.start));
        stretches
    }
}

/// Shortens `sides` to the prefixes, and returns the rest.
pub(super) fn split_off(sides: &mut Sides, cut: [usize; 2]) -> Sides {
    [sides[0].split_off(cut[0]), sides[1].split_off(cut[1])]
}
