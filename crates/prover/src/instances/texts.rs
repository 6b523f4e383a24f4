//! The facts about all positions that a layout breaks: disequations, searches, and mapped strings.

use base::Stop;
use checker::axioms::Axiom;
use checker::store::Fun;
use term::Op;

use super::layout::Layout;
use crate::candidate::Round;

/// The most positions of a mapped string that one round looks at.
const MOST_MAPPED: usize = 64;

/// Gives a witness to each false equation whose sides have the same letters.
pub fn disequations(round: &mut Round, layout: &Layout) {
    for equation in round.with(|fun| *fun == Fun::Eq).into_iter().filter(|fact| fact.is_negated()) {
        if let &[a, b] = round.store().args(equation)
            && layout.letters(a).is_some_and(|letters| Some(letters) == layout.letters(b))
        {
            round.instantiate(Axiom::Differ, &[equation.atom()], &[]);
        }
    }
}

/// Instantiates each search at an occurrence that it passes over.
pub fn searches(round: &mut Round, layout: &Layout) -> Result<(), Stop> {
    for search in round.with(|fun| matches!(fun, Fun::IndexOf | Fun::Input(Op::LastIndexOf))) {
        let node = round.store().node(search);
        let (s, pattern, start) = (node.args[0], node.args[1], node.args.get(2).copied());
        let (Some(text), Some(wanted)) = (layout.letters(s), layout.letters(pattern)) else { continue };
        let (found, occurs) =
            (round.integer(search).to_usize(), |at: &usize| text[*at..].starts_with(wanted));
        round.budget.charge(1 + text.len() / 4)?;
        let passed = match start.map(|start| round.integer(start).to_usize()) {
            Some(first) => {
                (first.unwrap_or(usize::MAX)..found.unwrap_or(usize::MAX).min(text.len() + 1)).find(occurs)
            }
            None => (found.map_or(0, |found| found + 1)..=text.len()).rfind(occurs),
        };
        let Some(at) = passed else { continue };
        let index = if wanted.is_empty() {
            start.map(|start| round.store().form(start)).unwrap_or_else(|| round.proof.store.length(s))
        } else if layout.origin(s, at) == layout.origin(pattern, 0) {
            layout.symbolic(round, s, at) - layout.symbolic(round, pattern, 0)
        } else {
            layout.symbolic(round, s, at)
        };
        let place = round.proof.store.sum(index.clone());
        round.instantiate(Axiom::At, &[search, place], &[search]);
        let occurs = round.proof.store.has_at(s, pattern, &index);
        if *round.store().fun(occurs) == Fun::Eq {
            round.instantiate(Axiom::Differ, &[occurs.atom()], &[]);
        }
    }
    Ok(())
}

/// Instantiates a reversal or a change of case at each position of either side that has a source.
pub fn mappings(round: &mut Round, layout: &Layout) {
    for image in round.with(|fun| matches!(fun, Fun::Input(Op::Reverse | Op::ToLower | Op::ToUpper))) {
        let (s, is_mirrored) =
            (round.store().args(image)[0], *round.store().fun(image) == Fun::Input(Op::Reverse));
        let (Some(old), Some(new)) = (layout.letters(s), layout.letters(image)) else { continue };
        for at in 0..old.len().min(new.len()).min(MOST_MAPPED) {
            let before = if is_mirrored { old.len() - 1 - at } else { at };
            let index = if layout.has_source(image, at) {
                layout.symbolic(round, image, at)
            } else if layout.has_source(s, before) {
                let index = layout.symbolic(round, s, before);
                if is_mirrored { round.proof.store.length(s) - index - 1 } else { index }
            } else {
                continue;
            };
            let place = round.proof.store.sum(index);
            round.enforce(Axiom::At, &[image, place], &[image]);
        }
    }
}
