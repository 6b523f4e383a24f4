//! Lemmas that keep a value out of the gaps between the numerals of its language.

use std::collections::hash_map::Entry;

use base::{Int, Map, Stop};
use lang::{Numerals, Place, Regex};
use normal::schedule::CONSTRUCTION;
use normal::{Lemma, Linear, Rule};
use term::{Op, TermId};

use super::class::Class;
use super::{Conversion, Round, power_of_ten, rules};

/// The numbers of leading digits that are looked at. Coarse lemmas use the first two.
const LEADING_WIDTHS: [usize; 4] = [2, 5, 10, 20];
/// So many trailing digits are looked at. Each one costs a quotient and a remainder in arithmetic.
const MAX_TRAILING_WIDTH: usize = 4;

/// The automata of the languages seen so far. One that was too large is `None`.
#[derive(Default)]
pub struct Automata(Map<Regex, Option<Numerals>>);

impl Automata {
    pub(super) fn get(&mut self, round: &mut Round, language: Regex) -> Result<Option<&Numerals>, Stop> {
        let numerals = match self.0.entry(language) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                let build = || Numerals::of(round.build.languages(), language, round.budget);
                slot.insert(CONSTRUCTION.run(round.budget, build)?)
            }
        };
        Ok(numerals.as_ref())
    }
}

/// Which gaps a lemma is wanted for. Only two are outer ones, but there may be no end of the inner ones.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gaps {
    Outer,
    All,
}

impl Round<'_> {
    /// The least and greatest value, and the least and greatest leading digits.
    pub(super) fn bound_by_language(
        &mut self,
        conversion: &Conversion,
        class: &Class,
        numerals: &Numerals,
    ) -> Result<(), Stop> {
        self.value_gap(conversion, class, numerals, Gaps::Outer)?;
        self.leading_gap(conversion, class, numerals, Gaps::Outer)
    }

    /// Excludes the gaps that the value lies in. Returns a nearest value that the language has at this length,
    /// which is the candidate's own if that was not excluded.
    pub(super) fn exclude_gaps(
        &mut self,
        conversion: &Conversion,
        class: &Class,
        numerals: &Numerals,
    ) -> Result<Option<Int>, Stop> {
        self.leading_gap(conversion, class, numerals, Gaps::All)?;
        self.value_gap(conversion, class, numerals, Gaps::All)?;
        let Some(width) = conversion.width() else { return Ok(Some(conversion.value.clone())) };
        let search = || numerals.place_at_width(&conversion.value, width, self.budget);
        let Some(Place::Gap { below, above }) = CONSTRUCTION.run(self.budget, search)? else {
            return Ok(Some(conversion.value.clone()));
        };
        let length = self.build.length(conversion.subject);
        let cases = outside(&self.build.linear(conversion.term), &below, &above);
        self.exclude(rules::GapAtLength, conversion, class, &self.fixed(&length), &cases);
        Ok(above.into_iter().chain(below).min_by_key(|word| (word - &conversion.value).abs()))
    }

    /// If `|s| ≥ k`, then `to_int(s) mod 10^k` is the value of the last `k` digits of some word.
    pub(super) fn trailing_gap(
        &mut self,
        conversion: &Conversion,
        class: &Class,
        numerals: &Numerals,
    ) -> Result<(), Stop> {
        for width in (1..=MAX_TRAILING_WIDTH).filter(|&width| !conversion.is_within(width)) {
            let modulus = power_of_ten(width);
            let last = conversion.value.rem_euclid(&modulus);
            let search = || numerals.place_of_suffix(&last, width, self.budget);
            if let Some(Place::Gap { below, above }) = CONSTRUCTION.run(self.budget, search)? {
                let (build, premises) =
                    (&mut *self.build, [&class.premises[..], &[conversion.term]].concat());
                let modulus = build.terms.int(modulus);
                let (residue, length) =
                    (build.apply(Op::Mod, &[conversion.term, modulus]), build.length(conversion.subject));
                let mut cases = outside(&build.linear(residue), &below, &above);
                cases.extend([-&build.linear(conversion.term) - 1, -&length + (width as i64 - 1)]);
                let cases: Vec<TermId> = cases.into_iter().map(|form| build.non_negative(form)).collect();
                self.findings.add(Lemma::new(rules::TrailingGap, premises, build.or(cases)));
                break;
            }
        }
        Ok(())
    }

    /// The value is that of some word, of whatever length.
    fn value_gap(
        &mut self,
        conversion: &Conversion,
        class: &Class,
        numerals: &Numerals,
        gaps: Gaps,
    ) -> Result<(), Stop> {
        let place = CONSTRUCTION.run(self.budget, || numerals.place(&conversion.value, self.budget))?;
        if let Some(Place::Gap { below, above }) = place
            && (gaps == Gaps::All || below.is_none() || above.is_none())
        {
            let cases = outside(&self.build.linear(conversion.term), &below, &above);
            self.exclude(rules::ValueGap, conversion, class, &[], &cases);
        }
        Ok(())
    }

    /// If `|s| ≥ k` and the first `k` digits have the value `p`, then `p ≤ 10^k · to_int(s) / 10^|s| < p + 1`.
    fn leading_gap(
        &mut self,
        conversion: &Conversion,
        class: &Class,
        numerals: &Numerals,
        gaps: Gaps,
    ) -> Result<(), Stop> {
        let length = self.build.length(conversion.subject);
        let power = self.power(&length);
        let whole = self.candidate.form(&power).max(Int::ONE);
        for &width in &LEADING_WIDTHS[..if gaps == Gaps::All { LEADING_WIDTHS.len() } else { 2 }] {
            let width = conversion.width().map_or(width, |all| all.min(width));
            let scale = power_of_ten(width);
            let (scaled, leading) = (
                self.build.linear(conversion.term).scaled(&scale),
                (&conversion.value * &scale).div_floor(&whole),
            );
            let place =
                CONSTRUCTION.run(self.budget, || numerals.place_of_prefix(&leading, width, self.budget))?;
            if let Some(Place::Gap { below, above }) = place
                && (gaps == Gaps::All || below.is_none() || above.is_none())
            {
                let under =
                    below.map(|digits| power.scaled(&(digits + 1)) - &scaled - Linear::constant(scale));
                let over = above.map(|digits| &scaled - power.scaled(&digits));
                let cases: Vec<Linear> = under.into_iter().chain(over).collect();
                self.exclude(rules::LeadingGap, conversion, class, &[&length - width as i64], &cases);
                break;
            }
        }
        Ok(())
    }

    fn exclude(
        &mut self,
        rule: Rule,
        conversion: &Conversion,
        class: &Class,
        conditions: &[Linear],
        cases: &[Linear],
    ) {
        let premises = [&class.premises[..], &[conversion.term]].concat();
        self.offer(rule, &premises, &[conditions, &[self.build.linear(conversion.term)]].concat(), cases);
    }
}

/// Forms of which one is not negative if `value ≤ below` or `value ≥ above`.
fn outside(value: &Linear, below: &Option<Int>, above: &Option<Int>) -> Vec<Linear> {
    let under = below.iter().map(|bound| Linear::constant(bound.clone()) - value);
    under.chain(above.iter().map(|bound| value - Linear::constant(bound.clone()))).collect()
}
