//! `replace`, unfolded one match at a time.
//!
//! With exactly `k` matches replaced, the result is a concatenation of windows and replacements. With more,
//! it starts with that concatenation up to the end of the `k`-th.

use base::{Budget, Int, Stop};
use infer::Fault;
use js::Piece;
use js::automaton::Event;
use normal::{Builder, Linear};
use term::{Js, Op, TermId};

use super::count::{bound_count, has_match};
use super::cuts::{Cut, cut_at, cuts_are_between, slice, written};
use super::{Search, compiled, reads_lookaround, search_of};
use crate::transduce::derived_equation;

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

pub fn replacement_of(build: &mut Builder, term: TermId) -> Option<Replacement> {
    let Op::Js(Js::Replace { expand } | Js::ReplaceN { expand }, id) = build.terms.op(term) else {
        return None;
    };
    let ((search, subject), pattern, args) =
        (search_of(build, term)?, compiled(build, id).ok()?, build.args(term));
    let template = match build.terms.as_word(args[1]) {
        Some(text) if expand => Template::Pieces(pattern.template(text)),
        Some(text) => Template::Pieces(vec![Piece::Text(text.to_vec())]),
        None => Template::Unknown(args[1]),
    };
    let count = match args.get(2) {
        None if pattern.flags().global => Count::All,
        None => Count::First(1),
        Some(&count) => {
            let known = build.terms.as_int(count).and_then(|count| count.max(&Int::ZERO).to_usize());
            known.map_or(Count::Unknown(count), Count::First)
        }
    };
    Some(Replacement { search, subject, template, count })
}

/// One replacement is defined in full. More of them wait for candidates that have them.
pub fn define_js_replace(build: &mut Builder, term: TermId, budget: &Budget) -> Result<TermId, Stop> {
    let Some(replacement) = replacement_of(build, term) else { return Ok(TermId::TRUE) };
    let none = unfold_matches(build, term, &replacement, 0, budget)?;
    if let Count::Unknown(most) = replacement.count
        && let Some(all) = replaces_all(build, term, &replacement, most, budget)
    {
        return Ok(build.and([none, all]));
    }
    let Count::First(1) = replacement.count else { return Ok(none) };
    let one = unfold_matches(build, term, &replacement, 1, budget)?;
    Ok(build.and([none, one]))
}

/// With a count that covers all matches, the replacement is the global one, which is a transducer.
fn replaces_all(
    build: &mut Builder,
    term: TermId,
    replacement: &Replacement,
    most: TermId,
    budget: &Budget,
) -> Option<TermId> {
    let Op::Js(Js::ReplaceN { expand }, id) = build.terms.op(term) else { return None };
    let mut pattern = build.terms.pattern(id).clone();
    pattern.flags =
        pattern.flags.iter().copied().filter(|&flag| flag != 'g'.into()).chain(['g'.into()]).collect();
    let (id, s, with) = (build.terms.intern_pattern(pattern), replacement.subject, build.terms.args(term)[1]);
    compiled(build, id).ok()?;
    let (matches, all) = (
        build.apply(Op::Js(Js::Match, id), &[s]),
        build.apply(Op::Js(Js::Replace { expand }, id), &[s, with]),
    );
    let count = build.apply(Op::SeqLen, &[matches]);
    build.matches::<1>(count, Op::SeqLen)?;
    let (covers, same) = (build.apply(Op::Le, &[count, most]), build.eq(term, all));
    let (same, bounded) = (build.implies(covers, same), bound_count(build, count, budget).ok()?);
    Some(build.and([same, bounded]))
}

/// Unfolds as many matches as are replaced in the candidate's subject.
pub fn refine_js_replace(build: &mut Builder, fault: &Fault, budget: &Budget) -> Result<TermId, Stop> {
    let (Some(replacement), Some(subject)) = (replacement_of(build, fault.term), fault.args[0].as_str())
    else {
        return Ok(TermId::TRUE);
    };
    let limit = replacement.limit(fault);
    let matches =
        compiled(build, replacement.search.pattern)?.matches(&written(subject, budget)?, limit, budget)?;
    unfold_matches(build, fault.term, &replacement, matches.len(), budget)
}

/// At least `count` matches are replaced.
fn replaces(
    build: &mut Builder,
    replacement: &Replacement,
    count: usize,
    budget: &Budget,
) -> Result<TermId, Stop> {
    let allowed = match replacement.count {
        _ if count == 0 => return Ok(TermId::TRUE),
        Count::First(most) if count > most => return Ok(TermId::FALSE),
        Count::First(_) | Count::All => TermId::TRUE,
        Count::Unknown(most) => build.at_most(&Linear::constant(count), &build.linear(most)),
    };
    let found = has_match(build, replacement.search, replacement.subject, count - 1, budget)?;
    Ok(build.and([allowed, found]))
}

fn unfold_matches(
    build: &mut Builder,
    term: TermId,
    replacement: &Replacement,
    count: usize,
    budget: &Budget,
) -> Result<TermId, Stop> {
    let (s, pattern) = (replacement.subject, compiled(build, replacement.search.pattern)?);
    // Without an automaton for later matches, only the start of the result is known.
    let is_open = count > 0 && !pattern.is_regular() && !matches!(replacement.count, Count::First(1));
    let count = if is_open { 1 } else { count };
    let reached = replaces(build, replacement, count, budget)?;
    let more = if is_open { TermId::TRUE } else { replaces(build, replacement, count + 1, budget)? };
    if count == 0 {
        let unchanged = derived_equation(build, term, s);
        return Ok(build.or([more, unchanged]));
    } else if reads_lookaround(build, term, &pattern) {
        return Ok(TermId::TRUE);
    }
    let events = pattern.events(&replacement.groups());
    budget.charge(64 * count * events.len())?;
    let cuts: Vec<Cut> =
        (0..count).flat_map(|index| events.iter().map(move |&event| (index, event))).collect();
    let (positions, cut) = cut_at(build, replacement.search, s, &cuts, budget)?;
    let (mut parts, mut copied) = (Vec::new(), &Linear::default());
    for positions in positions.chunks(events.len()) {
        parts.push(slice(build, s, copied, &positions[0]));
        expand(build, replacement, &events, positions, &mut parts);
        copied = &positions[events.len() - 1];
    }
    let (front, rest) = (build.concat(&parts), build.suffix(s, copied));
    let (size, whole) = (build.length(front), build.concat(&[front, rest]));
    let start = build.prefix(term, &size);
    let (starts, equals) = (derived_equation(build, start, front), derived_equation(build, term, whole));
    let between = cuts_are_between(build, replacement.search, s, &cuts, budget)?;
    let result = build.ite(more, starts, equals);
    let result = build.implies(between, result);
    let unfolded = build.and([cut, result]);
    Ok(build.implies(reached, unfolded))
}

/// Adds what replaces the match whose events are at `positions`.
fn expand(
    build: &mut Builder,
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
        Piece::Text(ref text) => build.terms.string(&text[..]),
        Piece::Group(group) => slice(build, s, at(Event::Open(group)), at(Event::Close(group))),
        Piece::Before => build.prefix(s, at(Event::Open(0))),
        Piece::After => build.suffix(s, at(Event::Close(0))),
    }));
}
