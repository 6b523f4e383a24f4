//! Gives each atom its views, and links the two where a term has both.
//!
//! Invariant: after `encode`, every atom that was noted is equivalent to its integer view, its circuit, or
//! both. Only the terms that a view takes as unknowns can then differ between the two, and `link` checks those.

use base::{Budget, Int, Lit, Map, Set, Stop};
use infer::{Candidate, Claim, Clauses, Findings, Reason, Stage, Theory};
use normal::{Builder, Lemma, Linear, Role};

use eval::Operand;
use term::{Op, Sort, TermId, Value};

use super::blast::Blaster;
use super::groups::Groups;
use super::integers::{has_residue, integer_atom, is_arithmetic, unsigned_value};
use super::{Cache, Preference, is_atom, is_bit_vector, is_unknown, modulus, operands, rules, width};

/// `(a)`: the bit of `a` that the number names, as 0 or 1.
static BIT: Role = Role {
    range: [Some(0), Some(1)],
    is_function: false,
    intended: |_, at, args, _| {
        let [Operand::Value(Value::Bv(a, _))] = args else { return Ok(None) };
        Ok(Some(Value::Int(u32::from(a.bit(at as usize)).into())))
    },
};

#[derive(Default)]
pub struct BitVectors {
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

impl Theory for BitVectors {
    fn claim(&self, build: &Builder, term: TermId) -> Option<Claim> {
        let is_ours = match build.terms.op(term) {
            Op::UbvToInt => true,
            op if is_unknown(op) => build.as_witness(term, &BIT).is_some(),
            _ => is_bit_vector(&build.terms, term) || is_atom(&build.terms, term),
        };
        is_ours.then_some(Claim::Settled)
    }

    /// Only takes note of the term, as the views of an atom depend on the other atoms.
    fn define(&mut self, build: &mut Builder, term: TermId, _: &mut Vec<Lemma>) {
        let op = build.terms.op(term);
        if op == Op::UbvToInt {
            let operand = build.terms.args(term)[0];
            self.groups.touch(operand).meets_integers = true;
            self.measured.insert(operand, term);
            self.unblasted.extend((!is_unknown(build.terms.op(operand))).then_some(operand));
        } else if matches!(op, Op::Witness(..)) {
            self.untied.push(term);
        } else if is_atom(&build.terms, term) {
            self.connect(build, term);
            let group = self.groups.touch(term);
            group.untranslated.push(term);
            group.unblasted.push(term);
        } else if matches!(op, Op::IntToBv(_)) {
            self.groups.touch(term).meets_integers = true;
        } else if is_arithmetic(build, term) {
            self.connect(build, term);
        } else {
            self.has_product |= matches!(op, Op::BvMul | Op::BvUdiv | Op::BvUrem);
            let unknowns = operands(&build.terms, term).filter(|&operand| !build.is_constant(operand));
            unknowns.chain([term]).for_each(|member| self.groups.touch(member).meets_bits = true);
        }
    }

    fn has_clauses(&self) -> bool {
        !(self.groups.changed.is_empty() && self.unblasted.is_empty() && self.untied.is_empty())
    }

    /// Adds the views that are missing. Each task stays listed until it is done, as the budget may stop it.
    fn encode(
        &mut self,
        build: &mut Builder,
        clauses: &mut dyn Clauses,
        budget: &Budget,
    ) -> Result<(), Stop> {
        while let Some(&index) = self.groups.changed.last() {
            let group = &mut self.groups.groups[index];
            group.meets_integers |= Preference::of(build) == Preference::Integers
                && !group.meets_bits
                && !group.untranslated.is_empty();
            while let Some(&atom) = group.untranslated.last().filter(|_| group.meets_integers) {
                budget.charge(16 + build.take_ticks())?;
                let formula = integer_atom(build, atom);
                for holds in [true, false] {
                    let [premise, conclusion] = [atom, formula].map(|side| build.signed(side, holds));
                    clauses.add_lemma(build, Lemma::new(rules::IntegerView, [premise], conclusion));
                }
                group.untranslated.pop();
            }
            if !(group.meets_bits || group.meets_integers || group.unblasted.is_empty()) {
                (group.meets_bits, self.had_choice) = (true, true);
            }
            while let Some(&atom) = group.unblasted.last().filter(|_| group.meets_bits) {
                let output = self.blaster.blast(clauses, build, atom, budget)?;
                equate(build, clauses, atom, output);
                group.unblasted.pop();
            }
            self.groups.changed.pop();
        }
        while let Some(&term) = self.unblasted.last() {
            self.blaster.blast(clauses, build, term, budget)?;
            self.unblasted.pop();
        }
        for digit in self.untied.drain(..) {
            if let (Some(at), Some(bits)) =
                (build.as_witness(digit, &BIT), self.blaster.bits(build.terms.args(digit)[0]))
            {
                let is_set = build.non_negative(build.linear(digit) - 1);
                equate(build, clauses, is_set, bits[at as usize]);
            }
        }
        Ok(())
    }

