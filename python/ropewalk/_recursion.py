"""Recursive functions. Each differs from every other, whatever its name."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

from . import _native
from ._errors import TermError
from ._kinds import Z3_OP_RECURSIVE
from ._sorts import SortRef, wrap_sort
from ._symbols import FreshConst, FuncDeclRef, Function, as_sort
from ._terms import ExprRef, Operand, flatten, lift, wrap

__all__ = ["RecAddDefinition", "RecFunction"]


@dataclass(frozen=True, repr=False)
class RecursiveRef(FuncDeclRef):
    _own: _native.Function

    def kind(self) -> int:
        return Z3_OP_RECURSIVE

    def _function(self) -> _native.Function:
        return self._own

    def _call(self, args: list[_native.Term]) -> _native.Term:
        return self._own.call(args)

    def __copy__(self) -> RecursiveRef:
        return self

    def __deepcopy__(self, memo: object) -> RecursiveRef:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """The body is the state, which is pickled after the function that it calls."""
        body = self._own.definition()
        return RecFunction, (self._name, *self._params, self._sort), None if body is None else [wrap(body)]

    def __setstate__(self, state: list[ExprRef]) -> None:
        params = [FreshConst(sort)._term for sort in self._params]
        self._own.define(params, state[0]._term.instantiate(params))


# A function has one object at a time, so that pickling sees that it recurs.
OBJECTS: WeakValueDictionary[_native.Function, RecursiveRef] = WeakValueDictionary()


def function_of(function: _native.Function) -> FuncDeclRef:
    fields = function.name(), tuple(map(wrap_sort, function.params())), wrap_sort(function.sort())
    if function.is_recursive():
        return OBJECTS.setdefault(function, RecursiveRef(*fields, function))
    return FuncDeclRef(*fields)


def RecFunction(name: str, *sig: SortRef | Iterable[SortRef]) -> FuncDeclRef:
    """A function that is uninterpreted until `RecAddDefinition` gives it a body."""
    free = Function(name, *sig)._function()
    return function_of(_native.Function(name, free.params(), free.sort(), True))


def RecAddDefinition(f: FuncDeclRef, args: ExprRef | Iterable[ExprRef], body: Operand) -> None:
    """Defines `f`, once. `args` are the unknowns that stand for its arguments in `body`."""
    if not isinstance(f, RecursiveRef):
        raise TermError("only a function from RecFunction can be defined")
    f._own.define([lift(arg) for arg in flatten([args])], as_sort(body, f._own.sort()))
