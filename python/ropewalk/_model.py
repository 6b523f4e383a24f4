"""Models."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, overload

from . import _native
from ._arguments import item
from ._errors import TermError
from ._recursion import function_of
from ._sorts import SortRef, native_sort, wrap_sort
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
    as_character,
    is_character,
    lift,
    wrap,
)

__all__ = ["FuncEntry", "FuncInterp", "ModelRef"]


class FuncEntry:
    """Arguments of a function, and its result on those."""

    def __init__(self, row: list[_native.Term]) -> None:
        self._row = row

    def num_args(self) -> int:
        return len(self._row) - 1

    def arg_value(self, idx: int) -> Any:
        return wrap(item("argument", self._row[:-1], idx))

    def value(self) -> Any:
        return wrap(self._row[-1])

    def as_list(self) -> list[Any]:
        return [wrap(term) for term in self._row]

    def __repr__(self) -> str:
        return repr(self.as_list())


class FuncInterp:
    """The value of a function: a table, and the result on all other arguments."""

    def __init__(self, model: _native.Model, function: _native.Function) -> None:
        self._arity = len(function.params())
        self._rows, self._otherwise = model.interpretation(function)

    def arity(self) -> int:
        return self._arity

    def num_entries(self) -> int:
        return len(self._rows)

    def entry(self, idx: int) -> FuncEntry:
        return FuncEntry(item("entry", self._rows, idx))

    def else_value(self) -> Any:
        """In it, `Var(i, sort)` is argument `i`."""
        return wrap(self._otherwise)

    def as_list(self) -> list[Any]:
        return [*(FuncEntry(row).as_list() for row in self._rows), self.else_value()]

    def __repr__(self) -> str:
        rows = [FuncEntry(row).as_list() for row in self._rows]
        cases = [f"{args[0] if len(args) == 1 else tuple(args)} -> {result}" for *args, result in rows]
        return "[" + ", ".join([*cases, f"else -> {self.else_value()}"]) + "]"


class ModelRef:
    """A value for every unknown. It stays valid whatever happens to its solver.

    An unknown that the query did not mention is false, zero, empty, or another simple value of its sort.
    """

    def __init__(self, model: _native.Model) -> None:
        self._model = model

    @overload
    def eval(self, t: StringListRef, model_completion: bool = ...) -> list[SeqRef]: ...  # type: ignore[overload-overlap]
    @overload
    def eval(self, t: SeqRef, model_completion: bool = ...) -> SeqRef: ...
    @overload
    def eval(self, t: ArithRef, model_completion: bool = ...) -> IntNumRef: ...
    @overload
    def eval(self, t: BitVecRef, model_completion: bool = ...) -> BitVecNumRef: ...
    @overload
    def eval(self, t: BoolRef, model_completion: bool = ...) -> BoolRef: ...
    @overload
    def eval(self, t: ExprRef, model_completion: bool = ...) -> Any: ...
    def eval(self, t: ExprRef, model_completion: bool = True) -> Any:
        """The value of any term. The model is complete, whatever `model_completion` says."""
        value = wrap(self._model.eval(lift(t)))
        if isinstance(t, StringListRef):
            return list(value.items())
        return as_character(value) if is_character(t) else value

    evaluate = eval

    @overload
    def __getitem__(self, key: StringListRef) -> list[SeqRef]: ...  # type: ignore[overload-overlap]
    @overload
    def __getitem__(self, key: SeqRef) -> SeqRef: ...
    @overload
    def __getitem__(self, key: ArithRef) -> IntNumRef: ...
    @overload
    def __getitem__(self, key: BitVecRef) -> BitVecNumRef: ...
    @overload
    def __getitem__(self, key: BoolRef) -> BoolRef: ...
    @overload
    def __getitem__(self, key: ExprRef) -> Any: ...
    @overload
    def __getitem__(self, key: int) -> FuncDeclRef: ...
    @overload
    def __getitem__(self, key: FuncDeclRef) -> Any: ...
    def __getitem__(self, key: Any) -> Any:
        """The value of a term, an unknown or a function. An `int` picks one of `decls()`."""
        if isinstance(key, int):
            return item("unknown", self.decls(), key)
        if isinstance(key, FuncDeclRef):
            if key.arity():
                return FuncInterp(self._model, key._function())
            key = key()
        if not isinstance(key, ExprRef):
            raise TermError(f"a model is indexed by a term, not {type(key).__name__}")
        term: Any = key
        return self.eval(term)

    get_interp = __getitem__

    def functions(self) -> list[FuncDeclRef]:
        """The uninterpreted functions with parameters that the solver had met, in order of first use."""
        return [function_of(function) for function in self._model.functions()]

    def decls(self) -> list[FuncDeclRef]:
        """The unknowns that the solver had met, in order of first use."""
        return [FuncDeclRef(term.name() or "", (), wrap_sort(term.sort())) for term in self._model.unknowns()]

    def sorts(self) -> list[SortRef]:
        """The declared sorts that the model has elements of."""
        return [wrap_sort(sort) for sort in dict.fromkeys(each.sort() for each in self._model.elements())]

    def get_universe(self, s: SortRef) -> list[ExprRef]:
        """The elements of a declared sort that the values of the unknowns and the functions hold."""
        sort = native_sort(s)
        return [wrap(element) for element in self._model.elements() if element.sort() == sort]

    def __iter__(self) -> Iterator[FuncDeclRef]:
        return iter(self.decls())

    def __len__(self) -> int:
        return len(self._model.unknowns())

    def __contains__(self, key: object) -> bool:
        if isinstance(key, ExprRef):
            return key._term in self._model.unknowns()
        return key in self.decls() + self.functions()

    def sexpr(self) -> str:
        """The unknowns as SMT-LIB definitions, after a declaration of each element of a declared sort.

        An unknown whose name is taken or cannot be written is renamed.
        """
        elements = self._model.elements()
        lines = [f"(declare-fun {element} () {element.sort()})" for element in elements]
        taken = {"true", "false", *(str(element).strip("|") for element in elements)}
        for term in self._model.unknowns():
            symbol = (term.name() or "").replace("|", "!")
            while symbol in taken:
                symbol += "!"
            taken.add(symbol)
            written = _native.Term.call(symbol, (), term.sort(), ())
            lines.append(f"(define-fun {written} () {term.sort()} {self._model.eval(term)})")
        return "\n".join(lines)

    def __repr__(self) -> str:
        return "[" + ", ".join(f"{each} = {self[each]}" for each in self.decls() + self.functions()) + "]"
