//! Assertions that are true under the hidden model, and under few others.
//!
//! A problem without a planted solution is made the same way, but its hidden model changes between assertions,
//! or one of them is negated. That keeps it near the border between `sat` and `unsat`.

use base::Int;
use term::{Op, Sort, TermId, Value};

use crate::generate::Generator;
use crate::problem::{Problem, holds, literal, random_options};
use crate::profile::{Group, Profile};

/// Longer values are not spelled out in an assertion.
const LONGEST_VALUE: usize = 40;

impl Problem {
    /// The same profile and seed always give the same problem.
    pub fn generate(profile: &'static Profile, seed: u64) -> Self {
        let mut generator = Generator::new(profile, seed);
        let is_planted = generator.values.one_in(2);
        let mut assertions = Vec::new();
        let counts = if is_planted { [1, 2, 3, 3, 4, 5, 6, 8] } else { [1, 2, 3, 4, 6, 7, 8, 10] };
        for _ in 0..generator.values.pick(&counts) {
            assertions.push(if is_planted { generator.truth() } else { generator.near_truth() });
        }
        generator.values.rng.shuffle(&mut assertions);
        let Generator { terms, hidden, mut values, .. } = generator;
        let solution = holds(&terms, &hidden, &assertions).then_some(hidden);
        Self { options: random_options(&mut values.rng), terms, assertions, solution, values }
    }
}

impl Generator {
    /// A formula that may or may not agree with those before it.
    pub fn near_truth(&mut self) -> TermId {
        if let Some(&variable) = self.values.rng.choice(&self.scope.variables)
            && let Op::Symbol(symbol) = self.terms.op(variable)
            && self.values.one_in(2)
        {
            self.hidden.constants.insert(symbol, self.values.of_sort(self.terms.sort(variable)));
        }
        let truth = self.truth();
        if self.values.one_in(4) { self.negation(truth) } else { truth }
    }

    fn negation(&mut self, formula: TermId) -> TermId {
        if self.terms.op(formula) == Op::Not {
            self.terms.args(formula)[0]
        } else {
            self.terms.app(Op::Not, &[formula])
        }
    }

    /// A formula that holds under the hidden model.
    fn truth(&mut self) -> TermId {
        let depth = self.values.pick(&[1, 1, 2, 2, 2, 3]);
        let letter = self.values.pick(self.profile.subjects.as_bytes());
        let sort = self.sort(letter.into());
        let formula = match self.values.rng.u32(..10) {
            0..3 => self.term(Sort::Bool, depth),
            shape => {
                let subject = self.redrawn(|this| this.term(sort, depth));
                let statement = match (shape, self.value(subject)) {
                    (4, Some(value)) => Some(self.definition(subject, value)),
                    (5.., Some(value)) => self.description(subject, &value),
                    _ => None,
                };
                statement.unwrap_or_else(|| {
                    self.redrawn(|this| {
                        let other = this.term(sort, depth.min(2));
                        this.terms.app(Op::Eq, &[subject, other])
                    })
                })
            }
        };
        let is_false = matches!(self.value(formula), Some(Value::Bool(false)));
        let formula = if is_false { self.negation(formula) } else { formula };
        if !self.values.one_in(8) {
            return formula;
        }
        let alternative = self.term(Sort::Bool, 1);
        self.terms.app(Op::Or, &[alternative, formula])
    }

    fn equation(&mut self, a: TermId, b: TermId) -> TermId {
        self.terms.app(Op::Eq, &if self.values.one_in(2) { [a, b] } else { [b, a] })
    }

    fn definition(&mut self, subject: TermId, value: Value) -> TermId {
        let name = self.fresh(self.terms.sort(subject), value);
        self.scope.variables.push(name);
        self.equation(name, subject)
    }

