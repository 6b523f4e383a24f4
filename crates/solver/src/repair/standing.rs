//! The last model, and which assertions are known to hold under it.
//!
//! Invariant: the first `holding` formulas were evaluated to true, and nothing that one of them mentions has changed
//! since. So a model that is kept is as checked as one that is evaluated in full.

use base::{Budget, Map, Set, Stop};
use eval::{Error, Evaluator};
use term::{Mark, Model, Op, Sort, SymbolId, Table, TermId, Terms, Value};

/// Indexing may visit this many times as many terms as there are. Formulas that share more are not worth it.
const MOST_SHARING: usize = 32;

/// What a formula depends on: a symbol, or with `None` the results that the standard leaves open.
pub type Key = Option<SymbolId>;

#[derive(Default)]
pub struct Standing {
    pub model: Model,
    /// The conjuncts of the assertions, each with its keys.
    formulas: Vec<(TermId, Vec<Key>)>,
    /// The number of formulas before each assertion.
    starts: Vec<usize>,
    /// The formulas that have each key, in order.
    users: Map<Key, Vec<usize>>,
    pub holding: usize,
    /// Evaluation starts here, as neighbours tend to break together.
    pub last_broken: usize,
    visits: usize,
    /// No symbol from this one on is in the model.
    symbols: usize,
}

/// What a change to the model has replaced.
#[derive(Default)]
pub struct Undo {
    constants: Vec<(SymbolId, Option<Value>)>,
    functions: Vec<(SymbolId, Option<Table>)>,
    unspecified: Option<Map<Op, Table>>,
}

/// The keys of `formula`, unless it has a language constant, whose value other formulas define.
pub fn keys(
    terms: &Terms,
    formula: TermId,
    visits: &mut usize,
    budget: &Budget,
) -> Result<Option<Vec<Key>>, Stop> {
    let (all, mut keys) = (terms.subterms([formula], budget)?, Vec::new());
    *visits += all.len();
    for term in all {
        match terms.op(term) {
            Op::Symbol(_) if terms.sort(term) == Sort::RegLan => return Ok(None),
            Op::Symbol(symbol) => keys.push(Some(symbol)),
            Op::Div | Op::Mod | Op::Divide | Op::Field(..) | Op::SeqNth => keys.push(None),
            _ => {}
        }
    }
    keys.sort_unstable();
    keys.dedup();
    Ok(Some(keys))
}

impl Standing {
    pub fn assertions(&self) -> usize {
        self.starts.len()
    }

    pub fn len(&self) -> usize {
        self.formulas.len()
    }

    pub fn formula(&self, index: usize) -> TermId {
        self.formulas[index].0
    }

    /// Indexes the next assertion, and says whether it can be.
    pub fn add(&mut self, terms: &Terms, assertion: TermId, budget: &Budget) -> Result<bool, Stop> {
        let (mut pending, mut seen, mut conjuncts) = (vec![assertion], Set::default(), Vec::new());
        while let Some(formula) = pending.pop() {
            if terms.op(formula) != Op::And {
                let Some(keys) = keys(terms, formula, &mut self.visits, budget)? else { return Ok(false) };
                conjuncts.push((formula, keys));
            } else if seen.insert(formula) {
                pending.extend(terms.args(formula).iter().rev());
            }
            if self.visits > MOST_SHARING * (terms.count() + self.len()) {
                return Ok(false);
            }
        }
        self.starts.push(self.len());
        for (formula, keys) in conjuncts {
            keys.iter().for_each(|&key| self.users.entry(key).or_default().push(self.formulas.len()));
            self.formulas.push((formula, keys));
        }
        Ok(true)
    }

    /// Keeps this many assertions.
    pub fn truncate(&mut self, assertions: usize) {
        let Some(&first) = self.starts.get(assertions) else { return };
        self.starts.truncate(assertions);
        self.visits = self.visits * first / self.len().max(1);
        self.holding = self.holding.min(first);
        for key in self.formulas.drain(first..).flat_map(|formula| formula.1) {
            if self.users.get_mut(&key).is_some_and(|users| users.pop().is_some() && users.is_empty()) {
                self.users.remove(&key);
            }
        }
    }

