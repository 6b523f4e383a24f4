//! Turns formulas into clauses, theory atoms and obligations.
//!
//! Invariant: every clause is valid, so nothing learned from them is ever withdrawn. Obligations say what
//! has to be justified: a needed atom makes its terms *relevant*, and a relevant term needs its definition.

use arith::{Inequality, Unknown};
use base::{Int, Lit, Map, Set};
use congruence::Node;
use infer::{Claim, Clauses};
use normal::{Builder, Lemma, Linear, Rule, Step};
use sat::Sat;
use smallvec::SmallVec;
use term::{Op, Sort, TermId};

use crate::equality::aliases;
use crate::rules;
use crate::solvers::Solvers;

/// Connectives this close to the top of a lemma become clauses directly, with no variable of their own.
const DIRECT_DEPTH: u32 = 4;

pub type Lits = SmallVec<[Lit; 6]>;

#[derive(Clone, Copy)]
pub enum Meaning {
    /// A connective or a bound, which the SAT core and arithmetic take care of.
    Plain,
    Atom(TermId, Claim),
    /// Always true, and needed while the term is relevant.
    Relevance(TermId, Claim),
}

pub struct Encoder {
    pub sat: Sat,
    pub solvers: Solvers,
    pub meanings: Vec<Meaning>,
    pub literals: Map<TermId, Lit>,
    pub unknowns: Map<TermId, Unknown>,
    pub nodes: Map<TermId, Node>,
    /// The lengths of the declared strings.
    pub lengths: Vec<TermId>,
    /// Each literal of a comparison of integers, with the form that it says is at most zero.
    pub comparisons: Vec<(Lit, Linear)>,
    /// The variables from this one on were made by the current search, not by the query.
    pub first_learned: usize,
    pub relevance: Map<TermId, Option<Lit>>,
    pub functions: Map<Op, u32>,
    /// The pairs of terms whose equation is tied to their classes.
    pub shared: Set<[TermId; 2]>,
    lemmas: Set<Lemma>,
    /// Terms that have a literal, but no clauses yet.
    pub pending: Vec<(TermId, Lit)>,
}

impl Default for Encoder {
    fn default() -> Self {
        let mut sat = Sat::default();
        let truth = Lit::new(sat.new_var(), true);
        sat.add_clause(&[truth]);
        Self {
            sat,
            solvers: Solvers::default(),
            meanings: vec![Meaning::Plain],
            literals: Map::from_iter([(TermId::TRUE, truth), (TermId::FALSE, !truth)]),
            unknowns: Map::default(),
            nodes: Map::default(),
            lengths: Vec::new(),
            comparisons: Vec::new(),
            first_learned: 0,
            relevance: Map::default(),
            functions: Map::default(),
            shared: Set::default(),
            lemmas: Set::default(),
            pending: Vec::new(),
        }
    }
}

impl Encoder {
    pub fn new_literal(&mut self, meaning: Meaning) -> Lit {
        self.meanings.push(meaning);
        Lit::new(self.sat.new_var(), true)
    }

    /// A literal that only clauses give a meaning.
    pub fn plain_literal(&mut self) -> Lit {
        self.new_literal(Meaning::Plain)
    }

    /// Whether adding `lemma` would change nothing.
    pub fn knows(&self, lemma: &Lemma) -> bool {
        lemma.conclusion == TermId::TRUE || self.lemmas.contains(lemma)
    }

    /// Adds a clause that no lemma or assertion spells.
    pub fn add_clause(&mut self, build: &mut Builder, rule: Rule, clause: &[Lit]) {
        build.journal.record(rule, || Step::Clause(clause.to_vec()));
        self.sat.add_clause(clause);
    }

    /// Adds a lemma, unless it is known already.
    pub fn add_lemma(&mut self, build: &mut Builder, lemma: Lemma) -> bool {
        if self.knows(&lemma) {
            return false;
        }
        self.lemmas.insert(lemma.clone());
        let mut guards = Lits::new();
        for &premise in &lemma.premises {
            match build.terms.sort(premise) {
                Sort::Bool if premise == TermId::TRUE => {}
                Sort::Bool => guards.push(self.literal(build, premise)),
                _ => self.uses(build, premise, &mut guards),
            }
        }
        self.require_within(build, &guards, lemma.conclusion, true, DIRECT_DEPTH);
        build.journal.record(lemma.rule, || Step::Lemma(lemma));
        true
    }

    /// Makes `formula` true while `guard` is, if there is one. `rule` says where the formula comes from.
    pub fn assume(&mut self, build: &mut Builder, rule: Rule, guard: Option<Lit>, formula: TermId) {
        build.journal.record(rule, || Step::Assumption(formula));
        self.require_within(build, guard.as_slice(), formula, true, DIRECT_DEPTH);
    }

