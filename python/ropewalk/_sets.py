"""Sets. As in z3py, those of `SetSort` are arrays of truth values, and those of `FiniteSetSort` are not."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ._arrays import ArrayRef, ArraySortRef, K, Select, Store, as_part
from ._errors import TermError
from ._native import Term
from ._sorts import BoolSort, SortRef, make_sort, native_sort
from ._terms import CLASSES, BoolRef, ExprRef, Operand, apply, flatten, infix, lift, wrap

__all__ = [
    "EmptySet",
    "FiniteSetDifference",
    "FiniteSetEmpty",
    "FiniteSetIntersect",
    "FiniteSetMember",
    "FiniteSetRef",
    "FiniteSetSort",
    "FiniteSetSubset",
    "FiniteSetUnion",
    "FullSet",
    "IsMember",
    "IsSubset",
    "SetAdd",
    "SetComplement",
    "SetDel",
    "SetDifference",
    "SetIntersect",
    "SetSort",
    "SetUnion",
    "Singleton",
]


def SetSort(s: SortRef) -> ArraySortRef:
    return make_sort("Array", [s, BoolSort()])


def EmptySet(s: SortRef) -> ArrayRef:
    """`s` is the sort of the members."""
    return K(s, False)


def FullSet(s: SortRef) -> ArrayRef:
    """Every value of the sort `s`."""
    return K(s, True)


def checked(s: ArrayRef) -> ArrayRef:
    if not isinstance(s, FiniteSetRef) and not (isinstance(s, ArrayRef) and s.range() == BoolSort()):
        raise TermError(f"expected a set, not {lift(s).sort()}")
    return s


def SetAdd(s: ArrayRef, e: Operand) -> ArrayRef:
    return Store(checked(s), [e], True)


def SetDel(s: ArrayRef, e: Operand) -> ArrayRef:
    return Store(checked(s), [e], False)


def IsMember(e: Operand, s: ArrayRef) -> BoolRef:
    return Select(checked(s), [e])


def IsSubset(a: ArrayRef, b: ArrayRef) -> BoolRef:
    return apply("subset", a, b)


def SetUnion(*args: ArrayRef | Iterable[ArrayRef]) -> ArrayRef:
    return apply("union", *flatten(args))


def SetIntersect(*args: ArrayRef | Iterable[ArrayRef]) -> ArrayRef:
    return apply("intersection", *flatten(args))


def SetDifference(a: ArrayRef, b: ArrayRef) -> ArrayRef:
    return apply("setminus", a, b)


def SetComplement(s: ArrayRef) -> ArrayRef:
    return apply("complement", s)


class FiniteSetRef(ExprRef):
    """A term of the sort that SMT-LIB text calls `Set`. `|` unites, `&` intersects and `-` subtracts."""

    __slots__ = ()

    def members(self) -> list[Any]:
        """The members of a value."""
        return [wrap(member) for member in self._term.members()]

    __or__, __and__, __sub__ = infix("set.union"), infix("set.inter"), infix("set.minus")


CLASSES["FiniteSet"] = (FiniteSetRef, FiniteSetRef)


def FiniteSetSort(elem_sort: SortRef) -> SortRef:
    return make_sort("FiniteSet", [elem_sort])


def FiniteSetEmpty(set_sort: SortRef) -> FiniteSetRef:
    """`set_sort` is the sort of the set itself."""
    sort = native_sort(set_sort)
    if sort.kind() != "FiniteSet":
        raise TermError(f"expected a FiniteSetSort, not {set_sort}")
    return wrap(Term.set(sort.parts()[0], []))


def Singleton(elem: Operand) -> FiniteSetRef:
    member = lift(elem)
    return wrap(Term.set(member.sort(), [member]))


def FiniteSetMember(elem: Operand, set: FiniteSetRef) -> BoolRef:
    return apply("set.member", as_part(elem, set, 0), set)


def FiniteSetSubset(s1: FiniteSetRef, s2: FiniteSetRef) -> BoolRef:
    return apply("set.subset", s1, s2)


def FiniteSetUnion(s1: FiniteSetRef, s2: FiniteSetRef) -> FiniteSetRef:
    return apply("set.union", s1, s2)


def FiniteSetIntersect(s1: FiniteSetRef, s2: FiniteSetRef) -> FiniteSetRef:
    return apply("set.inter", s1, s2)


def FiniteSetDifference(s1: FiniteSetRef, s2: FiniteSetRef) -> FiniteSetRef:
    return apply("set.minus", s1, s2)
