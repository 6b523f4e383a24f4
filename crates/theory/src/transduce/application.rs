//! Terms as functions of one string, and the transducers of those functions.

use base::{Budget, Int, Stop};
use lang::Regex;
use lang::transducer::Transducer;
use normal::Builder;
use term::{Op, TermId};

use super::{Cache, TransducerId, recode};

/// A window with larger constant bounds is left to arithmetic, as its transducer has a state a position.
const MAX_COUNTED_WINDOW: usize = 256;

/// Operators of another theory that are transducers too.
pub trait Operators: Sync {
    /// Whether `op` is a transducer once its arguments after the first are known.
    fn replaces(&self, op: Op) -> bool;

    /// How `term` depends on a single string, if its operator is one of these and does not `replace`.
    fn application(&self, build: &Builder, term: TermId) -> Option<Application>;

    /// The transducer of a term that has an application, if there is one.
    fn transducer(
        &self,
        build: &mut Builder,
        term: TermId,
        budget: &Budget,
    ) -> Result<Option<Transducer>, Stop>;

    /// The subjects for which `term` lies in `language`, found without a transducer.
    fn preimage(
        &self,
        build: &mut Builder,
        term: TermId,
        language: Regex,
        budget: &Budget,
    ) -> Result<Regex, Stop>;
}

/// Makes `operators` known. Their theory does so before it builds the first term with one.
pub fn extend(build: &mut Builder, operators: &'static dyn Operators) {
    build.cache::<Cache>().foreign = Some(operators);
}

pub fn foreign(build: &Builder) -> Option<&'static dyn Operators> {
    build.cached::<Cache>()?.foreign
}

/// A term as a function of one string.
#[derive(Clone, Copy)]
pub struct Application {
    pub subject: TermId,
    /// The search has no complete definition of the operator, and only its transducer says what it does.
    pub is_open: bool,
    /// For an integer term, how much longer the output is than the term's value.
    pub excess: i64,
}

/// Whether `op` is a transducer once its arguments after the first are known.
pub fn replaces(build: &Builder, op: Op) -> bool {
    matches!(op, Op::ReplaceAll | Op::ReplaceRe | Op::ReplaceReAll)
        || foreign(build).is_some_and(|foreign| foreign.replaces(op))
}

/// How `term` depends on a single string, if everything else in it is constant. This is cheap.
pub fn application(build: &Builder, term: TermId) -> Option<Application> {
    let is_constant = |args: &[TermId]| args.iter().all(|&arg| build.is_constant(arg));
    let (subject, is_open, excess) = match (build.terms.op(term), build.terms.args(term)) {
        (Op::ToLower | Op::ToUpper | Op::Recode(_), &[s, ..]) => (s, true, 0),
        (op, [s, rest @ ..]) if replaces(build, op) && is_constant(rest) => (*s, true, 0),
        (Op::IndexOfRe, &[s, pattern, TermId::ZERO]) if build.is_constant(pattern) => (s, true, 1),
        (Op::Replace, [s, rest @ ..]) if is_constant(rest) => (*s, false, 0),
        (Op::Substr, &[s, start, count]) => (counted_window(build, s, start, count).map(|_| s)?, false, 0),
        (Op::Concat, parts @ ([_, _] | [_, _, _])) if !build.has_markers(term) => {
            let mut unknown = parts.iter().filter(|&&part| !build.is_constant(part));
            (*unknown.next().filter(|_| unknown.next().is_none())?, false, 0)
        }
        _ => return foreign(build)?.application(build, term),
    };
    Some(Application { subject, is_open, excess })
}

/// The start and the size of a window at small fixed positions. One that reaches the end has no size.
fn counted_window(
    build: &Builder,
    s: TermId,
    start: TermId,
    count: TermId,
) -> Option<(usize, Option<usize>)> {
    let small = |term| build.terms.as_int(term).and_then(Int::to_usize).filter(|&n| n <= MAX_COUNTED_WINDOW);
    let start = small(start)?;
    if let Some(count) = small(count) {
        return Some((start, Some(count)));
    }
    let count = build.linear(count) + start as i64;
    let is_length =
        |(atom, factor): &(TermId, Int)| build.matches(*atom, Op::Len) == Some([s]) && *factor == 1;
    (count.constant.is_zero() && matches!(&count.summands[..], [only] if is_length(only)))
        .then_some((start, None))
}

/// The transducer of a term that has an `application`, unless it is too large.
pub fn transducer(build: &mut Builder, term: TermId) -> Option<TransducerId> {
    if let Some(&known) = build.cache::<Cache>().of_term.get(&term) {
        return known;
    }
    let built = build.attempt(|build, budget| construct(build, term, budget)).flatten();
    let id = built.map(|transducer| build.cache::<Cache>().intern(transducer));
    build.cache::<Cache>().of_term.insert(term, id);
    id
}

fn construct(build: &mut Builder, term: TermId, budget: &Budget) -> Result<Option<Transducer>, Stop> {
    let (op, args) = (build.terms.op(term), build.args(term));
    let text = |build: &Builder, parts: &[TermId]| -> Vec<u32> {
        parts
            .iter()
            .filter_map(|&part| build.terms.as_word(part))
            .flat_map(|word| word.iter().copied())
            .collect()
    };
    Ok(Some(match (op, &args[..]) {
        (Op::Recode(recoding), [_, table @ ..]) => {
            let table = Vec::from_iter(table.iter().map(|&entry| text(build, &[entry])));
            return recode::transducer(recoding, &table, budget);
        }
        (Op::ToLower, _) => Transducer::to_lower(budget)?,
        (Op::ToUpper, _) => Transducer::to_upper(budget)?,
        (Op::Replace | Op::ReplaceAll | Op::ReplaceRe | Op::ReplaceReAll, &[_, pattern, with]) => {
            let (word, with) = (text(build, &[pattern]), text(build, &[with]));
            budget.charge(word.len() + with.len())?;
            let pattern = build.as_language(pattern).unwrap_or_else(|| build.languages().word(&word));
            let all = matches!(op, Op::ReplaceAll | Op::ReplaceReAll);
            Transducer::replace(build.languages(), pattern, &with, all, budget)?
        }
        (Op::IndexOfRe, &[_, pattern, _]) if let Some(pattern) = build.as_language(pattern) => {
            Transducer::index_of(build.languages(), pattern, budget)?
        }
        (Op::Substr, &[s, start, count])
            if let Some((start, count)) = counted_window(build, s, start, count) =>
        {
            Transducer::substr(start, count, budget)?
        }
        (Op::Concat, parts) if let Some(at) = parts.iter().position(|&part| !build.is_constant(part)) => {
            Transducer::surround(&text(build, &parts[..at]), &text(build, &parts[at + 1..]), budget)?
        }
        _ => return foreign(build).map_or(Ok(None), |foreign| foreign.transducer(build, term, budget)),
    }))
}
