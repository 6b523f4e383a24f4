#!/usr/bin/env python3
"""Times the queries of small_queries.py through z3py, on Z3's library and on Ropewalk's.

A process has one library, so each has a worker, and the two take turns run by run. The table has the median
wall-clock time of each. Exits with status 1 if their answers differ.
"""

import argparse
import importlib
import statistics
import subprocess
import sys
import time

from small_queries import QUERIES


def work() -> None:
    z3 = importlib.import_module("z3")
    for line in sys.stdin:
        started = time.perf_counter()
        answer = QUERIES[int(line)](z3)
        print(time.perf_counter() - started, answer, flush=True)


def ask(worker: subprocess.Popen[str], query: int) -> tuple[float, str]:
    assert worker.stdin and worker.stdout
    print(query, file=worker.stdin, flush=True)
    seconds, answer = worker.stdout.readline().split()
    return float(seconds), answer


def start(*launcher: str) -> subprocess.Popen[str]:
    command = [sys.executable, *launcher, __file__, "--worker"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=300, help="default: %(default)s")
    parser.add_argument("--worker", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be positive")
    if options.worker:
        work()
        return 0
    print("| Query | Ropewalk | Z3 | Ratio |\n| --- | ---: | ---: | ---: |")
    with start("-m", "ropewalk.as_z3") as ours, start() as theirs:
        for index, query in enumerate(QUERIES):
            name = query.__name__.replace("_", " ")
            runs = [(ask(ours, index), ask(theirs, index)) for _ in range(options.rounds)]
            if len(answers := {answer for pair in runs for _, answer in pair}) > 1:
                print(f"through_z3py: the answers to '{name}' differ: {answers}", file=sys.stderr)
                return 1
            own, peer = (statistics.median(pair[side][0] for pair in runs) for side in (0, 1))
            print(f"| {name} | {own * 1000:.2f} ms | {peer * 1000:.2f} ms | {own / peer:.3f} |")
    return 0


if __name__ == "__main__":
    sys.exit(main())
