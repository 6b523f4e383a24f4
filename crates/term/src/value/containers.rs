//! Datatype values, arrays and sequences, each in its canonical form.

use std::collections::BTreeMap;
use std::sync::Arc;

use base::{Int, Rope, Shape};

use super::Value;
use super::compound::Node;
use crate::SortId;

/// A constructor and its fields.
#[derive(Clone, Debug)]
pub struct Data(pub(super) Arc<Node>);

/// A default, and the entries that differ from it in the order of their indices. Where there are few indices,
/// the default is the most frequent element, and the least of those.
#[derive(Clone, Debug)]
pub struct Array(pub(super) Arc<Node>);

/// A rope whose characters index a sorted list of the different items, so it may be as long as a string.
#[derive(Clone, Debug)]
pub struct Sequence(pub(super) Arc<Node>);

macro_rules! container {
    ($($kind:ident $variant:ident)*) => {$(
        impl $kind {
            pub fn sort(&self) -> SortId {
                self.0.sort
            }

            /// A number that only the clones of this value share, for as long as one lives.
            pub fn address(&self) -> usize {
                Arc::as_ptr(&self.0).addr()
            }
        }

        impl From<$kind> for Value {
            fn from(value: $kind) -> Self {
                Self::$variant(value)
            }
        }
    )*};
}

container!(Data Data Array Array Sequence Seq);

impl Data {
    pub fn new(sort: SortId, constructor: u32, fields: Vec<Value>) -> Self {
        Self(Node::new(sort, constructor, Rope::EMPTY, fields))
    }

    pub fn constructor(&self) -> u32 {
        self.0.tag
    }

    pub fn fields(&self) -> &[Value] {
        &self.0.parts
    }
}

impl Array {
    pub fn constant(sort: SortId, element: Value) -> Self {
        Self(Node::new(sort, 0, Rope::EMPTY, vec![element]))
    }

    /// Of two entries with one index, the later counts.
    pub fn new(sort: SortId, mut default: Value, entries: impl IntoIterator<Item = (Value, Value)>) -> Self {
        let mut entries = BTreeMap::from_iter(entries);
        entries.retain(|_, element| *element != default);
        if let Some(size) = sort.index().size().filter(|&size| size <= 2 * entries.len() as u64) {
            for index in (0..size).filter_map(|index| Value::listed(sort.index(), index)) {
                entries.entry(index).or_insert_with(|| default.clone());
            }
            let mut counts = BTreeMap::<&Value, usize>::new();
            entries.values().for_each(|element| *counts.entry(element).or_default() += 1);
            default =
                counts.into_iter().rev().max_by_key(|count| count.1).map_or(default, |count| count.0.clone());
            entries.retain(|_, element| *element != default);
        }
        let parts = [default].into_iter().chain(entries.into_iter().flat_map(<[Value; 2]>::from));
        Self(Node::new(sort, 0, Rope::EMPTY, parts.collect()))
    }

    pub fn default(&self) -> &Value {
        &self.0.parts[0]
    }

    /// Each index with its element.
    pub fn entries(&self) -> &[[Value; 2]] {
        self.0.parts[1..].as_chunks().0
    }

    pub fn get(&self, index: &Value) -> &Value {
        let entries = self.entries();
        entries.binary_search_by(|entry| entry[0].cmp(index)).map_or(self.default(), |at| &entries[at][1])
    }

    /// The array after these stores, in order.
    pub fn with(&self, stores: impl IntoIterator<Item = (Value, Value)>) -> Self {
        let entries = self.entries().iter().cloned().map(<(Value, Value)>::from);
        Self::new(self.sort(), self.default().clone(), entries.chain(stores))
    }
}

impl Sequence {
    pub fn new(sort: SortId, items: Vec<Value>) -> Self {
        let codes = Rope::from((0..items.len() as u32).collect::<Vec<u32>>());
        Self::coded(sort, items, &codes)
    }

    /// The sequence with `items[c]` for each character `c` of `codes`. The items may repeat or go unused.
    pub fn coded(sort: SortId, items: Vec<Value>, codes: &Rope) -> Self {
        let mut is_used = vec![false; items.len()];
        codes.fold(|shape, _: Vec<()>| {
            if let Shape::Flat(chars) = shape {
                chars.iter().for_each(|&code| is_used[code as usize] = true);
            }
        });
        let mut used: Vec<(Value, usize)> =
            items.into_iter().zip(0..).filter(|item| is_used[item.1]).collect();
        used.sort_unstable();
        let (mut palette, mut new_codes) = (Vec::new(), vec![0; is_used.len()]);
        for (item, code) in used {
            if palette.last() != Some(&item) {
                palette.push(item);
            }
            new_codes[code] = palette.len() as u32 - 1;
        }
        Self(Node::new(sort, 0, codes.map(|code| new_codes[code as usize]), palette))
    }

    /// The different items, sorted.
    pub fn palette(&self) -> &[Value] {
        &self.0.parts
    }

    /// For each item, its index in the palette.
    pub fn codes(&self) -> &Rope {
        &self.0.codes
    }

    pub fn len(&self) -> Int {
        self.0.codes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.codes.is_empty()
    }

    pub fn get(&self, index: &Int) -> Option<&Value> {
        (!index.is_negative()).then(|| self.0.codes.at(index))?.map(|code| &self.0.parts[code as usize])
    }

    pub fn items(&self) -> impl Iterator<Item = &Value> {
        self.0.codes.chunks().flatten().map(|&code| &self.0.parts[code as usize])
    }
}
