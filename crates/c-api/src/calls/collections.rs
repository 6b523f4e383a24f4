//! Vectors and maps of terms, and statistics.

use std::collections::BTreeMap;

use crate::ast::{Any, Ast};
use crate::context::Object;
use crate::error::{Result, expected, nth};
use crate::ffi::{Handle, Target};
use crate::print;

/// A place is empty if resizing made it.
pub type Vector = Object<Vec<Option<Ast>>>;
/// Each key and its value, by the key's id.
type Dictionary = Object<BTreeMap<u32, [Ast; 2]>>;
pub type Statistics = Object<Vec<(String, u64)>>;

pub fn vector(asts: impl IntoIterator<Item = Ast>) -> Vector {
    Vec::from_iter(asts.into_iter().map(Some)).into()
}

pub fn items(vector: &Vector) -> Result<Vec<Ast>> {
    vector
        .get()?
        .iter()
        .map(|item| item.clone().ok_or_else(|| expected("a vector without empty places")))
        .collect()
}

/// `(head` and then each item on a line of its own.
pub fn listed(head: &str, items: impl IntoIterator<Item = String>) -> String {
    format!("({head}{})", String::from_iter(items.into_iter().map(|item| format!("\n  {item}"))))
}

fn counter(statistics: &Statistics, index: u32) -> Result<u64> {
    Ok(nth(&*statistics.get()?, index)?.1)
}

counted! {
    Z3_ast_vector_inc_ref Z3_ast_vector_dec_ref,
    Z3_ast_map_inc_ref Z3_ast_map_dec_ref,
    Z3_stats_inc_ref Z3_stats_dec_ref,
}

export! {
    fn Z3_mk_ast_vector(_c) -> Vector { vector([]) }
    fn Z3_ast_vector_size(_c, vector: Vector) -> u32 { vector.get()?.len() as u32 }
    fn Z3_ast_vector_get(_c, vector: Vector, index: u32) -> Option<Any> {
        nth(&*vector.get()?, index)?.clone().map(Any)
    }
    fn Z3_ast_vector_set(_c, vector: Vector, index: u32, ast: Any) {
        *nth(&mut *vector.get()?, index)? = Some(ast.0)
    }
    fn Z3_ast_vector_resize(_c, vector: Vector, size: u32) { vector.get()?.resize(size as usize, None) }
    fn Z3_ast_vector_push(_c, vector: Vector, ast: Any) { vector.get()?.push(Some(ast.0)) }
    fn Z3_ast_vector_translate(_c, old: Vector, target: Target) -> usize {
        vector(target.translate_all(&items(&old)?)?).publish(&target)
    }
    fn Z3_ast_vector_to_string(_c, vector: Vector) -> String {
        listed("ast-vector", items(&vector)?.iter().map(print::text))
    }

    fn Z3_mk_ast_map(_c) -> Dictionary { Object::default() }
    fn Z3_ast_map_size(_c, map: Dictionary) -> u32 { map.get()?.len() as u32 }
    fn Z3_ast_map_contains(_c, map: Dictionary, key: Any) -> bool { map.get()?.contains_key(&key.0.id) }
    fn Z3_ast_map_find(_c, map: Dictionary, key: Any) -> Any {
        Any(map.get()?.get(&key.0.id).ok_or_else(|| expected("a key of the map"))?[1].clone())
    }
    fn Z3_ast_map_insert(_c, map: Dictionary, key: Any, value: Any) {
        map.get()?.insert(key.0.id, [key.0, value.0]);
    }
    fn Z3_ast_map_erase(_c, map: Dictionary, key: Any) { map.get()?.remove(&key.0.id); }
    fn Z3_ast_map_reset(_c, map: Dictionary) { map.get()?.clear() }
    fn Z3_ast_map_keys(_c, map: Dictionary) -> Vector {
        vector(map.get()?.values().map(|entry| entry[0].clone()))
    }
    fn Z3_ast_map_to_string(_c, map: Dictionary) -> String {
        let entry = |[key, value]: &[Ast; 2]| format!("({}\n   {})", print::text(key), print::text(value));
        listed("ast-map", map.get()?.values().map(entry))
    }

    fn Z3_stats_size(_c, statistics: Statistics) -> u32 { statistics.get()?.len() as u32 }
    fn Z3_stats_get_key(_c, statistics: Statistics, index: u32) -> String {
        nth(&*statistics.get()?, index)?.0.clone()
    }
    fn Z3_stats_is_uint(_c, statistics: Statistics, index: u32) -> bool {
        counter(&statistics, index)? <= u32::MAX.into()
    }
    fn Z3_stats_is_double(_c, statistics: Statistics, index: u32) -> bool {
        counter(&statistics, index)? > u32::MAX.into()
    }
    fn Z3_stats_get_uint_value(_c, statistics: Statistics, index: u32) -> u32 {
        counter(&statistics, index)?.try_into().map_err(|_| expected("a counter that fits"))?
    }
    fn Z3_stats_get_double_value(_c, statistics: Statistics, index: u32) -> f64 {
        counter(&statistics, index)? as f64
    }
    fn Z3_stats_to_string(_c, statistics: Statistics) -> String {
        let lines = Vec::from_iter(statistics.get()?.iter().map(|(name, count)| format!(":{name} {count}")));
        format!("({})", lines.join("\n "))
    }
}
