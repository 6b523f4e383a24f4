//! Decides a quantifier under a model by a query of its own, in which its variables are the only unknowns.

use base::{Budget, Map};
use eval::{Binding, Error, Oracle};
use infer::Reason;
use normal::schedule::ORACLE;
use term::{Literals, Model, Op, PostOrder, Sort, SymbolId, TermId, Terms, Value};

use super::{UNCHECKED, evaluator_at};
use crate::{Solver, Verdict};

/// Queries recurse, so their nesting is limited.
const DEEPEST: u32 = 6;
/// A longer string keeps its repetitions.
const LONGEST_LITERAL: usize = 1 << 12;

pub struct Queries {
    pub nesting: u32,
}

fn unchecked() -> Error {
    Error::Unsupported(UNCHECKED.into())
}

impl Oracle for Queries {
    fn counterexample(
        &self,
        terms: &Terms,
        model: &Model,
        variables: &[TermId],
        body: TermId,
        bindings: &[Binding],
        budget: &Budget,
    ) -> Result<Option<Vec<Value>>, Error> {
        if self.nesting == DEEPEST {
            return Err(unchecked());
        }
        let mut copy = Copy {
            source: terms,
            model,
            nesting: self.nesting + 1,
            budget,
            terms: Terms::default(),
            images: Map::default(),
            literals: Map::default(),
            functions: Map::default(),
            undefined: Vec::new(),
        };
        for (variable, value) in bindings {
            let literal = copy.literal(value)?;
            copy.images.insert(*variable, literal);
        }
        let unknowns =
            Vec::from_iter(variables.iter().map(|&variable| copy.terms.constant("x", terms.sort(variable))));
        copy.images.extend(variables.iter().copied().zip(unknowns.iter().copied()));
        let mut solver = Solver { nesting: self.nesting + 1, ..Solver::default() };
        let body = copy.term(body)?;
        solver.assert(copy.terms.app(Op::Not, &[body]));
        copy.background()?.into_iter().for_each(|formula| solver.assert(formula));
        let check = || match solver.check(&copy.terms, &[], budget) {
            Verdict::Unknown(Reason::Stopped(stop)) => Err(stop),
            verdict => Ok(verdict),
        };
        match ORACLE.run(budget, check)? {
            Some(Verdict::Unsat(_)) => Ok(None),
            Some(Verdict::Sat(inner)) => copy.values(&inner, &unknowns).map(Some),
            _ => Err(unchecked()),
        }
    }
}

/// Terms in a store of their own, with the model in the place of each symbol.
struct Copy<'a> {
    source: &'a Terms,
    model: &'a Model,
    nesting: u32,
    budget: &'a Budget,
    terms: Terms,
    images: Map<TermId, TermId>,
    /// An element of a declared sort has a constant here.
    literals: Map<Value, TermId>,
    /// The functions that the model defines by a term, and those among them that are not copied yet.
    functions: Map<SymbolId, SymbolId>,
    undefined: Vec<SymbolId>,
}

