//! Sorts, and the constructors of datatypes.

use pyo3::prelude::*;
use ropewalk::{Datatype, SortShape};

use crate::convert::{ArgumentError, Name, TermError, exception};
use crate::term::{Term, inner};

#[pyclass(frozen, eq, hash, from_py_object, module = "ropewalk._native")]
#[derive(Clone, Copy, PartialEq, Hash)]
pub struct Sort(pub ropewalk::Sort);

/// A datatype's name, its parameters, and the name and the fields of each constructor.
type Definition<N = Name> = (N, Vec<N>, Vec<(N, Vec<(N, Sort)>)>);

pub fn sorts(sorts: &[Sort]) -> Vec<ropewalk::Sort> {
    sorts.iter().map(|sort| sort.0).collect()
}

fn datatype((name, parameters, constructors): &Definition) -> Datatype {
    let parameters = Vec::from_iter(parameters.iter().map(|parameter| &*parameter.0));
    constructors.iter().fold(Datatype::new(&name.0, &parameters), |datatype, (name, fields)| {
        datatype.constructor(&name.0, &Vec::from_iter(fields.iter().map(|(name, sort)| (&*name.0, sort.0))))
    })
}

#[pymethods]
impl Sort {
    /// The inverse of `kind`, `name`, `width` and `parts`, for any sort but a datatype.
    #[new]
    fn new(kind: &str, name: Name, width: u32, parts: Vec<Self>) -> PyResult<Self> {
        let sort = match (kind, &sorts(&parts)[..]) {
            ("Bool", []) => Ok(ropewalk::Sort::Bool),
            ("Int", []) => Ok(ropewalk::Sort::Int),
            ("Real", []) => Ok(ropewalk::Sort::Real),
            ("String", []) => Ok(ropewalk::Sort::Str),
            ("RegLan", []) => Ok(ropewalk::Sort::Regex),
            ("BitVec", []) => Ok(ropewalk::Sort::BitVec(width)),
            ("Declared", args) => ropewalk::Sort::declared(&name.0, args),
            ("Array", &[index, element]) => ropewalk::Sort::array(index, element),
            ("FiniteSet", &[member]) => ropewalk::Sort::set(member),
            ("Seq", &[item]) => ropewalk::Sort::seq(item),
            _ => return Err(ArgumentError::new_err(format!("unknown sort {kind}"))),
        };
        sort.map(Self).map_err(exception)
    }

    #[staticmethod]
    fn datatype(group: Vec<Definition>, name: Name, args: Vec<Self>) -> PyResult<Self> {
        let group = Vec::from_iter(group.iter().map(datatype));
        ropewalk::Sort::datatype(&group, &name.0, &sorts(&args)).map(Self).map_err(exception)
    }

    pub fn kind(&self) -> PyResult<&'static str> {
        Ok(match (self.0, self.0.shape()) {
            (ropewalk::Sort::Bool, _) => "Bool",
            (ropewalk::Sort::Int, _) => "Int",
            (ropewalk::Sort::Real, _) => "Real",
            (ropewalk::Sort::Str, _) => "String",
            (ropewalk::Sort::Regex, _) => "RegLan",
            (ropewalk::Sort::BitVec(_), _) => "BitVec",
            (_, Some(SortShape::Declared(..))) => "Declared",
            (_, Some(SortShape::Datatype(..))) => "Datatype",
            (_, Some(SortShape::Array(..))) => "Array",
            (_, Some(SortShape::Set(_))) => "FiniteSet",
            (_, Some(SortShape::Seq(_))) => "Seq",
            (sort, _) => return Err(TermError::new_err(format!("the sort {sort} has no Python class"))),
        })
    }

    fn name(&self) -> PyResult<&'static str> {
        match self.0.shape() {
            Some(SortShape::Declared(name, _) | SortShape::Datatype(name, _)) => Ok(name),
            _ => self.kind(),
        }
    }

    /// 0 unless it is a bit-vector.
    fn width(&self) -> u32 {
        if let ropewalk::Sort::BitVec(width) = self.0 { width } else { 0 }
    }

    fn parts(&self) -> Vec<Self> {
        let parts = match self.0.shape() {
            Some(SortShape::Declared(_, args) | SortShape::Datatype(_, args)) => args,
            Some(SortShape::Array(index, element)) => vec![index, element],
            Some(SortShape::Set(part) | SortShape::Seq(part)) => vec![part],
            _ => Vec::new(),
        };
        parts.into_iter().map(Self).collect()
    }

    /// What `datatype` takes to make this one.
    fn group(&self) -> Vec<Definition<String>> {
        let fields = |fields: Vec<_>| fields.into_iter().map(|(name, sort)| (name, Self(sort))).collect();
        let constructors = |all: Vec<_>| all.into_iter().map(|(name, own)| (name, fields(own))).collect();
        self.0
            .group()
            .into_iter()
            .map(|(name, parameters, all)| (name, parameters, constructors(all)))
            .collect()
    }

    fn constructors(&self) -> Vec<Constructor> {
        self.0.constructors().map(Constructor).collect()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

#[pyclass(frozen, eq, hash, module = "ropewalk._native")]
#[derive(PartialEq, Hash)]
pub struct Constructor(pub ropewalk::Constructor);

#[pymethods]
impl Constructor {
    fn name(&self) -> &'static str {
        self.0.name()
    }

    fn sort(&self) -> Sort {
        Sort(self.0.sort())
    }

    fn fields(&self) -> Vec<(&'static str, Sort)> {
        self.0.fields().map(|(name, sort)| (name, Sort(sort))).collect()
    }

    fn call(&self, fields: Vec<PyRef<'_, Term>>) -> PyResult<Term> {
        self.0.call(&inner(&fields)).map(Term).map_err(exception)
    }

    fn test(&self, data: &Term) -> PyResult<Term> {
        self.0.test(&data.0).map(Term).map_err(exception)
    }

    fn select(&self, field: &str, data: &Term) -> PyResult<Term> {
        self.0.select(field, &data.0).map(Term).map_err(exception)
    }
}
