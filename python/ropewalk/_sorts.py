"""Sorts.

Invariant: a sort's class follows from its kind, as `wrap_sort` alone chooses it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ._errors import TermError
from ._native import Sort

__all__ = [
    "BitVecSort",
    "BoolSort",
    "DeclareSort",
    "IntSort",
    "ReSort",
    "RealSort",
    "SeqSort",
    "SeqSortRef",
    "SortRef",
    "StringSort",
    "is_sort",
]

WIDEST = 65_536


class SortRef:
    """The sort of a term. Equal sorts compare equal."""

    __slots__ = ("_sort",)

    def __init__(self, sort: Sort) -> None:
        self._sort = sort

    def name(self) -> str:
        return self._sort.name()

    def size(self) -> int:
        """The width of a bit-vector sort."""
        if not self._sort.width():
            raise TermError(f"the sort {self} has no width")
        return self._sort.width()

    def sexpr(self) -> str:
        return str(self._sort)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, SortRef) and self._sort == other._sort

    def __hash__(self) -> int:
        return hash(self._sort)

    def __repr__(self) -> str:
        parts = [self._sort.width()] if self._sort.width() else parts_of(self)
        return self._sort.name() + (f"({', '.join(map(repr, parts))})" if parts else "")

    def __deepcopy__(self, memo: object) -> SortRef:
        return self

    def __copy__(self) -> SortRef:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        sort = self._sort
        if sort.kind() == "Datatype":
            group = with_field_sorts(sort.group(), wrap_sort)
            return make_datatype, (group, sort.name(), parts_of(self)), getattr(self, "__dict__", None)
        return make_sort, (sort.kind(), parts_of(self), sort.name(), sort.width())


class SeqSortRef(SortRef):
    """The sort of strings, or of other sequences."""

    __slots__ = ()

    def is_string(self) -> bool:
        return self._sort.kind() == "String"

    def basis(self) -> Any:
        """The sort of an item. A character is a string."""
        return self if self.is_string() else parts_of(self)[0]


# The modules of arrays and of datatypes add their own.
SORT_CLASSES: dict[str, type[SortRef]] = {"String": SeqSortRef, "Seq": SeqSortRef}


def wrap_sort(sort: Sort) -> Any:
    return SORT_CLASSES.get(sort.kind(), SortRef)(sort)


def native_sort(sort: SortRef) -> Sort:
    if not isinstance(sort, SortRef):
        raise TermError(f"expected a sort, not {type(sort).__name__}")
    return sort._sort


def make_sort(kind: str, parts: list[SortRef], name: str = "", width: int = 0) -> Any:
    return wrap_sort(Sort(kind, name, width, [native_sort(part) for part in parts]))


def with_field_sorts(group: list[Any], convert: Callable[[Any], Any]) -> list[Any]:
    return [
        (
            name,
            parameters,
            [(each, [(field, convert(sort)) for field, sort in fields]) for each, fields in constructors],
        )
        for name, parameters, constructors in group
    ]


def make_datatype(group: list[Any], name: str, args: list[SortRef]) -> Any:
    return wrap_sort(Sort.datatype(with_field_sorts(group, native_sort), name, [arg._sort for arg in args]))


def parts_of(sort: SortRef) -> list[Any]:
    return [wrap_sort(part) for part in sort._sort.parts()]


BOOL, INT, REAL, STRING, LANGUAGE = (
    make_sort(kind, []) for kind in ["Bool", "Int", "Real", "String", "RegLan"]
)


def BoolSort() -> SortRef:
    return BOOL


def IntSort() -> SortRef:
    return INT


def RealSort() -> SortRef:
    return REAL


def StringSort() -> SeqSortRef:
    return STRING


def ReSort(s: SortRef) -> SortRef:
    """The sort of regular languages. `s` must be `StringSort()`."""
    if not isinstance(s, SortRef) or s != STRING:
        raise TermError(f"regular languages are over String, not {s}")
    return LANGUAGE


def BitVecSort(sz: int) -> SortRef:
    if not isinstance(sz, int) or not 1 <= sz <= WIDEST:
        raise TermError(f"a bit-vector needs a width from 1 to {WIDEST} bits")
    return make_sort("BitVec", [], width=sz)


def SeqSort(s: SortRef) -> SeqSortRef:
    """Finite sequences whose items have the sort `s`."""
    return make_sort("Seq", [s])


def DeclareSort(name: str) -> SortRef:
    """An uninterpreted sort, with as many elements as a query needs. Two with the same name are the same."""
    return make_sort("Declared", [], name)


def is_sort(s: object) -> bool:
    return isinstance(s, SortRef)
