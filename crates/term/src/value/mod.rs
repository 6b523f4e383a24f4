//! Values, and models that give them to symbols.
//!
//! Invariant: a value is canonical, so two are equal exactly if they stand for the same thing. Their order
//! and their hashes are the same in every run. Comparing takes time in the descriptions, and never recurses.

mod compound;
mod containers;

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use base::{Budget, Int, Map, Ratio, Rope};

pub use self::containers::{Array, Data, Sequence};
use crate::{Op, Sort, SortId, SymbolId, TermId};

/// A string is hashed by its length and by this many characters at each end.
const HASHED_CHARACTERS: i64 = 32;

/// The value of a term of any sort but `RegLan`.
#[derive(Clone, Debug)]
pub enum Value {
    Bool(bool),
    Int(Int),
    Real(Arc<Ratio>),
    Str(Rope),
    /// A number in `0..2^width`, and the width.
    Bv(Int, u32),
    /// An element of an uninterpreted sort, by number.
    Element(SortId, u32),
    Data(Data),
    /// An array or a set.
    Array(Array),
    Seq(Sequence),
}

impl Value {
    pub fn sort(&self) -> Sort {
        match self {
            Self::Bool(_) => Sort::Bool,
            Self::Int(_) => Sort::Int,
            Self::Real(_) => Sort::Real,
            Self::Str(_) => Sort::String,
            Self::Bv(_, width) => Sort::BitVec(*width),
            Self::Element(id, _) => Sort::Free(*id),
            Self::Data(data) => Sort::Datatype(data.sort()),
            Self::Array(array) => Sort::Array(array.sort()),
            Self::Seq(sequence) => Sort::Seq(sequence.sort()),
        }
    }

    /// The values that this one holds directly, each at least once.
    pub fn parts(&self) -> &[Self] {
        self.compound().map_or(&[], |compound| &compound.parts)
    }

    /// The same container with other `parts`, one for each of its own.
    pub fn with_parts(&self, parts: Vec<Self>) -> Self {
        match self {
            Self::Data(data) => Data::new(data.sort(), data.constructor(), parts).into(),
            Self::Array(array) => {
                let entries = parts[1..].chunks_exact(2).map(|entry| (entry[0].clone(), entry[1].clone()));
                Array::new(array.sort(), parts[0].clone(), entries).into()
            }
            Self::Seq(sequence) => Sequence::coded(sequence.sort(), parts, sequence.codes()).into(),
            _ => self.clone(),
        }
    }

    /// This value, with `change` applied to each value in it that has no parts.
    pub fn map_leaves(&self, mut change: impl FnMut(&Self) -> Self) -> Self {
        let (mut pending, mut images) = (vec![self], Map::<&Self, Self>::default());
        while let Some(&value) = pending.last() {
            let waiting = pending.len();
            pending.extend(value.parts().iter().filter(|part| !images.contains_key(part)));
            if pending.len() == waiting {
                let parts = Vec::from_iter(value.parts().iter().map(|part| images[part].clone()));
                images.insert(value, if parts.is_empty() { change(value) } else { value.with_parts(parts) });
                pending.pop();
            }
        }
        images[self].clone()
    }

    fn compound(&self) -> Option<&compound::Node> {
        match self {
            Self::Data(Data(node)) | Self::Array(Array(node)) | Self::Seq(Sequence(node)) => Some(node),
            _ => None,
        }
    }

    /// The order, as far as it shows without a look at the parts.
    fn outer_order(&self, other: &Self) -> Ordering {
        let kind = |value: &Self| match value {
            Self::Bool(_) => 0,
            Self::Int(_) => 1,
            Self::Str(_) => 2,
            Self::Bv(..) => 3,
            Self::Element(..) => 4,
            Self::Data(_) | Self::Array(_) | Self::Seq(_) => 5,
            Self::Real(_) => 6,
        };
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Real(a), Self::Real(b)) => a.cmp(b),
            (Self::Str(a), Self::Str(b)) => order_of_ropes(a, b),
            (Self::Bv(a, m), Self::Bv(b, n)) => (m, a).cmp(&(n, b)),
            (Self::Element(s, a), Self::Element(t, b)) => (a, s.to_bits()).cmp(&(b, t.to_bits())),
            _ if let Some((a, b)) = self.compound().zip(other.compound()) => a.outer_order(b),
            _ => kind(self).cmp(&kind(other)),
        }
    }
}

