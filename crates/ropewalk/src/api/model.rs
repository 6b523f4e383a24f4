//! Models that own their values, and evaluation under them.

use std::fmt;
use std::sync::Arc;

use base::{Budget, Map, Set};
use term::{OUT_OF_RANGE, SymbolId, Terms};

use super::elements::{Numbering, fold};
use super::export::Exporter;
use super::import::Importer;
use super::{BitVec, Bool, Int, Rational, Real, Seq, Str};
use super::{Error, ErrorKind, Function, Integer, Limits, Reason, Sort, Term, Text, Value};
use crate::context::{catch_panic, explain};

/// The most strings that a `Vec` is given where the sequence keeps them as counts.
const LONGEST_LIST: usize = 1 << 24;

/// A value for every unknown. It stays valid whatever happens to its solver, and cloning is cheap.
///
/// The default is a model of no assertions.
#[derive(Clone, Default)]
pub struct Model {
    shared: Arc<Assignment>,
    limits: Limits,
}

#[derive(Default)]
struct Assignment {
    values: term::Model,
    symbols: Map<Function, SymbolId>,
    functions: Vec<Function>,
    numbering: Numbering,
    /// The free functions that the model gives by a body, in which the variable `i` is argument `i`.
    bodies: Map<Function, Term>,
}

/// What a function is in a model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interpretation {
    /// Arguments, each with its result.
    pub entries: Vec<(Vec<Value>, Value)>,
    /// The result on all other arguments. In it, the [variable](Term::variable) `i` is argument `i`.
    pub otherwise: Term,
}

impl Model {
    pub(super) fn new(
        values: &term::Model,
        terms: &Terms,
        importer: &Importer,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let (symbols, functions) = (importer.symbols.clone(), importer.functions.clone());
        let numbering = Numbering::new(values, importer.elements.iter().copied());
        let bodies =
            if values.definitions.is_empty() { Map::default() } else { bodies(values, terms, importer)? };
        let shared = Arc::new(Assignment { values: values.clone(), symbols, functions, numbering, bodies });
        Ok(Self { shared, limits: limits.clone() })
    }

    /// Replaces the limits of each evaluation, which at first are the solver's.
    pub fn set_limits(&mut self, limits: Limits) {
        self.limits = limits;
    }

    /// The value of any term. An unknown that the query did not mention is false, zero, empty, or
    /// another simple value of its sort.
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
        let constants = self.functions().filter(|function| function.params().is_empty());
        constants.map(|constant| Term::of_symbol(constant, Vec::new()))
    }

    /// The unknowns and the functions that the solver had met, in order of first use, but for those that are
    /// defined by recursion.
    pub fn functions(&self) -> impl Iterator<Item = &Function> {
        let is_free =
            |function: &&Function| function.definition().is_none() && function.name() != OUT_OF_RANGE;
        self.shared.functions.iter().filter(is_free)
    }

    /// Whether the solver had met this function or unknown.
    pub fn contains(&self, function: &Function) -> bool {
        self.shared.symbols.contains_key(function)
    }

    /// What a function or an unknown is here.
    pub fn interpretation(&self, function: &Function) -> Result<Interpretation, Error> {
        let Assignment { values, symbols, numbering, bodies, .. } = &*self.shared;
        if let Some(body) = function.definition().or_else(|| bodies.get(function)) {
            return Ok(Interpretation { entries: Vec::new(), otherwise: body.clone() });
        }
        let (symbol, mut seen) = (symbols.get(function), Set::default());
        let outward = |value: &term::Value| Value::of(&numbering.outward(value));
        let constant = symbol.and_then(|symbol| values.constants.get(symbol)).cloned();
        let otherwise = constant.or_else(|| term::Value::default_of(function.sort().inner()));
        let otherwise =
            otherwise.ok_or_else(|| Error::term(format!("the sort {} has no value", function.sort())))?;
        let rows = symbol.and_then(|symbol| values.functions.get(symbol)).into_iter().flatten();
        let entries = rows.filter(|(args, result)| seen.insert(args) && *result != otherwise);
        let entries =
            entries.map(|(args, result)| (args.iter().map(outward).collect(), outward(result))).collect();
        Ok(Interpretation { entries, otherwise: Term::literal(outward(&otherwise))? })
    }

    /// The elements of declared sorts that the values of the unknowns and the functions hold, each once.
    /// Where a quantifier has made a sort finite, these are all its elements.
    pub fn elements(&self) -> Vec<Value> {
        let Assignment { values, symbols, functions, numbering, .. } = &*self.shared;
        let (mut elements, mut seen) = (Vec::new(), Set::default());
        for function in functions {
            let symbol = &symbols[function];
            let rows = values.functions.get(symbol).into_iter().flatten();
            let constant = values.constants.get(symbol).cloned();
            let otherwise = constant.or_else(|| term::Value::default_of(function.0.sort.inner()));
            for value in rows.flat_map(|(args, result)| args.iter().chain([result])).chain(&otherwise) {
                fold(value, |value, _| {
                    if let &term::Value::Element(sort, number) = value
                        && seen.insert((sort, number))
                    {
                        elements.push(Value::of(&numbering.outward(value)));
                    }
                });
            }
        }
        let mut universes = Vec::from_iter(&values.universes);
        universes.sort_by_cached_key(|universe| universe.0.sort().to_string());
        for (&sort, &size) in universes {
            let rest = (0..size).filter(|&number| seen.insert((sort, number)));
            elements.extend(
                rest.map(|number| Value::of(&numbering.outward(&term::Value::Element(sort, number)))),
            );
        }
        elements
    }

    fn value(&self, term: &Term) -> Result<Value, Error> {
        if term.sort() == Sort::Regex {
            return Err(Error::term("a regular expression has no value"));
        }
        term.check_closed()?;
        let (mut terms, mut importer) = (Terms::default(), Importer::default());
        importer.compounds = Some(Vec::new());
        let root = importer.import(&mut terms, term);
        let (values, budget) =
            (self.shared.renumbered(&mut terms, &mut importer), Budget::new(self.limits.0.clone()));
        let outcome = catch_panic(|| solver::evaluator(&terms, &values, &budget).value(root));
        let value =
            outcome.and_then(|value| value.map_err(|error| explain(error.to_string(), &budget))).map_err(
                |why| Error::new(ErrorKind::Stopped(Reason::of(&why)), format!("cannot evaluate: {why}")),
            )?;
        match self.shared.numbering.outward(&value) {
            term::Value::Seq(items) if term.is_javascript_list() => texts(&items).map(Value::Seq),
            value => Ok(Value::of(&value)),
        }
    }
}

