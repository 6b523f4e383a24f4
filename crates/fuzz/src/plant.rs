//! Assertions that are true under the hidden model, and under few others.
//!
//! A problem without a planted solution is made the same way, but its hidden model changes between assertions,
//! or one of them is negated, or the last denies what seems to follow from the others. That keeps it near the
//! border between `sat` and `unsat`.

use base::Int;
use term::{Model, Op, Sort, TermId, Value};

use crate::generate::Generator;
use crate::literal::literal;
use crate::problem::{Problem, holds, interpret, random_options, unknowns};
use crate::profile::{Group, Profile};

/// Longer values are not spelled out in an assertion.
const LONGEST_VALUE: usize = 40;
/// The claims that are tried for one that seems to follow, and the steps of the walk whose models test them.
const CONJECTURES: usize = 12;
const STEPS: usize = 12;

impl Problem {
    /// The same profile and seed always give the same problem.
    pub fn generate(profile: &'static Profile, seed: u64) -> Self {
        let mut generator = Generator::new(profile, seed);
        let is_planted = generator.values.one_in(2);
        // Random claims about containers seldom clash, so most other problems deny what seems to follow.
        let denies = !is_planted && profile.is_equational() && !generator.values.one_in(4);
        let mut assertions = Vec::new();
        let counts = if is_planted { [1, 2, 3, 3, 4, 5, 6, 8] } else { [1, 2, 3, 4, 6, 7, 8, 10] };
        for _ in 0..generator.values.pick(&counts) {
            assertions.push(if is_planted || denies { generator.truth() } else { generator.near_truth() });
        }
        if denies {
            let denial = generator.denial(&assertions);
            assertions.push(denial);
        }
        let count =
            if profile.groups.contains(&Group::Objectives) { generator.values.pick(&[1, 1, 2]) } else { 0 };
        let costs = (0..count).map(|_| generator.term(Sort::Int, 2)).collect();
        assertions.extend(&generator.scope.definitions);
        generator.values.rng.shuffle(&mut assertions);
        let Generator { terms, hidden, mut values, .. } = generator;
        let solution = holds(&terms, &hidden, &assertions).then_some(hidden);
        Self { options: random_options(&mut values.rng), terms, assertions, costs, solution, values }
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
        if let Some(diamonds) = self.diamonds(false) {
            return diamonds;
        }
        let truth = self.truth();
        if self.values.one_in(4) { self.negation(truth) } else { truth }
    }

    /// The negation of a new formula that holds in the hidden model and in a few other models of `facts`.
    fn denial(&mut self, facts: &[TermId]) -> TermId {
        let (known, others) = (unknowns(&self.terms, facts), self.neighbours(facts));
        let mut claim = self.truth();
        for _ in 0..CONJECTURES {
            let is_new = |term: &TermId| self.terms.args(*term).is_empty() && !known.contains(term);
            if !facts.contains(&claim)
                && !unknowns(&self.terms, &[claim]).iter().any(is_new)
                && others.iter().all(|model| holds(&self.terms, model, &[claim]))
            {
                break;
            }
            // The constants of a rejected claim would make the next one less likely to follow.
            let is_known =
                |term: &TermId| unknowns(&self.terms, &[*term]).iter().all(|unknown| known.contains(unknown));
            self.scope.variables.retain(is_known);
            self.scope.compounds.retain(is_known);
            claim = self.truth();
        }
        self.negation(claim)
    }

    /// Models of `facts` along a random walk from the hidden one, which changes one constant at a time.
    fn neighbours(&mut self, facts: &[TermId]) -> Vec<Model> {
        let mut constants = unknowns(&self.terms, facts);
        constants.retain(|&unknown| self.terms.args(unknown).is_empty());
        let mut models = vec![self.hidden.clone()];
        for _ in 0..STEPS {
            let Some(&constant) = self.values.rng.choice(&constants) else { break };
            let mut model = models[models.len() - 1].clone();
            interpret(&self.terms, &mut model, constant, self.values.of_sort(self.terms.sort(constant)));
            models.extend(holds(&self.terms, &model, facts).then_some(model));
        }
        models
    }

    pub fn negation(&mut self, formula: TermId) -> TermId {
        if self.terms.op(formula) == Op::Not {
            self.terms.args(formula)[0]
        } else {
            self.terms.app(Op::Not, &[formula])
        }
    }

    /// A formula that holds under the hidden model.
    pub fn truth(&mut self) -> TermId {
        if let Some(diamonds) = self.diamonds(true) {
            return diamonds;
        }
        let is_equational = self.profile.is_equational();
        let depth = self.values.pick(if is_equational { &[1, 1, 1, 1, 2, 2] } else { &[1, 1, 2, 2, 2, 3] });
        let sort = self.subject_sort();
        let formula = match self.values.rng.u32(..10) {
            0..3 => self.term(Sort::Bool, depth),
            shape => {
                let subject = self.redrawn(|this| this.term(sort, depth));
                let statement = match (shape, self.value(subject)) {
                    (4, Some(value)) => Some(self.definition(subject, &value)),
                    (5 | 6, _) if is_equational => self.variation(subject),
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

    pub fn equation(&mut self, a: TermId, b: TermId) -> TermId {
        self.terms.app(Op::Eq, &if self.values.one_in(2) { [a, b] } else { [b, a] })
    }

    fn definition(&mut self, subject: TermId, value: &Value) -> TermId {
        let name = self.named(value);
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
        if value.sort().id().is_some() {
            let same = self.assembled(value, subject)?;
            return Some(self.equation(subject, same));
        }
        let mut same = literal(&mut self.terms, value)?;
        if self.values.one_in(2) {
            let other = self.term(self.terms.sort(subject), 1);
            let (op, difference) = match (value, self.value(other)?) {
                (Value::Int(a), Value::Int(b)) => (Op::Add, self.terms.int(a - b)),
                (Value::Real(a), Value::Real(b)) => (Op::RealAdd, self.terms.real(&(&**a - &*b))),
                (Value::Bv(a, width), Value::Bv(b, _)) => {
                    (Op::BvAdd, self.terms.bit_vector(&(a - b), *width))
                }
                _ => return None,
            };
            same = self.terms.app(op, &[other, difference]);
        }
        Some(match (value, self.values.rng.u32(..4)) {
            (Value::Real(_), 0) => self.terms.app(Op::RealLe, &[subject, same]),
            (Value::Real(_), 1) => self.terms.app(Op::RealLe, &[same, subject]),
            (Value::Int(_), 0) => self.terms.app(Op::Le, &[subject, same]),
            (Value::Int(_), 1) => self.terms.app(Op::Le, &[same, subject]),
            _ => self.equation(subject, same),
        })
    }

    pub fn joined(&mut self, op: Op, parts: &[TermId]) -> Option<TermId> {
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
