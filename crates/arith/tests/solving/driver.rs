//! Arithmetic under the SAT core, as a solver would drive it.

use arith::{Arith, Inequality, Integrality, Unknown};
use base::{Budget, Int, Lit, Map, Ratio, Stop, Var};
use sat::{Outcome, Sat, Theory};

use crate::elimination::Halfspace;

#[derive(Default)]
pub struct Recorder {
    pub arith: Arith,
    /// Every conflict and explanation, as literals that are claimed to contradict each other.
    pub claims: Vec<Vec<Lit>>,
}

impl Theory for Recorder {
    fn assign(&mut self, lit: Lit) {
        self.arith.assign(lit);
    }

    fn push_level(&mut self) {
        self.arith.push_level();
    }

    fn backtrack(&mut self, level: usize) {
        self.arith.backtrack(level);
    }

    fn propagate(&mut self, implied: &mut Vec<Lit>, budget: &Budget) -> Result<Option<Vec<Lit>>, Stop> {
        let conflict = self.arith.propagate(implied, budget)?;
        self.claims.extend(conflict.clone());
        Ok(conflict)
    }

    fn explain(&mut self, lit: Lit, because: &mut Vec<Lit>) {
        let start = because.len();
        self.arith.explain(lit, because);
        self.claims.push([&because[start..], &[!lit]].concat());
    }

    fn phase(&mut self, var: Var) -> Option<bool> {
        self.arith.phase(var)
    }
}

#[derive(Default)]
pub struct Driver {
    sat: Sat,
    pub theory: Recorder,
    /// An inequality for each variable, and whether it is the variable's positive literal.
    meanings: Map<Var, (Inequality, bool)>,
    clauses: Vec<Vec<Lit>>,
    reals: Vec<Unknown>,
}

pub fn terms<T: Clone + Into<Int>>(terms: &[(T, Unknown)]) -> Vec<(Unknown, Int)> {
    terms.iter().map(|(factor, unknown)| (*unknown, factor.clone().into())).collect()
}

impl Driver {
    pub fn unknown(&mut self, lower: Option<i128>, upper: Option<i128>) -> Unknown {
        self.theory.arith.new_unknown(lower.map(Int::from), upper.map(Int::from))
    }

    pub fn real(&mut self) -> Unknown {
        self.reals.push(self.theory.arith.new_real());
        self.reals[self.reals.len() - 1]
    }

    fn has_real(&self, terms: &[(Unknown, Int)]) -> bool {
        terms.iter().any(|(unknown, _)| self.reals.contains(unknown))
    }

    pub fn value(&self, unknown: Unknown) -> Int {
        self.theory.arith.value(unknown)
    }

    pub fn at_most<T: Clone + Into<Int>>(&mut self, sum: &[(T, Unknown)], bound: T) -> Lit {
        self.atom(Inequality { terms: terms(sum), bound: bound.into() })
    }

    pub fn at_least<T: Clone + Into<Int>>(&mut self, sum: &[(T, Unknown)], bound: T) -> Lit {
        let terms = terms(sum);
        if self.has_real(&terms) {
            let terms = terms.into_iter().map(|(unknown, factor)| (unknown, -factor)).collect();
            return self.atom(Inequality { terms, bound: -bound.into() });
        }
        !self.atom(Inequality { terms, bound: bound.into() - 1 })
    }

    pub fn between<T: Clone + Into<Int>>(&mut self, lower: T, sum: &[(T, Unknown)], upper: T) {
        for lit in [self.at_least(sum, lower), self.at_most(sum, upper)] {
            self.require(&[lit]);
        }
    }

    pub fn require(&mut self, clause: &[Lit]) {
        self.sat.add_clause(clause);
        self.sat.add_obligation(&[], clause);
        self.clauses.push(clause.to_vec());
    }

