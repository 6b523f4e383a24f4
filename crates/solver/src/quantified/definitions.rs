//! The functions that a model gives by a term: recursive ones, and those that an asserted `forall` defines.

use base::{Budget, Map, Set, Stop};
use infer::Reason;
use term::{Model, Op, Sort, SymbolId, TermId, Terms, Value};

use super::evaluator_at;

#[derive(Default)]
pub struct Definitions {
    /// Each function's application to its variables, and its body.
    bodies: Map<SymbolId, [TermId; 2]>,
    /// The assertions that say no more than one of those.
    pub sources: Set<TermId>,
    /// Whether some recursive function calls itself whatever its arguments are.
    pub has_endless: bool,
    /// The assertions that only name the result of a recursive call. Evaluating that is far cheaper than unfolding it.
    pub results: Set<TermId>,
}

fn symbol(terms: &Terms, term: TermId) -> Option<SymbolId> {
    if let Op::Symbol(symbol) = terms.op(term) { Some(symbol) } else { None }
}

impl Definitions {
    /// The first `asserted` of the `formulas` are no assumptions.
    pub fn of(terms: &Terms, formulas: &[TermId], asserted: usize, budget: &Budget) -> Result<Self, Stop> {
        let mut definitions = Self::default();
        for &formula in formulas {
            let group = if terms.op(formula) == Op::And {
                terms.args(formula)
            } else {
                std::slice::from_ref(&formula)
            };
            for &member in group.iter().filter(|&&member| terms.op(member) == Op::Recursive) {
                let [head, body] = [0, 1].map(|at| terms.args(member)[at]);
                definitions.bodies.extend(symbol(terms, head).map(|symbol| (symbol, [head, body])));
            }
        }
        definitions.has_endless = definitions.any_endless(terms, budget)?;
        if !definitions.bodies.is_empty() {
            definitions.find_results(terms, formulas, asserted, budget)?;
        }
        for &formula in formulas {
            for (function, [head, body]) in macros(terms, formula) {
                if !definitions.bodies.contains_key(&function)
                    && !definitions.reaches(terms, body, function, budget)?
                {
                    definitions.bodies.insert(function, [head, body]);
                    definitions.sources.insert(formula);
                    break;
                }
            }
        }
        Ok(definitions)
    }

    /// Finds the equations between a constant that occurs nowhere else and a term with a call.
    fn find_results(
        &mut self,
        terms: &Terms,
        formulas: &[TermId],
        asserted: usize,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (mut uses, mut calling) = (Map::<TermId, usize>::default(), Set::default());
        for term in terms.subterms(formulas.iter().copied(), budget)? {
            let is_call = symbol(terms, term).is_some_and(|called| self.bodies.contains_key(&called));
            calling.extend(
                (is_call || terms.args(term).iter().any(|arg| calling.contains(arg))).then_some(term),
            );
            terms.args(term).iter().for_each(|&arg| *uses.entry(arg).or_default() += 1);
        }
        formulas.iter().for_each(|&formula| *uses.entry(formula).or_default() += 1);
        for &formula in formulas[..asserted].iter().filter(|formula| uses[formula] == 1) {
            let (Op::Eq, &[a, b]) = (terms.op(formula), terms.args(formula)) else { continue };
            let is_result = |&[name, call]: &[TermId; 2]| {
                terms.args(name).is_empty()
                    && uses[&name] == 1
                    && calling.contains(&call)
                    && terms.sort(name) != Sort::RegLan
            };
            if let Some((constant, sides)) = [[a, b], [b, a]]
                .into_iter()
                .filter(is_result)
                .find_map(|sides| Some((symbol(terms, sides[0])?, sides)))
            {
                self.bodies.insert(constant, sides);
                self.results.insert(formula);
            }
        }
        Ok(())
    }

