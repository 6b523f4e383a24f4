//! The store of hash-consed regular expressions, and what is known of each from its structure.
//!
//! Invariants: only `Regex::NONE` is both plain and empty, a node that is not nullable has a positive
//! least length, and a loop over a nullable body counts from 0.

use std::hash::BuildHasher;
use std::sync::{Arc, OnceLock};

use base::{Int, Map, Rope};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::{CharSet, LengthSet, Transitions};

/// A loop that spells out to more characters than this is worth handling by arithmetic.
pub(crate) const BIG_LOOP: i64 = 100;

base::id! {
    /// A regular language in a [`Languages`] store.
    pub Regex
}

impl Regex {
    pub const NONE: Self = Self::new(0);
    pub const EMPTY_WORD: Self = Self::new(1);
    pub const ANY_CHAR: Self = Self::new(2);
    pub const ALL: Self = Self::new(3);
}

/// A new kind needs its `Facts` and its transitions. Everything else treats it as an opaque state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Node {
    Chars(CharSet),
    EmptyWord,
    Concat(Regex, Regex),
    /// Sorted.
    Union(Arc<[Regex]>),
    /// Sorted.
    Inter(Arc<[Regex]>),
    Complement(Regex),
    Loop(Regex, Int, Option<Int>),
    /// A state of an explicit automaton, which is born with its transitions.
    State(Regex),
    /// States that read the same word side by side. Only the last has to accept it.
    Product(Arc<[Regex]>),
}

