"""Reals."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from ._arguments import whole
from ._errors import ArgumentError, TermError
from ._native import Term
from ._sorts import RealSort
from ._symbols import Const, Consts, FreshConst
from ._terms import CLASSES, ArithRef, BoolRef, IntLike, IntNumRef, RealLike, apply, arithmetic, lift, wrap

__all__ = [
    "FreshReal",
    "IsInt",
    "Q",
    "RatNumRef",
    "RatVal",
    "Real",
    "RealVal",
    "RealVector",
    "Reals",
    "ToInt",
    "ToReal",
    "is_arith",
    "is_rational_value",
    "is_real",
]

MOST_PLACES = 100_000


class RatNumRef(ArithRef):
    """A real value, which is always rational."""

    __slots__ = ()

    def as_fraction(self) -> Fraction:
        return Fraction(*self._term.fraction())

    def numerator_as_long(self) -> int:
        return self._term.fraction()[0]

    def denominator_as_long(self) -> int:
        return self._term.fraction()[1]

    def numerator(self) -> IntNumRef:
        return wrap(Term.of_int(self.numerator_as_long()))

    def denominator(self) -> IntNumRef:
        return wrap(Term.of_int(self.denominator_as_long()))

    def is_int_value(self) -> bool:
        return self.denominator_as_long() == 1

    def as_long(self) -> int:
        if not self.is_int_value():
            raise TermError(f"{self} is not a whole number")
        return self.numerator_as_long()

    def as_string(self) -> str:
        """As `2` or `-1/3`."""
        return f"{self.numerator()}" + ("" if self.is_int_value() else f"/{self.denominator()}")

    def as_decimal(self, prec: int) -> str:
        """With at most `prec` digits after the point, and a `?` if there are more."""
        if not 0 <= whole("a precision", prec) <= MOST_PLACES:
            raise ArgumentError(f"a precision is from 0 to {MOST_PLACES}")
        digits, is_exact = self._term.decimal(prec)
        return digits if is_exact else digits + "?"

    def py_value(self) -> float:
        """The nearest `float`."""
        return float(self._term.decimal(1100)[0])

    __float__ = py_value
    __repr__ = as_string


CLASSES["Real"] = (ArithRef, RatNumRef)


def Real(name: str) -> ArithRef:
    return Const(name, RealSort())


def Reals(names: str | Iterable[str]) -> list[ArithRef]:
    return Consts(names, RealSort())


def RealVector(prefix: str, sz: int) -> list[ArithRef]:
    return [Real(f"{prefix}__{index}") for index in range(whole("a size", sz))]


def FreshReal(prefix: str = "b") -> ArithRef:
    return FreshConst(RealSort(), prefix)


def RealVal(val: int | float | Fraction | str) -> RatNumRef:
    """A number, or text such as `2/7` or `1e-9`. A `float` stands for the decimal that Python prints."""
    if isinstance(val, str):
        return wrap(Term.of_decimal(val))
    if not isinstance(val, int | float | Fraction):
        raise TermError(f"expected a number or its digits, not {type(val).__name__}")
    return wrap(lift(Fraction(val) if isinstance(val, int) else val))


def RatVal(a: int | str, b: int | str) -> RatNumRef:
    """The fraction `a / b`."""
    return wrap(Term.of_fraction((RealVal(a).as_long(), RealVal(b).as_long())))


Q = RatVal


def ToReal(a: IntLike) -> ArithRef:
    return arithmetic("to_real", a)


def ToInt(a: RealLike) -> ArithRef:
    """The greatest integer that is not above `a`."""
    return apply("to_int", a)


def IsInt(a: RealLike) -> BoolRef:
    return apply("is_int", a)


def is_arith(a: object) -> bool:
    return isinstance(a, ArithRef)


def is_real(a: object) -> bool:
    return isinstance(a, ArithRef) and a.is_real()


def is_rational_value(a: object) -> bool:
    return isinstance(a, RatNumRef)
