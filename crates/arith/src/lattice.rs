//! Solves linear equations over the integers by unimodular substitution.
//!
//! Invariant: the integer solutions of the equations so far correspond one to one to the integer values of
//! the variables that are not eliminated, the *parameters*. Each variable is an integer form of the original
//! ones, so a split on a parameter is a split that the caller can state.

use std::collections::BTreeMap;

use base::{Budget, Int, Stop};

use crate::form::{self, Affine, Column, Form};

struct Substitution {
    /// Its place in the order of elimination. The value mentions only variables that lasted longer.
    time: usize,
    value: Affine,
    /// The equation that it was solved from. A mere change of variables has none.
    equation: Option<u32>,
}

pub struct Lattice {
    substitutions: Vec<Option<Substitution>>,
    eliminated: Vec<Column>,
    /// Each variable as a form of the original ones.
    meanings: Vec<Form>,
}

impl Lattice {
    pub fn new(dimension: usize) -> Self {
        Self {
            substitutions: (0..dimension).map(|_| None).collect(),
            eliminated: Vec::new(),
            meanings: (0..dimension).map(|index| Form::from_iter([(Column::new(index), Int::ONE)])).collect(),
        }
    }

    /// Adds the equation `terms = value` under the number `equation`. Returns whether a solution remains.
    pub fn add(&mut self, equation: u32, terms: &Form, value: &Int, budget: &Budget) -> Result<bool, Stop> {
        let Affine { summands: mut terms, constant } = self.resolve(terms, -value, budget)?;
        if terms.is_empty() {
            return Ok(constant.is_zero());
        }
        let divisor = form::normalise(&mut terms);
        if !constant.rem_euclid(&divisor).is_zero() {
            return Ok(false);
        }
        let constant = constant.div_euclid(&divisor);
        // Euclid's algorithm on the coefficients, which are coprime, until one is a unit.
        loop {
            budget.charge(terms.iter().map(|(_, coefficient)| 4 * form::cost(coefficient)).sum())?;
            let least = (0..terms.len()).rev().min_by_key(|&place| terms[place].1.abs()).unwrap_or(0);
            let (variable, pivot) = terms.remove(least);
            if form::is_unit(&pivot) {
                let sign = -pivot;
                let value =
                    Affine { summands: form::scaled(&terms, &sign).collect(), constant: constant * sign };
                self.eliminate(variable, value, Some(equation));
                return Ok(true);
            }
            let fresh = Column::new(self.meanings.len());
            let mut meaning = self.meanings[variable.index()].clone();
            let mut value = Form::from_iter([(fresh, Int::ONE)]);
            for (other, coefficient) in &mut terms {
                let quotient = form::nearest(coefficient, &pivot);
                *coefficient -= &quotient * &pivot;
                meaning.extend(form::scaled(&self.meanings[other.index()], &quotient));
                value.push((*other, -quotient));
            }
            budget.charge(meaning.len())?;
            terms.retain(|(_, coefficient)| !coefficient.is_zero());
            terms.push((fresh, pivot));
            self.meanings.push(form::collect(meaning));
            self.substitutions.push(None);
            self.eliminate(variable, Affine { summands: form::collect(value), constant: Int::ZERO }, None);
        }
    }

    /// The meaning of each parameter, and each variable in terms of the parameters, numbered from zero.
    pub fn solution(&self, budget: &Budget) -> Result<(Vec<Form>, Vec<Affine>), Stop> {
        let mut parameters = Vec::new();
        let mut values = vec![Affine { summands: Form::new(), constant: Int::ZERO }; self.meanings.len()];
        for (index, meaning) in self.meanings.iter().enumerate() {
            if self.substitutions[index].is_none() {
                values[index].summands.push((Column::new(parameters.len()), Int::ONE));
                parameters.push(meaning.clone());
            }
        }
        for variable in self.eliminated.iter().rev() {
            if let Some(Substitution { value, .. }) = &self.substitutions[variable.index()] {
                values[variable.index()] = substitute(&value.summands, &values, budget)?;
                values[variable.index()].constant += &value.constant;
            }
        }
        Ok((parameters, values))
    }

    /// The equations that are used to express `variables` by parameters. `terms_of` gives an equation's form.
    pub fn equations_behind<'a>(
        &'a self,
        mut variables: Vec<Column>,
        terms_of: impl Fn(u32) -> &'a Form,
    ) -> Vec<u32> {
        let mut seen = vec![false; self.meanings.len()];
        let mut equations = Vec::new();
        while let Some(variable) = variables.pop() {
            if !std::mem::replace(&mut seen[variable.index()], true)
                && let Some(substitution) = &self.substitutions[variable.index()]
            {
                equations.extend(substitution.equation);
                let sources = substitution.equation.into_iter().flat_map(&terms_of);
                variables.extend(sources.chain(&substitution.value.summands).map(|&(other, _)| other));
            }
        }
        equations
    }

    fn eliminate(&mut self, variable: Column, value: Affine, equation: Option<u32>) {
        self.substitutions[variable.index()] =
            Some(Substitution { time: self.eliminated.len(), value, equation });
        self.eliminated.push(variable);
    }

    /// Rewrites `terms + constant` over the parameters. Going in the order of elimination, it meets each
    /// variable once.
    fn resolve(&self, terms: &Form, mut constant: Int, budget: &Budget) -> Result<Affine, Stop> {
        let key = |variable: Column| {
            (self.substitutions[variable.index()].as_ref().map_or(usize::MAX, |found| found.time), variable)
        };
        let mut open: BTreeMap<_, _> =
            terms.iter().map(|(variable, factor)| (key(*variable), factor.clone())).collect();
        let mut terms = Form::new();
        while let Some(((_, variable), factor)) = open.pop_first() {
            match &self.substitutions[variable.index()] {
                _ if factor.is_zero() => {}
                None => terms.push((variable, factor)),
                Some(Substitution { value, .. }) => {
                    budget.charge(2 * (1 + value.summands.len()) * form::cost(&factor))?;
                    constant += &factor * &value.constant;
                    for (other, amount) in form::scaled(&value.summands, &factor) {
                        *open.entry(key(other)).or_default() += amount;
                    }
                }
            }
        }
        Ok(Affine { summands: terms, constant })
    }
}

/// Replaces each variable of a form by its entry in `values`.
pub fn substitute(terms: &Form, values: &[Affine], budget: &Budget) -> Result<Affine, Stop> {
    let (mut sum, mut constant) = (Form::new(), Int::ZERO);
    for (variable, factor) in terms {
        let value = &values[variable.index()];
        budget.charge((1 + value.summands.len()) * form::cost(factor))?;
        sum.extend(form::scaled(&value.summands, factor));
        constant += factor * &value.constant;
    }
    Ok(Affine { summands: form::collect(sum), constant })
}
