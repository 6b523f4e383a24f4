//! Conversions between strings and numbers: corrects the values that a candidate gives to `to_int`.
//!
//! Lemmas come in three stages. Short or unconstrained strings are simply spelled out. *Coarse* lemmas have
//! small coefficients and hold for all lengths, so they end the search where magnitudes cannot fit. *Exact*
//! lemmas are only used once no coarse one is broken, and each faulty value breaks at least one of them.

mod class;
mod define;
mod gaps;
mod growth;
mod many;
mod parts;
mod powers;
mod residues;
mod rewrite;
mod spell;

use base::{Budget, Int, Map, Rope, Stop};
use infer::{Candidate, Claim, Findings, Options, Reason, Stage, Theory};
use normal::{Builder, Lemma, Linear, Rule};
use term::{Op, TermId};

use self::class::{Class, Classes};
use self::gaps::Automata;
use self::residues::Residues;

pub use self::rewrite::Rewriter;

normal::rules! {
    NumeralRoundTrip ValueOfChoice NotANumeral SignAsMembership NumeralEquation DefineToInt DefineFromInt
    DigitSum SpellValue NumeralWidth BelowPower PowerSecant ComparePowers ValueGap LeadingGap GapAtLength
    PartBelowWhole SumOfParts EqualNumerals SameSpelling FirstDigit LastDigit TrailingGap ResidueLanguage
    CommonResidue RestoreNumeral
}

const ZERO_CODE: u32 = '0' as u32;
/// No lemma or hint has a number of more digits. Arithmetic on longer ones takes milliseconds a step.
const MAX_DIGITS: usize = 1 << 15;
/// Writing a number out cannot be interrupted, so a longer one is refused.
const MAX_WRITTEN_BITS: usize = 1 << 20;
/// How often a value is wrong before its lengths are no longer taken one at a time.
const SIMPLE_FAULTS: u32 = 3;
/// How often a value is wrong before the exact lemmas stop waiting for the coarse ones.
const COARSE_FAULTS: u32 = 40;
/// How often a value may be wrong at a length beyond `MAX_DIGITS`.
const MAX_OVERLONG_FAULTS: u32 = 64;
/// A digit sum this long is cheaper than a look at the language.
const SHORT_SUM: usize = 4;
/// Without a language in the way, a digit sum this long is cheaper than trying single values.
const PLAIN_SUM: usize = 12;
/// After `STUBBORN_FAULTS`, integer search is trusted with a digit sum this long.
const LONG_SUM: usize = 24;
const STUBBORN_FAULTS: u32 = 12;

fn power_of_ten(exponent: usize) -> Int {
    Int::small(10).pow(exponent)
}

/// A relevant `to_int(subject)` that the candidate does not make negative.
struct Conversion {
    term: TermId,
    subject: TermId,
    value: Int,
    text: Rope,
    /// How often its value was wrong in this query, or 0 if it is right now.
    faults: u32,
}

impl Conversion {
    /// The length, unless it is too great to compute with.
    fn width(&self) -> Option<usize> {
        self.text.len().to_usize().filter(|&width| width <= MAX_DIGITS)
    }

    fn is_within(&self, width: usize) -> bool {
        self.text.len() <= width as i64
    }
}

/// One visit to a candidate.
struct Round<'a> {
    build: &'a mut Builder,
    candidate: &'a Candidate<'a>,
    findings: &'a mut Findings,
    budget: &'a Budget,
}

impl Round<'_> {
    /// Adds "if no condition is negative, then one of the cases is not", should the candidate break that.
    fn offer(&mut self, rule: Rule, premises: &[TermId], conditions: &[Linear], cases: &[Linear]) -> bool {
        let broken = self.candidate.violation(self.build, conditions, cases);
        broken.map(|formula| self.findings.add(Lemma::new(rule, premises, formula))).is_some()
    }

    /// Two forms that are both not negative while `form` keeps its value.
    fn fixed(&self, form: &Linear) -> [Linear; 2] {
        let excess = form - Linear::constant(self.candidate.form(form));
        [-&excess, excess]
    }
}

#[derive(Default)]
pub struct Conversions {
    faults: Map<TermId, u32>,
    overlong_faults: u32,
    /// Whether the strings of a candidate were tried as they are, ahead of any exact lemma.
    has_guessed: bool,
    joint_attempts: u32,
    automata: Automata,
    residues: Residues,
}

impl Theory for Conversions {
    fn claim(&self, build: &Builder, term: TermId) -> Option<Claim> {
        matches!(build.terms.op(term), Op::ToInt | Op::FromInt).then_some(Claim::Settled)
    }

    fn start_query(&mut self, _: &Options, _: &Budget) {
        self.faults.clear();
        (self.overlong_faults, self.has_guessed, self.joint_attempts) = (0, false, 0);
    }

    fn define(&mut self, build: &mut Builder, term: TermId, lemmas: &mut Vec<Lemma>) {
        let arg = build.terms.args(term)[0];
        lemmas.push(if build.terms.op(term) == Op::ToInt {
            Lemma::axiom(rules::DefineToInt, term, define::define_to_int(build, term, arg))
        } else {
            Lemma::axiom(rules::DefineFromInt, term, define::define_from_int(build, term, arg))
        });
        if let (Op::FromInt, Some([s])) = (build.terms.op(term), build.matches(arg, Op::ToInt)) {
            lemmas.push(Lemma::axiom(rules::RestoreNumeral, term, define::restore_numeral(build, term, s)));
        }
    }

