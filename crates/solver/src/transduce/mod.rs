//! Operators that are finite transducers: replacing, case mapping, and the index of a pattern.
//!
//! Rewrites pull regular constraints back through them. What is left is checked against each candidate,
//! and refined by the relation that the terms and facts around a wrong value define together.
//!
//! Invariant: the transducer of a term is total, and gives the term's value for every subject.

mod assemble;
mod define;
mod hints;
mod lengths;
mod network;
mod refine;
mod rewrite;
mod split;
mod unfold;

use std::sync::Arc;

use base::{Budget, Int, MAX_CHAR, Map, Set, Stop};
use lang::Regex;
use lang::transducer::Transducer;
use term::{Js, Op, TermId};

use self::lengths::Tuples;
pub use self::refine::refine;
pub use self::unfold::{match_length, unfold, unfolds};
use crate::rewrite::Rewriter;

/// A window with larger constant bounds is left to arithmetic, as its transducer has a state a position.
const MAX_COUNTED_WINDOW: usize = 256;

base::id!(TransducerId);

/// What has been worked out about the transducers of one term store.
#[derive(Default)]
pub struct Transducers {
    all: Vec<Arc<Transducer>>,
    ids: Map<Arc<Transducer>, TransducerId>,
    /// `None` where the transducer is too large.
    of_term: Map<TermId, Option<TransducerId>>,
    preimages: Map<(TransducerId, Regex), Option<Regex>>,
    equations: Map<[TermId; 2], Option<rewrite::Equivalent>>,
    /// The sets of lengths that lemmas have spoken of. Witnesses refer to them by number.
    tuples: Vec<Tuples>,
    /// Terms and atoms that the solver derived from others, and that a network has no use for.
    derived: Set<TermId>,
    progress: refine::Progress,
}

impl Transducers {
    fn get(&self, id: TransducerId) -> Arc<Transducer> {
        self.all[id.index()].clone()
    }

    fn intern(&mut self, transducer: Transducer) -> TransducerId {
        *self.ids.entry(Arc::new(transducer)).or_insert_with_key(|transducer| {
            self.all.push(transducer.clone());
            TransducerId::new(self.all.len() - 1)
        })
    }
}

/// A term as a function of one string.
#[derive(Clone, Copy)]
struct Application {
    subject: TermId,
    /// The search has no complete definition of the operator, and only its transducer says what it does.
    is_open: bool,
    /// For an integer term, how much longer the output is than the term's value.
    excess: i64,
}

/// Whether `op` is a transducer once its arguments after the first are known.
fn replaces(op: Op) -> bool {
    matches!(
        op,
        Op::ReplaceAll
            | Op::ReplaceRe
            | Op::ReplaceReAll
            | Op::Js(Js::Replace { .. } | Js::ReplaceN { .. }, _)
    )
}

impl Rewriter {
    /// How `term` depends on a single string, if everything else in it is constant. This is cheap.
    fn application(&self, term: TermId) -> Option<Application> {
        let is_constant = |args: &[TermId]| args.iter().all(|&arg| self.is_constant(arg));
        let (subject, is_open, excess) = match (self.terms.op(term), self.terms.args(term)) {
            (Op::ToLower | Op::ToUpper, &[s]) => (s, true, 0),
            (op, [s, rest @ ..]) if replaces(op) && is_constant(rest) => (*s, true, 0),
            (Op::IndexOfRe, &[s, pattern, TermId::ZERO]) if self.is_constant(pattern) => (s, true, 1),
            (Op::SeqLen | Op::SeqNth, &[sequence, ref index @ ..])
                if matches!(self.terms.op(sequence), Op::Js(..))
                    && (is_constant(index) || self.is_last_item(term)) =>
            {
                (self.terms.args(sequence)[0], true, 0)
            }
            (Op::Replace, [s, rest @ ..]) if is_constant(rest) => (*s, false, 0),
            (Op::Substr, &[s, start, count]) => (self.counted_window(s, start, count).map(|_| s)?, false, 0),
            (Op::Concat, parts @ ([_, _] | [_, _, _])) if !self.has_markers(term) => {
                let mut unknown = parts.iter().filter(|&&part| !self.is_constant(part));
                (*unknown.next().filter(|_| unknown.next().is_none())?, false, 0)
            }
            _ => return None,
        };
        Some(Application { subject, is_open, excess })
    }

