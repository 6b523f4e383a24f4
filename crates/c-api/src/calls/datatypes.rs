//! Datatypes. Until one is defined, the declared sort of its name refers to it.

use std::sync::Arc;

use ropewalk::{Constructor, Datatype, Sort};

use crate::ast::Ast;
use crate::context::{Context, Object, lock};
use crate::error::{Result, expected, nth};
use crate::ffi::{Handle, Optional, Out};
use crate::op::{Decl, Op};
use crate::sort::{self, View, view};
use crate::symbol::Symbol;

/// A constructor as the caller describes it.
pub struct Draft {
    name: Symbol,
    /// Each with its sort, or with the place of a datatype in the group.
    fields: Vec<(Symbol, std::result::Result<Sort, u32>)>,
    made: Option<Constructor>,
}

type Drafts = Vec<Object<Draft>>;

fn draft(
    name: Symbol,
    fields: impl IntoIterator<Item = (Symbol, std::result::Result<Sort, u32>)>,
) -> Object<Draft> {
    Draft { name, fields: fields.into_iter().collect(), made: None }.into()
}

/// The caller deletes these itself.
fn held(c: &Context, object: impl Handle) -> Result<usize> {
    let handle = object.publish(c);
    c.hold(handle).map(|()| handle)
}

impl Context {
    fn instance(&self, name: &Symbol, args: &[Sort]) -> Result<Sort> {
        let group = lock(&self.datatypes).get(name.name()).cloned();
        let defined = group.and_then(|group| Sort::datatype(&group, name.name(), args).ok());
        Ok(defined.map_or_else(|| Sort::declared(name.name(), args), Ok)?)
    }

    /// `sort`, in which a datatype that has one of the `names` is a reference again, as it is being defined anew.
    fn as_reference(&self, sort: Sort, names: &[Symbol]) -> Result<Sort> {
        let old = view(sort).parts();
        let parts = old.iter().map(|&part| self.as_reference(part, names)).collect::<Result<Vec<_>>>()?;
        match (view(sort), &parts[..]) {
            (View::Datatype(name, _), _) if names.contains(&name) => Ok(Sort::declared(name.name(), &parts)?),
            _ if parts == old => Ok(sort),
            (View::Array(..), [indices @ .., element]) => sort::array(indices, *element),
            (View::Set(_), &[member]) => Ok(Sort::set(member)?),
            (View::Seq(_), &[item]) => sort::seq(item),
            (other, _) => self.instance(&other.name(), &parts),
        }
    }

    fn define(&self, names: &[Symbol], parameters: &[Sort], drafts: &[Drafts]) -> Result<Vec<Sort>> {
        let name = |&sort| {
            if let View::Declared(name, _) = view(sort) { Ok(name) } else { Err(expected("type variables")) }
        };
        let (variables, mut group) = (parameters.iter().map(name).collect::<Result<Vec<_>>>()?, Vec::new());
        for (name, drafts) in names.iter().zip(drafts) {
            let mut datatype =
                Datatype::new(name.name(), &Vec::from_iter(variables.iter().map(Symbol::name)));
            for draft in drafts {
                let (draft, mut fields) = (draft.get()?, Vec::new());
                for (field, sort) in &draft.fields {
                    fields.push((
                        field.name(),
                        match *sort {
                            Ok(sort) => self.as_reference(sort, names)?,
                            Err(place) => Sort::declared(nth(names, place)?.name(), parameters)?,
                        },
                    ));
                }
                datatype = datatype.constructor(draft.name.name(), &fields);
            }
            group.push(datatype);
        }
        let (group, mut sorts) = (Arc::<[Datatype]>::from(group), Vec::new());
        for (name, drafts) in names.iter().zip(drafts) {
            let sort = Sort::datatype(&group, name.name(), parameters)?;
            lock(&self.datatypes).insert(name.name().into(), group.clone());
            for (draft, constructor) in drafts.iter().zip(sort.constructors()) {
                draft.get()?.made = Some(constructor);
            }
            sorts.push(sort);
        }
        Ok(sorts)
    }

    fn define_one(&self, name: Symbol, drafts: Drafts) -> Result<Sort> {
        Ok(self.define(&[name], &[], &[drafts])?[0])
    }
}

fn constructor(sort: Sort, index: u32) -> Result<Constructor> {
    sort.constructors()
        .next()
        .ok_or_else(|| expected("a datatype"))
        .and_then(|_| nth(sort.constructors(), index))
}

fn tuple(sort: Sort) -> Result<Constructor> {
    if sort.constructors().count() == 1 { constructor(sort, 0) } else { Err(expected("a sort of tuples")) }
}

