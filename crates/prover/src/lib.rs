//! Proves an unsatisfiable query again, in the checker's steps. Internal to Ropewalk, with no stable API.
//!
//! The solver's rewrites and lemmas are many and clever, and the kernel knows none of them. So this is a second,
//! plain search over the same SAT core and simplex, whose only lemmas are instances of the kernel's axioms. It runs
//! after the solver's `unsat`, and only for a certificate. Nothing here is trusted.
//!
//! Where the axioms that it tries do not refute a candidate, it asks the solver about the candidate's atoms. The
//! answer becomes a trusted step.

mod candidate;
mod instances;
mod linear;
mod oracle;
mod proof;
mod resolution;
mod search;
mod write;

use base::{Budget, Stop};
use checker::Query;

use crate::candidate::Round;
use crate::instances::Instances;
use crate::oracle::Oracle;
use crate::proof::{Proof, StepId};
use crate::search::Search;

/// The ticks for each search with the axioms, and for a last one that asks the solver about every candidate. That is
/// about a second. Equations that overlap themselves can go on for ever.
const PATIENCE: u64 = 30_000_000;
/// The ticks that each search also gets for each term of the query.
const PATIENCE_PER_TERM: u64 = 2_000;

/// A certificate for `query`, which the solver has found unsatisfiable and which is the script's query `number`.
///
/// If the budget runs out, the certificate trusts the whole query.
pub fn certify(query: &Query, number: usize, budget: &Budget) -> String {
    let (mut proof, mut oracle) = (Proof::new(query), Oracle::new(query));
    let ticks = PATIENCE + PATIENCE_PER_TERM * query.subterms.len() as u64;
    let mut attempts = vec![None, Some(Instances::default())];
    while let Some(mut instances) = attempts.pop() {
        let attempt = || refute(&mut proof, instances.as_mut(), &mut oracle, budget);
        if let Ok(Some(Some(last))) = budget.turn(ticks, attempt) {
            let text = write::certificate(&proof, last, number);
            if text.len() <= checker::LARGEST_CERTIFICATE {
                return text;
            }
        }
        if instances.is_some_and(|instances| instances.has_pulled_back) {
            attempts.push(Some(Instances::unfolding()));
        }
    }
    let last = oracle.trust_all(&mut proof, budget);
    write::certificate(&proof, last, number)
}

/// The step with the empty clause, of which each premise has its evidence.
fn refute(
    proof: &mut Proof,
    mut instances: Option<&mut Instances>,
    oracle: &mut Oracle,
    budget: &Budget,
) -> Result<Option<StepId>, Stop> {
    let mut search = Search::default();
    for step in proof.assertions() {
        search.add(proof, step, &[]);
    }
    while search.justify(proof, budget)? {
        let mut round = Round::new(proof, &search, budget)?;
        if let Some(instances) = &mut instances {
            instances.find(&mut round)?;
            if instances.has_pulled_back && !round.has_findings() {
                return Ok(None);
            }
        }
        if !round.has_findings() {
            let Some(step) = oracle.refute(&mut round)? else { return Ok(None) };
            round.add(step, &[]);
        }
        if !round.has_findings() {
            return Ok(None);
        }
        let findings = round.findings;
        search.take(proof, findings);
    }
    let Some(last) = resolution::replay(proof, &search.log, budget)? else { return Ok(None) };
    Ok(linear::elaborate(proof, last, budget)?.then_some(last))
}
