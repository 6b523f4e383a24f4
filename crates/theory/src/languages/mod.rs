//! Languages that are not constant. Their atoms are evaluated, and refined where a candidate gets one wrong.

mod equation;
mod inclusion;
mod membership;

use base::{Budget, Set};
use infer::{Candidate, Claim, Fault, Findings, Reason, Stage, Theory};
use normal::Builder;
use term::{Op, Sort, TermId};

normal::rules! { UnfoldMembership CompareLanguages PatternInclusion }

#[derive(Default)]
pub struct Languages {
    compared: Set<[TermId; 2]>,
}

impl Theory for Languages {
    /// A language has no value of its own: it is computed from the strings in it.
    fn claim(&self, build: &Builder, term: TermId) -> Option<Claim> {
        (build.terms.sort(term) == Sort::RegLan).then_some(Claim::Settled)
    }

    fn check(
        &mut self,
        stage: Stage,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        if stage == Stage::Early && !candidate.facts.predicates.is_empty() {
            inclusion::relate(build, candidate, &mut self.compared, findings, budget)?;
        }
        Ok(())
    }

    fn correct(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        faults: &mut Vec<Fault>,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        Fault::take(
            faults,
            build,
            findings,
            |op| matches!(op, Op::Eq | Op::InRe),
            |build, fault, findings| {
                match build.terms.op(fault.term) {
                    Op::Eq => findings.lemmas.extend(equation::compare(build, fault, budget)?),
                    _ => membership::unfold(build, candidate, fault, findings, budget)?,
                }
                Ok(())
            },
        )
    }
}
