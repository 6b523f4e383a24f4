"""Solvers and sessions: state, limits, threads and Ctrl-C."""

import pickle
import signal
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from ropewalk import (
    BitVec,
    Contains,
    Int,
    Length,
    RopewalkError,
    ScriptError,
    Session,
    Solver,
    StateError,
    String,
    Strings,
    TermError,
    sat,
    unknown,
    unsat,
)

DOUBLING = Path(__file__).parents[1] / "limits/definitions-double.smt2"

# Signals itself once the main thread is inside the call. The timer's thread can only run if the GIL is free.
CTRL_C = """
import os, signal, sys, threading
from ropewalk import *

script = sys.stdin.read()
solver, session = Solver(), Session()
solver.from_string(script)
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    {call}
except KeyboardInterrupt:
    print(solver.check(False), session.run("(reset) (check-sat)"), end="")
"""


def interrupt_until_done(target: Solver | Session, query: Future[object]) -> None:
    while wait([query], timeout=0.01).not_done:
        target.interrupt()


def test_a_call_in_the_wrong_state_raises() -> None:
    solver = Solver()
    solver.push()
    for call in [solver.model, solver.unsat_core, lambda: solver.pop(2), lambda: solver.pop(-1)]:
        with pytest.raises(StateError):
            call()
    assert solver.num_scopes() == 1


def test_a_refused_call_adds_nothing() -> None:
    solver = Solver()
    with pytest.raises(TermError):
        solver.add(False, Int("n"))
    assert (solver.check(), solver.assertions()) == (sat, [])


def test_options_are_checked() -> None:
    solver = Solver()
    solver.set("smt.string_solver", "seq", unsat_core=True, timeout=1 << 80, max_memory=1 << 80)
    assert solver.check() == sat
    with pytest.raises(RopewalkError, match="unknown option 'timeuot'"):
        solver.set(timeuot=1)
    with pytest.raises(RopewalkError, match="would change what a query means"):
        solver.set("smt.arith.ignore_int", True)
    with pytest.warns(UserWarning, match="smt.random_sed is ignored"):
        solver.set("smt.random_sed", 1)
    with pytest.warns(UserWarning, match="sat.phaze is ignored"):
        Session().run("(set-option :sat.phaze random)")
    with pytest.raises(ValueError, match="negative"):
        solver.set(timeout=-1)
    with pytest.raises(TypeError, match="must be an int"):
        solver.set(timeout="1")


@pytest.mark.parametrize(
    ("option", "reason"),
    [
        ("timeout", "timeout"),
        ("rlimit", "resource limit"),
        pytest.param(
            "max_memory", "memout", marks=pytest.mark.skipif(sys.platform != "linux", reason="Linux")
        ),
    ],
)
def test_a_limit_gives_unknown(hard: Solver, option: str, reason: str) -> None:
    hard.set(option, 1)
    assert (hard.check(), hard.reason_unknown()) == (unknown, reason)
    hard.set(option, 0)
    assert (hard.check(False), hard.reason_unknown()) == (unsat, "")
    assert hard.statistics()["checks"] == 2


def test_shortest_model() -> None:
    (x, y), solver = Strings("x y"), Solver()
    solver.set(shortest_model=True)
    solver.add(Contains(x + y, "abc"), Contains(x + y, "cde"))
    assert solver.check() == sat
    assert solver.model().eval(x + y).as_string() == "abcde"


def test_a_model_is_complete_and_outlives_its_solver() -> None:
    x, v, other, solver = String("x"), BitVec("v", 4), String("other"), Solver()
    solver.add(x == "a", v == 3)
    assert solver.check() == sat
    model = solver.model()
    solver.reset()
    assert (x in model, other in model, model[other].as_string()) == (True, False, "")
    assert repr(model) == '[x = "a", v = 3]'
    assert Session().run(model.sexpr() + "(check-sat) (eval (str.++ x x))") == 'sat\n"aa"\n'
    assert model.eval(Length(x**1000)).as_long() == 1000


def test_a_model_with_awkward_names_reads_back() -> None:
    solver = Solver()
    solver.add(String("x") == "a", Int("x") == 1, Int("a|b") == 2, Int("true") == 3)
    assert solver.check() == sat
    assert Session().run(solver.model().sexpr() + "(check-sat) (eval (+ x! a!b true!))") == "sat\n6\n"


def test_the_limits_hold_while_a_script_is_read() -> None:
    solver = Solver()
    solver.set(timeout=1)
    with pytest.raises(RopewalkError, match="cannot read the script: timeout"):
        solver.from_file(DOUBLING)
    assert solver.check() == sat


@pytest.mark.skipif(sys.platform != "linux", reason="Linux")
def test_ulimit_is_no_abort() -> None:
    program = f"""
import resource, ropewalk
resource.setrlimit(resource.RLIMIT_AS, (300 << 20, 300 << 20))
try:
    ropewalk.parse_smt2_file({str(DOUBLING)!r})
except ropewalk.RopewalkError as error:
    print(error)
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert (result.stdout, result.stderr) == ("cannot read the script: memout\n", "")


def test_other_threads_run_during_a_query(hard: Solver) -> None:
    with ThreadPoolExecutor(1) as thread:
        query = thread.submit(hard.check)
        try:
            # This ends only if it runs while the query holds the solver.
            with pytest.raises(StateError, match="another call"):
                while not query.done():
                    hard.statistics()
            with pytest.raises(StateError, match="another call"):
                hard.reset()
            assert Solver().check() == sat
        finally:
            interrupt_until_done(hard, query)
    assert (query.result(), hard.reason_unknown()) == (unknown, "interrupted")
    assert hard.check(False) == unsat and hard.assertions()


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
@pytest.mark.parametrize(
    "call",
    [
        "solver.check()",
        "session.run(script)",
        "solve_many([script] * 50)",
        f"solver.from_file({str(DOUBLING)!r})",
    ],
)
def test_ctrl_c_raises_and_leaves_the_solver_usable(hard: Solver, call: str) -> None:
    command = [sys.executable, "-c", CTRL_C.format(call=call)]
    result = subprocess.run(command, input=hard.to_smt2(), capture_output=True, text=True, timeout=120)
    assert (result.stdout, result.stderr) == ("unsat sat\n", "")


def test_a_session_is_interrupted_from_another_thread(hard: Solver) -> None:
    session = Session()
    with ThreadPoolExecutor(1) as thread:
        query = thread.submit(session.run, hard.to_smt2())
        interrupt_until_done(session, query)
    with pytest.raises(ScriptError, match="interrupted"):
        query.result()
    assert session.run("(reset) (check-sat)") == "sat\n"


def test_a_script_error_has_its_place_and_the_replies() -> None:
    session = Session()
    with pytest.raises(ScriptError) as caught:
        session.run('(declare-const x String)\n(eval y) (echo "on")')
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.line, error.column) == (2, 7)
    assert error.replies.endswith('"on"\n')
    assert session.run(b'(assert (= x "a")) (check-sat)') == "sat\n"


def test_the_examples_are_solved() -> None:
    examples = Path(__file__).parents[2] / "examples"
    for name, verdict in [("login.smt2", sat), ("login-fixed.smt2", unsat)]:
        solver = Solver()
        solver.from_file(examples / name)
        assert solver.check() == verdict
