//! Certifying each `unsat`, and trying to certify one for problems that have a solution.

use checker::{Query, Script, Verdict};

use crate::judge::guarded;
use crate::literal::pins;
use crate::{Judge, Outcome, Problem};

impl Judge {
    /// Judges the problem, and then the prover and the checker on it.
    pub fn examine(&self, problem: &mut Problem) -> Outcome {
        let outcome = self.judge(problem);
        guarded(|| match outcome {
            Outcome::Unsat => self.certify(&problem.script()),
            _ if !outcome.is_failure() && self.refutes_solution(problem) => Outcome::FalseProof,
            _ => outcome,
        })
    }

    /// Whether the kernel accepts a proof against the solution. With the solution asserted, any false axiom that the
    /// prover instantiates is likely to give one.
    fn refutes_solution(&self, problem: &mut Problem) -> bool {
        let Some(solution) = &problem.solution else { return false };
        let (pinned, count) =
            (pins(&mut problem.terms, solution, &problem.assertions), problem.assertions.len());
        problem.assertions.extend(pinned.into_iter().flatten());
        let script = problem.script();
        problem.assertions.truncate(count);
        Self { ticks: self.ticks / 4, ..*self }.certify(&script) == Outcome::Verified
    }

    fn certify(&self, text: &str) -> Outcome {
        let mut script = Script::new(text.as_bytes(), false);
        let Some(formulas) = script.next_query() else { return Outcome::BadCertificate("no query".into()) };
        let certificate = prover::certify(&Query::new(&script.terms, formulas), 1, &self.budget());
        match checker::check(&mut Script::new(text.as_bytes(), false), &certificate) {
            Verdict::Accepted(trusted) if trusted.is_empty() => Outcome::Verified,
            Verdict::Accepted(_) => Outcome::Unsat,
            Verdict::Rejected { reason, .. } => Outcome::BadCertificate(reason.replace(char::is_numeric, "")),
        }
    }
}
