//! Checks the operators that have no complete definition against a candidate, and corrects it.

mod distinct;
mod free;
mod languages;
mod patterns;

use base::Budget;
use eval::{Error, Operand};
use term::{Model, Op, TermId};

use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};
use crate::search::{Candidate, Findings};
use crate::transduce;

/// An application whose value in the candidate is not the one that its operator gives.
pub struct Fault {
    pub term: TermId,
    pub args: Vec<Operand>,
    /// What the operator gives for `args`.
    pub right: Operand,
}

/// Adds lemmas for the faults of a candidate whose strings are built. Returns its free functions.
pub fn check(
    rw: &mut Rewriter,
    candidate: &Candidate,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<Model, Error> {
    let mut functions = free::Functions::default();
    let atoms = candidate.facts.predicates.iter().map(|fact| fact.0);
    // Conversions and products have steps of their own.
    let is_open = |&term: &TermId| !rw.is_defined(term) && !matches!(rw.terms.op(term), Op::ToInt | Op::Mul);
    let open: Vec<TermId> = atoms.chain(candidate.facts.terms.iter().copied().filter(is_open)).collect();
    let mut faults = Vec::new();
    for term in open {
        let (args, Operand::Value(given)) =
            (candidate.arguments(rw, term, budget)?, candidate.value(rw, term, budget)?)
        else {
            continue;
        };
        if free::is_free(rw.terms.op(term), &args) {
            findings.lemmas.extend(functions.insert(rw, term, &args, given, budget)?);
            continue;
        }
        let right = rw.semantics.apply(&rw.terms, rw.terms.op(term), &args, budget)?;
        if !crate::valuation::all_equal(&[given], std::slice::from_ref(&right), budget)? {
            faults.push(Fault { term, args, right });
        }
    }
    for fault in transduce::refine(rw, candidate, &faults, findings, budget)? {
        correct(rw, candidate, fault, findings, budget)?;
    }
    Ok(functions.into_model())
}

fn correct(
    rw: &mut Rewriter,
    candidate: &Candidate,
    fault: &Fault,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Error> {
    match rw.terms.op(fault.term) {
        Op::Js(..) | Op::SeqLen | Op::SeqNth => {
            crate::javascript::correct(rw, candidate, fault, findings, budget)?
        }
        Op::Distinct => distinct::separate(rw, fault, findings, budget)?,
        Op::Eq => findings.lemmas.extend(languages::compare(rw, fault, budget)?),
        Op::InRe => patterns::unfold(rw, candidate, fault, findings, budget)?,
        op if transduce::unfolds(op) => transduce::unfold(rw, candidate, fault, findings, budget)?,
        _ => findings.lemmas.extend(fault.evaluation(rw)),
    }
    findings.gap.get_or_insert_with(|| format!("no progress on {:?}", rw.terms.op(fault.term)));
    Ok(())
}

impl Fault {
    /// At these arguments the term has the right value. This always helps, but seldom ends the search.
    pub fn evaluation(&self, rw: &mut Rewriter) -> Option<Lemma> {
        let mut same = Vec::new();
        for (arg, value) in rw.args(self.term).into_iter().zip(&self.args) {
            let value = rw.literal(value)?;
            same.push(rw.eq(arg, value));
        }
        let (same, right) = (rw.and(same), rw.literal(&self.right)?);
        let right = rw.plain_equation(self.term, right);
        Some(self.lemma(rw, Rule::EvaluateFunction, same, right))
    }

    /// `condition → conclusion`, for as long as the term is relevant, or the atom has its wrong value.
    pub fn lemma(&self, rw: &mut Rewriter, rule: Rule, condition: TermId, conclusion: TermId) -> Lemma {
        let premise = match self.right {
            Operand::Value(term::Value::Bool(right)) => rw.signed(self.term, !right),
            _ => self.term,
        };
        Lemma::new(rule, [premise], rw.implies(condition, conclusion))
    }
}
