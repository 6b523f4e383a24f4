//! Counts words, where mismatch indices would have to try every way of sharing too few of them.

use base::{Budget, Map, Set, Stop};
use lang::Regex;
use term::TermId;

use super::fill::Constraint;
use super::graph::Graph;
use super::trace::Why;
use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Rule};

/// Fewer strings than this are told apart as quickly by mismatch indices.
const LEAST_STRINGS: usize = 3;

/// `n` pairwise different strings do not all have a length at which their languages hold fewer than `n` words.
/// The strings are gathered around the disequation `broken`.
pub fn too_few_words(
    rw: &mut Rewriter,
    graph: &Graph,
    disequations: &[TermId],
    constraints: &[Constraint],
    broken: TermId,
    budget: &Budget,
) -> Result<Option<Lemma>, Stop> {
    let sides = |atom: TermId| (rw.terms.args(atom)[0], rw.terms.args(atom)[1]);
    let unequal: Map<(TermId, TermId), TermId> =
        disequations.iter().map(|&atom| (sides(atom), atom)).collect();
    let (mut strings, mut atoms) = (rw.terms.args(broken).to_vec(), vec![broken]);
    let len = &graph.of(strings[0]).len;
    let mut seen: Set<TermId> = strings.iter().copied().collect();
    for s in disequations.iter().flat_map(|&atom| rw.terms.args(atom)).copied().filter(|&s| seen.insert(s)) {
        budget.charge(strings.len())?;
        let links = strings.iter().map(|&other| unequal.get(&(s.min(other), s.max(other))).copied());
        let is_scarce = len.is_zero() || constraints.iter().any(|constraint| constraint.node == graph.id(s));
        if let Some(links) =
            links.collect::<Option<Vec<TermId>>>().filter(|_| is_scarce && graph.of(s).len == *len)
        {
            atoms.extend(links);
            strings.push(s);
        }
    }
    if strings.len() < LEAST_STRINGS {
        return Ok(None);
    }
    let mut why = Why { facts: atoms.into_iter().map(|atom| rw.not(atom)).collect(), ..Why::default() };
    let mut languages = Vec::new();
    for &s in &strings {
        let own = constraints.iter().filter(|constraint| constraint.node == graph.id(s));
        why.facts.extend(own.clone().map(|constraint| constraint.fact));
        let own: Vec<Regex> = own.map(|constraint| constraint.language).collect();
        languages.push(rw.languages().inter(&own));
        let gap = rw.length(s) - Linear::constant(len.clone());
        why.require_zero(rw, gap);
    }
    let mut unused = rw.languages().union(&languages);
    for _ in &strings {
        let Some(word) = rw.languages().witness_of_length(unused, len, budget)? else {
            return Ok(Some(why.lemma(rw, Rule::Cardinality, TermId::FALSE)));
        };
        let word = rw.languages().rope(&word);
        let others = rw.languages().complement(word);
        unused = rw.languages().inter(&[unused, others]);
    }
    Ok(None)
}
