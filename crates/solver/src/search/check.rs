//! The final check, which turns a candidate into a model or finds what is wrong with it.

use base::Budget;
use eval::{Error, Operand};
use term::{Model, Op, TermId};

use super::Candidate;
use crate::convert::Conversions;
use crate::overlaps::Overlaps;
use crate::products::Products;
use crate::rewrite::Rewriter;
use crate::rule::Lemma;
use crate::strings::{Inclusions, Strings};
use crate::{Options, refine};

/// What the final check found wrong with a candidate.
#[derive(Default)]
pub struct Findings {
    pub lemmas: Vec<Lemma>,
    /// Formulas under which a model is likely. Each is assumed for a while, and none is ever believed.
    pub hints: Vec<TermId>,
    /// A hint that only counts if no exact lemma is found.
    pub fallback_hint: Option<TermId>,
    /// The reason for `unknown`, should none of the above be new.
    pub gap: Option<String>,
}

impl Findings {
    pub fn add(&mut self, lemma: Lemma) {
        self.lemmas.push(lemma);
    }

    pub fn has_new_lemma(&self, candidate: &Candidate) -> bool {
        self.lemmas.iter().any(|lemma| !candidate.encoder.knows(lemma))
    }

    pub fn is_empty(&self) -> bool {
        self.lemmas.is_empty() && self.hints.is_empty()
    }
}

#[derive(Default)]
pub struct FinalCheck {
    strings: Strings,
    inclusions: Inclusions,
    overlaps: Overlaps,
    conversions: Conversions,
    products: Products,
}

impl FinalCheck {
    pub fn start_query(&mut self, options: &Options, budget: &Budget) {
        self.strings.start_query(options.arrangements);
        self.inclusions.start_query();
        self.overlaps.start_query(options.overlaps, budget);
        self.conversions.start_query();
        self.products.start_query();
    }

    /// Takes the steps in order. A model gives a value to each constant in `wanted`.
    pub fn run(
        &mut self,
        rw: &mut Rewriter,
        mut candidate: Candidate,
        wanted: &[TermId],
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<Option<Model>, Error> {
        candidate.encoder.views.link(rw, &candidate, findings, budget)?;
        if !findings.is_empty() || self.overlaps.anticipate(rw, &candidate, findings, budget)? {
            return Ok(None);
        }
        let Some(values) = self.strings.build(rw, &candidate, findings, budget)? else {
            self.inclusions.examine(rw, &candidate, findings, budget)?;
            self.overlaps.examine(rw, &candidate, findings, budget)?;
            return Ok(None);
        };
        candidate.strings = values;
        self.conversions.check(rw, &candidate, findings, budget)?;
        self.products.check(rw, &candidate, findings, budget)?;
        let mut model = refine::check(rw, &candidate, findings, budget)?;
        if !findings.is_empty() || findings.gap.is_some() {
            return Ok(None);
        }
        for &constant in wanted {
            if let (Op::Symbol(symbol), Operand::Value(value)) =
                (rw.terms.op(constant), candidate.value(rw, constant, budget)?)
            {
                model.constants.insert(symbol, value);
            }
        }
        Ok(Some(model))
    }
}
