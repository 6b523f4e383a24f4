//! Names in nested scopes.
//!
//! Invariant: bindings form a stack, and the index holds the newest binding of each name.

use std::hash::Hasher;
use std::ops::Range;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

struct Binding<T> {
    name: Range<usize>,
    hash: u64,
    hides: Option<u32>,
    meaning: T,
}

pub(crate) struct Names<T> {
    spellings: Vec<u8>,
    bindings: Vec<Binding<T>>,
    index: HashTable<u32>,
}

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self { spellings: Vec::new(), bindings: Vec::new(), index: HashTable::new() }
    }
}

#[inline]
fn hash(name: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    hasher.write(name);
    hasher.finish()
}

impl<T> Names<T> {
    #[inline]
    pub fn get(&self, name: &[u8]) -> Option<&T> {
        if self.bindings.is_empty() {
            return None;
        }
        let same = |&at: &u32| self.spellings[self.bindings[at as usize].name.clone()] == *name;
        self.index.find(hash(name), same).map(|&at| &self.bindings[at as usize].meaning)
    }

    /// Every meaning of `name`, the newest first.
    pub fn all(&self, name: &[u8]) -> impl Iterator<Item = &T> + use<'_, T> {
        let same = |&at: &u32| self.spellings[self.bindings[at as usize].name.clone()] == *name;
        let newest = if self.bindings.is_empty() { None } else { self.index.find(hash(name), same).copied() };
        let places = std::iter::successors(newest, |&at| self.bindings[at as usize].hides);
        places.map(|at| &self.bindings[at as usize].meaning)
    }

    /// Returns the place in the stack of the binding that this one hides.
    pub fn bind(&mut self, name: &[u8], meaning: T) -> Option<usize> {
        let Self { spellings, bindings, index } = self;
        let (hash, top) = (hash(name), bindings.len() as u32);
        let same = |&at: &u32| spellings[bindings[at as usize].name.clone()] == *name;
        let hides = match index.entry(hash, same, |&at| bindings[at as usize].hash) {
            Entry::Occupied(mut entry) => Some(std::mem::replace(entry.get_mut(), top)),
            Entry::Vacant(entry) => {
                entry.insert(top);
                None
            }
        };
        bindings.push(Binding { name: spellings.len()..spellings.len() + name.len(), hash, hides, meaning });
        spellings.extend_from_slice(name);
        hides.map(|at| at as usize)
    }

    /// The meaning at a place in the stack.
    pub fn at(&self, place: usize) -> &T {
        &self.bindings[place].meaning
    }

    pub fn len(&self) -> usize {
        self.bindings.len()
    }

    pub fn truncate(&mut self, len: usize) {
        while self.bindings.len() > len
            && let Some(binding) = self.bindings.pop()
        {
            let top = self.bindings.len() as u32;
            if let Ok(mut entry) = self.index.find_entry(binding.hash, |&at| at == top) {
                match binding.hides {
                    Some(hidden) => *entry.get_mut() = hidden,
                    None => drop(entry.remove()),
                }
            }
            self.spellings.truncate(binding.name.start);
        }
    }

    /// Every binding, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (&[u8], &T)> {
        self.bindings.iter().map(|binding| (&self.spellings[binding.name.clone()], &binding.meaning))
    }

    /// The names that a typing mistake may have meant. Only the newest count, which bounds an error's cost.
    pub fn recent(&self) -> impl Iterator<Item = &[u8]> {
        const MOST: usize = 500;
        self.iter().rev().take(MOST).map(|(name, _)| name)
    }
}
