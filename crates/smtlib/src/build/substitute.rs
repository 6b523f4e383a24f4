//! Substitution, by which defined functions are expanded.

use std::collections::BTreeSet;

use base::{Map, Set};
use term::{Op, PostOrder, TermId, Terms};

use super::{Built, Misuse, check_room, coerce};
use crate::pace::Pace;

/// The most arguments that one substitution may copy, since wide terms are large though they are few.
const MOST_COPIED: usize = 1 << 25;

/// A function that stands for its body. The parameters are constants that occur nowhere else.
#[derive(Clone, Debug)]
pub struct Definition {
    pub params: Box<[TermId]>,
    pub body: TermId,
}

impl Definition {
    pub fn apply(&self, terms: &mut Terms, args: &[TermId], pace: &Pace<'_>) -> Built {
        let param = |terms: &Terms, index: usize| terms.sort(self.params[index]);
        let args = coerce::arguments(terms, self.params.len(), param, args, pace)?;
        let mut images: Map<TermId, TermId> = self.params.iter().copied().zip(args.iter().copied()).collect();
        // An argument may hold a quantifier of this very body, whose variables must not be bound twice over.
        if terms.mentions_variables(self.body) && args.iter().any(|&arg| terms.mentions_variables(arg)) {
            let inside = variables(terms, &args, pace)?;
            for variable in
                variables(terms, &[self.body], pace)?.into_iter().filter(|variable| inside.contains(variable))
            {
                let Op::Variable(symbol) = terms.op(variable) else { continue };
                images.insert(
                    variable,
                    terms.variable(&terms.symbol(symbol).name.clone(), terms.sort(variable)),
                );
            }
        }
        substitute(terms, self.body, images, pace)
    }
}

/// The variables that the quantifiers in `roots` bind.
fn variables(terms: &Terms, roots: &[TermId], pace: &Pace<'_>) -> Result<BTreeSet<TermId>, Misuse> {
    let (mut seen, mut found) = (Set::default(), BTreeSet::new());
    for mut walk in roots.iter().copied().map(PostOrder::new) {
        while let Some(term) =
            walk.next(terms, |term| !terms.mentions_variables(term) || seen.contains(&term))
        {
            pace.charge(1)?;
            seen.insert(term);
            found.extend(terms.bound_variables(term));
        }
    }
    Ok(found)
}

/// Replaces each key of `images` in `root` at once. An image has the sort of its key.
fn substitute(terms: &mut Terms, root: TermId, mut images: Map<TermId, TermId>, pace: &Pace<'_>) -> Built {
    let Some(&oldest) = images.keys().min() else { return Ok(root) };
    // A term that is older than every key contains none.
    let image = |images: &Map<_, _>, term: TermId| if term < oldest { term } else { images[&term] };
    let (mut walk, mut args, mut copied) = (PostOrder::new(root), Vec::new(), 0);
    while let Some(term) = walk.next(terms, |term| term < oldest || images.contains_key(&term)) {
        args.clear();
        args.extend(terms.args(term).iter().map(|&arg| image(&images, arg)));
        copied += args.len();
        pace.charge(1 + args.len())?;
        check_room(terms)?;
        if copied > MOST_COPIED {
            return Err(Misuse::new(format!("expands to more than {MOST_COPIED} arguments")));
        }
        images.insert(term, terms.app_of_sort(terms.op(term), &args, terms.sort(term)));
    }
    Ok(image(&images, root))
}
