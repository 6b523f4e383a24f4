//! Equations between languages that are not constant, reduced to memberships one word at a time.

use base::{Budget, Stop};
use eval::Operand;
use term::{Op, Sort, TermId};

use super::Fault;
use crate::preprocess::spell;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};
use crate::witness::{Role, difference};

/// Equal languages agree on the word that tells the candidate's apart. Different ones disagree on some word.
pub fn compare(rw: &mut Rewriter, fault: &Fault, budget: &Budget) -> Result<Option<Lemma>, Stop> {
    let [Operand::Language(a), Operand::Language(b)] = fault.args[..] else {
        return Ok(fault.evaluation(rw));
    };
    let (sides, word) = (rw.args(fault.term), difference(rw, a, b, budget)?);
    let s = match &word {
        Some(word) => spell(rw, word),
        None => rw.witness(Role::Difference, 0, &sides, Sort::String),
    };
    let [left, right] = [0, 1].map(|side| rw.apply(Op::InRe, &[s, sides[side]]));
    let agree = rw.iff(left, right);
    let conclusion = rw.signed(agree, word.is_some());
    Ok(Some(fault.lemma(rw, Rule::CompareLanguages, TermId::TRUE, conclusion)))
}
