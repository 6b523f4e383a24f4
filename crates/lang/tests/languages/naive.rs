//! Random expressions, and what they mean by the definitions.

use base::{Int, MAX_CHAR, Rope};
use fastrand::Rng;
use ropewalk_lang::{CharSet, Languages, Regex};

pub const A: u32 = 'a' as u32;
pub const B: u32 = 'b' as u32;
/// Stands for every character that no expression names.
pub const OTHER: u32 = 'c' as u32;
pub const MARKER: u32 = MAX_CHAR + 1;

#[derive(Clone, Debug)]
pub enum Expr {
    Chars(Vec<(u32, u32)>),
    Word(Vec<u32>),
    Concat(Box<Expr>, Box<Expr>),
    Union(Box<Expr>, Box<Expr>),
    Inter(Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    Loop(Box<Expr>, usize, Option<usize>),
    Automaton(Vec<(bool, Vec<(u32, usize)>)>),
}

/// What random expressions may hold.
#[derive(Clone, Copy)]
pub struct Style {
    pub markers: bool,
    /// Some loops count up to about this.
    pub count: usize,
}

pub const SMALL: Style = Style { markers: false, count: 3 };

impl Expr {
    pub fn random(rng: &mut Rng, depth: usize, style: Style) -> Self {
        let any = || Self::Chars(vec![(0, MAX_CHAR)]);
        let kind = if depth == 0 { rng.usize(..8) } else { rng.usize(6..24) };
        let mut forked = rng.fork();
        let mut operand = || Box::new(Self::random(&mut forked, depth - 1, style));
        match kind {
            0 => Self::Chars(vec![(A, A)]),
            1 => Self::Chars(vec![(B, B)]),
            2 if style.markers => Self::Chars(vec![(A, A), (MARKER, MARKER)]),
            2 => Self::Chars(vec![(A, B)]),
            3 => any(),
            4 => Self::Loop(Box::new(any()), 0, None),
            5 | 6 => Self::Word((0..rng.usize(..4)).map(|_| rng.u32(A..=B)).collect()),
            7 if depth > 0 => Self::Chars(vec![(0, A), (OTHER, MAX_CHAR)]),
            7 => {
                let mut state =
                    |_| (rng.bool(), (0..rng.usize(..4)).map(|_| (rng.u32(A..=B), rng.usize(..3))).collect());
                Self::Automaton((0..3).map(&mut state).collect())
            }
            8 if depth == 1 => {
                let mut word =
                    || Box::new(Self::Word((0..rng.usize(1..5)).map(|_| rng.u32(A..=B)).collect()));
                (0..15).fold(Self::Word(Vec::new()), |list, _| Self::Union(list.into(), word()))
            }
            8..=12 => Self::Concat(operand(), operand()),
            13..=15 => Self::Union(operand(), operand()),
            16 | 17 => Self::Inter(operand(), operand()),
            18 | 19 => Self::Not(operand()),
            _ => {
                let body = operand();
                let lo = [0, 1, rng.usize(..=style.count)][rng.usize(..3)];
                Self::Loop(body, lo, [None, Some(lo), Some(lo + rng.usize(..=style.count))][rng.usize(..3)])
            }
        }
    }

    pub fn build(&self, store: &mut Languages) -> Regex {
        let mut both = |a: &Self, b: &Self| [a.build(store), b.build(store)];
        match self {
            Self::Chars(ranges) => store.chars(CharSet::from_ranges(ranges.iter().copied())),
            Self::Word(word) => store.word(word),
            Self::Concat(a, b) => {
                let operands = both(a, b);
                store.concat_all(&operands)
            }
            Self::Union(a, b) => {
                let operands = both(a, b);
                store.union(&operands)
            }
            Self::Inter(a, b) => {
                let operands = both(a, b);
                store.inter(&operands)
            }
            Self::Not(inner) => {
                let inner = inner.build(store);
                store.complement(inner)
            }
            Self::Loop(body, lo, hi) => {
                let body = body.build(store);
                store.repeat(body, Int::from(*lo), hi.map(Int::from))
            }
            Self::Automaton(states) => {
                let edges =
                    |edges: &[(u32, usize)]| edges.iter().map(|&(c, to)| (CharSet::single(c), to)).collect();
                store.automaton(states.iter().map(|state| (state.0, edges(&state.1))).collect(), 0)
            }
        }
    }

