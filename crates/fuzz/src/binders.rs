//! Quantifiers and recursive functions that the evaluator can decide on its own: ranges are bounded, and calls end.

use term::{Js, Op, Sort, TermId};

use crate::generate::Generator;
use crate::profile::Group;

/// Binders nest no deeper than this.
const DEEPEST: usize = 2;

impl Generator {
    fn bound_variable(&mut self, sort: Sort) -> TermId {
        self.terms.variable(&format!("v{}", self.terms.mark().symbols), sort)
    }

    /// Runs `work` with terms that it is to use often, and that are out of scope afterwards.
    fn focusing<T>(&mut self, focus: &[TermId], work: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, compounds) = (self.scope.focus.len(), self.scope.compounds.len());
        self.scope.focus.extend(focus);
        self.scope.binders += 1;
        let result = work(self);
        self.scope.binders -= 1;
        self.scope.focus.truncate(outer);
        self.scope.compounds.truncate(compounds);
        result
    }

    fn shifted(&mut self, term: TermId, steps: &[i64]) -> TermId {
        let step = self.values.pick(steps);
        let step = self.terms.int(step);
        if step == TermId::ZERO { term } else { self.terms.app(Op::Add, &[term, step]) }
    }

    pub fn quantifier(&mut self, depth: u32) -> TermId {
        if self.scope.binders >= DEEPEST {
            return self.leaf(Sort::Bool);
        }
        let small = [Sort::Bool, Sort::BitVec(2), self.sort('U'), self.sort('U')];
        let (variable, mut cases, mut focus) =
            if self.profile.groups.contains(&Group::Free) && self.values.one_in(3) {
                let sort = self.values.pick(&small);
                let variable = self.bound_variable(sort);
                (
                    variable,
                    Vec::new(),
                    vec![variable, self.call(&[variable], Sort::Int), self.call(&[variable], sort)],
                )
            } else {
                self.positions()
            };
        focus.extend(self.values.one_in(3).then_some(variable));
        let claim = self.focusing(&focus, |this| {
            if this.values.one_in(2) { this.about(&focus) } else { this.term(Sort::Bool, depth + 1) }
        });
        let is_universal = !self.values.one_in(4);
        cases.push(if is_universal { claim } else { self.negation(claim) });
        let body = self.terms.app(Op::Or, &cases);
        let forall = self.terms.app(Op::Forall(1), &[variable, body]);
        if is_universal { forall } else { self.negation(forall) }
    }

    /// An integer variable, the cases in which it is out of range, and what is read at it.
    fn positions(&mut self) -> (TermId, Vec<TermId>, Vec<TermId>) {
        let (variable, mut focus) = (self.bound_variable(Sort::Int), Vec::new());
        let indexed = Vec::from_iter(self.sorts.iter().copied().filter(|sort| {
            matches!(sort, Sort::Seq(_) | Sort::Array(_))
                && sort.id().is_some_and(|id| id.index() == Sort::Int)
        }));
        let subject = match self.values.rng.choice(indexed) {
            Some(sort) => self.term(sort, 1),
            None if self.profile.groups.contains(&Group::JavaScript) => {
                let (s, pattern) =
                    (self.variable(Sort::String), self.values.pattern(base::Dialect::JavaScript));
                let op =
                    Op::Js(self.values.pick(&[Js::Split, Js::Match]), self.terms.intern_pattern(pattern));
                self.terms.app(op, &[s])
            }
            None => self.term(Sort::String, 1),
        };
        let length = match self.terms.sort(subject) {
            Sort::String => self.terms.app(Op::Len, &[subject]),
            Sort::Seq(_) => self.terms.app(Op::SeqLen, &[subject]),
            _ => self.terms.int(3),
        };
        for _ in 0..self.values.pick(&[1, 1, 2]) {
            let mut index = self.shifted(variable, &[0, 0, 0, 0, 1, -1, 2]);
            if self.values.one_in(10) {
                let summands = [length, self.terms.app(Op::Neg, &[index])];
                index = self.terms.app(Op::Add, &summands);
            }
            let width = self.terms.int(self.values.pick(&[1, 1, 1, 2]));
            let read = if self.terms.sort(subject) == Sort::String && self.values.one_in(8) {
                self.variable(Sort::String)
            } else {
                subject
            };
            focus.push(match self.terms.sort(subject) {
                Sort::String => self.terms.app(Op::Substr, &[read, index, width]),
                Sort::Seq(_) => self.terms.app(Op::SeqNth, &[read, index]),
                _ => self.terms.app(Op::Select, &[read, index]),
            });
        }
        if self.profile.groups.contains(&Group::Free) {
            focus.push(self.call(&[variable], Sort::Int));
        }
        let (low, high) =
            (self.shifted(TermId::ZERO, &[0, 0, 0, 0, 1, -1]), self.shifted(length, &[0, 0, 0, 0, 1, -1]));
        let mut cases =
            vec![self.terms.app(Op::Lt, &[variable, low]), self.terms.app(Op::Le, &[high, variable])];
        if self.values.one_in(4) {
            let (other, two) = (self.leaf(Sort::Int), self.terms.int(2));
            let parity = self.terms.app(Op::Mod, &[variable, two]);
            let (op, sides) = self.values.pick(&[
                (Op::Le, [variable, other]),
                (Op::Le, [other, variable]),
                (Op::Eq, [variable, other]),
                (Op::Eq, [parity, TermId::ZERO]),
            ]);
            cases.push(self.terms.app(op, &sides));
        }
        (variable, cases, focus)
    }

    /// A connective over comparisons of the `focus` with leaves, which for strings is often regular.
    fn about(&mut self, focus: &[TermId]) -> TermId {
        let mut atoms = Vec::new();
        for _ in 0..self.values.pick(&[1, 1, 2, 3]) {
            let subject = self.values.pick(focus);
            let (word, number) =
                (self.leaf(Sort::String), self.values.pick(&[-1, 0, 1, 2, 5, 10, 48, 97, 98]));
            let atom = match (self.terms.sort(subject), self.values.rng.u32(..6)) {
                (Sort::String, 0) => {
                    let language = self.term(Sort::RegLan, 2);
                    self.terms.app(Op::InRe, &[subject, language])
                }
                (Sort::String, 1 | 2) => {
                    let sides = [
                        self.terms.app(self.values.pick(&[Op::Len, Op::ToCode, Op::ToInt]), &[subject]),
                        self.terms.int(number),
                    ];
                    self.terms.app(self.values.pick(&[Op::Le, Op::Le, Op::Eq]), &sides)
                }
                (Sort::String, 3) => {
                    let sides = self.values.pick(&[[subject, word], [word, subject]]);
                    self.terms.app(self.values.pick(&[Op::Contains, Op::StrLt, Op::PrefixOf]), &sides)
                }
                (sort, choice) => {
                    let other = if choice == 4 { self.term(sort, 0) } else { self.leaf(sort) };
                    self.terms
                        .app(if sort == Sort::Int && choice > 1 { Op::Le } else { Op::Eq }, &[subject, other])
                }
            };
            atoms.push(if self.values.one_in(2) { self.negation(atom) } else { atom });
        }
        let op = self.values.pick(&[Op::And, Op::Or, Op::Or]);
        self.joined(op, &atoms).unwrap_or(TermId::TRUE)
    }

    /// A call on a string and an integer. One of the two falls with each inner call.
    pub fn recursive_call(&mut self, args: &[TermId], sort: Sort) -> TermId {
        let known = self.scope.definitions.iter().map(|&definition| self.terms.args(definition)[0]);
        let known = Vec::from_iter(known.filter(|&head| self.terms.sort(head) == sort));
        match self.values.rng.choice(known) {
            Some(head) if self.scope.binders > 0 || !self.values.one_in(6) => {
                return self.terms.app(self.terms.op(head), args);
            }
            _ if self.scope.binders > 0 => return self.leaf(sort),
            _ => {}
        }
        let function = self.declare("r", &[Sort::String, Sort::Int], sort);
        let [s, n] = [Sort::String, Sort::Int].map(|sort| self.bound_variable(sort));
        let [one, limit] = [1, 6].map(|number| self.terms.int(number));
        let (length, first) = (self.terms.app(Op::Len, &[s]), self.terms.app(Op::At, &[s, TermId::ZERO]));
        let (is_base, smaller) = if self.values.one_in(2) {
            (
                self.terms.app(Op::Eq, &[s, TermId::EMPTY]),
                [self.terms.app(Op::Substr, &[s, one, length]), self.shifted(n, &[0, 1])],
            )
        } else {
            let ends = [self.terms.app(Op::Le, &[n, TermId::ZERO]), self.terms.app(Op::Lt, &[limit, n])];
            (self.terms.app(Op::Or, &ends), [s, self.shifted(n, &[-1, -1, -2])])
        };
        let (head, inner) =
            (self.terms.app(Op::Symbol(function), &[s, n]), self.terms.app(Op::Symbol(function), &smaller));
        let cases = [
            is_base,
            self.focusing(&[s, n], |this| this.term(sort, 0)),
            self.focusing(&[first, n, inner, inner], |this| this.term(sort, 2)),
        ];
        let body = self.terms.app(Op::Ite, &cases);
        self.hidden.definitions.insert(function, [head, body]);
        self.scope.definitions.push(self.terms.app(Op::Recursive, &[head, body]));
        self.terms.app(Op::Symbol(function), args)
    }
}
