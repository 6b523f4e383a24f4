#!/usr/bin/env python3
"""Times small queries from Python under Ropewalk and under z3py, side by side in one process.

A run builds the terms, makes a solver, checks, and reads the model. The two packages take turns, and the
table has the median wall-clock time of each. Exits with status 1 if their answers differ.
"""

import argparse
import importlib
import statistics
import sys
import time
from collections.abc import Callable
from types import ModuleType
from typing import Any


def answer(package: ModuleType, wanted: Any, *formulas: Any) -> str:
    solver = package.Solver()
    solver.add(*formulas)
    verdict = solver.check()
    return solver.model()[wanted].as_string() if verdict == package.sat else str(verdict)


def word_equation(z: ModuleType) -> str:
    x = z.String("x")
    return answer(z, x, x + "ab" == "ba" + x, z.Length(x) == 7)


def one_equality(z: ModuleType) -> str:
    x = z.String("x")
    return answer(z, x, x == "a")


def digits(z: ModuleType) -> str:
    x = z.String("x")
    return answer(z, x, z.InRe(x, z.Plus(z.Range("0", "9"))), z.StrToInt(x) == 42, z.Length(x) == 3)


def refutation(z: ModuleType) -> str:
    x = z.String("x")
    return answer(z, x, z.PrefixOf("/srv/", x), z.IndexOf(x, "/", 1) != 4)


QUERIES: list[Callable[[ModuleType], str]] = [word_equation, one_equality, digits, refutation]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=300, help="default: %(default)s")
    rounds = parser.parse_args().rounds
    if rounds < 1:
        parser.error("--rounds must be positive")
    packages = [importlib.import_module(name) for name in ("ropewalk", "z3")]
    print("| Query | Ropewalk | z3py | Ratio |\n| --- | ---: | ---: | ---: |")
    for query in QUERIES:
        name = query.__name__.replace("_", " ")
        if len(answers := {query(package) for package in packages}) > 1:
            print(f"small_queries: the answers to '{name}' differ: {answers}", file=sys.stderr)
            return 1
        times: list[list[float]] = [[] for _ in packages]
        for _ in range(rounds):
            for package, seconds in zip(packages, times, strict=True):
                started = time.perf_counter()
                query(package)
                seconds.append(time.perf_counter() - started)
        own, peer = map(statistics.median, times)
        print(f"| {name} | {own * 1000:.2f} ms | {peer * 1000:.2f} ms | {own / peer:.3f} |")
    return 0


if __name__ == "__main__":
    sys.exit(main())
