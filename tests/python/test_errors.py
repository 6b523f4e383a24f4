"""Whatever a public call is given, what it raises is a `RopewalkError`."""

import contextlib
import inspect
import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import ropewalk
from ropewalk import (
    BitVec,
    Bool,
    Datatype,
    Function,
    Int,
    IntSort,
    K,
    Re,
    RopewalkError,
    Session,
    Singleton,
    Solver,
    String,
    StringVal,
    TupleSort,
    Unit,
    simplify,
)

ODD: list[Any] = [None, 1.5, -1, 300, "x", "\ud800", b"\0", [[]], [(1, 2, 3)], IntSort()]
ODD += [String("s"), Int("n"), Bool("p"), BitVec("v", 4), Re("a")]
BOX, PACK, (UNPACK,) = TupleSort("Box", [IntSort()])
ODD += [PACK(1), simplify(K(IntSort(), False)), Singleton(1), simplify(Unit(1)), Datatype("D"), UNPACK]


def calls() -> dict[str, Callable[..., object]]:
    solver = Solver()
    solver.check(Bool("p"))
    objects = [solver.model(), Solver(), Session(), Function("f", IntSort(), IntSort()), StringVal("\u0100")]
    found = {}
    owners = [ropewalk, ropewalk.libc, ropewalk.js.RegExp("a"), *objects, *ODD[-11:], BOX]
    for at, owner in enumerate(owners):
        for name, member in inspect.getmembers(owner, inspect.isroutine):
            is_own = str(getattr(member, "__module__", "")).startswith("ropewalk")
            is_public = not name.startswith("_") or (
                name.endswith("__") and name not in ("__init__", "__setattr__", "__delattr__")
            )
            if is_own and is_public and name != "apply":
                found[f"{type(owner).__name__}{at}.{name}"] = member
    return found | {"RegExp": ropewalk.js.RegExp}


@pytest.mark.parametrize("name", calls())
def test_odd_arguments(name: str) -> None:
    call = calls()[name]
    signature = inspect.signature(call)
    for count in range(4):
        try:
            signature.bind(*[None] * count)
        except TypeError:
            continue
        for args in itertools.islice(itertools.product(ODD, repeat=count), 0, None, 1 if count < 3 else 13):
            with contextlib.suppress(RopewalkError):
                call(*args)


def test_each_error_is_still_of_the_kind_that_python_would_raise(tmp_path: Path) -> None:
    solver = Solver()
    solver.check()
    cases: list[tuple[type[Exception], Callable[[], object]]] = [
        (FileNotFoundError, lambda: solver.from_file(tmp_path / "absent.smt2")),
        (OSError, lambda: ropewalk.parse_smt2_file(tmp_path)),
        (IndexError, lambda: solver.model()[0]),
        (TypeError, lambda: solver.set("timeout")),
        (TypeError, lambda: String(None)),
        (ValueError, lambda: Session(timeout=-1)),
        (ValueError, lambda: StringVal("\u0100").as_bytes()),
    ]
    for kind, call in cases:
        with pytest.raises(kind) as caught:
            call()
        assert isinstance(caught.value, RopewalkError)
