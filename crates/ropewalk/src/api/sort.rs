//! Sorts.
//!
//! Invariants: a compound sort is within the limits, holds no `Regex`, and has a value. `(Seq String)` is
//! always `Sort::Seq`, so equal sorts compare equal.

use std::fmt;

use smtlib::build;
use term::{Shape, SortId};

use super::Error;
use super::term::refusal;

/// The sort of a term.
///
/// ```
/// use ropewalk::{Sort, SortShape};
///
/// let user = Sort::declared("User", &[])?;
/// let roles = Sort::array(user, Sort::set(Sort::Str)?)?;
/// assert_eq!(roles.to_string(), "(Array User (Set String))");
/// assert_eq!(Sort::seq(Sort::Str)?, Sort::Seq);
/// assert_eq!(Sort::Seq.shape(), Some(SortShape::Seq(Sort::Str)));
/// # Ok::<(), ropewalk::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Sort {
    /// `Bool`
    Bool,
    /// `Int`
    Int,
    /// `Real`
    Real,
    /// `String`
    Str,
    /// `RegLan`
    Regex,
    /// `(_ BitVec width)`, for a width from 1 to 65,536.
    BitVec(u32),
    /// `(Seq String)`
    Seq,
    /// A declared sort, a datatype, an array, a set, or a sequence of anything but strings.
    Compound(CompoundSort),
}

/// The identity of a sort with a name or with parts, which [`Sort::shape`] takes apart. Its definition is
/// kept until the process ends.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CompoundSort(SortId);

/// What a sort is made of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SortShape {
    /// A declared sort's name and arguments.
    Declared(&'static str, Vec<Sort>),
    /// A datatype's name, and the sort of each of its parameters.
    Datatype(&'static str, Vec<Sort>),
    /// An array's index and element.
    Array(Sort, Sort),
    /// A set's member.
    Set(Sort),
    /// A sequence's item.
    Seq(Sort),
}

impl Sort {
    /// An uninterpreted sort, which has as many elements as a query needs. Two with the same name and
    /// arguments are the same sort.
    pub fn declared(name: &str, args: &[Self]) -> Result<Self, Error> {
        Self::checked(Shape::Declared(name.into(), Self::parts(args)?))
    }

    /// Total maps from `index` to `element`.
    pub fn array(index: Self, element: Self) -> Result<Self, Error> {
        Self::checked(Shape::Array(index.part()?, element.part()?))
    }

    /// Finite sets.
    pub fn set(member: Self) -> Result<Self, Error> {
        Self::checked(Shape::Set(member.part()?))
    }

    /// Finite sequences.
    pub fn seq(item: Self) -> Result<Self, Error> {
        Self::checked(Shape::Seq(item.part()?))
    }

    /// The name and the parts of `Seq` or of a compound sort.
    pub fn shape(self) -> Option<SortShape> {
        let each = |args: &[term::Sort]| args.iter().map(|&arg| Self::of(arg)).collect();
        Some(match self.inner().id()?.shape() {
            Shape::Declared(name, args) => SortShape::Declared(name, each(args)),
            Shape::Datatype(group, at, args) => SortShape::Datatype(&group[*at as usize].name, each(args)),
            Shape::Array(index, element) => SortShape::Array(Self::of(*index), Self::of(*element)),
            Shape::Set(member) => SortShape::Set(Self::of(*member)),
            Shape::Seq(item) => SortShape::Seq(Self::of(*item)),
            Shape::Parameter(_) | Shape::Sibling(..) => unreachable!("only a definition holds this sort"),
        })
    }

    pub(super) fn inner(self) -> term::Sort {
        match self {
            Self::Bool => term::Sort::Bool,
            Self::Int => term::Sort::Int,
            Self::Real => term::Sort::Real,
            Self::Str => term::Sort::String,
            Self::Regex => term::Sort::RegLan,
            Self::BitVec(width) => term::Sort::BitVec(width),
            Self::Seq => term::Sort::STRINGS,
            Self::Compound(sort) => sort.0.sort(),
        }
    }

    /// For the sort of a term that was built with checks.
    pub(super) fn of(sort: term::Sort) -> Self {
        use term::Sort::{Array, Datatype, Free, Seq};
        match sort {
            term::Sort::Bool => Self::Bool,
            term::Sort::Int => Self::Int,
            term::Sort::Real => Self::Real,
            term::Sort::String => Self::Str,
            term::Sort::RegLan => Self::Regex,
            term::Sort::BitVec(width) => Self::BitVec(width),
            term::Sort::STRINGS => Self::Seq,
            Free(id) | Datatype(id) | Array(id) | Seq(id) => Self::Compound(CompoundSort(id)),
        }
    }

    /// For a shape whose arguments come from `part`.
    pub(super) fn checked(shape: Shape) -> Result<Self, Error> {
        let sort = term::Sort::of(shape);
        build::check_sort(sort).map_err(Error::term)?;
        Ok(Self::of(sort))
    }

    /// This sort inside another.
    pub(super) fn part(self) -> Result<term::Sort, Error> {
        if self == Self::Regex {
            return Err(Error::term("RegLan cannot be a part of another sort"));
        }
        self.check_declarable().map(|()| self.inner())
    }

    pub(super) fn parts(sorts: &[Self]) -> Result<Box<[term::Sort]>, Error> {
        sorts.iter().map(|sort| sort.part()).collect()
    }

    pub(super) fn check_declarable(self) -> Result<(), Error> {
        match self {
            Self::Regex => Err(Error::term(format!("an unknown cannot have the sort {self}"))),
            Self::BitVec(width) => {
                build::width(&width.into()).map(drop).map_err(|misuse| refusal("a bit-vector", &misuse))
            }
            Self::Bool | Self::Int | Self::Real | Self::Str | Self::Seq | Self::Compound(_) => Ok(()),
        }
    }
}

/// `sort` with `change` applied to each shape in its text, from the inside out. The limits on a sort bound
/// the depth of this recursion.
pub(super) fn rewrite(sort: term::Sort, change: &impl Fn(Shape) -> Shape) -> term::Sort {
    let Some(id) = sort.id() else { return sort };
    let mut shape = id.shape().clone();
    let step = |arg: &mut term::Sort| *arg = rewrite(*arg, change);
    match &mut shape {
        Shape::Declared(_, args) | Shape::Datatype(_, _, args) | Shape::Sibling(_, args) => {
            args.iter_mut().for_each(step);
        }
        Shape::Array(index, element) => [index, element].into_iter().for_each(step),
        Shape::Set(arg) | Shape::Seq(arg) => step(arg),
        Shape::Parameter(_) => {}
    }
    term::Sort::of(change(shape))
}

/// As in SMT-LIB.
impl fmt::Display for Sort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inner().fmt(f)
    }
}

impl fmt::Debug for CompoundSort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0.sort(), f)
    }
}