impl From<Ratio> for Value {
    fn from(number: Ratio) -> Self {
        Self::Real(Arc::new(number))
    }
}

/// Shorter first, which needs no look at the characters of most pairs.
fn order_of_ropes(a: &Rope, b: &Rope) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| match a.as_flat().zip(b.as_flat()) {
        Some((a, b)) => a.cmp(b),
        None => a.compare(b, &Budget::unlimited()).expect("an unlimited budget stops nothing"),
    })
}

fn hash_rope(rope: &Rope, state: &mut impl Hasher) {
    let (len, most) = (rope.len(), Int::small(HASHED_CHARACTERS));
    len.hash(state);
    if len <= 2 * HASHED_CHARACTERS {
        return rope.chunks().flatten().for_each(|&c| state.write_u32(c));
    }
    for start in [Int::ZERO, len - &most] {
        rope.slice(&start, &most).chunks().flatten().for_each(|&c| state.write_u32(c));
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        self.outer_order(other).then_with(|| {
            self.compound().zip(other.compound()).map_or(Ordering::Equal, |(a, b)| a.order_of_parts(b))
        })
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Bool(value) => value.hash(state),
            Self::Int(number) | Self::Bv(number, _) => number.hash(state),
            Self::Real(number) => number.hash(state),
            Self::Str(text) => hash_rope(text, state),
            Self::Element(_, number) => number.hash(state),
            Self::Data(Data(node)) | Self::Array(Array(node)) | Self::Seq(Sequence(node)) => {
                node.hash.hash(state)
            }
        }
    }
}

/// A function as rows of arguments and a result. The first row that matches counts, and where none does
/// the result is the function's default.
pub type Table = Vec<(Vec<Value>, Value)>;

/// An interpretation. Whatever it leaves out has the default of its sort, and a language is then empty.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The value of each constant, and the default of a function that has one of its own.
    pub constants: Map<SymbolId, Value>,
    pub functions: Map<SymbolId, Table>,
    /// The term that defines each `RegLan` constant. No definition depends on itself.
    pub languages: Map<SymbolId, TermId>,
    /// The results of operators where the standard leaves them open: division by zero, a selector on another
    /// constructor, and `seq.nth` out of range. A remainder by zero that is not listed is the dividend.
    pub unspecified: Map<Op, Table>,
    /// The functions that a recursive definition or a quantifier defines, each as its application to variables
    /// and a body. Their tables do not count.
    pub definitions: Map<SymbolId, [TermId; 2]>,
    /// The number of elements of each declared sort that is finite. Only a quantifier can tell.
    pub universes: Map<SortId, u32>,
    /// Values of variables at which a `forall` is likely to be false. They only guide the evaluator.
    pub witnesses: Vec<Vec<(SymbolId, Value)>>,
}

impl Model {
    /// Lists a result of a declared function or an operator, after those that are listed already.
    pub fn add_row(&mut self, op: Op, args: Vec<Value>, result: Value) {
        let table = match op {
            Op::Symbol(symbol) => self.functions.entry(symbol).or_default(),
            _ => self.unspecified.entry(op).or_default(),
        };
        table.push((args, result));
    }

    /// The rows that are listed for a declared function or an operator.
    pub fn table(&self, op: Op) -> Option<&Table> {
        if let Op::Symbol(symbol) = op { self.functions.get(&symbol) } else { self.unspecified.get(&op) }
    }
}
