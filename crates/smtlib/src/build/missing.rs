//! The features that Ropewalk leaves out, by the names that belong to them.

/// The feature that an unknown name belongs to, in the plural.
pub(crate) fn missing_feature(name: &[u8]) -> Option<&'static str> {
    Some(match name {
        b"lambda" | b"->" | b"as-array" | b"seq.map" | b"seq.mapi" | b"seq.foldl" | b"seq.foldli"
        | b"seq.fold_left" | b"seq.fold_lefti" | b"set.map" | b"set.filter" | b"set.fold" | b"set.all"
        | b"set.some" | b"set.comprehension" => "higher-order functions",

        b"declare-codatatype" | b"declare-codatatypes" => "codatatypes",
        b"set.card" | b"card" | b"set.size" | b"set.is_singleton" | b"set-has-size" => {
            "cardinality constraints"
        }
        b"set.universe" | b"set.complement" => "universe sets and their complements",
        b"set.choose" => "choices from a set",
        b"eqrange" => "equations over a range of an array",
        b"default" => "the defaults of arrays",
        b"array-ext" => "witnesses of a difference between arrays",
        b"Tuple" | b"UnitTuple" | b"tuple" => "tuples",
        b"Relation" => "relations",
        b"Bag" | b"bag" | b"Table" => "bags",
        b"Nullable" => "nullable sorts",

        b"Unicode" => "variables of the character sort",
        b"RoundingMode" | b"fp" | b"to_fp" | b"RNE" | b"RNA" | b"RTP" | b"RTN" | b"RTZ" => {
            "floating-point numbers"
        }
        _ if name.starts_with(b"fp.") || name.starts_with(b"Float") => "floating-point numbers",
        _ if name.starts_with(b"tuple.") => "tuples",
        _ if name.starts_with(b"rel.") => "relations",
        _ if name.starts_with(b"bag.") || name.starts_with(b"table.") => "bags",
        _ if name.starts_with(b"nullable.") => "nullable sorts",
        _ => return None,
    })
}