    pub fn holds(&self, lit: Lit, value: &impl Fn(Unknown) -> Int) -> bool {
        let (inequality, positive) = &self.meanings[&lit.var()];
        let sum: Int = inequality.terms.iter().map(|(unknown, factor)| factor * value(*unknown)).sum();
        (sum <= inequality.bound) == (*positive == lit.is_positive())
    }

    /// What a literal says about the first `dimension` unknowns, which are all that it mentions.
    pub fn halfspace(&self, lit: Lit, dimension: usize) -> Halfspace {
        let (inequality, positive) = &self.meanings[&lit.var()];
        let strict = *positive != lit.is_positive();
        let sign = if strict { -1 } else { 1 };
        let mut factors = vec![Int::ZERO; dimension];
        inequality.terms.iter().for_each(|(unknown, factor)| factors[unknown.index()] = factor * sign);
        Halfspace { factors, bound: &inequality.bound * sign, strict }
    }

    fn holds_in_model(&self, lit: Lit) -> bool {
        let (inequality, positive) = &self.meanings[&lit.var()];
        let sum = inequality.terms.iter().fold(Ratio::ZERO, |sum, (unknown, factor)| {
            let value = self.theory.arith.ratio(*unknown);
            assert!(self.reals.contains(unknown) || value == self.value(*unknown).into());
            &sum + &(&value * &factor.clone().into())
        });
        (sum <= inequality.bound.clone().into()) == (*positive == lit.is_positive())
    }

    pub fn satisfied_by(&self, assumptions: &[Lit], value: &impl Fn(Unknown) -> Int) -> bool {
        assumptions.iter().all(|&lit| self.holds(lit, value))
            && self.clauses.iter().all(|clause| clause.iter().any(|&lit| self.holds(lit, value)))
    }

    /// Whether there is a solution. One that is found is checked.
    pub fn solve(&mut self, assumptions: &[Lit], budget: &Budget) -> Result<bool, Stop> {
        while self.sat.solve(&mut self.theory, assumptions, budget)? == Outcome::Justified {
            match self.theory.arith.integrality(budget)? {
                Integrality::Integral if !self.reals.is_empty() => {
                    let lits =
                        self.meanings.keys().flat_map(|&var| [true, false].map(|sign| Lit::new(var, sign)));
                    let mut assigned = lits.filter(|&lit| self.sat.value(lit) == Some(true));
                    assert!(assigned.all(|lit| self.holds_in_model(lit)));
                    assert!(assumptions.iter().all(|&lit| self.holds_in_model(lit)));
                    assert!(
                        self.clauses.iter().all(|clause| clause.iter().any(|&lit| self.holds_in_model(lit)))
                    );
                    return Ok(true);
                }
                Integrality::Integral => {
                    assert!(self.satisfied_by(assumptions, &|unknown| self.value(unknown)));
                    return Ok(true);
                }
                Integrality::Conflict(lits) => self.refute(lits),
                Integrality::Branch(inequality) => {
                    assert!(!self.has_real(&inequality.terms));
                    let lit = self.atom(inequality);
                    assert_eq!(self.sat.value(lit), None);
                    self.sat.prefer(lit);
                    self.sat.add_obligation(&[], &[lit, !lit]);
                }
                Integrality::Cut(mut lits, inequality) => {
                    assert!(!self.has_real(&inequality.terms));
                    lits.push(!self.atom(inequality));
                    self.refute(lits);
                }
            }
        }
        Ok(false)
    }

    fn refute(&mut self, lits: Vec<Lit>) {
        self.sat.add_clause(&lits.iter().map(|&lit| !lit).collect::<Vec<_>>());
        self.theory.claims.push(lits);
    }

    fn atom(&mut self, inequality: Inequality) -> Lit {
        let lit = self.theory.arith.atom(inequality.clone(), || self.sat.new_var());
        self.sat.mark_theory(lit.var());
        // The latest meaning is kept, so that an atom shared by mistake shows as a wrong model.
        self.meanings.insert(lit.var(), (inequality, lit.is_positive()));
        lit
    }
}
