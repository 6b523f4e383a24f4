"""Models."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, overload

from . import _native
from ._errors import TermError
from ._sorts import SortRef
from ._symbols import FuncDeclRef
from ._terms import (
    ArithRef,
    BitVecNumRef,
    BitVecRef,
    BoolRef,
    ExprRef,
    IntNumRef,
    SeqRef,
    StringListRef,
    lift,
    wrap,
)

__all__ = ["ModelRef"]


class ModelRef:
    """A value for every unknown. It stays valid whatever happens to its solver.

    An unknown that the query did not mention is false, zero or empty.
    """

    def __init__(self, model: _native.Model) -> None:
        self._model = model

    @overload
    def eval(self, t: SeqRef, model_completion: bool = ...) -> SeqRef: ...
    @overload
    def eval(self, t: ArithRef, model_completion: bool = ...) -> IntNumRef: ...
    @overload
    def eval(self, t: BitVecRef, model_completion: bool = ...) -> BitVecNumRef: ...
    @overload
    def eval(self, t: BoolRef, model_completion: bool = ...) -> BoolRef: ...
    @overload
    def eval(self, t: StringListRef, model_completion: bool = ...) -> list[SeqRef]: ...
    def eval(self, t: ExprRef, model_completion: bool = True) -> Any:
        """The value of any term. The model is complete, whatever `model_completion` says."""
        values = [wrap(value) for value in self._model.eval(lift(t))]
        return values if isinstance(t, StringListRef) else values[0]

    evaluate = eval

    @overload
    def __getitem__(self, key: SeqRef) -> SeqRef: ...
    @overload
    def __getitem__(self, key: ArithRef) -> IntNumRef: ...
    @overload
    def __getitem__(self, key: BitVecRef) -> BitVecNumRef: ...
    @overload
    def __getitem__(self, key: BoolRef) -> BoolRef: ...
    @overload
    def __getitem__(self, key: StringListRef) -> list[SeqRef]: ...
    @overload
    def __getitem__(self, key: int) -> FuncDeclRef: ...
    @overload
    def __getitem__(self, key: FuncDeclRef) -> Any: ...
    def __getitem__(self, key: Any) -> Any:
        """The value of a term or of a declared unknown. An `int` picks one of `decls()`."""
        if isinstance(key, int):
            return self.decls()[key]
        if isinstance(key, FuncDeclRef):
            if key.arity():
                raise TermError(f"a function has no value of its own; evaluate a call of {key}")
            key = key()
        if not isinstance(key, ExprRef):
            raise TermError(f"a model is indexed by a term, not {type(key).__name__}")
        term: Any = key
        return self.eval(term)

    def decls(self) -> list[FuncDeclRef]:
        """The unknowns that the solver had met, in order of first use."""
        return [FuncDeclRef(term.name() or "", (), SortRef(*term.sort())) for term in self._model.unknowns()]

    def __iter__(self) -> Iterator[FuncDeclRef]:
        return iter(self.decls())

    def __len__(self) -> int:
        return len(self._model.unknowns())

    def __contains__(self, key: object) -> bool:
        return key._term in self._model.unknowns() if isinstance(key, ExprRef) else key in self.decls()

    def sexpr(self) -> str:
        """The unknowns as SMT-LIB definitions."""
        lines = []
        for term in self._model.unknowns():
            name, width = term.sort()
            sort = f"(_ BitVec {width})" if width else name
            lines.append(f"(define-fun {term} () {sort} {self._model.eval(term)[0]})")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return "[" + ", ".join(f"{unknown} = {self[unknown]}" for unknown in self) + "]"
