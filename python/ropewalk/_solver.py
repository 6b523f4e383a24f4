"""The solver, and the one-line queries over it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from enum import Enum
from typing import Any, NoReturn, TypeVar

from . import _limits, _native
from ._errors import RopewalkError, StateError, TermError
from ._logic import Bool, Implies, Not
from ._model import ModelRef
from ._session import encoded
from ._terms import BoolLike, BoolRef, ExprRef, ReRef, StringListRef, flatten, lift, wrap

__all__ = [
    "CheckSatResult",
    "SimpleSolver",
    "Solver",
    "SolverFor",
    "parse_smt2_file",
    "parse_smt2_string",
    "prove",
    "sat",
    "simplify",
    "solve",
    "unknown",
    "unsat",
]

E = TypeVar("E", bound=ExprRef)

# Z3's options that only steer its search, or switch on what is always on here.
IDLE_OPTIONS = frozenset(["auto_config", "model", "random_seed", "seed", "string_solver", "unsat_core"])
IDLE_MODULES = ("smt.", "sat.", "core.")
# Some tens of milliseconds.
SIMPLIFY_EFFORT = 1_000_000


class CheckSatResult(Enum):
    """The answer to a query."""

    sat = "sat"
    unsat = "unsat"
    unknown = "unknown"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


sat, unsat, unknown = CheckSatResult.sat, CheckSatResult.unsat, CheckSatResult.unknown


class Solver:
    """A stack of assertions. `with solver:` opens a scope and closes it.

    Solvers on different threads run in parallel. While one is checking, only `interrupt` may be called on it.
    """

    def __init__(self) -> None:
        self._limits = _limits.Limits()
        self._shortest_model = False
        self.reset()

    def reset(self) -> None:
        """Drops every scope and assertion, and keeps the options."""
        self._solver = _native.Solver()
        self._assertions: list[_native.Term] = []
        self._scopes: list[int] = []
        self._reason = ""

    def set(self, *args: Any, **keys: Any) -> None:
        """Sets options, as `set(timeout=500)` or `set("timeout", 500)`. For a limit, 0 is none.

        `timeout` is in milliseconds, `rlimit` in ticks and `max_memory` in megabytes of the whole process.
        `shortest_model` asks for strings of the least total length.
        """
        if len(args) % 2:
            raise TypeError("options come as pairs of a name and a value")
        for key, value in [*zip(args[::2], args[1::2], strict=True), *keys.items()]:
            name = str(key).lstrip(":").replace("-", "_")
            if name in _limits.NAMES:
                self._limits = replace(self._limits, **{name: value})
            elif name == "shortest_model":
                self._shortest_model = bool(value)
            elif name not in IDLE_OPTIONS and not name.startswith(IDLE_MODULES):
                known = ", ".join(_limits.NAMES)
                raise RopewalkError(f"unknown option {key!r}; the options are {known} and shortest_model")

    def add(self, *args: BoolLike | Iterable[BoolLike]) -> None:
        """Asserts formulas. If one is refused, none is added."""
        terms = [lift(arg) for arg in flatten(args)]
        self._solver.add(terms, False)
        self._assertions += terms

    append = insert = assert_exprs = add

    def __iadd__(self, formula: BoolLike | Iterable[BoolLike]) -> Solver:
        self.add(formula)
        return self

    def assert_and_track(self, a: BoolLike, p: BoolRef | str) -> None:
        """Asserts `a`, which a core then names by the Boolean unknown `p`."""
        label = Bool(p) if isinstance(p, str) else p
        if not isinstance(label, BoolRef) or label._term.name() is None:
            raise TermError("an assertion is tracked by a name or a Boolean unknown")
        self.add(Implies(label, a))
        self._solver.add([label._term], True)

    def from_string(self, s: str | bytes) -> None:
        """Adds the assertions of an SMT-LIB script."""
        self.add(parse_smt2_string(s))

    def from_file(self, filename: str | os.PathLike[str]) -> None:
        """Adds the assertions of an SMT-LIB file."""
        self.add(parse_smt2_file(filename))

    def push(self) -> None:
        self._solver.push()
        self._scopes.append(len(self._assertions))

    def pop(self, num: int = 1) -> None:
        if not 0 <= num <= len(self._scopes):
            raise StateError(f"cannot pop {num} of {len(self._scopes)} open scopes")
        for _ in range(num):
            self._solver.pop()
            del self._assertions[self._scopes.pop() :]

    def num_scopes(self) -> int:
        return len(self._scopes)

    def __enter__(self) -> Solver:
        self.push()
        return self

    def __exit__(self, *exception: object) -> None:
        self.pop()

    def check(self, *assumptions: BoolLike | Iterable[BoolLike]) -> CheckSatResult:
        """Decides the assertions, with any formulas that hold for this query alone. Ctrl-C stops it."""
        terms = [lift(assumption) for assumption in flatten(assumptions)]
        verdict, self._reason = self._solver.check(terms, self._limits.native(), self._shortest_model)
        return CheckSatResult[verdict]

    def interrupt(self) -> None:
        """Makes the query that another thread is running answer `unknown`."""
        self._solver.interrupt()

    def model(self) -> ModelRef:
        """Raises `StateError` unless the last answer was `sat` and the assertions are unchanged."""
        return ModelRef(self._solver.model(self._limits.native()))

    def unsat_core(self) -> list[BoolRef]:
        """The labels and assumptions that the last `unsat` needs. For an easy query, none is spare."""
        return [wrap(term) for term in self._solver.core(self._limits.native())]

    def reason_unknown(self) -> str:
        """Why the last answer was `unknown`, such as `timeout`, or else `""`."""
        return self._reason

    def assertions(self) -> list[BoolRef]:
        return [wrap(term) for term in self._assertions]

    def statistics(self) -> dict[str, int]:
        """Counters over all queries so far. Their names may change between versions."""
        return dict(self._solver.statistics())

    def sexpr(self) -> str:
        """The declarations and assertions in SMT-LIB."""
        return self._solver.script()

    def to_smt2(self) -> str:
        """The same with a `(check-sat)`."""
        return self.sexpr() + "(check-sat)\n"

    def __repr__(self) -> str:
        return repr(self.assertions())

    def __reduce__(self) -> NoReturn:
        raise TypeError("a solver cannot be copied or pickled; use its assertions() or to_smt2()")


def SimpleSolver() -> Solver:
    return Solver()


def SolverFor(logic: str) -> Solver:
    """The logic never narrows what is accepted."""
    return Solver()


def parse_smt2_string(s: str | bytes) -> list[BoolRef]:
    """The assertions of a script without scopes. Its constants are the unknowns of the same name and sort."""
    return [wrap(term) for term in _native.Term.parse(encoded(s))]


def parse_smt2_file(f: str | os.PathLike[str]) -> list[BoolRef]:
    with open(f, "rb") as file:
        return parse_smt2_string(file.read())


def simplify(a: E) -> E:
    """The value of `a` if a brief search shows that it has only one, as without unknowns. Otherwise `a`."""
    if not isinstance(a, ExprRef):
        raise TermError(f"expected a term, not {type(a).__name__}")
    if isinstance(a, ReRef | StringListRef):
        return a
    solver = Solver()
    solver.check()
    term: Any = a
    value = solver.model().eval(term)
    solver.set(rlimit=SIMPLIFY_EFFORT)
    return value if solver.check(a != value) == unsat else a


def solve(*args: BoolLike | Iterable[BoolLike], **keywords: Any) -> None:
    """Prints a model of the formulas. The keywords are those of `Solver.set`."""
    solver = Solver()
    solver.set(**keywords)
    solver.add(*args)
    verdict = solver.check()
    print(solver.model() if verdict == sat else "no solution" if verdict == unsat else "failed to solve")


def prove(claim: BoolLike, **keywords: Any) -> None:
    """Prints `proved` or a counterexample. The keywords are those of `Solver.set`."""
    solver = Solver()
    solver.set(**keywords)
    verdict = solver.check(Not(claim))
    if verdict == sat:
        print("counterexample", solver.model(), sep="\n")
    else:
        print("proved" if verdict == unsat else "failed to prove")
