"""Regular languages."""

from __future__ import annotations

from collections.abc import Iterable
from re import Pattern as Compiled
from typing import Any

from ._errors import TermError
from ._native import Term
from ._sorts import ReSort, SeqSortRef, SortRef, StringSort
from ._terms import BoolRef, ReRef, StrLike, apply, flatten, wrap
from .patterns import Pattern

__all__ = [
    "AllChar",
    "Complement",
    "Diff",
    "Empty",
    "Full",
    "InRe",
    "Intersect",
    "Loop",
    "Option",
    "Plus",
    "Range",
    "Re",
    "Star",
    "Union",
    "is_re",
]


def constant(name: str, sort: SortRef | None) -> ReRef:
    if sort not in (None, ReSort(StringSort())):
        raise TermError(f"expected ReSort(StringSort()), not {sort}")
    return apply(name)


def Re(s: StrLike) -> ReRef:
    """The language of just this string, which is not read as a pattern. `js.RegExp` reads patterns."""
    return apply("str.to_re", s)


def InRe(s: StrLike, re: ReRef | Compiled[Any]) -> BoolRef:
    """The whole of `s` is in the language, or matches the compiled pattern."""
    return apply("str.in_re", s, Pattern(re).language() if isinstance(re, Compiled) else re)


def Empty(s: SortRef) -> Any:
    """The empty string or sequence, or the language without strings."""
    if not isinstance(s, SeqSortRef):
        return constant("re.none", s)
    return wrap(Term.of_str("") if s.is_string() else Term.sequence(s.basis()._sort, []))


def Full(s: SortRef | None = None) -> ReRef:
    """Every string."""
    return constant("re.all", s)


def AllChar(regex_sort: SortRef | None = None) -> ReRef:
    """Every string of one character."""
    return constant("re.allchar", regex_sort)


def Range(lo: StrLike, hi: StrLike) -> ReRef:
    """The characters from `lo` to `hi`, or none unless both are single characters."""
    return apply("re.range", lo, hi)


def Union(*args: ReRef | Iterable[ReRef]) -> ReRef:
    return apply("re.union", *flatten(args))


def Intersect(*args: ReRef | Iterable[ReRef]) -> ReRef:
    return apply("re.inter", *flatten(args))


def Diff(a: ReRef, b: ReRef) -> ReRef:
    return apply("re.diff", a, b)


def Complement(re: ReRef) -> ReRef:
    return apply("re.comp", re)


def Star(re: ReRef) -> ReRef:
    return apply("re.*", re)


def Plus(re: ReRef) -> ReRef:
    return apply("re.+", re)


def Option(re: ReRef) -> ReRef:
    return apply("re.opt", re)


def Loop(re: ReRef, lo: int, hi: int = 0) -> ReRef:
    """From `lo` to `hi` repetitions. As in z3py, a `hi` of 0 is no upper bound."""
    return apply("re.loop", re, indices=[lo] if isinstance(hi, int) and hi == 0 else [lo, hi])


def is_re(s: object) -> bool:
    return isinstance(s, ReRef)
