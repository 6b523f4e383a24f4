"""The tests for what a term applies."""

from __future__ import annotations

from collections.abc import Callable

from . import _kinds
from ._quantifiers import is_quantifier, is_var
from ._sorts import SortRef
from ._symbols import FuncDeclRef
from ._terms import ExprRef

__all__ = [
    "is_K",
    "is_add",
    "is_and",
    "is_app",
    "is_app_of",
    "is_ast",
    "is_const",
    "is_const_array",
    "is_distinct",
    "is_div",
    "is_eq",
    "is_func_decl",
    "is_ge",
    "is_gt",
    "is_idiv",
    "is_implies",
    "is_is_int",
    "is_le",
    "is_lt",
    "is_mod",
    "is_mul",
    "is_not",
    "is_or",
    "is_select",
    "is_store",
    "is_sub",
    "is_to_int",
    "is_to_real",
]


def is_ast(a: object) -> bool:
    return isinstance(a, ExprRef | SortRef | FuncDeclRef)


def is_func_decl(a: object) -> bool:
    return isinstance(a, FuncDeclRef)


def is_app(a: object) -> bool:
    """Whether it is a term with a `decl()`."""
    return isinstance(a, ExprRef) and not is_quantifier(a) and not is_var(a)


def is_const(a: object) -> bool:
    """Whether it is an unknown, or a value without parts."""
    return isinstance(a, ExprRef) and is_app(a) and a.num_args() == 0


def is_app_of(a: object, k: int) -> bool:
    return isinstance(a, ExprRef) and is_app(a) and a.decl().kind() == k


def applies(kind: int) -> Callable[[object], bool]:
    return lambda a: is_app_of(a, kind)


is_and = applies(_kinds.Z3_OP_AND)
is_or = applies(_kinds.Z3_OP_OR)
is_not = applies(_kinds.Z3_OP_NOT)
is_implies = applies(_kinds.Z3_OP_IMPLIES)
is_eq = applies(_kinds.Z3_OP_EQ)
is_distinct = applies(_kinds.Z3_OP_DISTINCT)
is_add = applies(_kinds.Z3_OP_ADD)
is_sub = applies(_kinds.Z3_OP_SUB)
is_mul = applies(_kinds.Z3_OP_MUL)
is_div = applies(_kinds.Z3_OP_DIV)
is_idiv = applies(_kinds.Z3_OP_IDIV)
is_mod = applies(_kinds.Z3_OP_MOD)
is_le = applies(_kinds.Z3_OP_LE)
is_lt = applies(_kinds.Z3_OP_LT)
is_ge = applies(_kinds.Z3_OP_GE)
is_gt = applies(_kinds.Z3_OP_GT)
is_to_real = applies(_kinds.Z3_OP_TO_REAL)
is_to_int = applies(_kinds.Z3_OP_TO_INT)
is_is_int = applies(_kinds.Z3_OP_IS_INT)
is_select = applies(_kinds.Z3_OP_SELECT)
is_store = applies(_kinds.Z3_OP_STORE)
is_const_array = is_K = applies(_kinds.Z3_OP_CONST_ARRAY)
