//! The letters that recompression makes, and comparison and search over them.
//!
//! Invariants: a letter is made of earlier letters, characters come first, and equal substrings are parsed
//! alike but for a few runs at each level. Comparing by skipping equal letters is thus exact and quick.

use crate::{Budget, Int, Map, Stop};

crate::id!(pub Letter);

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Run {
    pub letter: Letter,
    pub count: Int,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Body {
    Char(u32),
    Pair(Letter, Letter),
    Power(Run),
}

/// A string as runs of letters, the first on top.
type Stack = Vec<Run>;

fn one(letter: Letter) -> Run {
    Run { letter, count: Int::ONE }
}

/// Removes `count` letters from the top run.
fn consume(stack: &mut Stack, count: &Int) {
    stack.pop_if(|top| {
        top.count -= count;
        top.count.is_zero()
    });
}

/// The parses of a text and a pattern.
#[derive(Default)]
pub struct Grammar {
    letters: Vec<(Body, Int)>,
    text: Stack,
    pattern: Stack,
    /// The pattern as runs that are in the parse of the text wherever the pattern occurs.
    pieces: Vec<Run>,
}

impl Grammar {
    pub fn add(&mut self, body: Body) -> Letter {
        let len = match &body {
            Body::Char(_) => Int::ONE,
            Body::Pair(a, b) => self.len(*a) + self.len(*b),
            Body::Power(run) => self.len(run.letter) * &run.count,
        };
        self.letters.push((body, len));
        Letter::new(self.letters.len() - 1)
    }

    pub fn count(&self) -> usize {
        self.letters.len()
    }

    pub fn set_roots(&mut self, text: Letter, pattern: Letter, pieces: Vec<Run>) {
        (self.text, self.pattern, self.pieces) = (vec![one(text)], vec![one(pattern)], pieces);
    }

    fn len(&self, letter: Letter) -> &Int {
        &self.letters[letter.index()].1
    }

    /// The first two children.
    fn children(&self, letter: Letter) -> Option<(Letter, Letter)> {
        match &self.letters[letter.index()].0 {
            Body::Char(_) => None,
            Body::Pair(a, b) => Some((*a, *b)),
            Body::Power(run) => Some((run.letter, run.letter)),
        }
    }

    /// Replaces `letter`, which is on top, by its children. False if it has none.
    fn expand(&self, stack: &mut Stack, letter: Letter) -> bool {
        consume(stack, &Int::ONE);
        match &self.letters[letter.index()].0 {
            Body::Char(_) => return false,
            Body::Pair(a, b) => stack.extend([one(*b), one(*a)]),
            Body::Power(run) => stack.push(run.clone()),
        }
        true
    }

    fn suffix(&self, letter: Letter, mut offset: Int) -> Stack {
        let mut stack = vec![one(letter)];
        while let Some(top) = stack.last().filter(|_| offset.is_positive()) {
            let (letter, whole) =
                (top.letter, offset.div_euclid(self.len(top.letter)).min(top.count.clone()));
            if whole.is_zero() {
                self.expand(&mut stack, letter);
            } else {
                offset -= &whole * self.len(letter);
                consume(&mut stack, &whole);
            }
        }
        stack
    }

    /// The length of the longest common prefix of `text` and the pattern.
    fn agreement(&self, mut text: Stack, budget: &Budget) -> Result<Int, Stop> {
        let (mut pattern, mut common) = (self.pattern.clone(), Int::ZERO);
        while let (Some(a), Some(b)) = (text.last(), pattern.last()) {
            budget.charge(2)?;
            let (later, in_text) = (a.letter.max(b.letter), a.letter > b.letter);
            if a.letter == b.letter {
                let count = (&a.count).min(&b.count).clone();
                common += &count * self.len(later);
                consume(&mut text, &count);
                consume(&mut pattern, &count);
            } else if !self.expand(if in_text { &mut text } else { &mut pattern }, later) {
                break;
            }
        }
        Ok(common)
    }

    pub fn common_prefix(&self, budget: &Budget) -> Result<Int, Stop> {
        self.agreement(self.text.clone(), budget)
    }

    /// The offsets at which the lowest letter around an occurrence can first cut the pattern, by the letter
    /// that follows: before a piece, or after the first letter of one.
    fn cuts(&self) -> Map<Letter, Vec<Int>> {
        let mut cuts: Map<Letter, Vec<Int>> = Map::default();
        let mut offset = Int::ZERO;
        for Run { letter, count } in &self.pieces {
            let offsets = cuts.entry(*letter).or_default();
            offsets.push(offset.clone());
            offsets.extend((*count > 1).then(|| &offset + self.len(*letter)));
            offset += self.len(*letter) * count;
        }
        cuts
    }

    /// Where the pattern first occurs in the text.
    pub fn first_occurrence(&self, budget: &Budget) -> Result<Option<Int>, Stop> {
        let (cuts, pattern) = (self.cuts(), self.pattern[0].letter);
        let (text, len) = (self.text[0].letter, self.len(pattern));
        let mut first: Map<Letter, Int> = Map::from_iter([(pattern, Int::ZERO)]);
        for letter in (0..=text.index()).map(Letter::new).filter(|&letter| self.len(letter) >= len) {
            let Some((left, right)) = self.children(letter) else { continue };
            let border = self.len(left);
            let mut found = first.get(&left).cloned().or_else(|| Some(border + first.get(&right)?));
            for following in std::iter::successors(Some(right), |&above| Some(self.children(above)?.0)) {
                budget.charge(1)?;
                for start in cuts.get(&following).into_iter().flatten().map(|cut| border - cut) {
                    if !start.is_negative()
                        && &start + len <= *self.len(letter)
                        && found.as_ref().is_none_or(|found| start < *found)
                        && self.agreement(self.suffix(letter, start.clone()), budget)? == *len
                    {
                        found = Some(start);
                    }
                }
            }
            first.extend(found.map(|found| (letter, found)));
        }
        Ok(first.remove(&text))
    }
}
