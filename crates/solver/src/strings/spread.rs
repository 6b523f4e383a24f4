//! The guess that the many patterns that one string must contain lie side by side.
//!
//! Arithmetic starts them all at one position, and clashes would only part them pair by pair.

use std::collections::BTreeMap;

use term::TermId;

use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::search::Candidate;
use crate::witness::Role;

/// Fewer patterns are packed by the search, which gives a shorter model.
pub const MANY_PATTERNS: usize = 10;

/// Positions for the patterns of each crowded string, one after another beyond its present end.
pub fn side_by_side(rw: &mut Rewriter, candidate: &Candidate) -> Option<TermId> {
    let mut matches = BTreeMap::<TermId, Vec<TermId>>::new();
    for &term in &candidate.facts.terms {
        if let Some((Role::FirstMatch, _)) = Role::of(rw.terms.op(term)) {
            matches.entry(rw.terms.args(term)[0]).or_default().push(term);
        }
    }
    let mut placed = Vec::new();
    for (s, positions) in matches.into_iter().filter(|(_, positions)| positions.len() >= MANY_PATTERNS) {
        let mut next = candidate.length(rw, s);
        for position in positions {
            placed.push(rw.same(&rw.linear(position), &Linear::constant(next.clone())));
            next += candidate.length(rw, rw.terms.args(position)[1]);
        }
    }
    (!placed.is_empty()).then(|| rw.and(placed))
}