    /// Gives each defined constant its value in the place of its definition.
    pub fn evaluate_constants(
        &self,
        terms: &Terms,
        model: &mut Model,
        nesting: u32,
        budget: &Budget,
    ) -> Result<(), Reason> {
        let mut constants =
            Vec::from_iter(self.bodies.iter().filter(|(_, [head, _])| terms.args(*head).is_empty()));
        constants.sort_unstable();
        let mut evaluator = evaluator_at(nesting, terms, model, budget);
        let values: Vec<Value> =
            constants.iter().map(|(_, [head, _])| evaluator.value(*head)).collect::<Result<_, _>>()?;
        for ((&constant, _), value) in constants.into_iter().zip(values) {
            model.definitions.remove(&constant);
            model.constants.insert(constant, value);
        }
        Ok(())
    }

    pub fn add_to(&self, model: &mut Model) {
        for (symbol, &definition) in &self.bodies {
            model.functions.remove(symbol);
            model.constants.remove(symbol);
            model.definitions.insert(*symbol, definition);
        }
    }

    /// Whether the value of `root` depends on `function`, also through other definitions.
    fn reaches(
        &self,
        terms: &Terms,
        root: TermId,
        function: SymbolId,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let (mut pending, mut seen) = (vec![root], Set::default());
        while let Some(term) = pending.pop() {
            budget.charge(2)?;
            if symbol(terms, term) == Some(function) {
                return Ok(true);
            } else if seen.insert(term) {
                pending.extend(terms.args(term));
                pending.extend(
                    symbol(terms, term)
                        .and_then(|called| self.bodies.get(&called))
                        .map(|definition| definition[1]),
                );
            }
        }
        Ok(false)
    }

    /// Takes all functions to be endless, and strikes out those whose body can do without a call of one that is.
    fn any_endless(&self, terms: &Terms, budget: &Budget) -> Result<bool, Stop> {
        let all = terms.subterms(self.bodies.values().map(|definition| definition[1]), budget)?;
        let mut endless: Set<SymbolId> = self.bodies.keys().copied().collect();
        loop {
            budget.charge(2 * all.len())?;
            let mut calling = Set::default();
            for &term in &all {
                let calls = |arg: &TermId| calling.contains(arg);
                let always_calls = match (terms.op(term), terms.args(term)) {
                    (Op::Symbol(called), _) if endless.contains(&called) => true,
                    (Op::Ite, [condition, branches @ ..]) => calls(condition) || branches.iter().all(calls),
                    (Op::And | Op::Or, args) => args.first().is_some_and(calls),
                    (Op::Forall(count), args) => calls(&args[count as usize]),
                    (_, args) => args.iter().any(calls),
                };
                calling.extend(always_calls.then_some(term));
            }
            let count = endless.len();
            endless.retain(|function| calling.contains(&self.bodies[function][1]));
            if endless.len() == count {
                return Ok(count > 0);
            }
        }
    }
}

/// The ways to read `formula` as `∀x. f(x) = t`, where the arguments are distinct variables and `t` has no others.
fn macros(terms: &Terms, mut formula: TermId) -> Vec<(SymbolId, [TermId; 2])> {
    let mut variables = Vec::new();
    while let Some((own, body, _)) = terms.as_forall(formula) {
        variables.extend_from_slice(own);
        formula = body;
    }
    let sides = match (terms.op(formula), terms.args(formula)) {
        _ if variables.is_empty() => Vec::new(),
        (Op::Eq, &[a, b]) => vec![[a, b], [b, a]],
        (Op::Not, &[atom]) => vec![[atom, TermId::FALSE]],
        _ => vec![[formula, TermId::TRUE]],
    };
    let is_definition = |&[head, body]: &[TermId; 2]| {
        let parameters = Set::from_iter(
            terms.args(head).iter().copied().filter(|&arg| matches!(terms.op(arg), Op::Variable(_))),
        );
        let is_plain = !parameters.is_empty()
            && parameters.len() == terms.args(head).len()
            && terms.sort(head) != Sort::RegLan;
        is_plain && terms.free_variables(body).iter().all(|variable| parameters.contains(variable))
    };
    sides
        .into_iter()
        .filter(is_definition)
        .filter_map(|sides| Some((symbol(terms, sides[0])?, sides)))
        .collect()
}
