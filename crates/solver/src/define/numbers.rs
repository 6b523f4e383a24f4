//! Division and character codes.

use term::{Op, TermId};

use crate::linear::Linear;
use crate::rewrite::Rewriter;

impl Rewriter {
    /// `b ≠ 0` gives `a = b·(a div b) + a mod b` and `0 ≤ a mod b < |b|`.
    pub(super) fn define_division(&mut self, a: TermId, b: TermId) -> TermId {
        let [quotient, remainder] = [Op::Div, Op::Mod].map(|op| self.terms.app(op, &[a, b]));
        let (multiple, size) = (self.apply(Op::Mul, &[b, quotient]), self.apply(Op::Abs, &[b]));
        let remainder = self.linear(remainder);
        let parts = [
            self.same(&self.linear(a), &(self.linear(multiple) + &remainder)),
            self.between(&Linear::default(), &remainder, &(self.linear(size) - 1)),
        ];
        let cases = [self.is_zero(self.linear(b)), self.and(parts)];
        self.or(cases)
    }

    pub(super) fn define_to_code(&mut self, code: TermId, s: TermId) -> TermId {
        let (code, length, first) = (self.linear(code), self.length(s), self.read(s, &Linear::default()));
        let [single, read, none] = [length - 1, &code - first, code + 1].map(|form| self.is_zero(form));
        self.ite(single, read, none)
    }

    pub(super) fn define_from_code(&mut self, s: TermId, code: TermId) -> TermId {
        let (code, length, first) = (self.linear(code), self.length(s), self.read(s, &Linear::default()));
        let [single, read, empty] = [&length - 1, &code - first, length].map(|form| self.is_zero(form));
        let (valid, character) = (self.is_code(&code), self.and([single, read]));
        self.ite(valid, character, empty)
    }
}
