//! Certificates of `unsat`, and the checker of those and of models.

use checker::Script;

use super::{Error, Solver};
use crate::evidence::{self, Status};

/// A proof that a query is unsatisfiable, with that query.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Certificate {
    /// The assertions and the assumptions as an SMT-LIB script with one `(check-sat)`.
    pub script: String,
    /// What `ropewalk --certificate` writes for that script.
    pub text: String,
}

/// What the checker says. The texts are for people, and may change between versions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub enum Verification {
    /// The answer is right. The text says which query of the script that is about.
    Verified(String),
    /// Nothing is wrong, but the certificate has trusted steps, or a formula cannot be evaluated under the model.
    Incomplete(String),
    /// It shows nothing about this script.
    Rejected(String),
}

/// Checks a certificate or the reply to `(get-proof)` against the query of `script` that it names, or the reply to
/// `(get-model)` against the last query. It does what `ropewalk check` does, with bounded work and no search.
///
/// ```
/// use ropewalk::{Verification, verify};
///
/// let script = "(declare-const n Int) (assert (> n 2)) (check-sat)";
/// assert!(matches!(verify(script, "((define-fun n () Int 3))"), Verification::Verified(_)));
/// assert!(matches!(verify(script, "((define-fun n () Int 2))"), Verification::Rejected(_)));
/// ```
pub fn verify(script: impl AsRef<[u8]>, evidence: impl AsRef<[u8]>) -> Verification {
    let (report, _) = evidence::examine(|| Script::new(script.as_ref(), false), evidence.as_ref(), None);
    match report.status {
        Status::Verified => Verification::Verified(report.summary()),
        Status::Incomplete => Verification::Incomplete(report.summary()),
        Status::Rejected => Verification::Rejected(report.summary()),
    }
}

impl Solver {
    /// Proves the last query again, in steps that [`verify`] checks. What is not proved within the limits becomes a
    /// trusted step. It is an error unless that query was `Unsat` and the assertions are unchanged.
    pub fn certificate(&mut self) -> Result<Certificate, Error> {
        self.context.check_refuted().map_err(Error::state)?;
        let mut whole = self.clone();
        for (assumption, _) in &self.assumptions {
            whole.assert(super::Bool::try_from(assumption.clone())?)?;
        }
        let script = format!("{whole}(check-sat)\n");
        let mut reading = Script::new(script.as_bytes(), false);
        let text = self.context.certificate_in(&mut reading, 1).map_err(Error::state)?;
        match reading.lost.take() {
            Some((error, _)) => {
                Err(Error::term(format!("the query cannot be written as a script: {}", error.message)))
            }
            None => Ok(Certificate { script: script.clone(), text }),
        }
    }
}
