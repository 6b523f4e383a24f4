"""Unknowns and uninterpreted functions. Two with the same name and sorts are the same."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ._errors import TermError
from ._native import Term
from ._sorts import SortRef, native_sort
from ._terms import ExprRef, Operand, flatten, lift, wrap

__all__ = ["Const", "Consts", "FreshConst", "FuncDeclRef", "Function", "is_expr"]


@dataclass(frozen=True, repr=False)
class FuncDeclRef:
    """An uninterpreted function, or without parameters the declaration of an unknown."""

    _name: str
    _params: tuple[SortRef, ...]
    _sort: SortRef

    def name(self) -> str:
        return self._name

    def arity(self) -> int:
        return len(self._params)

    def domain(self, i: int) -> SortRef:
        return self._params[i]

    def range(self) -> SortRef:
        return self._sort

    def __call__(self, *args: Operand | Iterable[Operand]) -> Any:
        params = [native_sort(param) for param in self._params]
        widths = dict(enumerate(width for _, width in params))
        terms = [lift(arg, widths.get(at, 0)) for at, arg in enumerate(flatten(args))]
        return wrap(Term.call(self._name, params, native_sort(self._sort), terms))

    def __repr__(self) -> str:
        return self._name


def Function(name: str, *sig: SortRef | Iterable[SortRef]) -> FuncDeclRef:
    """The sorts are those of the parameters, then that of the result."""
    sorts = flatten(sig)
    if not sorts:
        raise TermError("a function needs the sort of its result")
    for sort in sorts:
        native_sort(sort)
    return FuncDeclRef(name, tuple(sorts[:-1]), sorts[-1])


def Const(name: str, sort: SortRef) -> Any:
    """The unknown of this name and sort."""
    return wrap(Term.call(name, (), native_sort(sort), ()))


def Consts(names: str | Iterable[str], sort: SortRef) -> list[Any]:
    """One unknown for each name. A `str` is split at white space."""
    return [Const(name, sort) for name in (names.split() if isinstance(names, str) else names)]


def FreshConst(sort: SortRef, prefix: str = "c") -> Any:
    """An unknown with a random name, which no other has."""
    return Const(f"{prefix}!{os.urandom(12).hex()}", sort)


def is_expr(a: object) -> bool:
    return isinstance(a, ExprRef)
