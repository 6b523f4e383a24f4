//! Declaring datatypes, and applying their constructors, testers and selectors.
//!
//! A constructor and a field are given by index, and an index that the datatype lacks is a misuse.

use term::{Constructor, Datatype, MOST_REACHED_SORTS, Op, Shape, Sort, SortId, TermId, Terms};

use super::sorts::{self, NO_LANGUAGES};
use super::{Built, Misuse, check_count, check_room, coerce, step, wrong_sort};
use crate::error::quoted;
use crate::pace::Pace;

/// Declares datatypes that may refer to each other by `Shape::Sibling`, and to their parameters by
/// `Shape::Parameter`. Each sort is applied to its own parameters, which `Sort::substitute` replaces. The
/// message of a misuse is a whole sentence, and its argument is the datatype at fault.
pub fn declare_datatypes(datatypes: Vec<Datatype>) -> Result<Vec<Sort>, Misuse> {
    declare_datatypes_within(datatypes, &Pace::unlimited())
}

pub(crate) fn declare_datatypes_within(
    datatypes: Vec<Datatype>,
    pace: &Pace<'_>,
) -> Result<Vec<Sort>, Misuse> {
    if datatypes.len() > MOST_REACHED_SORTS {
        return Err(Misuse::at(
            0,
            format!("at most {MOST_REACHED_SORTS} datatypes may be declared together"),
        ));
    }
    let mut names = base::Set::default();
    for (index, datatype) in datatypes.iter().enumerate() {
        let checked = match names.insert(&datatype.name) {
            true => check_definition(datatype, &datatypes),
            false => Err(format!("the sort {} is already declared", quoted(datatype.name.as_bytes()))),
        };
        checked.map_err(|why| Misuse::at(index, why))?;
    }
    let group = Datatype::group(datatypes);
    let declare = |(index, datatype): (usize, &Datatype)| {
        pace.charge(group.len())?;
        let sort = Sort::datatype(group, index, &parameters(datatype.parameters));
        sorts::check_sort(sort).map(|()| sort).map_err(|why| Misuse::at(index, why))
    };
    group.iter().enumerate().map(declare).collect()
}

pub(crate) fn parameters(count: u32) -> Vec<Sort> {
    (0..count).map(|index| Sort::of(Shape::Parameter(index))).collect()
}

fn check_definition(datatype: &Datatype, group: &[Datatype]) -> Result<(), String> {
    let name = || quoted(datatype.name.as_bytes());
    if datatype.constructors.is_empty() {
        return Err(format!("the datatype {} needs a constructor", name()));
    }
    let (mut constructors, mut selectors) = (base::Set::default(), base::Set::default());
    let twice =
        |role, own: &str| format!("the datatype {} has two {role} {}", name(), quoted(own.as_bytes()));
    for constructor in &datatype.constructors {
        if !constructors.insert(&constructor.name) {
            return Err(twice("constructors", &constructor.name));
        }
        for field in &constructor.fields {
            if !selectors.insert(&field.name) {
                return Err(twice("selectors", &field.name));
            } else if field.sort == Sort::RegLan {
                return Err(NO_LANGUAGES.into());
            }
            sorts::check_text(field.sort)?;
            check_references(field.sort, datatype, group, false)
                .map_err(|why| format!("the datatype {} {why}", name()))?;
        }
    }
    Ok(())
}

/// No set holds all the functions from itself to another, so a datatype cannot index an array in itself.
fn check_references(
    sort: Sort,
    owner: &Datatype,
    group: &[Datatype],
    is_index: bool,
) -> Result<(), &'static str> {
    let Some(shape) = sort.id().map(SortId::shape) else { return Ok(()) };
    match shape {
        Shape::Parameter(index) if *index >= owner.parameters => {
            Err("uses a parameter that it does not have")
        }
        Shape::Sibling(..) if is_index => Err("is ill-founded: it is recursive in the index of an array"),
        Shape::Sibling(index, args)
            if group.get(*index as usize).is_none_or(|other| other.parameters as usize != args.len()) =>
        {
            Err("refers to a datatype that is not declared with it")
        }
        _ => shape.args().into_iter().enumerate().try_for_each(|(at, arg)| {
            check_references(arg, owner, group, is_index || at == 0 && matches!(shape, Shape::Array(..)))
        }),
    }
}

fn constructor_at(sort: Sort, index: u32) -> Result<(SortId, &'static Constructor), Misuse> {
    let found = sort.id().and_then(|id| Some((id, id.constructors().get(index as usize)?)));
    found.ok_or_else(|| Misuse::new(format!("is not a constructor of {sort}")))
}

/// Applies a constructor of `sort`, which has passed `check_sort`.
pub fn construct(terms: &mut Terms, sort: Sort, constructor: u32, args: &[TermId]) -> Built {
    construct_within(terms, sort, constructor, args, &Pace::unlimited())
}

pub(crate) fn construct_within(
    terms: &mut Terms,
    sort: Sort,
    constructor: u32,
    args: &[TermId],
    pace: &Pace<'_>,
) -> Built {
    let (id, Constructor { fields, .. }) = constructor_at(sort, constructor)?;
    let args = coerce::arguments(terms, fields.len(), |_, index| fields[index].sort, args, pace)?;
    Ok(terms.app(Op::Construct(id, constructor), &args))
}

