//! `replace`, unfolded one match at a time.
//!
//! With exactly `k` matches replaced, the result is a concatenation of windows and replacements. With more,
//! it starts with that concatenation up to the end of the `k`-th.

use base::{Budget, Int, Stop};
use js::Piece;
use js::automaton::Event;
use term::{Js, Op, TermId};

use super::Search;
use super::cuts::{Cut, written};
use crate::linear::Linear;
use crate::refine::Fault;
use crate::rewrite::Rewriter;

/// What takes the place of a match.
pub(super) enum Template {
    Pieces(Vec<Piece>),
    Unknown(TermId),
}

/// How many matches are replaced.
#[derive(Clone, Copy)]
pub(super) enum Count {
    All,
    First(usize),
    Unknown(TermId),
}

pub(super) struct Replacement {
    pub search: Search,
    pub subject: TermId,
    pub template: Template,
    pub count: Count,
}

impl Replacement {
    /// The most matches that are replaced in a candidate.
    pub fn limit(&self, fault: &Fault) -> usize {
        match self.count {
            Count::First(count) => count,
            Count::All => usize::MAX,
            Count::Unknown(_) => {
                fault.args[2].as_int().and_then(|n| n.max(&Int::ZERO).to_usize()).unwrap_or(usize::MAX)
            }
        }
    }

    /// The groups that the template reads.
    pub fn groups(&self) -> Vec<usize> {
        let Template::Pieces(pieces) = &self.template else { return Vec::new() };
        pieces
            .iter()
            .filter_map(|piece| if let Piece::Group(group) = *piece { Some(group) } else { None })
            .collect()
    }
}

impl Rewriter {
    pub(super) fn replacement(&mut self, term: TermId) -> Option<Replacement> {
        let Op::Js(Js::Replace { expand } | Js::ReplaceN { expand }, id) = self.terms.op(term) else {
            return None;
        };
        let ((search, subject), pattern, args) =
            (self.search_of(term)?, self.pattern(id).ok()?, self.args(term));
        let template = match self.terms.as_word(args[1]) {
            Some(text) if expand => Template::Pieces(pattern.template(text)),
            Some(text) => Template::Pieces(vec![Piece::Text(text.to_vec())]),
            None => Template::Unknown(args[1]),
        };
        let count = match args.get(2) {
            None if pattern.flags().global => Count::All,
            None => Count::First(1),
            Some(&count) => {
                let known = self.terms.as_int(count).and_then(|count| count.max(&Int::ZERO).to_usize());
                known.map_or(Count::Unknown(count), Count::First)
            }
        };
        Some(Replacement { search, subject, template, count })
    }

    /// One replacement is defined in full. More of them wait for candidates that have them.
    pub(super) fn define_js_replace(&mut self, term: TermId, budget: &Budget) -> Result<TermId, Stop> {
        let Some(replacement) = self.replacement(term) else { return Ok(TermId::TRUE) };
        let none = self.unfold_matches(term, &replacement, 0, budget)?;
        let Count::First(1) = replacement.count else { return Ok(none) };
        let one = self.unfold_matches(term, &replacement, 1, budget)?;
        Ok(self.and([none, one]))
    }

    /// Unfolds as many matches as are replaced in the candidate's subject.
    pub(super) fn refine_js_replace(&mut self, fault: &Fault, budget: &Budget) -> Result<TermId, Stop> {
        let (Some(replacement), Some(subject)) = (self.replacement(fault.term), fault.args[0].as_str())
        else {
            return Ok(TermId::TRUE);
        };
        let limit = replacement.limit(fault);
        let matches =
            self.pattern(replacement.search.pattern)?.matches(&written(subject, budget)?, limit, budget)?;
        self.unfold_matches(fault.term, &replacement, matches.len(), budget)
    }

    /// At least `count` matches are replaced.
    fn replaces(&mut self, replacement: &Replacement, count: usize, budget: &Budget) -> Result<TermId, Stop> {
        let allowed = match replacement.count {
            _ if count == 0 => return Ok(TermId::TRUE),
            Count::First(most) if count > most => return Ok(TermId::FALSE),
            Count::First(_) | Count::All => TermId::TRUE,
            Count::Unknown(most) => self.at_most(&Linear::constant(count), &self.linear(most)),
        };
        let found = self.has_match(replacement.search, replacement.subject, count - 1, budget)?;
        Ok(self.and([allowed, found]))
    }

    fn unfold_matches(
        &mut self,
        term: TermId,
        replacement: &Replacement,
        count: usize,
        budget: &Budget,
    ) -> Result<TermId, Stop> {
        let (s, pattern) = (replacement.subject, self.pattern(replacement.search.pattern)?);
        // Without an automaton for later matches, only the start of the result is known.
        let is_open = count > 0 && !pattern.is_regular() && !matches!(replacement.count, Count::First(1));
        let count = if is_open { 1 } else { count };
        let reached = self.replaces(replacement, count, budget)?;
        let more = if is_open { TermId::TRUE } else { self.replaces(replacement, count + 1, budget)? };
        if count == 0 {
            let unchanged = self.derived_equation(term, s);
            return Ok(self.or([more, unchanged]));
        } else if self.reads_lookaround(term, &pattern) {
            return Ok(TermId::TRUE);
        }
        let events = pattern.events(&replacement.groups());
        budget.charge(64 * count * events.len())?;
        let cuts: Vec<Cut> =
            (0..count).flat_map(|index| events.iter().map(move |&event| (index, event))).collect();
        let (positions, cut) = self.cut(replacement.search, s, &cuts, budget)?;
        let (mut parts, mut copied) = (Vec::new(), &Linear::default());
        for positions in positions.chunks(events.len()) {
            parts.push(self.slice(s, copied, &positions[0]));
            self.expand(replacement, &events, positions, &mut parts);
            copied = &positions[events.len() - 1];
        }
        let (front, rest) = (self.concat(&parts), self.suffix(s, copied));
        let (size, whole) = (self.length(front), self.concat(&[front, rest]));
        let start = self.prefix(term, &size);
        let (starts, equals) = (self.derived_equation(start, front), self.derived_equation(term, whole));
        let result = self.ite(more, starts, equals);
        let unfolded = self.and([cut, result]);
        Ok(self.implies(reached, unfolded))
    }

    /// Adds what replaces the match whose events are at `positions`.
    fn expand(
        &mut self,
        replacement: &Replacement,
        events: &[Event],
        positions: &[Linear],
        parts: &mut Vec<TermId>,
    ) {
        let pieces = match &replacement.template {
            Template::Pieces(pieces) => pieces,
            Template::Unknown(text) => return parts.push(*text),
        };
        // A group inside a negated lookaround has no events, and is empty.
        let at = |event| &positions[events.iter().position(|&other| other == event).unwrap_or_default()];
        let s = replacement.subject;
        parts.extend(pieces.iter().map(|piece| match *piece {
            Piece::Text(ref text) => self.terms.string(&text[..]),
            Piece::Group(group) => self.slice(s, at(Event::Open(group)), at(Event::Close(group))),
            Piece::Before => self.prefix(s, at(Event::Open(0))),
            Piece::After => self.suffix(s, at(Event::Close(0))),
        }));
    }
}
