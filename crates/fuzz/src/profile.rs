//! The operators that formulas are made of, and the profiles that select among them.

use term::{Js, Op};

/// A family of operators.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Core,
    Words,
    Windows,
    Regexes,
    /// Languages that are not constant, and their equality.
    OpenRegexes,
    Conversions,
    Linear,
    Nonlinear,
    Free,
    Bits,
    Replacements,
    JavaScript,
}

use Group::*;

/// A kind of formula.
#[derive(Debug)]
pub struct Profile {
    pub name: &'static str,
    /// Besides `Core`. A group that is listed twice is twice as likely.
    pub(crate) groups: &'static [Group],
    /// The sorts of the terms that assertions speak about, as in a signature.
    pub(crate) subjects: &'static str,
}

const fn profile(name: &'static str, subjects: &'static str, groups: &'static [Group]) -> Profile {
    Profile { name, groups, subjects }
}

pub const PROFILES: &[Profile] = &[
    profile("words", "SSSI", &[Words, Words, Words, Linear]),
    profile("windows", "SSI", &[Words, Windows, Windows, Windows, Linear]),
    profile("regexes", "SSSI", &[Words, Regexes, Regexes, Linear]),
    profile("open-regexes", "SSSI", &[Words, Regexes, OpenRegexes]),
    profile("conversions", "SI", &[Words, Conversions, Conversions, Conversions, Regexes, Linear]),
    profile("linear", "I", &[Linear]),
    profile("nonlinear", "I", &[Linear, Nonlinear]),
    profile("free", "SIU", &[Words, Free, Free, Linear]),
    profile("bits", "VVVVIS", &[Words, Bits, Bits, Bits]),
    profile("replacements", "SSSI", &[Words, Regexes, Replacements, Replacements, Replacements]),
    profile("javascript", "SSI", &[Words, JavaScript, JavaScript, JavaScript, JavaScript]),
    profile("strings", "SSI", &[Words, Windows, Regexes, Conversions, Linear]),
    profile(
        "mixed",
        "SSSSIIVU",
        &[
            Words,
            Windows,
            Regexes,
            OpenRegexes,
            Conversions,
            Linear,
            Nonlinear,
            Free,
            Bits,
            Replacements,
            JavaScript,
        ],
    ),
];

/// How a production gets its operator.
#[derive(Clone, Copy)]
pub enum Maker {
    Plain(Op),
    /// With a random pattern.
    Script(Js),
    Ecma,
    /// A declared function of this signature.
    Function,
    /// An extraction, an extension or a concatenation, to the width that is asked for.
    Resize,
    /// `int_to_bv` at the width that is asked for.
    Wrap,
    /// `Wrap` of a length.
    WrapLength,
    /// The last item of a sequence.
    LastItem,
}

use Maker::*;

