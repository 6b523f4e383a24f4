//! First guesses at the positions of many patterns, fields or mismatches.
//!
//! Arithmetic starts them all at one position, and clashes would only part them pair by pair.

use std::collections::BTreeMap;

use base::{Budget, Int, Rope, Stop};
use infer::Candidate;
use normal::{Builder, Linear};
use term::{Op, TermId};

use super::witness::FIRST_MATCH;

/// Fewer patterns are packed by the search, which gives a shorter model.
pub const MANY_PATTERNS: usize = 10;
/// The same for the fields of one literal, and for comparisons.
const MANY_PARTS: usize = 16;

/// The guess at the patterns and fields of a first candidate, if it has many.
pub fn first_guess(
    build: &mut Builder,
    candidate: &Candidate,
    budget: &Budget,
) -> Result<Option<TermId>, Stop> {
    let mut parts = side_by_side(build, candidate);
    for &equation in &candidate.facts.equations {
        parts.extend(shortest_fields(build, equation, budget)?);
    }
    Ok((!parts.is_empty()).then(|| build.and(parts)))
}

/// Many strings that are compared differ in their first characters.
pub fn differ_at_once(build: &mut Builder, mismatches: &[TermId]) -> Option<TermId> {
    let mut parts = Vec::new();
    for &mismatch in mismatches.iter().filter(|_| mismatches.len() >= MANY_PARTS) {
        parts.push(build.is_zero(build.linear(mismatch)));
        parts.extend(build.args(mismatch).into_iter().map(|s| build.is_index(s, &Linear::default())));
    }
    (!parts.is_empty()).then(|| build.and(parts))
}

/// Where a literal, or a window of one, equals many fields with separators, each but the last ends at the next
/// separator.
fn shortest_fields(build: &mut Builder, equation: TermId, budget: &Budget) -> Result<Vec<TermId>, Stop> {
    let [a, b] = [0, 1].map(|side| build.terms.args(equation)[side]);
    let (whole, record) = if build.terms.op(a) == Op::Concat { (b, a) } else { (a, b) };
    let base = build.matches(whole, Op::Substr).map_or(whole, |[base, _, _]| base);
    let Some(text) = build.terms.as_word(base).cloned().map(Rope::from) else { return Ok(Vec::new()) };
    let (mut pending, mut at, mut field, mut lengths) = (vec![record], Int::ZERO, None, Vec::new());
    while let Some(part) = pending.pop() {
        budget.charge(1)?;
        if let Some(separator) = build.terms.as_word(part).cloned().map(Rope::from) {
            let Some(found) = text.find(&separator, &at, budget)? else { return Ok(Vec::new()) };
            lengths.extend(field.take().map(|field| (field, &found - &at)));
            at = found + separator.len();
        } else if build.terms.op(part) == Op::Concat {
            pending.extend(build.terms.args(part).iter().rev());
        } else if field.replace(part).is_some() {
            return Ok(Vec::new());
        }
    }
    lengths.truncate(if lengths.len() < MANY_PARTS {
        0
    } else {
        lengths.len() - usize::from(field.is_none())
    });
    let fix = |(field, length): (TermId, Int)| {
        let own = build.length(field);
        build.same(&own, &Linear::constant(length))
    };
    Ok(lengths.into_iter().map(fix).collect())
}

/// The many patterns that one string must contain lie one after another beyond its present end.
fn side_by_side(build: &mut Builder, candidate: &Candidate) -> Vec<TermId> {
    let mut matches = BTreeMap::<TermId, Vec<TermId>>::new();
    for &term in &candidate.facts.terms {
        if build.as_witness(term, &FIRST_MATCH).is_some() {
            matches.entry(build.terms.args(term)[0]).or_default().push(term);
        }
    }
    let mut placed = Vec::new();
    for (s, positions) in matches.into_iter().filter(|(_, positions)| positions.len() >= MANY_PATTERNS) {
        let mut next = candidate.length(build, s);
        for position in positions {
            placed.push(build.same(&build.linear(position), &Linear::constant(next.clone())));
            next += candidate.length(build, build.terms.args(position)[1]);
        }
    }
    placed
}
