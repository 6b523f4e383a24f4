//! Arrays, and sets as arrays of Booleans.
//!
//! A read is pushed down to the unknown arrays, which consist of their reads and a default. An equation that
//! the candidate breaks is instantiated at the indices where its sides differ, and a broken disequation gets
//! an index at which they do. No lemma speaks of defaults, so none depends on the size of the index sort: the
//! default of an unknown array is its element at an *anchor*, an index that no store has.

use base::{Budget, Map, Set};
use eval::Operand;
use infer::{Candidate, Findings, Reason};
use normal::{Builder, Lemma, Rewrite, Role, listed};
use term::{Op, Sort, SortId, TermId, Value};

use super::{LITERAL_DEPTH, coded, literal, rules, value};

/// `(a, b)`: an index at which two arrays differ, if there is one.
static DIFFERENCE: Role = Role::new(|_, _, args, _| {
    let [Operand::Value(Value::Array(a)), Operand::Value(Value::Array(b))] = args else { return Ok(None) };
    let (sort, named) =
        (a.sort().index(), a.entries().iter().chain(b.entries()).map(|entry| entry[0].clone()));
    let others = (0..=named.clone().count() as u64).map_while(|index| listed(sort, index));
    Ok(named.chain(others).find(|index| a.get(index) != b.get(index)).or_else(|| listed(sort, 0)))
});

/// `(n)`: an anchor for the arrays of the sort in the number, where their indices have no literals.
static ANCHOR: Role = Role::new(|_, sort, args, _| {
    let index = args[0].as_int().and_then(base::Int::to_u32).unwrap_or_default();
    Ok(listed(SortId::from_bits(sort).index(), index.into()))
});

/// The indices at which equations were instantiated for the sake of defaults, by their sort.
#[derive(Default)]
pub struct Anchors(Map<Sort, Vec<TermId>>);

impl Anchors {
    pub fn of(&self, index: Sort) -> &[TermId] {
        self.0.get(&index).map_or(&[], Vec::as_slice)
    }
}

/// Whether no operator says what the elements of `array` are.
pub fn is_unknown(build: &Builder, array: TermId) -> bool {
    !matches!(
        build.terms.op(array),
        Op::ConstArray(_) | Op::Store | Op::Union | Op::Inter | Op::Minus | Op::Recast(_) | Op::Ite
    )
}

/// The sort that the caller would give an index that a witness stands for.
pub fn witness_sort(build: &Builder, term: TermId) -> Option<Sort> {
    build
        .as_witness(term, &DIFFERENCE)
        .or_else(|| build.as_witness(term, &ANCHOR))
        .map(|sort| SortId::from_bits(sort).index())
}

fn sort_of(build: &Builder, array: TermId) -> SortId {
    build.terms.sort(array).id().expect("the term is an array")
}

/// `select(array, index)`, in terms of reads of the arrays that `array` is made of.
pub fn read_through(build: &mut Builder, array: TermId, index: TermId) -> Option<TermId> {
    let (op, args) = (build.terms.op(array), build.args(array));
    let mut read = |inner| build.descend(Op::Select, &[inner, index]);
    Some(match (op, &args[..]) {
        (Op::ConstArray(_), &[element]) => element,
        (Op::Recast(_), &[inner]) => read(inner),
        (Op::Union | Op::Inter | Op::Minus, &[a, b]) => {
            let (a, b) = (read(a), read(b));
            let b = build.signed(b, op != Op::Minus);
            if op == Op::Union { build.or([a, b]) } else { build.and([a, b]) }
        }
        (Op::Ite, &[condition, then, otherwise]) => {
            let (then, otherwise) = (read(then), read(otherwise));
            build.ite(condition, then, otherwise)
        }
        (Op::Store, &[inner, at, element]) => {
            let (before, here) = (read(inner), build.eq(at, index));
            build.ite(here, element, before)
        }
        _ => return None,
    })
}

/// Passes the stores whose index is known to be another. What is left of a long nest is done by the definition.
pub fn rewrite_select(build: &mut Builder, array: TermId, index: TermId) -> Rewrite {
    let mut inner = array;
    while let Some([below, at, element]) = build.matches(inner, Op::Store) {
        match build.eq(at, index) {
            TermId::TRUE => return Some((rules::SelectThrough, element)),
            TermId::FALSE => inner = below,
            _ => break,
        }
    }
    let result = read_through(build, inner, index);
    result
        .or_else(|| (inner != array).then(|| build.terms.app(Op::Select, &[inner, index])))
        .map(|result| (rules::SelectThrough, result))
}

/// The indices that a candidate stores at or reads, by their sort, each with its value and whether it is a store's.
type Indices = Map<Sort, Vec<(TermId, Value, bool)>>;

