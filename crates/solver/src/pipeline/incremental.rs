//! One search that serves query after query. A scope is an activation literal and the definitions made in it.

use base::{Budget, Int, Lit};
use eval::Error;
use term::{Model, Sort, TermId, Terms, Value};

use super::Context;
use crate::linear::Linear;
use crate::search::{Answer, Engine};
use crate::{Options, Verdict};

/// The search is worn out once it holds this many terms, and `GARBAGE_RATIO` times as many as after its first
/// query. Most are then left over from closed scopes.
const GARBAGE_TERMS: usize = 2_000;
const GARBAGE_RATIO: usize = 4;
/// This many gates of a circuit slow the search down about as much as one term.
const GATES_PER_TERM: usize = 4;

/// How much of a scope the search has been given.
struct Scope {
    /// The outermost scope needs none.
    activation: Option<Lit>,
    loaded: usize,
    definitions: usize,
}

pub struct Incremental {
    pub context: Context,
    pub engine: Engine,
    scopes: Vec<Scope>,
    first_size: Option<usize>,
    /// Loading was cut short, so a scope is only half there.
    is_torn: bool,
}

impl Incremental {
    pub fn new(context: Context) -> Self {
        Self { context, engine: Engine::default(), scopes: Vec::new(), first_size: None, is_torn: false }
    }

    /// Keeps the first `depth` scopes.
    pub fn truncate(&mut self, depth: usize) {
        for scope in self.scopes.drain(depth.min(self.scopes.len())..).rev() {
            scope.activation.inspect(|&activation| self.engine.retire(activation));
            self.context.preprocessor.restore(scope.definitions);
        }
    }

    /// Whether the next query should start a new search. To be asked after each query.
    pub fn is_worn_out(&mut self) -> bool {
        let size = self.context.rw.terms.count() + self.engine.views().gate_count() / GATES_PER_TERM;
        self.is_torn
            || self.context.rw.was_cut_short
            || size > GARBAGE_TERMS.max(GARBAGE_RATIO * *self.first_size.get_or_insert(size))
    }

    /// The model is not checked yet.
    pub fn solve(
        &mut self,
        input: &Terms,
        scopes: &[Vec<TermId>],
        assumptions: &[TermId],
        options: &Options,
        budget: &Budget,
    ) -> Result<Verdict, Error> {
        self.context.rw.start_query(budget);
        self.load(input, scopes, options, budget).inspect_err(|_| self.is_torn = true)?;
        let assumed = self.context.import(input, assumptions, budget)?;
        let assumed = self.admit(&assumed, budget)?;
        let assumed: Vec<Lit> =
            assumed.into_iter().map(|formula| self.engine.literal(&mut self.context.rw, formula)).collect();
        let lits: Vec<Lit> =
            self.scopes.iter().filter_map(|scope| scope.activation).chain(assumed.iter().copied()).collect();
        let mut model = match self.search(&lits, options, budget)? {
            Answer::Sat(model) => model,
            Answer::Unsat(failed) => return Ok(super::core(assumptions.iter().copied(), &assumed, failed)),
        };
        if options.shortest_model {
            model = self.shorten(model, &lits, options, budget)?;
        }
        Ok(self.context.export(model))
    }

    /// Gives the search the assertions that it has not seen.
    fn load(
        &mut self,
        input: &Terms,
        scopes: &[Vec<TermId>],
        options: &Options,
        budget: &Budget,
    ) -> Result<(), Error> {
        for (depth, assertions) in scopes.iter().enumerate() {
            if depth == self.scopes.len() {
                let activation = (depth > 0).then(|| self.engine.activation());
                self.scopes.push(Scope {
                    activation,
                    loaded: 0,
                    definitions: self.context.preprocessor.mark(),
                });
            }
            let mut formulas =
                self.context.import(input, &assertions[self.scopes[depth].loaded..], budget)?;
            if options.preprocess && !formulas.is_empty() {
                formulas =
                    self.context.preprocessor.simplify(&mut self.context.rw, &formulas, None, budget)?;
            }
            for formula in self.admit(&formulas, budget)? {
                budget.charge(16)?;
                self.engine.assert(&mut self.context.rw, self.scopes[depth].activation, formula);
            }
            self.scopes[depth].loaded = assertions.len();
        }
        Ok(())
    }

    /// Readies terms for the search. Their constants can no longer be solved for.
    fn admit(&mut self, terms: &[TermId], budget: &Budget) -> Result<Vec<TermId>, Error> {
        let Context { rw, preprocessor, .. } = &mut self.context;
        let terms = preprocessor.substitute(rw, terms, budget)?;
        preprocessor.freeze(rw, &terms);
        Ok(terms)
    }

    fn search(&mut self, assumptions: &[Lit], options: &Options, budget: &Budget) -> Result<Answer, Error> {
        let mut wanted = self.context.constants();
        let Context { rw, preprocessor, .. } = &mut self.context;
        wanted.retain(|&constant| !preprocessor.is_defined(constant));
        let mut answer = self.engine.solve(rw, assumptions, &wanted, options, budget)?;
        if let Answer::Sat(model) = &mut answer {
            preprocessor.complete(rw, model, budget)?;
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
        let mut strings = self.context.constants();
        let rw = &mut self.context.rw;
        strings.retain(|&constant| rw.terms.sort(constant) == Sort::String);
        let lengths: Vec<TermId> = strings.iter().map(|&s| rw.length_term(s)).collect();
        let total = rw.sum(&Linear::sum(&rw.terms, lengths));
        let total = self.admit(&[total], budget)?[0];
        let length = |value: &Value| if let Value::Str(text) = value { text.len() } else { Int::ZERO };
        let mut least = Int::ZERO;
        loop {
            let current: Int = best.constants.values().map(length).sum();
            if least >= current {
                return Ok(best);
            }
            let bound = if options.binary_search { &(&least + &current - 1) >> 1 } else { least.clone() };
            let rw = &mut self.context.rw;
            let short = rw.at_most(&rw.linear(total), &Linear::constant(bound.clone()));
            let short = self.engine.literal(rw, short);
            match self.search(&[assumptions, &[short]].concat(), options, budget)? {
                Answer::Sat(model) => best = model,
                Answer::Unsat(_) => least = bound + 1,
            }
        }
    }
}
