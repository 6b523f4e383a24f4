//! Counts words, where mismatch indices would have to try every way of sharing too few of them.

use base::{Budget, Map, Set, Stop};
use lang::Regex;
use normal::{Builder, Lemma, Linear};
use term::TermId;

use super::fill::Constraint;
use super::graph::Graph;
use super::rules;
use super::trace::Explanation;

/// `n` pairwise different strings do not all have a length at which their languages hold fewer than `n` words.
/// The strings are gathered around the disequation `broken`.
pub fn too_few_words(
    build: &mut Builder,
    graph: &Graph,
    disequations: &[TermId],
    constraints: &[Constraint],
    broken: TermId,
    budget: &Budget,
) -> Result<Option<Lemma>, Stop> {
    let sides = |atom: TermId| (build.terms.args(atom)[0], build.terms.args(atom)[1]);
    let unequal: Map<(TermId, TermId), TermId> =
        disequations.iter().map(|&atom| (sides(atom), atom)).collect();
    let (mut strings, mut atoms) = (build.terms.args(broken).to_vec(), vec![broken]);
    let len = &graph.of(strings[0]).len;
    let mut seen: Set<TermId> = strings.iter().copied().collect();
    for s in disequations.iter().flat_map(|&atom| build.terms.args(atom)).copied().filter(|&s| seen.insert(s))
    {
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

    let mut why = Explanation {
        facts: atoms.into_iter().map(|atom| build.not(atom)).collect(),
        ..Explanation::default()
    };
    let mut languages = Vec::new();
    for &s in &strings {
        let own = constraints.iter().filter(|constraint| constraint.node == graph.id(s));
        why.facts.extend(own.clone().map(|constraint| constraint.fact));
        let own: Vec<Regex> = own.map(|constraint| constraint.language).collect();
        languages.push(build.languages().inter(&own));
        let gap = build.length(s) - Linear::constant(len.clone());
        why.require_zero(build, gap);
    }
    let mut unused = build.languages().union(&languages);
    for _ in &strings {
        let Some(word) = build.languages().witness_of_length(unused, len, budget)? else {
            return Ok(Some(why.lemma(build, rules::Cardinality, TermId::FALSE)));
        };
        let word = build.languages().rope(&word);
        let others = build.languages().complement(word);
        unused = build.languages().inter(&[unused, others]);
    }
    Ok(None)
}