    /// Drops the values of the symbols whose ids will be handed out again.
    pub fn forget(&mut self, mark: Mark) {
        for symbol in (mark.symbols..self.symbols).map(SymbolId::new) {
            self.model.constants.remove(&symbol);
            self.model.functions.remove(&symbol);
        }
        self.symbols = self.symbols.min(mark.symbols);
    }

    /// Takes a model that has been checked under all formulas.
    pub fn adopt(&mut self, terms: &Terms, model: &Model) {
        (self.model, self.holding, self.symbols) = (model.clone(), self.len(), terms.mark().symbols);
        // Only an assumption can have defined one, and its terms may not last.
        self.model.languages.clear();
    }

    /// Notes the formulas that hold as the model is, up to the first that does not. Without this, a run of
    /// unsatisfiable queries would evaluate their common assertions each time.
    pub fn advance(&mut self, terms: &Terms, budget: &Budget) -> Result<(), Stop> {
        let mut evaluator = Evaluator::new(terms, &self.model, budget);
        while let Some(&(formula, _)) = self.formulas.get(self.holding) {
            match evaluator.holds(formula) {
                Ok(true) => self.holding += 1,
                Err(Error::Stopped(stop)) if stop != Stop::Effort => return Err(stop),
                _ => break,
            }
        }
        Ok(())
    }

    /// Whether a formula that holds depends on `symbol`.
    pub fn is_settled(&self, symbol: SymbolId) -> bool {
        self.users.get(&Some(symbol)).is_some_and(|users| users[0] < self.holding)
    }

    /// Lays `part` over the model. Returns the formulas that have to be evaluated, after which either `holding` or
    /// `undo` restores the invariant.
    pub fn change(&mut self, terms: &Terms, part: Model, undo: &mut Undo) -> Vec<usize> {
        let mut keys = Vec::new();
        self.symbols = terms.mark().symbols;
        for (symbol, value) in part.constants {
            if self.model.constants.get(&symbol) != Some(&value) {
                undo.constants.push((symbol, self.model.constants.insert(symbol, value)));
                keys.push(Some(symbol));
            }
        }
        for (symbol, rows) in part.functions {
            let rows = overlay(rows, self.model.functions.get(&symbol));
            undo.functions.push((symbol, self.model.functions.insert(symbol, rows)));
            keys.push(Some(symbol));
        }
        for (op, rows) in part.unspecified {
            undo.unspecified.get_or_insert_with(|| self.model.unspecified.clone());
            self.model.unspecified.insert(op, overlay(rows, self.model.unspecified.get(&op)));
            keys.push(None);
        }
        let touched = keys
            .iter()
            .filter_map(|key| self.users.get(key))
            .flatten()
            .copied()
            .filter(|&index| index < self.holding);
        let mut open = Vec::from_iter(touched.chain(self.holding..self.len()));
        // The lists are in order each, which a stable sort makes use of.
        open.sort();
        open.dedup();
        let earlier = open.partition_point(|&index| index < self.last_broken);
        open.rotate_left(earlier);
        open
    }

    pub fn undo(&mut self, undo: Undo) {
        fn restore<V>(map: &mut Map<SymbolId, V>, (symbol, old): (SymbolId, Option<V>)) {
            map.remove(&symbol);
            map.extend(old.map(|old| (symbol, old)));
        }
        undo.constants.into_iter().for_each(|entry| restore(&mut self.model.constants, entry));
        undo.functions.into_iter().for_each(|entry| restore(&mut self.model.functions, entry));
        if let Some(unspecified) = undo.unspecified {
            self.model.unspecified = unspecified;
        }
    }
}

/// The `new` rows, and then the old ones for other arguments.
fn overlay(mut new: Table, old: Option<&Table>) -> Table {
    let listed = Set::from_iter(new.iter().map(|row| &row.0));
    let kept = Vec::from_iter(old.into_iter().flatten().filter(|row| !listed.contains(&row.0)).cloned());
    new.extend(kept);
    new
}
