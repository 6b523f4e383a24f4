//! Ropes made from other ropes: slices, reversal and mapping. Each keeps repetitions and sharing.

use super::cursor::Cursor;
use super::{Node, Rope, Shape};
use crate::{Int, Map};

/// A piece of a slice that is still to be written.
enum Piece<'a> {
    Whole(Rope),
    Between(&'a Rope, Int, Int),
}

impl Rope {
    /// The character at `index`, if that is in range.
    pub fn at(&self, index: &Int) -> Option<u32> {
        match self.as_flat() {
            Some(chars) => chars.get(index.to_usize()?).copied(),
            None => (!index.is_negative() && *index < self.len()).then(|| Cursor::new(self).seek(index)[0]),
        }
    }

    /// The `len` characters from `start`, which must all be in range.
    pub fn slice(&self, start: &Int, len: &Int) -> Self {
        debug_assert!(!start.is_negative() && !len.is_negative() && start + len <= self.len());
        if let Some(leaf) = self.slice_of_leaf(start, &(start + len)) {
            return leaf;
        }
        let mut out = Vec::new();
        let mut pending = vec![Piece::Between(self, start.clone(), start + len)];
        while let Some(piece) = pending.pop() {
            match piece {
                Piece::Whole(rope) => out.push(rope),
                Piece::Between(_, from, to) if from == to => {}
                Piece::Between(rope, from, to) if from.is_zero() && to == rope.len() => {
                    out.push(rope.clone())
                }
                Piece::Between(rope, from, to) => {
                    let mark = pending.len();
                    rope.split(from, to, &mut pending);
                    pending[mark..].reverse();
                }
            }
        }
        Self::concat(out)
    }

    fn slice_of_leaf(&self, from: &Int, to: &Int) -> Option<Self> {
        let Node::Flat(word, range) = &self.0.as_ref()?.1 else { return None };
        Some(Self::shared(word.clone(), range.start + from.to_usize()?..range.start + to.to_usize()?))
    }

    /// Appends, in order, the pieces of the children that `from..to` covers.
    fn split<'a>(&'a self, from: Int, to: Int, pieces: &mut Vec<Piece<'a>>) {
        match self.shape() {
            Shape::Flat(_) => pieces.extend(self.slice_of_leaf(&from, &to).map(Piece::Whole)),
            Shape::Concat(parts) => {
                let mut start = Int::ZERO;
                for part in parts {
                    let end = &start + part.len();
                    if end > from {
                        let (low, high) = ((&from).max(&start) - &start, (&to).min(&end) - &start);
                        pieces.push(Piece::Between(part, low, high));
                    }
                    if end >= to {
                        break;
                    }
                    start = end;
                }
            }
            Shape::Repeat(body, _) => {
                let period = body.len();
                let copies = to.div_euclid(&period) - from.div_euclid(&period);
                let (low, high) = (from.rem_euclid(&period), to.rem_euclid(&period));
                if copies.is_zero() {
                    pieces.push(Piece::Between(body, low, high));
                } else {
                    pieces.push(Piece::Between(body, low, period));
                    pieces.push(Piece::Whole(body.repeat(&(copies - 1))));
                    pieces.push(Piece::Between(body, Int::ZERO, high));
                }
            }
        }
    }

    /// Computes a value for each distinct node from the values of its children, and returns the root's.
    pub fn fold<T: Clone>(&self, mut combine: impl FnMut(Shape<'_>, Vec<T>) -> T) -> T {
        if self.as_flat().is_some() {
            return combine(self.shape(), Vec::new());
        }
        let mut known: Map<usize, T> = Map::default();
        let mut values = Vec::new();
        let mut pending = vec![(self, false)];
        while let Some((rope, ready)) = pending.pop() {
            if ready {
                let children = values.split_off(values.len() - rope.children().len());
                let value = combine(rope.shape(), children);
                known.insert(rope.address(), value.clone());
                values.push(value);
            } else if let Some(value) = known.get(&rope.address()) {
                values.push(value.clone());
            } else {
                pending.push((rope, true));
                pending.extend(rope.children().iter().rev().map(|child| (child, false)));
            }
        }
        values.pop().expect("the root has a value")
    }

    /// The size of the description: the characters and the children of all distinct nodes.
    pub fn size(&self) -> usize {
        let mut size = 0;
        self.fold(|shape, children| {
            size += if let Shape::Flat(chars) = shape { chars.len() } else { children.len() };
        });
        size
    }

    pub fn reversed(&self) -> Self {
        self.fold(|shape, parts: Vec<Self>| match shape {
            Shape::Flat(chars) => chars.iter().rev().copied().collect::<super::Word>().into(),
            Shape::Concat(_) => Self::concat(parts.into_iter().rev()),
            Shape::Repeat(_, count) => parts[0].repeat(count),
        })
    }

    /// Replaces each character by its image.
    pub fn map(&self, image: impl Fn(u32) -> u32) -> Self {
        self.fold(|shape, parts: Vec<Self>| match shape {
            Shape::Flat(chars) => chars.iter().map(|&c| image(c)).collect::<super::Word>().into(),
            Shape::Concat(_) => Self::concat(parts),
            Shape::Repeat(_, count) => parts[0].repeat(count),
        })
    }
}
