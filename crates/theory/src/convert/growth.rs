//! Accepts a numeral that is greater than its value in the candidate, where the query only bounds it from below.
//!
//! So a numeral of a million digits, whose length is all that matters, is never converted.

use base::{Budget, Int, Rope, Set, Stop};
use infer::Candidate;
use normal::Builder;
use term::{Op, TermId};

use super::LONG_SUM;

/// Whether the query holds with the value of `text` in the place of the candidate's `value` of `term`.
pub fn may_exceed(
    build: &Builder,
    candidate: &Candidate,
    term: TermId,
    value: &Int,
    text: &Rope,
    budget: &Budget,
) -> Result<bool, Stop> {
    // `10^(d−1)` has more than `3·(d−1)` bits.
    let exceeds = |digits: &Int| *digits > LONG_SUM as i64 && (digits - 1) * 3 > Int::from(value.bit_len());
    if !exceeds(&text.len())
        || build.terms.op(build.terms.args(term)[0]) == Op::FromInt
        || !eval::significant_digits(text, budget)?.is_some_and(|digits| exceeds(&digits.len()))
    {
        return Ok(false);
    }
    budget.charge(build.terms.count() / 2)?;
    let inequalities = candidate.assignment.original_inequalities();
    let mut factors =
        inequalities.iter().flat_map(|form| &form.summands).filter(|summand| summand.0 == term).peekable();
    Ok(factors.peek().is_some()
        && factors.all(|summand| summand.1.is_positive())
        && is_only_compared(build, term))
}

/// Whether `term` occurs in nothing but linear comparisons of integers.
fn is_only_compared(build: &Builder, term: TermId) -> bool {
    let mut sums = Set::from_iter([term]);
    for parent in (term.index() + 1..build.terms.count()).map(TermId::new) {
        match (build.terms.op(parent), build.terms.args(parent)) {
            (_, args) if !args.iter().any(|arg| sums.contains(arg)) => {}
            (Op::Le | Op::Eq, _) => {}
            (Op::Add, _) => _ = sums.insert(parent),
            (Op::Mul, &[factor, _]) if build.is_constant(factor) => _ = sums.insert(parent),
            _ => return false,
        }
    }
    true
}
