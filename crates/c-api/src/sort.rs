//! Z3's sorts as those of the shared term layer.
//!
//! One that the layer lacks is a declared sort whose name starts with a NUL. An array with several indices has a
//! tuple as its index.

use std::fmt::{self, Display};
use std::sync::LazyLock;

use base::Set;
use ropewalk::{Datatype, Sort, SortShape};

use crate::ast::Gap;
use crate::error::{Code, Result, expected};
use crate::symbol::{Mark, Symbol};

const CHARACTER_NAME: &str = "\0Unicode";
const ROUNDING_NAME: &str = "\0RoundingMode";
const FLOAT_NAME: &str = "\0FloatingPoint";
const INDICES_NAME: &str = "\0Indices";

pub static CHARACTER: LazyLock<Sort> = LazyLock::new(|| reserved(CHARACTER_NAME));
pub static ROUNDING: LazyLock<Sort> = LazyLock::new(|| reserved(ROUNDING_NAME));

pub const FLOATING_POINT: Gap = "floating-point numbers are not supported";

fn reserved(name: &str) -> Sort {
    Sort::declared(name, &[]).expect("a name alone is within the limits")
}

/// A sort as Z3 sees it.
pub enum View {
    Bool,
    Int,
    Real,
    Bits(u32),
    String,
    Regex,
    Character,
    Rounding,
    /// The bits of the exponent, and those of the significand with its hidden one.
    Float(u32, u32),
    Array(Vec<Sort>, Sort),
    Set(Sort),
    Seq(Sort),
    Datatype(Symbol, Vec<Sort>),
    Declared(Symbol, Vec<Sort>),
}

pub fn view(sort: Sort) -> View {
    match (sort, sort.shape()) {
        (Sort::Bool, _) => View::Bool,
        (Sort::Int, _) => View::Int,
        (Sort::Real, _) => View::Real,
        (Sort::BitVec(width), _) => View::Bits(width),
        (Sort::Str, _) => View::String,
        (Sort::Regex, _) => View::Regex,
        (_, Some(SortShape::Declared(name, args))) => match (name, &args[..]) {
            (CHARACTER_NAME, _) => View::Character,
            (ROUNDING_NAME, _) => View::Rounding,
            (FLOAT_NAME, &[Sort::BitVec(exponent), Sort::BitVec(significand)]) => {
                View::Float(exponent, significand)
            }
            _ => View::Declared(name.into(), args),
        },
        (_, Some(SortShape::Datatype(name, args))) => View::Datatype(name.into(), args),
        (_, Some(SortShape::Array(index, element))) => {
            View::Array(indices(index).unwrap_or(vec![index]), element)
        }
        (_, Some(SortShape::Set(member))) => View::Set(member),
        (_, Some(SortShape::Seq(item))) => View::Seq(item),
        _ => unreachable!("every sort has a view"),
    }
}

/// The parts of the tuple that stands for several indices.
pub fn indices(sort: Sort) -> Option<Vec<Sort>> {
    if let Some(SortShape::Datatype(INDICES_NAME, parts)) = sort.shape() { Some(parts) } else { None }
}

pub fn array(indices: &[Sort], element: Sort) -> Result<Sort> {
    let index = match indices {
        [] => return Err(expected("at least one index")),
        [only] => *only,
        _ => {
            let names = Vec::from_iter((0..indices.len()).map(|at| format!("\0{at}")));
            let names = Vec::from_iter(names.iter().map(String::as_str));
            let fields = Vec::from_iter(names.iter().map(|&name| (name, reserved(name))));
            let tuple = Datatype::new(INDICES_NAME, &names).constructor(INDICES_NAME, &fields);
            Sort::datatype(&[tuple], INDICES_NAME, indices)?
        }
    };
    Ok(Sort::array(index, element)?)
}

pub fn seq(item: Sort) -> Result<Sort> {
    Ok(if item == *CHARACTER { Sort::Str } else { Sort::seq(item)? })
}