    /// The word has fewer than 128 characters.
    pub fn accepts(&self, word: &[u32]) -> bool {
        self.spans(word)[0] >> word.len() & 1 == 1
    }

    /// For each start in `word`, the ends of the matches as bits.
    fn spans(&self, word: &[u32]) -> Vec<u128> {
        let each = |ends: &dyn Fn(usize) -> u128| (0..=word.len()).map(ends).collect::<Vec<_>>();
        let then = |starts: u128, spans: &[u128]| {
            (0..spans.len()).filter(|at| starts >> at & 1 == 1).fold(0, |ends, at| ends | spans[at])
        };
        let pair = |a: &Self, b: &Self, join: &dyn Fn(u128, &[u128], usize) -> u128| {
            let (a, b) = (a.spans(word), b.spans(word));
            each(&|at| join(a[at], &b, at))
        };
        match self {
            Self::Chars(ranges) => each(&|at| {
                let holds =
                    word.get(at).is_some_and(|c| ranges.iter().any(|(lo, hi)| (lo..=hi).contains(&c)));
                if holds { 2 << at } else { 0 }
            }),
            Self::Word(own) => {
                each(&|at| if word[at..].starts_with(own) { 1 << (at + own.len()) } else { 0 })
            }
            Self::Concat(a, b) => pair(a, b, &|a, b, _| then(a, b)),
            Self::Union(a, b) => pair(a, b, &|a, b, at| a | b[at]),
            Self::Inter(a, b) => pair(a, b, &|a, b, at| a & b[at]),
            Self::Not(inner) => {
                let inner = inner.spans(word);
                let clean = |at: usize| word[at..].iter().take_while(|&&c| c <= MAX_CHAR).count();
                each(&|at| (at..=at + clean(at)).fold(0, |ends, end| ends | 1 << end) & !inner[at])
            }
            Self::Loop(body, lo, hi) => {
                let body = body.spans(word);
                each(&|at| {
                    let mut ends = (0..*lo).fold(1 << at, |ends, _| then(ends, &body));
                    (*lo..hi.unwrap_or(lo + word.len())).for_each(|_| ends |= then(ends, &body));
                    ends
                })
            }
            Self::Automaton(states) => each(&|at| {
                let (mut current, mut ends) = (vec![0], 0);
                for end in at..=word.len() {
                    ends |= u128::from(current.iter().any(|&state| states[state].0)) << end;
                    let leads = |to| {
                        current
                            .iter()
                            .any(|&from| word.get(end).is_some_and(|&c| states[from].1.contains(&(c, to))))
                    };
                    current = (0..states.len()).filter(|&to| leads(to)).collect();
                }
                ends
            }),
        }
    }
}

/// Every word over `letters` up to a length, shortest first.
pub fn words(letters: &[u32], longest: usize) -> Vec<Vec<u32>> {
    let mut words = vec![Vec::new()];
    let mut next = 0;
    while words[next].len() < longest {
        let word = words[next].clone();
        words.extend(letters.iter().map(|&c| [&word[..], &[c]].concat()));
        next += 1;
    }
    words
}

pub fn spelled(rope: &Rope) -> Vec<u32> {
    rope.to_vec(1 << 20).expect("a word of moderate length")
}

/// Seeds for a test. `ROPEWALK_TEST_SCALE` multiplies their number.
pub fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    let scale = std::env::var("ROPEWALK_TEST_SCALE").ok().and_then(|scale| scale.parse().ok()).unwrap_or(1);
    (0..count * scale).map(|seed| (seed, Rng::with_seed(seed)))
}
