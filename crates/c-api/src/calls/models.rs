//! Models, and the tables of their functions.

use std::sync::atomic::Ordering::Relaxed;

use ropewalk::{Model, Sort};

use super::collections::{Vector, items, vector};
use crate::assignment::{Assignment, Entry, Table};
use crate::ast::{Any, Ast};
use crate::context::Object;
use crate::error::{Code, Result, expected, nth};
use crate::ffi::{Handle, Out, Target};
use crate::op::Decl;

fn check_sorts<'a>(terms: impl IntoIterator<Item = &'a Ast>, sorts: &[Sort]) -> Result<()> {
    let is_right = terms.into_iter().map(|term| term.sort).eq(sorts.iter().copied());
    if is_right { Ok(()) } else { Err(Code::Sort.says("the values do not have the sorts of the function")) }
}

counted! {
    Z3_model_inc_ref Z3_model_dec_ref,
    Z3_func_interp_inc_ref Z3_func_interp_dec_ref,
    Z3_func_entry_inc_ref Z3_func_entry_dec_ref,
}

export! {
    fn Z3_mk_model(c) -> Object<Assignment> { Assignment::new(c, &Model::default()).into() }
    fn Z3_model_translate(_c, model: Object<Assignment>, target: Target) -> usize {
        Object::from(model.get()?.translate(&target)?).publish(&target)
    }
    fn Z3_model_to_string(c, model: Object<Assignment>) -> String {
        if c.prints_standard.load(Relaxed) { model.get()?.definitions(c)? } else { model.get()?.arrows(c)? }
    }
    fn Z3_model_eval(c, model: Object<Assignment>, ast: Ast, completion: bool, value: Out<Ast>) -> bool {
        value.set(c, model.get()?.evaluate(c, &ast, completion)?);
        true
    }

    fn Z3_model_get_num_consts(_c, model: Object<Assignment>) -> u32 {
        model.get()?.listing().constants.len() as u32
    }
    fn Z3_model_get_num_funcs(_c, model: Object<Assignment>) -> u32 {
        model.get()?.listing().functions.len() as u32
    }
    fn Z3_model_get_const_decl(c, model: Object<Assignment>, index: u32) -> Any {
        let declared = nth(&model.get()?.listing().constants, index)?.clone();
        Any(model.get()?.keep(c, declared.into()))
    }
    fn Z3_model_get_func_decl(c, model: Object<Assignment>, index: u32) -> Any {
        let declared = nth(&model.get()?.listing().functions, index)?.clone();
        Any(model.get()?.keep(c, declared.into()))
    }
    fn Z3_model_has_interp(_c, model: Object<Assignment>, decl: Decl) -> bool {
        let mut model = model.get()?;
        decl.declared().is_ok_and(|declared| model.has(declared))
    }
    fn Z3_model_get_const_interp(c, model: Object<Assignment>, decl: Decl) -> Option<Ast> {
        let Some(declared) = decl.declared().ok().filter(|_| decl.domain.is_empty()) else { return Ok(None) };
        let Some(table) = model.get()?.table(c, declared)? else { return Ok(None) };
        table.get()?.otherwise.clone()
    }
    fn Z3_model_get_func_interp(c, model: Object<Assignment>, decl: Decl) -> Option<Object<Table>> {
        let Some(declared) = decl.declared().ok().filter(|_| !decl.domain.is_empty()) else { return Ok(None) };
        model.get()?.table(c, declared)?
    }
    fn Z3_model_get_num_sorts(_c, model: Object<Assignment>) -> u32 { model.get()?.universes().len() as u32 }
    fn Z3_model_get_sort(_c, model: Object<Assignment>, index: u32) -> Sort {
        nth(model.get()?.universes(), index)?.0
    }
    fn Z3_model_get_sort_universe(c, model: Object<Assignment>, sort: Sort) -> Vector {
        let universe = model.get()?.universes().into_iter().find(|universe| universe.0 == sort);
        let elements = universe.ok_or_else(|| expected("a sort that the model has elements of"))?.1;
        vector(elements.into_iter().map(|element| c.value(element, sort)).collect::<Result<Vec<_>>>()?)
    }
    /// An array's value is always spelled with stores.
    fn Z3_is_as_array(_c, _ast: Any) -> bool { false }

    fn Z3_add_const_interp(_c, model: Object<Assignment>, decl: Decl, value: Ast) {
        check_sorts([&value], &[&decl.domain[..], &[decl.range]].concat())?;
        model.get()?.give(decl.declared()?, Some(value));
    }
    fn Z3_add_func_interp(
        _c, model: Object<Assignment>, decl: Decl, otherwise: Option<Ast>
    ) -> Object<Table> {
        otherwise.iter().try_for_each(|value| check_sorts([value], &[decl.range]))?;
        model.get()?.give(decl.declared()?, otherwise)
    }
    fn Z3_func_interp_set_else(_c, table: Object<Table>, otherwise: Ast) {
        let mut table = table.get()?;
        check_sorts([&otherwise], &[table.declared.range])?;
        (table.otherwise, table.is_edited) = (Some(otherwise), true);
    }
    fn Z3_func_interp_add_entry(_c, table: Object<Table>, args: Vector, value: Ast) {
        let (mut table, args) = (table.get()?, items(&args)?);
        check_sorts(args.iter().chain([&value]), &[&table.declared.domain[..], &[table.declared.range]].concat())?;
        table.entries.retain(|entry| !entry.0.starts_with(&args));
        table.entries.push(Entry([args, vec![value]].concat()));
        table.is_edited = true;
    }
    fn Z3_func_interp_get_arity(_c, table: Object<Table>) -> u32 { table.get()?.declared.domain.len() as u32 }
    fn Z3_func_interp_get_else(_c, table: Object<Table>) -> Option<Ast> { table.get()?.otherwise.clone() }
    fn Z3_func_interp_get_num_entries(_c, table: Object<Table>) -> u32 { table.get()?.entries.len() as u32 }
    fn Z3_func_interp_get_entry(_c, table: Object<Table>, index: u32) -> Object<Entry> {
        nth(&table.get()?.entries, index)?.clone().into()
    }
    fn Z3_func_entry_get_num_args(_c, entry: Object<Entry>) -> u32 { entry.get()?.0.len() as u32 - 1 }
    fn Z3_func_entry_get_value(_c, entry: Object<Entry>) -> Option<Ast> { entry.get()?.0.last().cloned() }
    fn Z3_func_entry_get_arg(_c, entry: Object<Entry>, index: u32) -> Ast {
        let row = &entry.get()?.0;
        nth(&row[..row.len() - 1], index)?.clone()
    }
}