/// A group, a weight, an operator and its signature.
///
/// A signature gives the arguments and then, after a colon, the result. Capitals are any term of a sort: Bool,
/// Int, String, RegLan, bit-Vector, seQuence, Uninterpreted. `T` is a string that may be compound at any
/// depth, `w` a string literal, `p` mostly one, `c` a character, `t` a replacement template, `n` a small numeral
/// and `k` an integer literal.
pub type Production = (Group, u32, Maker, &'static str);

pub const PRODUCTIONS: &[Production] = &[
    (Core, 2, Plain(Op::Not), "B:B"),
    (Core, 2, Plain(Op::And), "BB:B"),
    (Core, 3, Plain(Op::Or), "BB:B"),
    (Core, 1, Plain(Op::Or), "BBB:B"),
    (Core, 1, Plain(Op::Eq), "BB:B"),
    (Core, 1, Plain(Op::Ite), "BBB:B"),
    (Core, 1, Plain(Op::Ite), "BII:I"),
    (Core, 1, Plain(Op::Ite), "BSS:S"),
    (Core, 3, Plain(Op::Eq), "II:B"),
    (Core, 2, Plain(Op::Le), "II:B"),
    (Core, 2, Plain(Op::Lt), "II:B"),
    (Words, 6, Plain(Op::Eq), "SS:B"),
    (Words, 1, Plain(Op::Distinct), "SSS:B"),
    (Words, 8, Plain(Op::Concat), "SS:S"),
    (Words, 6, Plain(Op::Concat), "SSS:S"),
    (Words, 1, Plain(Op::Concat), "SwSw:S"),
    (Words, 2, Plain(Op::Concat), "TSw:S"),
    (Words, 2, Plain(Op::Ite), "Bcc:S"),
    (Words, 1, Plain(Op::Ite), "Bww:S"),
    (Words, 1, Plain(Op::Repeat), "Sn:S"),
    (Words, 8, Plain(Op::Len), "S:I"),
    (Windows, 5, Plain(Op::Substr), "SII:S"),
    (Windows, 3, Plain(Op::At), "TI:S"),
    (Windows, 3, Plain(Op::Replace), "SpS:S"),
    (Windows, 1, Plain(Op::Update), "SIp:S"),
    (Windows, 1, Plain(Op::FromCode), "I:S"),
    (Windows, 4, Plain(Op::IndexOf), "SpI:I"),
    (Windows, 1, Plain(Op::LastIndexOf), "Sp:I"),
    (Windows, 2, Plain(Op::ToCode), "S:I"),
    (Windows, 2, Plain(Op::Contains), "Sp:B"),
    (Windows, 2, Plain(Op::Contains), "SS:B"),
    (Windows, 2, Plain(Op::PrefixOf), "SS:B"),
    (Windows, 2, Plain(Op::SuffixOf), "SS:B"),
    (Windows, 1, Plain(Op::StrLt), "SS:B"),
    (Windows, 1, Plain(Op::StrLe), "SS:B"),
    (Regexes, 14, Plain(Op::InRe), "SR:B"),
    (Regexes, 5, Plain(Op::ReConcat), "RR:R"),
    (Regexes, 2, Plain(Op::ReConcat), "RRR:R"),
    (Regexes, 4, Plain(Op::ReUnion), "RR:R"),
    (Regexes, 2, Plain(Op::ReInter), "RR:R"),
    (Regexes, 2, Plain(Op::ReComp), "R:R"),
    (Regexes, 5, Plain(Op::ReLoop), "Rn:R"),
    (Regexes, 3, Plain(Op::ReLoop), "Rnn:R"),
    (Regexes, 2, Plain(Op::ReRange), "cc:R"),
    (OpenRegexes, 8, Plain(Op::ToRe), "S:R"),
    (OpenRegexes, 2, Plain(Op::Ite), "BRR:R"),
    (OpenRegexes, 3, Plain(Op::Eq), "RR:B"),
    (Conversions, 5, Plain(Op::ToInt), "S:I"),
    (Conversions, 1, Plain(Op::ToCode), "S:I"),
    (Conversions, 4, Plain(Op::FromInt), "I:S"),
    (Conversions, 1, Plain(Op::FromCode), "I:S"),
    (Conversions, 2, Plain(Op::IsDigit), "S:B"),
    (Linear, 5, Plain(Op::Add), "II:I"),
    (Linear, 1, Plain(Op::Add), "III:I"),
    (Linear, 3, Plain(Op::Mul), "kI:I"),
    (Linear, 2, Plain(Op::Neg), "I:I"),
    (Linear, 1, Plain(Op::Div), "Ik:I"),
    (Linear, 1, Plain(Op::Mod), "Ik:I"),
    (Linear, 1, Plain(Op::Abs), "I:I"),
    (Linear, 1, Plain(Op::Distinct), "III:B"),
    (Nonlinear, 5, Plain(Op::Mul), "II:I"),
    (Nonlinear, 2, Plain(Op::Div), "II:I"),
    (Nonlinear, 2, Plain(Op::Mod), "II:I"),
    (Free, 5, Function, "S:S"),
    (Free, 1, Function, "UI:S"),
    (Free, 3, Function, "I:I"),
    (Free, 2, Function, "SB:I"),
    (Free, 2, Function, "U:U"),
    (Free, 2, Function, "S:U"),
    (Free, 1, Function, "V:V"),
    (Free, 1, Function, "U:B"),
    (Free, 1, Function, "SI:B"),
    (Free, 1, Plain(Op::Ite), "BUU:U"),
    (Free, 2, Plain(Op::Eq), "UU:B"),
    (Free, 1, Plain(Op::Distinct), "UUU:B"),
    (Bits, 10, WrapLength, "S:V"),
    (Bits, 2, Wrap, "I:V"),
    (Bits, 5, Resize, ":V"),
    (Bits, 1, Plain(Op::Ite), "BVV:V"),
    (Bits, 1, Plain(Op::BvNot), "V:V"),
    (Bits, 1, Plain(Op::BvNeg), "V:V"),
    (Bits, 1, Plain(Op::BvAnd), "VV:V"),
    (Bits, 1, Plain(Op::BvOr), "VV:V"),
    (Bits, 1, Plain(Op::BvXor), "VV:V"),
    (Bits, 4, Plain(Op::BvAdd), "VV:V"),
    (Bits, 2, Plain(Op::BvSub), "VV:V"),
    (Bits, 2, Plain(Op::BvMul), "VV:V"),
    (Bits, 1, Plain(Op::BvUdiv), "VV:V"),
    (Bits, 1, Plain(Op::BvUrem), "VV:V"),
    (Bits, 1, Plain(Op::BvSdiv), "VV:V"),
    (Bits, 1, Plain(Op::BvSrem), "VV:V"),
    (Bits, 1, Plain(Op::BvSmod), "VV:V"),
    (Bits, 1, Plain(Op::BvShl), "VV:V"),
    (Bits, 1, Plain(Op::BvLshr), "VV:V"),
    (Bits, 1, Plain(Op::BvAshr), "VV:V"),
    (Bits, 2, Plain(Op::UbvToInt), "V:I"),
    (Bits, 1, Plain(Op::SbvToInt), "V:I"),
    (Bits, 4, Plain(Op::Eq), "VV:B"),
    (Bits, 4, Plain(Op::BvUlt), "VV:B"),
    (Bits, 3, Plain(Op::BvSlt), "VV:B"),
    (Replacements, 6, Plain(Op::ReplaceAll), "Sww:S"),
    (Replacements, 1, Plain(Op::ReplaceAll), "SpS:S"),
    (Replacements, 1, Plain(Op::ReplaceRe), "SRp:S"),
    (Replacements, 2, Plain(Op::ReplaceReAll), "SRp:S"),
    (Replacements, 1, Plain(Op::ToLower), "S:S"),
    (Replacements, 1, Plain(Op::ToUpper), "S:S"),
    (Replacements, 1, Plain(Op::Reverse), "S:S"),
    (Replacements, 1, Plain(Op::IndexOfRe), "SRI:I"),
    (Replacements, 2, Plain(Op::Contains), "Sw:B"),
    (JavaScript, 6, Script(Js::Test), "S:B"),
    (JavaScript, 2, Script(Js::Search), "S:I"),
    (JavaScript, 2, Script(Js::Replace { expand: true }), "St:S"),
    (JavaScript, 1, Script(Js::Replace { expand: false }), "SS:S"),
    (JavaScript, 1, Script(Js::ReplaceN { expand: true }), "StI:S"),
    (JavaScript, 5, Script(Js::Split), "S:Q"),
    (JavaScript, 4, Script(Js::Match), "S:Q"),
    (JavaScript, 4, Script(Js::Exec), "S:Q"),
    (JavaScript, 1, Plain(Op::Ite), "BQQ:Q"),
    (JavaScript, 2, Plain(Op::SeqLen), "Q:I"),
    (JavaScript, 2, Plain(Op::SeqNth), "Qn:S"),
    (JavaScript, 1, Plain(Op::SeqNth), "QI:S"),
    (JavaScript, 1, LastItem, "Q:S"),
    (JavaScript, 1, Plain(Op::InRe), "SR:B"),
    (JavaScript, 3, Ecma, ":R"),
];
