//! A result of JavaScript is `""` out of range, and so is each sequence that equals one of the query's results.
//!
//! So merely mentioning a result can refute a read of another sequence. No premise records that, and neither
//! components nor repairs see that the two belong together. A verdict that may depend on it is confirmed here,
//! on the whole query and on nothing else. So is a model that fails its check, as it may once a constant has
//! been replaced by a result: the search then reads `""` where the evaluator asks the model.

use base::{Budget, Int, Rope};
use infer::Reason;
use term::{Model, Op, Sort, TermId, Terms, Value};

use crate::quantified::evaluator_at;
use crate::{Solver, Verdict};

/// `verdict`, or the one that takes its place. The core of a query that was solved again is all its assumptions.
pub fn confirm(
    solver: &Solver,
    verdict: Result<Verdict, Reason>,
    terms: &Terms,
    assumptions: &[TermId],
    budget: &Budget,
) -> Result<Verdict, Reason> {
    let may_depend = match &verdict {
        Ok(Verdict::Sat(model)) => model.table(Op::SeqNth).is_some(),
        Ok(Verdict::Unsat(_)) | Err(Reason::BadModel) => true,
        Ok(Verdict::Unknown(_)) | Err(_) => false,
    };
    if !may_depend {
        return verdict;
    }
    let mut formulas = [&solver.scopes.concat(), assumptions].concat();
    let all = terms.subterms(formulas.iter().copied(), budget)?;
    let reads: Vec<TermId> = all.iter().copied().filter(|&term| is_other_read(terms, term)).collect();
    if reads.is_empty() {
        return verdict;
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
    let mut verdict = if let Ok(Verdict::Unsat(_)) = verdict { solve(terms, &formulas) } else { verdict };
    let closed = |all: Vec<TermId>| all.into_iter().filter(|&term| terms.is_closed(term)).collect::<Vec<_>>();
    let (reads, results) = (closed(reads), closed(results));
    let (mut extended, mut are_all_tied) = (None, false);
    // Each round ties down a new pair of a read and a result, so this ends.
    loop {
        let pairs = match &verdict {
            Ok(Verdict::Sat(model)) => misreads(terms, model, &reads, &results, solver.nesting, budget)?,
            // Without a model, nothing says which pair is at fault.
            Err(Reason::BadModel) if !are_all_tied => {
                are_all_tied = true;
                budget.charge(reads.len() * results.len())?;
                reads.iter().flat_map(|&read| results.iter().map(move |&result| (read, result))).collect()
            }
            _ => Vec::new(),
        };
        if pairs.is_empty() {
            return verdict;
        }
        let extended = extended.get_or_insert_with(|| terms.clone());
        for (read, result) in pairs {
            budget.charge(1)?;
            formulas.push(congruence(extended, read, result));
        }
        verdict = solve(extended, &formulas);
    }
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
    for &read in reads {
        let (sequence, index) =
            (evaluator.value(terms.args(read)[0])?, evaluator.value(terms.args(read)[1])?);
        let (Value::Seq(items), Value::Int(index)) = (&sequence, &index) else { continue };
        if (Int::ZERO..items.len()).contains(index) || evaluator.value(read)? == Value::Str(Rope::EMPTY) {
            continue;
        }
        for &result in results {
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
