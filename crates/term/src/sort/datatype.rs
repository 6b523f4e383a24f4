//! Definitions of datatypes, and their constructors at given arguments.

use std::fmt::{self, Display};
use std::sync::PoisonError;

use super::{INTERNER, Shape, Sort, SortId};
use crate::display_name;

/// A datatype as it was declared. The sorts of its fields may hold parameters and siblings.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Datatype {
    pub name: Box<str>,
    pub parameters: u32,
    pub constructors: Box<[Constructor]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constructor {
    pub name: Box<str>,
    pub fields: Box<[Field]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// The name of its selector.
    pub name: Box<str>,
    pub sort: Sort,
}

impl Datatype {
    /// Interns datatypes that are declared together. `Sort::check` says whether an instance is usable.
    pub fn group(datatypes: Vec<Self>) -> &'static [Self] {
        let groups = &mut INTERNER.write().unwrap_or_else(PoisonError::into_inner).groups;
        groups.get(&datatypes[..]).copied().unwrap_or_else(|| {
            let group: &'static [Self] = datatypes.leak();
            groups.insert(group);
            group
        })
    }
}

impl Sort {
    /// The datatype at `index` of `group`, with one of `args` for each parameter.
    pub fn datatype(group: &'static [Datatype], index: usize, args: &[Self]) -> Self {
        Self::of(Shape::Datatype(group, index as u32, args.into()))
    }
}

impl SortId {
    /// The constructors of a datatype, with the sorts that their fields have in this instance.
    pub fn constructors(self) -> &'static [Constructor] {
        let Shape::Datatype(group, index, args) = self.shape() else { return &[] };
        let field = |field: &Field| Field {
            name: field.name.clone(),
            sort: field.sort.instantiate(args, Some(group)),
        };
        let constructor = |declared: &Constructor| Constructor {
            name: declared.name.clone(),
            fields: declared.fields.iter().map(field).collect(),
        };
        self.entry()
            .constructors
            .get_or_init(|| group[*index as usize].constructors.iter().map(constructor).collect())
    }

    /// A constructor as the head of a term. As in cvc5, that of a parametric datatype states its sort.
    pub fn display_constructor(self, constructor: u32) -> impl Display {
        let name = &self.constructors()[constructor as usize].name;
        fmt::from_fn(move |f| match self.shape().args().is_empty() {
            true => display_name(name).fmt(f),
            false => write!(f, "(as {} {})", display_name(name), self.sort()),
        })
    }
}
