//! Datatypes, arrays, sets and sequences, over any sorts and nested in each other.
//!
//! What is read out of a container (a field, an element, an item) is an application of a free function, and so
//! an ordinary unknown of its sort. Definitions push reads through the operators that build containers. The
//! containers of a candidate are then assembled from their reads, and an equation that these values break
//! gets a lemma. The three kinds share a folder because one walk assembles them all, and finds their cycles.

mod arrays;
mod assemble;
mod codebook;
mod datatypes;
mod decode;
mod join;
mod sequences;

use base::{Budget, MAX_CHAR, Stop};
use eval::Operand;
use infer::{Candidate, Claim, Clauses, Fault, Findings, Reason, Stage, Theory};
use normal::{Builder, Lemma, Phase, Range, Rewrite, Rewrites, Rule};
use term::{Op, Sort, TermId, Value};

use self::arrays::Anchors;
use self::codebook::Codebooks;
pub use self::decode::{Decoder, adopt_codes};

normal::rules! {
    // Datatypes.
    FieldOfConstructor TestConstructor ReadChoice EqualConstructors TestAsTag EqualFields DefineConstructor
    SomeConstructor NoCycle

    // Arrays and sets.
    SelectThrough DefineSelect EqualElements Extensionality

    // Sequences.
    LiteralItem EqualUnits KnownItem DefineUnit DefineItemCode ItemOfUpdate CodeIsInjective CodeOfLiteral
    FewCodes DefineUpdate DefineResult ItemOfResult OutsideResult JoinOfSplit JoinItems UnfoldJoin
}

/// Says that the builder has met a container. Without one, the theory does nothing.
#[derive(Default)]
struct InUse;

/// The sort of the solver's terms for the caller's `sort`.
fn coded(sort: Sort) -> Sort {
    if matches!(sort, Sort::Seq(_)) { Sort::String } else { sort }
}

fn is_container(sort: Sort) -> bool {
    matches!(sort, Sort::Datatype(_) | Sort::Array(_) | Sort::Seq(_))
}

pub struct Rewriter;

impl Rewrites for Rewriter {
    #[inline]
    fn rewrite(&self, build: &mut Builder, phase: Phase, op: Op, args: &[TermId]) -> Rewrite {
        match (phase, op, args) {
            (Phase::Lower, Op::Symbol(symbol), _) if !is_container(build.terms.symbol(symbol).sort) => None,
            (
                Phase::Lower,
                Op::Symbol(_)
                | Op::Construct(..)
                | Op::ConstArray(_)
                | Op::Unit(_)
                | Op::Item(_)
                | Op::Codes
                | Op::Join,
                _,
            ) => {
                build.cache::<InUse>();
                None
            }
            (Phase::BeforeCore, Op::Is(_) | Op::Field(..), &[data]) => {
                datatypes::rewrite_read(build, op, data)
            }
            (Phase::BeforeCore, Op::Select, &[array, index]) => arrays::rewrite_select(build, array, index),
            (Phase::BeforeCore, Op::Unit(sort), &[item]) => sequences::rewrite_unit(build, sort, item),
            (Phase::BeforeCore, Op::Item(sort), &[s, index]) => {
                sequences::rewrite_item(build, sort, s, index)
            }
            (Phase::BeforeCore, Op::Join, &[codes, separator]) => join::rewrite(build, codes, separator),
            (Phase::BeforeCore, Op::Eq, &[a, b]) => match (build.terms.op(a), build.terms.op(b)) {
                (Op::Unit(_), Op::Unit(_)) => {
                    Some((rules::EqualUnits, build.eq(build.terms.args(a)[0], build.terms.args(b)[0])))
                }
                (Op::Construct(..), _) | (_, Op::Construct(..)) => datatypes::rewrite_equation(build, a, b),
                _ => None,
            },
            (Phase::Unfold, Op::Is(constructor), &[data]) => datatypes::rewrite_read(build, op, data)
                .or_else(|| Some((rules::TestAsTag, datatypes::has_tag(build, data, constructor)))),
            (Phase::Unfold, Op::Eq, &[a, b]) if let Sort::Datatype(id) = build.terms.sort(a) => {
                datatypes::is_flat(id).then(|| (rules::EqualFields, datatypes::equal_fields(build, a, b)))
            }
            _ => None,
        }
    }

    fn range(&self, build: &mut Builder, atom: TermId, _: u32) -> Option<Range> {
        codebook::as_code(build, atom)
            .map(|(sort, _)| Range::new(0, Some((codebook::alphabet(sort) - 1).into())))
    }

    fn evaluate(&self, build: &mut Builder, op: Op, args: &[Operand]) -> Option<Value> {
        if op == Op::Join {
            return join::evaluate(build, args);
        }
        matches!(op, Op::Unit(_) | Op::Item(_) | Op::Codes).then(|| sequences::evaluate(build, op, args))?
    }
}

#[derive(Default)]
pub struct Containers {
    anchors: Anchors,
    /// An upper bound on the number of different items that the search can speak of.
    named_items: usize,
}

