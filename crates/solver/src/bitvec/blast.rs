//! The bit view: the literals of each term's bits.
//!
//! Invariant: a term is listed only once its circuit is whole, so work that the budget stops can be resumed.

use std::iter::repeat;

use base::{Budget, Int, Lit, Map, Stop};
use sat::Sat;
use term::{Op, TermId, Terms};

use super::circuits::Bits;
use super::gates::{Circuit, Gate};
use super::{operands, width};
use crate::rewrite::Rewriter;
use crate::search::Encoder;

#[derive(Default)]
pub struct Blaster {
    gates: Map<Gate, Lit>,
    bits: Map<TermId, Bits>,
    /// The low bits of each integer, which its conversions of all widths share.
    digits: Map<TermId, Bits>,
    /// The terms whose bits are inputs that stand for an integer.
    pub converted: Vec<TermId>,
}

impl Blaster {
    pub fn gate_count(&self) -> usize {
        self.gates.len()
    }

    pub fn bits(&self, term: TermId) -> Option<&[Lit]> {
        self.bits.get(&term).map(Vec::as_slice)
    }

    /// The number that the bits of `term` spell in the current assignment.
    pub fn value(&self, sat: &Sat, term: TermId) -> Option<Int> {
        let limb = |bits: &[Lit]| {
            bits.iter().rev().fold(0u32, |limb, &bit| limb << 1 | u32::from(sat.value(bit) == Some(true)))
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
        encoder: &mut Encoder,
        rw: &mut Rewriter,
        root: TermId,
        budget: &Budget,
    ) -> Result<Lit, Stop> {
        let mut circuit = Circuit::new(encoder, &mut self.gates, budget);
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            let waiting = pending.len();
            if self.bits.contains_key(&term) {
                pending.pop();
                continue;
            }
            let parts = parts(&rw.terms, term);
            pending.extend(parts.iter().filter(|part| !self.bits.contains_key(part)));
            if pending.len() > waiting {
                continue;
            }
            let width = width(&rw.terms, term) as usize;
            budget.charge(8 + width)?;
            let bits = match (rw.terms.op(term), &rw.args(term)[..]) {
                (Op::Bv(value, _), _) => {
                    let value = rw.terms.numeral(value);
                    (0..width).map(|at| if value.bit(at) { circuit.one } else { circuit.zero }).collect()
                }
                (Op::Symbol(_), _) => (0..width).map(|_| circuit.input()).collect::<Result<_, _>>()?,
                (Op::IntToBv(_), &[n]) => {
                    let range = rw.range(&rw.linear(n));
                    let high = range.high.filter(|_| range.low.is_some_and(|low| !low.is_negative()));
                    let digits = self.digits.entry(n).or_default();
                    while digits.len() < high.as_ref().map_or(width, |high| high.bit_len().min(width)) {
                        digits.push(circuit.input()?);
                    }
                    self.converted.push(term);
                    digits.iter().copied().chain(repeat(circuit.zero)).take(width).collect()
                }
                (Op::Ite, &[condition, then, otherwise]) => {
                    let condition = circuit.encoder.literal(rw, condition);
                    circuit.select(condition, &self.bits[&then], &self.bits[&otherwise])?
                }
                (Op::BvConcat, _) => parts.iter().flat_map(|part| &self.bits[part]).copied().collect(),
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
