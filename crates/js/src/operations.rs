//! The JavaScript operations, each on a fresh `RegExp`, and their like in the other dialects.
//!
//! Every position but that of `search` is an offset in code units, and a sequence is given as ranges of the subject. `null` is the
//! empty sequence, and a group that took no part is an empty range.

use std::borrow::Cow;
use std::ops::Range;

use base::{Budget, Dialect, Stop};

use crate::automaton::Event;
use crate::matcher::Matcher;
use crate::utf16::{self, Offsets};
use crate::{Pattern, Piece};

/// The longest result of a replacement: a gigabyte.
const MAX_RESULT: usize = 1 << 28;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub range: Range<usize>,
    /// The captures, from group 1 on.
    pub groups: Vec<Option<Range<usize>>>,
}

impl Match {
    /// Where `event` happens, if it does.
    pub fn position(&self, event: Event) -> Option<usize> {
        let (Event::Open(group) | Event::Close(group)) = event;
        let range = if group == 0 { &self.range } else { self.groups[group - 1].as_ref()? };
        Some(if event == Event::Open(group) { range.start } else { range.end })
    }

    /// The part of a subject of `length` code units that a piece other than a text stands for.
    pub fn range_of(&self, piece: &Piece, length: usize) -> Range<usize> {
        match *piece {
            Piece::Text(_) => 0..0,
            Piece::Group(0) => self.range.clone(),
            Piece::Group(group) => self.groups[group - 1].clone().unwrap_or(0..0),
            Piece::Before => 0..self.range.start,
            Piece::After => self.range.end..length,
        }
    }

    fn captures(self) -> impl Iterator<Item = Range<usize>> {
        self.groups.into_iter().map(Option::unwrap_or_default)
    }
}

/// A backreference tried its group's text at a position. Both count symbols of the pattern's alphabet.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Comparison {
    pub captured: Range<usize>,
    pub at: usize,
    pub same: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Replacement<'a> {
    /// Its `$` forms expand.
    Template(&'a [u32]),
    Verbatim(&'a [u32]),
}

/// What a global search does about empty matches.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum EmptyMatch {
    /// After one, it moves on by a symbol.
    MovesOn,
    /// After one, it first tries for a longer match at the same place.
    Retries,
    /// It also passes over one that touches the match before.
    NeverTouches,
}

/// Turns positions in `symbols` into offsets.
fn in_units(mut matches: Vec<Match>, symbols: &[u32]) -> Vec<Match> {
    let offsets = Offsets::new(symbols);
    for Match { range, groups } in &mut matches {
        for range in groups.iter_mut().flatten().chain([range]) {
            *range = offsets.offset(range.start)..offsets.offset(range.end);
        }
    }
    matches
}

