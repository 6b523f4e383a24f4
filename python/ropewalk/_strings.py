"""Strings and other sequences. Positions count from 0, and a character is a string of length one."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, overload

from ._arrays import ArrayRef, Store
from ._errors import TermError
from ._native import Term
from ._sorts import StringSort
from ._symbols import Const, Consts
from ._terms import (
    ArithRef,
    BitVecRef,
    BoolRef,
    IntLike,
    Operand,
    ReRef,
    SeqRef,
    StrLike,
    apply,
    as_character,
    flatten,
    has_one_character,
    is_character,
    lift,
    wrap,
)

__all__ = [
    "CharFromBv",
    "CharIsDigit",
    "CharToBv",
    "CharToInt",
    "CharVal",
    "Concat",
    "Contains",
    "Extract",
    "IndexOf",
    "IndexOfRe",
    "IntToStr",
    "LastIndexOf",
    "Length",
    "LengthBV",
    "PrefixOf",
    "Replace",
    "ReplaceAll",
    "ReplaceRe",
    "ReplaceReAll",
    "Reverse",
    "SeqPower",
    "StrFromCode",
    "StrToCode",
    "StrToInt",
    "String",
    "StringVal",
    "Strings",
    "SubSeq",
    "SubString",
    "SuffixOf",
    "ToLower",
    "ToUpper",
    "Unit",
    "Update",
    "is_seq",
    "is_string",
    "is_string_value",
]

LAST_CHARACTER = 0x2FFFF


def String(name: str) -> SeqRef:
    return Const(name, StringSort())


def Strings(names: str | Iterable[str]) -> list[SeqRef]:
    return Consts(names, StringSort())


def StringVal(s: str | bytes, *, escapes: bool = True) -> SeqRef:
    r"""As in z3py, `\u{41}` and `\u0041` in a `str` stand for `A`, unless `escapes` is false."""
    if not isinstance(s, str | bytes):
        raise TermError(f"expected a str or bytes, not {type(s).__name__}")
    return wrap(Term.of_str(s) if isinstance(s, str) and not escapes else lift(s))


def Length(s: StrLike) -> ArithRef:
    return apply("seq.len", s)


def LengthBV(s: StrLike, num_bits: int) -> BitVecRef:
    """The length modulo 2 to the `num_bits`, as a machine integer holds it."""
    return apply("str.len_bv", s, indices=[num_bits])


@overload
def Concat(*args: StrLike | Iterable[StrLike]) -> SeqRef: ...  # type: ignore[overload-overlap]
@overload
def Concat(*args: ReRef | Iterable[ReRef]) -> ReRef: ...
@overload
def Concat(*args: BitVecRef | Iterable[BitVecRef]) -> BitVecRef: ...
def Concat(*args: Any) -> Any:
    """Of sequences, of languages or of bit-vectors."""
    parts = flatten(args)
    first = parts[0] if parts else None
    if isinstance(first, BitVecRef):
        return apply("concat", *parts) if parts[1:] else first
    return apply("re.++" if isinstance(first, ReRef) else "str.++", *parts)


def SubString(s: StrLike, offset: IntLike, length: IntLike) -> SeqRef:
    """At most `length` characters or items from `offset`, or none out of range."""
    return apply("str.substr", s, offset, length)


SubSeq = SubString


@overload
def Extract(high: int, low: int, a: BitVecRef) -> BitVecRef: ...
@overload
def Extract(high: StrLike, low: IntLike, a: IntLike) -> SeqRef: ...
def Extract(high: Any, low: Any, a: Any) -> Any:
    """The bits of `a` from `high` down to `low`. With a sequence first, the same as `SubString`."""
    if isinstance(high, SeqRef | str | bytes):
        return SubString(high, low, a)
    return apply("extract", a, indices=[high, low])


def PrefixOf(a: StrLike, b: StrLike) -> BoolRef:
    """`b` starts with `a`."""
    return apply("str.prefixof", a, b)


def SuffixOf(a: StrLike, b: StrLike) -> BoolRef:
    """`b` ends with `a`."""
    return apply("str.suffixof", a, b)


def Contains(a: StrLike, b: StrLike) -> BoolRef:
    """`b` occurs in `a`."""
    return apply("str.contains", a, b)


def IndexOf(s: StrLike, substr: StrLike, offset: IntLike | None = None) -> ArithRef:
    """The first occurrence at or after `offset`, or -1."""
    return apply("str.indexof", s, substr, 0 if offset is None else offset)


def LastIndexOf(s: StrLike, substr: StrLike) -> ArithRef:
    return apply("seq.last_indexof", s, substr)


def IndexOfRe(s: StrLike, re: ReRef, offset: IntLike = 0) -> ArithRef:
    """The first match at or after `offset`, or -1."""
    return apply("str.indexof_re", s, re, offset)


def Replace(s: StrLike, src: StrLike, dst: StrLike) -> SeqRef:
    """Replaces the first occurrence."""
    return apply("str.replace", s, src, dst)


def ReplaceAll(s: StrLike, src: StrLike, dst: StrLike) -> SeqRef:
    return apply("str.replace_all", s, src, dst)


def ReplaceRe(s: StrLike, re: ReRef, dst: StrLike) -> SeqRef:
    """Replaces the leftmost match, taking the shortest there."""
    return apply("str.replace_re", s, re, dst)


def ReplaceReAll(s: StrLike, re: ReRef, dst: StrLike) -> SeqRef:
    """Replaces every shortest match that is not empty."""
    return apply("str.replace_re_all", s, re, dst)


@overload
def Update(s: StrLike, offset: IntLike, dst: StrLike) -> SeqRef: ...
@overload
def Update(s: ArrayRef, offset: Operand, dst: Operand, *more: Operand) -> ArrayRef: ...
def Update(s: Any, offset: Any, dst: Any, *more: Any) -> Any:
    """Overwrites a sequence from `offset`, keeping the length. On an array, the same as `Store`."""
    if isinstance(s, ArrayRef):
        return Store(s, offset, dst, *more)
    return apply("str.update", s, offset, dst, *more)


def SeqPower(s: StrLike, n: int) -> SeqRef:
    """`s` written `n` times, which is never expanded. The same as `s ** n`."""
    return apply("seq.repeat", s, n)


def Reverse(s: StrLike) -> SeqRef:
    return apply("str.rev", s)


def ToLower(s: StrLike) -> SeqRef:
    """Maps ASCII letters only."""
    return apply("str.to_lower", s)


def ToUpper(s: StrLike) -> SeqRef:
    """Maps ASCII letters only."""
    return apply("str.to_upper", s)


def StrToInt(s: StrLike) -> ArithRef:
    """The number that the decimal digits spell, or -1."""
    return apply("str.to_int", s)


def IntToStr(s: IntLike) -> SeqRef:
    """The decimal digits, or `""` for a negative number."""
    return apply("str.from_int", s)


def StrToCode(s: StrLike) -> ArithRef:
    """The code point of a single character, or -1."""
    return apply("str.to_code", s)


def StrFromCode(c: IntLike) -> SeqRef:
    """The character with this code point, or `""` if there is none."""
    return apply("str.from_code", c)


def CharVal(ch: str | int) -> SeqRef:
    """A character, or its code point."""
    code = ord(ch) if isinstance(ch, str) and len(ch) == 1 else ch
    if not isinstance(code, int) or not 0 <= code <= LAST_CHARACTER:
        raise TermError(f"expected one character or a code point up to {LAST_CHARACTER:#x}")
    return as_character(StringVal(chr(code)))


def Unit(a: Operand) -> SeqRef:
    """The sequence of one item. That of a character, such as `s[i]` or `CharVal("a")`, is a string."""
    if is_character(a) or (isinstance(a, str | bytes) and has_one_character(a)):
        return as_character(apply("str.++", a))
    if isinstance(a, str | bytes):
        raise TermError("Unit needs a character, or StringVal(...) for a sequence of strings")
    item = lift(a)
    return wrap(Term.sequence(item.sort(), [item]))


def CharToInt(ch: StrLike) -> ArithRef:
    return apply("char.to_int", ch)


def CharToBv(ch: StrLike) -> BitVecRef:
    """The code point in 18 bits."""
    return apply("char.to_bv", ch)


def CharFromBv(bv: BitVecRef) -> SeqRef:
    """The character with this code point, or any character if there is none."""
    return as_character(apply("char.from_bv", bv))


def CharIsDigit(ch: StrLike) -> BoolRef:
    return apply("str.is_digit", ch)


def is_string(a: object) -> bool:
    return isinstance(a, SeqRef) and a.is_string()


def is_seq(a: object) -> bool:
    return isinstance(a, SeqRef)


def is_string_value(a: object) -> bool:
    return isinstance(a, SeqRef) and a.is_string_value()
