//! Z3's name and `Z3_decl_kind` for each built-in operator.

use ropewalk::{Sort, SortShape};

pub const INTERNAL: u32 = 49165;
pub const RECURSIVE: u32 = 49166;
pub const UNINTERPRETED: u32 = 49167;

/// Each operator's kind and names. The first name is the one used here, and the others are those of scripts.
macro_rules! table {
    ($($kind:literal $first:literal $($other:literal)*,)*) => {
        fn lookup(name: &str) -> Option<(&'static str, u32)> {
            match name {
                $($first $(| $other)* => Some(($first, $kind)),)*
                _ => None,
            }
        }
    };
}

table! {
    256 "true", 257 "false", 258 "=" "iff", 259 "distinct", 260 "ite" "if", 261 "and", 262 "or", 264 "xor",
    265 "not", 266 "=>" "implies",

    514 "<=", 515 ">=", 516 "<", 517 ">", 518 "+", 519 "-", 521 "*", 522 "/", 523 "div", 524 "rem", 525 "mod",
    526 "to_real", 527 "to_int", 528 "is_int", 529 "^" "**", 530 "abs",

    768 "store", 769 "select", 770 "const", 773 "union" "set.union", 774 "intersection" "set.inter",
    775 "setminus" "set.minus", 776 "complement", 777 "subset" "set.subset", 49152 "set.empty",
    49153 "set.singleton", 49157 "set.member",

    1027 "bvneg", 1028 "bvadd", 1029 "bvsub", 1030 "bvmul", 1031 "bvsdiv" "bvsdiv_i", 1032 "bvudiv" "bvudiv_i",
    1033 "bvsrem" "bvsrem_i", 1034 "bvurem" "bvurem_i", 1035 "bvsmod" "bvsmod_i", 1041 "bvule", 1042 "bvsle",
    1043 "bvuge", 1044 "bvsge", 1045 "bvult", 1046 "bvslt", 1047 "bvugt", 1048 "bvsgt", 1049 "bvand", 1050 "bvor",
    1051 "bvnot", 1052 "bvxor", 1053 "bvnand", 1054 "bvnor", 1055 "bvxnor", 1056 "concat", 1057 "sign_extend",
    1058 "zero_extend", 1059 "extract", 1060 "repeat", 1061 "bvredor", 1062 "bvredand", 1063 "bvcomp",
    1064 "bvshl", 1065 "bvlshr", 1066 "bvashr", 1067 "rotate_left", 1068 "rotate_right", 1069 "ext_rotate_left",
    1070 "ext_rotate_right", 1071 "bit2bool", 1072 "int_to_bv" "int2bv", 1073 "ubv_to_int" "bv2nat" "bv2int",
    1074 "sbv_to_int", 1077 "bvsmul_noovfl", 1078 "bvumul_noovfl", 1079 "bvsmul_noudfl",

    1551 "seq.unit", 1552 "seq.empty", 1553 "str.++" "seq.++" "Concat", 1554 "str.prefixof" "seq.prefixof",
    1555 "str.suffixof" "seq.suffixof", 1556 "str.contains" "seq.contains" "Contains",
    1557 "str.substr" "seq.extract" "Substring", 1558 "str.replace" "seq.replace" "Replace",
    1559 "str.replace_re" "seq.replace_re", 1560 "str.replace_re_all" "seq.replace_re_all",
    1561 "str.replace_all" "seq.replace_all" "str.replaceall", 1562 "str.at" "seq.at" "CharAt",
    1563 "seq.nth" "seq.nth_i" "seq.nth_u", 1564 "str.len" "seq.len" "Length",
    1565 "str.indexof" "seq.indexof" "Indexof" "Indexof2", 49165 "seq.last_indexof" "str.last_indexof",
    1567 "str.to_re" "str.to.re" "seq.to.re" "seq.to_re" "Str2Reg",
    1568 "str.in_re" "str.in.re" "seq.in.re" "seq.in_re" "RegexIn",
    1573 "seq.power" "seq.repeat" "str.power", 1574 "str.to_int" "str.to.int" "str.to-int",
    1575 "str.from_int" "int.to.str" "str.from-int", 1576 "str.from_ubv", 1577 "str.from_sbv", 1578 "str.to_code",
    1579 "str.from_code", 1580 "str.<", 1581 "str.<=",

    1582 "re.+" "RegexPlus", 1583 "re.*" "RegexStar", 1584 "re.opt", 1585 "re.++" "RegexConcat",
    1586 "re.union" "RegexUnion", 1587 "re.range" "RegexCharRange", 1588 "re.diff", 1589 "re.inter",
    1590 "re.loop", 1591 "re.^", 1592 "re.comp" "re.complement", 1593 "re.none" "re.nostr" "re.empty",
    1594 "re.all", 1595 "re.allchar",

    1599 "Char", 1600 "char.<=", 1601 "char.to_int", 1602 "char.to_bv", 1603 "char.from_bv", 1604 "char.is_digit",

    2304 "at-most", 2305 "at-least", 2306 "pble", 2307 "pbge", 2308 "pbeq",

    45056 "roundNearestTiesToEven", 45057 "roundNearestTiesToAway", 45058 "roundTowardPositive",
    45059 "roundTowardNegative", 45060 "roundTowardZero", 45067 "fp.add", 45068 "fp.sub", 45069 "fp.neg",
    45070 "fp.mul", 45071 "fp.div", 45072 "fp.rem", 45073 "fp.abs", 45074 "fp.min", 45075 "fp.max", 45076 "fp.fma",
    45077 "fp.sqrt", 45078 "fp.roundToIntegral", 45079 "fp.eq", 45080 "fp.lt", 45081 "fp.gt", 45082 "fp.leq",
    45083 "fp.geq", 45084 "fp.isNaN", 45085 "fp.isInfinite", 45086 "fp.isZero", 45087 "fp.isNormal",
    45088 "fp.isSubnormal", 45089 "fp.isNegative", 45090 "fp.isPositive", 45091 "fp", 45092 "to_fp",
    45093 "to_fp_unsigned", 45094 "fp.to_ubv", 45095 "fp.to_sbv", 45096 "fp.to_real", 45097 "fp.to_ieee_bv",
}

