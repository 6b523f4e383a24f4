"""Pickling terms, copying solvers, and series of models."""

import copy
import pickle
from fractions import Fraction
from functools import reduce
from itertools import islice

import pytest

import ropewalk
from ropewalk import (
    Concat,
    Const,
    Datatype,
    DeclareSort,
    If,
    InRe,
    Int,
    IntSort,
    Length,
    Optimize,
    Plus,
    Range,
    Re,
    RecAddDefinition,
    RecFunction,
    RopewalkError,
    SeqSort,
    Solver,
    StateError,
    String,
    TermError,
    Var,
    sat,
    simplify,
    unsat,
)

List = Datatype("List")
List.declare("nil")
List.declare("cons", ("head", SeqSort(IntSort())), ("tail", List))
List = List.create()
n, s = Int("n"), String("s")
NAMES = vars(ropewalk) | {"List": List, "n": n, "s": s, "Fraction": Fraction}


def moved(thing):
    return pickle.loads(pickle.dumps(thing))


@pytest.mark.parametrize(
    "source",
    [
        "Implies(n > 10**30, Real('r') / Fraction(1, 3) >= -0.5)",
        "Extract(3, 1, BitVec('b', 8) - 1) == 2",
        "js.RegExp('a+', 'g').split(s + '\\ud800')",
        "InRe(Unit(s[n]), Loop(Re('a'), 1, 2))",
        "List.is_cons(List.tail(List.cons(Empty(SeqSort(IntSort())), Const('l', List))))",
        "simplify(List.cons(Unit(IntVal(1)), List.nil))",
        "simplify(Store(K(IntSort(), s.at(-1)), 1, 'a'))",
        "simplify(SeqPower(StringVal('ab'), 2**40))",
        "ForAll([n, s], Exists(Real('r'), Function('f', IntSort(), BoolSort())(n)), patterns=[Length(s)])",
    ],
)
def test_a_term_is_pickled_with_its_class_and_its_spelling(source: str) -> None:
    term = eval(source, NAMES)
    again = moved(term)
    assert again.eq(term) and type(again) is type(term)
    assert ropewalk.is_quantifier(term) or again.decl() == term.decl()


def test_a_deep_or_shared_term_is_pickled() -> None:
    for term in [reduce(lambda a, _: a - 1, range(5000), n), reduce(lambda a, _: a + a, range(200), n)]:
        assert moved(term).eq(term)


def test_sorts_elements_and_recursive_functions_are_pickled() -> None:
    assert moved(List).cons == List.cons and moved(List.is_nil)(List.nil).eq(List.is_nil(List.nil))
    a, b, solver = Const("a", DeclareSort("U")), Const("b", DeclareSort("U")), Solver()
    assert solver.check(a != b) == sat and moved(solver.model()[b]).eq(solver.model()[b])
    even, odd = (RecFunction(name, IntSort(), ropewalk.BoolSort()) for name in ["even", "odd"])
    RecAddDefinition(even, n, If(n == 0, True, odd(n - 1)))
    RecAddDefinition(odd, n, If(n == 0, False, even(n - 1)))
    assert [simplify(moved(even(count))).py_value() for count in (4, 5)] == [True, False]


def test_a_copy_of_a_solver_has_its_scopes_and_objectives_and_goes_its_own_way() -> None:
    solver = Optimize()
    solver.from_string("(declare-const n Int) (assert (< n 9)) (maximize n)")
    solver.push()
    solver.add(n < 5)
    twin = copy.deepcopy(solver)
    twin.pop()
    assert [(each.check(), each.model()[n].as_long()) for each in (solver, twin)] == [(sat, 4), (sat, 8)]
    assert (solver.num_scopes(), len(solver.assertions())) == (1, 2)


def test_the_model_outlasts_scopes_but_not_new_assertions() -> None:
    solver = Solver()
    with solver:
        solver.add(n == 3)
        solver.check()
    assert solver.model()[n].as_long() == 3
    solver.add(n == 4)
    with pytest.raises(StateError):
        solver.model()
    with pytest.raises(TermError):
        solver.add(False, Var(0, IntSort()) > 0)
    assert solver.check() == sat and solver.check(n == 3) == unsat


def test_seeds_and_series_give_varied_models(hard: Solver) -> None:
    word, solver = Plus(Range("a", "z")), Solver()
    solver.add(InRe(s, Concat(word, Re("@"), word, Re(".com"))))

    def seeded(seed: int) -> str:
        twin = copy.copy(solver)
        twin.set(random_seed=seed)
        twin.check()
        return twin.model()[s].as_string()

    assert len({seeded(seed) for seed in range(1, 21)}) >= 18 and seeded(5) == seeded(5)
    assert len({model[s].as_string() for model in islice(solver.models(), 50)}) == 50
    solver.add(Length(s) < 10)
    assert sorted(model[s].length() for model in solver.models(Length(s))) == [7, 8, 9]
    hard.set(rlimit=1000)
    with pytest.raises(RopewalkError, match="there may be more"):
        next(hard.models())
