"""Sorts."""

from __future__ import annotations

from dataclasses import dataclass

from ._errors import TermError

__all__ = ["BitVecSort", "BoolSort", "IntSort", "ReSort", "SortRef", "StringSort"]

WIDEST = 65_536


@dataclass(frozen=True, repr=False)
class SortRef:
    """The sort of a term. Equal sorts compare equal."""

    _name: str
    _width: int = 0

    def name(self) -> str:
        return self._name

    def size(self) -> int:
        """The width of a bit-vector sort."""
        if not self._width:
            raise TermError(f"the sort {self} has no width")
        return self._width

    def __repr__(self) -> str:
        return f"BitVec({self._width})" if self._width else self._name


def native_sort(sort: SortRef) -> tuple[str, int]:
    if not isinstance(sort, SortRef):
        raise TermError(f"expected a sort, not {type(sort).__name__}")
    return sort._name, sort._width


def BoolSort() -> SortRef:
    return SortRef("Bool")


def IntSort() -> SortRef:
    return SortRef("Int")


def StringSort() -> SortRef:
    return SortRef("String")


def ReSort(s: SortRef) -> SortRef:
    """The sort of regular languages. `s` must be `StringSort()`."""
    if s != StringSort():
        raise TermError(f"regular languages are over String, not {s}")
    return SortRef("RegLan")


def BitVecSort(sz: int) -> SortRef:
    if not isinstance(sz, int) or not 1 <= sz <= WIDEST:
        raise TermError(f"a bit-vector needs a width from 1 to {WIDEST} bits")
    return SortRef("BitVec", sz)
