//! Running a deterministic transducer over a rope.
//!
//! A shared node is read once for each state in which it is entered, and a repetition only until its
//! states cycle, so the output has repetitions and sharing wherever the input has.

use std::hash::Hash;

use super::{Rope, Shape};
use crate::{Budget, Int, Map, Stop};

/// The work, in characters read, after which states that do not cycle are given up on. It bounds the memory.
const FREE_WORK: usize = 1 << 23;
/// Further work for each unit of the description.
const WORK_PER_SIZE: usize = 64;
/// What entering a node counts as, in characters.
const NODE_WORK: usize = 32;
const WORK_PER_TICK: usize = 4;

/// A node that is being read.
struct Frame<'a, S> {
    rope: &'a Rope,
    entry: S,
    /// What each child or copy has written so far.
    outputs: Vec<Rope>,
    /// In a repetition, the copy that was entered in each state.
    copies: Map<S, usize>,
}

impl<'a, S: Clone + Eq + Hash> Frame<'a, S> {
    /// The child to read next. A cycle is completed here, which moves `state` to the end of the node.
    fn next(&mut self, state: &mut S) -> Option<&'a Rope> {
        let done = self.outputs.len();
        let Shape::Repeat(body, count) = self.rope.shape() else { return self.rope.children().get(done) };
        let remaining = count - Int::from(done);
        if remaining.is_zero() {
            return None;
        }
        let first = *self.copies.entry(state.clone()).or_insert(done);
        if first == done {
            return Some(body);
        }
        let period = Int::from(done - first);
        let rest = remaining.rem_euclid(&period).to_usize().expect("it is below the period");
        let cycle = self.outputs.split_off(first);
        self.outputs.push(Rope::concat(cycle.clone()).repeat(&(remaining.div_euclid(&period) + 1)));
        self.outputs.extend_from_slice(&cycle[..rest]);
        let (last, _) =
            self.copies.iter().find(|entry| *entry.1 == first + rest).expect("each copy has a state");
        *state = last.clone();
        None
    }
}

impl Rope {
    /// The final state and the output. `read` takes a state and a leaf, both as a rope and as characters. It
    /// gives the next state, or `None` to halt, and what it writes.
    pub fn transduce<S: Clone + Eq + Hash>(
        &self,
        mut state: S,
        budget: &Budget,
        mut read: impl FnMut(S, &Self, &[u32]) -> Result<(Option<S>, Self), Stop>,
    ) -> Result<(Option<S>, Self), Stop> {
        if let Some(chars) = self.as_flat() {
            budget.charge(1 + chars.len() / WORK_PER_TICK)?;
            return read(state, self, chars);
        }
        let frame = |rope, entry| Frame { rope, entry, outputs: Vec::new(), copies: Map::default() };
        let mut known: Map<(usize, S), (S, Self)> = Map::default();
        let mut path = vec![frame(self, state.clone())];
        let (mut work, mut most_work) = (0, None);
        loop {
            let top = path.last_mut().expect("the root is on the path");
            let Some(child) = top.next(&mut state) else {
                let done = path.pop().expect("the root is on the path");
                let output = Self::concat(done.outputs);
                let Some(parent) = path.last_mut() else { return Ok((Some(state), output)) };
                known.insert((done.rope.address(), done.entry), (state.clone(), output.clone()));
                parent.outputs.push(output);
                continue;
            };
            let key = (child.address(), state.clone());
            let mut cost = NODE_WORK;
            if let Some((next, output)) = known.get(&key) {
                state = next.clone();
                top.outputs.push(output.clone());
            } else if let Some(chars) = child.as_flat() {
                cost += chars.len();
                let (next, output) = read(state, child, chars)?;
                top.outputs.push(output.clone());
                let Some(next) = next else {
                    return Ok((None, Self::concat(path.into_iter().flat_map(|frame| frame.outputs))));
                };
                known.insert(key, (next.clone(), output));
                state = next;
            } else {
                path.push(frame(child, state.clone()));
            }
            budget.charge(cost / WORK_PER_TICK)?;
            work += cost;
            if work > FREE_WORK
                && work - FREE_WORK > *most_work.get_or_insert_with(|| WORK_PER_SIZE * self.size())
            {
                return Err(Stop::Effort);
            }
        }
    }
}
