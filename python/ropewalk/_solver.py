"""The solver, and the one-line queries over it."""

from __future__ import annotations

import os
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import Enum
from typing import Any, NoReturn, TypeVar

from . import _limits, _native
from ._arguments import contents, whole
from ._certificates import Certificate
from ._errors import ArgumentError, RopewalkError, StateError, TermError
from ._logic import Bool, Implies, Not
from ._model import ModelRef
from ._session import encoded
from ._terms import BRIEF_EFFORT, BoolLike, BoolRef, ExprRef, ReRef, StringListRef, flatten, lift, wrap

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
S = TypeVar("S", bound="Solver")

# Z3's options that only steer its search, or switch on what is always on here.
IDLE_OPTIONS = frozenset(
    ["auto_config", "ctrl_c", "ematching", "logic", "mbqi", "model", "relevancy", "threads", "unsat_core"]
)
SEEDS = frozenset(["random_seed", "sat.random_seed", "seed", "smt.random_seed"])
# Z3's options that a session judges, as some of them change what a formula means.
FOREIGN_OPTION = re.compile(r"((smt|sat|core)\.[\w.]+|string_solver)", re.ASCII)


class CheckSatResult(Enum):
    """The answer to a query."""

    sat = "sat"
    unsat = "unsat"
    unknown = "unknown"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


sat, unsat, unknown = CheckSatResult.sat, CheckSatResult.unsat, CheckSatResult.unknown


def check_foreign_option(name: str, value: object) -> None:
    full_name = name if name.startswith(("smt.", "sat.")) else f"smt.{name}"
    word = re.sub(r"[^a-z0-9.]", "_", str(value).lower())
    session = _native.Session(_limits.Limits().native(), _native.Interrupt())
    replies, notes = session.run(f"(set-option :{full_name} {word})".encode())
    if replies:
        raise RopewalkError(f"{name}={value!r} is not supported, and would change what a query means")
    for note in notes:
        warnings.warn(note, stacklevel=3)


