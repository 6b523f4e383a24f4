//! A term's operator as a tuple that starts with its kind, and terms from the operators that have no class.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use ropewalk::{Operator, Quantifier, Value};

use crate::convert::{ArgumentError, TermError, exception, python_int};
use crate::function::Function;
use crate::sort::{Constructor, Sort, sorts};
use crate::term::{Term, inner};

/// Z3's name and kind for an operator on these sorts.
#[pyfunction]
pub fn spelling(name: &str, params: Vec<Sort>) -> (&'static str, u32) {
    c_api::spelling(name, &sorts(&params))
}

#[pyfunction]
pub fn operator<'py>(py: Python<'py>, term: &Term) -> PyResult<Bound<'py, PyAny>> {
    match term.0.operator() {
        Operator::Literal(Value::Data(data)) => {
            ("construct", Constructor(data.constructor())).into_bound_py_any(py)
        }
        Operator::Literal(Value::Element(sort, number)) => {
            ("element", Sort(sort), number).into_bound_py_any(py)
        }
        Operator::Literal(_) => ("value",).into_bound_py_any(py),
        Operator::Function(function) => ("function", Function(function)).into_bound_py_any(py),
        Operator::Named(name, indices) => {
            let indices = indices.iter().map(|index| python_int(py, index)).collect::<PyResult<Vec<_>>>()?;
            ("named", name, PyTuple::new(py, indices)?).into_bound_py_any(py)
        }
        Operator::Qualified(name, sort) => ("qualified", Sort(sort), name).into_bound_py_any(py),
        Operator::Construct(constructor) => ("construct", Constructor(constructor)).into_bound_py_any(py),
        Operator::Test(constructor) => ("test", Constructor(constructor)).into_bound_py_any(py),
        Operator::Select(constructor, at) => ("select", Constructor(constructor), at).into_bound_py_any(py),
        Operator::Variable(index, sort) => ("variable", Sort(sort), index).into_bound_py_any(py),
        Operator::Quantifier(Quantifier { universal, variables, patterns }) => {
            let (names, sorts): (Vec<_>, Vec<_>) =
                variables.into_iter().map(|(name, sort)| (name, Sort(sort))).unzip();
            ("quantifier", sorts, universal, names, patterns).into_bound_py_any(py)
        }
        other => Err(TermError::new_err(format!("{other:?} has no Python value"))),
    }
}

/// The inverse of `operator`, for an element, a qualified operator, a variable or a quantifier.
#[pyfunction]
pub fn assemble(operator: Bound<'_, PyTuple>, children: Vec<PyRef<'_, Term>>) -> PyResult<Term> {
    let sort = || Ok::<_, PyErr>(operator.get_item(1)?.extract::<Sort>()?.0);
    let operator = match &*operator.get_item(0)?.extract::<String>()? {
        "element" => Operator::Literal(Value::Element(sort()?, operator.get_item(2)?.extract()?)),
        "variable" => Operator::Variable(operator.get_item(2)?.extract()?, sort()?),
        "qualified" => {
            let name = operator.get_item(2)?.extract::<String>()?;
            Operator::Qualified(
                ["const", "seq.empty"].into_iter().find(|known| *known == name).unwrap_or("as"),
                sort()?,
            )
        }
        "quantifier" => {
            let (_, own, universal, names, patterns): (String, Vec<Sort>, _, Vec<String>, _) =
                operator.extract()?;
            Operator::Quantifier(Quantifier {
                universal,
                variables: names.into_iter().zip(sorts(&own)).collect(),
                patterns,
            })
        }
        other => return Err(ArgumentError::new_err(format!("unknown operator {other}"))),
    };
    operator.apply(&inner(&children)).map(Term).map_err(exception)
}
