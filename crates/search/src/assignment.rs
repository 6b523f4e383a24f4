//! Reads the state of the search as a candidate model.

use base::{Int, Lit, Ratio};
use infer::{Assignment, Candidate, Claim, Facts, Values};
use normal::{Builder, Lemma, Linear};
use term::{Op, Sort, TermId};

use crate::encoder::{Encoder, Meaning};

impl Encoder {
    /// The candidate, and its atoms and terms that are not settled.
    pub fn candidate(&self, build: &Builder) -> (Candidate<'_>, Vec<(TermId, Claim)>) {
        let (mut facts, mut atoms, mut terms) = (Facts::default(), Vec::new(), Vec::new());
        for &lit in self.sat.needed() {
            let holds = lit.is_positive();
            match self.meanings[lit.var().index()] {
                Meaning::Plain => {}
                Meaning::Relevance(term, claim) => {
                    facts.terms.extend((build.terms.sort(term) != Sort::Bool).then_some(term));
                    terms.extend((claim != Claim::Settled).then_some((term, claim)));
                }
                Meaning::Atom(atom, claim @ (Claim::Evaluated | Claim::Function)) => {
                    facts.predicates.push((atom, holds));
                    atoms.push((atom, claim));
                }
                Meaning::Atom(atom, Claim::Settled) => match (build.terms.op(atom), build.terms.args(atom)) {
                    (Op::Eq, &[a, _]) if build.terms.sort(a) == Sort::String => {
                        if holds { &mut facts.equations } else { &mut facts.disequations }.push(atom);
                    }
                    (Op::Eq, &[a, _])
                        if matches!(build.terms.sort(a), Sort::Datatype(_) | Sort::Array(_)) =>
                    {
                        facts.container_equations.push((atom, holds))
                    }
                    (Op::Contains, _) => facts.absences.extend((!holds).then_some(atom)),
                    (Op::InRe, _) => facts.memberships.push((atom, holds)),
                    (Op::Forall(_) | Op::Recursive, _) => facts.binders.push((atom, holds)),
                    _ => {}
                },
            }
        }
        atoms.append(&mut terms);
        facts.applications.extend(atoms.iter().filter(|open| open.1 == Claim::Function).map(|open| open.0));
        (Candidate { assignment: self, facts, values: Values::default() }, atoms)
    }
}

impl Assignment for Encoder {
    fn literal_of(&self, atom: TermId) -> Option<Lit> {
        self.literals.get(&atom).copied()
    }

    fn truth_of(&self, lit: Lit) -> Option<bool> {
        self.sat.value(lit)
    }

    fn is_fixed(&self, lit: Lit) -> bool {
        self.sat.is_fixed(lit)
    }

    fn is_original(&self, lit: Lit) -> bool {
        lit.var().index() < self.first_learned
    }

    fn original_atoms(&self) -> Vec<TermId> {
        let original = self.literals.iter().filter(|&(_, &lit)| self.is_original(lit));
        let mut atoms: Vec<TermId> = original.map(|(&atom, _)| atom).collect();
        atoms.sort_unstable();
        atoms
    }

    fn original_inequalities(&self) -> Vec<Linear> {
        let original = self.comparisons.iter().take_while(|(lit, _)| self.is_original(*lit));
        let needed = |(lit, form): &(Lit, Linear)| {
            if self.sat.is_needed(*lit) { Some(-form) } else { self.sat.is_needed(!*lit).then(|| form - 1) }
        };
        original.filter_map(needed).collect()
    }

    fn number(&self, atom: TermId) -> Int {
        self.unknowns.get(&atom).map_or(Int::ZERO, |&unknown| self.solvers.arith.value(unknown))
    }

    fn ratio(&self, atom: TermId) -> Ratio {
        self.unknowns.get(&atom).map_or(Ratio::ZERO, |&unknown| self.solvers.arith.ratio(unknown))
    }

    fn class(&self, term: TermId) -> Option<u32> {
        self.nodes.get(&term).map(|&node| self.solvers.congruence.root(node).index() as u32)
    }

    fn knows(&self, lemma: &Lemma) -> bool {
        Self::knows(self, lemma)
    }
}
