//! Substitution, by which defined functions are expanded.

use base::Map;
use term::{TermId, Terms};

use super::{Built, Misuse, check_room, check_sorts};

/// The most arguments that one substitution may copy, since wide terms are large though they are few.
const MOST_COPIED: usize = 1 << 25;

/// A function that stands for its body. The parameters are constants that occur nowhere else.
#[derive(Clone, Debug)]
pub struct Definition {
    pub params: Box<[TermId]>,
    pub body: TermId,
}

impl Definition {
    pub fn apply(&self, terms: &mut Terms, args: &[TermId]) -> Built {
        check_sorts(terms, self.params.iter().map(|&param| terms.sort(param)), args)?;
        substitute(terms, self.body, self.params.iter().copied().zip(args.iter().copied()).collect())
    }
}

/// Replaces each key of `images` in `root` at once. An image has the sort of its key.
pub fn substitute(terms: &mut Terms, root: TermId, mut images: Map<TermId, TermId>) -> Built {
    let Some(&oldest) = images.keys().min() else { return Ok(root) };
    // A term that is older than every key contains none.
    let image = |images: &Map<_, _>, term: TermId| {
        if term < oldest { Some(term) } else { images.get(&term).copied() }
    };
    let (mut pending, mut args, mut copied) = (vec![root], Vec::new(), 0);
    while let Some(&term) = pending.last() {
        if image(&images, term).is_some() {
            pending.pop();
            continue;
        }
        args.clear();
        for &arg in terms.args(term) {
            match image(&images, arg) {
                Some(done) => args.push(done),
                None => pending.push(arg),
            }
        }
        if args.len() == terms.args(term).len() {
            copied += args.len();
            check_room(terms)?;
            if copied > MOST_COPIED {
                return Err(Misuse::new(format!("expands to more than {MOST_COPIED} arguments")));
            }
            images.insert(term, terms.app_of_sort(terms.op(term), &args, terms.sort(term)));
        }
    }
    Ok(image(&images, root).unwrap_or(root))
}
