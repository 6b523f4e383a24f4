//! The declarations that a script needs, under names that read back.
//!
//! Terms print the names that their sorts were defined with, and the API lets any two things share a name. So
//! a script is written over a copy of each sort, in which a name that is taken or cannot be written is
//! replaced.

use std::fmt::{self, Write};

use base::{Map, Set};
use term::{Constructor, Datatype, Field, Op, Shape, Sort, SortId, display_name};

use super::sort::rewrite;

const BUILT_IN_SORTS: [&str; 9] =
    ["Array", "BitVec", "Bool", "Int", "Real", "RegLan", "Seq", "Set", "String"];

/// The names that are taken in one namespace.
pub(super) struct Names(Set<String>);

impl Names {
    pub fn new<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self(taken.into_iter().map(String::from).collect())
    }

    /// Takes `wanted`, or a name like it.
    pub fn take(&mut self, wanted: &str) -> Box<str> {
        let mut name = wanted.replace(|c: char| c == '|' || c == '\\' || c.is_control(), "!");
        // The standard keeps names with a leading dot for solvers.
        if name.starts_with('.') {
            name.insert(0, '!');
        }
        while !self.0.insert(name.clone()) {
            name.push('!');
        }
        name.into()
    }
}

type Group = &'static [Datatype];

/// The copy of each sort. By default a sort is its own.
#[derive(Default)]
pub(super) struct Renaming {
    /// By name and number of arguments.
    declared: Map<(Box<str>, usize), Box<str>>,
    /// By address.
    groups: Map<usize, Group>,
}

enum Step {
    Visit(Sort),
    /// All that the fields of this group mention is declared.
    Declare(Group),
}

impl Renaming {
    /// Writes a declaration for everything that `sorts` mention, each before its first use. Constructors and
    /// selectors take their names from `symbols`.
    pub fn declare(out: &mut impl Write, sorts: &[Sort], symbols: &mut Names) -> Result<Self, fmt::Error> {
        let (mut renaming, mut names, mut seen) =
            (Self::default(), Names::new(BUILT_IN_SORTS), Set::default());
        let mut steps = Vec::from_iter(sorts.iter().rev().map(|&sort| Step::Visit(sort)));
        while let Some(step) = steps.pop() {
            let shape = match step {
                Step::Visit(sort) => sort.id().filter(|&id| seen.insert(id)).map(SortId::shape),
                Step::Declare(group) => {
                    let copy = renaming.copy(group, &mut names, symbols);
                    renaming.groups.insert(group.as_ptr().addr(), copy);
                    write_group(out, copy, &names)?;
                    None
                }
            };
            // The arguments wait for the group, as they may be defined with it. No group's fields lead back
            // to it.
            steps.extend(shape.map(Shape::args).into_iter().flatten().rev().map(Step::Visit));
            match shape {
                Some(Shape::Declared(name, args))
                    if !renaming.declared.contains_key(&(name.clone(), args.len())) =>
                {
                    let written = names.take(name);
                    writeln!(out, "(declare-sort {} {})", display_name(&written), args.len())?;
                    renaming.declared.insert((name.clone(), args.len()), written);
                }
                Some(&Shape::Datatype(group, ..))
                    if !renaming.groups.contains_key(&group.as_ptr().addr()) =>
                {
                    let fields =
                        group.iter().flat_map(|each| &each.constructors).flat_map(|each| &each.fields);
                    steps.push(Step::Declare(group));
                    steps.extend(fields.rev().map(|field| Step::Visit(field.sort)));
                }
                _ => {}
            }
        }
        Ok(renaming)
    }

    fn copy(&self, group: Group, sorts: &mut Names, symbols: &mut Names) -> Group {
        let mut constructor = |old: &Constructor| {
            let name = symbols.take(&old.name);
            let field = |old: &Field| Field { name: symbols.take(&old.name), sort: self.sort(old.sort) };
            Constructor { name, fields: old.fields.iter().map(field).collect() }
        };
        let datatype = |old: &Datatype| Datatype {
            name: sorts.take(&old.name),
            parameters: old.parameters,
            constructors: old.constructors.iter().map(&mut constructor).collect(),
        };
        Datatype::group(group.iter().map(datatype).collect())
    }

    fn is_identity(&self) -> bool {
        self.declared.is_empty() && self.groups.is_empty()
    }

    pub fn sort(&self, sort: Sort) -> Sort {
        if self.is_identity() {
            return sort;
        }
        rewrite(sort, &|shape| match shape {
            Shape::Declared(name, args) => Shape::Declared(self.declared[&(name, args.len())].clone(), args),
            Shape::Datatype(group, at, args) => {
                Shape::Datatype(self.groups[&group.as_ptr().addr()], at, args)
            }
            other => other,
        })
    }

    pub fn op(&self, mut op: Op) -> Op {
        if let Op::SeqEmpty(id) | Op::Construct(id, _) | Op::ConstArray(id) | Op::Recast(id) = &mut op {
            *id = self.sort(id.sort()).id().unwrap_or(*id);
        }
        op
    }
}

fn write_group(out: &mut impl Write, group: Group, sorts: &Names) -> fmt::Result {
    let parameter = |at: u32| {
        let mut name = format!("T{at}");
        while sorts.0.contains(&name) {
            name.push('!');
        }
        name
    };
    let named = |shape| match shape {
        Shape::Parameter(at) => Shape::Declared(parameter(at).into(), [].into()),
        Shape::Sibling(at, args) => Shape::Declared(group[at as usize].name.clone(), args),
        other => other,
    };
    let constructor = |each: &Constructor| {
        let field =
            |field: &Field| format!(" ({} {})", display_name(&field.name), rewrite(field.sort, &named));
        format!("({}{})", display_name(&each.name), String::from_iter(each.fields.iter().map(field)))
    };
    let body = |each: &Datatype| {
        let constructors = spaced(each.constructors.iter().map(constructor));
        match each.parameters {
            0 => format!("({constructors})"),
            count => format!("(par ({}) ({constructors}))", spaced((0..count).map(parameter))),
        }
    };
    let heads =
        spaced(group.iter().map(|each| format!("({} {})", display_name(&each.name), each.parameters)));
    writeln!(out, "(declare-datatypes ({heads}) ({}))", spaced(group.iter().map(body)))
}

pub(super) fn spaced(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(" ")
}
