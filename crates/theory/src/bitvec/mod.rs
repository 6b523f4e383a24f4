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
#[cfg(test)]
mod tests;
mod views;

use base::{Int, Map};
use normal::{Builder, Linear};
use term::{Op, Sort, TermId, Terms};

use self::polynomial::Polynomial;
pub use self::rewrite::Rewriter;
pub use self::views::BitVectors;

normal::rules! {
    OrderOperands GatherConstants SamePolynomial CollectMonomials CancelMonomials RepeatedOperand MaskAsFields
    ConstantShift DivideByPower ExtendAsConcat NarrowExtract JoinExtracts SplitConcat StrictOrder BitsRoundTrip
    ConvertSummands IntegerValue IntegerView LinkViews BlastGate BlastAtom BoundDivision
}

/// Which view arithmetic gets.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Preference {
    /// Integers where it meets an integer, and circuits elsewhere.
    #[default]
    Natural,
    /// Integers, also for products and quotients of unknowns, unless it meets an operator that needs bits.
    Integers,
    /// Circuits, right up to each conversion.
    Bits,
}

impl Preference {
    /// Sets the preference of a builder that has no terms yet.
    pub fn apply_to(self, build: &mut Builder) {
        build.cache::<Cache>().preference = self;
    }

    fn of(build: &Builder) -> Self {
        build.cached::<Cache>().map_or(Self::Natural, |cache| cache.preference)
    }
}

/// What has been worked out about bit-vector terms.
#[derive(Default)]
struct Cache {
    preference: Preference,
    polynomials: Map<TermId, Polynomial>,
    representatives: Map<Polynomial, TermId>,
    residues: Map<TermId, Linear>,
    supports: Map<TermId, Int>,
}

/// Whether `term` is an equation or a comparison of bit-vectors.
fn is_atom(terms: &Terms, term: TermId) -> bool {
    matches!(terms.op(term), Op::Eq | Op::BvUlt | Op::BvSlt) && is_bit_vector(terms, terms.args(term)[0])
}

pub fn has_bit_vectors(terms: &Terms) -> bool {
    (0..terms.count()).any(|index| is_bit_vector(terms, TermId::new(index)))
}

fn is_bit_vector(terms: &Terms, term: TermId) -> bool {
    matches!(terms.sort(term), Sort::BitVec(_))
}

/// The number of bits, which is 0 for another sort.
fn width(terms: &Terms, term: TermId) -> u32 {
    if let Sort::BitVec(width) = terms.sort(term) { width } else { 0 }
}

fn modulus(width: u32) -> Int {
    Int::power_of_two(width as usize)
}

/// Whether a bit-vector with this operator is an unknown: a constant, a witness, or what a container or a free
/// function gives.
fn is_unknown(op: Op) -> bool {
    matches!(op, Op::Symbol(_) | Op::Witness(..) | Op::Field(..) | Op::Select | Op::Item(_))
}

/// The bit-vectors that `term` is computed from. An unknown has none.
fn operands(terms: &Terms, term: TermId) -> impl Iterator<Item = TermId> {
    let args = if is_unknown(terms.op(term)) { &[] } else { terms.args(term) };
    args.iter().copied().filter(|&arg| is_bit_vector(terms, arg))
}
