//! Turns formulas into clauses, theory atoms and obligations.
//!
//! Invariant: every clause is valid, so nothing learned from them is ever withdrawn. Obligations say what
//! has to be justified: a needed atom makes its terms *relevant*, and a relevant term needs its definition.

use arith::{Inequality, Unknown};
use base::{Budget, Int, Lit, Map, Set, Stop};
use congruence::Node;
use sat::Sat;
use smallvec::SmallVec;
use term::{Op, Sort, TermId};

use super::theories::Theories;
use crate::bitvec::Views;
use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::rule::{Lemma, Step};

/// Connectives this close to the top of a lemma become clauses directly, with no variable of their own.
const DIRECT_DEPTH: u32 = 4;

type Lits = SmallVec<[Lit; 6]>;

#[derive(Clone, Copy)]
pub enum Meaning {
    /// A connective or a bound, which the SAT core and arithmetic take care of.
    Settled,
    Atom(TermId),
    /// Always true, and needed while the term is relevant.
    Relevance(TermId),
}

pub struct Encoder {
    pub sat: Sat,
    pub theories: Theories,
    pub views: Views,
    pub meanings: Vec<Meaning>,
    pub literals: Map<TermId, Lit>,
    pub unknowns: Map<TermId, Unknown>,
    pub nodes: Map<TermId, Node>,
    /// The lengths of the declared strings.
    pub lengths: Vec<TermId>,
    /// Each literal of a comparison, with the form that it says is at most zero.
    pub comparisons: Vec<(Lit, Linear)>,
    /// The variables from this one on were made by the current search, not by the query.
    pub first_learned: usize,
    relevance: Map<TermId, Option<Lit>>,
    functions: Map<Op, u32>,
    lemmas: Set<Lemma>,
    /// Terms that have a literal, but no clauses yet.
    pending: Vec<(TermId, Lit)>,
}

impl Default for Encoder {
    fn default() -> Self {
        let mut sat = Sat::default();
        let truth = Lit::new(sat.new_var(), true);
        sat.add_clause(&[truth]);
        Self {
            sat,
            theories: Theories::default(),
            views: Views::default(),
            meanings: vec![Meaning::Settled],
            literals: Map::from_iter([(TermId::TRUE, truth), (TermId::FALSE, !truth)]),
            unknowns: Map::default(),
            nodes: Map::default(),
            lengths: Vec::new(),
            comparisons: Vec::new(),
            first_learned: 0,
            relevance: Map::default(),
            functions: Map::default(),
            lemmas: Set::default(),
            pending: Vec::new(),
        }
    }
}

impl Encoder {
    fn fresh(&mut self, meaning: Meaning) -> Lit {
        self.meanings.push(meaning);
        Lit::new(self.sat.new_var(), true)
    }

    /// A literal that only clauses give a meaning.
    pub fn plain_literal(&mut self) -> Lit {
        self.fresh(Meaning::Settled)
    }

    /// Whether adding `lemma` would change nothing.
    pub fn knows(&self, lemma: &Lemma) -> bool {
        lemma.conclusion == TermId::TRUE || self.lemmas.contains(lemma)
    }

    /// Adds a lemma, unless it is known already. This is the one place where inferences are counted.
    pub fn add_lemma(&mut self, rw: &mut Rewriter, lemma: Lemma) -> bool {
        if self.knows(&lemma) {
            return false;
        }
        self.lemmas.insert(lemma.clone());
        let mut guards = Lits::new();
        for &premise in &lemma.premises {
            match rw.terms.sort(premise) {
                Sort::Bool if premise == TermId::TRUE => {}
                Sort::Bool => guards.push(self.literal(rw, premise)),
                _ => self.uses(rw, premise, &mut guards),
            }
        }
        self.require(rw, &guards, lemma.conclusion);
        rw.journal.record(lemma.rule, || Step::Lemma(lemma));
        true
    }

