//! How a theory takes part in building terms: its rewrites, the ranges of its atoms, and its cache.

use std::any::Any;

use eval::Operand;
use term::{Op, TermId, Value};

use crate::{Builder, Range, Rewrite, Step};

/// When a theory is asked for a rewrite. The first rule that fires gives the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// Ahead of the core rules. Like those, it is skipped once a term has cost too much.
    BeforeCore,
    /// Where no core rule fires, and skipped likewise.
    AfterCore,
    /// Last, and never skipped: for operators that the search does not know.
    Lower,
    /// Only when the search meets an atom, for a formula that it is to use in its place.
    Unfold,
}

/// The rewrites of a theory. They call the builder again, so what they remember lives in `Builder::cache`.
pub trait Rewrites: Sync {
    /// A term with the value of `op` on `args`, which are in normal form.
    fn rewrite(&self, build: &mut Builder, phase: Phase, op: Op, args: &[TermId]) -> Rewrite;

    /// The values that an integer atom can take, if the theory knows its operator. `depth` is for
    /// `Builder::measure`.
    fn range(&self, _build: &mut Builder, _atom: TermId, _depth: u32) -> Option<Range> {
        None
    }

    /// The value of an operator that only the solver has, if it is this theory's.
    fn evaluate(&self, _build: &mut Builder, _op: Op, _args: &[Operand]) -> Option<Value> {
        None
    }
}

/// No theory.
impl Rewrites for () {
    fn rewrite(&self, _: &mut Builder, _: Phase, _: Op, _: &[TermId]) -> Rewrite {
        None
    }
}

/// One theory and then others. A nest of pairs costs the builder one indirect call for all of them.
impl<A: Rewrites, B: Rewrites> Rewrites for (A, B) {
    #[inline]
    fn rewrite(&self, build: &mut Builder, phase: Phase, op: Op, args: &[TermId]) -> Rewrite {
        self.0.rewrite(build, phase, op, args).or_else(|| self.1.rewrite(build, phase, op, args))
    }

    #[inline]
    fn range(&self, build: &mut Builder, atom: TermId, depth: u32) -> Option<Range> {
        self.0.range(build, atom, depth).or_else(|| self.1.range(build, atom, depth))
    }

    #[inline]
    fn evaluate(&self, build: &mut Builder, op: Op, args: &[Operand]) -> Option<Value> {
        self.0.evaluate(build, op, args).or_else(|| self.1.evaluate(build, op, args))
    }
}

impl Builder {
    /// An equivalent formula that the search uses in place of `atom`.
    pub fn unfold(&mut self, atom: TermId) -> Option<TermId> {
        let (op, args) = (self.terms.op(atom), self.args(atom));
        let (rule, result) = self.theories.rewrite(self, Phase::Unfold, op, &args)?;
        self.journal.record(rule, || Step::Rewrite { op, args: args.to_vec(), result });
        Some(result)
    }

    /// What a theory has worked out about the terms of this builder, under a type that only it can name.
    /// It lasts as long as the terms, so nothing about one query belongs there.
    pub fn cache<T: Any + Default + Send>(&mut self) -> &mut T {
        if self.cached::<T>().is_none() {
            self.caches.push(Box::<T>::default());
        }
        self.caches.iter_mut().find_map(|cache| cache.downcast_mut()).expect("the cache was just added")
    }

    /// The cache of this type, if it is in use.
    pub fn cached<T: Any>(&self) -> Option<&T> {
        self.caches.iter().find_map(|cache| cache.downcast_ref())
    }
}
