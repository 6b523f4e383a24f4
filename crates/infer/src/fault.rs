//! A term that a candidate gives a wrong value.

use eval::Operand;
use normal::{Builder, Lemma, Rule};
use term::TermId;

use crate::{Findings, Reason, rules};

/// An application whose value in the candidate is not the one that its operator gives.
pub struct Fault {
    pub term: TermId,
    pub args: Vec<Operand>,
    /// What the operator gives for `args`.
    pub right: Operand,
}

impl Fault {
    /// Removes the faults that are `wanted`, and has `correct` add lemmas for each.
    pub fn take(
        faults: &mut Vec<Self>,
        build: &mut Builder,
        findings: &mut Findings,
        wanted: impl Fn(term::Op) -> bool,
        mut correct: impl FnMut(&mut Builder, &Self, &mut Findings) -> Result<(), Reason>,
    ) -> Result<(), Reason> {
        let taken: Vec<Self> = faults.extract_if(.., |fault| wanted(build.terms.op(fault.term))).collect();
        for fault in taken {
            correct(build, &fault, findings)?;
            findings.gap.get_or_insert(Reason::NoProgressOn(build.terms.op(fault.term)));
        }
        Ok(())
    }

    /// At these arguments the term has the right value. This always helps, but seldom ends the search.
    pub fn evaluation(&self, build: &mut Builder) -> Option<Lemma> {
        let mut same = Vec::new();
        for (arg, value) in build.args(self.term).into_iter().zip(&self.args) {
            let value = build.literal(value)?;
            same.push(build.eq(arg, value));
        }
        let (same, right) = (build.and(same), build.literal(&self.right)?);
        let right = build.plain_equation(self.term, right);
        Some(self.lemma(build, rules::EvaluateFunction, same, right))
    }

    /// `condition → conclusion`, for as long as the term is relevant, or the atom has its wrong value.
    pub fn lemma(&self, build: &mut Builder, rule: Rule, condition: TermId, conclusion: TermId) -> Lemma {
        let premise = match self.right {
            Operand::Value(term::Value::Bool(right)) => build.signed(self.term, !right),
            _ => self.term,
        };
        Lemma::new(rule, [premise], build.implies(condition, conclusion))
    }
}
