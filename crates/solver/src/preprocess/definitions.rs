//! Solves asserted equations for constants.

use base::{Budget, Map, Set, Stop};
use term::{Op, Sort, TermId};

use super::{Preprocessor, is_constant_symbol};
use crate::linear::Linear;
use crate::rewrite::Rewriter;

/// A longer sum would make every row that it is substituted into dense.
const MAX_SUMMANDS: usize = 8;

impl Preprocessor {
    /// Moves the conjuncts that define a constant from `formulas` to the definitions.
    pub(super) fn solve_equations(
        &mut self,
        rw: &mut Rewriter,
        formulas: &mut Vec<TermId>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (mut proposed, mut order) = (Map::<TermId, (TermId, TermId)>::default(), Vec::new());
        // Values and aliases go first, as they never make anything larger.
        for simple_only in [true, false] {
            let mut used: Set<TermId> = proposed.values().map(|proposal| proposal.1).collect();
            for &formula in formulas.iter() {
                budget.charge(4)?;
                let is_free = |rw: &Rewriter, term| {
                    is_constant_symbol(rw, term)
                        && !self.frozen.contains(&term)
                        && !proposed.contains_key(&term)
                };
                if !used.contains(&formula)
                    && let Some((constant, body)) = solve(rw, formula, is_free)
                    && (!simple_only || rw.terms.args(body).is_empty())
                {
                    used.insert(formula);
                    proposed.insert(constant, (body, formula));
                    order.push(constant);
                }
            }
        }
        break_cycles(rw, &order, &mut proposed, budget)?;
        let solved: Set<TermId> = proposed.values().map(|proposal| proposal.1).collect();
        formulas.retain(|formula| !solved.contains(formula));
        for constant in order {
            proposed.get(&constant).inspect(|(body, _)| self.define(constant, *body));
        }
        Ok(())
    }
}

/// A free constant and a term, where `formula` says exactly that the two are equal.
fn solve(
    rw: &mut Rewriter,
    formula: TermId,
    is_free: impl Fn(&Rewriter, TermId) -> bool,
) -> Option<(TermId, TermId)> {
    let (atom, positive) = rw.unsigned(formula);
    match (rw.terms.op(atom), &rw.args(atom)[..]) {
        (Op::Symbol(_), []) if is_free(rw, atom) => Some((atom, TermId::of_bool(positive))),
        (Op::Le, &[length, TermId::ZERO]) if positive => {
            rw.matches(length, Op::Len).filter(|&[s]| is_free(rw, s)).map(|[s]| (s, TermId::EMPTY))
        }
        (Op::Eq, &[a, b]) if positive && rw.terms.sort(a) == Sort::Int => {
            let mut rest: Linear = rw.linear(a) - rw.linear(b);
            let index =
                rest.summands.iter().rposition(|(atom, factor)| factor.abs() == 1 && is_free(rw, *atom))?;
            let (constant, sign) = rest.summands.remove(index);
            (rest.summands.len() <= MAX_SUMMANDS).then(|| (constant, rw.sum(&rest.scaled(&-sign))))
        }
        (Op::Eq, &[a, b]) if positive || rw.terms.sort(a) == Sort::Bool => {
            let (constant, body) =
                [(b, a), (a, b)].into_iter().find(|&(constant, _)| is_free(rw, constant))?;
            Some((constant, if positive { body } else { rw.not(body) }))
        }
        _ => None,
    }
}

/// Withdraws proposals until none depends on itself.
fn break_cycles(
    rw: &Rewriter,
    order: &[TermId],
    proposed: &mut Map<TermId, (TermId, TermId)>,
    budget: &Budget,
) -> Result<(), Stop> {
    // A term is open while it is on the path, and closed once nothing below it leads back.
    let mut open = Map::<TermId, bool>::default();
    let mut path: Vec<(TermId, usize)> = Vec::new();
    for &root in order {
        path.extend((!open.contains_key(&root)).then_some((root, 0)));
        while let Some((term, next)) = path.pop() {
            budget.charge(2)?;
            let below =
                proposed.get(&term).map_or(rw.terms.args(term), |(body, _)| std::slice::from_ref(body));
            open.insert(term, next < below.len());
            let Some(&child) = below.get(next) else { continue };
            path.push((term, next + 1));
            match open.get(&child) {
                None => path.push((child, 0)),
                Some(false) => {}
                // The cycle runs through the nearest proposal on the path. What hangs below it is searched anew.
                Some(true) => {
                    while let Some((term, _)) = path.pop() {
                        open.remove(&term);
                        if proposed.remove(&term).is_some() {
                            break;
                        }
                    }
                }
            }
        }
    }
    Ok(())
}