/// The name that is used here for an operator of scripts.
pub fn canonical(name: &str) -> &'static str {
    let known = lookup(name).map(|row| row.0).or_else(|| smtlib::build::names().find(|&known| known == name));
    known.unwrap_or("as")
}

/// Z3's name and `Z3_decl_kind` for the operator of this name, on arguments of these sorts.
pub fn spelling(name: &str, domain: &[Sort]) -> (&'static str, u32) {
    let (name, kind) = lookup(name)
        .unwrap_or_else(|| (if name == "pattern" { "pattern" } else { canonical(name) }, INTERNAL));
    match (name, domain.first().and_then(|sort| sort.shape())) {
        ("-", _) if domain.len() == 1 => (name, 520),
        ("^", _) if domain.first() == Some(&Sort::Int) => ("**", kind),
        ("set.member", _) => ("set.in", kind),
        ("union", Some(SortShape::Set(_))) => ("set.union", 49154),
        ("intersection", Some(SortShape::Set(_))) => ("set.intersect", 49155),
        ("setminus", Some(SortShape::Set(_))) => ("set.difference", 49156),
        ("subset", Some(SortShape::Set(_))) => ("set.subset", 49159),
        ("str.substr", Some(SortShape::Seq(_))) => ("seq.extract", kind),
        (_, Some(SortShape::Seq(_))) if let Some(rest) = name.strip_prefix("str.") => {
            let on_sequences = smtlib::build::names().find(|other| other.strip_prefix("seq.") == Some(rest));
            (on_sequences.unwrap_or(name), kind)
        }
        _ => (name, kind),
    }
}

/// Whether Z3 prints nested applications of it as one.
pub fn is_associative(name: &str) -> bool {
    matches!(
        name,
        "and"
            | "or"
            | "xor"
            | "+"
            | "*"
            | "str.++"
            | "bvadd"
            | "bvmul"
            | "bvand"
            | "bvor"
            | "bvxor"
            | "intersection"
            | "union"
    )
}
