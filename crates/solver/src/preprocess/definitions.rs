//! Solves asserted equations for constants.

use base::{Budget, Map, Set, Stop};
use normal::{Affine, Builder, Linear, Step};
use term::{Op, Sort, TermId};

use super::{Preprocessor, is_constant_symbol, rules};

/// A longer sum would make every row that it is substituted into dense.
const MAX_SUMMANDS: usize = 8;

impl Preprocessor {
    /// Moves the conjuncts that define a constant from `formulas` to the definitions, unless they are `open`.
    pub(super) fn solve_equations(
        &mut self,
        build: &mut Builder,
        formulas: &mut Vec<TermId>,
        open: &Set<TermId>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (mut proposed, mut order) = (Map::<TermId, (TermId, TermId)>::default(), Vec::new());
        // Values and aliases go first, as they never make anything larger.
        for simple_only in [true, false] {
            let mut used: Set<TermId> = proposed.values().map(|proposal| proposal.1).collect();
            for &formula in formulas.iter() {
                budget.charge(4)?;
                let is_free = |build: &Builder, term| {
                    is_constant_symbol(build, term)
                        && !self.frozen.contains(&term)
                        && !proposed.contains_key(&term)
                };
                if !used.contains(&formula)
                    && !open.contains(&formula)
                    && let Some((constant, body)) = solve(build, formula, is_free)
                    && (!simple_only || build.terms.args(body).is_empty())
                {
                    used.insert(formula);
                    proposed.insert(constant, (body, formula));
                    order.push(constant);
                }
            }
        }
        break_cycles(build, &order, &mut proposed, budget)?;
        let solved: Set<TermId> = proposed.values().map(|proposal| proposal.1).collect();
        formulas.retain(|formula| !solved.contains(formula));
        for constant in order {
            if let Some(&(body, formula)) = proposed.get(&constant) {
                build.journal.record(rules::SolveEquation, || Step::Rewrite {
                    op: Op::Eq,
                    args: vec![constant, body],
                    result: formula,
                });
                self.define(constant, body);
            }
        }
        Ok(())
    }
}

/// A free constant and a term, where `formula` says exactly that the two are equal.
pub(super) fn solve(
    build: &mut Builder,
    formula: TermId,
    is_free: impl Fn(&Builder, TermId) -> bool,
) -> Option<(TermId, TermId)> {
    let (atom, positive) = build.unsigned(formula);
    match (build.terms.op(atom), &build.args(atom)[..]) {
        (Op::Symbol(_), []) if is_free(build, atom) => Some((atom, TermId::of_bool(positive))),
        (Op::Le, &[length, TermId::ZERO]) if positive => {
            build.matches(length, Op::Len).filter(|&[s]| is_free(build, s)).map(|[s]| (s, TermId::EMPTY))
        }
        (Op::Eq, &[a, b]) if positive && build.terms.sort(a) == Sort::Int => {
            let mut rest: Linear = build.linear(a) - build.linear(b);
            let index = rest
                .summands
                .iter()
                .rposition(|(atom, factor)| factor.abs() == 1 && is_free(build, *atom))?;
            let (constant, sign) = rest.summands.remove(index);
            (rest.summands.len() <= MAX_SUMMANDS).then(|| (constant, build.sum(&rest.scaled(&-sign))))
        }
        (Op::Eq, &[a, b]) if positive && build.terms.sort(a) == Sort::Real => {
            let mut rest = build.gap(a, b);
            let constant = rest
                .unknowns()
                .filter(|&atom| build.terms.sort(atom) == Sort::Real && is_free(build, atom))
                .last()?;
            let factor = rest.remove(constant)?;
            let body = Affine {
                numerator: if factor.is_negative() { rest } else { -&rest },
                denominator: factor.abs(),
            };
            (body.numerator.summands.len() <= MAX_SUMMANDS).then(|| (constant, build.real_sum(&body)))
        }
        (Op::Eq, &[a, b]) if positive || build.terms.sort(a) == Sort::Bool => {
            let (constant, body) =
                [(b, a), (a, b)].into_iter().find(|&(constant, _)| is_free(build, constant))?;
            Some((constant, if positive { body } else { build.not(body) }))
        }
        _ => None,
    }
}

/// Withdraws proposals until none depends on itself.
fn break_cycles(
    build: &Builder,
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
                proposed.get(&term).map_or(build.terms.args(term), |(body, _)| std::slice::from_ref(body));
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
