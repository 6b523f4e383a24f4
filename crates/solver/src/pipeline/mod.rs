//! From the caller's assertions to a model over the caller's symbols: import, preprocess, search, export.

mod certify;
mod incremental;
mod scratch;

use base::{Budget, Lit, Map, Set, Stop};
use eval::Error;
use term::{Mark, Model, Op, SymbolId, TermId, Terms};

pub use self::certify::certify;
pub use self::incremental::Incremental;
pub use self::scratch::Scratch;
use crate::Verdict;
use crate::preprocess::Preprocessor;
use crate::rewrite::{Memo, Rewriter, Source};

/// The solver's own terms, and how they stand to the caller's.
#[derive(Default)]
pub struct Context {
    pub rw: Rewriter,
    /// The counters of the searches that are over.
    pub counters: Map<&'static str, u64>,
    preprocessor: Preprocessor,
    imported: Memo,
    symbols: Map<SymbolId, SymbolId>,
}

impl Context {
    /// With `record`, every rewrite and lemma is kept in the journal.
    pub fn new(record: bool) -> Self {
        let mut context = Self::default();
        context.rw.journal.steps = record.then(Vec::new);
        context
    }

    pub fn forget(&mut self, mark: Mark) {
        self.imported.truncate(mark.terms);
        self.symbols.retain(|symbol, _| symbol.index() < mark.symbols);
    }

    fn import(&mut self, input: &Terms, formulas: &[TermId], budget: &Budget) -> Result<Vec<TermId>, Error> {
        let source = &mut Source::Input(input, &mut self.symbols);
        formulas
            .iter()
            .map(|&formula| Ok(self.rw.rewrite(formula, source, &mut self.imported, budget)?))
            .collect()
    }

    /// The declared constants, as the solver's terms.
    fn constants(&mut self) -> Vec<TermId> {
        let terms = &mut self.rw.terms;
        let constant = |&symbol: &SymbolId| {
            terms.symbol(symbol).params.is_empty().then(|| terms.app(Op::Symbol(symbol), &[]))
        };
        self.symbols.values().filter_map(constant).collect()
    }

    fn export(&self, mut model: Model) -> Verdict {
        let mut outer =
            Model { div_by_zero: model.div_by_zero, mod_by_zero: model.mod_by_zero, ..Model::default() };
        for (&symbol, own) in &self.symbols {
            outer.constants.extend(model.constants.remove(own).map(|value| (symbol, value)));
            outer.functions.extend(model.functions.remove(own).map(|table| (symbol, table)));
        }
        Verdict::Sat(outer)
    }
}

/// The assumptions whose literals failed.
fn core(assumptions: impl Iterator<Item = TermId>, literals: &[Lit], failed: Vec<Lit>) -> Verdict {
    let mut failed: Set<Lit> = failed.into_iter().collect();
    Verdict::Unsat(
        assumptions.zip(literals).filter(|(_, lit)| failed.remove(lit)).map(|pair| pair.0).collect(),
    )
}

/// Tells a search that gave up from one that was stopped, as `Budget::turn` has to see the stop.
pub fn give_up_apart<T>(result: Result<T, Error>) -> Result<Result<T, Error>, Stop> {
    if let Err(Error::Stopped(stop)) = result { Err(stop) } else { Ok(result) }
}
