//! Connectives, equations and `ite`.

use term::Sort;

use super::{Fun, Store, Term, is_number, is_text};

impl Store {
    pub fn and(&mut self, parts: &[Term]) -> Term {
        let mut parts = Vec::from_iter(parts.iter().copied().filter(|&part| part != Term::TRUE));
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [only] => only,
            [Term::FALSE, ..] => Term::FALSE,
            _ if parts.windows(2).any(|pair| pair[0] == !pair[1]) => Term::FALSE,
            _ => self.intern(Fun::And, Sort::Bool, &parts),
        }
    }

    pub fn or(&mut self, parts: &[Term]) -> Term {
        !self.and(&Vec::from_iter(parts.iter().map(|&part| !part)))
    }

    /// Whether two terms can be compared.
    pub fn are_alike(&self, a: Term, b: Term) -> bool {
        self.sort(a) == self.sort(b) || (is_number(self.sort(a)) && is_number(self.sort(b)))
    }

    /// An equation between numbers is two inequalities, and one with the empty text is about a length.
    pub fn eq(&mut self, a: Term, b: Term) -> Term {
        let (a, b, sort) = (a.min(b), a.max(b), self.sort(a));
        match sort {
            _ if a == b => Term::TRUE,
            Sort::Bool if a == !b => Term::FALSE,
            Sort::Bool if a == Term::TRUE => b,
            Sort::Bool if a == Term::FALSE => !b,
            Sort::Bool => {
                let same = self.intern(Fun::Eq, Sort::Bool, &[a.atom(), b.atom()]);
                if a.is_negated() == b.is_negated() { same } else { !same }
            }
            _ if is_number(sort) => {
                let halves = [self.compare(a, b), self.compare(b, a)];
                self.and(&halves)
            }
            _ if self.as_word(a).is_some() && self.as_word(b).is_some() => Term::FALSE,
            _ if is_text(sort) && (self.is_empty_literal(a) || self.is_empty_literal(b)) => {
                let total = self.length(a) + self.length(b);
                self.at_most_zero(total)
            }
            _ => self.intern(Fun::Eq, Sort::Bool, &[a, b]),
        }
    }

    pub fn ite(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        let sort = match (self.sort(then), self.sort(otherwise)) {
            _ if condition == Term::TRUE || then == otherwise => return then,
            _ if condition == Term::FALSE => return otherwise,
            (Sort::Bool, _) => {
                let cases = [self.and(&[condition, then]), self.and(&[!condition, otherwise])];
                return self.or(&cases);
            }
            (a, b) if a == b => a,
            (Sort::Real, _) | (_, Sort::Real) => Sort::Real,
            _ => Sort::Int,
        };
        let (then, otherwise) = if condition.is_negated() { (otherwise, then) } else { (then, otherwise) };
        self.intern(Fun::Ite, sort, &[condition.atom(), then, otherwise])
    }
}
