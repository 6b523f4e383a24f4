//! Brings the rewrites of chains to bear where no atom of the query spells their case.
//!
//! A proof that two sanitizers agree often asks for an index at which they differ. Positions never show that there
//! is none, and the transducers do. Likewise a test of a string that only equals a chain in some cases.

use base::{Budget, Set, Stop};
use infer::{Candidate, Findings};
use normal::{Builder, Lemma};
use term::{Op, TermId};

use super::rewrite::{chain, equate_chains, is_open_chain};
use super::unfold::derived_equation;
use super::{is_derived, rules};

/// More strings than this are not compared in pairs.
const MOST_STRINGS: usize = 6;

/// Adds, for each pair that is not yet `compared`, the condition on the subject under which the two are equal.
pub fn compare_read_strings(
    build: &mut Builder,
    candidate: &Candidate,
    compared: &mut Set<[TermId; 2]>,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Stop> {
    let read =
        candidate.facts.terms.iter().filter(|&&term| matches!(build.terms.op(term), Op::Read | Op::Substr));
    let mut strings =
        Vec::from_iter(read.map(|&term| build.terms.args(term)[0]).filter(|&s| !is_derived(build, s)));
    strings.sort_unstable();
    strings.dedup();
    for (index, &b) in strings.iter().enumerate().filter(|_| strings.len() <= MOST_STRINGS) {
        for &a in &strings[..index] {
            budget.charge(8 + build.take_ticks())?;
            if compared.insert([a, b])
                && chain(build, a).last() == chain(build, b).last()
                && let Some((rules::ChainsAgree, condition)) = equate_chains(build, a, b)
            {
                let same = derived_equation(build, a, b);
                findings.add(Lemma::new(rules::EqualChains, [a, b], build.implies(condition, same)));
            }
        }
    }
    Ok(())
}

/// Where `a` equals a chain, each regular test of `a` is one of the chain, and so of its subject.
pub fn carry_tests(
    build: &mut Builder,
    candidate: &Candidate,
    carried: &mut Set<TermId>,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Stop> {
    for &equation in &candidate.facts.equations {
        let [a, b] = [0, 1].map(|side| build.terms.args(equation)[side]);
        let (s, chain) = if is_open_chain(build, b) { (a, b) } else { (b, a) };
        if build.is_constant(s)
            || !is_open_chain(build, chain)
            || is_derived(build, equation)
            || !carried.insert(equation)
        {
            continue;
        }
        for test in candidate.assignment.original_atoms() {
            budget.charge(2 + build.take_ticks())?;
            if build.terms.args(test).contains(&s)
                && let Some((_, language)) = build.as_membership(test).filter(|&(subject, _)| subject == s)
            {
                let pulled = build.member(chain, language);
                findings.add(Lemma::new(rules::TestOfEqualChain, [equation], build.iff(test, pulled)));
            }
        }
    }
    Ok(())
}
