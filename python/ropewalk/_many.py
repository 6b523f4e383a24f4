"""Many scripts on an executor, which does all the scheduling.

Invariant: a task and its result are plain data, and a task needs no file, so a worker may be anywhere.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from . import _native
from ._arguments import iterable, wrong_type
from ._errors import ArgumentError
from ._limits import Limits
from ._session import encoded
from ._solver import CheckSatResult, Solver

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

__all__ = ["Result", "solve_many"]

Script: TypeAlias = "str | bytes | os.PathLike[str] | Solver"


@dataclass(frozen=True)
class Result:
    """What came of one script."""

    status: str
    """The last answer (`sat`, `unsat`, `unknown`), or `timeout`, `crash`, `empty` for a script with no query,
    or `error` if its file cannot be read or a command was refused before the last answer."""
    answers: tuple[CheckSatResult, ...] = ()
    """The verdict of each query."""
    reason: str | None = None
    """Why the last answer is `unknown`, or how the worker failed."""
    errors: tuple[str, ...] = ()
    """The message for each refused command."""
    output: str = ""
    """Every other reply, such as models."""


def solve_many(
    scripts: Iterable[Script],
    executor: Executor | None = None,
    *,
    timeout: int = 0,
    rlimit: int = 0,
    max_memory: int = 0,
) -> list[Result]:
    """Runs each script in its own session, and returns the results in order.

    A script is SMT-LIB text, a `Path` to read on this machine, or a `Solver` with its assertions. The default
    executor has a thread for each core. The limits are those of `Solver.set`, for each query. A script that
    fails has that in its result, and nothing is raised.
    """
    # Importing this takes longer than many queries do.
    from concurrent.futures import ThreadPoolExecutor

    if isinstance(scripts, str | bytes):
        raise ArgumentError("expected an iterable of scripts, not one script")
    if executor is None:
        with ThreadPoolExecutor(os.cpu_count()) as threads:
            return solve_many(scripts, threads, timeout=timeout, rlimit=rlimit, max_memory=max_memory)
    if not hasattr(executor, "submit"):
        raise wrong_type("the executor", "an Executor", executor)
    limits = Limits(timeout, rlimit, max_memory)
    # Only threads can share a flag.
    interrupt = _native.Interrupt() if isinstance(executor, ThreadPoolExecutor) else None
    tasks: list[Future[Result] | Result] = []
    try:
        for script in iterable("the scripts", scripts):
            tasks.append(submit(executor, script, limits, interrupt))
        return [task if isinstance(task, Result) else collect(task) for task in tasks]
    except BaseException:
        for task in tasks:
            if not isinstance(task, Result):
                task.cancel()
        if interrupt is not None:
            interrupt.set()
        raise


def submit(
    executor: Executor, script: Script, limits: Limits, interrupt: _native.Interrupt | None
) -> Future[Result] | Result:
    from concurrent.futures import BrokenExecutor

    if isinstance(script, os.PathLike):
        try:
            with open(script, "rb") as file:
                script = file.read()
        except OSError as error:
            return Result("error", errors=(str(error),))
    text = encoded(script.to_smt2() if isinstance(script, Solver) else script)
    try:
        return executor.submit(run_script, text, limits, interrupt)
    except BrokenExecutor as error:
        return crash(error)


def collect(task: Future[Result]) -> Result:
    try:
        return task.result()
    except Exception as error:
        # Each executor has its own exception for a lost worker.
        return crash(error)


def crash(error: Exception) -> Result:
    return Result("crash", reason=f"{type(error).__name__}: {error}")


def run_script(script: bytes, limits: Limits, interrupt: _native.Interrupt | None) -> Result:
    session = _native.Session(limits.native(), interrupt or _native.Interrupt())
    answers, errors, output, reason, is_tainted = [], [], [], None, False
    for kind, text in session.replies(script):
        if kind == "error":
            errors.append(text)
        elif kind == "text":
            output.append(text)
        else:
            answers.append(CheckSatResult[kind])
            reason, is_tainted = text or None, bool(errors)
    if is_tainted or (errors and not answers):
        status = "error"
    else:
        status = "empty" if not answers else "timeout" if reason == "timeout" else answers[-1].name
    return Result(status, tuple(answers), reason, tuple(errors), "".join(output))
