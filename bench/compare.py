#!/usr/bin/env python3
"""Runs Ropewalk and the installed peers side by side on a folder of SMT-LIB files.

Writes a table by family (the folder that a file is in), a cactus plot and the raw results. Each run is one
process, and its time is CPU time. Exits with status 1 if two solvers disagree.
"""

import argparse
import json
import math
import os
import re
import resource
import shlex
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import cactus

PEERS = ("z3", "cvc5", "z3-noodler")
VERDICT = re.compile(rb"^(sat|unsat|unknown)\b|^\(error", re.MULTILINE)
# A run that waits instead of computing is ended after this many times the CPU limit.
WALL_FACTOR = 6


@dataclass(frozen=True)
class Run:
    """One solver on one file. There is a verdict only if it was `sat` or `unsat` within the limit."""

    verdict: str | None
    seconds: float


Results = dict[Path, dict[str, Run]]


def run(command: Sequence[str], file: Path, limit: float) -> Run:
    with tempfile.TemporaryFile() as output:
        child = subprocess.Popen(
            [*command, str(file)], stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
        with suppress(ProcessLookupError):
            resource.prlimit(child.pid, resource.RLIMIT_CPU, (math.ceil(limit),) * 2)
        watchdog = threading.Timer(limit * WALL_FACTOR, os.kill, (child.pid, signal.SIGKILL))
        watchdog.start()
        _, child.returncode, usage = os.wait4(child.pid, 0)
        watchdog.cancel()
        output.seek(0)
        first = VERDICT.search(output.read(1 << 20))
    seconds = usage.ru_utime + usage.ru_stime
    solved = first is not None and first[1] in (b"sat", b"unsat") and seconds <= limit
    return Run(first[1].decode() if first and solved else None, seconds)


def row(label: str, results: Sequence[dict[str, Run]], limit: float) -> str:
    """Files solved and PAR-2 for each solver, then the first solver's speed-up over the fastest other."""
    names = list(results[0])
    cells = [label, str(len(results))]
    for name in names:
        runs = [result[name] for result in results]
        par2 = sum(run.seconds if run.verdict else 2 * limit for run in runs)
        cells.append(f"{sum(run.verdict is not None for run in runs)} ({par2:.1f} s)")
    ratios = []
    for result in results:
        own, *others = result.values()
        if times := [other.seconds for other in others if other.verdict]:
            ratios.append(max(min(times), 1e-4) / max(own.seconds if own.verdict else limit, 1e-4))
    cells.append(f"{statistics.geometric_mean(ratios):.1f}" if ratios else "-")
    return f"| {' | '.join(cells)} |"


def table(results: Results, limit: float) -> str:
    names = list(next(iter(results.values())))
    lines = [f"| Family | Files | {' | '.join(names)} | Speed-up |", "| --- |" + " ---: |" * (len(names) + 2)]
    for family in sorted({file.parent.name for file in results}):
        lines.append(
            row(family, [runs for file, runs in results.items() if file.parent.name == family], limit)
        )
    lines.append(row("**all**", list(results.values()), limit))
    return "\n".join(lines) + "\n"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for *.smt2 at any depth")
    parser.add_argument("--out", type=Path, default=Path("target/bench"), help="default: %(default)s")
    parser.add_argument("--limit", type=float, default=5, help="CPU seconds a file; default: %(default)s")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1, help="default: one for each core")
    parser.add_argument(
        "--solver",
        action="append",
        metavar="NAME=COMMAND",
        help=f"repeatable; default: target/release/ropewalk, and those of {', '.join(PEERS)} on the path",
    )
    options = parser.parse_args()
    if not cactus.FASTEST < options.limit < math.inf:
        parser.error(f"--limit must be finite and above {cactus.FASTEST}")
    if options.jobs < 1:
        parser.error("--jobs must be positive")
    return options


def solvers(given: Sequence[str] | None) -> dict[str, list[str]]:
    if given is None:
        own = Path(__file__).resolve().parent.parent / "target/release/ropewalk"
        commands = {"Ropewalk": [str(own)], **{peer: [peer] for peer in PEERS if shutil.which(peer)}}
    else:
        commands = {
            name: shlex.split(command) for name, _, command in (entry.partition("=") for entry in given)
        }
    for name, command in commands.items():
        if not command or not shutil.which(command[0]):
            sys.exit(f"compare: cannot run {name}: {shlex.join(command) or 'expected NAME=COMMAND'}")
    return commands


def main() -> int:
    options = arguments()
    commands = solvers(options.solver)
    files = sorted(options.folder.rglob("*.smt2"))
    if not files:
        sys.exit(f"compare: no .smt2 files in {options.folder}")

    def measure(file: Path) -> dict[str, Run]:
        return {name: run(command, file, options.limit) for name, command in commands.items()}

    with ThreadPoolExecutor(options.jobs) as pool:
        results: Results = dict(zip(files, pool.map(measure, files), strict=True))

    text = table(results, options.limit)
    times = {
        name: [runs[name].seconds for runs in results.values() if runs[name].verdict] for name in commands
    }
    raw = {str(file): {name: asdict(run) for name, run in runs.items()} for file, runs in results.items()}
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "table.md").write_text(text)
    (options.out / "cactus.svg").write_text(cactus.plot(times, len(files), options.limit))
    (options.out / "results.json").write_text(json.dumps(raw, indent=1))
    print(text, end="")
    disputed = [
        file for file, runs in results.items() if {"sat", "unsat"} <= {run.verdict for run in runs.values()}
    ]
    for file in disputed:
        print(f"compare: the solvers disagree on {file}", file=sys.stderr)
    return 1 if disputed else 0


if __name__ == "__main__":
    sys.exit(main())