    /// Whether a literal part of `s` holds a marker, which no transducer reads.
    pub fn has_markers(&self, s: TermId) -> bool {
        let parts = self.parts(s);
        parts
            .iter()
            .filter_map(|&part| self.terms.as_word(part))
            .any(|word| word.iter().any(|&c| c > MAX_CHAR))
    }

    /// The start and the size of a window at small fixed positions. One that reaches the end has no size.
    fn counted_window(&self, s: TermId, start: TermId, count: TermId) -> Option<(usize, Option<usize>)> {
        let small =
            |term| self.terms.as_int(term).and_then(Int::to_usize).filter(|&n| n <= MAX_COUNTED_WINDOW);
        let start = small(start)?;
        if let Some(count) = small(count) {
            return Some((start, Some(count)));
        }
        let count = self.linear(count) + start as i64;
        let is_length =
            |(atom, factor): &(TermId, Int)| self.matches(*atom, Op::Len) == Some([s]) && *factor == 1;
        (count.constant.is_zero() && matches!(&count.summands[..], [only] if is_length(only)))
            .then_some((start, None))
    }

    /// The transducer of a term that has an `application`, unless it is too large.
    fn transducer(&mut self, term: TermId) -> Option<TransducerId> {
        if let Some(&known) = self.transducers.of_term.get(&term) {
            return known;
        }
        let built = self.attempt(|rw, budget| rw.construct(term, budget)).flatten();
        let id = built.map(|transducer| self.transducers.intern(transducer));
        self.transducers.of_term.insert(term, id);
        id
    }

    fn construct(&mut self, term: TermId, budget: &Budget) -> Result<Option<Transducer>, Stop> {
        let (op, args) = (self.terms.op(term), self.args(term));
        let text = |rw: &Self, parts: &[TermId]| -> Vec<u32> {
            parts
                .iter()
                .filter_map(|&part| rw.terms.as_word(part))
                .flat_map(|word| word.iter().copied())
                .collect()
        };
        Ok(Some(match (op, &args[..]) {
            (Op::SeqLen, &[sequence]) => return self.count_transducer(sequence, budget),
            (Op::SeqNth, &[sequence, _]) if self.is_last_item(term) => {
                return self.last_item_transducer(sequence, budget);
            }
            (Op::Js(..) | Op::SeqNth, _) => return self.js_transducer(term, budget),
            (Op::ToLower, _) => Transducer::to_lower(budget)?,
            (Op::ToUpper, _) => Transducer::to_upper(budget)?,
            (Op::Replace | Op::ReplaceAll | Op::ReplaceRe | Op::ReplaceReAll, &[_, pattern, with]) => {
                let (word, with) = (text(self, &[pattern]), text(self, &[with]));
                budget.charge(word.len() + with.len())?;
                let pattern = self.as_language(pattern).unwrap_or_else(|| self.languages().word(&word));
                let all = matches!(op, Op::ReplaceAll | Op::ReplaceReAll);
                Transducer::replace(self.languages(), pattern, &with, all, budget)?
            }
            (Op::IndexOfRe, &[_, pattern, _]) if let Some(pattern) = self.as_language(pattern) => {
                Transducer::index_of(self.languages(), pattern, budget)?
            }
            (Op::Substr, &[s, start, count])
                if let Some((start, count)) = self.counted_window(s, start, count) =>
            {
                Transducer::substr(start, count, budget)?
            }
            (Op::Concat, parts) if let Some(at) = parts.iter().position(|&part| !self.is_constant(part)) => {
                Transducer::surround(&text(self, &parts[..at]), &text(self, &parts[at + 1..]), budget)?
            }
            _ => return Ok(None),
        }))
    }
}