/// The top node of a regular expression.
#[derive(Clone, Copy, Debug)]
pub enum View<'a> {
    Chars(&'a CharSet),
    EmptyWord,
    Concat(Regex, Regex),
    Union(&'a [Regex]),
    Inter(&'a [Regex]),
    Complement(Regex),
    Loop(Regex, &'a Int, Option<&'a Int>),
    /// Known only by its transitions.
    Opaque,
}

/// What the structure of a node shows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Facts {
    /// No word is shorter. It is 0 exactly when the node is nullable.
    pub min: Int,
    /// No word is longer.
    pub max: Option<Int>,
    /// Made of characters, concatenations, unions and loops only, so that `min` is attained.
    pub plain: bool,
    /// A word may hold a marker.
    pub marked: bool,
    /// Holds a big loop.
    pub counted: bool,
}

impl Facts {
    pub fn admits(&self, length: &Int) -> bool {
        self.min <= *length && self.max.as_ref().is_none_or(|max| length <= max)
    }

    pub fn fixed_length(&self) -> Option<&Int> {
        self.max.as_ref().filter(|&max| *max == self.min)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub node: Node,
    pub facts: Facts,
    pub transitions: Option<Transitions>,
    pub alphabet: OnceLock<Arc<CharSet>>,
}

/// Owns regular expressions and remembers what was computed about them.
#[derive(Clone, Debug)]
pub struct Languages {
    pub(crate) entries: Vec<Entry>,
    table: HashTable<(Regex, u32)>,
    pub(crate) steps: Map<(Regex, u32), Regex>,
    pub(crate) reversals: Map<Regex, Regex>,
    pub(crate) witnesses: Map<Regex, Option<Rope>>,
    pub(crate) length_sets: Map<Regex, LengthSet>,
    pub(crate) variety: crate::variety::Variety,
}

impl Default for Languages {
    fn default() -> Self {
        let mut store = Self {
            entries: Vec::new(),
            table: HashTable::with_capacity(4),
            steps: Map::default(),
            reversals: Map::default(),
            witnesses: Map::default(),
            length_sets: Map::default(),
            variety: Default::default(),
        };
        store.intern(Node::Chars(CharSet::empty()));
        store.intern(Node::EmptyWord);
        store.intern(Node::Chars(CharSet::all()));
        store.intern(Node::Loop(Regex::ANY_CHAR, Int::ZERO, None));
        store
    }
}

impl Languages {
    pub fn view(&self, r: Regex) -> View<'_> {
        match self.node(r) {
            Node::Chars(set) => View::Chars(set),
            Node::EmptyWord => View::EmptyWord,
            Node::Concat(a, b) => View::Concat(*a, *b),
            Node::Union(members) => View::Union(members),
            Node::Inter(members) => View::Inter(members),
            Node::Complement(inner) => View::Complement(*inner),
            Node::Loop(body, lo, hi) => View::Loop(*body, lo, hi.as_ref()),
            _ => View::Opaque,
        }
    }

    /// Whether the language holds the empty word.
    #[inline]
    pub fn nullable(&self, r: Regex) -> bool {
        self.facts(r).min.is_zero()
    }

    /// Bounds on the length of every word. They need not be attained.
    pub fn length_bounds(&self, r: Regex) -> (Int, Option<Int>) {
        let facts = self.facts(r);
        (facts.min.clone(), facts.max.clone())
    }

    #[inline]
    pub(crate) fn node(&self, r: Regex) -> &Node {
        &self.entries[r.index()].node
    }

    #[inline]
    pub(crate) fn facts(&self, r: Regex) -> &Facts {
        &self.entries[r.index()].facts
    }

    pub(crate) fn intern(&mut self, node: Node) -> Regex {
        // The table keeps half of each hash, so that growing it never visits the nodes.
        let spread = |half: u32| u64::from(half) << 32 | u64::from(half);
        let half = FxBuildHasher.hash_one(&node) as u32;
        let same = |&(r, other): &(Regex, u32)| other == half && *self.node(r) == node;
        if let Some(&(known, _)) = self.table.find(spread(half), same) {
            return known;
        }
        let facts = self.facts_of(&node);
        let r = self.push(node, facts);
        self.table.insert_unique(spread(half), (r, half), |&(_, half)| spread(half));
        r
    }

    pub(crate) fn push(&mut self, node: Node, facts: Facts) -> Regex {
        self.entries.push(Entry { node, facts, transitions: None, alphabet: OnceLock::new() });
        Regex::new(self.entries.len() - 1)
    }

    pub(crate) fn is_big_loop(&self, body: Regex, lo: &Int, hi: Option<&Int>) -> bool {
        let count = hi.unwrap_or(lo);
        *count > BIG_LOOP || (*count > 2 && count * &self.facts(body).min > BIG_LOOP)
    }

    /// The length bounds that all of `members` imply together.
    pub(crate) fn common_bounds(&self, members: &[Regex]) -> (Int, Option<Int>) {
        let facts = members.iter().map(|&member| self.facts(member));
        let min = facts.clone().map(|facts| &facts.min).max().cloned().unwrap_or_default();
        (min, facts.filter_map(|facts| facts.max.as_ref()).min().cloned())
    }

    fn facts_of(&self, node: &Node) -> Facts {
        let inherited = |parts: &[Regex], min: Int, max: Option<Int>| Facts {
            min,
            max,
            plain: parts.iter().all(|&part| self.facts(part).plain),
            marked: parts.iter().any(|&part| self.facts(part).marked),
            counted: parts.iter().any(|&part| self.facts(part).counted),
        };
        match node {
            Node::Chars(set) => {
                let max = if set.is_empty() { Int::ZERO } else { Int::ONE };
                Facts { marked: set.has_markers(), ..inherited(&[], Int::ONE, Some(max)) }
            }
            Node::EmptyWord => inherited(&[], Int::ZERO, Some(Int::ZERO)),
            &Node::Concat(a, b) => {
                let (x, y) = (self.facts(a), self.facts(b));
                inherited(&[a, b], &x.min + &y.min, x.max.as_ref().zip(y.max.as_ref()).map(|(x, y)| x + y))
            }
            Node::Union(members) => {
                let mut facts = members.iter().map(|&member| self.facts(member));
                let min = facts.clone().map(|facts| &facts.min).min().cloned().unwrap_or_default();
                let max =
                    facts.try_fold(&Int::ZERO, |max, facts| Some(max.max(facts.max.as_ref()?))).cloned();
                inherited(members, min, max)
            }
            Node::Inter(members) => {
                let (min, max) = self.common_bounds(members);
                let marked = members.iter().all(|&member| self.facts(member).marked);
                Facts { plain: false, marked, ..inherited(members, min, max) }
            }
            &Node::Complement(inner) => {
                let min = if self.nullable(inner) { Int::ONE } else { Int::ZERO };
                Facts { plain: false, marked: false, ..inherited(&[inner], min, None) }
            }
            Node::Loop(body, lo, hi) => {
                let inner = self.facts(*body);
                let max = inner.max.as_ref().zip(hi.as_ref()).map(|(max, hi)| max * hi);
                let counted = inner.counted || self.is_big_loop(*body, lo, hi.as_ref());
                Facts { counted, ..inherited(&[*body], &inner.min * lo, max) }
            }
            Node::Product(states) => {
                let (min, max) = self.common_bounds(&states[states.len() - 1..]);
                Facts { plain: false, ..inherited(states, min, max) }
            }
            &Node::State(state) => self.facts(state).clone(),
        }
    }
}