pub fn bits(width: u32) -> Result<Sort> {
    let refusal = |misuse: smtlib::build::Misuse| {
        Code::InvalidArgument.says(format!("a bit-vector {}", misuse.message))
    };
    smtlib::build::width(&width.into()).map(Sort::BitVec).map_err(refusal)
}

pub fn float(exponent: u32, significand: u32) -> Result<Sort> {
    if !(2..=20).contains(&exponent) || !(3..=4096).contains(&significand) {
        return Err(expected("from 2 to 20 bits of exponent, and from 3 to 4096 of significand"));
    }
    Ok(Sort::declared(FLOAT_NAME, &[Sort::BitVec(exponent), Sort::BitVec(significand)])?)
}

impl View {
    /// The sorts in its text.
    pub fn parts(&self) -> Vec<Sort> {
        match self {
            Self::Array(indices, element) => [&indices[..], &[*element]].concat(),
            Self::Set(part) | Self::Seq(part) => vec![*part],
            Self::Datatype(_, args) | Self::Declared(_, args) => args.clone(),
            _ => Vec::new(),
        }
    }

    pub fn name(self) -> Symbol {
        Symbol::from(match self {
            Self::Bool => "Bool",
            Self::Int => "Int",
            Self::Real => "Real",
            Self::Bits(_) => "bv",
            Self::String => "String",
            Self::Regex => "RegEx",
            Self::Character => "Unicode",
            Self::Rounding => "RoundingMode",
            Self::Float(..) => "FloatingPoint",
            Self::Array(..) => "Array",
            Self::Set(_) => "FiniteSet",
            Self::Seq(_) => "Seq",
            Self::Datatype(name, _) | Self::Declared(name, _) => return name.without(Mark::TypeVariable),
        })
    }

    /// A `Z3_sort_kind`.
    pub fn kind(&self) -> u32 {
        match self {
            Self::Declared(name, _) if name.has(Mark::TypeVariable) => 14,
            Self::Declared(..) => 0,
            Self::Bool => 1,
            Self::Int => 2,
            Self::Real => 3,
            Self::Bits(_) => 4,
            Self::Array(..) => 5,
            Self::Datatype(..) => 6,
            Self::Float(..) => 9,
            Self::Rounding => 10,
            Self::String | Self::Seq(_) => 11,
            Self::Regex => 12,
            Self::Character => 13,
            Self::Set(_) => 1000,
        }
    }
}

/// Every sort that a value of `sort` can have inside it.
pub fn reached(sort: Sort) -> Set<Sort> {
    let (mut pending, mut seen) = (vec![sort], Set::default());
    while let Some(sort) = pending.pop() {
        let fields = sort.constructors().flat_map(|constructor| constructor.fields()).map(|field| field.1);
        pending.extend(view(sort).parts().into_iter().chain(fields).filter(|&part| seen.insert(part)));
    }
    seen
}

/// Why the solver cannot take a term of this sort.
pub fn gap(sort: Sort) -> Option<Gap> {
    let of = |part| match view(part) {
        View::Float(..) | View::Rounding => Some(FLOATING_POINT),
        View::Character if part != sort => Some("characters inside other sorts are not supported"),
        View::Declared(name, _) if name.has(Mark::TypeVariable) => Some("type variables are not supported"),
        _ => None,
    };
    reached(sort).into_iter().chain([sort]).filter_map(of).min()
}

/// As Z3 writes it.
pub fn display(sort: Sort) -> impl Display {
    fmt::from_fn(move |f| match view(sort) {
        View::Bits(width) => write!(f, "(_ BitVec {width})"),
        View::Float(exponent, significand) => write!(f, "(_ FloatingPoint {exponent} {significand})"),
        View::Regex => f.write_str("(RegEx String)"),
        other => {
            let parts =
                String::from_iter(other.parts().into_iter().map(|part| format!(" {}", display(part))));
            let name = other.name();
            if parts.is_empty() { name.quoted().fmt(f) } else { write!(f, "({}{parts})", name.quoted()) }
        }
    })
}
