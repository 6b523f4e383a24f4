//! Inferences as data.

use term::TermId;

use crate::Rule;

/// An inference: where all premises hold, so does the conclusion.
///
/// A premise that is not Boolean is always true. It only says that the lemma matters while that term does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lemma {
    pub rule: Rule,
    pub premises: Vec<TermId>,
    pub conclusion: TermId,
}

impl Lemma {
    pub fn new(rule: Rule, premises: impl Into<Vec<TermId>>, conclusion: TermId) -> Self {
        Self { rule, premises: premises.into(), conclusion }
    }

    /// What the operator of `term` means there, for as long as `term` is relevant.
    pub fn axiom(rule: Rule, term: TermId, conclusion: TermId) -> Self {
        Self::new(rule, [term], conclusion)
    }
}
