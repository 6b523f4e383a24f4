//! A justified assignment, read as a candidate model.

use base::{Budget, Int, Lit, Map, Rope};
use eval::{Error, Operand};
use term::{Model, Op, Sort, TermId, Value};

use super::encoder::{Encoder, Meaning};
use crate::linear::Linear;
use crate::rewrite::Rewriter;
use crate::valuation::{Leaf, Valuation};

/// The needed atoms and the relevant terms. Nothing else has to be right in a model.
#[derive(Default)]
pub struct Facts {
    /// True equations between strings.
    pub equations: Vec<TermId>,
    /// False equations between strings.
    pub disequations: Vec<TermId>,
    /// False `contains` atoms.
    pub absences: Vec<TermId>,
    /// Memberships in constant languages, with their truth.
    pub memberships: Vec<(TermId, bool)>,
    /// Atoms that no definition settles, with their truth.
    pub predicates: Vec<(TermId, bool)>,
    /// The relevant applications of other sorts than Bool.
    pub terms: Vec<TermId>,
}

pub struct Candidate<'a> {
    pub encoder: &'a Encoder,
    pub facts: Facts,
    /// The values of the strings that facts and relevant terms mention, once they are built.
    pub strings: Map<TermId, Rope>,
}

impl<'a> Candidate<'a> {
    pub(super) fn new(encoder: &'a Encoder, rw: &Rewriter) -> Self {
        let mut facts = Facts::default();
        for &lit in encoder.sat.needed() {
            let holds = lit.is_positive();
            match encoder.meanings[lit.var().index()] {
                Meaning::Settled => {}
                Meaning::Relevance(term) => {
                    facts.terms.extend((rw.terms.sort(term) != Sort::Bool).then_some(term))
                }
                Meaning::Atom(atom) if crate::bitvec::is_atom(&rw.terms, atom) => {}
                Meaning::Atom(atom) => match (rw.terms.op(atom), rw.terms.args(atom)) {
                    (Op::Eq, &[a, _]) if rw.terms.sort(a) == Sort::String => {
                        if holds { &mut facts.equations } else { &mut facts.disequations }.push(atom);
                    }
                    (Op::Eq, &[a, _]) if matches!(rw.terms.sort(a), Sort::Free(_)) => {}
                    (Op::Contains, _) => facts.absences.extend((!holds).then_some(atom)),
                    (Op::InRe, &[_, language]) if rw.is_constant(language) => {
                        facts.memberships.push((atom, holds))
                    }
                    _ => facts.predicates.push((atom, holds)),
                },
            }
        }
        Self { encoder, facts, strings: Map::default() }
    }

    /// The truth of a formula, if it is encoded and assigned.
    pub fn truth(&self, rw: &Rewriter, formula: TermId) -> Option<bool> {
        let (atom, positive) = rw.unsigned(formula);
        Some(self.encoder.sat.value(*self.encoder.literals.get(&atom)?)? == positive)
    }

    /// Whether a formula is known to have its truth in every candidate.
    pub fn is_settled(&self, rw: &Rewriter, formula: TermId) -> bool {
        self.encoder.literals.get(&rw.unsigned(formula).0).is_some_and(|&lit| self.encoder.sat.is_fixed(lit))
    }

    /// Whether `atom` comes from the query or a definition, not from refuting a candidate.
    pub fn is_original(&self, atom: TermId) -> bool {
        self.encoder.literals.get(&atom).is_some_and(|lit| lit.var().index() < self.encoder.first_learned)
    }

    /// The original formulas that have a literal, whether or not the candidate needs them.
    pub fn original_atoms(&self) -> Vec<TermId> {
        let mut atoms: Vec<TermId> =
            self.encoder.literals.keys().copied().filter(|&atom| self.is_original(atom)).collect();
        atoms.sort_unstable();
        atoms
    }

    /// The needed comparisons that are original, as forms that are not negative.
    pub fn original_inequalities(&self) -> Vec<Linear> {
        let Encoder { comparisons, first_learned, sat, .. } = self.encoder;
        let original = comparisons.iter().take_while(|(lit, _)| lit.var().index() < *first_learned);
        let needed = |(lit, form): &(Lit, Linear)| {
            if sat.is_needed(*lit) { Some(-form) } else { sat.is_needed(!*lit).then(|| form - 1) }
        };
        original.filter_map(needed).collect()
    }

    /// The value of an integer atom. One that arithmetic never heard of is 0.
    pub fn atom(&self, atom: TermId) -> Int {
        self.encoder
            .unknowns
            .get(&atom)
            .map_or(Int::ZERO, |&unknown| self.encoder.theories.arith.value(unknown))
    }

    pub fn form(&self, form: &Linear) -> Int {
        form.value(|atom| self.atom(atom))
    }

    pub fn int(&self, rw: &Rewriter, term: TermId) -> Int {
        self.form(&rw.linear(term))
    }

    pub fn length(&self, rw: &mut Rewriter, s: TermId) -> Int {
        self.form(&rw.length(s))
    }

    /// The value that the candidate gives `term`, which is not always the one its operator would compute.
    pub fn value(&self, rw: &mut Rewriter, term: TermId, budget: &Budget) -> Result<Operand, Error> {
        if let Some(value) = self.assigned(rw, term) {
            return Ok(Operand::Value(value));
        }
        let leaf = |rw: &mut Rewriter, term| self.assigned(rw, term).map_or(Leaf::Compute, Leaf::Value);
        Valuation::new(&Model::default(), budget).value(rw, term, leaf)
    }

    fn assigned(&self, rw: &mut Rewriter, term: TermId) -> Option<Value> {
        let is_unknown = matches!(rw.terms.op(term), Op::Symbol(_) | Op::Witness(..));
        Some(match rw.terms.sort(term) {
            Sort::Bool => Value::Bool(self.truth(rw, term).or(is_unknown.then_some(false))?),
            Sort::Int => Value::Int(self.int(rw, term)),
            Sort::String if let Some(text) = self.strings.get(&term) => Value::Str(text.clone()),
            Sort::String if is_unknown => Value::Str(Rope::from("a").repeat(&self.length(rw, term))),
            Sort::BitVec(width) if is_unknown => Value::Bv(self.encoder.views.value(self, term), width),
            Sort::Free(sort) => {
                let class =
                    self.encoder.nodes.get(&term).map(|&node| self.encoder.theories.congruence.root(node));
                Value::Element(sort, class.map_or(0, |root| root.index() as u32))
            }
            Sort::String | Sort::RegLan | Sort::Seq | Sort::BitVec(_) => return None,
        })
    }

    /// The values of the arguments of `term`.
    pub fn arguments(&self, rw: &mut Rewriter, term: TermId, budget: &Budget) -> Result<Vec<Operand>, Error> {
        rw.args(term).into_iter().map(|arg| self.value(rw, arg, budget)).collect()
    }
}
