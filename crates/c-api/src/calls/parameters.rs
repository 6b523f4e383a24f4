//! Symbols, sets of parameters, and their descriptions.

use std::ffi::c_char;

use crate::context::Object;
use crate::error::{Result, expected, nth};
use crate::ffi::Bytes;
use crate::options::{DESCRIPTIONS, Options, normal_name};
use crate::symbol::Symbol;

#[derive(Default)]
pub struct Params(Vec<(Symbol, String)>);

/// Every kind of object is described by the same list.
pub struct Descriptions;

impl Params {
    fn set(&mut self, name: Symbol, value: impl ToString) {
        self.0.retain(|entry| entry.0 != name);
        self.0.push((name, value.to_string()));
    }

    /// If one is refused, none is set.
    pub fn apply_to(&self, options: &mut Options) -> Result<()> {
        let mut changed = options.clone();
        self.0.iter().try_for_each(|(name, value)| changed.set(name.text(), value))?;
        *options = changed;
        Ok(())
    }
}

fn description(name: &Symbol) -> Option<(&'static str, u32, &'static str, &'static str)> {
    DESCRIPTIONS.into_iter().find(|known| known.0 == normal_name(name.text()))
}

fn help() -> String {
    DESCRIPTIONS
        .iter()
        .map(|(name, _, default, meaning)| format!("{name}: {meaning} (default: {default})\n"))
        .collect()
}

counted! {
    Z3_params_inc_ref Z3_params_dec_ref,
    Z3_param_descrs_inc_ref Z3_param_descrs_dec_ref,
}

macro_rules! described {
    ($($descriptions:ident $help:ident,)*) => {
        export! {$(
            fn $descriptions(_c, _object: usize) -> Object<Descriptions> { Descriptions.into() }
            fn $help(_c, _object: usize) -> String { help() }
        )*}
    };
}

described! {
    Z3_solver_get_param_descrs Z3_solver_get_help,
    Z3_optimize_get_param_descrs Z3_optimize_get_help,
    Z3_tactic_get_param_descrs Z3_tactic_get_help,
}

export! {
    fn Z3_mk_int_symbol(_c, number: i32) -> Symbol { Symbol::of_number(number) }
    fn Z3_mk_string_symbol(_c, text: Bytes) -> Symbol { Symbol::of_bytes(&text.0) }
    fn Z3_get_symbol_kind(_c, symbol: Symbol) -> u32 { symbol.number().is_none().into() }
    fn Z3_get_symbol_int(_c, symbol: Symbol) -> i32 {
        symbol.number().ok_or_else(|| expected("a symbol that is a number"))?
    }
    fn Z3_get_symbol_string(c, symbol: Symbol) -> *const c_char {
        symbol.number().map_or(symbol, |number| number.to_string().as_str().into()).c_string(c)
    }

    fn Z3_mk_params(_c) -> Object<Params> { Object::default() }
    fn Z3_params_set_bool(_c, params: Object<Params>, name: Symbol, value: bool) {
        params.get()?.set(name, value)
    }
    fn Z3_params_set_uint(_c, params: Object<Params>, name: Symbol, value: u32) {
        params.get()?.set(name, value)
    }
    fn Z3_params_set_double(_c, params: Object<Params>, name: Symbol, value: f64) {
        params.get()?.set(name, value)
    }
    fn Z3_params_set_symbol(_c, params: Object<Params>, name: Symbol, value: Symbol) {
        params.get()?.set(name, value.text())
    }
    fn Z3_params_to_string(_c, params: Object<Params>) -> String {
        let entry = |(name, value): &(Symbol, String)| format!(" {} {value}", name.text());
        format!("(params{})", String::from_iter(params.get()?.0.iter().map(entry)))
    }
    fn Z3_params_validate(_c, params: Object<Params>, _descriptions: Object<Descriptions>) {
        params.get()?.apply_to(&mut Options::default())?
    }

    fn Z3_get_global_param_descrs(_c) -> Object<Descriptions> { Descriptions.into() }
    fn Z3_param_descrs_size(_c, _descriptions: Object<Descriptions>) -> u32 { DESCRIPTIONS.len() as u32 }
    fn Z3_param_descrs_get_name(_c, _descriptions: Object<Descriptions>, index: u32) -> Symbol {
        nth(DESCRIPTIONS, index)?.0.into()
    }
    fn Z3_param_descrs_get_kind(_c, _descriptions: Object<Descriptions>, name: Symbol) -> u32 {
        const INVALID: u32 = 6;
        description(&name).map_or(INVALID, |known| known.1)
    }
    fn Z3_param_descrs_get_documentation(_c, _descriptions: Object<Descriptions>, name: Symbol) -> String {
        description(&name).ok_or_else(|| expected("the name of a parameter"))?.3.into()
    }
    fn Z3_param_descrs_to_string(_c, _descriptions: Object<Descriptions>) -> String {
        format!("({})", DESCRIPTIONS.map(|known| known.0).join(", "))
    }
}
