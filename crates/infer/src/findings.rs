//! What the theories make of one candidate.

use normal::Lemma;
use term::TermId;

use crate::{Candidate, Reason, Values};

#[derive(Default)]
pub struct Findings {
    pub lemmas: Vec<Lemma>,
    /// Formulas under which a model is likely. Each is assumed for a while, and none is ever believed.
    pub hints: Vec<TermId>,
    /// The reason for `unknown`, should none of the above be new.
    pub gap: Option<Reason>,
    /// Values that a theory has built. They join the candidate when its call returns.
    pub values: Values,
    /// Constants of a theory, which a model is to give values too.
    pub wanted: Vec<TermId>,
    /// Whether a theory could not build its values.
    pub lacks_values: bool,
    /// Whether a theory will build other values for this candidate next time, so that a round without a new lemma
    /// has not been in vain.
    pub rebuilds: bool,
}

impl Findings {
    pub fn add(&mut self, lemma: Lemma) {
        self.lemmas.push(lemma);
    }

    pub fn has_new_lemma(&self, candidate: &Candidate) -> bool {
        self.lemmas.iter().any(|lemma| !candidate.knows(lemma))
    }

    /// Drops the lemmas from index `start` on that the search has, and says whether any is left there.
    pub fn keep_new_lemmas(&mut self, start: usize, candidate: &Candidate) -> bool {
        let recent = self.lemmas.split_off(start);
        self.lemmas.extend(recent.into_iter().filter(|lemma| !candidate.knows(lemma)));
        self.lemmas.len() > start
    }

    pub fn is_empty(&self) -> bool {
        self.lemmas.is_empty() && self.hints.is_empty()
    }
}
