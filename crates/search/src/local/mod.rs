//! Local search: changes one constant at a time, and keeps the changes that leave the formulas no further from true.
//!
//! Operators that the search only corrects, such as chains of replacements, are cheap to evaluate and costly to
//! reason about. Their models are often a few of the query's own literals put together, which this finds while the
//! search is still refuting a hopeless case. It never refutes anything.

mod distance;
mod moves;

use base::{Budget, Set, Stop};
use eval::{Error, Operand};
use infer::Candidate;
use normal::Builder;
use normal::schedule::LOCAL;
use term::{Model, Op, Sort, SymbolId, TermId, Value};

use self::distance::distance;
use self::moves::Moves;

/// With more constants, a random change is too seldom the right one.
const MOST_CONSTANTS: usize = 12;
/// The first walks end after this many changes without a gain. Later ones are ever more patient.
const PATIENCE: u64 = 48;

pub struct LocalSearch {
    formulas: Vec<TermId>,
    /// Made for the first turn. `Some(None)` if the formulas have unknowns that cannot be varied.
    walk: Option<Option<Walk>>,
    spent: u64,
}

struct Walk {
    constants: Vec<(SymbolId, TermId)>,
    moves: Moves,
    model: Model,
    distance: u64,
    /// The changes that may still be tried before a fresh start.
    patience: u64,
    starts: u64,
}

impl LocalSearch {
    /// A model of `formulas` has to be one of the whole search.
    pub fn new(formulas: Vec<TermId>) -> Self {
        Self { formulas, walk: None, spent: 0 }
    }

    /// Takes a turn if one is due after `elapsed` ticks of the search, which include the earlier turns.
    pub(crate) fn run(
        &mut self,
        build: &mut Builder,
        candidate: &Candidate,
        elapsed: u64,
        budget: &Budget,
    ) -> Result<Option<Model>, Stop> {
        let (Some(ticks), start) = (LOCAL.due(elapsed, self.spent), budget.spent()) else { return Ok(None) };
        if self.walk.is_none() {
            self.walk = Some(Walk::new(build, &self.formulas, budget)?);
        }
        let Some(Some(walk)) = &mut self.walk else { return Ok(None) };
        let model = budget.turn(ticks, || walk.run(build, &self.formulas, candidate, budget))?;
        self.spent += ticks.max(budget.spent() - start);
        Ok(model)
    }
}

impl Walk {
    fn new(build: &mut Builder, formulas: &[TermId], budget: &Budget) -> Result<Option<Self>, Stop> {
        let (mut constants, mut words) = (Vec::new(), Vec::new());
        for term in build.terms.subterms(formulas.iter().copied(), budget)? {
            match build.terms.op(term) {
                _ if build.is_function(term) || build.terms.mentions_variables(term) => return Ok(None),
                Op::Witness(..) | Op::Unit(_) | Op::Codes => return Ok(None),
                _ if build.may_divide_by_zero(term) => return Ok(None),
                Op::Symbol(symbol)
                    if matches!(build.declared_sort(term), Sort::String | Sort::Int | Sort::Bool) =>
                {
                    constants.push((symbol, term))
                }
                Op::Symbol(_) => return Ok(None),
                _ => words.extend(build.terms.as_word(term).cloned()),
            }
        }
        let mut seen = Set::default();
        words.retain(|word| !word.is_empty() && seen.insert(word.clone()));
        let (moves, model) = (Moves::new(words), Model::default());
        let is_apt = (1..=MOST_CONSTANTS).contains(&constants.len());
        Ok(is_apt.then_some(Self { constants, moves, model, distance: u64::MAX, patience: 0, starts: 0 }))
    }

    /// Goes on until it has a model, or the budget stops it.
    fn run(
        &mut self,
        build: &mut Builder,
        formulas: &[TermId],
        candidate: &Candidate,
        budget: &Budget,
    ) -> Result<Model, Stop> {
        while self.distance > 0 {
            let is_fresh = self.patience == 0;
            let model = if is_fresh { self.start(build, candidate, budget)? } else { self.neighbour() };
            budget.charge(32)?;
            self.patience = self.patience.saturating_sub(1);
            let distance = match distance(build, formulas, &model, budget) {
                Err(Error::Stopped(stop)) if stop != Stop::HugeNumber => return Err(stop),
                distance => distance.unwrap_or(u64::MAX),
            };
            if is_fresh || distance < self.distance {
                self.patience = PATIENCE * self.starts;
            }
            if is_fresh || distance <= self.distance {
                (self.model, self.distance) = (model, distance);
            }
        }
        Ok(self.model.clone())
    }

    /// The walks start in turn from the candidate, which has the right lengths, and from the least values.
    fn start(&mut self, build: &mut Builder, candidate: &Candidate, budget: &Budget) -> Result<Model, Stop> {
        self.starts += 1;
        let mut model = Model::default();
        for &(symbol, term) in &self.constants {
            let value = match candidate.value(build, term, budget) {
                Err(Error::Stopped(stop)) => return Err(stop),
                Ok(Operand::Value(value)) if self.starts % 2 == 1 => Some(value),
                _ => Value::default_of(build.terms.sort(term)),
            };
            model.constants.extend(value.map(|value| (symbol, value)));
        }
        Ok(model)
    }

    fn neighbour(&mut self) -> Model {
        let mut model = self.model.clone();
        // Two changes at once cross the ridges that one cannot, as where a new text needs a new index.
        for _ in 0..1 + usize::from(self.moves.pick(4) == 0) {
            let (symbol, _) = self.constants[self.moves.pick(self.constants.len())];
            model.constants.entry(symbol).and_modify(|value| *value = self.moves.change(value));
        }
        model
    }
}
