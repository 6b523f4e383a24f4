//! Solves one query with nothing kept for the next, each independent component in a search of its own.

use std::collections::{BTreeMap, VecDeque};

use base::{Budget, Lit, Map, Stop};
use infer::{Options, Reason};
use normal::Builder;
use normal::schedule::{SEARCH, UNLIMITED};
use search::{Answer, Engine, LocalSearch};
use term::{Model, Op, Sort, SymbolId, TermId, Terms};
use theory::Quantifiers;

use crate::Verdict;
use crate::context::{Context, Pin, core};

/// Formulas that share no unknown with any others.
#[derive(Default)]
struct Component {
    assertions: Vec<TermId>,
    /// Indices into the assumptions.
    assumptions: Vec<usize>,
    constants: Vec<TermId>,
    has_binders: bool,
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
    gap: Option<Reason>,
}

impl Scratch {
    pub fn load(
        mut context: Context,
        input: &Terms,
        assertions: &[TermId],
        assumptions: &[TermId],
        pins: &[Pin],
        options: &Options,
        budget: &Budget,
    ) -> Result<Self, Reason> {
        context.build.start_query(budget);
        context.build.languages().set_seed(options.seed);
        let (mut formulas, assumed) =
            (context.import(input, assertions, budget)?, context.import(input, assumptions, budget)?);
        pins.iter().for_each(|pin| context.pin(pin));
        let Context { build, preprocessor, .. } = &mut context;
        formulas = if options.preprocess {
            preprocessor.simplify(build, &formulas, (options.seed == 0).then_some(&assumed[..]), budget)?
        } else {
            preprocessor.substitute(build, &formulas, budget)?
        };
        let assumed = preprocessor.substitute(build, &assumed, budget)?;
        let open = components(build, &formulas, &assumed, budget)?.into();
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

    /// The theory of quantifiers, if the search has any. That search stays open after a model.
    pub fn quantifiers(&mut self) -> Option<&mut Quantifiers> {
        self.open.front_mut().filter(|component| component.has_binders)?.search.as_mut()?.0.theory_mut()
    }

    /// The constants of the open searches, newest first, each with the caller's symbol.
    pub fn undefined_constants(&self) -> Vec<(SymbolId, TermId)> {
        let (origins, terms) = (self.context.origins(), &self.context.build.terms);
        let origin = |&constant: &TermId| {
            if let Op::Symbol(own) = terms.op(constant) {
                Some((*origins.get(&own)?, constant))
            } else {
                None
            }
        };
        let mut constants =
            Vec::from_iter(self.open.iter().flat_map(|component| &component.constants).filter_map(origin));
        constants.sort_unstable_by_key(|constant| std::cmp::Reverse(constant.1));
        constants
    }

    /// Goes on from where it was stopped. The model is not checked yet.
    pub fn solve(&mut self, input: &Terms, options: &Options, budget: &Budget) -> Result<Verdict, Reason> {
        let context = &mut self.context;
        while let (count, Some(component)) = (self.open.len(), self.open.front_mut()) {
            let turn = if count == 1 { UNLIMITED } else { SEARCH.doubled(component.turns) };
            let (ticks, start) = (turn.ticks(0), budget.spent());
            let solve = || Reason::apart(component.solve(&mut context.build, &self.assumed, options, budget));
            let outcome = match turn.run(budget, solve)? {
                Some(outcome) => outcome,

                None if budget.spent() - start < ticks => Err(Reason::TooLarge),
                None => {
                    component.turns += 1;
                    self.open.rotate_left(1);
                    continue;
                }
            };
            if component.has_binders && !matches!(outcome, Ok(Answer::Unsat(_))) {
                if let Answer::Sat(model) = outcome? {
                    self.model = model;
                }
                break;
            }
            let component = self.open.pop_front().unwrap_or_default();
            let (engine, literals) = component.search.unzip();
            for (name, count) in engine.iter().flat_map(|engine| engine.statistics()) {
                *context.counters.entry(name).or_default() += count;
            }
            match outcome {
                Ok(Answer::Sat(part)) => merge(&mut self.model, part),
                Ok(Answer::Unsat(failed)) => {
                    let assumptions = component.assumptions.iter().map(|&index| self.assumptions[index]);
                    return Ok(core(assumptions, &literals.unwrap_or_default(), failed));
                }
                Err(reason) => self.gap = Some(reason),
            }
        }
        self.gap.clone().map_or(Ok(()), Err)?;
        context.preprocessor.complete(&mut context.build, &mut self.model, budget)?;
        context.export(input, std::mem::take(&mut self.model), budget)
    }
}

impl Component {
    fn solve(
        &mut self,
        build: &mut Builder,
        assumed: &[TermId],
        options: &Options,
        budget: &Budget,
    ) -> Result<Answer, Reason> {
        let (engine, literals) = self.search.get_or_insert_with(|| {
            let mut engine = Box::new(Engine::new(theory::theories()));
            let literals =
                self.assumptions.iter().map(|&index| engine.literal(build, assumed[index])).collect();
            let formulas =
                self.assertions.iter().copied().chain(self.assumptions.iter().map(|&index| assumed[index]));
            engine.local =
                (options.local_search && !self.has_binders).then(|| LocalSearch::new(formulas.collect()));
            self.assertions.reverse();
            (engine, literals)
        });
        while let Some(&formula) = self.assertions.last() {
            budget.charge(16)?;
            engine.assert(build, None, formula);
            self.assertions.pop();
        }
        engine.solve(build, literals, &self.constants, options, budget)
    }
}

fn merge(model: &mut Model, part: Model) {
    model.constants.extend(part.constants);
    model.functions.extend(part.functions);
    part.unspecified.into_iter().for_each(|(op, rows)| model.unspecified.entry(op).or_default().extend(rows));
}

/// What ties two formulas together.
#[derive(PartialEq, Eq, Hash)]
enum Shared {
    Term(TermId),
    Function(SymbolId),
    DivisionByZero,
    /// A selector, which is a free function on other constructors.
    Selector(Sort, Op),
    /// The codes of items.
    Codes,
    Binders,
}

/// The components, smallest first. A quantifier may speak of any term, so it ties all formulas together.
fn components(
    build: &Builder,
    formulas: &[TermId],
    assumed: &[TermId],
    budget: &Budget,
) -> Result<Vec<Component>, Stop> {
    let mut leaders: Vec<usize> = (0..formulas.len() + assumed.len()).collect();
    let (mut owners, mut constants, mut pending) = (Map::default(), Vec::new(), Vec::new());
    let has_binders = build.terms.has_variables()
        && formulas.iter().chain(assumed).any(|&formula| build.terms.mentions_variables(formula));
    for (index, &formula) in formulas.iter().chain(assumed).enumerate() {
        let mut is_first_use = |shared: Shared| {
            let owner = owners.insert(shared, index);
            owner.inspect(|&owner| {
                let old = leader(&mut leaders, owner);
                leaders[old] = index;
            });
            owner.is_none()
        };
        if has_binders {
            is_first_use(Shared::Binders);
        }
        pending.push(formula);
        while let Some(term) = pending.pop() {
            budget.charge(2)?;
            if build.is_constant(term) || !is_first_use(Shared::Term(term)) {
                continue;
            }
            match (build.terms.op(term), build.terms.args(term)) {
                (Op::Symbol(_), []) => constants.push((term, index)),
                (Op::Symbol(function), _) => _ = is_first_use(Shared::Function(function)),
                (op @ Op::Field(..), &[data])
                    if build.terms.sort(data).id().is_some_and(|id| id.constructors().len() > 1) =>
                {
                    _ = is_first_use(Shared::Selector(build.terms.sort(data), op))
                }
                (Op::Unit(_) | Op::Item(_) | Op::Codes | Op::Join, _) => _ = is_first_use(Shared::Codes),
                _ if build.may_divide_by_zero(term) => _ = is_first_use(Shared::DivisionByZero),
                _ => {}
            }
            pending.extend(build.terms.args(term));
        }
    }
    let mut components = BTreeMap::<usize, Component>::new();
    for index in 0..leaders.len() {
        let component = components.entry(leader(&mut leaders, index)).or_default();
        component.has_binders = has_binders;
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
