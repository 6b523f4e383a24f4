//! Models that are not wanted again.
//!
//! A clause for each would make every query cost as much as all before it. So blocked values are only looked up,
//! and each query has a seed of its own. Where blocked models keep coming up, their clauses are asserted after all.

use base::{Budget, Map, Set};
use solver::Reason;
use term::{Literals, Model, Op, Sort, TermId, Terms, Value};

use super::{Context, catch_panic, explain};

#[derive(Default)]
pub(super) struct Blocked {
    /// Each list of terms, and the values that they may not have together.
    lists: Vec<(Vec<TermId>, Set<Vec<Value>>)>,
    places: Map<Vec<TermId>, usize>,
    /// What was added to which list, oldest first.
    trail: Vec<(usize, Vec<Value>)>,
}

/// The answer from before a search for other models.
#[cfg(feature = "cli")]
pub(crate) struct Detour(Model, Vec<Option<base::Int>>);

impl Blocked {
    pub fn count(&self) -> usize {
        self.trail.len()
    }

    pub fn truncate(&mut self, count: usize) {
        for (place, values) in self.trail.drain(count..) {
            self.lists[place].1.remove(&values);
        }
        while let Some((terms, _)) = self.lists.pop_if(|list| list.1.is_empty()) {
            self.places.remove(&terms);
        }
    }

    /// A clause that `model` breaks, if it is blocked.
    pub fn clause(
        &self,
        terms: &mut Terms,
        model: &Model,
        budget: &Budget,
    ) -> Result<Option<TermId>, Reason> {
        for (list, blocked) in &self.lists {
            let mut evaluator = solver::evaluator(terms, model, budget);
            let values: Vec<Value> =
                list.iter().map(|&term| evaluator.value(term)).collect::<Result<_, _>>()?;
            if blocked.contains(&values) {
                let literals = Literals {
                    longest: 1 << 12,
                    element: &|_, _| String::new(),
                    charge: &|work| budget.charge(work),
                };
                let mut same = Vec::new();
                for (&term, value) in list.iter().zip(&values) {
                    let literal = literals.term(terms, value)?;
                    same.push(terms.app(Op::Eq, &[term, literal]));
                }
                let all = terms.app(Op::And, &same);
                return Ok(Some(terms.app(Op::Not, &[all])));
            }
        }
        Ok(None)
    }
}

impl Context {
    /// Opens a scope in which the last model is still the answer. What it returns is for `end_detour`.
    #[cfg(feature = "cli")]
    pub fn begin_detour(&mut self) -> Result<Detour, String> {
        let detour = Detour(self.model()?.clone(), self.optima.clone());
        self.push(1)?;
        self.answer = Some(super::Answer::Sat(detour.0.clone()));
        Ok(detour)
    }

    /// Closes that scope, and makes its first model the answer again.
    #[cfg(feature = "cli")]
    pub fn end_detour(&mut self, Detour(model, optima): Detour) {
        self.pop(1).expect("a detour has a scope");
        (self.answer, self.optima) = (Some(super::Answer::Sat(model)), optima);
    }

    /// The declared constants that have values.
    pub fn constants(&mut self) -> Vec<TermId> {
        let terms = &mut self.terms;
        let constant = |&id| {
            (terms.symbol(id).params.is_empty() && terms.symbol(id).sort != Sort::RegLan)
                .then(|| terms.app(Op::Symbol(id), &[]))
        };
        self.declared.iter().filter_map(constant).collect()
    }

    /// Until the scope ends, `terms` may not all have the values that they have in the last model. Elements of
    /// declared sorts have no identity, so of terms that hold any it only counts which are equal.
    pub fn block_values(&mut self, terms: &[TermId]) -> Result<(), String> {
        let (opaque, mut list): (Vec<TermId>, Vec<TermId>) =
            terms.iter().partition(|&&term| self.terms.sort(term).has_elements());
        for (index, &a) in opaque.iter().enumerate() {
            for &b in &opaque[..index] {
                list.extend(
                    (self.terms.sort(a) == self.terms.sort(b)).then(|| self.terms.app(Op::Eq, &[a, b])),
                );
            }
        }
        let (values, Blocked { lists, places, trail }) = (self.values(&list)?, &mut self.blocked);
        let place = *places.entry(list).or_insert_with_key(|list| {
            lists.push((list.clone(), Set::default()));
            lists.len() - 1
        });
        trail.extend(lists[place].1.insert(values.clone()).then_some((place, values)));
        self.answer = None;
        Ok(())
    }

    /// Blocks the atoms that make the assertions true in the last model, so the next takes another branch.
    pub fn block_literals(&mut self) -> Result<(), String> {
        let atoms = self.within_limits(None, |context, budget| {
            let (model, formulas) =
                (context.model()?, context.assertions.iter().map(|assertion| assertion.formula));
            let atoms = catch_panic(|| implicant(&context.terms, model, formulas.collect(), budget))?;
            atoms.map_err(|error| format!("cannot evaluate: {}", explain(error.to_string(), budget)))
        })?;
        self.block_values(&atoms)
    }
}

/// Atoms whose truths under `model` give `formulas` theirs.
fn implicant(
    terms: &Terms,
    model: &Model,
    mut formulas: Vec<TermId>,
    budget: &Budget,
) -> Result<Vec<TermId>, eval::Error> {
    let (mut evaluator, mut seen, mut atoms) =
        (solver::evaluator(terms, model, budget), Set::default(), Vec::new());
    while let Some(formula) = formulas.pop() {
        match (terms.op(formula), terms.args(formula)) {
            _ if !seen.insert(formula) => {}
            (op @ (Op::And | Op::Or), args) if evaluator.holds(formula)? == (op == Op::Or) => {
                for &arg in args {
                    if evaluator.holds(arg)? == (op == Op::Or) {
                        formulas.push(arg);
                        break;
                    }
                }
            }
            (Op::Ite, &[condition, then, otherwise]) => {
                formulas.extend([condition, if evaluator.holds(condition)? { then } else { otherwise }])
            }
            (Op::Not | Op::And | Op::Or | Op::Eq, args)
                if args.iter().all(|&arg| terms.sort(arg) == Sort::Bool) =>
            {
                formulas.extend(args)
            }
            (Op::Bool(_) | Op::Recursive, _) => {}
            _ => atoms.push(formula),
        }
    }
    Ok(atoms)
}
