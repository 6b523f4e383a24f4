//! The free variables of each term, kept as terms are made.
//!
//! Invariant: a term has an entry exactly if a variable or a binder occurs in it, so a store without those has none.

use std::sync::Arc;

use base::Map;

use crate::{Op, TermId, Terms};

/// Each list is sorted.
pub(crate) type FreeVariables = Map<TermId, Arc<[TermId]>>;

impl Terms {
    /// Whether any term has a variable.
    pub fn has_variables(&self) -> bool {
        !self.free.is_empty()
    }

    /// Whether a variable occurs in `term`, be it free or bound.
    pub fn mentions_variables(&self, term: TermId) -> bool {
        self.has_variables() && self.free.contains_key(&term)
    }

    /// The variables that no binder in `term` binds, in the order of their ids.
    pub fn free_variables(&self, term: TermId) -> &[TermId] {
        self.free.get(&term).map_or(&[], |variables| variables)
    }

    pub fn is_closed(&self, term: TermId) -> bool {
        !self.has_variables() || self.free_variables(term).is_empty()
    }

    pub fn depends_on(&self, term: TermId, variable: TermId) -> bool {
        self.free_variables(term).binary_search(&variable).is_ok()
    }

    /// The variables that `term` itself binds.
    pub fn bound_variables(&self, term: TermId) -> &[TermId] {
        match self.op(term) {
            Op::Forall(count) => &self.args(term)[..count as usize],
            Op::Recursive => self.args(self.args(term)[0]),
            _ => &[],
        }
    }

    /// The variables, the body and the triggers of a `Forall`.
    pub fn as_forall(&self, term: TermId) -> Option<(&[TermId], TermId, &[TermId])> {
        let Op::Forall(count) = self.op(term) else { return None };
        let (variables, rest) = self.args(term).split_at(count as usize);
        Some((variables, rest[0], &rest[1..]))
    }

    /// Makes the entry of a new term. It shares the list of an argument that has all its variables.
    #[cold]
    pub(crate) fn note_variables(&mut self, term: TermId) {
        let lists = || self.args(term).iter().filter_map(|arg| self.free.get(arg));
        let Some(longest) = lists().max_by_key(|list| list.len()) else {
            return self.free.extend((self.op(term) == Op::Recursive).then(|| (term, [].into())));
        };
        let others = lists().filter(|list| !Arc::ptr_eq(list, longest)).flat_map(|list| list.iter());
        let mut all =
            Vec::from_iter(others.filter(|variable| longest.binary_search(variable).is_err()).copied());
        let bound = self.bound_variables(term);
        let list = if all.is_empty() && bound.is_empty() {
            longest.clone()
        } else {
            all.extend_from_slice(longest);
            all.sort_unstable();
            all.dedup();
            all.retain(|variable| !bound.contains(variable));
            all.into()
        };
        self.free.insert(term, list);
    }
}