impl Theory for Containers {
    fn claim(&self, build: &Builder, term: TermId) -> Option<Claim> {
        match (build.terms.op(term), build.terms.args(term)) {
            (Op::Select, &[array, _]) if !arrays::is_unknown(build, array) => Some(Claim::Settled),
            (
                Op::Construct(..)
                | Op::ConstArray(_)
                | Op::Store
                | Op::Union
                | Op::Inter
                | Op::Minus
                | Op::Recast(_),
                _,
            ) => Some(Claim::Settled),
            (Op::Eq, &[side, _]) if matches!(build.terms.sort(side), Sort::Array(_)) => Some(Claim::Settled),
            // Its equations would be unfolded, and so make no branch relevant. Its reads go to the branches anyway.
            (Op::Ite, _) if matches!(build.terms.sort(term), Sort::Datatype(id) if datatypes::is_flat(id)) => {
                Some(Claim::Settled)
            }
            (Op::Unit(_) | Op::Codes | Op::Join, _) => Some(Claim::Settled),
            (Op::Read, &[s, _]) if matches!(build.terms.op(s), Op::Update | Op::Codes) => {
                Some(Claim::Settled)
            }
            (Op::Update, _) => Some(Claim::Evaluated),
            (Op::Item(_), _) => Some(Claim::Function),
            (Op::Field(..), &[data]) if build.terms.op(data) == Op::Ite => Some(Claim::Function),
            (Op::Witness(..), _) => codebook::as_code(build, term).map(|_| Claim::Function),
            _ => None,
        }
    }

    fn define(&mut self, build: &mut Builder, term: TermId, lemmas: &mut Vec<Lemma>) {
        match (build.terms.op(term), &build.args(term)[..]) {
            (Op::Select, &[array, index])
                if let Some(element) = arrays::read_through(build, array, index) =>
            {
                define_as(build, rules::DefineSelect, term, element, lemmas)
            }
            (op @ Op::Field(..), &[data])
                if let Some((rule, field)) = datatypes::rewrite_read(build, op, data) =>
            {
                define_as(build, rule, term, field, lemmas)
            }
            (Op::Construct(..), _) => lemmas.push(datatypes::define_constructor(build, term)),
            (Op::Unit(_) | Op::Item(_) | Op::Codes | Op::Read | Op::Witness(..), _) => {
                self.named_items += 1 + build
                    .cached::<Codebooks>()
                    .map_or(0, Codebooks::literals)
                    .saturating_sub(self.named_items);
                lemmas.extend(sequences::define(build, term));
            }
            _ => {}
        }
    }

    /// A refutation could count the codes if the search named nearly as many items as there are characters.
    fn has_clauses(&self) -> bool {
        self.named_items > MAX_CHAR as usize / 2
    }

    fn encode(&mut self, _: &mut Builder, _: &mut dyn Clauses, _: &Budget) -> Result<(), Stop> {
        Err(Stop::Effort)
    }

    fn check(
        &mut self,
        stage: Stage,
        build: &mut Builder,
        candidate: &Candidate,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        match stage {
            _ if build.cached::<InUse>().is_none() => Ok(()),
            Stage::Build if !findings.lacks_values => {
                assemble::values(build, candidate, &self.anchors, findings, budget)
            }
            Stage::Verify => {
                datatypes::verify(build, candidate, findings, budget)?;
                arrays::verify(build, candidate, &mut self.anchors, findings, budget)?;
                join::verify(build, candidate, findings, budget)?;
                sequences::verify(build, candidate, findings, budget)
            }
            _ => Ok(()),
        }
    }

    fn correct(
        &mut self,
        build: &mut Builder,
        _: &Candidate,
        faults: &mut Vec<Fault>,
        findings: &mut Findings,
        budget: &Budget,
    ) -> Result<(), Reason> {
        let mut defined = base::Set::default();
        Fault::take(
            faults,
            build,
            findings,
            |op| op == Op::Update,
            |build, fault, findings| {
                Ok(sequences::define_updates(build, fault.term, &mut defined, findings, budget)?)
            },
        )
    }
}

/// Defines a read that rewriting left because it lay too deep. A formula is a premise only where it is true, so
/// each of its truths gets a lemma.
fn define_as(build: &mut Builder, rule: Rule, read: TermId, body: TermId, lemmas: &mut Vec<Lemma>) {
    if build.terms.sort(read) == Sort::Bool {
        lemmas.extend(
            [true, false]
                .map(|holds| Lemma::new(rule, [build.signed(read, holds)], build.signed(body, holds))),
        );
    } else {
        lemmas.push(Lemma::axiom(rule, read, build.plain_equation(read, body)));
    }
}

/// The value of a term in a candidate whose containers are assembled.
fn value(build: &mut Builder, candidate: &Candidate, term: TermId, budget: &Budget) -> Result<Value, Reason> {
    match candidate.value(build, term, budget)? {
        Operand::Value(value) => Ok(value),
        Operand::Language(_) => Err(Reason::NoValue("a container holds a language".into())),
    }
}

/// A term for a value that is not deep, unless it holds an element of a declared sort.
fn literal(build: &mut Builder, value: &Value, depth: u32) -> Option<TermId> {
    let parts = value.parts().iter().map(|part| literal(build, part, depth.checked_sub(1)?));
    let parts: Vec<TermId> = parts.collect::<Option<_>>()?;
    Some(match value {
        Value::Data(data) => build.apply(Op::Construct(data.sort(), data.constructor()), &parts),
        Value::Array(array) => {
            let constant = build.apply(Op::ConstArray(array.sort()), &parts[..1]);
            parts[1..]
                .chunks_exact(2)
                .fold(constant, |array, entry| build.apply(Op::Store, &[array, entry[0], entry[1]]))
        }
        _ => build.literal(&Operand::Value(value.clone()))?,
    })
}

/// How deep a value may be for `literal`.
const LITERAL_DEPTH: u32 = 128;
