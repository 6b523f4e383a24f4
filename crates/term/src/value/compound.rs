//! The one representation of values that hold others, with its order and its drop, neither of which recurses.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use base::{Rope, Set};
use rustc_hash::FxHasher;

use super::{Array, Data, Sequence, Value, hash_rope, order_of_ropes};
use crate::SortId;

pub struct Node {
    pub sort: SortId,
    /// The constructor of a datatype.
    pub tag: u32,
    /// The items of a sequence, as indices into `parts`.
    pub codes: Rope,
    pub parts: Vec<Value>,
    /// Of all the above but the sort.
    pub hash: u64,
}

impl Node {
    pub fn new(sort: SortId, tag: u32, codes: Rope, parts: Vec<Value>) -> Arc<Self> {
        let mut hasher = FxHasher::default();
        (tag, &parts).hash(&mut hasher);
        hash_rope(&codes, &mut hasher);
        Arc::new(Self { sort, tag, codes, parts, hash: hasher.finish() })
    }

    pub fn outer_order(&self, other: &Self) -> Ordering {
        let key = |node: &Self| (node.tag, node.parts.len(), node.hash, node.sort.to_bits());
        key(self).cmp(&key(other)).then_with(|| order_of_ropes(&self.codes, &other.codes))
    }

    /// For two nodes whose outer order is equal. A pair of shared parts is compared once.
    pub fn order_of_parts(&self, other: &Self) -> Ordering {
        let (mut pending, mut seen, mut next) = (Vec::new(), Set::default(), Some((self, other)));
        while let Some((a, b)) = next {
            for (a, b) in a.parts.iter().zip(&b.parts).filter(|_| !std::ptr::eq(a, b)) {
                let order = a.outer_order(b);
                if order.is_ne() {
                    return order;
                }
                let inner = a.compound().zip(b.compound()).filter(|(a, _)| !a.parts.is_empty());
                pending.extend(
                    inner.filter(|&(a, b)| seen.insert((std::ptr::from_ref(a), std::ptr::from_ref(b)))),
                );
            }
            next = pending.pop();
        }
        Ordering::Equal
    }
}

impl Drop for Node {
    fn drop(&mut self) {
        let mut pending = std::mem::take(&mut self.parts);
        while let Some(part) = pending.pop() {
            if let Value::Data(Data(node)) | Value::Array(Array(node)) | Value::Seq(Sequence(node)) = part
                && let Some(mut node) = Arc::into_inner(node)
            {
                pending.append(&mut node.parts);
            }
        }
    }
}

/// Only the top of the value, as the rest may be very deep.
impl fmt::Debug for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = self.parts.iter().map(|part| {
            fmt::from_fn(move |f| match part.compound() {
                Some(node) => write!(f, "#{}(..)", node.tag),
                None => part.fmt(f),
            })
        });
        write!(f, "{} #{} ", self.sort.sort(), self.tag)?;
        f.debug_list().entries(parts).finish()
    }
}
