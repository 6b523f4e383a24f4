//! The SMT-LIB string operators with constant arguments, as total transducers.

use base::{Budget, Stop};

use super::acceptor::{classes, sorted};
use super::{Moves, Out, Transducer, constant};
use crate::{CharSet, Languages, Regex};

const COPY: &[Out] = &[Out::Copy(0)];
const CASE_OFFSET: i32 = 'a' as i32 - 'A' as i32;

/// How far the search for a match has come.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Phase {
    Searching,
    /// Inside a match, with the derivatives of the pattern.
    Matching(Vec<Regex>),
    /// Past the only match that counts.
    Done,
    /// Under the guess that nothing matches at all.
    Failing,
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
            let attempt = phase.attempt(&pattern);
            for Successor { on, attempt, obligations } in successors(languages, attempt, obligations, budget)?
            {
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

    /// Writes one character more than `str.indexof_re` from 0 gives, and so none if nothing matches.
    pub fn index_of(languages: &mut Languages, pattern: Regex, budget: &Budget) -> Result<Self, Stop> {
        const MARK: u32 = 'a' as u32;
        Self::explore((None, Vec::new()), budget, |(phase, obligations), moves| {
            let attempt = match phase {
                None if languages.nullable(pattern) => {
                    moves.skip(&[MARK], (Some(Phase::Done), Vec::new()));
                    return Ok(());
                }
                None => {
                    moves.skip(&[MARK], (Some(Phase::Searching), Vec::new()));
                    moves.skip(&[], (Some(Phase::Failing), Vec::new()));
                    return Ok(());
                }
                Some(phase) => phase.attempt(&pattern),
            };
            for Successor { on, attempt, obligations } in successors(languages, attempt, obligations, budget)?
            {
                let matched = attempt.iter().any(|&regex| languages.nullable(regex));
                if !matched && !matches!(phase, Some(Phase::Matching(_))) {
                    let mark: &[Out] =
                        if *phase == Some(Phase::Searching) { &[Out::Char(MARK)] } else { &[] };
                    moves.read(
                        on.clone(),
                        mark,
                        (phase.clone(), sorted([&attempt[..], &obligations].concat())),
                    );
                }
                if !attempt.is_empty() && *phase != Some(Phase::Failing) {
                    let next = if matched { Phase::Done } else { Phase::Matching(attempt) };
                    moves.read(on, &[], (Some(next), obligations));
                }
            }
            if matches!(phase, Some(Phase::Done | Phase::Failing)) {
                moves.finish(&[]);
            }
            Ok(())
        })
    }
}

impl Phase {
    /// The languages that the next character may begin or continue a match of.
    fn attempt<'a>(&'a self, pattern: &'a Regex) -> &'a [Regex] {
        match self {
            Self::Searching | Self::Failing => std::slice::from_ref(pattern),
            Self::Matching(derivatives) => derivatives,
            Self::Done => &[],
        }
    }
}

/// The derivatives of an attempt to match and of the obligations, for one class of characters.
struct Successor {
    on: CharSet,
    attempt: Vec<Regex>,
    obligations: Vec<Regex>,
}

/// The successors that break no obligation.
fn successors(
    languages: &mut Languages,
    attempt: &[Regex],
    obligations: &[Regex],
    budget: &Budget,
) -> Result<Vec<Successor>, Stop> {
    let mut edges = Vec::new();
    for (obliged, set) in [(false, attempt), (true, obligations)] {
        for &regex in set {
            edges.extend(
                languages.transitions(regex, budget)?.iter().map(|(on, to)| (on.clone(), (obliged, *to))),
            );
        }
    }
    let successors = classes(&edges, budget)?.into_iter().map(|(on, targets)| {
        let side = |obliged| targets.iter().filter(|to| to.0 == obliged).map(|to| to.1).collect();
        Successor { on, attempt: side(false), obligations: side(true) }
    });
    Ok(successors.filter(|next| !next.obligations.iter().any(|&regex| languages.nullable(regex))).collect())
}
