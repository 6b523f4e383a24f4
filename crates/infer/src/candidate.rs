//! A justified assignment, read as a candidate model. A theory can look at it, but not change it.

use base::{Budget, Int, Lit, Map, Ratio, Rope};
use eval::{Error, Operand};
use normal::{Affine, Builder, Leaf, Lemma, Linear, Valuation, listed};
use term::{Model, Op, Sort, TermId, Value};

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
    /// The atoms that are evaluated or apply a free function, with their truth.
    pub predicates: Vec<(TermId, bool)>,
    /// The relevant applications of other sorts than Bool.
    pub terms: Vec<TermId>,
    /// The atoms and terms among those that apply a free function.
    pub applications: Vec<TermId>,
    /// Equations between datatype values or arrays, with their truth.
    pub container_equations: Vec<(TermId, bool)>,
    /// Quantified formulas and recursive definitions, with their truth.
    pub binders: Vec<(TermId, bool)>,
}

/// The values that theories build, beside those that the search assigns.
#[derive(Default)]
pub struct Values {
    /// Every string that a fact or a relevant term mentions.
    pub strings: Map<TermId, Rope>,
    /// The values of other sorts that no operator computes: those of constants and free functions' results.
    pub unknowns: Map<TermId, Value>,
}

impl Values {
    /// Moves the values of `other` here.
    pub fn absorb(&mut self, other: &mut Self) {
        fn append<V>(into: &mut Map<TermId, V>, from: &mut Map<TermId, V>) {
            if into.is_empty() { std::mem::swap(into, from) } else { into.extend(from.drain()) }
        }
        append(&mut self.strings, &mut other.strings);
        append(&mut self.unknowns, &mut other.unknowns);
    }
}

/// The state of a search that has justified its formula.
pub trait Assignment {
    /// The literal of a formula that is no negation, if it is encoded.
    fn literal_of(&self, atom: TermId) -> Option<Lit>;

    fn truth_of(&self, lit: Lit) -> Option<bool>;

    /// Whether `lit` holds without any decision or assumption.
    fn is_fixed(&self, lit: Lit) -> bool;

    /// Whether `lit` comes from the query or a definition, not from refuting a candidate.
    fn is_original(&self, lit: Lit) -> bool;

    /// The original formulas that have a literal, whether or not they are needed, in order.
    fn original_atoms(&self) -> Vec<TermId>;

    /// The needed comparisons that are original, as forms that are not negative.
    fn original_inequalities(&self) -> Vec<Linear>;

    /// The value of an integer atom. One that arithmetic never heard of is 0.
    fn number(&self, atom: TermId) -> Int;

    /// Likewise for a real or an integer atom.
    fn ratio(&self, atom: TermId) -> Ratio;

    /// A number that the terms of one congruence class share, if `term` is in the closure.
    fn class(&self, term: TermId) -> Option<u32>;

    /// Whether adding `lemma` would change nothing.
    fn knows(&self, lemma: &Lemma) -> bool;
}

pub struct Candidate<'a> {
    pub assignment: &'a dyn Assignment,
    pub facts: Facts,
    pub values: Values,
}

impl Candidate<'_> {
    /// The truth of a formula, if it is encoded and assigned.
    pub fn truth(&self, build: &Builder, formula: TermId) -> Option<bool> {
        let (atom, positive) = build.unsigned(formula);
        Some(self.assignment.truth_of(self.assignment.literal_of(atom)?)? == positive)
    }

    /// Whether a formula is known to have its truth in every candidate.
    pub fn is_settled(&self, build: &Builder, formula: TermId) -> bool {
        self.assignment.literal_of(build.unsigned(formula).0).is_some_and(|lit| self.assignment.is_fixed(lit))
    }

    /// Whether `atom` comes from the query or a definition, not from refuting a candidate.
    pub fn is_original(&self, atom: TermId) -> bool {
        self.assignment.literal_of(atom).is_some_and(|lit| self.assignment.is_original(lit))
    }

    /// Whether adding `lemma` would change nothing.
    pub fn knows(&self, lemma: &Lemma) -> bool {
        self.assignment.knows(lemma)
    }

    /// The value of an integer atom.
    pub fn atom(&self, atom: TermId) -> Int {
        self.assignment.number(atom)
    }

    pub fn form(&self, form: &Linear) -> Int {
        form.value(|atom| self.atom(atom))
    }

    pub fn int(&self, build: &Builder, term: TermId) -> Int {
        self.form(&build.linear(term))
    }

    pub fn real(&self, build: &Builder, term: TermId) -> Ratio {
        let Affine { numerator: Linear { summands, constant }, denominator } = build.affine(&[term]);
        let add = |sum: Ratio, (atom, factor): (TermId, Int)| {
            &sum + &(&self.assignment.ratio(atom) * &factor.into())
        };
        &summands.into_iter().fold(constant.into(), add) * &Ratio::new(Int::ONE, denominator)
    }

    pub fn length(&self, build: &mut Builder, s: TermId) -> Int {
        self.form(&build.length(s))
    }

    /// The value that the candidate gives `term`, which is not always the one its operator would compute.
    pub fn value(&self, build: &mut Builder, term: TermId, budget: &Budget) -> Result<Operand, Error> {
        if let Some(value) = self.assigned(build, term) {
            return Ok(Operand::Value(value));
        }
        let leaf = |build: &mut Builder, term| self.assigned(build, term).map_or(Leaf::Compute, Leaf::Value);
        Valuation::new(&Model::default(), budget).value(build, term, leaf)
    }

    fn assigned(&self, build: &mut Builder, term: TermId) -> Option<Value> {
        let is_unknown = matches!(build.terms.op(term), Op::Symbol(_) | Op::Witness(..) | Op::Forall(_))
            || build.is_function(term);
        Some(match build.terms.sort(term) {
            Sort::Bool => Value::Bool(self.truth(build, term).or(is_unknown.then_some(false))?),
            Sort::Int => Value::Int(self.int(build, term)),
            Sort::Real => self.real(build, term).into(),
            Sort::String if let Some(text) = self.values.strings.get(&term) => Value::Str(text.clone()),
            Sort::String if is_unknown => Value::Str(Rope::from("a").repeat(&self.length(build, term))),
            Sort::Free(sort) => Value::Element(sort, self.assignment.class(term).unwrap_or_default()),
            _ if let Some(value) = self.values.unknowns.get(&term) => value.clone(),
            sort if is_unknown => listed(sort, 0)?,
            _ => return None,
        })
    }

    /// The values of the arguments of `term`.
    pub fn arguments(
        &self,
        build: &mut Builder,
        term: TermId,
        budget: &Budget,
    ) -> Result<Vec<Operand>, Error> {
        build.args(term).into_iter().map(|arg| self.value(build, arg, budget)).collect()
    }

    /// The formula "if no condition is negative, then one of the cases is not", if the candidate breaks it.
    /// So an instance of an arithmetic lemma is only built where it excludes the candidate.
    pub fn violation(&self, build: &mut Builder, conditions: &[Linear], cases: &[Linear]) -> Option<TermId> {
        let holds = |form: &Linear| !self.form(form).is_negative();
        if cases.iter().any(holds) || !conditions.iter().all(holds) {
            return None;
        }
        let unmet = conditions.iter().map(|condition| -condition - 1);
        let options: Vec<TermId> =
            unmet.chain(cases.iter().cloned()).map(|form| build.non_negative(form)).collect();
        Some(build.or(options)).filter(|&formula| formula != TermId::TRUE)
    }
}
