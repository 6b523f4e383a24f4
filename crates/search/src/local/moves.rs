//! Random small changes to one value, from the words that the query mentions.

use base::{Int, Rope, Word};
use fastrand::Rng;
use term::Value;

/// An integer moves by at most this much, or to a number below it.
const SMALL: i64 = 8;

pub struct Moves {
    words: Vec<Word>,
    rng: Rng,
}

impl Moves {
    pub fn new(mut words: Vec<Word>) -> Self {
        words.push([u32::from('a')].into());
        Self { words, rng: Rng::with_seed(0) }
    }

    /// A number below `count`.
    pub fn pick(&mut self, count: usize) -> usize {
        self.rng.u32(..count as u32) as usize
    }

    pub fn change(&mut self, value: &Value) -> Value {
        match value {
            Value::Bool(truth) => Value::Bool(!truth),
            Value::Int(n) => Value::Int(match self.pick(4) {
                0 => Int::ZERO,
                1 => self.rng.i64(0..SMALL).into(),
                _ => n + self.rng.i64(-SMALL..=SMALL),
            }),
            Value::Str(text) => Value::Str(self.edit(text)),
            _ => value.clone(),
        }
    }

    /// Replaces a stretch of `text`, which may be empty or all of it, by a word, one of its letters, or nothing.
    fn edit(&mut self, text: &Rope) -> Rope {
        let chosen = self.pick(self.words.len());
        let word = self.words[chosen].clone();
        let (letter, len) = (self.pick(word.len()), text.len());
        let (letter, word) = (Rope::from(&word[letter..=letter]), Rope::from(word));
        let at = Int::from(self.pick(len.to_u32().map_or(u32::MAX, |len| len.saturating_add(1)) as usize));
        let (removed, added) = match self.pick(8) {
            0 => return word,
            1 | 2 => (Int::ZERO, word),
            3 => (word.len(), word),
            4 => (Int::ZERO, letter),
            5 | 6 => (Int::ONE, letter),
            _ => (Int::from(1 + self.pick(2)), Rope::EMPTY),
        };
        let end = (&at + removed).min(len.clone());
        Rope::concat([text.slice(&Int::ZERO, &at), added, text.slice(&end, &(len - &end))])
    }
}
