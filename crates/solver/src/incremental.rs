//! One search that serves query after query. A scope is an activation literal and the definitions made in it.

use base::{Budget, Lit};
use infer::{Options, Reason};

use search::{Answer, Engine};
use term::{TermId, Terms};
use theory::BitVectors;

use crate::Verdict;
use crate::context::{Context, core};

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
        Self {
            context,
            engine: Engine::new(theory::theories()),
            scopes: Vec::new(),
            first_size: None,
            is_torn: false,
        }
    }

    /// Keeps the first `depth` scopes.
    pub fn truncate(&mut self, depth: usize) {
        for scope in self.scopes.drain(depth.min(self.scopes.len())..).rev() {
            scope.activation.inspect(|&activation| self.engine.retire(&mut self.context.build, activation));
            self.context.preprocessor.restore(scope.definitions);
        }
    }

    /// Whether the next query should start a new search. To be asked after each query.
    pub fn is_worn_out(&mut self) -> bool {
        let gates = self.engine.theory().map_or(0, BitVectors::gate_count);
        let size = self.context.build.terms.count() + gates / GATES_PER_TERM;
        self.is_torn
            || self.context.build.was_cut_short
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
    ) -> Result<Verdict, Reason> {
        self.context.build.start_query(budget);
        self.load(input, scopes, options, budget).inspect_err(|_| self.is_torn = true)?;
        let assumed = self.context.import(input, assumptions, budget)?;
        let assumed = self.admit(&assumed, budget)?;
        let assumed: Vec<Lit> = assumed
            .into_iter()
            .map(|formula| self.engine.literal(&mut self.context.build, formula))
            .collect();
        let lits: Vec<Lit> =
            self.scopes.iter().filter_map(|scope| scope.activation).chain(assumed.iter().copied()).collect();
        let model = match self.search(&lits, options, budget)? {
            Answer::Sat(model) => model,
            Answer::Unsat(failed) => return Ok(core(assumptions.iter().copied(), &assumed, failed)),
        };

        self.context.export(input, model, budget)
    }

    /// Gives the search the assertions that it has not seen.
    fn load(
        &mut self,
        input: &Terms,
        scopes: &[Vec<TermId>],
        options: &Options,
        budget: &Budget,
    ) -> Result<(), Reason> {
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
                    self.context.preprocessor.simplify(&mut self.context.build, &formulas, None, budget)?;
            }
            for formula in self.admit(&formulas, budget)? {
                budget.charge(16)?;
                self.engine.assert(&mut self.context.build, self.scopes[depth].activation, formula);
            }
            self.scopes[depth].loaded = assertions.len();
        }
        Ok(())
    }

    /// Readies terms for the search. Their constants can no longer be solved for.
    fn admit(&mut self, terms: &[TermId], budget: &Budget) -> Result<Vec<TermId>, Reason> {
        let Context { build, preprocessor, .. } = &mut self.context;
        let terms = preprocessor.substitute(build, terms, budget)?;
        preprocessor.freeze(build, &terms);
        Ok(terms)
    }

    fn search(&mut self, assumptions: &[Lit], options: &Options, budget: &Budget) -> Result<Answer, Reason> {
        let mut wanted = self.context.constants();
        let Context { build, preprocessor, .. } = &mut self.context;
        wanted.retain(|&constant| !preprocessor.is_defined(constant));
        let mut answer = self.engine.solve(build, assumptions, &wanted, options, budget)?;
        if let Answer::Sat(model) = &mut answer {
            preprocessor.complete(build, model, budget)?;
        }
        Ok(answer)
    }
}