    fn check(
        &mut self,
        stage: Stage,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        match stage {
            Stage::Early => self.link(build, candidate, findings, budget)?,
            Stage::Build => findings.values.unknowns = self.values(build, candidate),
            Stage::Explain | Stage::Verify => {}
        }
        Ok(())
    }

    fn statistics(&self) -> Vec<(&'static str, u64)> {
        vec![("gates", self.gate_count() as u64)]
    }
}

impl BitVectors {
    pub fn gate_count(&self) -> usize {
        self.blaster.gate_count()
    }

    fn connect(&mut self, build: &Builder, term: TermId) {
        let unknowns = operands(&build.terms, term).filter(|&operand| !build.is_constant(operand));
        unknowns.for_each(|operand| self.groups.join(term, operand));
    }

    /// A preference that would give some arithmetic the view that it lacks.
    pub fn alternative(&self, build: &Builder) -> Option<Preference> {
        let is_computed =
            |&term: &TermId| operands(&build.terms, term).any(|operand| has_residue(build, operand));
        if !self.has_product
            && build.cached::<Cache>().is_some_and(|cache| cache.residues.keys().any(is_computed))
        {
            Some(Preference::Bits)
        } else {
            (self.has_product || self.had_choice).then_some(Preference::Integers)
        }
    }

    /// The values of the constants and of the free functions' results.
    fn values(&self, build: &Builder, candidate: &Candidate) -> Map<TermId, Value> {
        let measured = self
            .measured
            .iter()
            .filter(|(term, _)| is_unknown(build.terms.op(**term)))
            .map(|(&term, &unknown)| (term, candidate.atom(unknown)));
        let blasted =
            self.blaster.unknowns.iter().filter_map(|&term| Some((term, self.spelled(candidate, term)?)));
        measured
            .chain(blasted)
            .map(|(term, number)| (term, Value::Bv(number, width(&build.terms, term))))
            .collect()
    }

    fn spelled(&self, candidate: &Candidate, term: TermId) -> Option<Int> {
        self.blaster.value(term, |bit| candidate.assignment.truth_of(bit))
    }

    /// Links the views of each term whose two values differ in `candidate`.
    ///
    /// A link makes the SAT core fix the integer bit by bit, after which arithmetic only refutes one value at a
    /// time. So each view gets its chance to refute the query alone first.
    fn link(
        &self,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut shared: Vec<TermId> = self.measured.keys().chain(&self.blaster.converted).copied().collect();
        shared.retain(|&term| self.blaster.bits(term).is_some());
        if shared.is_empty() {
            return Ok(());
        }
        let relevant: Set<TermId> = candidate.facts.terms.iter().copied().collect();
        shared.retain(|term| build.terms.args(*term).is_empty() || relevant.contains(term));
        shared.sort_unstable();
        for term in shared {
            let number = self.measured.get(&term).copied().unwrap_or_else(|| build.terms.args(term)[0]);
            let width = width(&build.terms, term);
            budget.charge(width as usize)?;
            if self.spelled(candidate, term) != Some(candidate.int(build, number).rem_euclid(&modulus(width)))
            {
                findings.add(self.binary_expansion(candidate, build, term, budget)?);
            }
        }
        Ok(())
    }

    /// The value of `term` is the sum of `2^i` over the bits that are set.
    fn binary_expansion(
        &self,
        candidate: &Candidate,
        build: &mut Builder,
        term: TermId,
        budget: &Budget,
    ) -> Result<Lemma, Stop> {
        let zero = candidate.assignment.literal_of(TermId::FALSE);
        let mut sum = Linear::default();
        for (at, _) in
            (0..).zip(self.blaster.bits(term).unwrap_or_default()).filter(|bit| Some(*bit.1) != zero)
        {
            budget.charge(16 + at as usize / 8)?;
            sum.summands.push((build.witness(&BIT, at, &[term], Sort::Int), modulus(at)));
        }
        sum.summands.sort_by_key(|summand| summand.0);
        let value = unsigned_value(build, term);
        Ok(Lemma::new(rules::LinkViews, [term], build.same(&value, &sum)))
    }
}

/// Gives `formula` the value of a circuit's output.
fn equate(build: &mut Builder, clauses: &mut dyn Clauses, formula: TermId, output: Lit) {
    let lit = clauses.literal(build, formula);
    clauses.add_clause(build, rules::BlastAtom, &[!lit, output]);
    clauses.add_clause(build, rules::BlastAtom, &[lit, !output]);
}
