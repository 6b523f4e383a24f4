//! The operators, and the sort that each gives.
//!
//! The set is small: whoever builds terms spells `=>`, `>`, `bvuge`, `re.diff`, `bvnand`, the overflow
//! predicates, chained comparisons and the C summaries with these. Unless a comment says otherwise, an
//! operator has the arguments and the meaning of its SMT-LIB namesake.

use crate::{IntId, PatternId, Sort, SortId, SymbolId, WordId};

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

/// A function that rewrites its first argument from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Recoding {
    /// `toLowerCase`
    Lower,
    /// `toUpperCase`
    Upper,
    /// `encodeURIComponent`, or `""` where that throws.
    EncodeUri,
    /// `decodeURIComponent`, or `""` where that throws.
    DecodeUri,
    /// `(s, key, value, ...)` for literals, of which no key is empty. At each place, the first key that fits.
    Table,
    /// Solver only: each character above 0xFFFF as its pair.
    Units,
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
    /// A numerator and a positive denominator, in lowest terms.
    Real(IntId, IntId),

    /// A bound variable. It belongs to one binder, which does not bind it again inside itself.
    Variable(SymbolId),
    /// This many variables, the body, and then any number of triggers.
    Forall(u32),
    /// The terms of one `:pattern`. It is true, and stands only in a `Forall`.
    Trigger,
    /// A function applied to its variables, and the body that defines it. It is only ever asserted.
    Recursive,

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

    /// One or more arguments.
    RealAdd,
    /// One or more arguments.
    RealMul,
    /// Two arguments.
    RealLe,
    /// `/` on two arguments. Division by zero is a free function of the dividend.
    Divide,
    ToReal,
    /// `to_int`
    Floor,

    // The operators from here to `Repeat` that need no characters also take sequences.
    /// Any number of arguments, but at least one for sequences.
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
    /// `(s, n)`, which is empty unless `n` is positive. For a sequence, `n` is a numeral.
    Repeat,
    Recode(Recoding),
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

    /// The empty sequence of this sort.
    SeqEmpty(SortId),
    SeqUnit,
    SeqLen,
    /// Out of range it is a free function, but `""` on the result of a JavaScript operation.
    SeqNth,
    /// `(q, separator)` for a sequence of strings.
    Join,

    /// The constructor at this index of a datatype, applied to its fields.
    Construct(SortId, u32),
    /// Whether the argument has the constructor at this index.
    Is(u32),
    /// A constructor and one of its fields, by index. On another constructor it is a free function.
    Field(u32, u32),

    // A set is an array of Booleans.
    /// The array of this sort that has its argument at every index.
    ConstArray(SortId),
    Select,
    Store,
    /// Two arrays of Booleans, of one sort.
    Union,
    /// Two arrays of Booleans, of one sort.
    Inter,
    /// Two arrays of Booleans, of one sort.
    Minus,
    /// A set as the array of this sort with the same members, or an array as a set.
    Recast(SortId),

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
    /// Solver only: `seq.unit` for sequences of this sort, which the solver writes as strings of codes.
    Unit(SortId),
    /// Solver only: `seq.nth` for sequences of this sort.
    Item(SortId),
    /// Solver only: the result of a JavaScript operation, as a string of codes.
    Codes,
    /// Solver only: an unknown that the solver introduces, named by a role, a number and its arguments.
    Witness(u16, u32),
}

impl Op {
    pub fn is_literal(self) -> bool {
        matches!(self, Self::Bool(_) | Self::Int(_) | Self::Str(_) | Self::Bv(..) | Self::Real(..))
    }

    /// The sort of a well-sorted application, given the sort of each argument by position. Symbols and
    /// witnesses bring their own.
    pub(crate) fn sort(self, arity: usize, arg: impl Fn(usize) -> Sort) -> Option<Sort> {
        use Op::*;
        let width = |index: usize| if let Sort::BitVec(width) = arg(index) { width } else { 0 };
        Some(match self {
            Symbol(_) | Variable(_) | Witness(..) => return None,
            Forall(_) | Trigger | Recursive | RealLe => Sort::Bool,
            Real(..) | RealAdd | RealMul | Divide | ToReal => Sort::Real,
            Floor => Sort::Int,
            Concat if arity == 0 => Sort::String,
            Concat | At | Substr | Replace | ReplaceAll | Update | Reverse | Repeat => arg(0),
            SeqEmpty(id) | Construct(id, _) | ConstArray(id) | Recast(id) => id.sort(),
            SeqUnit => Sort::seq(arg(0)),
            SeqNth | Select => arg(0).id()?.element(),
            Item(id) => id.element(),
            Field(constructor, field) => {
                arg(0).id()?.constructors()[constructor as usize].fields[field as usize].sort
            }
            Store | Union | Inter | Minus => arg(0),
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
            | Is(_)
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
            Js(self::Js::Split | self::Js::Match | self::Js::Exec, _) => Sort::STRINGS,
            Str(_) | ReplaceRe | ReplaceReAll | ToLower | ToUpper | FromCode | FromInt | Js(..) | Unit(_)
            | Codes | Recode(_) | Join => Sort::String,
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
