//! Values, the lists of all those of a small sort, and arrays.
//!
//! Invariant: values are interned in canonical form, so two of one sort are equal exactly if their numbers are.
//! Languages are the exception, and no other value holds one.

use std::collections::BTreeMap;
use std::rc::Rc;

use base::{Int, Map, Ratio};
use term::{Sort, SortId};

use super::{Gap, Outcome};
use crate::store::{Store, Term};

/// A sort with more values than this is not listed.
const LONGEST_LIST: usize = 1 << 16;
/// Nor is one whose parts nest deeper.
const DEEPEST_SORT: usize = 64;
/// The work of making one value or of evaluating one term. A unit of work allocates some four bytes at most.
pub const STEP: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub u32);

impl Value {
    pub const FALSE: Self = Self(0);
    pub const TRUE: Self = Self(1);

    pub const fn of_bool(value: bool) -> Self {
        Self(value as u32)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Bool(bool),
    /// An integer, a real, or the integer that a bit-vector spells without a sign.
    Number(Ratio),
    /// The codes of a string's characters, or the numbers of a sequence's items.
    Text(Rc<[u32]>),
    Language(Term),
    Element(usize),
    /// A constructor and its fields.
    Data(u32, Vec<Value>),
    /// The commonest element, which is the oldest of those that tie, and the indices that have another.
    Array(Value, BTreeMap<Value, Value>),
}

/// All the values of a sort, or `None` if there are more than `LONGEST_LIST`.
type List = Option<Rc<[Value]>>;

pub struct Values {
    shapes: Vec<Rc<Shape>>,
    numbers: Map<Rc<Shape>, Value>,
    /// A declared sort is infinite unless it is put here.
    pub lists: Map<Sort, Outcome<List>>,
    /// It holds the languages, and counts all work.
    pub store: Store,
}

impl Values {
    pub fn new(limit: u64) -> Self {
        let shapes = vec![Rc::new(Shape::Bool(false)), Rc::new(Shape::Bool(true))];
        let mut values =
            Self { shapes, numbers: Map::default(), lists: Map::default(), store: Store::default() };
        values.store.restrict(limit);
        values
    }

    pub fn charge(&mut self, work: usize) -> Outcome<()> {
        self.store.charge(work.min(u32::MAX as usize)).map_err(|_| Gap::TooLarge)
    }

    pub fn shape(&self, value: Value) -> Rc<Shape> {
        self.shapes[value.0 as usize].clone()
    }

    pub fn make(&mut self, shape: Shape) -> Outcome {
        self.charge(match &shape {
            &Shape::Bool(value) => return Ok(Value::of_bool(value)),
            Shape::Number(number) => STEP + number.bit_len() / 32,
            Shape::Text(codes) => STEP + codes.len(),
            Shape::Data(_, fields) => STEP + fields.len(),
            Shape::Array(_, entries) => 2 * STEP + 4 * entries.len(),
            Shape::Language(_) | Shape::Element(_) => STEP,
        })?;
        let Self { shapes, numbers, .. } = self;
        Ok(*numbers.entry(shape.into()).or_insert_with_key(|shape| {
            shapes.push(shape.clone());
            Value(shapes.len() as u32 - 1)
        }))
    }

    pub fn integer(&mut self, value: impl Into<Int>) -> Outcome {
        self.make(Shape::Number(value.into().into()))
    }

    pub fn list(&mut self, sort: Sort) -> Outcome<List> {
        self.list_within(sort, 0)
    }

    /// A datatype that is met again inside itself has infinitely many values.
    fn list_within(&mut self, sort: Sort, depth: usize) -> Outcome<List> {
        if let Some(known) = self.lists.get(&sort) {
            return known.clone();
        } else if depth > DEEPEST_SORT {
            return Err(Gap::TooLarge);
        }
        self.lists.insert(sort, Ok(None));
        let list = self.enumerate(sort, depth + 1).map(|all| all.map(Rc::from));
        self.lists.insert(sort, list.clone());
        list
    }

    fn enumerate(&mut self, sort: Sort, depth: usize) -> Outcome<Option<Vec<Value>>> {
        let mut all = Vec::new();
        match sort {
            Sort::Bool => all.extend([Value::FALSE, Value::TRUE]),
            Sort::BitVec(width) if width <= LONGEST_LIST.ilog2() => {
                all = (0..1u32 << width).map(|number| self.integer(number)).collect::<Outcome<_>>()?;
            }
            Sort::Datatype(id) => {
                for (index, constructor) in (0..).zip(id.constructors()) {
                    let lists = constructor.fields.iter().map(|field| self.list_within(field.sort, depth));
                    let lists: Option<Vec<_>> = lists.collect::<Outcome<_>>()?;
                    let Some(lists) = lists.filter(|lists| all.len() + count(lists) <= LONGEST_LIST) else {
                        return Ok(None);
                    };
                    for at in 0..count(&lists) {
                        all.push(self.make(Shape::Data(index, tuple(&lists, at)))?);
                    }
                }
            }
            Sort::Array(id) => {
                let Some(elements) = self.list_within(id.element(), depth)? else { return Ok(None) };
                if let [only] = elements[..] {
                    return Ok(Some(vec![self.make(Shape::Array(only, BTreeMap::new()))?]));
                }
                let Some(indices) = self.list_within(id.index(), depth)? else { return Ok(None) };
                let lists = vec![elements; indices.len()];
                if count(&lists) > LONGEST_LIST {
                    return Ok(None);
                }
                for at in 0..count(&lists) {
                    let entries = indices.iter().copied().zip(tuple(&lists, at));
                    all.push(self.array(id, lists[0][0], entries.collect())?);
                }
            }
            _ => return Ok(None),
        }
        Ok(Some(all))
    }

    /// The array of this sort that has `usual` wherever it has no entry.
    pub fn array(&mut self, sort: SortId, mut usual: Value, mut entries: BTreeMap<Value, Value>) -> Outcome {
        entries.retain(|_, element| *element != usual);
        let is_vast =
            matches!(sort.index(), Sort::Int | Sort::Real | Sort::String | Sort::Seq(_) | Sort::BitVec(32..));
        match if is_vast || entries.is_empty() { None } else { self.list(sort.index())? } {
            Some(indices) if 2 * entries.len() >= indices.len() => {
                let mut counts = BTreeMap::<Value, usize>::new();
                indices.iter().for_each(|&index| {
                    *counts.entry(*entries.entry(index).or_insert(usual)).or_default() += 1
                });
                usual = counts.into_iter().rev().max_by_key(|count| count.1).map_or(usual, |count| count.0);
                entries.retain(|_, element| *element != usual);
            }
            None if !is_vast && 2 * entries.len() > LONGEST_LIST => return Err(Gap::TooLarge),
            _ => {}
        }
        self.make(Shape::Array(usual, entries))
    }
}

/// The number of ways to pick one value from each list, or any number above `LONGEST_LIST` if it is above that.
pub fn count(lists: &[Rc<[Value]>]) -> usize {
    lists.iter().fold(1, |product: usize, list| product.saturating_mul(list.len()).min(1 << 30))
}

/// The way with this number.
pub fn tuple(lists: &[Rc<[Value]>], mut number: usize) -> Vec<Value> {
    let pick = |list: &Rc<[Value]>| {
        let value = list[number % list.len()];
        number /= list.len();
        value
    };
    lists.iter().map(pick).collect()
}
