"""A solver with objectives."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from ._arguments import item
from ._errors import ArgumentError
from ._integers import Int, Sum
from ._native import Term
from ._reals import RealVal
from ._session import encoded
from ._solver import Solver
from ._terms import ArithRef, BitVecRef, BoolLike, ExprRef, IntLike, apply, as_integer, flatten, lift, wrap

__all__ = ["Optimize", "OptimizeObjective"]


def number(real: Term) -> Any:
    """As in z3py, a whole number is an integer."""
    value = wrap(real)
    return value.numerator() if value.is_int_value() else value


class OptimizeObjective:
    """An objective, or a group of soft assertions."""

    def __init__(self, solver: Optimize, place: int) -> None:
        self._solver, self._place = solver, place

    def value(self) -> Any:
        """After `sat`, its best value, or the least cost of the group. It may be `oo` or `-1 * oo`."""
        sign, value = item("objective", self._solver._solver.optima(), self._place)
        if value is not None:
            return number(value)
        return Int("oo") if sign > 0 else -1 * Int("oo")

    lower = upper = value


class Optimize(Solver):
    """A solver whose model is the best for its objectives, in the order in which they were added.

    With `set(priority="box")` each objective is optimised on its own.
    """

    def _set(self, name: str, value: Any) -> None:
        if name not in ("priority", "opt.priority"):
            super()._set(name, value)
        elif str(value) in ("lex", "box"):
            self._independent = value == "box"
        else:
            raise ArgumentError(f"the priority is lex or box, not {value!r}")

    def minimize(self, arg: IntLike | BitVecRef) -> OptimizeObjective:
        """Of an integer, or of a bit-vector as an unsigned number."""
        return OptimizeObjective(self, self._solver.optimize(lift(as_integer(arg)), False))

    def maximize(self, arg: IntLike | BitVecRef) -> OptimizeObjective:
        return OptimizeObjective(self, self._solver.optimize(lift(as_integer(arg)), True))

    def add_soft(
        self,
        arg: BoolLike | Iterable[BoolLike],
        weight: int | float | Fraction | str = 1,
        id: str | int | None = None,
    ) -> Any:
        """A formula that costs its group `id` this weight if it is false. Several formulas give a list."""
        cost, group = lift(RealVal(weight)), "" if id is None else str(id)
        added = [
            OptimizeObjective(self, self._solver.add_soft(lift(each), cost, group)) for each in flatten([arg])
        ]
        return added[0] if isinstance(arg, ExprRef | bool) else added

    def lower(self, obj: OptimizeObjective) -> Any:
        if not isinstance(obj, OptimizeObjective):
            raise ArgumentError("expected what minimize, maximize or add_soft returned")
        return obj.value()

    upper = lower

    def objectives(self) -> list[Any]:
        """Each objective and group as a term that is minimised."""
        costs: dict[str | int, list[Any]] = {}
        for at, (term, weight, group) in enumerate(self._solver.objectives()):
            cost = wrap(term)
            if group is not None:
                cost = apply("ite", cost, 0, number(weight))
            elif weight.fraction()[0] < 0:
                cost = -cost if isinstance(cost, ArithRef) else ~cost
            costs.setdefault(at if group is None else group, []).append(cost)
        return [Sum(parts) for parts in costs.values()]

    def from_string(self, s: str | bytes) -> None:
        """Adds the assertions and the objectives of an SMT-LIB script."""
        self.add(wrap(term) for term in self._solver.read(encoded(s), self._limits.native()))
