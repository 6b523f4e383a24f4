"""Formulas."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, overload

from ._arguments import iterable, whole
from ._errors import ArgumentError, TermError
from ._native import Term
from ._sorts import BoolSort
from ._symbols import Const, Consts, FreshConst
from ._terms import (
    ArithRef,
    BitsLike,
    BitVecRef,
    BoolLike,
    BoolRef,
    ExprRef,
    Operand,
    RealLike,
    ReRef,
    SeqRef,
    StringListRef,
    StrLike,
    alike,
    apply,
    as_character,
    flatten,
    has_one_character,
    is_character,
    wrap,
)

__all__ = [
    "And",
    "AtLeast",
    "AtMost",
    "Bool",
    "BoolVal",
    "BoolVector",
    "Bools",
    "Distinct",
    "FreshBool",
    "If",
    "Implies",
    "Not",
    "Or",
    "PbEq",
    "PbGe",
    "PbLe",
    "Xor",
    "is_bool",
    "is_false",
    "is_true",
]


def Bool(name: str) -> BoolRef:
    return Const(name, BoolSort())


def Bools(names: str | Iterable[str]) -> list[BoolRef]:
    return Consts(names, BoolSort())


def BoolVector(prefix: str, sz: int) -> list[BoolRef]:
    return [Bool(f"{prefix}__{index}") for index in range(whole("a size", sz))]


def FreshBool(prefix: str = "b") -> BoolRef:
    return FreshConst(BoolSort(), prefix)


def BoolVal(val: bool) -> BoolRef:
    return wrap(Term.of_bool(bool(val)))


def Not(a: BoolLike) -> BoolRef:
    return apply("not", a)


def And(*args: BoolLike | Iterable[BoolLike]) -> BoolRef:
    return apply("and", *flatten(args))


def Or(*args: BoolLike | Iterable[BoolLike]) -> BoolRef:
    return apply("or", *flatten(args))


def Xor(a: BoolLike, b: BoolLike) -> BoolRef:
    return apply("xor", a, b)


def Implies(a: BoolLike, b: BoolLike) -> BoolRef:
    return apply("=>", a, b)


def Distinct(*args: Operand | Iterable[Operand]) -> BoolRef:
    """No two have the same value."""
    return apply("distinct", *alike(*flatten(args)))


@overload
def If(a: BoolLike, b: BoolLike, c: BoolLike) -> BoolRef: ...  # type: ignore[overload-overlap]
@overload
def If(a: BoolLike, b: RealLike, c: RealLike) -> ArithRef: ...  # type: ignore[overload-overlap]
@overload
def If(a: BoolLike, b: BitsLike, c: BitsLike) -> BitVecRef: ...
@overload
def If(a: BoolLike, b: StrLike, c: StrLike) -> SeqRef: ...
@overload
def If(a: BoolLike, b: ReRef, c: ReRef) -> ReRef: ...
@overload
def If(a: BoolLike, b: ExprRef, c: ExprRef) -> Any: ...
def If(a: BoolLike, b: Operand, c: Operand) -> Any:
    """`b` where `a` holds, and `c` elsewhere."""
    choice = apply("ite", a, *alike(b, c))
    if isinstance(b, StringListRef) and isinstance(c, StringListRef):
        return StringListRef(choice._term)
    has_characters = has_one_character(b) and has_one_character(c) and (is_character(b) or is_character(c))
    return as_character(choice) if has_characters else choice


def total_weight(weighted: Iterable[tuple[BoolLike, int]]) -> ArithRef:
    pairs = [tuple(iterable("a weighted formula", pair)) for pair in iterable("the formulas", weighted)]
    if any(len(pair) != 2 for pair in pairs):
        raise ArgumentError("each formula comes in a pair with its weight")
    return apply("+", 0, *(apply("ite", formula, *alike(weight, 0)) for formula, weight in pairs))


def unweighted(args: list[Any]) -> tuple[list[tuple[BoolLike, int]], int]:
    if not args or isinstance(args[-1], BoolRef):
        raise TermError("a count of formulas needs a bound as its last argument")
    return [(formula, 1) for formula in args[:-1]], args[-1]


def AtMost(*args: BoolLike | int | Iterable[BoolLike | int]) -> BoolRef:
    """`AtMost(a, b, c, k)`: at most `k` of the formulas hold."""
    return PbLe(*unweighted(flatten(args)))


def AtLeast(*args: BoolLike | int | Iterable[BoolLike | int]) -> BoolRef:
    """`AtLeast(a, b, c, k)`: at least `k` of the formulas hold."""
    return PbGe(*unweighted(flatten(args)))


def PbLe(args: Iterable[tuple[BoolLike, int]], k: int) -> BoolRef:
    """The weights of the formulas that hold add up to at most `k`."""
    return total_weight(args) <= k


def PbGe(args: Iterable[tuple[BoolLike, int]], k: int) -> BoolRef:
    """The weights of the formulas that hold add up to at least `k`."""
    return total_weight(args) >= k


def PbEq(args: Iterable[tuple[BoolLike, int]], k: int) -> BoolRef:
    """The weights of the formulas that hold add up to `k`."""
    return total_weight(args) == k


def is_bool(a: object) -> bool:
    return isinstance(a, BoolRef)


def is_true(a: object) -> bool:
    return isinstance(a, BoolRef) and a.py_value() is True


def is_false(a: object) -> bool:
    return isinstance(a, BoolRef) and a.py_value() is False
