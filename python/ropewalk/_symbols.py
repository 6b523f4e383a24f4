"""Unknowns and uninterpreted functions. Two with the same name and sorts are the same."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from . import _native
from ._arguments import item, iterable
from ._errors import TermError
from ._kinds import Z3_OP_UNINTERPRETED
from ._native import Sort, Term
from ._sorts import SortRef, native_sort
from ._terms import ExprRef, Operand, flatten, lift, wrap

__all__ = ["Const", "Consts", "FreshConst", "FuncDeclRef", "Function", "is_expr"]


def as_sort(value: object, sort: Sort) -> Term:
    """`value` where this sort is wanted, so that an integer may be a bit-vector or a real."""
    term = lift(value, sort.width())
    return Term.apply("to_real", (), [term]) if (term.kind(), sort.kind()) == ("Int", "Real") else term


@dataclass(frozen=True, repr=False)
class FuncDeclRef:
    """A function, or without parameters the declaration of an unknown."""

    _name: str
    _params: tuple[SortRef, ...]
    _sort: SortRef

    def name(self) -> str:
        return self._name

    def arity(self) -> int:
        return len(self._params)

    def domain(self, i: int) -> SortRef:
        return item("parameter", self._params, i)

    def range(self) -> SortRef:
        return self._sort

    def __call__(self, *args: Operand | Iterable[Operand]) -> Any:
        operands = flatten(args)
        fitted = [as_sort(arg, param._sort) for arg, param in zip(operands, self._params, strict=False)]
        return wrap(self._call(fitted + [lift(arg) for arg in operands[len(fitted) :]]))

    def kind(self) -> int:
        """One of the `Z3_OP_` constants."""
        return Z3_OP_UNINTERPRETED

    def params(self) -> list[int]:
        """The indices of an operator such as `Extract`."""
        return []

    def eq(self, other: object) -> bool:
        return self == other

    def _function(self) -> _native.Function:
        if self.kind() != Z3_OP_UNINTERPRETED:
            raise TermError(f"'{self}' is not an uninterpreted function")
        return _native.Function(self._name, [param._sort for param in self._params], self._sort._sort, False)

    def _call(self, args: list[Term]) -> Term:
        return Term.call(self._name, [param._sort for param in self._params], self._sort._sort, args)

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
    return [
        Const(name, sort)
        for name in (names.split() if isinstance(names, str) else iterable("the names", names))
    ]


def FreshConst(sort: SortRef, prefix: str = "c") -> Any:
    """An unknown with a random name, which no other has."""
    return Const(f"{prefix}!{os.urandom(12).hex()}", sort)


def is_expr(a: object) -> bool:
    return isinstance(a, ExprRef)
