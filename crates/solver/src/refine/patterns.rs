//! Memberships in languages that are not constant, unfolded one factor at a time.

use base::{Budget, Int};
use eval::{Error, Operand};
use term::{Op, Sort, TermId, Value};

use super::Fault;
use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::rule::Rule;
use crate::search::{Candidate, Findings};
use crate::witness::{Role, last_cut};

/// A language as `front·back`, or else the empty word where `or_empty` holds.
struct Factors {
    front: TermId,
    back: TermId,
    or_empty: TermId,
    /// The front takes at least this many characters.
    least: i64,
}

/// A true membership has some cut, and a false one fails at the cut that the candidate has.
pub fn unfold(
    rw: &mut Rewriter,
    candidate: &Candidate,
    fault: &Fault,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Error> {
    let [s, language] = [0, 1].map(|index| rw.terms.args(fault.term)[index]);
    let (Some(factors), Operand::Value(Value::Str(text))) = (factors(rw, language), &fault.args[0]) else {
        findings.lemmas.extend(fault.evaluation(rw));
        return Ok(());
    };
    let is_member = matches!(fault.right, Operand::Value(Value::Bool(true)));
    let cut = if let Some([word]) = rw.matches(factors.front, Op::ToRe) {
        rw.length(word)
    } else if !is_member {
        let witness = rw.witness(Role::Cut, 0, &[s, factors.front, factors.back], Sort::Int);
        rw.linear(witness)
    } else if let (Operand::Language(front), Operand::Language(back)) =
        (candidate.value(rw, factors.front, budget)?, candidate.value(rw, factors.back, budget)?)
    {
        Linear::constant(last_cut(rw, text, front, back, budget)?.unwrap_or_default())
    } else {
        return Ok(());
    };
    let (length, head, tail) = (rw.length(s), rw.prefix(s, &cut), rw.suffix(s, &cut));
    let parts = [
        rw.between(&Linear::constant(factors.least), &cut, &length),
        rw.apply(Op::InRe, &[head, factors.front]),
        rw.apply(Op::InRe, &[tail, factors.back]),
    ];
    let empty = [rw.is_empty(s), factors.or_empty];
    let cases = [rw.and(empty), rw.and(parts)];
    let unfolded = rw.or(cases);
    let conclusion = rw.signed(unfolded, !is_member);
    findings.add(fault.lemma(rw, Rule::UnfoldMembership, TermId::TRUE, conclusion));
    Ok(())
}

fn factors(rw: &mut Rewriter, language: TermId) -> Option<Factors> {
    match (rw.terms.op(language), &rw.args(language)[..]) {
        (Op::ReConcat, &[front, ref rest @ ..]) if !rest.is_empty() => {
            let back = if let [only] = *rest { only } else { rw.apply(Op::ReConcat, rest) };
            Some(Factors { front, back, or_empty: TermId::FALSE, least: 0 })
        }
        (Op::ReLoop, &[front, ref counts @ ..]) => {
            let counts: Vec<Int> =
                counts.iter().map(|&count| rw.terms.as_int(count).cloned()).collect::<Option<_>>()?;
            let impossible = counts.get(1).is_some_and(|most| *most < counts[0]);
            let back = if impossible || counts.get(1).is_some_and(Int::is_zero) {
                rw.language(lang::Regex::NONE)
            } else {
                let fewer = counts.iter().map(|count| rw.terms.int((count - 1).max(Int::ZERO)));
                let args: Vec<TermId> = [front].into_iter().chain(fewer).collect();
                rw.apply(Op::ReLoop, &args)
            };
            let or_empty = match counts[0].is_zero() {
                _ if impossible => TermId::FALSE,
                true => TermId::TRUE,
                false => rw.apply(Op::InRe, &[TermId::EMPTY, front]),
            };
            Some(Factors { front, back, or_empty, least: 1 })
        }
        _ => None,
    }
}
