//! The walk that gives each term after its arguments.
//!
//! The walk holds no borrow between steps, so its caller may build terms meanwhile. The caller's table of
//! results also serves as the set of visited terms.

use std::borrow::Borrow;

use base::{Budget, Set, Stop};

use crate::{TermId, Terms};

/// Invariant: the caller marks each term that it is given as done before it asks for the next.
pub struct PostOrder {
    /// Each term, and whether its parts have been scheduled.
    pending: Vec<(TermId, bool)>,
}

impl PostOrder {
    pub fn new(root: TermId) -> Self {
        Self { pending: vec![(root, false)] }
    }

    /// A term under the root that is not done, though its arguments are. A done term is never entered.
    #[inline]
    pub fn next(&mut self, terms: &Terms, is_done: impl Fn(TermId) -> bool) -> Option<TermId> {
        self.next_by(|term| terms.args(term), is_done)
    }

    /// The same, with `parts` in the place of the arguments. No term may be among its own parts.
    #[inline]
    pub fn next_by<I: IntoIterator<Item: Borrow<TermId>>>(
        &mut self,
        mut parts: impl FnMut(TermId) -> I,
        is_done: impl Fn(TermId) -> bool,
    ) -> Option<TermId> {
        loop {
            match self.pending.pop()? {
                (term, true) => return Some(term),
                (term, false) if is_done(term) => {}
                (term, false) => {
                    let open =
                        parts(term).into_iter().map(|part| *part.borrow()).filter(|&part| !is_done(part));
                    self.pending.push((term, true));
                    self.pending.extend(open.map(|part| (part, false)));
                }
            }
        }
    }
}

impl Terms {
    /// Each term in `roots` once, after its arguments.
    pub fn subterms(
        &self,
        roots: impl IntoIterator<Item = TermId>,
        budget: &Budget,
    ) -> Result<Vec<TermId>, Stop> {
        let (mut seen, mut found) = (Set::default(), Vec::new());
        for mut walk in roots.into_iter().map(PostOrder::new) {
            while let Some(term) = walk.next(self, |term| seen.contains(&term)) {
                budget.charge(2)?;
                seen.insert(term);
                found.push(term);
            }
        }
        Ok(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Op, Sort};

    #[test]
    fn each_open_term_comes_once_and_after_its_arguments() {
        let mut terms = Terms::default();
        let (p, q) = (terms.constant("p", Sort::Bool), terms.constant("q", Sort::Bool));
        let (not_p, not_q) = (terms.app(Op::Not, &[p]), terms.app(Op::Not, &[q]));
        let both = terms.app(Op::And, &[not_p, not_q]);
        let root = terms.app(Op::Or, &[not_p, both, both]);
        let (mut walk, mut done) = (PostOrder::new(root), vec![not_q]);
        while let Some(term) = walk.next(&terms, |term| done.contains(&term)) {
            done.push(term);
        }
        assert_eq!(done, [not_q, p, not_p, both, root]);
    }
}
