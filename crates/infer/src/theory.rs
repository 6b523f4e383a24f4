//! The one trait that a theory implements for the search.

use std::any::Any;

use base::{Budget, Stop};
use normal::{Builder, Lemma};
use term::TermId;

use crate::{Candidate, Clauses, Fault, Findings, Options, Reason};

/// How a theory makes sure that a term it owns has the right value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Claim {
    /// Its definition, its clauses or its `check` leave no candidate with a wrong value.
    Settled,
    /// The search evaluates it in each candidate, and a wrong value is a `Fault`.
    Evaluated,
    /// Beside what its lemmas say, it is a free function: the search makes equal arguments give equal results.
    Function,
}

/// The steps of the check of a candidate, in order. Every theory is called in each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Only numbers, truths and classes are known. The first theory that finds anything ends the round.
    Early,
    /// A theory gives its terms their values, or says that it cannot.
    Build,
    /// Some theory could not. This stage ends the round.
    Explain,
    /// Every term has a value.
    Verify,
}

/// A decision procedure for some operators. Each search has its own value of each theory.
pub trait Theory: Any + Send {
    /// Whether `term`, an atom or an application of another sort than Bool, is this theory's. The first
    /// theory that claims a term owns it. A term with no owner is evaluated.
    fn claim(&self, _build: &Builder, _term: TermId) -> Option<Claim> {
        None
    }

    /// Forgets what was counted or tried for the last query.
    fn start_query(&mut self, _options: &Options, _budget: &Budget) {}

    /// Adds the lemmas that come with a term that the theory owns, when the search first meets it. This is
    /// never cut short: the builder counts the work, and the search charges it before the next term.
    fn define(&mut self, _build: &mut Builder, _term: TermId, _lemmas: &mut Vec<Lemma>) {}

    /// A hint to search under before there is any candidate, once the query's terms are defined.
    fn opening_hint(&mut self, _build: &mut Builder) -> Option<TermId> {
        None
    }

    /// Whether `encode` has work to do.
    fn has_clauses(&self) -> bool {
        false
    }

    /// Adds clauses that no lemma can express, once all terms at hand are defined. Work that the budget
    /// stops is taken up again in the next call.
    fn encode(
        &mut self,
        _build: &mut Builder,
        _clauses: &mut dyn Clauses,
        _budget: &Budget,
    ) -> Result<(), Stop> {
        Ok(())
    }

    /// Looks at a candidate, and adds what is wrong with it to `findings`.
    fn check(
        &mut self,
        _stage: Stage,
        _build: &mut Builder,
        _candidate: &Candidate,
        _findings: &mut Findings,
        _budget: &Budget,
    ) -> Result<(), Reason> {
        Ok(())
    }

    /// Adds lemmas against some of the `faults`, and removes those. A fault that every theory leaves is
    /// only ruled out at the very values of its arguments.
    fn correct(
        &mut self,
        _build: &mut Builder,
        _candidate: &Candidate,
        _faults: &mut Vec<Fault>,
        _findings: &mut Findings,
        _budget: &Budget,
    ) -> Result<(), Reason> {
        Ok(())
    }

    /// Counters for `--stats`, beside those of the rules.
    fn statistics(&self) -> Vec<(&'static str, u64)> {
        Vec::new()
    }
}
