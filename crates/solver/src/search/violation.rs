//! Tests instances of arithmetic lemmas against a candidate, so that only those that exclude it are built.

use term::TermId;

use super::Candidate;
use crate::linear::Linear;
use crate::rewrite::Rewriter;

impl Candidate<'_> {
    /// The formula "if no condition is negative, then one of the cases is not", if the candidate breaks it.
    pub fn violation(&self, rw: &mut Rewriter, conditions: &[Linear], cases: &[Linear]) -> Option<TermId> {
        let holds = |form: &Linear| !self.form(form).is_negative();
        if cases.iter().any(holds) || !conditions.iter().all(holds) {
            return None;
        }
        let unmet = conditions.iter().map(|condition| -condition - 1);
        let options: Vec<TermId> =
            unmet.chain(cases.iter().cloned()).map(|form| rw.non_negative(form)).collect();
        Some(rw.or(options)).filter(|&formula| formula != TermId::TRUE)
    }
}
