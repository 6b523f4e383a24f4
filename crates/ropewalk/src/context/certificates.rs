//! Proving an `unsat` again, within the limits of a query.

use checker::{Query, Script};
use term::TermId;

use super::{Answer, Context, catch_panic};

impl Context {
    /// Refuses unless the last answer says that the assertions and the assumptions alone contradict each other.
    pub fn check_refuted(&self) -> Result<(), String> {
        match self.answer {
            Some(Answer::Unsat(_)) if self.blocked.count() == 0 => Ok(()),
            Some(Answer::Unsat(_)) => Err(
                "there is no certificate: this unsat only says that no model is left but the blocked ones"
                    .into(),
            ),
            _ => Err(self.unavailable("certificate", "unsat")),
        }
    }

    /// A certificate for the last answer, whose query had these assumptions and this number in its script.
    pub fn certificate(&mut self, assumptions: &[TermId], number: usize) -> Result<String, String> {
        self.check_refuted()?;
        let asserted = self.assertions.iter().map(|assertion| assertion.formula);
        let formulas = asserted.chain(assumptions.iter().copied()).collect();
        self.within_limits(None, |context, budget| {
            catch_panic(|| prover::certify(&Query::new(&context.terms, formulas), number, budget))
        })
    }

    /// A certificate for a query that `script` has yet to read, and that is known to be unsatisfiable.
    pub fn certificate_in(&mut self, script: &mut Script, number: usize) -> Result<String, String> {
        let formulas = (script.queries..number).map(|_| script.next_query()).last().flatten();
        let formulas =
            formulas.ok_or_else(|| format!("internal error: the checker finds no query {number}"))?;
        self.within_limits(None, |_, budget| {
            catch_panic(|| prover::certify(&Query::new(&script.terms, formulas), number, budget))
        })
    }

    /// Makes `unknown` the last answer.
    #[cfg(feature = "cli")]
    pub fn withdraw_answer(&mut self, reason: String) {
        self.answer = Some(Answer::Unknown(reason));
    }
}
