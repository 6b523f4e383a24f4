//! What can be read off an expression without deriving it: its factors, its word, its alphabet, its mirror.

use base::{Budget, MAX_CHAR, Stop};

use crate::boolean::Members;
use crate::derivative::NODE_TICKS;
use crate::regex::Node;
use crate::{CharSet, Languages, Regex};

/// `as_word` spells out no more, as a longer word is better left a loop.
const LONGEST_WORD: usize = 1 << 16;
/// Expressions with more factors are not taken apart to look for counters.
const MOST_FACTORS: usize = 4096;

impl Languages {
    /// The only word, if the expression spells one out and it is of moderate length.
    pub fn as_word(&self, r: Regex) -> Option<Vec<u32>> {
        self.facts(r).fixed_length()?.to_usize().filter(|&length| length <= LONGEST_WORD)?;
        let mut word = Vec::new();
        let mut pending = vec![r];
        while let Some(r) = pending.pop() {
            match self.node(r) {
                Node::EmptyWord => {}
                Node::Chars(set) => word.push(set.as_single()?),
                Node::Concat(a, b) => pending.extend([b, a]),
                Node::Loop(body, lo, _) => pending.extend(std::iter::repeat_n(body, lo.to_usize()?)),
                _ => return None,
            }
        }
        Some(word)
    }

    /// A superset of the characters in the words of `r`.
    pub fn alphabet(&self, r: Regex) -> CharSet {
        let known = |r: Regex| self.entries[r.index()].alphabet.get().map(|set| &**set);
        let mut stack = vec![r];
        while let Some(top) = stack.pop() {
            if known(top).is_some() {
                continue;
            }
            let operands =
                if let Node::Complement(_) = self.node(top) { Members::new() } else { self.operands(top) };
            if defer(&mut stack, top, operands.iter().copied().filter(|&r| known(r).is_none())) {
                continue;
            }
            let sets = operands.iter().filter_map(|&r| known(r));
            let everything = CharSet::range(0, if self.facts(top).marked { u32::MAX } else { MAX_CHAR });
            let set = match self.node(top) {
                Node::Chars(set) => set.clone(),
                Node::EmptyWord | Node::Concat(..) | Node::Union(_) | Node::Loop(..) => {
                    CharSet::from_ranges(sets.flat_map(|set| set.ranges()).copied())
                }
                _ => sets.fold(everything, |common, set| common.intersect(set)),
            };
            self.entries[top.index()].alphabet.get_or_init(|| set.into());
        }
        known(r).cloned().unwrap_or_default()
    }

    /// The words of `r`, each read backwards.
    pub fn reverse(&mut self, r: Regex) -> Regex {
        self.reverse_within(r, &Budget::unlimited()).expect("nothing ends an unlimited budget")
    }

    pub(crate) fn reverse_within(&mut self, r: Regex, budget: &Budget) -> Result<Regex, Stop> {
        let mut stack = vec![r];
        while let Some(top) = stack.pop() {
            if self.reversals.contains_key(&top) {
                continue;
            }
            let mut operands =
                if let Node::Concat(..) = self.node(top) { self.spine(top) } else { self.operands(top) };
            if defer(&mut stack, top, operands.iter().copied().filter(|r| !self.reversals.contains_key(r))) {
                continue;
            }
            budget.charge(operands.len() * 2 * NODE_TICKS)?;
            operands.iter_mut().for_each(|operand| *operand = self.reversals[operand]);
            let reversed = match self.node(top).clone() {
                Node::Chars(_) | Node::EmptyWord => top,
                Node::Concat(..) => operands.iter().fold(Regex::EMPTY_WORD, |rest, &r| self.concat(r, rest)),
                Node::Union(_) => self.union(&operands),
                Node::Inter(_) => self.inter(&operands),
                Node::Complement(_) => self.complement(operands[0]),
                Node::Loop(_, lo, hi) => self.repeat(operands[0], lo, hi),
                Node::State(_) => self.reverse_automaton(top, budget)?,
                Node::Product(_) => unreachable!("products are only ever read forwards"),
            };
            self.reversals.insert(top, reversed);
            self.reversals.entry(reversed).or_insert(top);
        }
        Ok(self.reversals[&r])
    }

    pub(crate) fn operands(&self, r: Regex) -> Members {
        match self.node(r) {
            &Node::Concat(a, b) => Members::from_slice(&[a, b]),
            Node::Union(members) | Node::Inter(members) => Members::from_slice(members),
            &Node::Complement(inner) | &Node::Loop(inner, ..) => Members::from_slice(&[inner]),
            _ => Members::new(),
        }
    }

    /// The factors down the right side of a concatenation, which may be concatenations themselves.
    pub(crate) fn spine(&self, mut r: Regex) -> Members {
        let mut factors = Members::new();
        while r != Regex::EMPTY_WORD {
            let (head, tail) = self.split_head(r);
            factors.push(head);
            r = tail;
        }
        factors
    }

    /// All the factors of `r`, however they are nested, unless there are too many.
    pub(crate) fn factors(&self, r: Regex) -> Option<Vec<Regex>> {
        let mut factors = Vec::new();
        let mut pending = vec![r];
        while let Some(r) = pending.pop() {
            match *self.node(r) {
                _ if factors.len() + pending.len() > MOST_FACTORS => return None,
                Node::Concat(a, b) => pending.extend([b, a]),
                _ => factors.push(r),
            }
        }
        Some(factors)
    }
}

/// One step of a traversal without recursion: if anything is `missing`, `top` goes back on the stack under it.
pub(crate) fn defer(stack: &mut Vec<Regex>, top: Regex, missing: impl IntoIterator<Item = Regex>) -> bool {
    let mut missing = missing.into_iter().peekable();
    let waits = missing.peek().is_some();
    if waits {
        stack.push(top);
        stack.extend(missing);
    }
    waits
}
