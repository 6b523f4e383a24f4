//! A result of JavaScript is `""` out of range, and so is each sequence that equals one of the query's results.
//!
//! So merely mentioning a result can refute a read of another sequence. No premise records that, and neither
//! components nor repairs see that the two belong together. A verdict that may depend on it is confirmed here,
//! on the whole query and on nothing else.

use base::{Budget, Int, Rope};
use infer::Reason;
use term::{Model, Op, Sort, TermId, Terms, Value};

use crate::quantified::evaluator_at;
use crate::{Solver, Verdict};

/// `verdict`, or the one that takes its place. The core of a query that was solved again is all its assumptions.
pub fn confirm(
    solver: &Solver,
    verdict: Verdict,
    terms: &Terms,
    assumptions: &[TermId],
    budget: &Budget,
) -> Result<Verdict, Reason> {
    let may_depend = match &verdict {
        Verdict::Sat(model) => model.table(Op::SeqNth).is_some(),
        Verdict::Unsat(_) => true,
        Verdict::Unknown(_) => false,
    };
    if !may_depend {
        return Ok(verdict);
    }
    let mut formulas = [&solver.scopes.concat(), assumptions].concat();
    let all = terms.subterms(formulas.iter().copied(), budget)?;
    let reads: Vec<TermId> = all.iter().copied().filter(|&term| is_other_read(terms, term)).collect();
    if reads.is_empty() {
        return Ok(verdict);
    }
    let results: Vec<TermId> = all.into_iter().filter(|&term| is_result(terms, term)).collect();
    let solve = |terms: &Terms, formulas: &[TermId]| {
        let (options, scopes) = (solver.options.clone(), vec![formulas.to_vec()]);
        let mut alone = Solver { options, nesting: solver.nesting, scopes, ..Solver::default() };
        Ok::<_, Reason>(match alone.check_once(terms, &[], budget)? {
            Verdict::Unsat(_) => Verdict::Unsat(assumptions.to_vec()),
            verdict => verdict,
        })
    };
    let mut verdict = if let Verdict::Unsat(_) = verdict { solve(terms, &formulas)? } else { verdict };
    let mut extended = None;
    // Each round ties down a new pair of a read and a result, so this ends.
    while let Verdict::Sat(model) = &verdict {
        let pairs = misreads(terms, model, &reads, &results, solver.nesting, budget)?;
        if pairs.is_empty() {
            break;
        }
        let extended = extended.get_or_insert_with(|| terms.clone());
        formulas.extend(pairs.into_iter().map(|(read, result)| congruence(extended, read, result)));
        verdict = solve(extended, &formulas)?;
    }
    Ok(verdict)
}

fn is_result(terms: &Terms, term: TermId) -> bool {
    terms.sort(term) == Sort::STRINGS && matches!(terms.op(term), Op::Js(..))
}

/// Whether `term` reads a sequence of strings that is not itself a result.
fn is_other_read(terms: &Terms, term: TermId) -> bool {
    let is_other = |sequence| terms.sort(sequence) == Sort::STRINGS && !is_result(terms, sequence);
    terms.op(term) == Op::SeqNth && is_other(terms.args(term)[0])
}

/// Each read that is out of range and not `""` under `model`, with each result that equals its sequence.
fn misreads(
    terms: &Terms,
    model: &Model,
    reads: &[TermId],
    results: &[TermId],
    nesting: u32,
    budget: &Budget,
) -> Result<Vec<(TermId, TermId)>, Reason> {
    let (mut evaluator, mut pairs) = (evaluator_at(nesting, terms, model, budget), Vec::new());
    for &read in reads.iter().filter(|&&read| terms.is_closed(read)) {
        let (sequence, index) =
            (evaluator.value(terms.args(read)[0])?, evaluator.value(terms.args(read)[1])?);
        let (Value::Seq(items), Value::Int(index)) = (&sequence, &index) else { continue };
        if (Int::ZERO..items.len()).contains(index) || evaluator.value(read)? == Value::Str(Rope::EMPTY) {
            continue;
        }
        for &result in results.iter().filter(|&&result| terms.is_closed(result)) {
            if evaluator.value(result)? == sequence {
                pairs.push((read, result));
            }
        }
    }
    Ok(pairs)
}

/// If the sequence of `read` equals `result`, both have the same item at its index.
fn congruence(terms: &mut Terms, read: TermId, result: TermId) -> TermId {
    let (sequence, index) = (terms.args(read)[0], terms.args(read)[1]);
    let item = terms.app(Op::SeqNth, &[result, index]);
    let (same, agree) = (terms.app(Op::Eq, &[sequence, result]), terms.app(Op::Eq, &[read, item]));
    terms.app(Op::Ite, &[same, agree, TermId::TRUE])
}