    fn check(
        &mut self,
        stage: Stage,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        if stage == Stage::Verify { Ok(self.verify(build, candidate, findings, budget)?) } else { Ok(()) }
    }
}

impl Conversions {
    /// Adds lemmas and hints if a candidate whose strings are built gives one of them a wrong value.
    fn verify(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let all = self.conversions(build, candidate, budget)?;
        if all.iter().all(|conversion| conversion.faults == 0) {
            return Ok(());
        }
        self.overlong_faults += u32::from(all.iter().any(|c| c.faults > 0 && c.width().is_none()));
        if self.overlong_faults > MAX_OVERLONG_FAULTS {
            findings.gap = Some(Reason::Incomplete("a number of more than 32768 digits"));
            return Ok(());
        }
        findings.gap.get_or_insert(Reason::NoProgressOn(Op::ToInt));
        let classes = Classes::new(build, &candidate.facts);
        let round = &mut Round { build, candidate, findings, budget };
        if all.len() >= many::MANY && self.joint_attempts < many::MOST_ATTEMPTS {
            self.joint_attempts += 1;
            round.settle_together(&all, &classes)?;
        }
        let mut hard = Vec::new();
        for conversion in &all {
            budget.charge(64)?;
            let is_new = (1..=SIMPLE_FAULTS).contains(&conversion.faults);
            if is_new && conversion.is_within(SHORT_SUM) {
                round.spell_out(conversion, SHORT_SUM);
            } else if conversion.faults > 0 || round.has_power(conversion) {
                let class = classes.of(round.build, conversion.subject, budget)?;
                if is_new && class.is_plain {
                    round.spell_out(conversion, PLAIN_SUM);
                } else {
                    hard.push((conversion, class));
                }
            }
        }
        if hard.iter().any(|(conversion, _)| conversion.faults > 0) {
            let is_overdue = all.iter().any(|conversion| conversion.faults > COARSE_FAULTS);
            if self.coarse(round, &all, &hard)? && !is_overdue {
                return Ok(());
            }
            // Most often the magnitudes are all that matters, and arithmetic is spared the long numbers of lemmas.
            if std::mem::replace(&mut self.has_guessed, true) || !round.hint_built(&all) {
                self.exact(round, &all, &hard)?;
            }
        }
        Ok(())
    }

    fn conversions(
        &mut self,
        build: &Builder,
        candidate: &Candidate,
        budget: &Budget,
    ) -> Result<Vec<Conversion>, Stop> {
        let mut all = Vec::new();
        for &term in &candidate.facts.terms {
            let Some([subject]) = build.matches(term, Op::ToInt) else { continue };
            let (value, text) = (candidate.atom(term), candidate.values.strings[&subject].clone());
            if value.is_negative() || growth::may_exceed(build, candidate, term, &value, &text, budget)? {
                continue;
            } else if value.bit_len() > MAX_WRITTEN_BITS {
                return Err(Stop::Effort);
            }
            budget.charge(16 + value.bit_len() / 4)?;
            let faults = match spell::padded(&value, &text.len()) {
                Some(numeral) if numeral.equals(&text, budget)? => 0,
                _ => *self.faults.entry(term).and_modify(|faults| *faults += 1).or_insert(1),
            };
            all.push(Conversion { term, subject, value, text, faults });
        }
        Ok(all)
    }

    /// Returns whether any new lemma was found.
    fn coarse(
        &mut self,
        round: &mut Round,
        all: &[Conversion],
        hard: &[(&Conversion, Class)],
    ) -> Result<bool, Stop> {
        let start = round.findings.lemmas.len();
        for (conversion, class) in hard {
            round.below_power(conversion);
            round.end_digits(conversion);
            round.bound_parts(conversion, all);
            round.sum_parts(conversion, powers::COARSE_REACH);
            round.equal_numerals(conversion, all)?;
            self.residues.separate(round, conversion)?;
            if let Some(numerals) = self.automata.get(round, class.language)? {
                round.bound_by_language(conversion, class, numerals)?;
                if conversion.faults > STUBBORN_FAULTS {
                    round.common_residue(conversion, class, numerals)?;
                }
            }
        }
        round.compare_powers(powers::COARSE_REACH)?;
        Ok(round.findings.keep_new_lemmas(start, round.candidate))
    }

    fn exact(
        &mut self,
        round: &mut Round,
        all: &[Conversion],
        hard: &[(&Conversion, Class)],
    ) -> Result<(), Stop> {
        let mut nearest = Vec::new();
        for (conversion, class) in hard {
            let is_stubborn = conversion.faults > STUBBORN_FAULTS;
            let mut word = Some(conversion.value.clone());
            if conversion.faults > 0 {
                round.sum_parts(conversion, MAX_DIGITS);
                round.convert_equations(conversion);
                if let Some(numerals) = self.automata.get(round, class.language)? {
                    word = round.exclude_gaps(conversion, class, numerals)?;
                    if is_stubborn {
                        round.trailing_gap(conversion, class, numerals)?;
                    }
                }
                let longest_sum = if is_stubborn {
                    LONG_SUM
                } else if class.is_plain {
                    PLAIN_SUM
                } else {
                    SHORT_SUM
                };
                if word.as_ref() == Some(&conversion.value) || conversion.is_within(longest_sum) {
                    round.spell(conversion, longest_sum);
                }
            }
            nearest.extend(word.map(|word| (*conversion, word)));
        }
        round.compare_powers(MAX_DIGITS)?;
        round.hint_built(all);
        round.hint_nearest(all, &nearest);
        Ok(())
    }
}
