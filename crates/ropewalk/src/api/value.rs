//! The values of terms.
//!
//! Invariant: a container hands out one level at a time, so nothing recurses on its depth or expands its
//! length.

use std::fmt;

use super::term::Head;
use super::{Constructor, Integer, Rational, Sort, Term, Text};

/// The value of a [`Term`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A truth value.
    Bool(bool),
    /// An integer.
    Int(Integer),
    /// A real, which is always rational.
    Real(Rational),
    /// A string.
    Str(Text),
    /// A bit-vector as an unsigned number, and its width.
    BitVec(Integer, u32),
    /// The strings that a JavaScript operation gives, or that an `ite` of such operations does. The value of
    /// any other sequence is a `Sequence`, as it may be too long for a `Vec`.
    Seq(Vec<Text>),
    /// An element of a declared sort. Different numbers are different elements.
    Element(Sort, u32),
    /// A value of a datatype.
    Data(DataValue),
    /// An array or a set.
    Array(ArrayValue),
    /// A sequence.
    Sequence(SeqValue),
}

impl Value {
    pub(super) fn of(value: &term::Value) -> Self {
        match value.clone() {
            term::Value::Bool(value) => Self::Bool(value),
            term::Value::Int(value) => Self::Int(Integer(value)),
            term::Value::Real(value) => Self::Real(Rational(base::Ratio::clone(&value).into())),
            term::Value::Str(rope) => Self::Str(Text(rope)),
            term::Value::Bv(value, width) => Self::BitVec(Integer(value), width),
            term::Value::Element(sort, number) => Self::Element(Sort::of(sort.sort()), number),
            term::Value::Data(data) => Self::Data(DataValue(data)),
            term::Value::Array(array) => Self::Array(ArrayValue(array)),
            term::Value::Seq(items) => Self::Sequence(SeqValue(items)),
        }
    }

    /// For the value of a literal.
    pub(super) fn inner(&self) -> term::Value {
        match self {
            Self::Bool(value) => term::Value::Bool(*value),
            Self::Int(value) => term::Value::Int(value.0.clone()),
            Self::Real(value) => base::Ratio::clone(&value.0).into(),
            Self::Str(text) => term::Value::Str(text.0.clone()),
            Self::BitVec(value, width) => term::Value::Bv(value.0.clone(), *width),
            Self::Seq(texts) => {
                let items = texts.iter().map(|text| term::Value::Str(text.0.clone()));
                term::Sequence::new(term::SortId::STRINGS, items.collect()).into()
            }
            Self::Element(sort, number) => {
                term::Value::Element(sort.inner().id().expect("a literal's sort was checked"), *number)
            }
            Self::Data(data) => data.0.clone().into(),
            Self::Array(array) => array.0.clone().into(),
            Self::Sequence(items) => items.0.clone().into(),
        }
    }
}

/// A constructor and its fields. Cloning is cheap, and `Display` writes SMT-LIB.
#[derive(Clone)]
pub struct DataValue(term::Data);

impl DataValue {
    /// The constructor that built it.
    pub fn constructor(&self) -> Constructor {
        Constructor { sort: self.0.sort(), at: self.0.constructor() }
    }

    /// The value of each field, in order.
    pub fn fields(&self) -> impl ExactSizeIterator<Item = Value> {
        self.0.fields().iter().map(Value::of)
    }
}

/// An array with one element at all but finitely many indices. A set is an array of truth values. Cloning is
/// cheap, and `Display` writes SMT-LIB.
#[derive(Clone)]
pub struct ArrayValue(term::Array);

impl ArrayValue {
    /// The element at each index that `entries` leaves out.
    pub fn otherwise(&self) -> Value {
        Value::of(self.0.default())
    }

    /// Each index that has another element, with that element.
    pub fn entries(&self) -> impl ExactSizeIterator<Item = (Value, Value)> {
        self.0.entries().iter().map(|[index, element]| (Value::of(index), Value::of(element)))
    }

    /// The indices that hold `true`. `None` unless the elements are truth values and fewer than 2^32 are
    /// true.
    pub fn members(&self) -> Option<impl Iterator<Item = Value>> {
        let (set, sort) = (&self.0, self.0.sort().index());
        let &term::Value::Bool(is_full) = set.default() else { return None };
        // Over a small sort, the entries of a set may be the indices that it lacks.
        let (entries, size) = if is_full { (&[][..], sort.size()?) } else { (set.entries(), 0) };
        let all = (0..size).filter_map(move |at| term::Value::listed(sort, at));
        let members = entries.iter().map(|entry| entry[0].clone());
        Some(members.chain(all.filter(|at| set.get(at) == set.default())).map(|member| Value::of(&member)))
    }
}

/// A sequence that keeps repetitions as counts, so one of a billion items is small. Cloning is cheap, and
/// `Display` writes SMT-LIB.
#[derive(Clone)]
pub struct SeqValue(pub(super) term::Sequence);

impl SeqValue {
    /// The number of items.
    pub fn len(&self) -> Integer {
        Integer(self.0.len())
    }

    /// Whether there is no item.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The item at `index`, counted from 0. Nothing is expanded.
    pub fn get(&self, index: impl Into<Integer>) -> Option<Value> {
        self.0.get(&index.into().0).map(Value::of)
    }

    /// Streams the items.
    pub fn items(&self) -> impl Iterator<Item = Value> {
        self.0.items().map(Value::of)
    }
}

macro_rules! containers {
    ($($name:ident)*) => {$(
        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                term::Value::from(self.0.clone()) == other.0.clone().into()
            }
        }

        impl Eq for $name {}

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let value = term::Value::from(self.0.clone());
                Term::new(Head::Literal(Value::of(&value)), Vec::new(), Sort::of(value.sort())).fmt(f)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

containers!(DataValue ArrayValue SeqValue);
