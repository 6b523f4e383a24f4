"""The declaration that a term applies, and substitution."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from . import _kinds
from ._datatypes import accessors_of, constructor_of, recognizer_of
from ._errors import ArgumentError, TermError
from ._native import Term, assemble, operator, spelling
from ._recursion import function_of
from ._sorts import wrap_sort
from ._symbols import FuncDeclRef, as_sort
from ._terms import ExprRef, Operand, as_character, is_character, lift, wrap

__all__ = ["eq", "substitute", "substitute_vars"]

VALUES = {
    "Int": ("Int", _kinds.Z3_OP_ANUM),
    "Real": ("Real", _kinds.Z3_OP_ANUM),
    "BitVec": ("bv", _kinds.Z3_OP_BNUM),
}


@dataclass(frozen=True, repr=False)
class BuiltinRef(FuncDeclRef):
    _kind: int
    _indices: tuple[int, ...]
    # Its name for `Term.apply`. Several spellings may stand for one operator.
    _operator: str = field(compare=False)

    def kind(self) -> int:
        return self._kind

    def params(self) -> list[int]:
        return list(self._indices)

    def _call(self, args: list[Term]) -> Term:
        return Term.apply(self._operator, self._indices, args)


class QualifiedRef(BuiltinRef):
    def _call(self, args: list[Term]) -> Term:
        return assemble(("qualified", self._sort._sort, self._operator), args)


@dataclass(frozen=True, repr=False)
class ValueRef(FuncDeclRef):
    _kind: int
    _value: ExprRef

    def kind(self) -> int:
        return self._kind

    def _call(self, args: list[Term]) -> Term:
        if args:
            raise TermError("a value takes no arguments")
        return self._value._term


def declaration(term: Term) -> FuncDeclRef:
    sort, params = wrap_sort(term.sort()), [child.sort() for child in term.children()]
    match operator(term):
        case ("function", function):
            return function_of(function)
        case ("construct", constructor):
            return constructor_of(constructor)
        case ("test", constructor):
            return recognizer_of(constructor)
        case ("select", constructor, at):
            return accessors_of(constructor)[at]
        case ("named", own, indices):
            name, kind = spelling(own, params)
            return BuiltinRef(
                "if" if name == "ite" else name, tuple(map(wrap_sort, params)), sort, kind, indices, own
            )
        case ("qualified", _, own):
            return QualifiedRef(own, tuple(map(wrap_sort, params)), sort, spelling(own, params)[1], (), own)
        case ("element", *_):
            return ValueRef(str(term), (), sort, _kinds.Z3_OP_UNINTERPRETED, wrap(term))
        case ("value",):
            other = spelling(str(term), []) if term.kind() == "Bool" else ("String", _kinds.Z3_OP_INTERNAL)
            name, kind = VALUES.get(term.kind(), other)
            return ValueRef(name, (), sort, kind, wrap(term))
    raise TermError("a quantifier or a variable has no declaration")


def like(original: object, term: Term) -> Any:
    return as_character(wrap(term)) if is_character(original) else wrap(term)


def substitute(t: ExprRef, *m: tuple[ExprRef, Operand] | Iterable[tuple[ExprRef, Operand]]) -> Any:
    """`t` with the second of each pair in the place of the first, all at once."""
    pairs: Any = m
    if len(m) == 1 and isinstance(m[0], Iterable) and not isinstance(m[0], tuple | ExprRef):
        pairs = list(m[0])
    if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in pairs):
        raise ArgumentError("a substitution is made of pairs of terms")
    old = [lift(pair[0]) for pair in pairs]
    new = [as_sort(pair[1], each.sort()) for pair, each in zip(pairs, old, strict=True)]
    return like(t, lift(t).substitute(old, new))


def substitute_vars(t: ExprRef, *m: Operand) -> Any:
    """`t` with `m[i]` in the place of `Var(i, sort)`."""
    return like(t, lift(t).instantiate([lift(value) for value in m]))


def eq(a: ExprRef | FuncDeclRef, b: ExprRef | FuncDeclRef) -> bool:
    """Whether both are the same term, sort or declaration."""
    if isinstance(a, ExprRef) or isinstance(b, ExprRef):
        return isinstance(a, ExprRef) and isinstance(b, ExprRef) and a.eq(b)
    return a == b