    /// Makes `formula` true where all `guards` are, and needed where they all are.
    pub fn require(&mut self, rw: &mut Rewriter, guards: &[Lit], formula: TermId) {
        self.require_within(rw, guards, formula, true, DIRECT_DEPTH);
    }

    fn require_within(
        &mut self,
        rw: &mut Rewriter,
        guards: &[Lit],
        formula: TermId,
        positive: bool,
        depth: u32,
    ) {
        let (formula, unsigned) = rw.unsigned(formula);
        let (positive, args) = (positive == unsigned, rw.args(formula));
        match (rw.terms.op(formula), positive) {
            (Op::Bool(value), _) if value == positive => {}
            (Op::And, true) | (Op::Or, false) if depth > 0 => {
                args.iter().for_each(|&arg| self.require_within(rw, guards, arg, positive, depth - 1));
            }
            (Op::Or, true) | (Op::And, false) if depth > 0 => {
                let cases: Lits = args.iter().map(|&arg| signed(self.literal(rw, arg), positive)).collect();
                self.oblige(guards, &cases);
            }
            (Op::Ite, _) if depth > 0 => {
                let condition = self.literal(rw, args[0]);
                self.sat.add_obligation(guards, &[condition, !condition]);
                for (side, branch) in [(condition, args[1]), (!condition, args[2])] {
                    self.require_within(rw, &[guards, &[side]].concat(), branch, positive, depth - 1);
                }
            }
            (Op::Eq, true)
                if rw.terms.sort(args[0]) == Sort::Int && !self.literals.contains_key(&formula) =>
            {
                self.both_bounds(rw, args[0], args[1])
                    .iter()
                    .for_each(|&bound| self.oblige(guards, &[bound]));
            }
            _ => {
                let lit = signed(self.literal(rw, formula), positive);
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
    pub fn literal(&mut self, rw: &mut Rewriter, formula: TermId) -> Lit {
        let (atom, positive) = rw.unsigned(formula);
        if let Some(&lit) = self.literals.get(&atom) {
            return signed(lit, positive);
        }
        let lit = if let Some(equivalent) = rw.unfold(atom) {
            self.literal(rw, equivalent)
        } else if let Some([sum, bound]) = rw.matches(atom, Op::Le) {
            self.bound(rw, &(rw.linear(sum) - rw.linear(bound)))
        } else {
            let is_gate = match (rw.terms.op(atom), rw.terms.args(atom)) {
                (Op::Eq, &[side, _]) => matches!(rw.terms.sort(side), Sort::Bool | Sort::Int),
                (Op::Symbol(_), args) => args.is_empty(),
                (op, _) => matches!(op, Op::And | Op::Or | Op::Ite),
            };
            let lit = self.fresh(if is_gate { Meaning::Settled } else { Meaning::Atom(atom) });
            self.pending.push((atom, lit));
            lit
        };
        self.literals.insert(atom, lit);
        signed(lit, positive)
    }

    /// The literal for `form ≤ 0`.
    fn bound(&mut self, rw: &mut Rewriter, form: &Linear) -> Lit {
        let terms =
            form.summands.iter().map(|(atom, factor)| (self.unknown(rw, *atom), factor.clone())).collect();
        let (lit, is_new) = self.inequality(Inequality { terms, bound: -&form.constant });
        if is_new {
            let mut used = Lits::new();
            form.summands.iter().for_each(|(atom, _)| self.uses(rw, *atom, &mut used));
            self.need_either_way(lit, &used);
            self.comparisons.push((lit, form.clone()));
        }
        lit
    }

    /// The literal of an inequality, and whether it is new.
    pub fn inequality(&mut self, inequality: Inequality) -> (Lit, bool) {
        let known = self.meanings.len();
        let lit = self.theories.arith.atom(inequality, || {
            self.meanings.push(Meaning::Settled);
            let var = self.sat.new_var();
            self.sat.mark_theory(var);
            var
        });
        (lit, self.meanings.len() > known)
    }

    fn both_bounds(&mut self, rw: &mut Rewriter, a: TermId, b: TermId) -> [Lit; 2] {
        let gap = rw.linear(a) - rw.linear(b);
        [self.bound(rw, &gap), self.bound(rw, &-&gap)]
    }

    fn need_either_way(&mut self, lit: Lit, used: &[Lit]) {
        for &relevance in used {
            [lit, !lit].iter().for_each(|&guard| self.sat.add_obligation(&[guard], &[relevance]));
        }
    }

    fn unknown(&mut self, rw: &mut Rewriter, atom: TermId) -> Unknown {
        *self.unknowns.entry(atom).or_insert_with(|| {
            let range = rw.range(&rw.linear(atom));
            let unknown = self.theories.arith.new_unknown(range.low, range.high);
            if rw.terms.op(atom) == Op::Read {
                self.theories.arith.suggest(unknown, Int::from(u32::from('a')));
            } else if rw.matches(atom, Op::Len).is_some_and(|[s]| matches!(rw.terms.op(s), Op::Symbol(_))) {
                self.lengths.push(atom);
            }
            unknown
        })
    }

    /// Adds the relevance literals of the outermost terms in `term` that have one.
    fn uses(&mut self, rw: &mut Rewriter, term: TermId, used: &mut Lits) {
        let is_sum = rw.terms.op(term) == Op::Add
            || rw.matches::<2>(term, Op::Mul).is_some_and(|[k, _]| rw.is_constant(k));
        match rw.matches(term, Op::Len) {
            _ if is_sum => rw.linear(term).summands.iter().for_each(|(atom, _)| self.uses(rw, *atom, used)),
            Some([s]) if rw.terms.op(s) != Op::Concat => used.extend(self.relevance(rw, s)),
            _ => used.extend(self.relevance(rw, term)),
        }
    }

    fn relevance(&mut self, rw: &Rewriter, term: TermId) -> Option<Lit> {
        let is_leaf =
            |&term: &TermId| rw.terms.args(term).is_empty() && !matches!(rw.terms.op(term), Op::Witness(..));
        if is_leaf(&term) && rw.terms.sort(term) != Sort::Bool {
            return None;
        } else if let Some(&known) = self.relevance.get(&term) {
            return known;
        }
        let is_plain = rw.terms.op(term) == Op::Concat && rw.terms.args(term).iter().all(is_leaf);
        let lit = (!is_plain).then(|| self.fresh(Meaning::Relevance(term)));
        if let Some(lit) = lit {
            self.sat.add_clause(&[lit]);
            self.pending.push((term, lit));
        }
        self.relevance.insert(term, lit);
        lit
    }

    /// Encodes everything that has been given a literal.
    pub fn flush(&mut self, rw: &mut Rewriter, budget: &Budget) -> Result<(), Stop> {
        self.encode_pending(rw, budget)?;
        // The views of a bit-vector atom depend on the other atoms, so they come last.
        while self.views.has_work() {
            let mut views = std::mem::take(&mut self.views);
            let encoded = views.encode(self, rw, budget);
            self.views = views;
            encoded.and_then(|()| self.encode_pending(rw, budget))?;
        }
        Ok(())
    }

    fn encode_pending(&mut self, rw: &mut Rewriter, budget: &Budget) -> Result<(), Stop> {
        let mut lemmas = Vec::new();
        while !self.pending.is_empty() {
            budget.charge(32 + rw.take_ticks())?;
            let Some((term, lit)) = self.pending.pop() else { break };
            let mut used = Lits::new();
            match self.meanings[lit.var().index()] {
                Meaning::Settled => self.gate(rw, term, lit),
                // A formula is relevant as an argument, where it needs a value.
                Meaning::Relevance(_) if rw.terms.sort(term) == Sort::Bool => {
                    let value = self.literal(rw, term);
                    self.sat.add_obligation(&[lit], &[value, !value]);
                }
                Meaning::Relevance(_) => {
                    self.measure(rw, term);
                    self.use_arguments(rw, term, &mut used);
                    used.iter().for_each(|&relevance| self.sat.add_obligation(&[lit], &[relevance]));
                    self.views.note(rw, term, lit);
                    rw.define(term, &mut lemmas);
                }
                Meaning::Atom(_) => {
                    self.use_arguments(rw, term, &mut used);
                    self.need_either_way(lit, &used);
                    self.equality(rw, term, lit);
                    self.views.note(rw, term, lit);
                    rw.define(term, &mut lemmas);
                }
            }
            lemmas.drain(..).for_each(|lemma| _ = self.add_lemma(rw, lemma));
        }
        Ok(())
    }

    /// Gives arithmetic the value or the length of `term`, which no comparison mentions if its range fixes it.
    fn measure(&mut self, rw: &mut Rewriter, term: TermId) {
        let atom = match rw.terms.sort(term) {
            Sort::Int => term,
            Sort::String if rw.terms.op(term) != Op::Concat => rw.length_term(term),
            _ => return,
        };
        self.unknown(rw, atom);
    }

    fn use_arguments(&mut self, rw: &mut Rewriter, term: TermId, used: &mut Lits) {
        let op = rw.terms.op(term);
        let by_definition = matches!(op, Op::Ite | Op::Witness(..))
            && !matches!(rw.terms.sort(term), Sort::RegLan | Sort::Seq | Sort::BitVec(_));
        for arg in rw.args(term).into_iter().filter(|_| !by_definition) {
            let nested = op == Op::Concat && rw.terms.op(arg) == Op::Concat;
            let arg = if nested { rw.part_length(arg) } else { arg };
            self.uses(rw, arg, used);
            if matches!(rw.terms.sort(arg), Sort::Free(_)) {
                self.node(rw, arg);
            }
        }
        if matches!(rw.terms.sort(term), Sort::Free(_)) {
            self.node(rw, term);
        }
    }

    fn gate(&mut self, rw: &mut Rewriter, formula: TermId, lit: Lit) {
        let args = rw.args(formula);
        let (op, is_numeric) =
            (rw.terms.op(formula), args.first().is_some_and(|&arg| rw.terms.sort(arg) == Sort::Int));
        let inputs: Lits = if is_numeric {
            self.both_bounds(rw, args[0], args[1])[..].into()
        } else {
            args.iter().map(|&arg| self.literal(rw, arg)).collect()
        };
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

    fn equality(&mut self, rw: &Rewriter, atom: TermId, lit: Lit) {
        if let Some([a, b]) = rw.matches(atom, Op::Eq) {
            let (a, b) = (self.node(rw, a), self.node(rw, b));
            self.sat.mark_theory(lit.var());
            self.theories.mark_equality(lit.var());
            self.theories.congruence.equality(a, b, lit.var());
        }
    }

    fn node(&mut self, rw: &Rewriter, root: TermId) -> Node {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            let op = rw.terms.op(term);
            let opaque = op == Op::Ite || matches!(rw.terms.sort(term), Sort::Bool | Sort::Int);
            let args = if opaque { &[] } else { rw.terms.args(term) };
            let waiting = pending.len();
            pending.extend(args.iter().filter(|arg| !self.nodes.contains_key(arg)));
            if pending.len() > waiting {
                continue;
            }
            pending.pop();
            if !self.nodes.contains_key(&term) {
                let (closure, next) = (&mut self.theories.congruence, self.functions.len() as u32);
                let args: Vec<Node> = args.iter().map(|arg| self.nodes[arg]).collect();
                let node = match op {
                    _ if op.is_literal() => closure.value(),
                    _ if args.is_empty() => closure.leaf(),
                    _ => closure.application(*self.functions.entry(op).or_insert(next), &args),
                };
                self.nodes.insert(term, node);
            }
        }
        self.nodes[&root]
    }
}

fn signed(lit: Lit, positive: bool) -> Lit {
    if positive { lit } else { !lit }
}
