//! The language that the candidate's facts confine a string to.
//!
//! Invariant: where the premises of a class hold, its string is in its language. The converse need not hold.

use base::Map;
use lang::Regex;
use term::{Op, TermId};

use crate::rewrite::Rewriter;
use crate::search::Facts;

/// How many strings, reached through equations and concatenations, add to one language.
const MAX_STRINGS: usize = 24;

pub struct Class {
    pub language: Regex,
    pub premises: Vec<TermId>,
    /// Whether the language says no more than the definitions of the conversions do.
    pub is_plain: bool,
}

pub struct Classes {
    memberships: Map<TermId, Vec<(TermId, bool)>>,
    /// For each string, the equations that it is a side of, with their other sides.
    equations: Map<TermId, Vec<(TermId, TermId)>>,
}

impl Classes {
    pub fn new(rw: &Rewriter, facts: &Facts) -> Self {
        let mut classes = Self { memberships: Map::default(), equations: Map::default() };
        for &(atom, holds) in &facts.memberships {
            classes.memberships.entry(rw.terms.args(atom)[0]).or_default().push((atom, holds));
        }
        for &equation in &facts.equations {
            let sides = rw.terms.args(equation);
            for (side, other) in [(sides[0], sides[1]), (sides[1], sides[0])] {
                classes.equations.entry(side).or_default().push((equation, other));
            }
        }
        classes
    }

    pub fn of(&self, rw: &mut Rewriter, s: TermId) -> Class {
        let mut class = Class { language: Regex::ALL, premises: Vec::new(), is_plain: true };
        class.language = self.language(rw, s, &mut Vec::new(), &mut class);
        class.premises.sort_unstable();
        class.premises.dedup();
        class
    }

    /// Recurses at most `MAX_STRINGS` deep. A string that was `seen` only gives its own memberships.
    fn language(&self, rw: &mut Rewriter, s: TermId, seen: &mut Vec<TermId>, class: &mut Class) -> Regex {
        if let Some(word) = rw.terms.as_word(s).cloned() {
            return rw.languages().word(&word);
        }
        let (mut members, plain) = (vec![Regex::ALL], [rw.digit_words(), rw.canonical_numerals()]);
        for &(atom, holds) in self.memberships.get(&s).into_iter().flatten() {
            let Some((_, language)) = rw.as_membership(atom) else { continue };
            members.push(if holds { language } else { rw.languages().complement(language) });
            class.premises.push(rw.signed(atom, holds));
            class.is_plain &= plain.contains(&language);
        }
        if seen.len() < MAX_STRINGS && !seen.contains(&s) {
            seen.push(s);
            for &(equation, other) in self.equations.get(&s).into_iter().flatten() {
                if seen.len() < MAX_STRINGS && !seen.contains(&other) {
                    members.push(self.language(rw, other, seen, class));
                    class.premises.push(equation);
                    class.is_plain = false;
                }
            }
            if rw.terms.op(s) == Op::Concat && rw.terms.args(s).len() <= MAX_STRINGS {
                let parts: Vec<Regex> =
                    rw.args(s).iter().map(|&part| self.language(rw, part, seen, class)).collect();
                members.push(rw.languages().concat_all(&parts));
            }
        }
        rw.languages().inter(&members)
    }
}
