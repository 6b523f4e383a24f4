//! Assertions that turn on congruence: diamonds of equalities, and equations between terms that differ little.

use term::{Op, Sort, TermId, Value};

use crate::generate::Generator;
use crate::profile::Group;

impl Generator {
    /// Now and then, a chain of diamonds from one term to another, and the claim that a function tells the two
    /// apart. With `must_hold`, the claim is turned round if the hidden model denies it.
    pub fn diamonds(&mut self, must_hold: bool) -> Option<TermId> {
        let odds = if self.profile.groups.contains(&Group::Functions) { 8 } else { 60 };
        if !self.profile.is_equational() || !self.values.one_in(odds) {
            return None;
        }
        let sort = self.subject_sort();
        let start = self.term(sort, 1);
        let (mut ends, mut conjuncts) = ([start; 2], Vec::new());
        for _ in 0..self.values.pick(&[1, 1, 2, 2, 3, 5]) {
            let (diamond, next) = self.diamond(ends[1])?;
            conjuncts.push(diamond);
            ends[1] = next;
        }
        self.scope.variables.push(ends[1]);
        for _ in 0..self.values.rng.u32(..3) {
            let result = self.subject_sort();
            let first = self.call(&ends[..1], result);
            ends = [first, self.interpreted(self.terms.op(first), &ends[1..])];
        }
        let same = self.equation(ends[0], ends[1]);
        let stays = must_hold && self.value(same)? == Value::Bool(true);
        conjuncts.push(if stays { same } else { self.negation(same) });
        self.joined(Op::And, &conjuncts)
    }

    /// A choice of paths of two equalities from `start` to a new constant, and that constant. One path may have a
    /// gap in the middle, and then the two ends need not be equal.
    fn diamond(&mut self, start: TermId) -> Option<(TermId, TermId)> {
        let (sort, value) = (self.terms.sort(start), self.value(start)?);
        let has_gap = self.values.one_in(3);
        let end_value = if has_gap { self.values.of_sort(sort) } else { value.clone() };
        let (middle, end) = (self.fresh(sort, value), self.fresh(sort, end_value.clone()));
        let mut middles = vec![[middle; 2]];
        for _ in 0..self.values.rng.u32(..3) {
            middles.push([self.term(sort, 1); 2]);
        }
        if has_gap {
            middles.push([middle, self.spelled(&end_value, end)?]);
        }
        self.values.rng.shuffle(&mut middles);
        let path = |[near, far]: [TermId; 2]| {
            let steps = [self.equation(start, near), self.equation(far, end)];
            self.terms.app(Op::And, &steps)
        };
        let paths: Vec<TermId> = middles.into_iter().map(path).collect();
        Some((self.joined(Op::Or, &paths)?, end))
    }

    /// An equation between a compound term and a copy with a change or two. It may be false.
    pub fn variation(&mut self, subject: TermId) -> Option<TermId> {
        let mut copy = self.varied(subject)?;
        if self.values.one_in(3) {
            copy = self.varied(copy)?;
        }
        self.scope.compounds.push(copy);
        (copy != subject).then(|| self.equation(subject, copy))
    }

    /// Exchanges two stores or two operands, or replaces a term somewhere inside. Literals stay, as some
    /// operators need them.
    fn varied(&mut self, term: TermId) -> Option<TermId> {
        let (op, mut args) = (self.terms.op(term), self.terms.args(term).to_vec());
        match op {
            Op::Store if self.terms.op(args[0]) == Op::Store && self.values.one_in(2) => {
                let inner = self.terms.args(args[0]).to_vec();
                args[0] = inner[0];
                args = vec![self.terms.app(op, &args), inner[1], inner[2]];
            }
            Op::Union | Op::Inter | Op::Minus | Op::Concat if self.values.one_in(3) => args.rotate_left(1),
            _ => {
                let may_change = |&at: &usize| {
                    !self.terms.op(args[at]).is_literal()
                        && self.terms.is_closed(args[at])
                        && self.terms.sort(args[at]) != Sort::RegLan
                };
                let at = self.values.rng.choice((0..args.len()).filter(may_change).collect::<Vec<_>>())?;
                let (old, sort) = (args[at], self.terms.sort(args[at]));
                let changed = match self.values.rng.u32(..4) {
                    0 => None,
                    1 => self.value(old).and_then(|value| self.spelled(&value, old)),
                    _ => self.varied(old),
                };
                args[at] = changed.unwrap_or_else(|| self.leaf(sort));
            }
        }
        Some(self.interpreted(op, &args))
    }
}