class Solver:
    """A stack of assertions. `with solver:` opens a scope and closes it.

    Solvers on different threads run in parallel. While one is checking, only `interrupt` may be called on it.
    """

    def __init__(self) -> None:
        self._limits = _limits.Limits()
        self._shortest_model, self._seed, self._independent = False, 0, False
        self._solver = _native.Solver()
        self.reset()

    def reset(self) -> None:
        """Drops every scope and assertion, and keeps the options."""
        self._solver.reset()
        self._assertions: list[_native.Term] = []
        self._scopes: list[int] = []
        self._reason = ""

    def set(self, *args: Any, **keys: Any) -> None:
        """Sets options, as `set(timeout=500)` or `set("timeout", 500)`. For a limit, 0 is none.

        `timeout` is in milliseconds, `rlimit` in ticks and `max_memory` in megabytes of the whole process.
        `shortest_model` asks for strings of the least total length. `random_seed` picks among the models.
        """
        if len(args) % 2:
            raise ArgumentError("options come as pairs of a name and a value")
        for key, value in [*zip(args[::2], args[1::2], strict=True), *keys.items()]:
            self._set(str(key).lstrip(":").replace("-", "_"), value)

    def _set(self, name: str, value: Any) -> None:
        if (limit := name.removeprefix("smt.")) in _limits.NAMES:
            self._limits = replace(self._limits, **{limit: value})
        elif name == "shortest_model":
            self._shortest_model = bool(value)
        elif name in SEEDS:
            self._seed = value % (1 << 64) if isinstance(value, int) else zlib.crc32(ascii(value).encode())
        elif FOREIGN_OPTION.fullmatch(name):
            check_foreign_option(name, value)
        elif name not in IDLE_OPTIONS:
            known = ", ".join(_limits.NAMES)
            raise RopewalkError(
                f"unknown option {name!r}; the options are {known}, random_seed and shortest_model"
            )

    def _settings(self) -> tuple[bool, int, bool]:
        return self._shortest_model, self._seed, self._independent

    def add(self, *args: BoolLike | Iterable[BoolLike]) -> None:
        """Asserts formulas. If one is refused, none is added."""
        terms = [lift(arg) for arg in flatten(args)]
        self._solver.add(terms, False)
        self._assertions += terms

    append = insert = assert_exprs = add

    def __iadd__(self: S, formula: BoolLike | Iterable[BoolLike]) -> S:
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
        """Adds the assertions of an SMT-LIB script. The limits of time and memory hold for each command."""
        self.add(parse(s, self._limits))

    def from_file(self, filename: str | os.PathLike[str]) -> None:
        """Adds the assertions of an SMT-LIB file."""
        self.from_string(contents(filename))

    def push(self) -> None:
        self._solver.push()
        self._scopes.append(len(self._assertions))

    def pop(self, num: int = 1) -> None:
        if not 0 <= whole("a count of scopes", num) <= len(self._scopes):
            raise StateError(f"cannot pop {num} of {len(self._scopes)} open scopes")
        for _ in range(num):
            self._solver.pop()
            del self._assertions[self._scopes.pop() :]

    def num_scopes(self) -> int:
        return len(self._scopes)

    def __enter__(self: S) -> S:
        self.push()
        return self

    def __exit__(self, *exception: object) -> None:
        self.pop()

    def check(self, *assumptions: BoolLike | Iterable[BoolLike]) -> CheckSatResult:
        """Decides the assertions, with any formulas that hold for this query alone. Ctrl-C stops it."""
        terms = [lift(assumption) for assumption in flatten(assumptions)]
        verdict, self._reason = self._solver.check(terms, self._limits.native(), self._settings())
        return CheckSatResult[verdict]

    def interrupt(self) -> None:
        """Makes the query that another thread is running answer `unknown`."""
        self._solver.interrupt()

    def model(self) -> ModelRef:
        """Raises `StateError` unless the last answer was `sat` and nothing has been added since."""
        return ModelRef(self._solver.model(self._limits.native()))

    def models(self, *terms: ExprRef | Iterable[ExprRef]) -> Iterator[ModelRef]:
        """Varied models of the present assertions. Any two differ in one of `terms`, or else in an unknown.

        It ends when none is left, and raises `RopewalkError` where a query is not decided.
        """
        models, limits = (
            self._solver.models([lift(term) for term in flatten(terms)], self._settings()),
            self._limits,
        )
        return map(ModelRef, iter(lambda: models.next(limits.native()), None))

    def unsat_core(self) -> list[BoolRef]:
        """The labels and assumptions that the last `unsat` needs. For an easy query, none is spare."""
        return [wrap(term) for term in self._solver.core(self._limits.native())]

    def certificate(self) -> Certificate:
        """Proves the last `unsat` again, for `verify`. What the limits leave unproved is trusted."""
        return Certificate(*self._solver.certificate(self._limits.native()))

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
        return self._solver.script(self._settings())

    def to_smt2(self) -> str:
        """The same with a `(check-sat)`."""
        return self.sexpr() + "(check-sat)\n"

    def __repr__(self) -> str:
        return repr(self.assertions())

    def __copy__(self: S) -> S:
        """A solver with the same scopes, assertions and options, which has not been asked yet."""
        copy = object.__new__(type(self))
        vars(copy).update(vars(self), _solver=self._solver.copy(), _reason="")
        copy._assertions, copy._scopes = list(self._assertions), list(self._scopes)
        return copy

    def __deepcopy__(self: S, memo: object) -> S:
        return self.__copy__()

    def __reduce__(self) -> NoReturn:
        raise ArgumentError("a solver cannot be pickled; use its assertions() or to_smt2()")


def SimpleSolver() -> Solver:
    return Solver()


def SolverFor(logic: str) -> Solver:
    """The logic never narrows what is accepted."""
    return Solver()


def parse(script: str | bytes, limits: _limits.Limits) -> list[BoolRef]:
    return [wrap(term) for term in _native.Term.parse(encoded(script), limits.native())]


def parse_smt2_string(s: str | bytes) -> list[BoolRef]:
    """The assertions of a script without scopes. Its constants are the unknowns of the same name and sort."""
    return parse(s, _limits.Limits())


def parse_smt2_file(f: str | os.PathLike[str]) -> list[BoolRef]:
    return parse_smt2_string(contents(f))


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
    solver.set(rlimit=BRIEF_EFFORT)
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
