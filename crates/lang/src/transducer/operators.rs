//! The SMT-LIB string operators with constant arguments, as total transducers.

use base::{Budget, Stop};

use super::acceptor::{classes, sorted};
use super::{Moves, Out, Transducer, constant};
use crate::{CharSet, Languages, Regex};

const COPY: &[Out] = &[Out::Copy(0)];
const CASE_OFFSET: i32 = 'a' as i32 - 'A' as i32;

/// How far a replacing transducer has come.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Phase {
    Searching,
    /// Inside a match, with the derivatives of the pattern.
    Matching(Vec<Regex>),
    /// Past the only match to be replaced.
    Done,
}

impl Transducer {
    pub fn identity(budget: &Budget) -> Result<Self, Stop> {
        Self::surround(&[], &[], budget)
    }

    /// `x` to `prefix·x·suffix`.
    pub fn surround(prefix: &[u32], suffix: &[u32], budget: &Budget) -> Result<Self, Stop> {
        Self::explore(false, budget, |&started, moves| {
            if started {
                moves.read(CharSet::all(), COPY, true);
                moves.finish(suffix);
            } else {
                moves.skip(prefix, true);
            }
            Ok(())
        })
    }

    /// The characters from position `start` on, at most `count` of them if that is given.
    pub fn substr(start: usize, count: Option<usize>, budget: &Budget) -> Result<Self, Stop> {
        let end = start.saturating_add(count.unwrap_or(0));
        Self::explore(0, budget, |&position, moves| {
            let inside = position >= start && (position < end || count.is_none());
            moves.read(CharSet::all(), if inside { COPY } else { &[] }, end.min(position + 1));
            moves.finish(&[]);
            Ok(())
        })
    }

    pub fn to_lower(budget: &Budget) -> Result<Self, Stop> {
        Self::shift_range('A', 'Z', CASE_OFFSET, budget)
    }

    pub fn to_upper(budget: &Budget) -> Result<Self, Stop> {
        Self::shift_range('a', 'z', -CASE_OFFSET, budget)
    }

    fn shift_range(low: char, high: char, offset: i32, budget: &Budget) -> Result<Self, Stop> {
        let moved = CharSet::range(low.into(), high.into());
        Self::explore((), budget, |(), moves| {
            moves.read(moved.clone(), &[Out::Copy(offset)], ());
            moves.read(moved.complement(), COPY, ());
            moves.finish(&[]);
            Ok(())
        })
    }

    /// `str.replace_re`, or `str.replace_re_all` with `all`: the leftmost shortest match, which under
    /// `all` is not empty.
    ///
    /// At each position the transducer guesses whether a match starts. A guess of no leaves an obligation:
    /// a derivative of the pattern that must never accept.
    pub fn replace(
        languages: &mut Languages,
        pattern: Regex,
        with: &[u32],
        all: bool,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        if !all && languages.nullable(pattern) {
            return Self::surround(with, &[], budget);
        }
        let with = constant(with);
        let after_match = if all { Phase::Searching } else { Phase::Done };
        let start = (Phase::Searching, Vec::new());
        Self::explore(start, budget, |(phase, obligations), moves: &mut Moves<(Phase, Vec<Regex>)>| {
            let attempt = match phase {
                Phase::Searching => &[pattern][..],
                Phase::Matching(derivatives) => derivatives,
                Phase::Done => &[],
            };
            let mut edges = Vec::new();
            for (obliged, set) in [(false, attempt), (true, obligations)] {
                for &regex in set {
                    let transitions = languages.transitions(regex, budget)?;
                    edges.extend(transitions.iter().map(|(on, to)| (on.clone(), (obliged, *to))));
                }
            }
            for (on, targets) in classes(&edges, budget)? {
                let [attempt, obligations]: [Vec<Regex>; 2] = [false, true]
                    .map(|obliged| targets.iter().filter(|to| to.0 == obliged).map(|to| to.1).collect());
                if obligations.iter().any(|&regex| languages.nullable(regex)) {
                    continue;
                }
                if attempt.iter().any(|&regex| languages.nullable(regex)) {
                    moves.read(on, &with, (after_match.clone(), obligations));
                    continue;
                }
                if !matches!(phase, Phase::Matching(_)) {
                    let obligations = sorted([&attempt[..], &obligations].concat());
                    moves.read(on.clone(), COPY, (phase.clone(), obligations));
                }
                if !attempt.is_empty() {
                    moves.read(on, &[], (Phase::Matching(attempt), obligations));
                }
            }
            if !matches!(phase, Phase::Matching(_)) {
                moves.finish(&[]);
            }
            Ok(())
        })
    }
}
