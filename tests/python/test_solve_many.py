"""Many scripts on threads, on processes and on a Dask cluster."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import dask
import pytest
from distributed import Client, LocalCluster

from ropewalk import Result, Solver, sat, solve_many, unknown, unsat

SCRIPTS = [
    f'(declare-const x String) (assert (= (str.++ x x) "{"a" * length}")) (check-sat) (eval (str.len x))'
    for length in range(24)
]
FATAL = "; a worker dies of this\n(check-sat)"


def assert_solved(results: list[Result]) -> None:
    expected = [
        ("unsat", "") if length % 2 else ("sat", f"{length // 2}\n") for length in range(len(SCRIPTS))
    ]
    assert [(result.status, result.output) for result in results] == expected


class Deadly(Executor):
    """Ends the process of a worker that takes `FATAL`: every time, or only until `grave` exists."""

    def __init__(self, inner: Executor, grave: Path | None = None) -> None:
        self.inner, self.grave = inner, grave

    def submit(self, task: Callable[..., Result], /, *args: Any) -> Future[Result]:
        grave, is_fatal = self.grave, FATAL.encode() in args

        def run(*args: Any) -> Result:
            if is_fatal:
                with suppress(FileExistsError):
                    if grave:
                        grave.touch(exist_ok=False)
                    os._exit(1)
            return task(*args)

        return self.inner.submit(run, *args)


@pytest.fixture
def client() -> Iterator[Client]:
    # Dask counts a worker's death against every task that it was sent, so each is sent one at a time.
    config = {"distributed.scheduler.allowed-failures": 2, "distributed.scheduler.worker-saturation": 1.0}
    options = {"n_workers": 2, "threads_per_worker": 1, "processes": True}
    addresses = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with dask.config.set(config), LocalCluster(**options, **addresses) as cluster, Client(cluster) as client:
        yield client


def test_threads_keep_the_order() -> None:
    assert_solved(solve_many(iter(SCRIPTS)))
    assert solve_many([]) == []


def test_one_failure_loses_no_other_result(hard: Solver, tmp_path: Path) -> None:
    (tmp_path / "good.smt2").write_text("(check-sat) (assert false) (check-sat)", encoding="utf-16")
    scripts = [tmp_path / "good.smt2", tmp_path / "missing.smt2", "(assert x) (check-sat)", b"", hard]
    good, missing, wrong, empty, endless = solve_many(scripts, rlimit=100_000)
    assert good == Result("unsat", (sat, unsat))
    assert missing.status == "error" and "missing.smt2" in missing.errors[0]
    assert (wrong.status, wrong.errors) == ("error", ("line 1 column 9: unknown symbol 'x'",))
    assert empty == Result("empty")
    assert endless == Result("unknown", (unknown,), "resource limit")
    assert solve_many([f"(push) {hard.to_smt2()} (pop)"], timeout=10)[0].status == "timeout"


def test_output_is_not_taken_for_an_answer() -> None:
    assert solve_many(['(echo "\nsat\n")']) == [Result("empty", output='"\nsat\n"\n')]


@pytest.mark.parametrize("scripts", ["(check-sat)", [1]])
def test_what_is_no_list_of_scripts_is_refused(scripts: Any) -> None:
    with pytest.raises(TypeError, match="script"):
        solve_many(scripts)


def test_a_process_pool_works_and_reports_when_it_is_broken() -> None:
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        assert_solved(solve_many(SCRIPTS, pool))
        assert pool.submit(os._exit, 1).exception() is not None
        [result] = solve_many(["(check-sat)"], pool)
    assert result.status == "crash" and "BrokenProcessPool" in result.reason


def test_dask_solves_in_other_processes_and_retries_after_a_death(client: Client, tmp_path: Path) -> None:
    workers = set(client.run(os.getpid).values())
    assert len(workers - {os.getpid()}) == 2
    assert_solved(solve_many(SCRIPTS, client.get_executor()))

    grave = tmp_path / "grave"
    results = solve_many([*SCRIPTS[:12], FATAL, *SCRIPTS[12:]], Deadly(client.get_executor(), grave))
    assert grave.exists()
    assert results.pop(12) == Result("sat", (sat,))
    assert_solved(results)


def test_a_script_that_kills_every_dask_worker_is_a_crash(client: Client) -> None:
    *results, fatal = solve_many([*SCRIPTS, FATAL], Deadly(client.get_executor()))
    assert fatal.status == "crash" and "KilledWorker" in fatal.reason
    assert_solved(results)
