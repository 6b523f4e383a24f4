//! The strings that `str.replace_all` takes into a language, for a literal replacement. The pattern is a literal,
//! or for `str.replace_re_all` a class of characters.
//!
//! The replacement reads from the left, and holds back the longest start of the pattern that it has just read. A state
//! is the number of characters held back, and the derivative of the language by all that has been written.

use std::collections::BTreeSet;

use base::Word;

use super::{Edge, Exhausted, Fun, Store, Term};

/// The deepest nest of preimages, as their edges are found by recursion.
const DEEPEST_PREIMAGE: u32 = 128;

impl Store {
    /// The words `w` for which `language` has the replacement in the first `held` characters of the pattern and `w`.
    pub fn preimage(&mut self, held: usize, [language, pattern, with]: [Term; 3]) -> Option<Term> {
        self.as_word(with)?;
        let codes = match self.as_word(pattern) {
            Some(codes) => Some(codes.clone()).filter(|codes| held < codes.len())?,
            None => (held == 0 && self.is_class(pattern)).then(Word::default)?,
        };
        let nesting =
            1 + self.constants.get(&language)?.1.max(self.constants.get(&pattern).map_or(0, |it| it.1));
        (nesting <= DEEPEST_PREIMAGE).then_some(())?;
        let rest = self.after(language, &codes[..held]).ok()?;
        if language == Term::NONE || language == Term::ALL {
            return Some(language);
        }
        let preimage = self.intern(Fun::Preimage(held), term::Sort::RegLan, &[language, pattern, with]);
        self.constants.insert(preimage, (self.nullable(rest)?, nesting));
        Some(preimage)
    }

    /// Whether a term is a language that plainly has only words of one character.
    fn is_class(&mut self, pattern: Term) -> bool {
        self.nullable(pattern) == Some(false)
            && self.edges(pattern).is_ok_and(|edges| edges.iter().all(|edge| edge.target == Term::EPSILON))
    }

    /// The derivative of a constant language by a word.
    pub fn after(&mut self, language: Term, codes: &[u32]) -> Result<Term, Exhausted> {
        codes.iter().try_fold(language, |state, code| {
            let edges = self.edges(state)?;
            self.charge(1 + edges.len() / 4)?;
            let covering = edges.iter().filter(|edge| (edge.low..=edge.high).contains(code));
            Ok(self.union(&Vec::from_iter(covering.map(|edge| edge.target))))
        })
    }

    pub(super) fn preimage_edges(&mut self, held: usize, args: [Term; 3]) -> Result<Vec<Edge>, Exhausted> {
        let [language, pattern, with] = args;
        let written = self.as_word(with).cloned().ok_or(Exhausted)?;
        let state = |store: &mut Self, held, language| {
            store.preimage(held, [language, pattern, with]).ok_or(Exhausted)
        };
        // The characters that are not simply written, each with what is then held back and what is written.
        let (codes, mut special) = (self.as_word(pattern).cloned().unwrap_or_default(), Vec::new());
        if codes.is_empty() {
            special.extend(self.edges(pattern)?.iter().map(|edge| (edge.low, edge.high, 0, &*written)));
        }
        for &code in BTreeSet::from_iter(codes.iter().take(held + 1)) {
            self.charge(held * (1 + held / 16))?;
            let read = [&codes[..held], &[code]].concat();
            // Where no start of the pattern is left, the character is like any other.
            match (0..=held).find(|&skipped| codes.starts_with(&read[skipped..])) {
                Some(0) if read.len() == codes.len() => special.push((code, code, 0, &*written)),
                Some(skipped) => special.push((code, code, read.len() - skipped, &codes[..skipped])),
                None => {}
            }
        }
        let mut edges = Vec::new();
        for &(low, high, held, output) in &special {
            let rest = self.after(language, output)?;
            edges.push(Edge { target: state(self, held, rest)?, low, high });
        }
        // Any other character is written, after those that were held back.
        let flushed = self.after(language, &codes[..held])?;
        for &Edge { target, mut low, high } in &*self.edges(flushed)? {
            self.charge(special.len())?;
            let (target, gaps) = (state(self, 0, target)?, special.iter().map(|it| (it.0, it.1)));
            for (first, last) in gaps.filter(|gap| gap.0 <= high).chain([(high + 1, high)]) {
                edges.extend((low < first).then(|| Edge { target, low, high: first - 1 }));
                low = low.max(last + 1);
            }
        }
        Ok(edges)
    }
}
