//! Groups of terms that arithmetic connects. The atoms of a group are all seen in the same views.
//!
//! A chain like `i < j < len` is easy for either view and hard across the two, so the choice is never made
//! for one atom alone.

use base::Map;
use term::TermId;

#[derive(Default)]
pub struct Group {
    /// Whether a term of it comes from an integer or is read as one.
    pub meets_integers: bool,
    /// Whether a term of it has to have bits.
    pub meets_bits: bool,
    /// The atoms that lack the integer view, and those that lack the bit view.
    pub untranslated: Vec<TermId>,
    pub unblasted: Vec<TermId>,
}

/// A union-find structure with path halving.
#[derive(Default)]
pub struct Groups {
    members: Map<TermId, usize>,
    parents: Vec<usize>,
    pub groups: Vec<Group>,
    /// The groups whose atoms may lack a view.
    pub changed: Vec<usize>,
}

impl Groups {
    /// The group of `term`, which is noted as changed.
    pub fn touch(&mut self, term: TermId) -> &mut Group {
        let index = self.find(term);
        self.changed.push(index);
        &mut self.groups[index]
    }

    pub fn join(&mut self, a: TermId, b: TermId) {
        let (a, b) = (self.find(a), self.find(b));
        let size = |group: &Group| group.untranslated.len() + group.unblasted.len();
        let (kept, gone) = if size(&self.groups[a]) > size(&self.groups[b]) { (a, b) } else { (b, a) };
        if kept != gone {
            self.parents[gone] = kept;
            let (gone, group) = (std::mem::take(&mut self.groups[gone]), &mut self.groups[kept]);
            group.meets_integers |= gone.meets_integers;
            group.meets_bits |= gone.meets_bits;
            group.untranslated.extend(gone.untranslated);
            group.unblasted.extend(gone.unblasted);
            self.changed.push(kept);
        }
    }

    fn find(&mut self, term: TermId) -> usize {
        let mut index = *self.members.entry(term).or_insert_with(|| {
            self.parents.push(self.groups.len());
            self.groups.push(Group::default());
            self.groups.len() - 1
        });
        while self.parents[index] != index {
            self.parents[index] = self.parents[self.parents[index]];
            index = self.parents[index];
        }
        index
    }
}
