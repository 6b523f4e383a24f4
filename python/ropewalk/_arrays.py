"""Arrays. One with several indices is an array of arrays."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import Any

from ._errors import TermError
from ._native import Term
from ._sorts import SORT_CLASSES, SortRef, make_sort, native_sort, parts_of
from ._symbols import Const
from ._terms import CLASSES, ExprRef, Operand, apply, flatten, lift, wrap

__all__ = ["Array", "ArrayRef", "ArraySort", "ArraySortRef", "K", "Select", "Store", "is_array"]


class ArraySortRef(SortRef):
    __slots__ = ()

    def domain(self) -> Any:
        return parts_of(self)[0]

    def range(self) -> Any:
        return parts_of(self)[1]


class ArrayRef(ExprRef):
    """A total map. A value has one element at all but finitely many indices."""

    __slots__ = ()

    def domain(self) -> Any:
        return self.sort().domain()

    def range(self) -> Any:
        return self.sort().range()

    def __getitem__(self, arg: Operand | tuple[Operand, ...]) -> Any:
        return Select(self, arg)

    def __iter__(self) -> Any:
        raise TermError("a term cannot be iterated over; use entries() or members() of a value")

    def else_value(self) -> Any:
        """The element of a value at each index that `entries` leaves out."""
        return wrap(self._term.otherwise())

    def entries(self) -> list[tuple[Any, Any]]:
        """Each index at which a value has another element, with that element."""
        return [(wrap(index), wrap(element)) for index, element in self._term.entries()]

    def members(self) -> list[Any]:
        """The indices at which a value holds `True`, if those are few."""
        return [wrap(member) for member in self._term.members()]


SORT_CLASSES["Array"] = ArraySortRef
CLASSES["Array"] = (ArrayRef, ArrayRef)


def as_part(value: object, container: object, part: int) -> ExprRef:
    """`value` as the index (0) or the element (1) of an array or a set, so an `int` may be a bit-vector."""
    parts = lift(container).sort().parts()
    return wrap(lift(value, parts[part].width() if part < len(parts) else 0))


def ArraySort(*sig: SortRef | Iterable[SortRef]) -> ArraySortRef:
    """The sorts are those of the indices, then that of the elements."""
    sorts = flatten(sig)
    if len(sorts) < 2:
        raise TermError("an array needs the sorts of its index and of its elements")
    return reduce(lambda element, index: make_sort("Array", [index, element]), reversed(sorts))


def Array(name: str, *sorts: SortRef | Iterable[SortRef]) -> ArrayRef:
    return Const(name, ArraySort(*sorts))


def K(dom: SortRef, v: Operand) -> ArrayRef:
    """The array with `v` at every index of the sort `dom`."""
    return wrap(Term.constant_array(native_sort(dom), lift(v)))


def Select(a: ArrayRef, *args: Operand | Iterable[Operand]) -> Any:
    """The element at these indices. The same as `a[i]`."""
    indices = flatten(args)
    if not indices:
        raise TermError("Select needs an index")
    return reduce(lambda array, index: apply("select", array, as_part(index, array, 0)), indices, a)


def Store(a: ArrayRef, *args: Operand | Iterable[Operand]) -> ArrayRef:
    """`Store(a, i, v)` is like `a`, but has `v` at `i`."""
    operands = flatten(args)
    if len(operands) < 2:
        raise TermError("Store needs an index and an element")
    *indices, result = operands
    arrays = [a]
    for index in indices[:-1]:
        arrays.append(Select(arrays[-1], index))
    for array, index in zip(reversed(arrays), reversed(indices), strict=True):
        result = apply("store", array, as_part(index, array, 0), as_part(result, array, 1))
    return result


def is_array(a: object) -> bool:
    return isinstance(a, ArrayRef)