    /// Says nearly all about the value of `subject`.
    fn description(&mut self, subject: TermId, value: &Value) -> Option<TermId> {
        if let Value::Str(rope) = value {
            let word = rope.to_vec(LONGEST_VALUE)?;
            if self.profile.groups.contains(&Group::Regexes) && self.values.one_in(2) {
                let language = self.language_around(&word);
                return Some(self.terms.app(Op::InRe, &[subject, language]));
            }
            let same = self.spelling(subject, &word);
            return Some(self.equation(subject, same));
        }
        let mut same = literal(&mut self.terms, value)?;
        if self.values.one_in(2) {
            let other = self.term(self.terms.sort(subject), 1);
            let (op, difference) = match (value, self.value(other)?) {
                (Value::Int(a), Value::Int(b)) => (Op::Add, self.terms.int(a - b)),
                (Value::Bv(a, width), Value::Bv(b, _)) => {
                    (Op::BvAdd, self.terms.bit_vector(&(a - b), *width))
                }
                _ => return None,
            };
            same = self.terms.app(op, &[other, difference]);
        }
        Some(match (value, self.values.rng.u32(..4)) {
            (Value::Int(_), 0) => self.terms.app(Op::Le, &[subject, same]),
            (Value::Int(_), 1) => self.terms.app(Op::Le, &[same, subject]),
            _ => self.equation(subject, same),
        })
    }

    /// A concatenation of known terms and letters, other than `subject`, whose value is `word`.
    fn spelling(&mut self, subject: TermId, word: &[u32]) -> TermId {
        let known = self
            .scope
            .variables
            .iter()
            .copied()
            .chain(self.values.rng.choice(&self.scope.compounds).copied());
        let spelled = |term| match self.value(term)? {
            Value::Str(rope) if term != subject => Some((term, rope.to_vec(word.len())?)),
            _ => None,
        };
        let pieces: Vec<(TermId, Vec<u32>)> = known.filter_map(spelled).collect();
        let (mut parts, mut letters, mut rest) = (Vec::new(), Vec::new(), word);
        while !rest.is_empty() {
            let fitting: Vec<_> = pieces.iter().filter(|piece| rest.starts_with(&piece.1)).collect();
            match self.values.rng.choice(fitting) {
                Some((term, value)) if !self.values.one_in(if value.is_empty() { 2 } else { 6 }) => {
                    parts.extend([self.terms.string(std::mem::take(&mut letters)), *term]);
                    rest = &rest[value.len()..];
                }
                _ => letters.extend(rest.split_off_first()),
            }
        }
        parts.push(self.terms.string(letters));
        parts.retain(|&part| part != TermId::EMPTY);
        self.joined(Op::Concat, &parts).unwrap_or(TermId::EMPTY)
    }

    fn joined(&mut self, op: Op, parts: &[TermId]) -> Option<TermId> {
        if parts.len() > 1 { Some(self.terms.app(op, parts)) } else { parts.first().copied() }
    }

    /// A small language that has `word`.
    fn language_around(&mut self, word: &[u32]) -> TermId {
        let (mut parts, mut rest) = (Vec::new(), word);
        while !rest.is_empty() {
            let piece = &rest[..self.values.rng.usize(1..=rest.len().min(3))];
            let copies = rest.chunks(piece.len()).take_while(|&chunk| chunk == piece).count();
            rest = &rest[copies * piece.len()..];
            let text = self.terms.string(piece);
            let mut body = self.terms.app(Op::ToRe, &[text]);
            if self.values.one_in(3) {
                let alternative = self.term(Sort::RegLan, 1);
                body = self.terms.app(Op::ReUnion, &[body, alternative]);
            }
            let mut args = vec![body, self.terms.int(self.values.rng.usize(..=copies))];
            if self.values.one_in(2) {
                args.push(self.terms.int(Int::from(copies) + self.values.rng.i64(0..2)));
            }
            parts.push(if copies == 1 && self.values.one_in(2) {
                body
            } else {
                self.terms.app(Op::ReLoop, &args)
            });
        }
        self.joined(Op::ReConcat, &parts).unwrap_or_else(|| self.term(Sort::RegLan, 2))
    }
}
