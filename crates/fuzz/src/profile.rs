//! The kinds of formula, each of which selects among the operators and the sorts.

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
    /// Free functions between all the plain sorts, and diamonds of equalities.
    Functions,
    Bits,
    Replacements,
    JavaScript,
    /// The patterns of the other languages.
    Dialects,
    /// JavaScript's functions that take no pattern.
    Recodings,
    Reals,
    /// Products and quotients of real unknowns.
    RealProducts,
    /// Bounded ones, which the evaluator can enumerate.
    Quantifiers,
    Recursion,
    /// No operators: the problem has costs to minimise, and a seed.
    Objectives,
}

/// A family of sorts that hold others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    Datatype,
    Array,
    Set,
    Sequence,
    /// `(Seq String)`, which JavaScript's operations give.
    Strings,
}

use Container::*;
use Group::*;

/// A kind of formula.
#[derive(Debug)]
pub struct Profile {
    pub name: &'static str,
    /// Besides `Core`. A group that is listed twice is twice as likely.
    pub(crate) groups: &'static [Group],
    /// The sorts of the terms that assertions speak about, as in a signature. `C` is any of the formula's
    /// containers and their parts.
    pub(crate) subjects: &'static str,
    /// What the outermost containers may be, and what may be nested in them.
    pub(crate) outer: &'static [Container],
    pub(crate) inner: &'static [Container],
}

const fn profile(name: &'static str, subjects: &'static str, groups: &'static [Group]) -> Profile {
    Profile { name, groups, subjects, outer: &[], inner: &[] }
}

impl Profile {
    const fn holding(self, outer: &'static [Container], inner: &'static [Container]) -> Self {
        Self { outer, inner, ..self }
    }

    /// Whether its formulas turn on which terms are equal, so that terms and values should often repeat.
    pub(crate) fn is_equational(&self) -> bool {
        !self.outer.is_empty() || self.groups.contains(&Functions)
    }
}

const ALL_CONTAINERS: &[Container] = &[Datatype, Array, Set, Sequence];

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
    profile("functions", "IIISSVVBU", &[Words, Free, Functions, Linear]),
    profile("datatypes", "CCCCCCSI", &[Words, Linear]).holding(&[Datatype], &[Datatype]),
    profile("arrays", "CCCCCCSI", &[Words, Linear]).holding(&[Array], &[Array, Array, Datatype]),
    profile("sets", "CCCCCCCCS", &[Words, Linear]).holding(&[Set], &[Set, Datatype]),
    profile("sequences", "CCCCCCII", &[Words, Linear]).holding(&[Sequence], &[Sequence, Datatype]),
    profile("js-sequences", "CCCCSI", &[Words, JavaScript, JavaScript]).holding(&[Strings], &[]),
    profile("containers", "CCCCCSSI", &[Words, Windows, Regexes, Conversions, Linear])
        .holding(ALL_CONTAINERS, ALL_CONTAINERS),
    profile("reals", "FFFI", &[Linear, Reals, Reals]),
    profile("real-products", "FFFIS", &[Words, Conversions, Reals, RealProducts]),
    profile("positions", "BBBSI", &[Words, Windows, Regexes, Linear, Quantifiers, Quantifiers]),
    profile("fields", "BBS", &[Words, JavaScript, Quantifiers, Quantifiers]),
    profile("quantifiers", "BBBCCIU", &[Words, Free, Linear, Quantifiers, Quantifiers])
        .holding(&[Sequence, Sequence, Array, Set, Datatype], &[Datatype]),
    profile("recursion", "SIIB", &[Words, Windows, Linear, Recursion]),
    profile("objectives", "SIIV", &[Words, Regexes, Linear, Bits, Objectives]),
    profile("dialects", "SSI", &[Words, Dialects, Dialects, Dialects, Dialects]),
    profile("recodings", "SSSI", &[Words, Regexes, Recodings, Recodings, Recodings]),
    profile("joins", "CSSSI", &[Words, JavaScript, Recodings]).holding(&[Strings], &[]),
];