impl Copy<'_> {
    fn literal(&mut self, value: &Value) -> Result<TermId, Error> {
        let literals = Literals {
            longest: LONGEST_LITERAL,
            element: &|_, _| "e".into(),
            charge: &|work| self.budget.charge(work),
        };
        Ok(literals.term_among(&mut self.terms, value, &mut self.literals)?)
    }

    /// A closed term is evaluated, unless it is a language or the result of a JavaScript operation, which no literal
    /// spells.
    fn term(&mut self, root: TermId) -> Result<TermId, Error> {
        let (source, model) = (self.source, self.model);
        let (mut walk, mut evaluator) =
            (PostOrder::new(root), evaluator_at(self.nesting, source, model, self.budget));
        let has_value = |term| {
            source.is_closed(term)
                && source.sort(term) != Sort::RegLan
                && !matches!((source.op(term), source.sort(term)), (Op::Js(..), Sort::Seq(_)))
        };
        let parts = |term| match source.op(term) {
            _ if has_value(term) => &[],
            Op::Symbol(symbol) if let Some(definition) = model.languages.get(&symbol) => {
                std::slice::from_ref(definition)
            }
            Op::Forall(count) => &source.args(term)[..=count as usize],
            _ => source.args(term),
        };
        while let Some(term) = walk.next_by(parts, |term| self.images.contains_key(&term)) {
            self.budget.charge(8)?;
            let args = Vec::from_iter(parts(term).iter().map(|part| self.images[part]));
            let mut pattern = |id| self.terms.intern_pattern(source.pattern(id).clone());
            let op = match source.op(term) {
                Op::ReEcma(id) => Op::ReEcma(pattern(id)),
                Op::Js(operation, id) => Op::Js(operation, pattern(id)),
                op => op,
            };
            let image = match op {
                _ if has_value(term) => self.literal(&evaluator.value(term)?)?,
                Op::Variable(_) => self.terms.variable("v", source.sort(term)),
                Op::Symbol(_) if source.args(term).is_empty() => {
                    args.first().copied().unwrap_or_else(|| self.terms.app(Op::ReNone, &[]))
                }
                Op::Symbol(symbol) => self.application(symbol, &args)?,
                // A variable that is bound here too, as in a recursive call, has no image of its own.
                Op::Forall(count)
                    if args[..count as usize]
                        .iter()
                        .any(|&arg| !matches!(self.terms.op(arg), Op::Variable(_))) =>
                {
                    return Err(unchecked());
                }
                _ => self.terms.app(op, &args),
            };
            self.images.insert(term, image);
        }
        Ok(self.images[&root])
    }

    fn application(&mut self, symbol: SymbolId, args: &[TermId]) -> Result<TermId, Error> {
        let declared = self.source.symbol(symbol);
        if self.model.definitions.contains_key(&symbol) {
            let own = *self.functions.entry(symbol).or_insert_with(|| {
                self.undefined.push(symbol);
                self.terms.declare(&declared.name, &declared.params, declared.sort)
            });
            return Ok(self.terms.app(Op::Symbol(own), args));
        }
        let default = self
            .model
            .constants
            .get(&symbol)
            .cloned()
            .or_else(|| Value::default_of(declared.sort))
            .ok_or_else(unchecked)?;
        let mut result = self.literal(&default)?;
        for (values, value) in
            self.model.functions.get(&symbol).into_iter().flatten().rev().filter(|row| row.1 != default)
        {
            let mut same = Vec::new();
            for (&arg, value) in args.iter().zip(values) {
                let literal = self.literal(value)?;
                same.push(self.terms.app(Op::Eq, &[arg, literal]));
            }
            let cases = [self.terms.app(Op::And, &same), self.literal(value)?, result];
            result = self.terms.app(Op::Ite, &cases);
        }
        Ok(result)
    }

    /// What the model says beside the copied terms: its definitions, and which elements there are.
    fn background(&mut self) -> Result<Vec<TermId>, Error> {
        let mut formulas = Vec::new();
        while let Some(symbol) = self.undefined.pop() {
            // The variables of a definition may be those of the quantifier that is being decided.
            self.images.clear();
            let [head, body] = self.model.definitions[&symbol];
            let sides = [self.term(head)?, self.term(body)?];
            formulas.push(self.terms.app(Op::Recursive, &sides));
        }
        let sorts =
            base::Set::from_iter((0..self.terms.count()).map(|term| self.terms.sort(TermId::new(term))));
        let mut sorts = Vec::from_iter(base::Set::from_iter(
            sorts.into_iter().flat_map(Sort::reachable).filter(|sort| matches!(sort, Sort::Free(_))),
        ));
        sorts.sort_by_cached_key(Sort::to_string);
        for (sort, id) in sorts.into_iter().filter_map(|sort| Some((sort, sort.id()?))) {
            let size = self.model.universes.get(&id).copied();
            (0..size.unwrap_or_default())
                .try_for_each(|number| self.literal(&Value::Element(id, number)).map(drop))?;
            let mut named = Vec::from_iter(
                self.literals.iter().filter(|literal| literal.0.sort() == sort).map(|literal| *literal.1),
            );
            named.sort_unstable();
            formulas.extend((named.len() > 1).then(|| self.terms.app(Op::Distinct, &named)));
            if size.is_some() {
                let any = self.terms.variable("v", sort);
                let cases =
                    Vec::from_iter(named.iter().map(|&element| self.terms.app(Op::Eq, &[any, element])));
                let is_named = self.terms.app(Op::Or, &cases);
                formulas.push(self.terms.app(Op::Forall(1), &[any, is_named]));
            }
        }
        Ok(formulas)
    }

    /// The values of `unknowns` under `inner`, with the elements of the outer model.
    fn values(&self, inner: &Model, unknowns: &[TermId]) -> Result<Vec<Value>, Error> {
        let (mut evaluator, mut outer) =
            (eval::Evaluator::new(&self.terms, inner, self.budget), Map::default());
        let mut unnamed = 0;
        for (element, &constant) in &self.literals {
            if let Value::Element(_, number) = element {
                outer.insert(evaluator.value(constant)?, element.clone());
                unnamed = unnamed.max(number + 1);
            }
        }
        let mut rename = |leaf: &Value| match *leaf {
            Value::Element(sort, _)
                if !outer.contains_key(leaf) && self.model.universes.contains_key(&sort) =>
            {
                Value::Element(sort, 0)
            }
            Value::Element(sort, number) => {
                outer.get(leaf).cloned().unwrap_or(Value::Element(sort, unnamed + number))
            }
            _ => leaf.clone(),
        };
        unknowns.iter().map(|&unknown| Ok(evaluator.value(unknown)?.map_leaves(&mut rename))).collect()
    }
}
