//! The narrow way into the SAT core, for a theory that builds circuits.

use base::Lit;
use normal::{Builder, Lemma, Rule};
use term::TermId;

pub trait Clauses {
    /// The literal of a formula.
    fn literal(&mut self, build: &mut Builder, formula: TermId) -> Lit;

    /// A literal that only clauses give a meaning. An *input* has a value in every candidate.
    fn fresh(&mut self, is_input: bool) -> Lit;

    /// Adds a clause that is valid, given what the fresh literals stand for.
    fn add_clause(&mut self, build: &mut Builder, rule: Rule, clause: &[Lit]);

    /// Adds a lemma, and says whether it is new.
    fn add_lemma(&mut self, build: &mut Builder, lemma: Lemma) -> bool;
}
