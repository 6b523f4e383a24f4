//! Residues of a value as languages of its string.

use std::collections::hash_map::Entry;

use base::{Int, Map, Stop};
use lang::{Numerals, Regex};
use normal::schedule::INSPECTION;
use normal::{Lemma, Linear};
use term::{Op, TermId};

use super::class::Class;
use super::{Conversion, Round, rules};

/// The automaton of a residue has a state for each remainder.
const MAX_MODULUS: usize = 1000;
/// The residues for all the moduli of one value must hold together, which multiplies their states.
const MAX_COMBINED_MODULUS: usize = 10_000;

#[derive(Default)]
pub struct Residues {
    /// The moduli that the formulas apply to each conversion.
    moduli: Map<TermId, Vec<usize>>,
    /// By residue and modulus.
    languages: Map<(usize, usize), Regex>,
}

impl Residues {
    /// Makes the string agree with a faulty value modulo the numbers that the formulas divide it by.
    pub(super) fn separate(&mut self, round: &mut Round, conversion: &Conversion) -> Result<(), Stop> {
        if conversion.faults == 0 {
            return Ok(());
        } else if let Entry::Vacant(slot) = self.moduli.entry(conversion.term) {
            slot.insert(moduli(round, conversion.term)?);
        }
        for modulus in self.moduli[&conversion.term].clone() {
            let language = self.language(round, conversion, modulus)?;
            if !round.build.languages().matches(language, &conversion.text, round.budget)? {
                round.require_residue(conversion, modulus, language);
            }
        }
        Ok(())
    }

    fn language(
        &mut self,
        round: &mut Round,
        conversion: &Conversion,
        modulus: usize,
    ) -> Result<Regex, Stop> {
        let residue = conversion.value.rem_euclid(&modulus.into()).to_usize().unwrap_or_default();
        if let Entry::Vacant(slot) = self.languages.entry((residue, modulus)) {
            round.budget.charge(64 * modulus)?;
            slot.insert(Numerals::residue_class(round.build.languages(), residue, modulus));
        }
        Ok(self.languages[&(residue, modulus)])
    }
}

impl Round<'_> {
    /// All the numerals of a language may leave one remainder, as those of `9+` do modulo 9.
    pub(super) fn common_residue(
        &mut self,
        conversion: &Conversion,
        class: &Class,
        numerals: &Numerals,
    ) -> Result<(), Stop> {
        let common = INSPECTION.run(self.budget, || numerals.common_residue(self.budget))?.flatten();
        if let Some((residue, modulus)) = common
            && conversion.value.rem_euclid(&modulus) != residue
        {
            let (build, premises) = (&mut *self.build, [&class.premises[..], &[conversion.term]].concat());
            let modulus = build.terms.int(modulus);
            let remainder = build.apply(Op::Mod, &[conversion.term, modulus]);
            let valid = build.non_negative(build.linear(conversion.term));
            let same = build.same(&build.linear(remainder), &Linear::constant(residue));
            self.findings.add(Lemma::new(rules::CommonResidue, premises, build.implies(valid, same)));
        }
        Ok(())
    }

    /// A value that is not negative and has this residue is spelled by a word of the residue's `language`.
    fn require_residue(&mut self, conversion: &Conversion, modulus: usize, language: Regex) {
        let (build, residue) = (&mut *self.build, conversion.value.rem_euclid(&modulus.into()));
        let modulus = build.terms.int(modulus);
        let remainder = build.apply(Op::Mod, &[conversion.term, modulus]);
        let conditions = [
            build.non_negative(build.linear(conversion.term)),
            build.same(&build.linear(remainder), &Linear::constant(residue)),
        ];
        let (condition, member) = (build.and(conditions), build.member(conversion.subject, language));
        self.findings.add(Lemma::new(
            rules::ResidueLanguage,
            [conversion.term],
            build.implies(condition, member),
        ));
    }
}

/// The divisors that a sum with `value` in it is divided by, and those that equations imply.
fn moduli(round: &Round, value: TermId) -> Result<Vec<usize>, Stop> {
    let (build, mut moduli) = (&*round.build, Vec::new());
    round.budget.charge(build.terms.count())?;
    for term in (0..build.terms.count()).map(TermId::new) {
        let (op @ (Op::Mod | Op::Eq), &[sum, other]) = (build.terms.op(term), build.terms.args(term)) else {
            continue;
        };
        let Some(constant) = build.terms.as_int(other) else { continue };
        let (own, others): (Vec<_>, Vec<_>) =
            build.linear(sum).summands.into_iter().partition(|summand| summand.0 == value);
        let modulus = if op == Op::Mod {
            constant.abs()
        } else {
            others.iter().fold(Int::ZERO, |gcd, summand| gcd.gcd(&summand.1))
        };
        if let Some(modulus) = modulus.to_usize().filter(|modulus| (2..=MAX_MODULUS).contains(modulus))
            && !own.is_empty()
            && !moduli.contains(&modulus)
            && moduli.iter().product::<usize>() * modulus <= MAX_COMBINED_MODULUS
        {
            moduli.push(modulus);
        }
    }
    Ok(moduli)
}