    /// Makes `formula` true where all `guards` are, and needed where they all are. The caller has put the
    /// source of these clauses in the journal.
    fn require_within(
        &mut self,
        build: &mut Builder,
        guards: &[Lit],
        formula: TermId,
        positive: bool,
        depth: u32,
    ) {
        let (formula, unsigned) = build.unsigned(formula);
        let (positive, args) = (positive == unsigned, build.args(formula));
        match (build.terms.op(formula), positive) {
            (Op::Bool(value), _) if value == positive => {}
            (Op::And, true) | (Op::Or, false) if depth > 0 => {
                args.iter().for_each(|&arg| self.require_within(build, guards, arg, positive, depth - 1));
            }
            (Op::Or, true) | (Op::And, false) if depth > 0 => {
                let cases: Lits =
                    args.iter().map(|&arg| signed(self.literal(build, arg), positive)).collect();
                self.oblige(guards, &cases);
            }
            (Op::Ite, _) if depth > 0 => {
                let condition = self.literal(build, args[0]);
                self.sat.add_obligation(guards, &[condition, !condition]);
                for (side, branch) in [(condition, args[1]), (!condition, args[2])] {
                    self.require_within(build, &[guards, &[side]].concat(), branch, positive, depth - 1);
                }
            }
            (Op::Eq, true)
                if is_number(build, args[0])
                    && !self.literals.contains_key(&formula)
                    && aliases(build, formula).is_none() =>
            {
                self.both_bounds(build, args[0], args[1])
                    .iter()
                    .for_each(|&bound| self.oblige(guards, &[bound]));
            }
            _ => {
                let lit = signed(self.literal(build, formula), positive);
                self.oblige(guards, &[lit]);
            }
        }
    }

    fn oblige(&mut self, guards: &[Lit], cases: &[Lit]) {
        let clause: Lits = guards.iter().map(|&guard| !guard).chain(cases.iter().copied()).collect();
        self.sat.add_clause(&clause);
        self.sat.add_obligation(guards, cases);
    }

    /// The literal of a formula. It is fully encoded after the next `flush`.
    pub fn literal(&mut self, build: &mut Builder, formula: TermId) -> Lit {
        let (atom, positive) = build.unsigned(formula);
        if let Some(&lit) = self.literals.get(&atom) {
            return signed(lit, positive);
        }
        let lit = if let Some(equivalent) = build.unfold(atom) {
            self.literal(build, equivalent)
        } else if let (Op::Le | Op::RealLe, &[sum, bound]) = (build.terms.op(atom), build.terms.args(atom)) {
            self.bound(build, &build.gap(sum, bound))
        } else {
            let is_gate = match (build.terms.op(atom), build.terms.args(atom)) {
                (Op::Eq, &[side, _]) => matches!(build.terms.sort(side), Sort::Bool | Sort::Int | Sort::Real),
                (Op::Symbol(_), args) => args.is_empty(),
                (op, _) => matches!(op, Op::And | Op::Or | Op::Ite),
            };
            let lit = self.new_literal(if is_gate {
                Meaning::Plain
            } else {
                Meaning::Atom(atom, Claim::Evaluated)
            });
            self.pending.push((atom, lit));
            lit
        };
        if let Some(mut rng) = build.semantics.languages.random() {
            self.sat.prefer(signed(lit, rng.bool()));
        }
        self.literals.insert(atom, lit);
        signed(lit, positive)
    }

    /// The literal for `form ≤ 0`.
    fn bound(&mut self, build: &mut Builder, form: &Linear) -> Lit {
        let terms =
            form.summands.iter().map(|(atom, factor)| (self.unknown(build, *atom), factor.clone())).collect();
        let (lit, is_new) = self.inequality(Inequality { terms, bound: -&form.constant });
        if is_new {
            let mut used = Lits::new();
            form.summands.iter().for_each(|(atom, _)| self.uses(build, *atom, &mut used));
            self.need_either_way(lit, &used);
            self.comparisons.extend(build.is_integral(form).then(|| (lit, form.clone())));
        }
        lit
    }

    /// The literal of an inequality, and whether it is new.
    pub fn inequality(&mut self, inequality: Inequality) -> (Lit, bool) {
        let known = self.meanings.len();
        let lit = self.solvers.arith.atom(inequality, || {
            self.meanings.push(Meaning::Plain);
            let var = self.sat.new_var();
            self.sat.mark_theory(var);
            var
        });
        (lit, self.meanings.len() > known)
    }

    fn both_bounds(&mut self, build: &mut Builder, a: TermId, b: TermId) -> [Lit; 2] {
        let gap = build.gap(a, b);
        [self.bound(build, &gap), self.bound(build, &-&gap)]
    }

