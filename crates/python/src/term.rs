//! Terms and literals.

use std::io;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyString};
use ropewalk::{ArrayValue, Function, Rational, SeqValue, Text, Value};

use crate::convert::{self, ArgumentError, File, Fraction, Name, TermError, TooLongError, exception};
use crate::limits::Limits;
use crate::sort::{Sort, sorts};
use crate::threads::interruptible;

/// A set over a sort of billions of values may hold nearly all of them.
const MOST_MEMBERS: usize = 1 << 20;

#[pyclass(frozen, eq, hash, module = "ropewalk._native")]
#[derive(PartialEq, Hash)]
pub struct Term(pub ropewalk::Term);

pub fn inner(terms: &[PyRef<'_, Term>]) -> Vec<ropewalk::Term> {
    terms.iter().map(|term| term.0.clone()).collect()
}

impl Term {
    pub fn literal(value: Value) -> PyResult<Self> {
        ropewalk::Term::literal(value).map(Self).map_err(exception)
    }

    fn text(&self) -> PyResult<&Text> {
        match self.0.as_value() {
            Some(Value::Str(text)) => Ok(text),
            _ => Err(TermError::new_err("the term is not a string value; evaluate it in a model first")),
        }
    }

    fn real(&self) -> PyResult<&Rational> {
        if let Some(Value::Real(number)) = self.0.as_value() { Ok(number) } else { Err(no_value()) }
    }

    fn array(&self) -> PyResult<&ArrayValue> {
        if let Some(Value::Array(array)) = self.0.as_value() { Ok(array) } else { Err(no_value()) }
    }

    fn items(&self) -> PyResult<&SeqValue> {
        if let Some(Value::Sequence(items)) = self.0.as_value() { Ok(items) } else { Err(no_value()) }
    }
}

fn no_value() -> PyErr {
    TermError::new_err("the term is not a value; evaluate it in a model first")
}

#[pymethods]
impl Term {
    #[staticmethod]
    fn of_bool(value: bool) -> PyResult<Self> {
        Self::literal(Value::Bool(value))
    }

    #[staticmethod]
    fn of_int(value: &Bound<'_, PyInt>) -> PyResult<Self> {
        Self::literal(Value::Int(convert::integer(value)?))
    }

    #[staticmethod]
    fn of_fraction(value: Fraction<'_>) -> PyResult<Self> {
        Self::literal(Value::Real(convert::rational(&value)?))
    }

    #[staticmethod]
    fn of_decimal(text: Name) -> PyResult<Self> {
        let refusal = |_| TermError::new_err(format!("{:?} is not a rational number", text.0));
        Self::literal(Value::Real(text.0.parse().map_err(refusal)?))
    }

    #[staticmethod]
    fn of_bits(value: &Bound<'_, PyInt>, width: u32) -> PyResult<Self> {
        Self::literal(Value::BitVec(convert::integer(value)?, width))
    }

    #[staticmethod]
    fn of_str(value: &Bound<'_, PyString>) -> PyResult<Self> {
        Self::literal(Value::Str(convert::text(value)?))
    }

    #[staticmethod]
    fn apply(operator: &str, indices: Vec<Bound<'_, PyInt>>, args: Vec<PyRef<'_, Self>>) -> PyResult<Self> {
        let indices = indices.iter().map(convert::integer).collect::<PyResult<Vec<_>>>()?;
        ropewalk::Term::apply(operator, &indices, &inner(&args)).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn call(name: Name, params: Vec<Sort>, sort: Sort, args: Vec<PyRef<'_, Self>>) -> PyResult<Self> {
        let function = Function::new(&name.0, &sorts(&params), sort.0);
        function.and_then(|function| function.call(&inner(&args))).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn constant_array(index: Sort, element: &Self) -> PyResult<Self> {
        ropewalk::Term::constant_array(index.0, &element.0).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn set(member: Sort, members: Vec<PyRef<'_, Self>>) -> PyResult<Self> {
        ropewalk::Term::set(member.0, &inner(&members)).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn sequence(item: Sort, items: Vec<PyRef<'_, Self>>) -> PyResult<Self> {
        ropewalk::Term::sequence(item.0, &inner(&items)).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn parse(py: Python<'_>, script: &[u8], limits: &Limits) -> PyResult<Vec<Self>> {
        let formulas =
            interruptible(py, || ropewalk::parse_assertions_within(script, &limits.0))?.map_err(exception)?;
        formulas.iter().map(|formula| formula.term().map(Self).map_err(exception)).collect()
    }

    #[staticmethod]
    fn quantify(
        universal: bool,
        unknowns: Vec<PyRef<'_, Self>>,
        body: &Self,
        patterns: Vec<Vec<PyRef<'_, Self>>>,
    ) -> PyResult<Self> {
        let make = if universal { ropewalk::Term::forall } else { ropewalk::Term::exists };
        make(&inner(&unknowns), &body.0, &Vec::from_iter(patterns.iter().map(|terms| inner(terms))))
            .map(Self)
            .map_err(exception)
    }

    fn substitute(&self, old: Vec<PyRef<'_, Self>>, new: Vec<PyRef<'_, Self>>) -> PyResult<Self> {
        self.0
            .substitute(&Vec::from_iter(inner(&old).into_iter().zip(inner(&new))))
            .map(Self)
            .map_err(exception)
    }

    fn instantiate(&self, values: Vec<PyRef<'_, Self>>) -> PyResult<Self> {
        self.0.instantiate(&inner(&values)).map(Self).map_err(exception)
    }

    /// Those of a datatype's value are its fields.
    fn children(&self) -> PyResult<Vec<Self>> {
        match self.0.as_value() {
            Some(Value::Data(data)) => data.fields().map(Self::literal).collect(),
            _ => Ok(self.0.children().into_iter().map(Self).collect()),
        }
    }

    fn spelled(&self) -> Self {
        Self(self.0.spelled())
    }

    fn identity(&self) -> usize {
        self.0.identity()
    }

    fn sort(&self) -> Sort {
        Sort(self.0.sort())
    }

    /// The kind of its sort, unless it is a quantifier.
    fn kind(&self) -> PyResult<&'static str> {
        if self.0.is_quantifier() { Ok("Quantifier") } else { self.sort().kind() }
    }

    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    fn is_value(&self) -> bool {
        self.0.as_value().is_some()
    }

    fn number<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self.0.as_value() {
            Some(Value::Bool(value)) => Ok(PyBool::new(py, *value).to_owned().into_any()),
            Some(Value::Int(value) | Value::BitVec(value, _)) => convert::python_int(py, value),
            _ => Err(no_value()),
        }
    }

    fn fraction<'py>(&self, py: Python<'py>) -> PyResult<Fraction<'py, PyAny>> {
        convert::python_fraction(py, self.real()?)
    }

    fn decimal(&self, places: usize) -> PyResult<(String, bool)> {
        Ok(self.real()?.decimal(places))
    }

    fn length<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        match self.0.as_value() {
            Some(Value::Sequence(items)) => convert::python_int(py, &items.len()),
            _ => convert::python_int(py, &self.text()?.len()),
        }
    }

    fn item(&self, index: &Bound<'_, PyInt>) -> PyResult<Self> {
        let item = self.items()?.get(convert::integer(index)?);
        Self::literal(item.ok_or_else(|| ArgumentError::new_err("the index is out of range"))?)
    }

    fn otherwise(&self) -> PyResult<Self> {
        Self::literal(self.array()?.otherwise())
    }

    fn entries(&self) -> PyResult<Vec<(Self, Self)>> {
        let entry = |(index, element)| Ok((Self::literal(index)?, Self::literal(element)?));
        self.array()?.entries().map(entry).collect()
    }

    fn members(&self) -> PyResult<Vec<Self>> {
        let array = self.array()?;
        if !matches!(array.otherwise(), Value::Bool(_)) {
            return Err(TermError::new_err("only an array of truth values has members"));
        }
        let most = MOST_MEMBERS.max(array.entries().len());
        let members = array.members().map(|members| Vec::from_iter(members.take(most + 1)));
        let few = members.filter(|members| members.len() <= most);
        let few =
            few.ok_or_else(|| TooLongError::new_err("the set has too many members to list; use entries()"))?;
        few.into_iter().map(Self::literal).collect()
    }

    fn characters<'py>(
        &self,
        start: &Bound<'py, PyInt>,
        count: &Bound<'py, PyInt>,
    ) -> PyResult<Bound<'py, PyAny>> {
        convert::python_str(
            start.py(),
            &self.text()?.slice(convert::integer(start)?, convert::integer(count)?),
        )
    }

    fn write_bytes(&self, file: Bound<'_, PyAny>) -> PyResult<()> {
        self.text()?.write_bytes(File(file)).map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData => ArgumentError::new_err(format!("cannot write the string: {error}")),
            _ => error.into(),
        })
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}
