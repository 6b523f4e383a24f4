//! Gives each atom its views, and links the two where a term has both.
//!
//! Invariant: after `encode`, every atom that was noted is equivalent to its integer view, its circuit, or
//! both. Only the terms that a view takes as unknowns can then differ between the two, and `link` checks those.

use base::{Budget, Int, Lit, Map, Set, Stop};
use sat::Sat;
use term::{Op, Sort, TermId};

use super::blast::Blaster;
use super::groups::Groups;
use super::{Preference, is_atom, modulus, operands, width};
use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};
use crate::search::{Candidate, Encoder, Findings};
use crate::witness::Role;

#[derive(Default)]
pub struct Views {
    groups: Groups,
    blaster: Blaster,
    /// The terms that are integer unknowns, each with that unknown.
    measured: Map<TermId, TermId>,
    /// Measured terms that are yet to get their circuits.
    unblasted: Vec<TermId>,
    /// Integer unknowns for single bits that are yet to be tied to their literals.
    untied: Vec<TermId>,
    /// Whether some atom got a circuit that nothing called for.
    had_choice: bool,
    /// Whether a product or a quotient of unknowns got a circuit.
    has_product: bool,
}

impl Views {
    pub fn gate_count(&self) -> usize {
        self.blaster.gate_count()
    }

    /// Takes note of an atom or a term that the search has been given, with its literal.
    pub fn note(&mut self, rw: &mut Rewriter, term: TermId, lit: Lit) {
        let op = rw.terms.op(term);
        if op == Op::UbvToInt {
            let operand = rw.terms.args(term)[0];
            self.groups.touch(operand).meets_integers = true;
            self.measured.insert(operand, term);
            self.unblasted.extend((!matches!(rw.terms.op(operand), Op::Symbol(_))).then_some(operand));
        } else if matches!(Role::of(op), Some((Role::Bit, _))) {
            self.untied.push(term);
        } else if is_atom(&rw.terms, term) {
            self.connect(rw, term);
            let group = self.groups.touch(term);
            group.untranslated.push(term);
            group.unblasted.push((term, lit));
        } else if matches!(op, Op::IntToBv(_)) {
            self.groups.touch(term).meets_integers = true;
        } else if matches!(rw.terms.sort(term), Sort::BitVec(_)) && !matches!(op, Op::Symbol(_)) {
            if rw.is_arithmetic(term) {
                self.connect(rw, term);
            } else {
                self.has_product |= matches!(op, Op::BvMul | Op::BvUdiv | Op::BvUrem);
                let unknowns = operands(&rw.terms, term).filter(|&operand| !rw.is_constant(operand));
                unknowns.chain([term]).for_each(|member| self.groups.touch(member).meets_bits = true);
            }
        }
    }

    fn connect(&mut self, rw: &Rewriter, term: TermId) {
        let unknowns = operands(&rw.terms, term).filter(|&operand| !rw.is_constant(operand));
        unknowns.for_each(|operand| self.groups.join(term, operand));
    }

    /// A preference that would give some arithmetic the view that it lacks.
    pub fn alternative(&self, rw: &Rewriter) -> Option<Preference> {
        let is_computed = |&term: &TermId| {
            operands(&rw.terms, term).any(|operand| rw.words.residues.contains_key(&operand))
        };
        if !self.has_product && rw.words.residues.keys().any(is_computed) {
            Some(Preference::Bits)
        } else {
            (self.has_product || self.had_choice).then_some(Preference::Integers)
        }
    }

    pub fn has_work(&self) -> bool {
        !(self.groups.changed.is_empty() && self.unblasted.is_empty() && self.untied.is_empty())
    }