export! {
    fn Z3_mk_constructor(
        c, name: Symbol, _recognizer: Symbol, count: u32, fields: Vec<Symbol> [count],
        sorts: Vec<Option<Sort>> [count], places: Optional<u32> [count]
    ) -> usize {
        let places = places.0.into_iter().chain(std::iter::repeat(0));
        let sorts = sorts.into_iter().zip(places).map(|(sort, place)| sort.ok_or(place));
        held(c, draft(name, fields.into_iter().zip(sorts)))?
    }
    fn Z3_constructor_num_fields(_c, draft: Object<Draft>) -> u32 { draft.get()?.fields.len() as u32 }
    fn Z3_del_constructor(c, handle: usize) { c.release(handle)? }
    fn Z3_mk_constructor_list(c, count: u32, drafts: Drafts [count]) -> usize {
        held(c, Object::from(drafts))?
    }
    fn Z3_del_constructor_list(c, handle: usize) { c.release(handle)? }
    fn Z3_query_constructor(
        c, draft: Object<Draft>, count: u32, make: Out<Decl>, test: Out<Decl>, accessors: Out<Decl> [count]
    ) {
        let made = draft.get()?.made.ok_or_else(|| expected("a constructor whose datatype has been made"))?;
        make.set(c, Decl::constructor(made));
        test.set(c, Decl::recognizer(made));
        accessors.fill(c, Decl::accessors(made));
    }

    fn Z3_mk_datatype(c, name: Symbol, count: u32, drafts: Drafts [count]) -> Sort {
        c.define_one(name, drafts)?
    }
    fn Z3_mk_polymorphic_datatype(
        c, name: Symbol, arity: u32, parameters: Vec<Sort> [arity], count: u32, drafts: Drafts [count]
    ) -> Sort {
        c.define(&[name], &parameters, &[drafts])?[0]
    }
    fn Z3_mk_datatypes(
        c, count: u32, names: Vec<Symbol> [count], sorts: Out<Sort> [count],
        lists: Vec<Object<Drafts>> [count]
    ) {
        let drafts = lists.iter().map(|list| Ok(list.get()?.clone())).collect::<Result<Vec<_>>>()?;
        sorts.fill(c, c.define(&names, &[], &drafts)?);
    }
    fn Z3_mk_datatype_sort(c, name: Symbol, count: u32, args: Vec<Sort> [count]) -> Sort {
        c.instance(&name, &args)?
    }

    fn Z3_mk_tuple_sort(
        c, name: Symbol, count: u32, fields: Vec<Symbol> [count], sorts: Vec<Sort> [count], make: Out<Decl>,
        accessors: Out<Decl> [count]
    ) -> Sort {
        let fields = fields.into_iter().zip(sorts.into_iter().map(Ok));
        let sort = c.define_one(name.clone(), vec![draft(name, fields)])?;
        make.set(c, Decl::constructor(tuple(sort)?));
        accessors.fill(c, Decl::accessors(tuple(sort)?));
        sort
    }
    fn Z3_mk_enumeration_sort(
        c, name: Symbol, count: u32, names: Vec<Symbol> [count], values: Out<Decl> [count],
        tests: Out<Decl> [count]
    ) -> Sort {
        let sort = c.define_one(name, names.into_iter().map(|name| draft(name, [])).collect())?;
        values.fill(c, sort.constructors().map(Decl::constructor));
        tests.fill(c, sort.constructors().map(Decl::recognizer));
        sort
    }
    fn Z3_mk_list_sort(
        c, name: Symbol, item: Sort, nil: Out<Decl>, is_nil: Out<Decl>, cons: Out<Decl>, is_cons: Out<Decl>,
        head: Out<Decl>, tail: Out<Decl>
    ) -> Sort {
        let fields = [("head".into(), Ok(item)), ("tail".into(), Err(0))];
        let sort = c.define_one(name, vec![draft("nil".into(), []), draft("cons".into(), fields)])?;
        let members =
            |each| [Decl::constructor(each), Decl::recognizer(each)].into_iter().chain(Decl::accessors(each));
        let places = [nil, is_nil, cons, is_cons, head, tail];
        places.iter().zip(sort.constructors().flat_map(members)).for_each(|(place, decl)| place.set(c, decl));
        sort
    }

    fn Z3_get_datatype_sort_num_constructors(_c, sort: Sort) -> u32 {
        constructor(sort, 0).map(|_| sort.constructors().count() as u32)?
    }
    fn Z3_get_datatype_sort_constructor(_c, sort: Sort, index: u32) -> Decl {
        Decl::constructor(constructor(sort, index)?)
    }
    fn Z3_get_datatype_sort_recognizer(_c, sort: Sort, index: u32) -> Decl {
        Decl::recognizer(constructor(sort, index)?)
    }
    fn Z3_get_datatype_sort_constructor_accessor(_c, sort: Sort, index: u32, field: u32) -> Decl {
        nth(Decl::accessors(constructor(sort, index)?), field)?
    }
    fn Z3_is_recursive_datatype_sort(_c, sort: Sort) -> bool { sort::reached(sort).contains(&sort) }
    fn Z3_get_tuple_sort_mk_decl(_c, sort: Sort) -> Decl { Decl::constructor(tuple(sort)?) }
    fn Z3_get_tuple_sort_num_fields(_c, sort: Sort) -> u32 { tuple(sort)?.fields().len() as u32 }
    fn Z3_get_tuple_sort_field_decl(_c, sort: Sort, field: u32) -> Decl {
        nth(Decl::accessors(tuple(sort)?), field)?
    }
    fn Z3_datatype_update_field(c, accessor: Decl, data: Ast, value: Ast) -> Ast {
        let Op::Select(constructor, at) = accessor.op else { return Err(expected("an accessor")) };
        c.app(Op::Update(constructor, at), &[data, value])?
    }
}
