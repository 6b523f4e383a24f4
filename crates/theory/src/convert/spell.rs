//! Ties one value to its digits, and hints at models in which numbers and strings agree.

use base::{Int, Rope};
use lang::Regex;
use normal::{Builder, Lemma, Linear};
use term::{Op, TermId};

use super::define::{digit_sum, is_digit_at};
use super::{COARSE_FAULTS, Conversion, MAX_DIGITS, Round, ZERO_CODE, power_of_ten, rules};

/// `value` in `width` digits, if it fits.
pub fn padded(value: &Int, width: &Int) -> Option<Rope> {
    let numeral = Rope::from(value.to_radix(10).as_str());
    let zeros = width - numeral.len();
    (!zeros.is_negative()).then(|| Rope::concat([Rope::from("0").repeat(&zeros), numeral]))
}

/// `0*w`, where `w` is the numeral of `value`.
fn spellings(build: &mut Builder, value: &Int) -> Regex {
    let digits: Vec<u32> = value.to_radix(10).chars().map(u32::from).collect();
    let [zero, numeral] = [&[ZERO_CODE][..], &digits].map(|word| build.languages().word(word));
    let zeros = build.languages().star(zero);
    build.languages().concat(zeros, numeral)
}

impl Round<'_> {
    /// Corrects a faulty value, and asks for the string to follow the number.
    pub(super) fn spell_out(&mut self, conversion: &Conversion, longest_sum: usize) {
        if self.spell(conversion, longest_sum) {
            let hint = self.assignment(conversion, &conversion.value);
            self.findings.hints.push(hint);
        }
    }

    /// Adds a lemma that excludes a faulty value. Returns whether it only speaks of that one value.
    pub(super) fn spell(&mut self, conversion: &Conversion, longest_sum: usize) -> bool {
        let misfits = self.bound_width(conversion);
        let (build, s) = (&mut *self.build, conversion.subject);
        let value = build.linear(conversion.term);
        if let Some(width) = conversion.width().filter(|&width| width <= longest_sum && !misfits) {
            // A numeral of a known length is the sum of its digits.
            let (length, sum) = (build.length(s), digit_sum(build, s, width));
            let conditions =
                [build.same(&length, &Linear::constant(width)), build.non_negative(value.clone())];
            let mut parts: Vec<TermId> = (0..width).map(|index| is_digit_at(build, s, index)).collect();
            parts.push(build.same(&value, &sum));
            let (condition, conclusion) = (build.and(conditions), build.and(parts));
            self.findings.add(Lemma::new(
                rules::DigitSum,
                [conversion.term],
                build.implies(condition, conclusion),
            ));
            return false;
        } else if !misfits {
            // A known value is spelled by its numeral after some zeros.
            let language = spellings(build, &conversion.value);
            let (same, spelled) =
                (build.same(&value, &Linear::constant(conversion.value.clone())), build.member(s, language));
            self.findings.add(Lemma::new(rules::SpellValue, [conversion.term], build.implies(same, spelled)));
        }
        !misfits
    }

    /// `to_int(s) ≥ 10^k` needs `|s| > k`, and the converse holds for `k > 0` where `s` is a `from_int`.
    /// Returns whether the candidate breaks this.
    fn bound_width(&mut self, conversion: &Conversion) -> bool {
        let (value, length) = (self.build.linear(conversion.term), self.build.length(conversion.subject));
        let (digits, known) = (conversion.value.to_radix(10).len(), self.findings.lemmas.len());
        let is_canonical = self.build.terms.op(conversion.subject) == Op::FromInt;
        let width = conversion.width().unwrap_or(MAX_DIGITS);
        let exponents = if width < digits { [width, digits - 1] } else { [digits, width - 1] };
        for k in exponents.into_iter().filter(|&k| width < digits || (is_canonical && k > 0)) {
            let (large, long) = ([&value - Linear::constant(power_of_ten(k))], [&length - (k as i64 + 1)]);
            self.offer(rules::NumeralWidth, &[conversion.term], &large, &long);
            if is_canonical {
                self.offer(rules::NumeralWidth, &[conversion.term], &long, &large);
            }
        }
        self.findings.lemmas.len() > known
    }

    /// The subject keeps its length, and spells `value`.
    fn assignment(&mut self, conversion: &Conversion, value: &Int) -> TermId {
        self.assignment_at(conversion, value, &conversion.text.len())
    }

    /// The subject spells the candidate's value, and gets longer if it has to.
    pub(super) fn widened_assignment(&mut self, conversion: &Conversion) -> TermId {
        let width = conversion.text.len().max(conversion.value.to_radix(10).len().into());
        self.assignment_at(conversion, &conversion.value, &width)
    }

    fn assignment_at(&mut self, conversion: &Conversion, value: &Int, width: &Int) -> TermId {
        let (build, s) = (&mut *self.build, conversion.subject);
        let spelled = match padded(value, width).map(|text| text.to_vec(MAX_DIGITS)) {
            None => TermId::FALSE,
            Some(Some(word)) => {
                let word = build.terms.string(word);
                build.eq(s, word)
            }
            Some(None) => {
                let language = spellings(build, value);
                build.member(s, language)
            }
        };
        let same = build.same(&build.linear(conversion.term), &Linear::constant(value.clone()));
        build.and([spelled, same])
    }

    /// The subjects keep their lengths, and the powers are right.
    fn frame(&mut self, all: &[Conversion]) -> TermId {
        let mut parts = self.right_powers();
        for conversion in all {
            let length = self.build.length(conversion.subject);
            parts.push(self.build.same(&length, &Linear::constant(conversion.text.len())));
        }
        self.build.and(parts)
    }

    pub(super) fn hint(&mut self, parts: Vec<TermId>) -> bool {
        let hint = self.build.and(parts);
        self.findings.hints.extend((hint != TermId::FALSE).then_some(hint));
        hint != TermId::FALSE
    }

    /// Guesses that the numbers follow the strings that were built. Returns whether that is possible at all.
    pub(super) fn hint_built(&mut self, all: &[Conversion]) -> bool {
        let mut parts = vec![self.frame(all)];
        for conversion in all {
            let digits = conversion.text.to_vec(MAX_DIGITS).unwrap_or_default();
            let digits: String = digits.into_iter().filter_map(char::from_u32).collect();
            parts.push(
                Int::parse(&digits, 10).map_or(TermId::FALSE, |value| self.assignment(conversion, &value)),
            );
        }
        self.hint(parts)
    }

    /// Guesses that the strings spell the `nearest` values in their languages, and then only that their lengths
    /// stay, so that the exact lemmas can converge there.
    pub(super) fn hint_nearest(&mut self, all: &[Conversion], nearest: &[(&Conversion, Int)]) {
        let frame = self.frame(all);
        let mut parts = vec![frame];
        for (conversion, value) in nearest {
            // The parts settle the value of a concatenation.
            if self.build.terms.op(conversion.subject) != Op::Concat {
                parts.push(self.assignment(conversion, value));
            }
        }
        self.hint(parts);
        self.hint(vec![frame]);
    }

    /// Ties the value to the first and the last character, where the formulas read them or nothing else helps.
    pub(super) fn end_digits(&mut self, conversion: &Conversion) {
        let (value, length) = (self.build.linear(conversion.term), self.build.length(conversion.subject));
        let [first, last] = [Linear::default(), &length - 1].map(|index| {
            let digit = self.build.read(conversion.subject, &index) - i64::from(ZERO_CODE);
            let [(read, _)] = digit.summands[..] else { return None };
            (conversion.faults > COARSE_FAULTS || self.candidate.facts.terms.contains(&read)).then_some(digit)
        });
        if let Some(digit) = first {
            // A numeral that starts with `d` has `d ≤ 10 · to_int(s) / 10^|s| < d + 1`.
            let ([at_most, at_least], d) = (self.fixed(&digit), self.candidate.form(&digit));
            let (power, tenfold) = (self.power(&length), value.scaled(&Int::small(10)));
            let (over, under) = (&tenfold - power.scaled(&d), power.scaled(&(d + 1)) - tenfold - 10);
            self.offer(rules::FirstDigit, &[conversion.term], &[value.clone(), at_least], &[over]);
            self.offer(rules::FirstDigit, &[conversion.term], &[value.clone(), at_most], &[under]);
        }
        if let Some(digit) =
            last.filter(|digit| self.candidate.form(digit) != conversion.value.rem_euclid(&Int::small(10)))
        {
            // The last digit of a numeral is its value modulo 10.
            let build = &mut *self.build;
            let ten = build.terms.int(10);
            let residue = build.apply(Op::Mod, &[conversion.term, ten]);
            let (valid, same) = (build.non_negative(value), build.same(&build.linear(residue), &digit));
            self.findings.add(Lemma::new(rules::LastDigit, [conversion.term], build.implies(valid, same)));
        }
    }
}
