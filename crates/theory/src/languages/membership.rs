//! Memberships in languages that are not constant, unfolded one factor at a time.

use base::{Budget, Int, Rope, Stop};
use eval::{Error, Operand};
use infer::{Candidate, Fault, Findings};
use lang::Regex;
use normal::{Builder, Linear, Role};
use term::{Op, Sort, TermId, Value};

use super::rules;

/// `(s, a, b)`: the last cut of `s` into a word of `a` and a word of `b`, or 0.
static CUT: Role = Role::natural(|build, _, args, budget| {
    let [Operand::Value(Value::Str(s)), Operand::Language(front), Operand::Language(back)] = args else {
        return Ok(None);
    };
    Ok(Some(Value::Int(last_cut(build, s, *front, *back, budget)?.unwrap_or_default())))
});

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
    build: &mut Builder,
    candidate: &Candidate,
    fault: &Fault,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Error> {
    let [s, language] = [0, 1].map(|index| build.terms.args(fault.term)[index]);
    let (Some(factors), Operand::Value(Value::Str(text))) = (factors(build, language), &fault.args[0]) else {
        findings.lemmas.extend(fault.evaluation(build));
        return Ok(());
    };
    let is_member = matches!(fault.right, Operand::Value(Value::Bool(true)));
    let cut = if let Some([word]) = build.matches(factors.front, Op::ToRe) {
        build.length(word)
    } else if !is_member {
        let witness = build.witness(&CUT, 0, &[s, factors.front, factors.back], Sort::Int);
        build.linear(witness)
    } else if let (Operand::Language(front), Operand::Language(back)) =
        (candidate.value(build, factors.front, budget)?, candidate.value(build, factors.back, budget)?)
    {
        Linear::constant(last_cut(build, text, front, back, budget)?.unwrap_or_default())
    } else {
        return Ok(());
    };
    let (length, head, tail) = (build.length(s), build.prefix(s, &cut), build.suffix(s, &cut));
    let parts = [
        build.between(&Linear::constant(factors.least), &cut, &length),
        build.apply(Op::InRe, &[head, factors.front]),
        build.apply(Op::InRe, &[tail, factors.back]),
    ];
    let empty = [build.is_empty(s), factors.or_empty];
    let cases = [build.and(empty), build.and(parts)];
    let unfolded = build.or(cases);
    let conclusion = build.signed(unfolded, !is_member);
    findings.add(fault.lemma(build, rules::UnfoldMembership, TermId::TRUE, conclusion));
    Ok(())
}

fn factors(build: &mut Builder, language: TermId) -> Option<Factors> {
    match (build.terms.op(language), &build.args(language)[..]) {
        (Op::ReConcat, &[front, ref rest @ ..]) if !rest.is_empty() => {
            let back = if let [only] = *rest { only } else { build.apply(Op::ReConcat, rest) };
            Some(Factors { front, back, or_empty: TermId::FALSE, least: 0 })
        }
        (Op::ReLoop, &[front, ref counts @ ..]) => {
            let counts: Vec<Int> =
                counts.iter().map(|&count| build.terms.as_int(count).cloned()).collect::<Option<_>>()?;
            let impossible = counts.get(1).is_some_and(|most| *most < counts[0]);
            let back = if impossible || counts.get(1).is_some_and(Int::is_zero) {
                build.language(Regex::NONE)
            } else {
                let fewer = counts.iter().map(|count| build.terms.int((count - 1).max(Int::ZERO)));
                let args: Vec<TermId> = [front].into_iter().chain(fewer).collect();
                build.apply(Op::ReLoop, &args)
            };
            let or_empty = match counts[0].is_zero() {
                _ if impossible => TermId::FALSE,
                true => TermId::TRUE,
                false => build.apply(Op::InRe, &[TermId::EMPTY, front]),
            };
            Some(Factors { front, back, or_empty, least: 1 })
        }
        _ => None,
    }
}

/// The last offset that cuts `s` into a word of `front` and a word of `back`.
fn last_cut(
    build: &mut Builder,
    s: &Rope,
    front: Regex,
    back: Regex,
    budget: &Budget,
) -> Result<Option<Int>, Stop> {
    let mut at = s.len();
    while !at.is_negative() {
        budget.charge(8)?;
        let (head, tail) = (s.slice(&Int::ZERO, &at), s.slice(&at, &(s.len() - &at)));
        if build.languages().matches(front, &head, budget)?
            && build.languages().matches(back, &tail, budget)?
        {
            return Ok(Some(at));
        }
        at -= 1;
    }
    Ok(None)
}
