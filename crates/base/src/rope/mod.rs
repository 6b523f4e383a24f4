//! String values as ropes with repetition.
//!
//! Invariants: only the empty rope has an empty node, a repetition counts at least 2, and nothing
//! recurses on a rope's depth.

mod compare;
mod cursor;
mod edit;
mod grammar;
mod recompress;
mod search;
#[cfg(test)]
mod tests;
mod transduce;

use std::ops::Range;
use std::sync::Arc;

use crate::Int;

pub use search::Needle;

/// A string that is written out in full.
pub type Word = Arc<[u32]>;

/// Joins up to this length are copied into one leaf, which keeps everyday values flat.
const FLAT_JOIN: usize = 256;
/// The most characters in a block of a rope that is streamed.
const BLOCK: usize = 1 << 14;

#[derive(Debug)]
enum Node {
    Flat(Word, Range<usize>),
    Concat(Vec<Rope>),
    Repeat(Rope, Int),
}

/// A string of any length. Cloning is cheap.
#[derive(Clone, Debug, Default)]
pub struct Rope(Option<Arc<(Int, Node)>>);

/// The top node of a rope.
pub enum Shape<'a> {
    Flat(&'a [u32]),
    Concat(&'a [Rope]),
    Repeat(&'a Rope, &'a Int),
}

impl Rope {
    pub const EMPTY: Self = Self(None);

    fn node(len: Int, node: Node) -> Self {
        Self((!len.is_zero()).then(|| Arc::new((len, node))))
    }

    /// A part of `word`, without copying it.
    pub fn shared(word: Word, range: Range<usize>) -> Self {
        Self::node(range.len().into(), Node::Flat(word, range))
    }

    pub fn concat(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = parts.into_iter().filter(|part| !part.is_empty()).collect();
        if parts.len() <= 1 {
            return parts.pop().unwrap_or_default();
        }
        let len: Int = parts.iter().map(Self::len).sum();
        Self::node(len, Node::Concat(parts)).flattened()
    }

    pub fn repeat(&self, count: &Int) -> Self {
        match count {
            count if !count.is_positive() => Self::EMPTY,
            count if *count == 1 => self.clone(),
            count => Self::node(self.len() * count, Node::Repeat(self.clone(), count.clone())).flattened(),
        }
    }

    fn flattened(self) -> Self {
        self.to_vec(FLAT_JOIN).map_or(self, Self::from)
    }

    pub fn len(&self) -> Int {
        self.0.as_ref().map_or(Int::ZERO, |node| node.0.clone())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn shape(&self) -> Shape<'_> {
        match self.0.as_deref().map(|node| &node.1) {
            None => Shape::Flat(&[]),
            Some(Node::Flat(word, range)) => Shape::Flat(&word[range.clone()]),
            Some(Node::Concat(parts)) => Shape::Concat(parts),
            Some(Node::Repeat(body, count)) => Shape::Repeat(body, count),
        }
    }

    /// The characters of a rope that is a single leaf.
    pub fn as_flat(&self) -> Option<&[u32]> {
        if let Shape::Flat(chars) = self.shape() { Some(chars) } else { None }
    }

    fn children(&self) -> &[Self] {
        match self.shape() {
            Shape::Flat(_) => &[],
            Shape::Concat(parts) => parts,
            Shape::Repeat(body, _) => std::slice::from_ref(body),
        }
    }

    /// Identifies the top node while the rope is alive, for memo tables over shared nodes.
    pub fn address(&self) -> usize {
        self.0.as_ref().map_or(0, |node| Arc::as_ptr(node) as usize)
    }

    /// All the characters, unless there are more than `most`.
    pub fn to_vec(&self, most: usize) -> Option<Vec<u32>> {
        let mut out = Vec::with_capacity(self.len().to_usize().filter(|&len| len <= most)?);
        self.chunks().for_each(|chunk| out.extend_from_slice(chunk));
        Some(out)
    }

    /// The leaves in order, with repetitions spelled out one at a time.
    pub fn chunks(&self) -> impl Iterator<Item = &[u32]> {
        let mut pending = vec![(self, Int::ONE)];
        std::iter::from_fn(move || {
            loop {
                let (rope, times) = pending.pop()?;
                if times > 1 {
                    pending.push((rope, times - 1));
                }
                match rope.shape() {
                    Shape::Flat(chars) => return Some(chars),
                    Shape::Concat(parts) => pending.extend(parts.iter().rev().map(|part| (part, Int::ONE))),
                    Shape::Repeat(body, count) => pending.push((body, count.clone())),
                }
            }
        })
    }

    /// Streams the characters in constant memory. Unlike `chunks`, it gives many copies of a short body at once.
    /// `visit` is also told whether the block is the one before again, so that it need not convert it twice.
    pub fn try_for_each_block<E>(
        &self,
        mut visit: impl FnMut(&[u32], bool) -> Result<(), E>,
    ) -> Result<(), E> {
        if let Some(chars) = self.as_flat() {
            return chars.chunks(BLOCK).try_for_each(|block| visit(block, false));
        }
        let mut pending = vec![(self, Int::ONE)];
        while let Some((rope, mut times)) = pending.pop() {
            if let Some(chars) = rope.to_vec(BLOCK) {
                let fit = BLOCK / chars.len().max(1);
                let copies = times.to_usize().map_or(fit, |times| times.min(fit));
                let (block, mut is_again) = (chars.repeat(copies), false);
                while times.is_positive() {
                    let now = times.to_usize().map_or(copies, |times| times.min(copies));
                    visit(
                        &block[..now * chars.len()],
                        std::mem::replace(&mut is_again, true) && now == copies,
                    )?;
                    times -= Int::from(now);
                }
                continue;
            }
            if times > 1 {
                pending.push((rope, &times - 1));
            }
            match rope.shape() {
                Shape::Flat(chars) => chars.chunks(BLOCK).try_for_each(|block| visit(block, false))?,
                Shape::Concat(parts) => pending.extend(parts.iter().rev().map(|part| (part, Int::ONE))),
                Shape::Repeat(body, count) => pending.push((body, count.clone())),
            }
        }
        Ok(())
    }
}

impl Drop for Rope {
    fn drop(&mut self) {
        let mut orphans: Vec<Self> = Vec::new();
        let mut next = self.0.take();
        loop {
            match next.and_then(Arc::into_inner) {
                Some((_, Node::Concat(parts))) => orphans.extend(parts),
                Some((_, Node::Repeat(body, _))) => orphans.push(body),
                _ => {}
            }
            let Some(mut orphan) = orphans.pop() else { return };
            next = orphan.0.take();
        }
    }
}

impl From<Word> for Rope {
    fn from(word: Word) -> Self {
        let len = word.len();
        Self::shared(word, 0..len)
    }
}

impl From<Vec<u32>> for Rope {
    fn from(chars: Vec<u32>) -> Self {
        Word::from(chars).into()
    }
}

impl From<&[u32]> for Rope {
    fn from(chars: &[u32]) -> Self {
        Word::from(chars).into()
    }
}

impl From<&str> for Rope {
    fn from(text: &str) -> Self {
        crate::chars(text).into()
    }
}
