//! Joins a long chain of steps into one, such as a case mapping that is written as 26 replacements.
//!
//! The strings in between then have no track, so the relation says nothing of them, which is sound.

use base::{Budget, Map, Set, Stop};
use infer::Candidate;
use normal::Builder;
use normal::schedule::CONSTRUCTION;
use term::{Op, TermId};

use super::network::Factor;
use super::{Cache, TransducerId};

/// Fewer steps than this stay apart, which gives arithmetic the lengths of all their results.
const FEWEST_STEPS: usize = 12;

/// Fuses each step with the next, where no fact and no other step speaks of its result.
pub fn fuse(
    build: &mut Builder,
    candidate: &Candidate,
    steps: &mut Vec<Factor>,
    budget: &Budget,
) -> Result<(), Stop> {
    if steps.len() < FEWEST_STEPS {
        return Ok(());
    }
    let facts = &candidate.facts;
    let atoms = facts
        .equations
        .iter()
        .chain(&facts.disequations)
        .chain(&facts.absences)
        .chain(facts.memberships.iter().map(|fact| &fact.0));
    let users = facts
        .terms
        .iter()
        .filter(|&&term| build.terms.op(term) != Op::Read)
        .chain(atoms.filter(|&&atom| !super::is_derived(build, atom)));
    let (mut seen, mut shared) = (Set::default(), Set::default());
    users
        .flat_map(|&user| build.terms.args(user))
        .for_each(|&arg| shared.extend((!seen.insert(arg)).then_some(arg)));
    // Arguments have smaller ids than their terms.
    steps.sort_by_key(|step| if let Factor::Step { result, .. } = step { *result } else { TermId::EMPTY });
    let (mut chains, mut absorbed) = (Map::default(), Set::default());
    for step in steps.iter_mut() {
        let Factor::Step { result, subject, transducer, fixed: TermId::TRUE, .. } = step else { continue };
        if let Some(&(source, first)) = chains.get(subject).filter(|_| !shared.contains(subject))
            && let Some(both) = compose(build, first, *transducer, budget)?
        {
            absorbed.insert(*subject);
            (*subject, *transducer) = (source, both);
        }
        chains.insert(*result, (*subject, *transducer));
    }
    steps.retain(|step| !matches!(step, Factor::Step { result, .. } if absorbed.contains(result)));
    Ok(())
}

fn compose(
    build: &mut Builder,
    first: TransducerId,
    second: TransducerId,
    budget: &Budget,
) -> Result<Option<TransducerId>, Stop> {
    let cache = build.cache::<Cache>();
    if !cache.compositions.contains_key(&[first, second]) {
        let both = CONSTRUCTION
            .run(budget, || cache.get(first).then(&cache.get(second), budget))?
            .map(|both| cache.intern(both));
        cache.compositions.insert([first, second], both);
    }
    Ok(cache.compositions[&[first, second]])
}