    /// Adds the views that are missing. Each task stays listed until it is done, as the budget may stop it.
    pub fn encode(&mut self, encoder: &mut Encoder, rw: &mut Rewriter, budget: &Budget) -> Result<(), Stop> {
        while let Some(&index) = self.groups.changed.last() {
            let group = &mut self.groups.groups[index];
            group.meets_integers |= rw.words.preference == Preference::Integers
                && !group.meets_bits
                && !group.untranslated.is_empty();
            while let Some(&atom) = group.untranslated.last().filter(|_| group.meets_integers) {
                budget.charge(16 + rw.take_ticks())?;
                let formula = rw.integer_atom(atom);
                for holds in [true, false] {
                    let [premise, conclusion] = [atom, formula].map(|side| rw.signed(side, holds));
                    encoder.add_lemma(rw, Lemma::new(Rule::IntegerView, [premise], conclusion));
                }
                group.untranslated.pop();
            }
            if !(group.meets_bits || group.meets_integers || group.unblasted.is_empty()) {
                (group.meets_bits, self.had_choice) = (true, true);
            }
            while let Some(&(atom, lit)) = group.unblasted.last().filter(|_| group.meets_bits) {
                let output = self.blaster.blast(encoder, rw, atom, budget)?;
                equate(&mut encoder.sat, lit, output);
                group.unblasted.pop();
            }
            self.groups.changed.pop();
        }
        while let Some(&term) = self.unblasted.last() {
            self.blaster.blast(encoder, rw, term, budget)?;
            self.unblasted.pop();
        }
        for digit in self.untied.drain(..) {
            if let (Some((_, at)), Some(bits)) =
                (Role::of(rw.terms.op(digit)), self.blaster.bits(rw.terms.args(digit)[0]))
            {
                let is_set = rw.non_negative(rw.linear(digit) - 1);
                let is_set = encoder.literal(rw, is_set);
                equate(&mut encoder.sat, is_set, bits[at as usize]);
            }
        }
        Ok(())
    }

    /// The value of a constant or of a free function's application.
    pub fn value(&self, candidate: &Candidate, term: TermId) -> Int {
        let measured = || self.measured.get(&term).map(|&unknown| candidate.atom(unknown));
        self.blaster.value(&candidate.encoder.sat, term).or_else(measured).unwrap_or_default()
    }

    /// Links the views of each term whose two values differ in `candidate`.
    ///
    /// A link makes the SAT core fix the integer bit by bit, after which arithmetic only refutes one value at a
    /// time. So each view gets its chance to refute the query alone first.
    pub fn link(
        &self,
        rw: &mut Rewriter,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let encoder = candidate.encoder;
        let mut shared: Vec<TermId> = self.measured.keys().chain(&self.blaster.converted).copied().collect();
        shared.retain(|&term| self.blaster.bits(term).is_some());
        if shared.is_empty() {
            return Ok(());
        }
        let relevant: Set<TermId> = candidate.facts.terms.iter().copied().collect();
        shared.retain(|term| rw.terms.args(*term).is_empty() || relevant.contains(term));
        shared.sort_unstable();
        for term in shared {
            let number = self.measured.get(&term).copied().unwrap_or_else(|| rw.terms.args(term)[0]);
            let width = width(&rw.terms, term);
            budget.charge(width as usize)?;
            if self.blaster.value(&encoder.sat, term)
                != Some(candidate.int(rw, number).rem_euclid(&modulus(width)))
            {
                findings.add(self.binary_expansion(encoder, rw, term, budget)?);
            }
        }
        Ok(())
    }

    /// The value of `term` is the sum of `2^i` over the bits that are set.
    fn binary_expansion(
        &self,
        encoder: &Encoder,
        rw: &mut Rewriter,
        term: TermId,
        budget: &Budget,
    ) -> Result<Lemma, Stop> {
        let zero = encoder.literals[&TermId::FALSE];
        let mut sum = Linear::default();
        for (at, _) in (0..).zip(self.blaster.bits(term).unwrap_or_default()).filter(|bit| *bit.1 != zero) {
            budget.charge(16 + at as usize / 8)?;
            sum.summands.push((rw.witness(Role::Bit, at, &[term], Sort::Int), modulus(at)));
        }
        sum.summands.sort_by_key(|summand| summand.0);
        let value = rw.unsigned_value(term);
        Ok(Lemma::new(Rule::LinkViews, [term], rw.same(&value, &sum)))
    }
}

fn equate(sat: &mut Sat, a: Lit, b: Lit) {
    sat.add_clause(&[!a, b]);
    sat.add_clause(&[a, !b]);
}