fn indices(build: &mut Builder, candidate: &Candidate, budget: &Budget) -> Result<Indices, Reason> {
    let (mut indices, mut seen) = (Indices::default(), Set::default());
    for &term in candidate.facts.terms.iter().chain(&candidate.facts.applications) {
        if let (op @ (Op::Store | Op::Select), &[array, index, ..]) =
            (build.terms.op(term), build.terms.args(term))
            && seen.insert((index, op, sort_of(build, array).index()))
        {
            let entry = (index, value(build, candidate, index, budget)?, op == Op::Store);
            indices.entry(sort_of(build, array).index()).or_default().push(entry);
        }
    }
    Ok(indices)
}

/// Adds lemmas for the equations and disequations that the candidate's arrays break.
pub fn verify(
    build: &mut Builder,
    candidate: &Candidate,
    anchors: &mut Anchors,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Reason> {
    let (mut known, mut unanchored) = (None, Vec::new());
    for &(atom, holds) in &candidate.facts.container_equations {
        let sides = [0, 1].map(|side| build.terms.args(atom)[side]);
        let Sort::Array(id) = build.terms.sort(sides[0]) else { continue };
        let values = (value(build, candidate, sides[0], budget)?, value(build, candidate, sides[1], budget)?);
        let (Value::Array(a), Value::Array(b)) = &values else { continue };
        if holds == (values.0 == values.1) {
            continue;
        }
        findings.gap.get_or_insert(Reason::NoProgressOn(Op::Eq));
        if !holds {
            let index = build.witness(&DIFFERENCE, id.to_bits(), &sides, coded(id.index()));
            let same = agree(build, atom, index);
            findings.add(Lemma::new(rules::Extensionality, [build.not(atom)], build.not(same)));
            continue;
        }
        let indices = match &mut known {
            Some(indices) => indices,
            None => known.insert(indices(build, candidate, budget)?),
        };
        let named = indices.entry(id.index()).or_default();
        budget.charge(4 * named.len())?;
        let mut differences = named.iter().filter(|index| a.get(&index.1) != b.get(&index.1)).peekable();
        if differences.peek().is_none()
            && !unanchored.iter().any(|other: &SortId| other.index() == id.index())
        {
            unanchored.push(id);
        }
        for index in differences {
            budget.charge(32 + build.take_ticks())?;
            findings.add(Lemma::new(rules::EqualElements, [atom], agree(build, atom, index.0)));
        }
    }
    for id in unanchored {
        let named = known.iter().flat_map(|indices| &indices[&id.index()]);
        let stored: Vec<&Value> = named.filter(|index| index.2).map(|index| &index.1).collect();
        let count = anchors.of(id.index()).len();
        let Some(anchor) = anchor(build, candidate, anchors, id, &stored, budget)? else {
            findings.gap =
                Some(Reason::Incomplete("arrays that are only equal if a declared sort has few elements"));
            continue;
        };
        findings.rebuilds |= anchors.of(id.index()).len() > count;
        for &(atom, _) in candidate.facts.container_equations.iter().filter(|equation| equation.1) {
            if matches!(build.terms.sort(build.terms.args(atom)[0]), Sort::Array(other) if other.index() == id.index())
            {
                budget.charge(32 + build.take_ticks())?;
                findings.add(Lemma::new(rules::EqualElements, [atom], agree(build, atom, anchor)));
            }
        }
    }
    Ok(())
}

/// The sides of `equation` have one element at `index`.
fn agree(build: &mut Builder, equation: TermId, index: TermId) -> TermId {
    let [a, b] = [0, 1].map(|side| build.descend(Op::Select, &[build.terms.args(equation)[side], index]));
    build.eq(a, b)
}

/// The first anchor whose value is none of the `stored` ones, which is new if need be. Each literal takes a
/// store to cover, so there are never many more anchors than stores.
fn anchor(
    build: &mut Builder,
    candidate: &Candidate,
    anchors: &mut Anchors,
    id: SortId,
    stored: &[&Value],
    budget: &Budget,
) -> Result<Option<TermId>, Reason> {
    let (known, covered) = (anchors.0.entry(id.index()).or_default(), Set::from_iter(stored.iter().copied()));
    for &anchor in known.iter() {
        if !covered.contains(&value(build, candidate, anchor, budget)?) {
            return Ok(Some(anchor));
        }
    }
    let free = (0..).map_while(|index| listed(id.index(), index)).find(|index| !covered.contains(index));
    let anchor = match free.and_then(|free| literal(build, &free, LITERAL_DEPTH)) {
        Some(literal) => literal,
        None if known.len() > stored.len() => return Ok(None),
        None => {
            let number = build.terms.int(known.len());
            build.witness(&ANCHOR, id.to_bits(), &[number], coded(id.index()))
        }
    };
    Ok(Some(*known.push_mut(anchor)))
}
