//! What a solver optimises.

use std::fmt::{self, Display};

use term::display_name;

use super::{Bool, Error, Rational, Solver, Sort, Term};
use crate::context;

/// What makes one model better than another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objective {
    /// An integer, or a bit-vector as an unsigned number.
    Minimize(Term),
    /// An integer, or a bit-vector as an unsigned number.
    Maximize(Term),
    /// A formula, what it costs if it is false, and its group. The costs of a group are minimised together.
    Soft(Term, Rational, String),
}

/// The best value of an objective, or the least cost of a group of soft assertions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Optimum {
    /// Some model has this value, and none a better one.
    Reached(Rational),
    /// It can be as large as one likes.
    UnboundedAbove,
    /// It can be as small as one likes.
    UnboundedBelow,
}

impl Objective {
    /// The number or the formula.
    pub fn term(&self) -> &Term {
        let (Self::Minimize(term) | Self::Maximize(term) | Self::Soft(term, ..)) = self;
        term
    }

    fn group(&self) -> Option<&str> {
        if let Self::Soft(.., group) = self { Some(group) } else { None }
    }

    /// Its command in SMT-LIB, where the term is written as `term`.
    #[doc(hidden)]
    pub fn command(&self, term: impl Display) -> impl Display {
        fmt::from_fn(move |f| match self {
            Self::Minimize(_) => write!(f, "(minimize {term})"),
            Self::Maximize(_) => write!(f, "(maximize {term})"),
            Self::Soft(_, weight, group) => {
                // A script has no syntax for other weights, and reading this one back is an error.
                let decimal = weight.decimal(weight.0.denominator().bit_len());
                write!(
                    f,
                    "(assert-soft {term} :weight {}",
                    if decimal.1 { decimal.0 } else { weight.to_string() }
                )?;
                if group.is_empty() { f.write_str(")") } else { write!(f, " :id {})", display_name(group)) }
            }
        })
    }
}

impl Solver {
    /// Makes later queries find the model in which an integer or an unsigned bit-vector is least, among those that
    /// are best for the earlier objectives. Returns its place in [`optima`](Self::optima). It ends with its scope.
    ///
    /// ```
    /// use ropewalk::{Optimum, Solver, Str, Verdict};
    ///
    /// let (x, mut solver) = (Str::var("x"), Solver::new());
    /// solver.assert(x.starts_with("abc") & x.ends_with("cd"))?;
    /// let length = solver.minimize(&x.len().term()?)?;
    /// assert_eq!(solver.check(), Verdict::Sat);
    /// assert_eq!(solver.optima()?[length], Optimum::Reached(4.into()));
    /// # Ok::<(), ropewalk::Error>(())
    /// ```
    pub fn minimize(&mut self, number: &Term) -> Result<usize, Error> {
        self.add_objective(Objective::Minimize(number.clone()))
    }

    /// The converse of [`minimize`](Self::minimize).
    pub fn maximize(&mut self, number: &Term) -> Result<usize, Error> {
        self.add_objective(Objective::Maximize(number.clone()))
    }

    /// Adds `weight` to the cost of `group` where `formula` is false. A group is one objective, in the place of its
    /// first member, which is returned.
    pub fn add_soft(
        &mut self,
        formula: impl Into<Bool>,
        weight: impl Into<Rational>,
        group: &str,
    ) -> Result<usize, Error> {
        self.add_objective(Objective::Soft(formula.into().term()?, weight.into(), group.into()))
    }

    /// The same as [`minimize`](Self::minimize), [`maximize`](Self::maximize) or [`add_soft`](Self::add_soft).
    pub fn add_objective(&mut self, objective: Objective) -> Result<usize, Error> {
        objective.term().check_closed()?;
        match (objective.group(), objective.term().sort()) {
            (Some(_), Sort::Bool) | (None, Sort::Int | Sort::BitVec(_)) => {}
            (Some(_), sort) => {
                return Err(Error::term(format!("a soft assertion must be a Bool, not {sort}")));
            }
            (None, sort) => {
                return Err(Error::term(format!("an objective must be an Int or a bit-vector, not {sort}")));
            }
        }
        let (term, maximize) = (self.import(objective.term()), matches!(objective, Objective::Maximize(_)));
        self.context.add_objective(match &objective {
            Objective::Soft(_, weight, group) => context::Objective::Soft {
                formula: term,
                weight: (*weight.0).clone(),
                group: group.as_str().into(),
            },
            _ => context::Objective::Term { term, maximize, text: Box::default() },
        });
        let (group, mut seen) = (objective.group(), base::Set::default());
        let earlier = self.objectives.iter().take_while(|other| group.is_none() || other.group() != group);
        let place = earlier.filter(|other| other.group().is_none_or(|group| seen.insert(group))).count();
        self.objectives.push(objective);
        Ok(place)
    }

    /// Those of the open scopes, in order.
    pub fn objectives(&self) -> &[Objective] {
        &self.objectives
    }

    /// Whether each objective is optimised on its own, and not within the optima of those before it. Off at first.
    pub fn set_independent_objectives(&mut self, independent: bool) {
        self.context.settings.independent_objectives = independent;
    }

    /// The best value of each objective and group. It is an error unless there is a [`model`](Self::model).
    pub fn optima(&mut self) -> Result<Vec<Optimum>, Error> {
        let optima = self.context.optima().map_err(Error::state)?.into_iter();
        Ok(Vec::from_iter(optima.map(|(_, optimum)| match optimum {
            context::Optimum::Reached(value) => Optimum::Reached(Rational(value.into())),
            context::Optimum::UnboundedAbove => Optimum::UnboundedAbove,
            context::Optimum::UnboundedBelow => Optimum::UnboundedBelow,
        })))
    }
}
