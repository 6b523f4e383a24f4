//! Terms and literals.

use std::io;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt, PyString};
use ropewalk::{Function, Text, Value};

use crate::convert::{self, File, TermError, exception};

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
    fn call(
        name: &str,
        params: Vec<(String, u32)>,
        sort: (String, u32),
        args: Vec<PyRef<'_, Self>>,
    ) -> PyResult<Self> {
        let params = params.iter().map(convert::sort).collect::<PyResult<Vec<_>>>()?;
        let function = Function::new(name, &params, convert::sort(&sort)?);
        function.and_then(|function| function.call(&inner(&args))).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn parse(py: Python<'_>, script: &[u8]) -> PyResult<Vec<Self>> {
        let formulas = py.detach(|| ropewalk::parse_assertions(script)).map_err(exception)?;
        formulas.iter().map(|formula| formula.term().map(Self).map_err(exception)).collect()
    }

    fn sort(&self) -> PyResult<(&'static str, u32)> {
        convert::python_sort(self.0.sort())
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
            _ => Err(TermError::new_err("the term is not a value; evaluate it in a model first")),
        }
    }

    fn length<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        convert::python_int(py, &self.text()?.len())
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
            io::ErrorKind::InvalidData => PyValueError::new_err(format!("cannot write the string: {error}")),
            _ => error.into(),
        })
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}
