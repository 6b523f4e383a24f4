"""What several test modules need."""

from itertools import combinations

import pytest

from ropewalk import Bool, Not, Or, Solver

HOLES = 20


@pytest.fixture
def hard() -> Solver:
    """A pigeonhole formula that clause learning would take years to refute."""
    birds = [[Bool(f"b{bird}h{hole}") for hole in range(HOLES)] for bird in range(HOLES + 1)]
    solver = Solver()
    solver.add(Or(places) for places in birds)
    solver.add(Not(a & b) for one, other in combinations(birds, 2) for a, b in zip(one, other, strict=True))
    return solver
