//! Functions, free and recursive.

use pyo3::prelude::*;

use crate::convert::{Name, exception};
use crate::sort::{Sort, sorts};
use crate::term::{Term, inner};

#[pyclass(frozen, eq, hash, module = "ropewalk._native")]
#[derive(PartialEq, Hash)]
pub struct Function(pub ropewalk::Function);

#[pymethods]
impl Function {
    #[new]
    fn new(name: Name, params: Vec<Sort>, sort: Sort, recursive: bool) -> PyResult<Self> {
        let make = if recursive { ropewalk::Function::recursive } else { ropewalk::Function::new };
        make(&name.0, &sorts(&params), sort.0).map(Self).map_err(exception)
    }

    fn name(&self) -> &str {
        self.0.name()
    }

    fn params(&self) -> Vec<Sort> {
        self.0.params().iter().copied().map(Sort).collect()
    }

    fn sort(&self) -> Sort {
        Sort(self.0.sort())
    }

    fn is_recursive(&self) -> bool {
        self.0.is_recursive()
    }

    fn call(&self, args: Vec<PyRef<'_, Term>>) -> PyResult<Term> {
        self.0.call(&inner(&args)).map(Term).map_err(exception)
    }

    fn define(&self, params: Vec<PyRef<'_, Term>>, body: &Term) -> PyResult<()> {
        self.0.define(&inner(&params), &body.0).map_err(exception)
    }

    fn definition(&self) -> Option<Term> {
        self.0.definition().cloned().map(Term)
    }
}
