//! The final check, which turns a candidate into a model or finds what is wrong with it.

use base::Budget;
use eval::{Operand, equal};
use infer::{Candidate, Claim, Fault, Findings, Reason, Stage, Theory};
use normal::Builder;
use term::{Model, Op, TermId};

use crate::functions::{Functions, Moves, Repairs, Row};

/// One visit of all theories to one candidate.
pub struct Round<'a, 'b> {
    pub build: &'a mut Builder,
    pub theories: &'a mut [Box<dyn Theory>],
    pub candidate: &'a mut Candidate<'b>,
    pub findings: &'a mut Findings,
    pub moves: &'a mut Moves,
    pub repairs: &'a mut Repairs,
    pub budget: &'a Budget,
}

impl Round<'_, '_> {
    /// Takes the stages in order, and then compares the `evaluated` terms with what their operators give.
    /// A model gives a value to each constant in `wanted`.
    pub fn run(mut self, evaluated: &[(TermId, Claim)], wanted: &[TermId]) -> Result<Option<Model>, Reason> {
        self.stage(Stage::Early)?;
        if !self.findings.is_empty() {
            return Ok(None);
        }
        self.stage(Stage::Build)?;
        if self.findings.lacks_values {
            return self.stage(Stage::Explain).map(|()| None);
        }
        self.stage(Stage::Verify)?;
        let (faults, rows) = self.evaluate(evaluated)?;
        let Self { build, candidate, moves, repairs, budget, .. } = &mut self;
        let tables = Functions { build, candidate, moves, repairs, budget }.check(rows)?;
        self.correct(faults)?;
        let Some(mut model) = tables.filter(|_| self.findings.is_empty() && self.findings.gap.is_none())
        else {
            return Ok(None);
        };
        for &constant in wanted.iter().chain(&self.findings.wanted) {
            if let (Op::Symbol(symbol), Operand::Value(value)) =
                (self.build.terms.op(constant), self.candidate.value(self.build, constant, self.budget)?)
            {
                model.constants.insert(symbol, value);
            }
        }
        Ok(Some(model))
    }

    fn stage(&mut self, stage: Stage) -> Result<(), Reason> {
        for theory in self.theories.iter_mut() {
            theory.check(stage, self.build, self.candidate, self.findings, self.budget)?;
            if stage == Stage::Build {
                self.candidate.values.absorb(&mut self.findings.values);
            } else if stage == Stage::Early && !self.findings.is_empty() {
                break;
            }
        }
        Ok(())
    }

    /// The faults among `terms`, and the applications that are free at their arguments.
    fn evaluate(&mut self, terms: &[(TermId, Claim)]) -> Result<(Vec<Fault>, Vec<Row>), Reason> {
        let Self { build, candidate, budget, .. } = self;
        let (mut rows, mut faults) = (Vec::new(), Vec::new());
        for &(term, claim) in terms {
            let (args, Operand::Value(given)) =
                (candidate.arguments(build, term, budget)?, candidate.value(build, term, budget)?)
            else {
                continue;
            };
            if claim == Claim::Function || Builder::is_free(build.terms.op(term), &args) {
                rows.push(Row::new(term, &args, given));
                continue;
            }
            let right = build.semantics.apply(&build.terms, build.terms.op(term), &args, budget)?;
            if !matches!(&right, Operand::Value(right) if equal(&given, right, budget)?) {
                faults.push(Fault { term, args, right });
            }
        }
        Ok((faults, rows))
    }

    fn correct(&mut self, mut faults: Vec<Fault>) -> Result<(), Reason> {
        for theory in self.theories.iter_mut() {
            if !faults.is_empty() {
                theory.correct(self.build, self.candidate, &mut faults, self.findings, self.budget)?;
            }
        }
        Fault::take(
            &mut faults,
            self.build,
            self.findings,
            |_| true,
            |build, fault, findings| {
                findings.lemmas.extend(fault.evaluation(build));
                Ok(())
            },
        )
    }
}
