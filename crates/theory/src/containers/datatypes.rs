//! Datatypes.
//!
//! A value's constructor is its *tag*, a free function into an enumeration, and its fields are free functions
//! too. So congruence closure gives injectivity, and tells constructors apart as it does literals. An equation
//! between small values without recursion never reaches the closure: it is unfolded to its fields.

use base::{Budget, Map};
use eval::Operand;
use infer::{Candidate, Findings, Reason};
use normal::{Builder, Lemma, Rewrite, Role};
use term::{Constructor, Data, Datatype, Op, Sort, SortId, TermId, Value};

use super::{rules, value};

/// An equation is unfolded if that comes to no more equations between fields than this, however they nest.
const MAX_FLAT_FIELDS: usize = 256;

/// `(x)`: the constructor of `x`.
static TAG: Role = Role::function(|build, _, args, _| {
    let [Operand::Value(Value::Data(data))] = args else { return Ok(None) };
    Ok(Some(Data::new(tag_sort(build, data.sort()), data.constructor(), Vec::new()).into()))
});

#[derive(Default)]
struct TagSorts(Map<SortId, SortId>);

pub fn is_enumeration(id: SortId) -> bool {
    id.constructors().iter().all(|constructor| constructor.fields.is_empty())
}

/// An enumeration with as many constructors as `id` has. It is its own.
fn tag_sort(build: &mut Builder, id: SortId) -> SortId {
    *build.cache::<TagSorts>().0.entry(id).or_insert_with(|| {
        let bare = |constructor: &Constructor| Constructor {
            name: format!("@{}", constructor.name).into(),
            fields: [].into(),
        };
        let tags = || Datatype {
            name: "@Tag".into(),
            parameters: 0,
            constructors: id.constructors().iter().map(bare).collect(),
        };
        if is_enumeration(id) {
            id
        } else {
            Sort::datatype(Datatype::group(vec![tags()]), 0, &[]).id().unwrap_or(id)
        }
    })
}

fn sort_of(build: &Builder, data: TermId) -> SortId {
    build.terms.sort(data).id().expect("the term is of a datatype")
}

/// The argument of `term`, if that is a tag.
pub fn as_tag(build: &Builder, term: TermId) -> Option<TermId> {
    build.as_witness(term, &TAG).map(|_| build.terms.args(term)[0])
}

fn tag(build: &mut Builder, data: TermId) -> TermId {
    let id = sort_of(build, data);
    let tags = tag_sort(build, id);
    if tags == id { data } else { build.witness(&TAG, 0, &[data], Sort::Datatype(tags)) }
}

/// `data` has this constructor, as an equation of congruence closure. Of two constructors only the first is named.
pub fn has_tag(build: &mut Builder, data: TermId, constructor: u32) -> TermId {
    match sort_of(build, data).constructors().len() {
        1 => TermId::TRUE,
        2 if constructor == 1 => {
            let first = has_tag(build, data, 0);
            build.not(first)
        }
        _ => tag_equation(build, data, constructor),
    }
}

fn tag_equation(build: &mut Builder, data: TermId, constructor: u32) -> TermId {
    let tag = tag(build, data);
    let named = build.terms.app(Op::Construct(sort_of(build, tag), constructor), &[]);
    build.plain_equation(tag, named)
}

/// Whether equations of this sort are unfolded: it has fields, no recursion, and not too many fields in all.
pub fn is_flat(id: SortId) -> bool {
    let (mut pending, mut count) = (vec![id], 0);
    while let Some(id) = pending.pop().filter(|_| count <= MAX_FLAT_FIELDS) {
        for field in id.constructors().iter().flat_map(|constructor| &constructor.fields) {
            count += 1;
            pending.extend(field.sort.id().filter(|_| matches!(field.sort, Sort::Datatype(_))));
        }
    }
    (1..=MAX_FLAT_FIELDS).contains(&count)
}

/// A test or a field of a constructor is known, and that of an `ite` is an `ite` of those of its branches.
pub fn rewrite_read(build: &mut Builder, op: Op, data: TermId) -> Rewrite {
    Some(match (op, build.terms.op(data), &build.args(data)[..]) {
        (Op::Is(wanted), Op::Construct(_, own), _) => {
            (rules::TestConstructor, TermId::of_bool(wanted == own))
        }
        (Op::Is(_), ..) if sort_of(build, data).constructors().len() == 1 => {
            (rules::TestConstructor, TermId::TRUE)
        }
        (Op::Is(1), ..) if sort_of(build, data).constructors().len() == 2 => {
            let first = build.apply(Op::Is(0), &[data]);
            (rules::TestConstructor, build.not(first))
        }
        (Op::Field(wanted, field), Op::Construct(_, own), fields) if wanted == own => {
            (rules::FieldOfConstructor, fields[field as usize])
        }
        (_, Op::Ite, &[condition, then, otherwise]) => {
            let [then, otherwise] = [then, otherwise].map(|branch| build.descend(op, &[branch]));
            (rules::ReadChoice, build.ite(condition, then, otherwise))
        }
        _ => return None,
    })
}

