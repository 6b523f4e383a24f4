//! The operators, and the sort that each gives.
//!
//! The set is small: whoever builds terms spells `=>`, `>`, `bvuge`, `re.diff`, `bvnand`, the overflow
//! predicates, chained comparisons and the C summaries with these. Unless a comment says otherwise, an
//! operator has the arguments and the meaning of its SMT-LIB namesake.

use crate::{IntId, PatternId, Sort, SymbolId, WordId};

/// A JavaScript operation. Its first argument is the subject string.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Js {
    Test,
    Search,
    /// `(s, t)`. With `expand`, `t` is a literal whose `$` forms expand.
    Replace {
        expand: bool,
    },
    /// `(s, t, n)`
    ReplaceN {
        expand: bool,
    },
    Split,
    Match,
    Exec,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Bool(bool),
    Int(IntId),
    Str(WordId),
    /// A value in `0..2^width`, and the width.
    Bv(IntId, u32),
    /// A declared constant, or a declared function applied to the arguments.
    Symbol(SymbolId),

    Not,
    /// Any number of arguments.
    And,
    /// Any number of arguments.
    Or,
    /// Two arguments.
    Eq,
    /// Two or more arguments.
    Distinct,
    Ite,

    /// One or more arguments.
    Add,
    Neg,
    /// One or more arguments.
    Mul,
    /// Two arguments. Division by zero is a free function of the dividend.
    Div,
    /// Two arguments. The remainder by zero is a free function of the dividend.
    Mod,
    Abs,
    /// Two arguments.
    Le,
    /// Two arguments.
    Lt,

    /// Any number of arguments.
    Concat,
    Len,
    At,
    Substr,
    Contains,
    PrefixOf,
    SuffixOf,
    /// Three arguments.
    IndexOf,
    LastIndexOf,
    IndexOfRe,
    Replace,
    ReplaceAll,
    ReplaceRe,
    ReplaceReAll,
    Update,
    Reverse,
    ToLower,
    ToUpper,
    /// `(s, n)` for a numeral `n`.
    Repeat,
    /// Two arguments.
    StrLt,
    /// Two arguments.
    StrLe,
    ToCode,
    FromCode,
    ToInt,
    FromInt,
    IsDigit,
    InRe,

    ReNone,
    ReAll,
    ReAllChar,
    ToRe,
    ReRange,
    /// One or more arguments.
    ReConcat,
    /// One or more arguments.
    ReUnion,
    /// One or more arguments.
    ReInter,
    ReComp,
    /// `(r, lo)` or `(r, lo, hi)` for numerals `lo` and `hi`. Star, plus, option and power are loops.
    ReLoop,
    /// The strings that the pattern matches as a whole.
    ReEcma(PatternId),

    Js(Js, PatternId),
    SeqLen,
    SeqNth,

    // Bit-vector operators have one or two arguments, never more.
    BvNot,
    BvAnd,
    BvOr,
    BvXor,
    BvNeg,
    BvAdd,
    BvSub,
    BvMul,
    BvUdiv,
    BvUrem,
    BvSdiv,
    BvSrem,
    BvSmod,
    BvShl,
    BvLshr,
    BvAshr,
    BvConcat,
    /// The highest and the lowest bit.
    BvExtract(u32, u32),
    BvZeroExtend(u32),
    BvSignExtend(u32),
    BvUlt,
    BvSlt,
    IntToBv(u32),
    UbvToInt,
    SbvToInt,

    /// Solver only: a compiled regular language, by its index.
    Language(u32),
    /// Solver only: `(s, i)` is the code of `s[i]`, and any character when `i` is out of range.
    Read,
    /// Solver only: an unknown that the solver introduces, named by a role, a number and its arguments.
    Witness(u16, u32),
}

impl Op {
    pub fn is_literal(self) -> bool {
        matches!(self, Self::Bool(_) | Self::Int(_) | Self::Str(_) | Self::Bv(..))
    }

    /// The sort of a well-sorted application, given the sort of each argument by position. Symbols and
    /// witnesses bring their own.
    pub(crate) fn sort(self, arg: impl Fn(usize) -> Sort) -> Option<Sort> {
        use Op::*;
        let width = |index: usize| if let Sort::BitVec(width) = arg(index) { width } else { 0 };
        Some(match self {
            Symbol(_) | Witness(..) => return None,
            Bool(_)
            | Not
            | And
            | Or
            | Eq
            | Distinct
            | Le
            | Lt
            | Contains
            | PrefixOf
            | SuffixOf
            | StrLt
            | StrLe
            | IsDigit
            | InRe
            | BvUlt
            | BvSlt
            | Js(self::Js::Test, _) => Sort::Bool,
            Int(_)
            | Add
            | Neg
            | Mul
            | Div
            | Mod
            | Abs
            | Len
            | IndexOf
            | LastIndexOf
            | IndexOfRe
            | ToCode
            | ToInt
            | SeqLen
            | UbvToInt
            | SbvToInt
            | Read
            | Js(self::Js::Search, _) => Sort::Int,
            Js(self::Js::Split | self::Js::Match | self::Js::Exec, _) => Sort::Seq,
            Str(_) | Concat | At | Substr | Replace | ReplaceAll | ReplaceRe | ReplaceReAll | Update
            | Reverse | ToLower | ToUpper | Repeat | FromCode | FromInt | SeqNth | Js(..) => Sort::String,
            ReNone | ReAll | ReAllChar | ToRe | ReRange | ReConcat | ReUnion | ReInter | ReComp | ReLoop
            | ReEcma(_) | Language(_) => Sort::RegLan,
            Ite => arg(1),
            BvNot | BvAnd | BvOr | BvXor | BvNeg | BvAdd | BvSub | BvMul | BvUdiv | BvUrem | BvSdiv
            | BvSrem | BvSmod | BvShl | BvLshr | BvAshr => arg(0),
            Bv(_, bits) | IntToBv(bits) => Sort::BitVec(bits),
            BvConcat => Sort::BitVec(width(0) + width(1)),
            BvExtract(high, low) => Sort::BitVec(high - low + 1),
            BvZeroExtend(bits) | BvSignExtend(bits) => Sort::BitVec(width(0) + bits),
        })
    }
}