impl Pattern {
    /// The subject in the pattern's alphabet.
    pub fn symbols<'a>(&self, subject: &'a [u32]) -> Cow<'a, [u32]> {
        match self.flags() {
            flags if flags.characters => subject.into(),
            flags if flags.unicode => utf16::to_code_points(subject),
            _ => utf16::to_units(subject),
        }
    }

    pub(crate) fn empty_match(&self) -> EmptyMatch {
        match self.dialect() {
            Dialect::JavaScript | Dialect::Ostrich | Dialect::Java => EmptyMatch::MovesOn,
            Dialect::Python | Dialect::Pcre => EmptyMatch::Retries,
            Dialect::Re2 => EmptyMatch::NeverTouches,
        }
    }

    /// The first `limit` matches, as a global search finds them.
    pub fn matches(&self, subject: &[u32], limit: usize, budget: &Budget) -> Result<Vec<Match>, Stop> {
        let symbols = self.symbols(subject);
        let matches = self.find_matches(&mut Matcher::new(self, &symbols, false, budget), &symbols, limit)?;
        Ok(in_units(matches, &symbols))
    }

    /// What backreferences compare on the way to the first `limit` matches, or without a limit to the
    /// separators. A subject with `alike` characters and the same outcomes matches in the same places.
    pub fn comparisons(
        &self,
        subject: &[u32],
        limit: Option<usize>,
        budget: &Budget,
    ) -> Result<Vec<Comparison>, Stop> {
        let subject = &self.symbols(subject);
        let mut matcher = Matcher::new(self, subject, false, budget);
        matcher.comparisons = Some(Vec::new());
        match limit {
            Some(limit) => self.find_matches(&mut matcher, subject, limit)?,
            None => Self::find_separators(&mut matcher, subject)?,
        };
        Ok(matcher.comparisons.unwrap_or_default())
    }

    fn find_matches(&self, matcher: &mut Matcher, subject: &[u32], limit: usize) -> Result<Vec<Match>, Stop> {
        let (mut matches, mut at, rule) = (Vec::<Match>::new(), 0, self.empty_match());
        while at <= subject.len() && matches.len() < limit {
            let touching = matches.last().map(|last| &last.range).filter(|last| last.end == at);
            let retries = touching.is_some_and(Range::is_empty);
            match if retries { matcher.nonempty_match_at(at)? } else { matcher.match_at(at)? } {
                Some(found)
                    if rule == EmptyMatch::NeverTouches && touching.is_some() && found.range.is_empty() =>
                {
                    at += 1
                }
                Some(found) => {
                    at = found.range.end.max(at + usize::from(rule != EmptyMatch::Retries));
                    matches.push(found);
                }
                None if self.flags().sticky => break,
                None => at += 1,
            }
        }
        Ok(matches)
    }

    /// `re.test(s)`
    pub fn test(&self, subject: &[u32], budget: &Budget) -> Result<bool, Stop> {
        Ok(self.search(subject, budget)?.is_some())
    }

    /// `s.search(re)`, which outside JavaScript counts characters.
    pub fn search(&self, subject: &[u32], budget: &Budget) -> Result<Option<usize>, Stop> {
        let start = self.matches(subject, 1, budget)?.pop().map(|found| found.range.start);
        Ok(start.map(|at| if self.flags().characters { Offsets::new(subject).position(at) } else { at }))
    }

    /// `re.exec(s)`
    pub fn exec(&self, subject: &[u32], budget: &Budget) -> Result<Vec<Range<usize>>, Stop> {
        let Some(found) = self.matches(subject, 1, budget)?.pop() else { return Ok(Vec::new()) };
        Ok([found.range.clone()].into_iter().chain(found.captures()).collect())
    }

    /// `s.match(re)`: every match under `g`, and otherwise the same as `exec`.
    pub fn match_all(&self, subject: &[u32], budget: &Budget) -> Result<Vec<Range<usize>>, Stop> {
        if !self.flags().global {
            return self.exec(subject, budget);
        }
        Ok(self.matches(subject, usize::MAX, budget)?.into_iter().map(|found| found.range).collect())
    }

    /// `s.split(re)`
    pub fn split(&self, subject: &[u32], budget: &Budget) -> Result<Vec<Range<usize>>, Stop> {
        let separators = self.separators(subject, budget)?;
        if subject.is_empty() && !separators.is_empty() {
            return Ok(Vec::new());
        }
        let (mut parts, mut start) = (Vec::new(), 0);
        for found in separators {
            parts.push(start..found.range.start);
            start = found.range.end;
            parts.extend(found.captures());
        }
        parts.push(start..Offsets::new(subject).end());
        Ok(parts)
    }

    /// The matches at which `split` cuts. The empty subject has one if the pattern matches it.
    pub fn separators(&self, subject: &[u32], budget: &Budget) -> Result<Vec<Match>, Stop> {
        let symbols = self.symbols(subject);
        let separators = Self::find_separators(&mut Matcher::new(self, &symbols, false, budget), &symbols)?;
        Ok(in_units(separators, &symbols))
    }

    fn find_separators(matcher: &mut Matcher, subject: &[u32]) -> Result<Vec<Match>, Stop> {
        if subject.is_empty() {
            return Ok(matcher.match_at(0)?.into_iter().collect());
        }
        let (mut separators, mut start, mut at) = (Vec::new(), 0, 0);
        while at < subject.len() {
            match matcher.match_at(at)? {
                Some(found) if found.range.end != start => {
                    (start, at) = (found.range.end, found.range.end);
                    separators.push(found);
                }
                _ => at += 1,
            }
        }
        Ok(separators)
    }

    /// `s.replace(re, t)`, for the first `count` matches. Without a count the `g` flag decides.
    pub fn replace(
        &self,
        subject: &[u32],
        replacement: Replacement<'_>,
        count: Option<usize>,
        budget: &Budget,
    ) -> Result<Vec<u32>, Stop> {
        let pieces = match replacement {
            Replacement::Template(text) => self.template(text),
            Replacement::Verbatim(text) => vec![Piece::Text(text.to_vec())],
        };
        let limit = count.unwrap_or(if self.flags().global { usize::MAX } else { 1 });
        let (offsets, mut result, mut copied) = (Offsets::new(subject), Vec::new(), 0);
        for found in self.matches(subject, limit, budget)? {
            result.extend_from_slice(&offsets.text(copied..found.range.start));
            copied = found.range.end;
            for piece in &pieces {
                let text = match piece {
                    Piece::Text(text) => text.into(),
                    _ => offsets.text(found.range_of(piece, offsets.end())),
                };
                budget.charge(1 + text.len() / 16)?;
                if result.len() + text.len() > MAX_RESULT {
                    return Err(Stop::Effort);
                }
                result.extend_from_slice(&text);
            }
        }
        result.extend_from_slice(&offsets.text(copied..offsets.end()));
        Ok(result)
    }

    /// Whether some way of matching covers the whole subject.
    pub fn matches_whole(&self, subject: &[u32], budget: &Budget) -> Result<bool, Stop> {
        Ok(Matcher::new(self, &self.symbols(subject), true, budget).match_at(0)?.is_some())
    }
}