/// One side is a constructor. `C(a) = C(b)` is `a = b`, and `C(a) = D(b)` is false. An equation with a constant
/// is left for preprocessing to solve, unless the constructor has no fields.
pub fn rewrite_equation(build: &mut Builder, a: TermId, b: TermId) -> Rewrite {
    let (made, other) = if matches!(build.terms.op(a), Op::Construct(..)) { (a, b) } else { (b, a) };
    let Op::Construct(_, constructor) = build.terms.op(made) else { return None };
    let result = match (build.terms.op(other), &build.args(other)[..]) {
        (Op::Construct(_, own), _) if own != constructor => TermId::FALSE,
        (Op::Construct(..), fields) => {
            let same: Vec<TermId> =
                build.args(made).iter().zip(fields).map(|(&a, &b)| build.descend(Op::Eq, &[a, b])).collect();
            build.and(same)
        }
        (Op::Ite, &[condition, then, otherwise]) => {
            let [then, otherwise] = [then, otherwise].map(|branch| build.descend(Op::Eq, &[made, branch]));
            build.ite(condition, then, otherwise)
        }
        _ if build.terms.args(made).is_empty() => build.apply(Op::Is(constructor), &[other]),
        _ => return None,
    };
    Some((rules::EqualConstructors, result))
}

/// Two values are equal if they have one constructor, and its fields are equal.
pub fn equal_fields(build: &mut Builder, a: TermId, b: TermId) -> TermId {
    let mut cases = Vec::new();
    for (constructor, Constructor { fields, .. }) in (0..).zip(sort_of(build, a).constructors()) {
        let mut parts = [a, b].map(|side| build.apply(Op::Is(constructor), &[side])).to_vec();
        for field in
            (0..fields.len() as u32).filter(|_| !parts[..2].contains(&TermId::FALSE)).collect::<Vec<_>>()
        {
            let [left, right] = [a, b].map(|side| build.apply(Op::Field(constructor, field), &[side]));
            parts.push(build.eq(left, right));
        }
        cases.push(build.and(parts));
    }
    build.or(cases)
}

/// A constructor's application has its tag, and its arguments as its fields.
pub fn define_constructor(build: &mut Builder, term: TermId) -> Lemma {
    let Op::Construct(_, constructor) = build.terms.op(term) else {
        unreachable!("the term applies a constructor")
    };
    let mut parts = vec![has_tag(build, term, constructor)];
    for (field, arg) in (0..).zip(build.args(term)) {
        let read = build.terms.app(Op::Field(constructor, field), &[term]);
        parts.push(build.plain_equation(read, arg));
    }
    Lemma::axiom(rules::DefineConstructor, term, build.and(parts))
}

/// Corrects each false equation between equal values, which only an unknown constructor or field leaves.
pub fn verify(
    build: &mut Builder,
    candidate: &Candidate,
    findings: &mut Findings,
    budget: &Budget,
) -> Result<(), Reason> {
    for &(atom, holds) in &candidate.facts.container_equations {
        let [a, b] = [0, 1].map(|side| build.terms.args(atom)[side]);
        let Sort::Datatype(id) = build.terms.sort(a) else { continue };
        if holds || value(build, candidate, a, budget)? != value(build, candidate, b, budget)? {
            continue;
        } else if is_enumeration(id) {
            for side in [a, b]
                .into_iter()
                .filter(|&side| !matches!(build.terms.op(side), Op::Construct(..)))
                .collect::<Vec<_>>()
            {
                budget.charge(16 * id.constructors().len())?;
                let cases: Vec<TermId> =
                    (0..id.constructors().len() as u32).map(|each| tag_equation(build, side, each)).collect();
                findings.add(Lemma::new(rules::SomeConstructor, [build.not(atom)], build.or(cases)));
            }
        } else {
            let same = equal_fields(build, a, b);
            findings.add(Lemma::new(rules::EqualFields, [build.not(atom)], build.not(same)));
        }
        findings.gap.get_or_insert(Reason::NoProgressOn(Op::Eq));
    }
    Ok(())
}
