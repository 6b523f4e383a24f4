//! Bit-vectors: word-level rewrites, then one of two views of each atom, or both.
//!
//! Arithmetic that meets a length or another integer is *translated* to integers with explicit wrap-around, at
//! a cost that hardly depends on the width. The rest is *blasted* to gates in the SAT core.

mod blast;
mod circuits;
mod gates;
mod groups;
mod integers;
mod polynomial;
mod rewrite;
mod rivals;
#[cfg(test)]
mod tests;
mod views;

use base::{Int, Map};
use term::{Op, Sort, TermId, Terms};

use self::polynomial::Polynomial;
pub use self::rivals::{Preference, solve_in_turns};
pub use self::views::Views;
use crate::linear::Linear;

/// What the rewriter remembers about bit-vector terms.
#[derive(Default)]
pub struct Words {
    pub preference: Preference,
    polynomials: Map<TermId, Polynomial>,
    representatives: Map<Polynomial, TermId>,
    residues: Map<TermId, Linear>,
    supports: Map<TermId, Int>,
}

/// Whether `term` is an equation or a comparison of bit-vectors.
pub fn is_atom(terms: &Terms, term: TermId) -> bool {
    matches!(terms.op(term), Op::Eq | Op::BvUlt | Op::BvSlt) && is_word(terms, terms.args(term)[0])
}

pub fn is_word(terms: &Terms, term: TermId) -> bool {
    matches!(terms.sort(term), Sort::BitVec(_))
}

/// The number of bits, which is 0 for another sort.
fn width(terms: &Terms, term: TermId) -> u32 {
    if let Sort::BitVec(width) = terms.sort(term) { width } else { 0 }
}

fn modulus(width: u32) -> Int {
    Int::power_of_two(width as usize)
}

/// The bit-vectors that `term` is computed from. A free function has none.
fn operands(terms: &Terms, term: TermId) -> impl Iterator<Item = TermId> {
    let args = if matches!(terms.op(term), Op::Symbol(_)) { &[] } else { terms.args(term) };
    args.iter().copied().filter(|&arg| is_word(terms, arg))
}