/// The instance of `generic` at which a constructor may take `args`, unless they leave a parameter open.
pub(crate) fn infer_instance(
    terms: &Terms,
    generic: Sort,
    constructor: u32,
    args: &[TermId],
) -> Result<Option<Sort>, Misuse> {
    let (id, Constructor { fields, .. }) = constructor_at(generic, constructor)?;
    let mut found = vec![None; id.shape().args().len()];
    if found.is_empty() {
        return Ok(Some(generic));
    }
    check_count(args.len(), (fields.len() as u32, fields.len() as u32), &["argument", "arguments"])?;
    fields
        .iter()
        .zip(args)
        .for_each(|(field, &arg)| bind_parameters(field.sort, terms.sort(arg), &mut found));
    let instance = found.into_iter().collect::<Option<Vec<Sort>>>().map(|args| generic.substitute(&args));
    instance.map(|sort| sorts::made(sort).map(|_| sort)).transpose()
}

/// The first sort in the place of a parameter counts. The arguments are checked against the instance later.
fn bind_parameters(pattern: Sort, actual: Sort, found: &mut [Option<Sort>]) {
    match (pattern.id().map(SortId::shape), actual.id()) {
        (Some(&Shape::Parameter(index)), _) => _ = found[index as usize].get_or_insert(actual),
        (Some(shape), Some(actual)) => {
            for (pattern, actual) in shape.args().into_iter().zip(actual.shape().args()) {
                bind_parameters(pattern, actual, found);
            }
        }
        _ => {}
    }
}

fn constructor_of(terms: &Terms, data: TermId, index: u32) -> Result<&'static Constructor, Misuse> {
    check_room(terms)?;
    match terms.sort(data) {
        sort @ Sort::Datatype(_) => Ok(constructor_at(sort, index)?.1),
        other => Err(wrong_sort(0, "a datatype", other)),
    }
}

/// Whether `data` was made by this constructor.
pub fn test(terms: &mut Terms, constructor: u32, data: TermId) -> Built {
    constructor_of(terms, data, constructor)?;
    Ok(terms.app(Op::Is(constructor), &[data]))
}

/// Applies a selector.
pub fn field(terms: &mut Terms, constructor: u32, field: u32, data: TermId) -> Built {
    if field as usize >= constructor_of(terms, data, constructor)?.fields.len() {
        return Err(Misuse::new(format!("is not a selector of {}", terms.sort(data))));
    }
    Ok(terms.app(Op::Field(constructor, field), &[data]))
}

/// The first argument with the second in one field. A value of another constructor stays as it is.
pub(crate) fn update(
    terms: &mut Terms,
    constructor: u32,
    field: u32,
    args: &[TermId],
    pace: &Pace<'_>,
) -> Built {
    let (data, sort) = (args[0], terms.sort(args[0]));
    let (id, Constructor { fields, .. }) = constructor_at(sort, constructor)?;
    let new = coerce::argument(terms, args, 1, fields[field as usize].sort, pace)?;
    let content = |at: u32| {
        step(terms, pace)
            .map(|()| if at == field { new } else { terms.app(Op::Field(constructor, at), &[data]) })
    };
    let contents: Vec<TermId> = (0..fields.len() as u32).map(content).collect::<Result<_, _>>()?;
    let updated = terms.app(Op::Construct(id, constructor), &contents);
    if id.constructors().len() == 1 {
        return Ok(updated);
    }
    let applies = terms.app(Op::Is(constructor), &[data]);
    Ok(terms.app(Op::Ite, &[applies, updated, data]))
}

/// `match`, whose arguments are the subject and the result of each case. A pattern is a constructor, or
/// `None` if it takes anything. The first case that fits counts.
pub(crate) fn cases(terms: &mut Terms, patterns: &[Option<u32>], args: &[TermId], pace: &Pace<'_>) -> Built {
    let constructors = terms.sort(args[0]).id().map_or(&[][..], SortId::constructors);
    let sort = coerce::common_sort(args[1..].iter().map(|&arg| terms.sort(arg)));
    let (mut covered, mut is_total, mut reached) = (base::Set::default(), false, Vec::new());
    for (index, &pattern) in (1..).zip(patterns) {
        let result = coerce::coerce(terms, args[index], sort, pace)?.ok_or_else(|| {
            Misuse::at(index, format!("needs {sort} in every case, not {}", terms.sort(args[index])))
        })?;
        if !is_total && pattern.is_none_or(|constructor| covered.insert(constructor)) {
            is_total = pattern.is_none() || covered.len() == constructors.len();
            reached.push((pattern, result));
        }
    }
    let Some((_, mut rest)) = reached.pop().filter(|_| is_total) else {
        let missing = (0..).zip(constructors).find(|(index, _)| !covered.contains(index));
        let name = missing.map_or("", |(_, constructor)| &constructor.name);
        return Err(Misuse::new(format!("has no case for {}", quoted(name.as_bytes()))));
    };
    for (constructor, result) in reached.into_iter().rev().filter_map(|case| Some((case.0?, case.1))) {
        step(terms, pace)?;
        let fits = terms.app(Op::Is(constructor), &args[..1]);
        rest = terms.app(Op::Ite, &[fits, result, rest]);
    }
    Ok(rest)
}