    pub fn need_either_way(&mut self, lit: Lit, used: &[Lit]) {
        for &relevance in used {
            [lit, !lit].iter().for_each(|&guard| self.sat.add_obligation(&[guard], &[relevance]));
        }
    }

    pub fn unknown(&mut self, build: &mut Builder, atom: TermId) -> Unknown {
        *self.unknowns.entry(atom).or_insert_with(|| {
            if build.terms.sort(atom) == Sort::Real {
                return self.solvers.arith.new_real();
            }
            let range = build.range(&build.linear(atom));
            if range.low.is_some() || range.high.is_some() {
                build.journal.record(rules::RangeAsBounds, || Step::Range(atom, range.clone()));
            }
            let unknown = self.solvers.arith.new_unknown(range.low, range.high);
            if build.terms.op(atom) == Op::Read {
                self.solvers.arith.suggest(unknown, Int::from(u32::from('a')));
            } else if build
                .matches(atom, Op::Len)
                .is_some_and(|[s]| matches!(build.terms.op(s), Op::Symbol(_)) || build.is_function(s))
            {
                self.lengths.push(atom);
            } else if build
                .matches(atom, Op::IndexOf)
                .is_some_and(|[s, pattern, _]| build.terms.op(s) == Op::Replace && build.is_constant(pattern))
            {
                // In a chain of replacements most find nothing, and each that does has to be placed among the others.
                self.solvers.arith.suggest(unknown, Int::small(-1));
            }
            if let Some(home) = random_home(build, atom) {
                self.solvers.arith.suggest(unknown, home);
            }
            unknown
        })
    }

    /// The clauses that make `lit` the value of a connective, or of an equation between numbers.
    pub fn gate(&mut self, build: &mut Builder, formula: TermId, lit: Lit) {
        let args = build.args(formula);
        let (op, is_numeric) =
            (build.terms.op(formula), args.first().is_some_and(|&arg| is_number(build, arg)));
        let inputs: Lits = if is_numeric {
            aliases(build, formula).inspect(|&sides| self.equate(build, sides, lit));
            self.both_bounds(build, args[0], args[1])[..].into()
        } else {
            args.iter().map(|&arg| self.literal(build, arg)).collect()
        };
        if !matches!(op, Op::Symbol(_)) {
            build.journal.record(rules::DefineGate, || Step::Gate(lit, formula));
        }
        match (op, &inputs[..]) {
            (Op::Symbol(_), _) => {}
            (Op::Ite, &[condition, then, otherwise]) => self.choice(lit, condition, then, otherwise),
            (Op::Eq, &[a, b]) if !is_numeric => self.choice(lit, a, b, !b),
            _ => {
                let all = signed(lit, op != Op::Or);
                let failures: Lits = inputs.iter().map(|&input| signed(input, op == Op::Or)).collect();
                failures.iter().for_each(|&failure| self.oblige(&[all], &[!failure]));
                self.oblige(&[!all], &failures);
            }
        }
    }

    fn choice(&mut self, lit: Lit, condition: Lit, then: Lit, otherwise: Lit) {
        for positive in [true, false] {
            let [lit, then, otherwise] = [lit, then, otherwise].map(|lit| signed(lit, positive));
            self.sat.add_obligation(&[lit], &[condition, !condition]);
            self.oblige(&[lit, condition], &[then]);
            self.oblige(&[lit, !condition], &[otherwise]);
        }
    }
}

impl Clauses for Encoder {
    fn literal(&mut self, build: &mut Builder, formula: TermId) -> Lit {
        Self::literal(self, build, formula)
    }

    fn fresh(&mut self, is_input: bool) -> Lit {
        let lit = self.plain_literal();
        if is_input {
            self.sat.always_decide(lit.var());
        }
        lit
    }

    fn add_clause(&mut self, build: &mut Builder, rule: Rule, clause: &[Lit]) {
        Self::add_clause(self, build, rule, clause);
    }

    fn add_lemma(&mut self, build: &mut Builder, lemma: Lemma) -> bool {
        Self::add_lemma(self, build, lemma)
    }
}

/// The value that a seed has an integer atom tend to: a short length, a printable character or a small number.
fn random_home(build: &Builder, atom: TermId) -> Option<Int> {
    let mut rng = build.semantics.languages.random()?;
    Some(Int::small(match build.terms.op(atom) {
        Op::Len | Op::Witness(..) => rng.i64(0..=20),
        Op::Read => rng.i64(0x20..=0x7E),
        _ => {
            let size = 1 << rng.u32(2..12);
            rng.i64(-size / 2..size)
        }
    }))
}

fn is_number(build: &Builder, term: TermId) -> bool {
    matches!(build.terms.sort(term), Sort::Int | Sort::Real)
}

fn signed(lit: Lit, positive: bool) -> Lit {
    if positive { lit } else { !lit }
}
