"""Integers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ._arguments import whole
from ._errors import TermError
from ._native import Term
from ._sorts import IntSort
from ._symbols import Const, Consts, FreshConst
from ._terms import ArithRef, BitVecRef, IntLike, IntNumRef, RealLike, alike, apply, arithmetic, flatten, wrap

__all__ = [
    "Abs",
    "FreshInt",
    "Int",
    "IntVal",
    "IntVector",
    "Ints",
    "Product",
    "Sum",
    "is_int",
    "is_int_value",
]


def Int(name: str) -> ArithRef:
    return Const(name, IntSort())


def Ints(names: str | Iterable[str]) -> list[ArithRef]:
    return Consts(names, IntSort())


def IntVector(prefix: str, sz: int) -> list[ArithRef]:
    return [Int(f"{prefix}__{index}") for index in range(whole("a size", sz))]


def FreshInt(prefix: str = "x") -> ArithRef:
    return FreshConst(IntSort(), prefix)


def IntVal(val: int | str) -> IntNumRef:
    """An `int`, or its decimal digits."""
    return wrap(Term.of_int(whole_number(val)))


def whole_number(val: int | str) -> int:
    if not isinstance(val, int | str):
        raise TermError(f"expected an int or its digits, not {type(val).__name__}")
    try:
        return int(val)
    except ValueError as error:
        raise TermError(str(error)) from None


def Abs(arg: IntLike | RealLike) -> ArithRef:
    return arithmetic("abs", arg)


def Sum(*args: IntLike | BitVecRef | Iterable[IntLike | BitVecRef]) -> Any:
    """Of numbers, or of bit-vectors."""
    return fold("+", "bvadd", 0, flatten(args))


def Product(*args: IntLike | BitVecRef | Iterable[IntLike | BitVecRef]) -> Any:
    """Of numbers, or of bit-vectors."""
    return fold("*", "bvmul", 1, flatten(args))


def fold(on_integers: str, on_bits: str, unit: int, args: list[Any]) -> Any:
    if not any(isinstance(arg, BitVecRef) for arg in args):
        return arithmetic(on_integers, *(args or [unit]))
    return args[0] if len(args) == 1 else apply(on_bits, *alike(*args))


def is_int(a: object) -> bool:
    return isinstance(a, ArithRef) and a.is_int()


def is_int_value(a: object) -> bool:
    return isinstance(a, IntNumRef)
