//! Equations between languages that are not constant, reduced to memberships one word at a time.

use base::{Budget, Rope, Stop};
use eval::Operand;
use infer::Fault;
use lang::Regex;
use normal::{Builder, Lemma, Role};
use term::{Op, Sort, TermId, Value};

use super::rules;

/// `(a, b)`: a word that is in just one of two languages, or the empty word.
static DIFFERENCE: Role = Role::new(|build, _, args, budget| {
    let [Operand::Language(a), Operand::Language(b)] = *args else { return Ok(None) };
    Ok(Some(Value::Str(difference(build, a, b, budget)?.unwrap_or_default())))
});

/// Equal languages agree on the word that tells the candidate's apart. Different ones disagree on some word.
pub fn compare(build: &mut Builder, fault: &Fault, budget: &Budget) -> Result<Option<Lemma>, Stop> {
    let [Operand::Language(a), Operand::Language(b)] = fault.args[..] else {
        return Ok(fault.evaluation(build));
    };
    let (sides, word) = (build.args(fault.term), difference(build, a, b, budget)?);
    let s = match &word {
        Some(word) => build.spell(word),
        None => build.witness(&DIFFERENCE, 0, &sides, Sort::String),
    };
    let [left, right] = [0, 1].map(|side| build.apply(Op::InRe, &[s, sides[side]]));
    let agree = build.iff(left, right);
    let conclusion = build.signed(agree, word.is_some());
    Ok(Some(fault.lemma(build, rules::CompareLanguages, TermId::TRUE, conclusion)))
}

/// A word that is in just one of `a` and `b`.
fn difference(build: &mut Builder, a: Regex, b: Regex, budget: &Budget) -> Result<Option<Rope>, Stop> {
    let languages = build.languages();
    let halves = [(a, b), (b, a)].map(|(inside, outside)| {
        let others = languages.complement(outside);
        languages.inter(&[inside, others])
    });
    let either = languages.union(&halves);
    languages.witness(either, budget)
}
