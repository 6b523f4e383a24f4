"""Quantifiers, their patterns and their variables."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import Any

from ._arguments import item, iterable, whole
from ._errors import ArgumentError, TermError
from ._native import Term, assemble, operator
from ._sorts import SortRef, native_sort, wrap_sort
from ._terms import CLASSES, BoolLike, BoolRef, ExprRef, flatten, lift, wrap

__all__ = [
    "Exists",
    "ForAll",
    "MultiPattern",
    "PatternRef",
    "QuantifierRef",
    "Var",
    "get_var_index",
    "is_pattern",
    "is_quantifier",
    "is_var",
]

MOST_VARIABLES = 4096


class PatternRef:
    """Terms that must all have instances for a quantifier to be tried at those."""

    def __init__(self, terms: list[Term]) -> None:
        self._terms = terms

    def children(self) -> list[Any]:
        return [wrap(term) for term in self._terms]

    def num_args(self) -> int:
        return len(self._terms)

    def arg(self, idx: int) -> Any:
        return wrap(item("term", self._terms, idx))

    def __repr__(self) -> str:
        return f"({' '.join(map(str, self._terms))})"


class QuantifierRef(BoolRef):
    """A `forall` or an `exists`. In its body the last of its variables is `Var(0, sort)`."""

    __slots__ = ()

    def is_forall(self) -> bool:
        return operator(self._term)[2]

    def is_exists(self) -> bool:
        return not self.is_forall()

    def is_lambda(self) -> bool:
        return False

    def num_vars(self) -> int:
        return len(operator(self._term)[1])

    def var_name(self, idx: int) -> str:
        return item("variable", operator(self._term)[3], idx)

    def var_sort(self, idx: int) -> Any:
        return wrap_sort(item("variable", operator(self._term)[1], idx))

    def body(self) -> BoolRef:
        return wrap(self._term.children()[0])

    def children(self) -> list[Any]:
        return [self.body()]

    def num_patterns(self) -> int:
        return len(operator(self._term)[4])

    def pattern(self, idx: int) -> PatternRef:
        terms = iter(self._term.children()[1:])
        return PatternRef(
            item("pattern", [list(islice(terms, count)) for count in operator(self._term)[4]], idx)
        )


CLASSES["Quantifier"] = (QuantifierRef, QuantifierRef)


def MultiPattern(*args: ExprRef | Iterable[ExprRef]) -> PatternRef:
    return PatternRef([lift(term) for term in flatten(args)])


def quantified(
    universal: bool,
    unknowns: ExprRef | Iterable[ExprRef],
    body: BoolLike,
    patterns: Iterable[ExprRef | PatternRef],
) -> Any:
    lists = [
        each._terms if isinstance(each, PatternRef) else [lift(each)]
        for each in iterable("the patterns", patterns)
    ]
    return wrap(Term.quantify(universal, [lift(each) for each in flatten([unknowns])], lift(body), lists))


def ForAll(
    vs: ExprRef | Iterable[ExprRef],
    body: BoolLike,
    weight: int = 1,
    qid: str = "",
    skid: str = "",
    patterns: Iterable[ExprRef | PatternRef] = (),
    no_patterns: Iterable[ExprRef] = (),
) -> QuantifierRef:
    """`body` holds for all values of the unknowns `vs`. Of the rest, only `patterns` has an effect."""
    return quantified(True, vs, body, patterns)


def Exists(
    vs: ExprRef | Iterable[ExprRef],
    body: BoolLike,
    weight: int = 1,
    qid: str = "",
    skid: str = "",
    patterns: Iterable[ExprRef | PatternRef] = (),
    no_patterns: Iterable[ExprRef] = (),
) -> QuantifierRef:
    """`body` holds for some values of the unknowns `vs`."""
    return quantified(False, vs, body, patterns)


def Var(idx: int, s: SortRef) -> Any:
    """The variable that is bound `idx` places further out."""
    if not 0 <= whole("an index", idx) < MOST_VARIABLES:
        raise ArgumentError(f"the index of a variable is from 0 to {MOST_VARIABLES - 1}")
    return wrap(assemble(("variable", native_sort(s), idx), []))


def is_var(a: object) -> bool:
    return isinstance(a, ExprRef) and operator(a._term)[0] == "variable"


def get_var_index(a: ExprRef) -> int:
    if not is_var(a):
        raise TermError("expected a bound variable")
    return operator(a._term)[2]


def is_quantifier(a: object) -> bool:
    return isinstance(a, QuantifierRef)


def is_pattern(a: object) -> bool:
    return isinstance(a, PatternRef)
