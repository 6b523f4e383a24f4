//! The last resort, and the method for unknown patterns: one match or one character at a time.
//!
//! At bounded lengths finitely many of these lemmas make every value right, so no model is missed.

use base::{Budget, Int, Rope, Stop};
use eval::{Error, Operand};
use infer::{Candidate, Fault, Findings};
use lang::Regex;
use normal::{Builder, Lemma, Linear, Role};
use term::{Op, Sort, TermId, Value};

use super::define::{map_character, match_starts};
use super::{Cache, recode, rules};

/// `(s, r)`: the length of the shortest prefix of `s` in `r`, or 0.
static MATCH_LENGTH: Role = Role::natural(|build, _, args, budget| {
    let [Operand::Value(Value::Str(s)), Operand::Language(pattern)] = args else { return Ok(None) };
    Ok(Some(Value::Int(match_length(build, s, *pattern, budget)?)))
});

pub fn unfolds(op: Op) -> bool {
    use Op::*;
    matches!(op, ReplaceAll | ReplaceRe | ReplaceReAll | IndexOfRe | ToLower | ToUpper | Reverse | Recode(_))
}

/// Adds lemmas that the wrong value of an operator that `unfolds` breaks.
pub fn unfold(
    build: &mut Builder,
    candidate: &Candidate,
    fault: &Fault,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Error> {
    let term = fault.term;
    let (rule, formula) = match (build.terms.op(term), &build.args(term)[..], &fault.right) {
        (Op::ReplaceAll, &[s, pattern, with], _) => {
            (rules::UnfoldReplace, unfold_word(build, term, s, pattern, with))
        }
        (Op::ReplaceRe | Op::ReplaceReAll, &[s, pattern, with], _) => {
            (rules::UnfoldReplace, unfold_pattern(build, term, s, pattern, with))
        }
        (Op::IndexOfRe, &[s, pattern, TermId::ZERO], Operand::Value(Value::Int(first))) => {
            (rules::EarlierMatch, earlier_match(build, term, s, pattern, first))
        }
        (Op::ToLower | Op::ToUpper | Op::Reverse, &[s], Operand::Value(Value::Str(right))) => {
            let at = candidate.values.strings[&term].mismatch(right, budget)?.unwrap_or_default();
            let source = if build.terms.op(term) == Op::Reverse { right.len() - &at - 1 } else { at.clone() };
            // The index of a read of the subject stays right when the lengths change.
            let reads = candidate.facts.terms.iter().filter_map(|&read| build.matches(read, Op::Read));
            let read =
                reads.into_iter().find(|&[base, index]| base == s && candidate.int(build, index) == source);
            let index = match read {
                Some([_, index]) if build.terms.op(term) == Op::Reverse => {
                    build.length(s) - build.linear(index) - 1
                }
                Some([_, index]) => build.linear(index),
                None => Linear::constant(at),
            };
            (rules::MapCharacter, map_character(build, term, &index))
        }
        (op, _, right) => {
            if let (Op::Recode(_), Some(right)) = (op, right.as_str())
                && candidate.length(build, term) != right.len()
            {
                findings.lemmas.extend(recode::measure(build, term, budget)?);
            }
            findings.lemmas.extend(fault.evaluation(build));
            return Ok(());
        }
    };
    findings.add(Lemma::new(rule, [term], formula));
    Ok(())
}

fn unfold_word(build: &mut Builder, result: TermId, s: TermId, pattern: TermId, with: TermId) -> TermId {
    let index = build.apply(Op::IndexOf, &[s, pattern, TermId::ZERO]);
    let (index, size) = (build.linear(index), build.length(pattern));
    let conditions = [build.non_negative(index.clone()), build.non_negative(&size - 1)];
    let (found, changed) = (build.and(conditions), splice(build, result, &index, &size, with));
    let unchanged = derived_equation(build, result, s);
    build.ite(found, changed, unchanged)
}

fn unfold_pattern(
    build: &mut Builder,
    result: TermId,
    s: TermId,
    mut pattern: TermId,
    with: TermId,
) -> TermId {
    let some = build.languages().concat(Regex::ANY_CHAR, Regex::ALL);
    let some = build.language(some);
    if build.terms.op(result) == Op::ReplaceReAll {
        pattern = build.apply(Op::ReInter, &[pattern, some]);
    }
    let index = build.apply(Op::IndexOfRe, &[s, pattern, TermId::ZERO]);
    let index = build.linear(index);
    let rest = build.suffix(s, &index);
    let size = build.witness(&MATCH_LENGTH, 0, &[rest, pattern], Sort::Int);
    let size = build.linear(size);
    let (matched, longer) = (build.window(s, &index, &size), build.apply(Op::ReConcat, &[pattern, some]));
    let (overshoots, length) = (build.apply(Op::InRe, &[matched, longer]), build.length(s));
    let changed = [
        build.at_most(&(&index + &size), &length),
        build.apply(Op::InRe, &[matched, pattern]),
        build.not(overshoots),
        splice(build, result, &index, &size, with),
    ];
    let (found, changed) = (build.non_negative(index), build.and(changed));
    let unchanged = derived_equation(build, result, s);
    build.ite(found, changed, unchanged)
}

/// `result` is its subject with `with` in place of the match at `index`, and the rest still to be done.
fn splice(build: &mut Builder, result: TermId, index: &Linear, size: &Linear, with: TermId) -> TermId {
    let (op, mut args) = (build.terms.op(result), build.args(result));
    let (before, mut rest) = (build.prefix(args[0], index), build.suffix(args[0], &(index + size)));
    if op != Op::ReplaceRe {
        args[0] = rest;
        rest = build.apply(op, &args);
        build.cache::<Cache>().derived.insert(rest);
    }
    let spliced = build.concat(&[before, with, rest]);
    derived_equation(build, result, spliced)
}

pub fn derived_equation(build: &mut Builder, a: TermId, b: TermId) -> TermId {
    let equation = build.plain_equation(a, b);
    build.cache::<Cache>().derived.insert(equation);
    equation
}

/// The index is at most `start` if a match starts there.
fn earlier_match(build: &mut Builder, index: TermId, s: TermId, pattern: TermId, start: &Int) -> TermId {
    let (start, length) = (Linear::constant(start.clone()), build.length(s));
    let conditions =
        [build.between(&Linear::default(), &start, &length), match_starts(build, s, pattern, &start)];
    let (matches, early) =
        (build.and(conditions), build.between(&Linear::default(), &build.linear(index), &start));
    build.implies(matches, early)
}

/// The length of the shortest prefix of `s` in `pattern`, or 0 if there is none.
fn match_length(build: &mut Builder, s: &Rope, mut pattern: Regex, budget: &Budget) -> Result<Int, Stop> {
    let mut length = Int::ZERO;
    for &c in s.chunks().flatten() {
        if build.languages().nullable(pattern) {
            break;
        }
        budget.charge(1)?;
        pattern = build.languages().step(pattern, c, budget)?;
        length += 1;
    }
    Ok(if build.languages().nullable(pattern) { length } else { Int::ZERO })
}
