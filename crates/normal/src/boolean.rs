//! Boolean connectives and `ite`.
//!
//! Normal form: `and` and `or` have sorted, distinct, non-constant arguments, and a negation stands
//! neither on a negation nor on a condition or a side of an equivalence.

use term::{Op, Sort, TermId};

use crate::{Args, Builder, Rewrite, rules};

/// A nested connective with more arguments than this is not copied into its parent, so chains stay linear.
const MAX_INLINED: usize = 16;

impl Builder {
    pub fn not(&mut self, formula: TermId) -> TermId {
        match self.terms.op(formula) {
            Op::Bool(value) => TermId::of_bool(!value),
            Op::Not => self.terms.args(formula)[0],
            _ => self.terms.app(Op::Not, &[formula]),
        }
    }

    /// The formula without its negation, and whether it had none.
    pub fn unsigned(&self, formula: TermId) -> (TermId, bool) {
        self.matches(formula, Op::Not).map_or((formula, true), |[inner]| (inner, false))
    }

    pub fn signed(&mut self, formula: TermId, positive: bool) -> TermId {
        if positive { formula } else { self.not(formula) }
    }

    pub fn and(&mut self, parts: impl IntoIterator<Item = TermId>) -> TermId {
        self.connective(Op::And, parts)
    }

    pub fn or(&mut self, parts: impl IntoIterator<Item = TermId>) -> TermId {
        self.connective(Op::Or, parts)
    }

    pub fn implies(&mut self, condition: TermId, consequence: TermId) -> TermId {
        let unless = self.not(condition);
        self.or([unless, consequence])
    }

    pub fn ite(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> TermId {
        self.apply(Op::Ite, &[condition, then, otherwise])
    }

    fn connective(&mut self, op: Op, parts: impl IntoIterator<Item = TermId>) -> TermId {
        let (neutral, absorbing) = (TermId::of_bool(op == Op::And), TermId::of_bool(op == Op::Or));
        let mut args = Args::new();
        for part in parts {
            if part == absorbing {
                return absorbing;
            } else if self.terms.op(part) == op && self.terms.args(part).len() <= MAX_INLINED {
                args.extend_from_slice(self.terms.args(part));
            } else if part != neutral {
                args.push(part);
            }
        }
        args.sort_unstable();
        args.dedup();
        let opposed =
            |&arg: &TermId| self.matches(arg, Op::Not).is_some_and(|[a]| args.binary_search(&a).is_ok());
        match args[..] {
            [] => neutral,
            [only] => only,
            _ if args.iter().any(opposed) => absorbing,
            _ => self.terms.app(op, &args),
        }
    }

    pub fn iff(&mut self, a: TermId, b: TermId) -> TermId {
        let ((a, a_positive), (b, b_positive)) = (self.unsigned(a), self.unsigned(b));
        let same = match (a.min(b), a.max(b)) {
            (low, high) if low == high => TermId::TRUE,
            (TermId::TRUE, other) => other,
            (TermId::FALSE, other) => self.not(other),
            (low, high) => self.terms.app(Op::Eq, &[low, high]),
        };
        self.signed(same, a_positive == b_positive)
    }

    /// The distinct formulas that `op`, which is `and` or `or`, joins into `formula` at any depth.
    pub fn joined(&mut self, op: Op, formula: TermId) -> Vec<TermId> {
        let (mut pending, mut seen, mut parts) = (vec![formula], base::Set::default(), Vec::new());
        while let Some(part) = pending.pop() {
            self.owe(1);
            let (inner, positive) = self.unsigned(part);
            match self.terms.op(inner) {
                _ if !seen.insert(part) => {}
                own @ (Op::And | Op::Or) if (own == op) == positive => {
                    pending.extend(self.args(inner).iter().rev().map(|&arg| self.signed(arg, positive)))
                }
                _ => parts.push(part),
            }
        }
        parts
    }

    pub(crate) fn distinct(&mut self, args: &[TermId]) -> TermId {
        let mut pairs = Vec::new();
        for (index, &a) in args.iter().enumerate() {
            for &b in &args[..index] {
                let same = self.eq(a, b);
                pairs.push(self.not(same));
            }
        }
        self.and(pairs)
    }

    pub(crate) fn rewrite_ite(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> Rewrite {
        match self.unsigned(condition) {
            (TermId::TRUE, _) => return Some((rules::IteCondition, then)),
            (TermId::FALSE, _) => return Some((rules::IteCondition, otherwise)),
            (inner, false) => return Some((rules::IteCondition, self.ite(inner, otherwise, then))),
            _ if then == otherwise => return Some((rules::IteBranches, then)),
            _ if self.terms.sort(then) != Sort::Bool => return None,
            _ => {}
        }
        let unless = self.not(condition);
        let result = match (then, otherwise) {
            (TermId::TRUE, _) => self.or([condition, otherwise]),
            (TermId::FALSE, _) => self.and([unless, otherwise]),
            (_, TermId::TRUE) => self.or([unless, then]),
            (_, TermId::FALSE) => self.and([condition, then]),
            _ => return None,
        };
        Some((rules::BooleanIte, result))
    }

    /// `ite(c, k, t) ⋈ k'` is `ite(c, k ⋈ k', t ⋈ k')` for constants `k` and `k'`. The same with any
    /// branches over languages, which the search cannot choose between.
    pub fn lift_ite(&mut self, op: Op, a: TermId, b: TermId) -> Rewrite {
        let on_left = self.terms.op(a) == Op::Ite;
        let (choice, other) = if on_left { (a, b) } else { (b, a) };
        let [condition, then, otherwise] = self.matches(choice, Op::Ite)?;
        let decides = self.is_constant(other) && (self.is_constant(then) || self.is_constant(otherwise));
        if !decides && self.terms.sort(choice) != Sort::RegLan {
            return None;
        }
        let [then, otherwise] = [then, otherwise].map(|side| {
            if on_left { self.descend(op, &[side, other]) } else { self.descend(op, &[other, side]) }
        });
        Some((rules::LiftIte, self.ite(condition, then, otherwise)))
    }
}