/// The body of each function that `values` defines, though its caller did not.
fn bodies(values: &term::Model, terms: &Terms, importer: &Importer) -> Result<Map<Function, Term>, Error> {
    let (mut exporter, mut bodies) = (Exporter::undoing(importer), Map::default());
    for function in importer.functions.iter().filter(|function| function.definition().is_none()) {
        if let Some(&[head, body]) = values.definitions.get(&importer.symbols[function]) {
            let mut params = exporter.export(terms, head, || Ok(()))?.children();
            params.reverse();
            bodies.insert(function.clone(), exporter.export(terms, body, || Ok(()))?.abstracted(&params)?);
        }
    }
    Ok(bodies)
}

/// The items of a sequence of strings.
fn texts(items: &term::Sequence) -> Result<Vec<Text>, Error> {
    if items.len().to_usize().is_none_or(|length| length > LONGEST_LIST.max(items.codes().size())) {
        let message = format!("a sequence of {} strings is too long to list; evaluate its Term", items.len());
        return Err(Error::new(ErrorKind::TooLong, message));
    }
    let text =
        |item: &term::Value| if let term::Value::Str(rope) = item { Some(Text(rope.clone())) } else { None };
    Ok(items.items().filter_map(text).collect())
}

impl Assignment {
    /// The part that `importer` mentions, or that the definitions in that part do, under its ids.
    fn renumbered(&self, terms: &mut Terms, importer: &mut Importer) -> term::Model {
        let (unspecified, universes) = (self.values.unspecified.clone(), self.values.universes.clone());
        let (mut part, mut next) = (term::Model { unspecified, universes, ..term::Model::default() }, 0);
        while let Some(function) = importer.functions.get(next).cloned() {
            next += 1;
            if let Some(body) = function.definition().or_else(|| self.bodies.get(&function)) {
                let symbol = importer.symbols[&function];
                part.definitions.insert(symbol, importer.definition(terms, symbol, body));
            }
        }
        for (function, &new) in &importer.symbols {
            let Some(old) = self.symbols.get(function) else { continue };
            part.constants.extend(self.values.constants.get(old).map(|value| (new, value.clone())));
            part.functions.extend(self.values.functions.get(old).map(|table| (new, table.clone())));
        }
        for (value, symbol) in importer.compounds.iter().flatten() {
            part.constants.insert(*symbol, self.numbering.inward(value));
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
    Real: Real => Rational,
    Str: Str => Text,
    BitVec: BitVec => Integer,
}

impl sealed::Sealed for Seq {}

impl Evaluate for Seq {
    type Value = Vec<Text>;

    fn value_in(&self, model: &Model) -> Result<Vec<Text>, Error> {
        match model.value(&self.term()?)? {
            Value::Seq(items) => Ok(items),
            Value::Sequence(items) => texts(&items.0),
            _ => unreachable!("a value has the sort of its term"),
        }
    }
}
