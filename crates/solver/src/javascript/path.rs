//! The last resort for a term that automata do not capture: one path of the reference matcher at a time.
//!
//! The matcher takes the same path on every subject that has the same length, characters in the same classes,
//! and the same outcome for each comparison by a backreference. Each length has finitely many paths.

use std::ops::Range;

use base::{Budget, Set, Stop};
use eval::{Operand, ecma};
use js::{Comparison, Pattern, Piece};
use term::{Js, Op, TermId, Value};

use super::cuts::written;
use super::replace::Template;
use crate::linear::Linear;
use crate::refine::Fault;
use crate::rewrite::Rewriter;
use crate::rule::Rule;
use crate::search::{Candidate, Findings};

/// A path with more comparisons than this only speaks of the candidate's own subject.
const MAX_COMPARISONS: usize = 256;

/// A subject, its text in the candidate, and the operation on it.
struct Run<'a> {
    pattern: &'a Pattern,
    operation: Op,
    s: TermId,
    text: Vec<u32>,
}

impl Rewriter {
    pub(super) fn follow_path(
        &mut self,
        candidate: &Candidate,
        fault: &Fault,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let args = self.args(fault.term);
        let operation = if self.search_of(fault.term).is_some() { fault.term } else { args[0] };
        let (search, s) = self.search_of(operation).ok_or(Stop::Effort)?;
        let Ok(Operand::Value(Value::Str(text))) = candidate.value(self, s, budget) else { return Ok(()) };
        let (pattern, operation) = (&*self.pattern(search.pattern)?, self.terms.op(operation));
        let run = Run { pattern, operation, s, text: written(&text, budget)? };
        let limit = match (operation, self.replacement(fault.term)) {
            (_, Some(replacement)) => Some(replacement.limit(fault)),
            (Op::Js(Js::Split, _), _) => None,
            (Op::Js(Js::Match, _), _) => Some(usize::MAX),
            _ => Some(1),
        };
        let mut conditions = Vec::new();
        for (&arg, value) in args.iter().zip(&fault.args).filter(|(_, value)| value.as_int().is_some()) {
            let value = self.literal(value).ok_or(Stop::Effort)?;
            conditions.push(self.eq(arg, value));
        }
        let (mut comparisons, mut seen) = (pattern.comparisons(&run.text, limit, budget)?, Set::default());
        comparisons.retain(|comparison| seen.insert(comparison.clone()));
        let own = self.terms.string(&run.text[..]);
        let own = self.eq(s, own);
        // Under `i` a comparison is no equation.
        if comparisons.len() > if pattern.flags().ignore_case { 0 } else { MAX_COMPARISONS } {
            conditions.push(own);
        } else {
            conditions.push(self.has_shape(&run, budget)?);
            let first = conditions.len();
            conditions.extend(comparisons.iter().map(|comparison| self.outcome(s, comparison)));
            // The last comparison that succeeded is the likeliest to have decided the result.
            if let Some(last) = comparisons.iter().rposition(|comparison| comparison.same) {
                let otherwise = self.not(conditions[first + last]);
                findings.hints.push(self.and(conditions[..first + last].iter().copied().chain([otherwise])));
            }
        }
        let (condition, result) = (self.and(conditions), self.result_on_path(&run, fault, budget)?);
        let right = self.plain_equation(fault.term, result);
        findings.add(fault.lemma(self, Rule::FollowPath, condition, right));
        findings.hints.push(condition);
        Ok(())
    }

    /// The subject has a character like the candidate's at each position.
    fn has_shape(&mut self, run: &Run, budget: &Budget) -> Result<TermId, Stop> {
        let mut classes = Vec::new();
        for &char in &run.text {
            budget.charge(8 * run.pattern.nodes().len())?;
            classes.push(self.languages().chars(ecma::char_set(&run.pattern.alike(char))));
        }
        let shape = self.languages().concat_all(&classes);
        Ok(self.member(run.s, shape))
    }

    fn outcome(&mut self, s: TermId, Comparison { captured, at, same }: &Comparison) -> TermId {
        let equal = if captured.len() == 1 {
            let [left, right] = [captured.start, *at].map(|at| self.read(s, &Linear::constant(at)));
            self.same(&left, &right)
        } else {
            let [left, right] = [captured.start, *at].map(|at| self.part(s, at..at + captured.len()));
            self.eq(left, right)
        };
        self.signed(equal, *same)
    }

    fn part(&mut self, s: TermId, range: Range<usize>) -> TermId {
        self.slice(s, &Linear::constant(range.start), &Linear::constant(range.end))
    }

    /// A string result is made of the same windows all along the path. Any other is constant.
    fn result_on_path(&mut self, run: &Run, fault: &Fault, budget: &Budget) -> Result<TermId, Stop> {
        let Run { pattern, operation, s, ref text } = *run;
        if self.terms.op(fault.term) == Op::SeqNth {
            let items = match operation {
                Op::Js(Js::Split, _) => pattern.split(text, budget)?,
                Op::Js(Js::Match, _) => pattern.match_all(text, budget)?,
                _ => pattern.exec(text, budget)?,
            };
            let item = fault.args[1].as_int().and_then(|index| items.get(index.to_usize()?));
            return Ok(self.part(s, item.cloned().unwrap_or_default()));
        }
        let Some(replacement) = self.replacement(fault.term) else {
            return self.literal(&fault.right).ok_or(Stop::Effort);
        };
        let (mut parts, mut copied) = (Vec::new(), 0);
        for found in pattern.matches(text, replacement.limit(fault), budget)? {
            budget.charge(64 + self.take_ticks())?;
            parts.push(self.part(s, std::mem::replace(&mut copied, found.range.end)..found.range.start));
            match &replacement.template {
                Template::Unknown(with) => parts.push(*with),
                Template::Pieces(pieces) => parts.extend(pieces.iter().map(|piece| match piece {
                    Piece::Text(with) => self.terms.string(&with[..]),
                    _ => self.part(s, found.range_of(piece, text.len())),
                })),
            }
        }
        parts.push(self.part(s, copied..text.len()));
        Ok(self.concat(&parts))
    }
}
