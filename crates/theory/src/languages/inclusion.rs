//! Inclusions between patterns that hold unknown strings, as policies with variables have them.
//!
//! `"a"·Σ*·x·Σ*` lies in `Σ*·x·Σ*` whatever `x` is, because each factor of the first has a place in the second.

use base::{Budget, CharSet, Set, Stop};
use infer::{Candidate, Findings};
use lang::{Regex, View};
use normal::{Builder, Lemma};
use term::{Op, TermId};

use super::rules;

/// A pattern with more factors than this is not compared.
const MOST_FACTORS: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
enum Factor {
    Constant(Regex),
    /// A string or a language.
    Unknown(TermId),
}

/// Adds a lemma for each true membership that implies a false one. `compared` has the pairs that were looked at.
pub fn relate(
    build: &mut Builder,
    candidate: &Candidate,
    compared: &mut Set<[TermId; 2]>,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Stop> {
    let facts = &candidate.facts;
    let open =
        Vec::from_iter(facts.predicates.iter().copied().filter(|fact| build.terms.op(fact.0) == Op::InRe));
    let all = || open.iter().chain(facts.memberships.iter().filter(|_| !open.is_empty()));
    for &(narrow, _) in all().filter(|fact| fact.1) {
        budget.charge(open.len() + facts.memberships.len())?;
        for &(wide, _) in all().filter(|fact| !fact.1) {
            let [[s, inner], [t, outer]] =
                [narrow, wide].map(|atom| [0, 1].map(|at| build.terms.args(atom)[at]));
            if s == t
                && !(build.is_constant(inner) && build.is_constant(outer))
                && compared.insert([narrow, wide])
                && let Some((inner, outer)) = factors(build, inner).zip(factors(build, outer))
                && includes(build, &outer, &inner, budget)?
            {
                findings.add(Lemma::new(rules::PatternInclusion, [narrow], wide));
            }
        }
    }
    Ok(())
}

fn factors(build: &mut Builder, language: TermId) -> Option<Vec<Factor>> {
    let (mut pending, mut factors) = (vec![Factor::Unknown(language)], Vec::new());
    while let Some(factor) = pending.pop() {
        if factors.len() + pending.len() > MOST_FACTORS {
            return None;
        }
        match factor {
            Factor::Constant(regex) if let View::Concat(a, b) = build.languages().view(regex) => {
                pending.extend([b, a].map(Factor::Constant))
            }
            Factor::Unknown(term) if let Some(regex) = build.as_language(term) => {
                pending.push(Factor::Constant(regex))
            }
            Factor::Unknown(term) if let Some(word) = build.terms.as_word(term).cloned() => {
                pending.push(Factor::Constant(build.languages().word(&word)))
            }
            Factor::Unknown(term) if matches!(build.terms.op(term), Op::ReConcat | Op::ToRe | Op::Concat) => {
                pending.extend(build.terms.args(term).iter().rev().copied().map(Factor::Unknown))
            }
            _ => factors.push(factor),
        }
    }
    build.owe(4 * factors.len());
    Some(factors)
}

/// Whether the factors of `inner` can be dealt out in order, each to an equal or wider one of `outer`, or to a star
/// that takes all its characters.
fn includes(build: &mut Builder, outer: &[Factor], inner: &[Factor], budget: &Budget) -> Result<bool, Stop> {
    let languages = build.languages();
    let class = |factor| match factor {
        Factor::Constant(regex) if let View::Chars(set) = languages.view(regex) => Some(set),
        _ => None,
    };
    let letters = |factor| {
        if let Factor::Constant(regex) = factor { languages.alphabet(regex) } else { CharSet::all() }
    };
    // Whether the factors of `outer` so far take the first `k` of `inner`, for each `k`.
    let mut takes = Vec::from_iter((0..=inner.len()).map(|count| count == 0));
    for &wide in outer {
        budget.charge(1 + inner.len() / 4)?;
        let star = match wide {
            Factor::Constant(regex)
                if let View::Loop(body, least, None) = languages.view(regex)
                    && least.is_zero() =>
            {
                class(Factor::Constant(body))
            }
            _ => None,
        };
        let mut next = vec![star.is_some() && takes[0]];
        for (at, &narrow) in inner.iter().enumerate() {
            next.push(match star {
                Some(set) => takes[at + 1] || next[at] && letters(narrow).minus(set).is_empty(),
                None => {
                    takes[at]
                        && (narrow == wide
                            || class(narrow)
                                .zip(class(wide))
                                .is_some_and(|(some, all)| some.minus(all).is_empty()))
                }
            });
        }
        if !next.contains(&true) {
            return Ok(false);
        }
        takes = next;
    }
    Ok(takes[inner.len()])
}
