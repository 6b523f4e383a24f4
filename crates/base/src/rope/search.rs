//! Finding one rope in another.
//!
//! A pattern that is short enough to write out drives a Knuth-Morris-Pratt automaton over the text. Any
//! other is found by recompression.

use super::Rope;
use super::recompress::recompress;
use crate::{Budget, Int, Stop};

/// Up to this length, trying every position of a leaf beats building an automaton.
const NAIVE_PATTERN: usize = 8;
/// A pattern of this length is written out however short the descriptions are.
const SHORT_PATTERN: usize = 512;
const CHARS_PER_TICK: usize = 8;

/// The automaton of a word that is not empty. A state is the length of the prefix that has just been read.
pub struct Needle {
    chars: Vec<u32>,
    /// The longest proper border of each prefix, by its length.
    borders: Vec<usize>,
}

impl Needle {
    /// `None` if the pattern is far longer than its own description and that of `text`.
    pub fn for_search(pattern: &Rope, text: &Rope, budget: &Budget) -> Result<Option<Self>, Stop> {
        let written =
            pattern.to_vec(SHORT_PATTERN).or_else(|| pattern.to_vec(2 * (pattern.size() + text.size())));
        let Some(chars) = written else { return Ok(None) };
        budget.charge(1 + chars.len() / CHARS_PER_TICK)?;
        let mut needle = Self { borders: vec![0; chars.len() + 1], chars };
        for len in 1..needle.chars.len() {
            needle.borders[len + 1] = needle.step(needle.borders[len], needle.chars[len]);
        }
        Ok(Some(needle))
    }

    pub fn chars(&self) -> &[u32] {
        &self.chars
    }

    /// The state after `c`. `state` is short of a full match.
    #[inline]
    pub fn step(&self, mut state: usize, c: u32) -> usize {
        while state > 0 && self.chars[state] != c {
            state = self.borders[state];
        }
        state + usize::from(self.chars[state] == c)
    }

    fn find(&self, text: &Rope, budget: &Budget) -> Result<Option<Int>, Stop> {
        let (state, read) = text.transduce(0, budget, |mut state, leaf, chars| {
            for (index, &c) in chars.iter().enumerate() {
                state = self.step(state, c);
                if state == self.chars.len() {
                    return Ok((None, leaf.slice(&Int::ZERO, &(index + 1).into())));
                }
            }
            Ok((Some(state), leaf.clone()))
        })?;
        Ok(state.is_none().then(|| read.len() - Int::from(self.chars.len())))
    }
}

impl Rope {
    /// The first index from `from` on at which `pattern` occurs. `None` also if `from` is out of range.
    pub fn find(&self, pattern: &Self, from: &Int, budget: &Budget) -> Result<Option<Int>, Stop> {
        let room = self.len() - from;
        if from.is_negative() || room < pattern.len() {
            return Ok(None);
        }
        if pattern.is_empty() {
            return Ok(Some(from.clone()));
        }
        if let (Some(text), Some(word), Some(start)) = (self.as_flat(), pattern.as_flat(), from.to_usize())
            && word.len() <= NAIVE_PATTERN
        {
            let found = text[start..].windows(word.len()).position(|window| window.iter().eq(word));
            budget.charge(1 + found.unwrap_or(text.len() - start) / CHARS_PER_TICK)?;
            return Ok(found.map(|offset| (start + offset).into()));
        }
        let text = self.slice(from, &room);
        let by_automaton = match Needle::for_search(pattern, &text, budget)? {
            Some(needle) => budget.turn(u64::MAX, || needle.find(&text, budget))?,
            None => None,
        };
        let found = match by_automaton {
            Some(found) => found,
            None => recompress(&text, pattern, budget)?.first_occurrence(budget)?,
        };
        Ok(found.map(|offset| offset + from))
    }

    /// The last index at which `pattern` occurs.
    pub fn rfind(&self, pattern: &Self, budget: &Budget) -> Result<Option<Int>, Stop> {
        budget.charge((self.size() + pattern.size()) / CHARS_PER_TICK)?;
        let from_end = self.reversed().find(&pattern.reversed(), &Int::ZERO, budget)?;
        Ok(from_end.map(|offset| self.len() - pattern.len() - offset))
    }
}
