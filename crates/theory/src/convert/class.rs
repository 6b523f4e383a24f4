//! The language that the candidate's facts confine a string to.
//!
//! Invariant: where the premises of a class hold, its string is in its language. The converse need not hold.

use base::{Budget, Map, Stop};
use infer::Facts;
use lang::Regex;
use normal::Builder;
use normal::schedule::STEP;
use term::{Op, TermId};

use super::define::canonical_numerals;
use super::rewrite::digit_words;

/// How many strings, reached through equations and concatenations, add to one language.
const MAX_STRINGS: usize = 24;
/// How many of the concatenations that a string is a part of add to its language.
const MAX_WHOLES: usize = 2;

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
    /// For each string, the constrained concatenations that it is a part of, with its index.
    wholes: Map<TermId, Vec<(TermId, usize)>>,
}

impl Classes {
    pub fn new(build: &Builder, facts: &Facts) -> Self {
        let mut classes =
            Self { memberships: Map::default(), equations: Map::default(), wholes: Map::default() };
        for &(atom, holds) in &facts.memberships {
            classes.memberships.entry(build.terms.args(atom)[0]).or_default().push((atom, holds));
        }
        for &equation in &facts.equations {
            let sides = build.terms.args(equation);
            for (side, other) in [(sides[0], sides[1]), (sides[1], sides[0])] {
                classes.equations.entry(side).or_default().push((equation, other));
            }
        }
        let subjects = facts.memberships.iter().map(|fact| build.terms.args(fact.0)[0]);
        for whole in subjects.chain(facts.equations.iter().flat_map(|&atom| build.terms.args(atom)).copied())
        {
            let parts = build.parts(whole);
            if (2..=MAX_STRINGS).contains(&parts.len()) && !build.has_markers(whole) {
                for (index, &part) in parts.iter().enumerate() {
                    let known = classes.wholes.entry(part).or_default();
                    known.extend(
                        (known.len() < MAX_WHOLES && !known.contains(&(whole, index)))
                            .then_some((whole, index)),
                    );
                }
            }
        }
        classes
    }

    pub fn of(&self, build: &mut Builder, s: TermId, budget: &Budget) -> Result<Class, Stop> {
        let mut class = Class { language: Regex::ALL, premises: Vec::new(), is_plain: true };
        let mut members = vec![self.language(build, s, &mut Vec::new(), &mut class)];
        for &(whole, index) in self.wholes.get(&s).into_iter().flatten() {
            let mut parts = self.part_languages(build, whole, &mut vec![whole], &mut class);
            let outer = self.constraints(build, whole, &mut vec![whole], &mut class);
            let back = build.languages().concat_all(&parts.split_off(index + 1));
            let front = build.languages().concat_all(&parts[..index]);
            members.extend(STEP.run(budget, || build.languages().between(outer, front, back, budget))?);
        }
        class.language = build.languages().inter(&members);
        class.premises.sort_unstable();
        class.premises.dedup();
        Ok(class)
    }

    /// Recurses at most `MAX_STRINGS` deep, as only a string that is not yet `seen` is looked into.
    fn language(&self, build: &mut Builder, s: TermId, seen: &mut Vec<TermId>, class: &mut Class) -> Regex {
        if let Some(word) = build.terms.as_word(s).cloned() {
            return build.languages().word(&word);
        }
        let is_new = seen.len() < MAX_STRINGS && !seen.contains(&s);
        seen.extend(is_new.then_some(s));
        let mut members = vec![self.constraints(build, s, seen, class)];
        if is_new && build.terms.op(s) == Op::Concat && build.terms.args(s).len() <= MAX_STRINGS {
            let parts = self.part_languages(build, s, seen, class);
            members.push(build.languages().concat_all(&parts));
        }
        build.languages().inter(&members)
    }

    fn part_languages(
        &self,
        build: &mut Builder,
        s: TermId,
        seen: &mut Vec<TermId>,
        class: &mut Class,
    ) -> Vec<Regex> {
        build.args(s).iter().map(|&part| self.language(build, part, seen, class)).collect()
    }

    /// What the memberships of `s` and its equations with strings not yet `seen` allow.
    fn constraints(
        &self,
        build: &mut Builder,
        s: TermId,
        seen: &mut Vec<TermId>,
        class: &mut Class,
    ) -> Regex {
        let (mut members, plain) = (vec![Regex::ALL], [digit_words(build), canonical_numerals(build)]);
        for &(atom, holds) in self.memberships.get(&s).into_iter().flatten() {
            let Some((_, language)) = build.as_membership(atom) else { continue };
            members.push(if holds { language } else { build.languages().complement(language) });
            class.premises.push(build.signed(atom, holds));
            class.is_plain &= plain.contains(&language);
        }
        for &(equation, other) in self.equations.get(&s).into_iter().flatten() {
            if seen.len() < MAX_STRINGS && !seen.contains(&other) {
                members.push(self.language(build, other, seen, class));
                class.premises.push(equation);
                class.is_plain = false;
            }
        }
        build.languages().inter(&members)
    }
}
