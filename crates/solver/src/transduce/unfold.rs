//! The last resort, and the method for unknown patterns: one match or one character at a time.
//!
//! At bounded lengths finitely many of these lemmas make every value right, so no model is missed.

use base::{Budget, Int, Rope, Stop};
use eval::{Error, Operand};
use lang::Regex;
use term::{Op, Sort, TermId, Value};

use crate::linear::Linear;
use crate::refine::Fault;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};
use crate::search::{Candidate, Findings};
use crate::witness::Role;

pub fn unfolds(op: Op) -> bool {
    use Op::*;
    matches!(op, ReplaceAll | ReplaceRe | ReplaceReAll | IndexOfRe | ToLower | ToUpper | Reverse)
}

/// Adds lemmas that the wrong value of an operator that `unfolds` breaks.
pub fn unfold(
    rw: &mut Rewriter,
    candidate: &Candidate,
    fault: &Fault,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Error> {
    let term = fault.term;
    let (rule, formula) = match (rw.terms.op(term), &rw.args(term)[..], &fault.right) {
        (Op::ReplaceAll, &[s, pattern, with], _) => {
            (Rule::UnfoldReplace, rw.unfold_word(term, s, pattern, with))
        }
        (Op::ReplaceRe | Op::ReplaceReAll, &[s, pattern, with], _) => {
            (Rule::UnfoldReplace, rw.unfold_pattern(term, s, pattern, with))
        }
        (Op::IndexOfRe, &[s, pattern, TermId::ZERO], Operand::Value(Value::Int(first))) => {
            (Rule::EarlierMatch, rw.earlier_match(term, s, pattern, first))
        }
        (Op::ToLower | Op::ToUpper | Op::Reverse, &[s], Operand::Value(Value::Str(right))) => {
            let at = candidate.strings[&term].mismatch(right, budget)?.unwrap_or_default();
            let source = if rw.terms.op(term) == Op::Reverse { right.len() - &at - 1 } else { at.clone() };
            // The index of a read of the subject stays right when the lengths change.
            let reads = candidate.facts.terms.iter().filter_map(|&read| rw.matches(read, Op::Read));
            let read =
                reads.into_iter().find(|&[base, index]| base == s && candidate.int(rw, index) == source);
            let index = match read {
                Some([_, index]) if rw.terms.op(term) == Op::Reverse => rw.length(s) - rw.linear(index) - 1,
                Some([_, index]) => rw.linear(index),
                None => Linear::constant(at),
            };
            (Rule::MapCharacter, rw.map_character(term, &index))
        }
        _ => {
            findings.lemmas.extend(fault.evaluation(rw));
            return Ok(());
        }
    };
    findings.add(Lemma::new(rule, [term], formula));
    Ok(())
}

impl Rewriter {
    fn unfold_word(&mut self, result: TermId, s: TermId, pattern: TermId, with: TermId) -> TermId {
        let index = self.apply(Op::IndexOf, &[s, pattern, TermId::ZERO]);
        let (index, size) = (self.linear(index), self.length(pattern));
        let conditions = [self.non_negative(index.clone()), self.non_negative(&size - 1)];
        let (found, changed) = (self.and(conditions), self.splice(result, &index, &size, with));
        let unchanged = self.derived_equation(result, s);
        self.ite(found, changed, unchanged)
    }

    fn unfold_pattern(&mut self, result: TermId, s: TermId, mut pattern: TermId, with: TermId) -> TermId {
        let some = self.languages().concat(Regex::ANY_CHAR, Regex::ALL);
        let some = self.language(some);
        if self.terms.op(result) == Op::ReplaceReAll {
            pattern = self.apply(Op::ReInter, &[pattern, some]);
        }
        let index = self.apply(Op::IndexOfRe, &[s, pattern, TermId::ZERO]);
        let index = self.linear(index);
        let rest = self.suffix(s, &index);
        let size = self.witness(Role::MatchLength, 0, &[rest, pattern], Sort::Int);
        let size = self.linear(size);
        let (matched, longer) = (self.window(s, &index, &size), self.apply(Op::ReConcat, &[pattern, some]));
        let (overshoots, length) = (self.apply(Op::InRe, &[matched, longer]), self.length(s));
        let changed = [
            self.at_most(&(&index + &size), &length),
            self.apply(Op::InRe, &[matched, pattern]),
            self.not(overshoots),
            self.splice(result, &index, &size, with),
        ];
        let (found, changed) = (self.non_negative(index), self.and(changed));
        let unchanged = self.derived_equation(result, s);
        self.ite(found, changed, unchanged)
    }

    /// `result` is its subject with `with` in place of the match at `index`, and the rest still to be done.
    fn splice(&mut self, result: TermId, index: &Linear, size: &Linear, with: TermId) -> TermId {
        let (op, mut args) = (self.terms.op(result), self.args(result));
        let (before, mut rest) = (self.prefix(args[0], index), self.suffix(args[0], &(index + size)));
        if op != Op::ReplaceRe {
            args[0] = rest;
            rest = self.apply(op, &args);
            self.transducers.derived.insert(rest);
        }
        let spliced = self.concat(&[before, with, rest]);
        self.derived_equation(result, spliced)
    }

    pub fn derived_equation(&mut self, a: TermId, b: TermId) -> TermId {
        let equation = self.plain_equation(a, b);
        self.transducers.derived.insert(equation);
        equation
    }

    /// The index is at most `start` if a match starts there.
    fn earlier_match(&mut self, index: TermId, s: TermId, pattern: TermId, start: &Int) -> TermId {
        let (start, length) = (Linear::constant(start.clone()), self.length(s));
        let conditions =
            [self.between(&Linear::default(), &start, &length), self.match_starts(s, pattern, &start)];
        let (matches, early) =
            (self.and(conditions), self.between(&Linear::default(), &self.linear(index), &start));
        self.implies(matches, early)
    }
}

/// The length of the shortest prefix of `s` in `pattern`, or 0 if there is none.
pub fn match_length(rw: &mut Rewriter, s: &Rope, mut pattern: Regex, budget: &Budget) -> Result<Int, Stop> {
    let mut length = Int::ZERO;
    for &c in s.chunks().flatten() {
        if rw.languages().nullable(pattern) {
            break;
        }
        budget.charge(1)?;
        pattern = rw.languages().step(pattern, c, budget)?;
        length += 1;
    }
    Ok(if rw.languages().nullable(pattern) { length } else { Int::ZERO })
}
