//! Making a problem smaller while something stays true of it.
//!
//! Every step lowers the size of the assertions written out as trees, so shrinking ends.

use base::{Budget, Map};
use eval::Evaluator;
use solver::{Options, SWITCHES};
use term::{Op, Recoding, Sort, TermId, Value};

use crate::Problem;
use crate::generate::apply;
use crate::literal::literal;
use crate::problem::{EVALUATION_TICKS, holds, subterms};

impl Problem {
    /// Shrinks while `keeps` accepts, which it is asked at most `attempts` times.
    pub fn shrink(&mut self, mut attempts: usize, mut keeps: impl FnMut(&mut Self) -> bool) {
        for switch in SWITCHES {
            let default = *(switch.field)(&mut Options::default());
            let before = std::mem::replace(&mut *(switch.field)(&mut self.options), default);
            if before != default && !keeps(self) {
                *(switch.field)(&mut self.options) = before;
            }
        }
        let mut attempt = |problem: &mut Self, assertions: Vec<TermId>| {
            if attempts == 0 || problem.size(&assertions) >= problem.size(&problem.assertions) {
                return false;
            }
            attempts -= 1;
            let solution = problem.solution.clone();
            problem.solution.take_if(|model| !holds(&problem.terms, model, &assertions));
            let before = std::mem::replace(&mut problem.assertions, assertions);
            let kept = keeps(problem);
            if !kept {
                (problem.assertions, problem.solution) = (before, solution);
            }
            kept
        };
        let mut shrunk = true;
        while std::mem::take(&mut shrunk) {
            let conjuncts = |&root: &TermId| {
                if self.terms.op(root) == Op::And { self.terms.args(root).to_vec() } else { vec![root] }
            };
            let split = self.assertions.iter().flat_map(conjuncts).collect();
            shrunk |= attempt(self, split);
            for index in (0..self.assertions.len()).rev() {
                let mut fewer = self.assertions.clone();
                fewer.remove(index);
                shrunk |= attempt(self, fewer);
            }
            for term in subterms(&self.terms, &self.assertions).into_iter().rev() {
                if subterms(&self.terms, &self.assertions).binary_search(&term).is_ok() {
                    shrunk |= self.simpler(term).into_iter().any(|simpler| {
                        let assertions = self.substituted(term, simpler);
                        attempt(self, assertions)
                    });
                }
            }
        }
    }

    /// A symbol weighs more than a short literal, and a literal by its length.
    fn size(&self, roots: &[TermId]) -> usize {
        let mut sizes: Map<TermId, usize> = Map::default();
        for term in subterms(&self.terms, roots) {
            let own = match self.terms.op(term) {
                Op::Str(id) => 1 + self.terms.word(id).len(),
                Op::Int(id) | Op::Bv(id, _) => 1 + self.terms.numeral(id).bit_len(),
                Op::Bool(_) | Op::SeqEmpty(_) => 1,
                Op::Construct(..) | Op::ConstArray(_) | Op::SeqUnit => 3,
                _ => 6,
            };
            sizes.insert(term, own + self.terms.args(term).iter().map(|arg| sizes[arg]).sum::<usize>());
        }
        roots.iter().map(|root| sizes[root]).sum()
    }

    /// Terms to try in place of `term`. A numeral stays one, as some operators need that.
    fn simpler(&mut self, term: TermId) -> Vec<TermId> {
        let (op, sort, args) = (self.terms.op(term), self.terms.sort(term), self.terms.args(term).to_vec());
        let is_head = |&formula: &TermId| {
            self.terms.op(formula) == Op::Recursive && self.terms.args(formula)[0] == term
        };
        let is_in_table = |&user: &TermId| {
            self.terms.op(user) == Op::Recode(Recoding::Table) && self.terms.args(user)[1..].contains(&term)
        };
        if matches!(op, Op::Variable(_) | Op::Recursive)
            || self.assertions.iter().any(is_head)
            || subterms(&self.terms, &self.assertions).iter().any(is_in_table)
        {
            return Vec::new();
        }
        let budget = Budget::of_ticks(EVALUATION_TICKS);
        let solved = self
            .solution
            .as_ref()
            .and_then(|model| Evaluator::new(&self.terms, model, &budget).value(term).ok());
        let mut values: Vec<Value> = solved.into_iter().chain(Value::default_of(sort)).collect();
        match op {
            Op::Int(id) => values.push(Value::Int(self.terms.numeral(id) >> 1)),
            Op::Str(id) if let Some(last) = self.terms.word(id).len().checked_sub(1) => {
                values.extend(
                    [&self.terms.word(id)[1..], &self.terms.word(id)[..last]]
                        .map(|part| Value::Str(part.into())),
                );
            }
            _ if sort == Sort::Bool => values.push(Value::Bool(true)),
            _ => {}
        }
        let mut simpler: Vec<TermId> =
            values.iter().filter_map(|value| literal(&mut self.terms, value)).collect();
        simpler
            .extend(subterms(&self.terms, &args).into_iter().filter(|&part| self.terms.sort(part) == sort));
        if !args.is_empty() {
            let is_variable = |&other: &TermId| {
                matches!(self.terms.op(other), Op::Symbol(_)) && self.terms.args(other).is_empty()
            };
            let variables = subterms(&self.terms, &self.assertions).into_iter().filter(is_variable);
            let others: Vec<TermId> = variables
                .filter(|other| self.terms.sort(*other) == sort && !simpler.contains(other))
                .collect();
            simpler.extend(others);
        }
        if sort == Sort::RegLan {
            simpler.extend([Op::ReAll, Op::ReAllChar].map(|op| self.terms.app(op, &[])));
        }
        if args.len() > 2
            && matches!(op, Op::And | Op::Or | Op::Distinct | Op::Add | Op::Concat | Op::ReConcat)
        {
            let without = |index: usize| [&args[..index], &args[index + 1..]].concat();
            simpler.extend((0..args.len()).map(|index| self.terms.app(op, &without(index))));
        }
        let is_in_scope = |variable: &TermId| self.terms.depends_on(term, *variable);
        simpler.retain(|&other| self.terms.free_variables(other).iter().all(is_in_scope));
        simpler
    }

    fn substituted(&mut self, old: TermId, new: TermId) -> Vec<TermId> {
        let mut images: Map<TermId, TermId> = Map::default();
        for term in subterms(&self.terms, &self.assertions) {
            let (op, args) = (
                self.terms.op(term),
                self.terms.args(term).iter().map(|arg| images[arg]).collect::<Vec<_>>(),
            );
            images.insert(term, if term == old { new } else { apply(&mut self.terms, op, &args) });
        }
        self.assertions.iter().map(|assertion| images[assertion]).collect()
    }
}
