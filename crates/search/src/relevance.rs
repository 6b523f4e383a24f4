//! Which terms an atom makes relevant, and the definitions that they then need.

use base::{Budget, Lit, Stop};
use infer::{Claim, Theory};
use normal::{Builder, Lemma};
use term::{Op, Sort, TermId};

use crate::encoder::{Encoder, Lits, Meaning};
use crate::rules;

impl Encoder {
    /// Adds the relevance literals of the outermost terms in `term` that have one.
    pub fn uses(&mut self, build: &mut Builder, term: TermId, used: &mut Lits) {
        let is_sum = match (build.terms.op(term), build.terms.args(term)) {
            (Op::Add | Op::RealAdd | Op::ToReal, _) => true,
            (Op::Mul | Op::RealMul, &[factor, _]) => build.is_constant(factor),
            _ => false,
        };
        match build.matches(term, Op::Len) {
            _ if is_sum => {
                let form = if build.terms.sort(term) == Sort::Int {
                    build.linear(term)
                } else {
                    build.affine(&[term]).numerator
                };
                form.unknowns().for_each(|atom| self.uses(build, atom, used))
            }
            Some([s]) if build.terms.op(s) != Op::Concat => used.extend(self.relevance(build, s)),
            _ => used.extend(self.relevance(build, term)),
        }
    }

    pub fn relevance(&mut self, build: &Builder, term: TermId) -> Option<Lit> {
        let is_leaf = |&term: &TermId| {
            build.terms.args(term).is_empty()
                && !matches!(build.terms.op(term), Op::Witness(..) | Op::Construct(..))
        };
        if is_leaf(&term) && build.terms.sort(term) != Sort::Bool {
            return None;
        } else if let Some(&known) = self.relevance.get(&term) {
            return known;
        }
        let is_plain = build.terms.op(term) == Op::Concat && build.terms.args(term).iter().all(is_leaf);
        let lit = (!is_plain).then(|| self.new_literal(Meaning::Relevance(term, Claim::Settled)));
        if let Some(lit) = lit {
            // The literal is new and stands for no formula, so this clause says nothing.
            self.sat.add_clause(&[lit]);
            self.pending.push((term, lit));
        }
        self.relevance.insert(term, lit);
        lit
    }

    /// Encodes everything that has been given a literal.
    pub fn flush(
        &mut self,
        build: &mut Builder,
        theories: &mut [Box<dyn Theory>],
        budget: &Budget,
    ) -> Result<(), Stop> {
        self.encode_pending(build, theories, budget)?;
        // A theory's clauses may depend on all its atoms, so they come last.
        while let Some(theory) = theories.iter_mut().find(|theory| theory.has_clauses()) {
            theory.encode(build, self, budget)?;
            self.encode_pending(build, theories, budget)?;
        }
        Ok(())
    }

    fn encode_pending(
        &mut self,
        build: &mut Builder,
        theories: &mut [Box<dyn Theory>],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let mut lemmas = Vec::new();
        while !self.pending.is_empty() {
            budget.charge(32 + build.take_ticks())?;
            let Some((term, lit)) = self.pending.pop() else { break };
            match self.meanings[lit.var().index()] {
                Meaning::Plain => self.gate(build, term, lit),
                // A formula is relevant as an argument, where it needs a value.
                Meaning::Relevance(..) if build.terms.sort(term) == Sort::Bool => {
                    let value = self.literal(build, term);
                    self.sat.add_obligation(&[lit], &[value, !value]);
                }
                Meaning::Relevance(..) | Meaning::Atom(..) => {
                    self.introduce(build, theories, term, lit, &mut lemmas)
                }
            }
            lemmas.drain(..).for_each(|lemma| _ = self.add_lemma(build, lemma));
        }
        Ok(())
    }

    /// Makes the arguments of an atom or an application relevant with it, and has its owner define it.
    fn introduce(
        &mut self,
        build: &mut Builder,
        theories: &mut [Box<dyn Theory>],
        term: TermId,
        lit: Lit,
        lemmas: &mut Vec<Lemma>,
    ) {
        let owner = theories.iter_mut().find_map(|theory| Some((theory.claim(build, term)?, theory)));
        let is_choice = owner.is_none() && build.terms.op(term) == Op::Ite;
        let claim = owner.as_ref().map_or_else(|| own_claim(build, term), |owner| owner.0);
        let (mut used, is_atom) = (Lits::new(), build.terms.sort(term) == Sort::Bool);
        self.measure(build, term);
        // The definition of a choice, a witness or a binder says which of its arguments matter.
        if claim == Claim::Function
            || !is_choice && !matches!(build.terms.op(term), Op::Witness(..) | Op::Forall(_) | Op::Recursive)
        {
            self.use_arguments(build, term, &mut used);
        }
        if claim == Claim::Function || has_classes(build.terms.sort(term)) {
            self.node(build, term);
        }
        if is_atom {
            self.meanings[lit.var().index()] = Meaning::Atom(term, claim);
            self.need_either_way(lit, &used);
            self.enter_atom(build, term, lit, claim);
        } else {
            self.meanings[lit.var().index()] = Meaning::Relevance(term, claim);
            used.iter().for_each(|&relevance| self.sat.add_obligation(&[lit], &[relevance]));
        }
        match owner {
            Some((_, theory)) => theory.define(build, term, lemmas),
            None => lemmas.extend(define_choice(build, term)),
        }
    }

    /// Gives arithmetic the value or the length of `term`, which no comparison mentions if its range fixes it.
    fn measure(&mut self, build: &mut Builder, term: TermId) {
        let atom = match build.terms.sort(term) {
            Sort::Int | Sort::Real => term,
            Sort::String if build.terms.op(term) != Op::Concat => build.length_term(term),
            _ => return,
        };
        if !build.is_constant(atom) {
            self.unknown(build, atom);
        }
    }

    fn use_arguments(&mut self, build: &mut Builder, term: TermId, used: &mut Lits) {
        let op = build.terms.op(term);
        for arg in build.args(term) {
            let nested = op == Op::Concat && build.terms.op(arg) == Op::Concat;
            let arg = if nested { build.part_length(arg) } else { arg };
            self.uses(build, arg, used);
            if has_classes(build.terms.sort(arg)) {
                self.node(build, arg);
            }
        }
    }
}

/// Whether the values of a sort come from the classes of congruence closure.
fn has_classes(sort: Sort) -> bool {
    matches!(sort, Sort::Free(_) | Sort::Datatype(_))
}

/// How the search treats a term that no theory owns.
fn own_claim(build: &Builder, term: TermId) -> Claim {
    match (build.terms.op(term), build.terms.args(term)) {
        _ if build.is_function(term) => Claim::Function,
        (Op::Ite | Op::Read | Op::Witness(..), _) => Claim::Settled,
        (Op::Eq, &[side, _]) if has_classes(build.terms.sort(side)) => Claim::Settled,

        _ => Claim::Evaluated,
    }
}

/// An `ite` equals the branch that its condition picks.
fn define_choice(build: &mut Builder, term: TermId) -> Option<Lemma> {
    let [condition, then, otherwise] = build.matches(term, Op::Ite)?;
    let [then, otherwise] = [then, otherwise].map(|branch| build.plain_equation(term, branch));
    Some(Lemma::axiom(rules::DefineIte, term, build.ite(condition, then, otherwise)))
}
