//! The last resort for a term that automata do not capture: one path of the reference matcher at a time.
//!
//! The matcher takes the same path on every subject that has the same length, characters in the same classes,
//! and the same outcome for each comparison by a backreference. Each length has finitely many paths.

use std::ops::Range;

use base::{Budget, Set, Stop};
use eval::Operand;
use infer::{Candidate, Fault, Findings};
use js::utf16::{self, Offsets};
use js::{Comparison, Pattern, Piece};
use normal::{Builder, Linear};
use term::{Js, Op, TermId, Value};

use super::cuts::{slice, written};
use super::replace::{Template, replacement_of};
use super::{astral, compiled, rules, search_of};

/// A path with more comparisons than this only speaks of the candidate's own subject.
const MAX_COMPARISONS: usize = 256;

/// A subject, its text in the candidate, and the operation on it.
struct Run<'a> {
    pattern: &'a Pattern,
    operation: Op,
    s: TermId,
    text: Vec<u32>,
}

pub fn follow_path(
    build: &mut Builder,
    candidate: &Candidate,
    fault: &Fault,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Stop> {
    let args = build.args(fault.term);
    let operation = if search_of(build, fault.term).is_some() { fault.term } else { args[0] };
    let (search, s) = search_of(build, operation).ok_or(Stop::Effort)?;
    let Ok(Operand::Value(Value::Str(text))) = candidate.value(build, s, budget) else { return Ok(()) };
    let (pattern, operation) = (&*compiled(build, search.pattern)?, build.terms.op(operation));
    let run = Run { pattern, operation, s, text: written(&text, budget)? };
    let limit = match (operation, replacement_of(build, fault.term)) {
        (_, Some(replacement)) => Some(replacement.limit(fault)),
        (Op::Js(Js::Split, _), _) => None,
        (Op::Js(Js::Match, _), _) => Some(usize::MAX),
        _ => Some(1),
    };
    let mut conditions = Vec::new();
    for (&arg, value) in args.iter().zip(&fault.args).filter(|(_, value)| value.as_int().is_some()) {
        let value = build.literal(value).ok_or(Stop::Effort)?;
        conditions.push(build.eq(arg, value));
    }
    let (mut comparisons, mut seen) = (pattern.comparisons(&run.text, limit, budget)?, Set::default());
    comparisons.retain(|comparison| seen.insert(comparison.clone()));
    let own = build.terms.string(&run.text[..]);
    let own = build.eq(s, own);
    // A comparison is no equation under `i`, nor where characters and symbols differ.
    let is_simple = !utf16::has_astral(&run.text) && pattern.symbols(&run.text) == run.text;
    if comparisons.len() > if pattern.flags().ignore_case || !is_simple { 0 } else { MAX_COMPARISONS } {
        conditions.push(own);
    } else {
        conditions.push(has_shape(build, &run, budget)?);
        let first = conditions.len();
        conditions.extend(comparisons.iter().map(|comparison| outcome(build, s, comparison)));
        // The last comparison that succeeded is the likeliest to have decided the result.
        if let Some(last) = comparisons.iter().rposition(|comparison| comparison.same) {
            let otherwise = build.not(conditions[first + last]);
            findings.hints.push(build.and(conditions[..first + last].iter().copied().chain([otherwise])));
        }
    }
    let (condition, result) = (build.and(conditions), result_on_path(build, &run, fault, budget)?);
    let right = build.plain_equation(fault.term, result);
    findings.add(fault.lemma(build, rules::FollowPath, condition, right));
    findings.hints.push(condition);
    Ok(())
}

/// The subject has a character like the candidate's at each position.
fn has_shape(build: &mut Builder, run: &Run, budget: &Budget) -> Result<TermId, Stop> {
    let mut classes = Vec::new();
    for &char in &run.text {
        budget.charge(8 * run.pattern.nodes().len())?;
        classes.push(build.languages().chars(run.pattern.alike(char)));
    }
    let shape = build.languages().concat_all(&classes);
    Ok(build.member(run.s, shape))
}

fn outcome(build: &mut Builder, s: TermId, Comparison { captured, at, same }: &Comparison) -> TermId {
    let equal = if captured.len() == 1 {
        let [left, right] = [captured.start, *at].map(|at| build.read(s, &Linear::constant(at)));
        build.same(&left, &right)
    } else {
        let [left, right] = [captured.start, *at].map(|at| part_of(build, s, at..at + captured.len()));
        build.eq(left, right)
    };
    build.signed(equal, *same)
}

fn part_of(build: &mut Builder, s: TermId, range: Range<usize>) -> TermId {
    slice(build, s, &Linear::constant(range.start), &Linear::constant(range.end))
}

/// A string result is made of the same windows all along the path. Any other is constant.
fn result_on_path(build: &mut Builder, run: &Run, fault: &Fault, budget: &Budget) -> Result<TermId, Stop> {
    let Run { pattern, operation, s, ref text } = *run;
    let offsets = Offsets::new(text);
    let part = |build: &mut Builder, units| astral::slice_term(build, s, &offsets.slice(units));
    if build.terms.op(fault.term) == Op::SeqNth {
        let items = match operation {
            Op::Js(Js::Split, _) => pattern.split(text, budget)?,
            Op::Js(Js::Match, _) => pattern.match_all(text, budget)?,
            _ => pattern.exec(text, budget)?,
        };
        let item = fault.args[1].as_int().and_then(|index| items.get(index.to_usize()?));
        return Ok(part(build, item.cloned().unwrap_or_default()));
    }
    let Some(replacement) = replacement_of(build, fault.term) else {
        return build.literal(&fault.right).ok_or(Stop::Effort);
    };
    let (mut parts, mut copied) = (Vec::new(), 0);
    for found in pattern.matches(text, replacement.limit(fault), budget)? {
        budget.charge(64 + build.take_ticks())?;
        parts.push(part(build, std::mem::replace(&mut copied, found.range.end)..found.range.start));
        match &replacement.template {
            Template::Unknown(with) => parts.push(*with),
            Template::Pieces(pieces) => parts.extend(pieces.iter().map(|piece| match piece {
                Piece::Text(with) => build.terms.string(&with[..]),
                _ => part(build, found.range_of(piece, offsets.end())),
            })),
        }
    }
    parts.push(part(build, copied..offsets.end()));
    Ok(build.concat(&parts))
}
