//! The bit view: the literals of each term's bits.
//!
//! Invariant: a term is listed only once its circuit is whole, so work that the budget stops can be resumed.

use std::iter::repeat;

use base::{Budget, Int, Lit, Map, Stop};
use normal::Builder;

use infer::Clauses;
use term::{Op, PostOrder, TermId, Terms};

use super::circuits::Bits;
use super::gates::{Circuit, Gate};
use super::{is_unknown, operands, width};

#[derive(Default)]
pub struct Blaster {
    gates: Map<Gate, Lit>,
    bits: Map<TermId, Bits>,
    /// The low bits of each integer, which its conversions of all widths share.
    digits: Map<TermId, Bits>,
    /// The terms whose bits are inputs that stand for an integer.
    pub converted: Vec<TermId>,
    /// The constants and the free functions' results that have bits.
    pub unknowns: Vec<TermId>,
}

impl Blaster {
    pub fn gate_count(&self) -> usize {
        self.gates.len()
    }

    pub fn bits(&self, term: TermId) -> Option<&[Lit]> {
        self.bits.get(&term).map(Vec::as_slice)
    }

    /// The number that the bits of `term` spell under an assignment.
    pub fn value(&self, term: TermId, truth: impl Fn(Lit) -> Option<bool>) -> Option<Int> {
        let limb = |bits: &[Lit]| {
            bits.iter().rev().fold(0u32, |limb, &bit| limb << 1 | u32::from(truth(bit) == Some(true)))
        };
        Some(
            self.bits(term)?
                .chunks(32)
                .rev()
                .fold(Int::ZERO, |high, bits| (&high << 32) + i64::from(limb(bits))),
        )
    }

    /// Builds the circuit of a term or an atom, and gives its lowest bit.
    pub fn blast(
        &mut self,
        clauses: &mut dyn Clauses,
        build: &mut Builder,
        root: TermId,
        budget: &Budget,
    ) -> Result<Lit, Stop> {
        let mut circuit = Circuit::new(build, clauses, &mut self.gates, budget);
        let mut walk = PostOrder::new(root);
        while let Some(term) =
            walk.next_by(|term| parts(&circuit.build.terms, term), |term| self.bits.contains_key(&term))
        {
            let width = width(&circuit.build.terms, term) as usize;
            budget.charge(8 + width)?;
            let bits = match (circuit.build.terms.op(term), &circuit.build.args(term)[..]) {
                (Op::Bv(value, _), _) => {
                    let value = circuit.build.terms.numeral(value);
                    (0..width).map(|at| if value.bit(at) { circuit.one } else { circuit.zero }).collect()
                }
                (op, _) if is_unknown(op) => {
                    let inputs = (0..width).map(|_| circuit.input()).collect::<Result<_, _>>()?;
                    self.unknowns.push(term);
                    inputs
                }
                (Op::IntToBv(_), &[n]) => {
                    let range = circuit.build.range(&circuit.build.linear(n));
                    let high = range.high.filter(|_| range.low.is_some_and(|low| !low.is_negative()));
                    let digits = self.digits.entry(n).or_default();
                    while digits.len() < high.as_ref().map_or(width, |high| high.bit_len().min(width)) {
                        digits.push(circuit.input()?);
                    }
                    self.converted.push(term);
                    digits.iter().copied().chain(repeat(circuit.zero)).take(width).collect()
                }
                (Op::Ite, &[condition, then, otherwise]) => {
                    let condition = circuit.clauses.literal(circuit.build, condition);
                    circuit.select(condition, &self.bits[&then], &self.bits[&otherwise])?
                }
                (Op::BvConcat, _) => parts(&circuit.build.terms, term)
                    .iter()
                    .flat_map(|part| &self.bits[part])
                    .copied()
                    .collect(),
                (op, args) => circuit.apply(op, &self.bits[&args[0]], &self.bits[&args[args.len() - 1]])?,
            };
            self.bits.insert(term, bits);
        }
        Ok(self.bits[&root][0])
    }
}

/// The terms that the circuit of `term` reads. A concatenation is taken through its whole nest, from the
/// lowest part up, as bits for each level would take quadratic space.
fn parts(terms: &Terms, term: TermId) -> Vec<TermId> {
    if terms.op(term) != Op::BvConcat {
        return operands(terms, term).collect();
    }
    let (mut pending, mut parts) = (vec![term], Vec::new());
    while let Some(part) = pending.pop() {
        if terms.op(part) == Op::BvConcat { pending.extend(terms.args(part)) } else { parts.push(part) }
    }
    parts
}
