//! Words over characters, variables and powers of constant words.
//!
//! Invariant: the root of a power is primitive, so two powers commute only if their roots are equal.

use base::{Budget, Int, Map, Stop};

use crate::{Sum, Symbol, Unknown};

base::id! {
    /// An interned primitive word.
    pub(crate) Root
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Token {
    Char(u32),
    /// A string variable, named by its length.
    Var(Unknown),
    /// A root and its exponent.
    Power(Root, Unknown),
}

pub(crate) type Word = Vec<Token>;

/// Copying or scanning this many tokens takes about one tick.
pub(crate) const TOKENS_PER_TICK: usize = 8;

impl Token {
    pub(crate) fn char(self) -> Option<u32> {
        if let Self::Char(c) = self { Some(c) } else { None }
    }

    pub(crate) fn unknown(self) -> Option<Unknown> {
        match self {
            Self::Char(_) => None,
            Self::Var(unknown) | Self::Power(_, unknown) => Some(unknown),
        }
    }

    pub(crate) fn root(self) -> Option<Root> {
        if let Self::Power(root, _) = self { Some(root) } else { None }
    }
}

pub(crate) fn word_of(symbols: &[Symbol]) -> Word {
    let token = |symbol: &Symbol| match *symbol {
        Symbol::Char(c) => Token::Char(c),
        Symbol::Var(number) => Token::Var(Unknown::natural(number)),
    };
    symbols.iter().map(token).collect()
}

/// The start of a word that is certain to be a prefix of `root` repeated for ever.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    /// The powers of the root that come first.
    pub(crate) powers: usize,
    /// The characters after them.
    pub(crate) chars: usize,
    /// Whether the repetition is certain to stop there.
    pub(crate) is_closed: bool,
}

impl Run {
    pub(crate) fn end(self) -> usize {
        self.powers + self.chars
    }
}

#[derive(Default)]
pub(crate) struct Roots {
    words: Vec<Vec<u32>>,
    ids: Map<Vec<u32>, Root>,
}

impl Roots {
    pub(crate) fn chars(&self, root: Root) -> &[u32] {
        &self.words[root.index()]
    }

    /// The shortest word of which the non-empty `chars` is a power.
    pub(crate) fn primitive(&mut self, chars: &[u32]) -> Root {
        let repeats = |&period: &usize| {
            chars.len().is_multiple_of(period) && chars[period..] == chars[..chars.len() - period]
        };
        let period = (1..chars.len()).find(repeats).unwrap_or(chars.len());
        self.intern(chars[..period].to_vec())
    }

    fn intern(&mut self, chars: Vec<u32>) -> Root {
        *self.ids.entry(chars).or_insert_with_key(|chars| {
            self.words.push(chars.clone());
            Root::new(self.words.len() - 1)
        })
    }

    /// The root with its first `by` characters moved to its end.
    pub(crate) fn rotated(&mut self, root: Root, by: usize) -> Root {
        let by = by % self.chars(root).len();
        if by == 0 {
            return root;
        }
        let mut chars = self.chars(root).to_vec();
        chars.rotate_left(by);
        self.intern(chars)
    }

    /// The first `count` characters of the root repeated for ever.
    pub(crate) fn unrolled(&self, root: Root, count: usize) -> impl Iterator<Item = Token> {
        self.chars(root).iter().cycle().take(count).map(|&c| Token::Char(c))
    }

    pub(crate) fn length(&self, word: &[Token]) -> Sum {
        let (mut sum, mut chars) = (Sum::default(), 0usize);
        for &token in word {
            match token {
                Token::Char(_) => chars += 1,
                Token::Var(length) => sum.add_term(length, Int::ONE),
                Token::Power(root, exponent) => sum.add_term(exponent, self.chars(root).len().into()),
            }
        }
        sum.constant = chars.into();
        sum
    }

    pub(crate) fn run(&self, word: &[Token], root: Root) -> Run {
        let powers = word.iter().take_while(|token| token.root() == Some(root)).count();
        let chars =
            word[powers..].iter().zip(self.unrolled(root, usize::MAX)).take_while(|(a, b)| *a == b).count();
        Run { powers, chars, is_closed: word.get(powers + chars).is_none_or(|token| token.char().is_some()) }
    }

    /// Reads the word from its other end, and brings it to normal form.
    pub(crate) fn mirror(&mut self, word: &mut Word, budget: &Budget) -> Result<(), Stop> {
        word.reverse();
        for token in word.iter_mut() {
            if let Token::Power(root, _) = token
                && self.chars(*root).len() > 1
            {
                budget.charge(2 + self.chars(*root).len() / TOKENS_PER_TICK)?;
                *root = self.intern(self.chars(*root).iter().rev().copied().collect());
            }
        }
        self.normalize(word, budget)
    }

    /// Moves each power as far left as it goes, by `c·(uc)ⁿ = (cu)ⁿ·c`, and sorts the powers that commute.
    fn normalize(&mut self, word: &mut Word, budget: &Budget) -> Result<(), Stop> {
        budget.charge(1 + word.len() / TOKENS_PER_TICK)?;
        for at in 0..word.len() {
            let Token::Power(root, exponent) = word[at] else { continue };
            let backwards = self.chars(root).iter().rev().cycle();
            let passed =
                word[..at].iter().rev().zip(backwards).take_while(|(a, b)| a.char() == Some(**b)).count();
            let period = self.chars(root).len();
            let root = self.rotated(root, period - passed % period);
            let power = Token::Power(root, exponent);
            let is_later = |token: &&Token| token.root() == Some(root) && **token > power;
            let moved = passed + word[..at - passed].iter().rev().take_while(is_later).count();
            budget.charge(1 + (moved + period) / TOKENS_PER_TICK)?;
            word[at] = power;
            word[at - moved..=at].rotate_right(1);
        }
        Ok(())
    }
}
