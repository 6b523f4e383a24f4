//! Simplifies assertions before the search, and extends a model of the result to one of the original.
//!
//! Invariant: definitions are acyclic, and no defined constant occurs in anything that the search was given.

mod cases;
mod definitions;
mod languages;
mod unconstrained;

use base::{Budget, Map, Set, Stop};
use eval::{Error, Operand};
use normal::{Builder, Leaf, Memo, Source, Step, Valuation};
use term::{Model, Op, PostOrder, TermId};

normal::rules! { SolveEquation CommonDefinition DropPadding ChooseWord EmptyLanguage }

/// Each round can uncover definitions for the next. Long chains of them are left to the search.
const MAX_ROUNDS: usize = 12;

#[derive(Default)]
pub struct Preprocessor {
    definitions: Map<TermId, TermId>,
    /// The defined constants, oldest first.
    trail: Vec<TermId>,
    memo: Memo,
    /// The terms that the search has seen. A constant among them can no longer be defined.
    frozen: Set<TermId>,
}

impl Preprocessor {
    /// Simplifies `formulas` to a list of conjuncts. If `kept` is given, no assertion will ever be added and
    /// those formulas are all the others, so constants that hardly matter may be given any suitable value.
    pub fn simplify(
        &mut self,
        build: &mut Builder,
        formulas: &[TermId],
        kept: Option<&[TermId]>,
        budget: &Budget,
    ) -> Result<Vec<TermId>, Stop> {
        let mut formulas = self.substitute(build, formulas, budget)?;
        for round in 0..MAX_ROUNDS {
            let known = self.trail.len();
            formulas = conjuncts(build, &formulas, budget)?;
            if formulas == [TermId::FALSE] {
                break;
            } else if round == 0 {
                cases::add_common_definitions(build, &mut formulas, budget)?;
            }
            let open = if build.terms.has_variables() {
                open_terms(build, &formulas, kept, budget)?
            } else {
                Set::default()
            };
            self.solve_equations(build, &mut formulas, &open, budget)?;
            if let Some(kept) = kept.filter(|_| self.trail.len() == known) {
                let kept = self.substitute(build, kept, budget)?;
                if !(self.drop_unconstrained(build, &mut formulas, &kept, &open, budget)?
                    || self.solve_languages(build, &mut formulas, &kept, budget)?)
                {
                    break;
                }
            } else if self.trail.len() == known {
                break;
            } else {
                self.memo = Memo::default();
                formulas = self.substitute(build, &formulas, budget)?;
            }
        }
        conjuncts(build, &formulas, budget)
    }

    pub fn substitute(
        &mut self,
        build: &mut Builder,
        formulas: &[TermId],
        budget: &Budget,
    ) -> Result<Vec<TermId>, Stop> {
        if self.definitions.is_empty() {
            return Ok(formulas.to_vec());
        }
        let source = &mut Source::Definitions(&self.definitions);
        formulas.iter().map(|&formula| build.rewrite(formula, source, &mut self.memo, budget)).collect()
    }

    pub fn define(&mut self, constant: TermId, body: TermId) {
        self.definitions.insert(constant, body);
        self.trail.push(constant);
    }

    /// Notes that the search has seen `formulas`.
    pub fn freeze(&mut self, build: &Builder, formulas: &[TermId]) {
        for mut walk in formulas.iter().copied().map(PostOrder::new) {
            while let Some(term) = walk.next(&build.terms, |term| self.frozen.contains(&term)) {
                self.frozen.insert(term);
            }
        }
    }

    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Undoes the definitions since `mark`.
    pub fn restore(&mut self, mark: usize) {
        if mark < self.trail.len() {
            self.trail.drain(mark..).for_each(|constant| _ = self.definitions.remove(&constant));
            self.memo = Memo::default();
        }
    }

    pub fn is_defined(&self, constant: TermId) -> bool {
        self.definitions.contains_key(&constant)
    }

    /// Adds the values of the defined constants.
    pub fn complete(&self, build: &mut Builder, model: &mut Model, budget: &Budget) -> Result<(), Error> {
        theory::adopt_codes(build, model);
        let (mut valuation, mut values) = (Valuation::new(model, budget), Vec::new());
        for &constant in &self.trail {
            let leaf = |_: &mut Builder, term| {
                self.definitions.get(&term).copied().map_or(Leaf::Compute, Leaf::Alias)
            };
            if let (Op::Symbol(symbol), Operand::Value(value)) =
                (build.terms.op(constant), valuation.value(build, constant, leaf)?)
            {
                values.push((symbol, value));
            }
        }
        model.constants.extend(values);
        Ok(())
    }
}

/// The terms that no constant may be defined by, as their values are only settled once a model of the quantifiers
/// is complete. An application that stays in a formula can also match a trigger.
fn open_terms(
    build: &Builder,
    formulas: &[TermId],
    kept: Option<&[TermId]>,
    budget: &Budget,
) -> Result<Set<TermId>, Stop> {
    let (terms, mut open) = (&build.terms, Set::default());
    let all = || formulas.iter().chain(kept.unwrap_or_default()).copied();
    if kept.is_none() || all().any(|formula| terms.mentions_variables(formula)) {
        let defined = Set::from_iter(
            formulas
                .iter()
                .filter_map(|&formula| build.matches(formula, Op::Recursive))
                .map(|[head, _]| head),
        );
        for term in terms.subterms(all(), budget)? {
            let is_open = terms.mentions_variables(term)
                || build.is_function(term)
                || defined.contains(&term)
                || terms.args(term).iter().any(|arg| open.contains(arg));
            open.extend(is_open.then_some(term));
        }
    }
    Ok(open)
}

fn is_constant_symbol(build: &Builder, term: TermId) -> bool {
    matches!(build.terms.op(term), Op::Symbol(_)) && build.terms.args(term).is_empty()
}

/// The distinct conjuncts of `formulas`, or `false` alone. An outer `exists` gives way to constants.
fn conjuncts(build: &mut Builder, formulas: &[TermId], budget: &Budget) -> Result<Vec<TermId>, Stop> {
    let mut pending: Vec<TermId> = formulas.iter().rev().copied().collect();
    let (mut seen, mut conjuncts) = (Set::from_iter([TermId::TRUE]), Vec::new());
    while let Some(formula) = pending.pop() {
        budget.charge(2)?;
        let (inner, positive) = build.unsigned(formula);
        match (build.terms.op(inner), positive) {
            _ if !seen.insert(formula) => {}
            (Op::And, true) | (Op::Or, false) => {
                pending.extend(build.args(inner).iter().rev().map(|&arg| build.signed(arg, positive)))
            }
            (Op::Forall(_), false) => {
                let lemma = theory::skolemize(build, inner, budget)?;
                pending.push(lemma.conclusion);
                build.journal.record(lemma.rule, || Step::Lemma(lemma));
            }
            _ => conjuncts.push(formula),
        }
    }
    let is_false = |&formula: &TermId| {
        formula == TermId::FALSE || build.matches(formula, Op::Not).is_some_and(|[atom]| seen.contains(&atom))
    };
    Ok(if conjuncts.iter().any(is_false) { vec![TermId::FALSE] } else { conjuncts })
}
