//! Models that own their values, and evaluation under them.

use std::fmt;
use std::sync::Arc;

use base::{Budget, Map};
use eval::Evaluator;
use term::{SymbolId, Terms};

use super::store::Importer;
use super::term::Head;
use super::{BitVec, Bool, Int, Seq, Str};
use super::{Error, ErrorKind, Function, Integer, Limits, Reason, Sort, Term, Text, Value};
use crate::context::catch_panic;

/// A value for every unknown. It stays valid whatever happens to its solver, and cloning is cheap.
#[derive(Clone)]
pub struct Model {
    shared: Arc<Interpretation>,
    limits: Limits,
}

struct Interpretation {
    values: term::Model,
    symbols: Map<Function, SymbolId>,
    functions: Vec<Function>,
}

impl Model {
    pub(super) fn new(values: &term::Model, importer: &Importer, limits: &Limits) -> Self {
        let (symbols, functions) = (importer.symbols.clone(), importer.functions.clone());
        let shared = Arc::new(Interpretation { values: values.clone(), symbols, functions });
        Self { shared, limits: limits.clone() }
    }

    /// Replaces the limits of each evaluation, which at first are the solver's.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// The value of any term. An unknown that the query did not mention is false, zero or empty.
    ///
    /// ```
    /// use ropewalk::{Solver, Str, Verdict};
    ///
    /// let (x, mut solver) = (Str::var("x"), Solver::new());
    /// solver.assert(x.to_int().equals(42) & x.len().equals(3))?;
    /// assert_eq!(solver.check(), Verdict::Sat);
    /// let model = solver.model()?;
    /// assert_eq!(model.eval(&x)?, "042");
    /// assert_eq!(model.eval(&x.index_of("2", 0))?, 2);
    /// # Ok::<(), ropewalk::Error>(())
    /// ```
    pub fn eval<T: Evaluate>(&self, term: &T) -> Result<T::Value, Error> {
        term.value_in(self)
    }

    /// The unknowns that the solver had met, in order of first use.
    pub fn unknowns(&self) -> impl Iterator<Item = Term> {
        let constants = self.shared.functions.iter().filter(|function| function.0.params.is_empty());
        constants.map(|constant| Term::new(Head::Symbol(constant.clone()), Vec::new(), constant.0.sort))
    }

    fn value(&self, term: &Term) -> Result<Value, Error> {
        if term.sort() == Sort::Regex {
            return Err(Error::term("a regular expression has no value"));
        }
        let (mut terms, mut importer) = (Terms::default(), Importer::default());
        let root = importer.import(&mut terms, term);
        let (values, budget) = (self.shared.renumbered(&importer), Budget::new(self.limits.0.clone()));
        let outcome = catch_panic(|| Evaluator::new(&terms, &values, &budget).value(root));
        let value = outcome.and_then(|value| value.map_err(|error| error.to_string())).map_err(|why| {
            Error::new(ErrorKind::Stopped(Reason::of(&why)), format!("cannot evaluate: {why}"))
        })?;
        Ok(match value {
            term::Value::Bool(value) => Value::Bool(value),
            term::Value::Int(value) => Value::Int(Integer(value)),
            term::Value::Str(rope) => Value::Str(Text(rope)),
            term::Value::Bv(value, width) => Value::BitVec(Integer(value), width),
            term::Value::Seq(items) => Value::Seq(items.iter().cloned().map(Text).collect()),
            term::Value::Element(..) => unreachable!("no term has a declared sort"),
        })
    }
}

impl Interpretation {
    /// The part that `importer` mentions, under its ids.
    fn renumbered(&self, importer: &Importer) -> term::Model {
        let mut part = term::Model {
            div_by_zero: self.values.div_by_zero.clone(),
            mod_by_zero: self.values.mod_by_zero.clone(),
            ..term::Model::default()
        };
        for (function, &new) in &importer.symbols {
            let Some(old) = self.symbols.get(function) else { continue };
            part.constants.extend(self.values.constants.get(old).map(|value| (new, value.clone())));
            part.functions.extend(self.values.functions.get(old).map(|table| (new, table.clone())));
        }
        part
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entry = |unknown: Term| Some((self.value(&unknown).ok()?, unknown));
        f.debug_map().entries(self.unknowns().filter_map(entry).map(|(value, name)| (name, value))).finish()
    }
}

mod sealed {
    pub trait Sealed {}
}

/// A term that [`Model::eval`] takes. No other crate can implement this.
pub trait Evaluate: sealed::Sealed {
    /// The type of its values.
    type Value;

    #[doc(hidden)]
    fn value_in(&self, model: &Model) -> Result<Self::Value, Error>;
}

impl sealed::Sealed for Term {}

impl Evaluate for Term {
    type Value = Value;

    fn value_in(&self, model: &Model) -> Result<Value, Error> {
        model.value(self)
    }
}

macro_rules! evaluated {
    ($($typed:ident: $variant:ident => $value:ty,)*) => {$(
        impl sealed::Sealed for $typed {}

        impl Evaluate for $typed {
            type Value = $value;

            fn value_in(&self, model: &Model) -> Result<$value, Error> {
                match model.value(&self.term()?)? {
                    Value::$variant(value, ..) => Ok(value),
                    _ => unreachable!("a value has the sort of its term"),
                }
            }
        }
    )*};
}

evaluated! {
    Bool: Bool => bool,
    Int: Int => Integer,
    Str: Str => Text,
    BitVec: BitVec => Integer,
    Seq: Seq => Vec<Text>,
}
