//! Quantifiers and the variables that they bind.
//!
//! A variable is its distance from its binder, so no substitution can capture one.
//!
//! Invariant: under a quantifier, each of its variables has the sort that the quantifier gives it.

use std::sync::Arc;

use base::Map;
use smtlib::build::MOST_VARIABLES;

use super::term::Head;
use super::{Error, Function, Sort, Term};

/// The head of a `forall` or an `exists`. Its children are the body, and then the terms of its patterns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quantifier {
    /// Whether it is a `forall`.
    pub universal: bool,
    /// The name and the sort of each variable. The last is the [variable](Term::variable) 0 of the body.
    pub variables: Vec<(String, Sort)>,
    /// How many terms each pattern has.
    pub patterns: Vec<usize>,
}

impl Quantifier {
    pub(super) fn apply(&self, children: &[Term]) -> Result<Term, Error> {
        let (name, count) = (if self.universal { "forall" } else { "exists" }, self.variables.len());
        let wanted = self.patterns.iter().fold(1_usize, |sum, &terms| sum.saturating_add(terms));
        if children.len() != wanted || self.patterns.contains(&0) {
            return Err(Error::term(format!(
                "'{name}' needs a body, and at least one term for each pattern"
            )));
        } else if children[0].sort() != Sort::Bool {
            return Err(Error::term(format!(
                "'{name}' needs a body of sort Bool, not {}",
                children[0].sort()
            )));
        } else if !(1..=MOST_VARIABLES).contains(&count) {
            return Err(Error::term(format!("'{name}' binds from 1 to {MOST_VARIABLES} variables")));
        }
        self.variables.iter().try_for_each(|variable| variable.1.check_declarable())?;
        for child in children {
            child.map_variables(|variable, index| match self.variables.iter().nth_back(index as usize) {
                Some((name, sort)) if *sort != variable.sort() => {
                    Err(Error::term(format!("'{name}' is bound as {sort}, but used as {}", variable.sort())))
                }
                _ => Ok(variable.clone()),
            })?;
        }
        Ok(Term::new(Head::Quantifier(Arc::new(self.clone())), children.to_vec(), Sort::Bool))
    }
}

impl Term {
    /// The formula that `body` holds for all values of `unknowns`. Each pattern lists terms whose instances
    /// are worth trying, and only guides the search.
    ///
    /// ```
    /// use ropewalk::{Bool, Int, Solver, Str, Term, Verdict};
    ///
    /// let (x, i, mut solver) = (Str::var("x"), Int::var("i"), Solver::new());
    /// let is_a = (i.ge(0) & i.lt(x.len())).implies(x.at(&i).equals("a"));
    /// solver.assert(Bool::try_from(Term::forall(&[i.term()?], &is_a.term()?, &[])?)?)?;
    /// assert_eq!(solver.check_assuming([x.contains("b")])?, Verdict::Unsat);
    /// # Ok::<(), ropewalk::Error>(())
    /// ```
    pub fn forall(unknowns: &[Self], body: &Self, patterns: &[Vec<Self>]) -> Result<Self, Error> {
        Self::quantified(true, unknowns, body, patterns)
    }

    /// The formula that `body` holds for some values of `unknowns`.
    pub fn exists(unknowns: &[Self], body: &Self, patterns: &[Vec<Self>]) -> Result<Self, Error> {
        Self::quantified(false, unknowns, body, patterns)
    }

    pub(super) fn quantified(
        universal: bool,
        unknowns: &[Self],
        body: &Self,
        patterns: &[Vec<Self>],
    ) -> Result<Self, Error> {
        if unknowns.is_empty() && body.sort() == Sort::Bool {
            return Ok(body.clone());
        }
        let children = [body].into_iter().chain(patterns.iter().flatten());
        let children: Vec<Self> =
            children.map(|child| child.abstracted(unknowns)).collect::<Result<_, _>>()?;
        // What follows a NUL only tells the variables of a script apart.
        let name =
            |unknown: &Self| String::from_iter(unknown.name().and_then(|name| name.split('\0').next()));
        let variables = unknowns.iter().map(|unknown| (name(unknown), unknown.sort())).collect();
        Quantifier { universal, variables, patterns: patterns.iter().map(Vec::len).collect() }
            .apply(&children)
    }

    /// The variable that is bound `index` places further out, where each variable of each quantifier is one
    /// place. No solver takes a formula in which one is left unbound.
    pub fn variable(index: u32, sort: Sort) -> Result<Self, Error> {
        sort.check_declarable()?;
        if index as usize >= MOST_VARIABLES {
            return Err(Error::term(format!("at most {MOST_VARIABLES} variables may be in scope")));
        }
        Ok(Self::new(Head::Variable(index), Vec::new(), sort))
    }

    /// This term with `values[i]` in the place of its unbound variable `i`.
    pub fn instantiate(&self, values: &[Self]) -> Result<Self, Error> {
        values.iter().try_for_each(Self::check_closed)?;
        self.map_variables(|variable, index| match values.get(index as usize) {
            Some(value) => value.in_place_of(variable),
            None => Ok(variable.clone()),
        })
    }

    pub(super) fn check_closed(&self) -> Result<(), Error> {
        if self.0.reach == 0 {
            Ok(())
        } else {
            Err(Error::term("the term has a variable that nothing binds"))
        }
    }

    /// This term as the body of a binder of `unknowns`.
    pub(super) fn abstracted(&self, unknowns: &[Self]) -> Result<Self, Error> {
        let mut places = Map::<&Function, u32>::default();
        for (unknown, index) in unknowns.iter().rev().zip(0..) {
            match &unknown.0.head {
                Head::Symbol(function) if unknown.name().is_some() && !function.is_recursive() => {
                    places.entry(function).or_insert(index);
                }
                _ => return Err(Error::term("only an unknown can be bound")),
            }
        }
        self.rewritten(|term, depth| match &term.0.head {
            Head::Symbol(function) => {
                places.get(function).map(|index| Self::variable(depth + index, term.sort())).transpose()
            }
            &Head::Variable(index) if index >= depth => {
                Self::variable(index + unknowns.len() as u32, term.sort()).map(Some)
            }
            _ => Ok(None),
        })
    }

    /// Replaces each unbound variable by its image, which is told the variable's index outside this term.
    fn map_variables(&self, image: impl Fn(&Self, u32) -> Result<Self, Error>) -> Result<Self, Error> {
        self.rewritten(|term, depth| match term.0.head {
            _ if term.0.reach <= depth => Ok(Some(term.clone())),
            Head::Variable(index) => image(term, index - depth).map(Some),
            _ => Ok(None),
        })
    }
}
