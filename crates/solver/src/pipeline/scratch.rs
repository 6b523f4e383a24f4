//! Solves one query with nothing kept for the next, each independent component in a search of its own.

use std::collections::{BTreeMap, VecDeque};

use base::{Budget, Lit, Map, Stop};
use eval::Error;
use term::{Model, Op, SymbolId, TermId, Terms};

use super::{Context, give_up_apart};
use crate::rewrite::Rewriter;
use crate::search::{Answer, Engine};
use crate::{Options, Verdict};

/// Components take turns that start at this many ticks, so a hard one does not hide an easy refutation.
const FIRST_TURN: u64 = 3_000_000;
const TURN_GROWTH: u64 = 4;

/// Formulas that share no unknown with any others.
#[derive(Default)]
struct Component {
    assertions: Vec<TermId>,
    /// Indices into the assumptions.
    assumptions: Vec<usize>,
    constants: Vec<TermId>,
    turns: u32,
    search: Option<(Box<Engine>, Vec<Lit>)>,
}

pub struct Scratch {
    pub context: Context,
    /// The caller's assumptions, and what they were rewritten to.
    assumptions: Vec<TermId>,
    assumed: Vec<TermId>,
    /// The undecided components, in the order of their turns.
    open: VecDeque<Component>,
    model: Model,
    /// Why some component was given up. Another may still refute the query.
    gap: Option<Error>,
}

impl Scratch {
    pub fn load(
        mut context: Context,
        input: &Terms,
        assertions: &[TermId],
        assumptions: &[TermId],
        options: &Options,
        budget: &Budget,
    ) -> Result<Self, Error> {
        context.rw.start_query(budget);
        let (mut formulas, assumed) =
            (context.import(input, assertions, budget)?, context.import(input, assumptions, budget)?);
        let Context { rw, preprocessor, .. } = &mut context;
        if options.preprocess {
            formulas = preprocessor.simplify(rw, &formulas, Some(&assumed), budget)?;
        }
        let assumed = preprocessor.substitute(rw, &assumed, budget)?;
        let open = components(rw, &formulas, &assumed, budget)?.into();
        Ok(Self {
            context,
            assumptions: assumptions.to_vec(),
            assumed,
            open,
            model: Model::default(),
            gap: None,
        })
    }

    /// The searches that have begun and not ended.
    pub fn engines(&self) -> impl Iterator<Item = &Engine> {
        self.open.iter().filter_map(|component| component.search.as_ref()).map(|search| &*search.0)
    }

    /// Goes on from where it was stopped. The model is not checked yet.
    pub fn solve(&mut self, options: &Options, budget: &Budget) -> Result<Verdict, Error> {
        let context = &mut self.context;
        while let (count, Some(component)) = (self.open.len(), self.open.front_mut()) {
            let turn = FIRST_TURN.saturating_mul(TURN_GROWTH.saturating_pow(component.turns));
            let (ticks, start) = (if count == 1 { u64::MAX } else { turn }, budget.spent());
            let solve = || give_up_apart(component.solve(&mut context.rw, &self.assumed, options, budget));
            let outcome = match budget.turn(ticks, solve)? {
                Some(outcome) => outcome,
                // It refused a size, so more ticks would not help.
                None if budget.spent() - start < ticks => Err(Error::Unsupported(Stop::Effort.to_string())),
                None => {
                    component.turns += 1;
                    self.open.rotate_left(1);
                    continue;
                }
            };
            let component = self.open.pop_front().unwrap_or_default();
            let (engine, literals) = component.search.unwrap_or_default();
            for (name, count) in engine.statistics() {
                *context.counters.entry(name).or_default() += count;
            }
            match outcome {
                Ok(Answer::Sat(part)) => merge(&mut self.model, part),
                Ok(Answer::Unsat(failed)) => {
                    let assumptions = component.assumptions.iter().map(|&index| self.assumptions[index]);
                    return Ok(super::core(assumptions, &literals, failed));
                }
                Err(reason) => self.gap = Some(reason),
            }
        }
        self.gap.clone().map_or(Ok(()), Err)?;
        context.preprocessor.complete(&mut context.rw, &mut self.model, budget)?;
        Ok(context.export(std::mem::take(&mut self.model)))
    }
}

impl Component {
    fn solve(
        &mut self,
        rw: &mut Rewriter,
        assumed: &[TermId],
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer, Error> {
        let (engine, literals) = self.search.get_or_insert_with(|| {
            let mut engine = Box::<Engine>::default();
            let literals = self.assumptions.iter().map(|&index| engine.literal(rw, assumed[index])).collect();
            self.assertions.reverse();
            (engine, literals)
        });
        while let Some(&formula) = self.assertions.last() {
            budget.charge(16)?;
            engine.assert(rw, None, formula);
            self.assertions.pop();
        }
        engine.solve(rw, literals, &self.constants, options, budget)
    }
}

fn merge(model: &mut Model, part: Model) {
    model.constants.extend(part.constants);
    model.functions.extend(part.functions);
    model.div_by_zero.extend(part.div_by_zero);
    model.mod_by_zero.extend(part.mod_by_zero);
}

/// What ties two formulas together.
#[derive(PartialEq, Eq, Hash)]
enum Shared {
    Term(TermId),
    Function(SymbolId),
    DivisionByZero,
}

/// The components, smallest first.
fn components(
    rw: &Rewriter,
    formulas: &[TermId],
    assumed: &[TermId],
    budget: &Budget,
) -> Result<Vec<Component>, Stop> {
    let mut leaders: Vec<usize> = (0..formulas.len() + assumed.len()).collect();
    let (mut owners, mut constants, mut pending) = (Map::default(), Vec::new(), Vec::new());
    for (index, &formula) in formulas.iter().chain(assumed).enumerate() {
        let mut is_first_use = |shared: Shared| {
            let owner = owners.insert(shared, index);
            owner.inspect(|&owner| {
                let old = leader(&mut leaders, owner);
                leaders[old] = index;
            });
            owner.is_none()
        };
        pending.push(formula);
        while let Some(term) = pending.pop() {
            budget.charge(2)?;
            if rw.is_constant(term) || !is_first_use(Shared::Term(term)) {
                continue;
            }
            match (rw.terms.op(term), rw.terms.args(term)) {
                (Op::Symbol(_), []) => constants.push((term, index)),
                (Op::Symbol(function), _) => _ = is_first_use(Shared::Function(function)),
                (Op::Div | Op::Mod, _) if !rw.is_defined(term) => _ = is_first_use(Shared::DivisionByZero),
                _ => {}
            }
            pending.extend(rw.terms.args(term));
        }
    }
    let mut components = BTreeMap::<usize, Component>::new();
    for index in 0..leaders.len() {
        let component = components.entry(leader(&mut leaders, index)).or_default();
        match formulas.get(index) {
            Some(&formula) => component.assertions.push(formula),
            None => component.assumptions.push(index - formulas.len()),
        }
    }
    for (constant, index) in constants {
        components.entry(leader(&mut leaders, index)).or_default().constants.push(constant);
    }
    let mut components: Vec<Component> = components.into_values().collect();
    components.sort_by_key(|component| component.assertions.len() + component.constants.len());
    Ok(components)
}

fn leader(leaders: &mut [usize], mut index: usize) -> usize {
    while leaders[index] != index {
        leaders[index] = leaders[leaders[index]];
        index = leaders[index];
    }
    index
}
