//! Relates the value of a string to those of its parts, and of the strings that equal it.

use base::Stop;
use normal::{Lemma, Linear};
use term::{Op, TermId};

use super::powers::COARSE_REACH;
use super::{Conversion, Round, power_of_ten, rules};

/// The parts of a longer concatenation are not converted one by one.
const MAX_PARTS: usize = 32;

impl Round<'_> {
    /// `to_int(s)` as the definitions know it. A rewrite would hide it from the other lemmas.
    fn value_of(&mut self, s: TermId) -> Linear {
        let term = if self.build.is_constant(s) {
            self.build.apply(Op::ToInt, &[s])
        } else {
            self.build.terms.app(Op::ToInt, &[s])
        };
        self.build.linear(term)
    }

    /// Each part of a concatenation, with the length of what follows it.
    fn parts(&mut self, s: TermId) -> Vec<(TermId, Linear)> {
        let (parts, mut rest) = (self.build.parts(s), Linear::default());
        if !(2..=MAX_PARTS).contains(&parts.len()) {
            return Vec::new();
        }
        let with_rest = |&part: &TermId| {
            let longer = &rest + self.build.length(part);
            (part, std::mem::replace(&mut rest, longer))
        };
        parts.iter().rev().map(with_rest).collect()
    }

    /// If `u·v·w` is a numeral and `|w| ≥ k`, then `10^k · to_int(v) ≤ to_int(u·v·w)`. This is used for the
    /// parts and windows that are converted already.
    pub(super) fn bound_parts(&mut self, whole: &Conversion, all: &[Conversion]) {
        let (value, parts) = (self.build.linear(whole.term), self.parts(whole.subject));
        for inner in all {
            let rest = match self.build.matches(inner.subject, Op::Substr) {
                Some([base, start, _]) if base == whole.subject => {
                    self.build.length(base) - self.build.linear(start) - self.build.length(inner.subject)
                }
                _ if let Some((_, rest)) = parts.iter().rfind(|part| part.0 == inner.subject) => rest.clone(),
                _ => continue,
            };
            let k = self.candidate.form(&rest).to_usize().map_or(COARSE_REACH, |k| k.min(COARSE_REACH));
            let excess = &value - self.build.linear(inner.term).scaled(&power_of_ten(k));
            self.offer(
                rules::PartBelowWhole,
                &[whole.term, inner.term],
                &[value.clone(), rest - k as i64],
                &[excess],
            );
        }
    }

    /// A numeral is the sum of its non-empty parts, each shifted by the length of what follows. Where neither
    /// factor is constant, that length is fixed, unless it is beyond `reach`.
    pub(super) fn sum_parts(&mut self, whole: &Conversion, reach: usize) {
        let (value, parts) = (self.build.linear(whole.term), self.parts(whole.subject));
        let (mut sum, mut conditions) = (Linear::default(), vec![value.clone()]);
        for (part, rest) in &parts {
            let length = self.build.length(*part);
            if self.candidate.form(&length).is_zero() {
                conditions.push(-&length);
                continue;
            }
            let part = self.value_of(*part);
            let shifted = match (part.as_constant(), self.candidate.form(rest).to_usize()) {
                (Some(digits), _) => self.power(rest).scaled(digits),
                (None, Some(k)) if k <= reach || rest.summands.is_empty() => {
                    conditions.extend(self.fixed(rest));
                    part.scaled(&power_of_ten(k))
                }
                _ => return,
            };
            conditions.push(length - 1);
            sum = sum + shifted;
        }
        if !parts.is_empty() && self.candidate.form(&sum) != whole.value {
            let conditions: Vec<TermId> =
                conditions.into_iter().map(|form| self.build.non_negative(form)).collect();
            let (condition, same) = (self.build.and(conditions), self.build.same(&value, &sum));
            self.findings.add(Lemma::new(
                rules::SumOfParts,
                [whole.term],
                self.build.implies(condition, same),
            ));
        }
    }

    /// Equal strings have equal values. This is used where the candidate has built the same text twice.
    pub(super) fn equal_numerals(&mut self, conversion: &Conversion, all: &[Conversion]) -> Result<(), Stop> {
        let length = conversion.text.len();
        for other in all.iter().filter(|other| conversion.faults > 0 && other.value != conversion.value) {
            if other.text.len() == length && other.text.equals(&conversion.text, self.budget)? {
                let equal = self.build.eq(conversion.subject, other.subject);
                let same = self.build.plain_equation(conversion.term, other.term);
                let premises = [conversion.term.min(other.term), conversion.term.max(other.term)];
                self.findings.add(Lemma::new(
                    rules::EqualNumerals,
                    premises,
                    self.build.implies(equal, same),
                ));
                break;
            }
        }
        Ok(())
    }

    /// Converts both sides of the equations and disequations that the subject occurs in, so that arithmetic
    /// sees them. Different numerals of one length have different values.
    pub(super) fn convert_equations(&mut self, conversion: &Conversion) {
        let facts = &self.candidate.facts;
        for (atoms, holds) in [(&facts.equations, true), (&facts.disequations, false)] {
            for &atom in atoms {
                let (build, sides) = (&*self.build, self.build.args(atom));
                let occurs = |&side: &TermId| {
                    side == conversion.subject || build.parts(side).contains(&conversion.subject)
                };
                if !sides.iter().any(occurs) || sides.iter().any(|&side| build.is_constant(side)) {
                    continue;
                }
                let (a, b, build) = (self.value_of(sides[0]), self.value_of(sides[1]), &mut *self.build);
                let (same, premises) = (build.same(&a, &b), [build.signed(atom, holds), conversion.term]);
                self.findings.add(if holds {
                    Lemma::new(rules::EqualNumerals, premises, same)
                } else {
                    let gap = build.length(sides[0]) - build.length(sides[1]);
                    let alike = [same, build.non_negative(a), build.is_zero(gap)];
                    let alike = build.and(alike);
                    Lemma::new(rules::SameSpelling, premises, build.not(alike))
                });
            }
        }
    }
}
