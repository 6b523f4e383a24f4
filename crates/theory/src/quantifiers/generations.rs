//! How many instances it took to make each term. Old terms are matched first, and a matching loop ends at a limit.

use base::Map;
use normal::Builder;
use term::{PostOrder, TermId};

#[derive(Default)]
pub struct Generations(Map<TermId, u32>);

impl Generations {
    /// A term that no instance has made is as young as its youngest argument.
    pub fn of(&mut self, build: &Builder, root: TermId) -> u32 {
        if let Some(&known) = self.0.get(&root) {
            return known;
        }
        let mut walk = PostOrder::new(root);
        while let Some(term) = walk.next(&build.terms, |term| self.0.contains_key(&term)) {
            let youngest = build.terms.args(term).iter().map(|arg| self.0[arg]).max();
            self.0.insert(term, youngest.unwrap_or_default());
        }
        self.0[&root]
    }

    /// Gives the terms that `work` makes this generation.
    pub fn making<T>(
        &mut self,
        build: &mut Builder,
        generation: u32,
        work: impl FnOnce(&mut Builder) -> T,
    ) -> T {
        let first = build.terms.count();
        let result = work(build);
        self.note(build, first, generation);
        result
    }

    /// Gives the terms from `first` on this generation.
    pub fn note(&mut self, build: &Builder, first: usize, generation: u32) {
        let made = (first..build.terms.count()).map(TermId::new).filter(|&term| !build.is_constant(term));
        self.0.extend(made.map(|term| (term, generation)));
    }
}
