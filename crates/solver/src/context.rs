//! One run of the pipeline over the caller's assertions: import, preprocess, search, complete the model.

use base::{Budget, Int, Lit, Map};
use eval::Error;
use term::{Mark, Model, Op, Sort, SymbolId, TermId, Terms, Value};

use crate::linear::Linear;
use crate::preprocess::Preprocessor;
use crate::rewrite::{Memo, Rewriter, Source};
use crate::search::{Answer, Engine};
use crate::{Options, Verdict};

/// How much of a scope the search has been given.
struct Scope {
    /// The outermost scope needs none.
    activation: Option<Lit>,
    loaded: usize,
    definitions: usize,
}

#[derive(Default)]
pub struct Context {
    pub rw: Rewriter,
    pub engine: Engine,
    preprocessor: Preprocessor,
    imported: Memo,
    symbols: Map<SymbolId, SymbolId>,
    scopes: Vec<Scope>,
}

impl Context {
    /// Keeps the first `depth` scopes.
    pub fn truncate(&mut self, depth: usize) {
        for scope in self.scopes.drain(depth.min(self.scopes.len())..).rev() {
            scope.activation.inspect(|&activation| self.engine.retire(activation));
            self.preprocessor.restore(scope.definitions);
        }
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

    /// Gives the search the assertions that it has not seen. With `last_query`, these assumptions are all that
    /// will ever follow, and there is one scope.
    pub fn load(
        &mut self,
        input: &Terms,
        scopes: &[Vec<TermId>],
        last_query: Option<&[TermId]>,
        options: &Options,
        budget: &Budget,
    ) -> Result<(), Error> {
        let kept = last_query.map(|assumptions| self.import(input, assumptions, budget)).transpose()?;
        for (depth, assertions) in scopes.iter().enumerate() {
            if depth == self.scopes.len() {
                let activation = (depth > 0).then(|| self.engine.activation());
                self.scopes.push(Scope { activation, loaded: 0, definitions: self.preprocessor.mark() });
            }
            let new = &assertions[self.scopes[depth].loaded..];
            if new.is_empty() {
                continue;
            }
            let mut formulas = self.import(input, new, budget)?;
            formulas = if options.preprocess {
                self.preprocessor.simplify(&mut self.rw, &formulas, kept.as_deref(), budget)?
            } else {
                self.preprocessor.substitute(&mut self.rw, &formulas, budget)?
            };
            if last_query.is_none() {
                self.preprocessor.freeze(&self.rw, &formulas);
            }
            for formula in formulas {
                budget.charge(16)?;
                self.engine.assert(&mut self.rw, self.scopes[depth].activation, formula);
            }
            self.scopes[depth].loaded = assertions.len();
        }
        Ok(())
    }

    /// Decides what is loaded. The model is not checked yet.
    pub fn solve(
        &mut self,
        input: &Terms,
        assumptions: &[TermId],
        options: &Options,
        budget: &Budget,
    ) -> Result<Verdict, Error> {
        let assumed = self.import(input, assumptions, budget)?;
        let assumed = self.preprocessor.substitute(&mut self.rw, &assumed, budget)?;
        self.preprocessor.freeze(&self.rw, &assumed);
        let assumed: Vec<Lit> =
            assumed.into_iter().map(|formula| self.engine.literal(&mut self.rw, formula)).collect();
        let lits: Vec<Lit> =
            self.scopes.iter().filter_map(|scope| scope.activation).chain(assumed.iter().copied()).collect();
        let mut model = match self.search(&lits, options, budget)? {
            Answer::Sat(model) => model,
            Answer::Unsat(failed) => {
                let mut failed: base::Set<Lit> = failed.into_iter().collect();
                let core = assumptions.iter().zip(&assumed).filter(|(_, lit)| failed.remove(lit));
                return Ok(Verdict::Unsat(core.map(|(&assumption, _)| assumption).collect()));
            }
        };
        if options.shortest_model {
            model = self.shorten(model, &lits, options, budget)?;
        }
        let mut outer =
            Model { div_by_zero: model.div_by_zero, mod_by_zero: model.mod_by_zero, ..Model::default() };
        for (&symbol, own) in &self.symbols {
            outer.constants.extend(model.constants.remove(own).map(|value| (symbol, value)));
            outer.functions.extend(model.functions.remove(own).map(|table| (symbol, table)));
        }
        Ok(Verdict::Sat(outer))
    }

    /// The declared constants, as the solver's terms.
    fn constants(&mut self) -> Vec<TermId> {
        let terms = &mut self.rw.terms;
        let constant = |&symbol: &SymbolId| {
            terms.symbol(symbol).params.is_empty().then(|| terms.app(Op::Symbol(symbol), &[]))
        };
        self.symbols.values().filter_map(constant).collect()
    }

    fn search(&mut self, assumptions: &[Lit], options: &Options, budget: &Budget) -> Result<Answer, Error> {
        let mut wanted = self.constants();
        wanted.retain(|&constant| !self.preprocessor.is_defined(constant));
        let mut answer = self.engine.solve(&mut self.rw, assumptions, &wanted, options, budget)?;
        if let Answer::Sat(model) = &mut answer {
            self.preprocessor.complete(&mut self.rw, model, budget)?;
        }
        Ok(answer)
    }

    /// Bisects the total length of the string constants.
    fn shorten(
        &mut self,
        mut best: Model,
        assumptions: &[Lit],
        options: &Options,
        budget: &Budget,
    ) -> Result<Model, Error> {
        let mut strings = self.constants();
        strings.retain(|&constant| self.rw.terms.sort(constant) == Sort::String);
        let lengths: Vec<TermId> = strings.iter().map(|&s| self.rw.length_term(s)).collect();
        let total = self.rw.sum(&Linear::sum(&self.rw.terms, lengths));
        let total = self.preprocessor.substitute(&mut self.rw, &[total], budget)?;
        self.preprocessor.freeze(&self.rw, &total);
        let length = |value: &Value| if let Value::Str(text) = value { text.len() } else { Int::ZERO };
        let mut least = Int::ZERO;
        loop {
            let current: Int = best.constants.values().map(length).sum();
            if least >= current {
                return Ok(best);
            }
            let bound = if options.binary_search { &(&least + &current - 1) >> 1 } else { least.clone() };
            let short = self.rw.at_most(&self.rw.linear(total[0]), &Linear::constant(bound.clone()));
            let short = self.engine.literal(&mut self.rw, short);
            match self.search(&[assumptions, &[short]].concat(), options, budget)? {
                Answer::Sat(model) => best = model,
                Answer::Unsat(_) => least = bound + 1,
            }
        }
    }
}
