#!/usr/bin/env python3
"""Certifies each `unsat` in a folder of SMT-LIB files, and prints the coverage and the cost by family.

The cost is the CPU time of one run that writes the certificate and one that checks it, over a plain run.
Exits with status 1 if a certificate is rejected.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

RESULTS = ("verified", "incomplete", "rejected")
# A time is the least of this many runs, unless one takes longer than QUICK seconds.
RUNS = 3
QUICK = 0.2


@dataclass(frozen=True)
class Measured:
    """The results of a file's `unsat` queries. If it has one query, also the ratios of the times."""

    results: Counter[str]
    over_plain: float | None
    over_z3: float | None


def timed(command: Sequence[str | Path]) -> tuple[float, list[str]]:
    """The CPU seconds of a command, and the lines that it prints."""
    times: list[float] = []
    while len(times) < RUNS and max(times, default=0) < QUICK:
        with tempfile.TemporaryFile("w+", errors="replace") as output:
            child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
            _, child.returncode, usage = os.wait4(child.pid, 0)
            times.append(usage.ru_utime + usage.ru_stime)
            output.seek(0)
            lines = output.read().splitlines()
    return max(min(times), 1e-4), lines


def measure(ropewalk: Path, file: Path, limit: int) -> Measured | None:
    plain, lines = timed([ropewalk, "--timeout", str(limit), file])
    answers = [line for line in lines if line in ("sat", "unsat", "unknown")]
    if "unsat" not in answers:
        return None
    patient = (ropewalk, "--timeout", str(12 * limit))
    if len(answers) > 1:
        reports = (line.partition(":") for line in timed([*patient, "--certify", file])[1])
        results = Counter(word for word, _, rest in reports if word in RESULTS and "model" not in rest)
        return Measured(results, None, None)
    with tempfile.TemporaryDirectory() as folder:
        certificate = Path(folder, "certificate")
        writing, _ = timed([*patient, "--certificate", certificate, file])
        checking, (result, *_) = timed([ropewalk, "check", file, certificate])
    total = writing + checking
    over_z3 = total / timed(["z3", f"-T:{limit}", file])[0] if shutil.which("z3") else None
    return Measured(Counter([result if result in RESULTS else "rejected"]), total / plain, over_z3)


def row(label: str, files: Sequence[Measured]) -> str:
    results = sum((file.results for file in files), Counter[str]())
    cells = [label, str(results.total()), *(str(results[result]) for result in RESULTS)]
    for ratios in zip(*((file.over_plain, file.over_z3) for file in files), strict=True):
        known = [ratio for ratio in ratios if ratio is not None]
        cells.append(f"{statistics.median(known):.2f}" if known else "-")
    return f"| {' | '.join(cells)} |"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="searched for *.smt2 at any depth")
    parser.add_argument("--limit", type=int, default=5, help="seconds for a plain query; default: 5")
    parser.add_argument("--ropewalk", type=Path, default=Path(__file__).parent / "../target/release/ropewalk")
    options = parser.parse_args()
    if not shutil.which(options.ropewalk):
        sys.exit(f"certificates: cannot run {options.ropewalk}")
    families: dict[str, list[Measured]] = {}
    for file in sorted(options.folder.rglob("*.smt2")):
        if measured := measure(options.ropewalk, file, options.limit):
            families.setdefault(file.parent.name, []).append(measured)
    if not families:
        sys.exit(f"certificates: no query in {options.folder} is unsat")
    everything = [file for files in families.values() for file in files]
    print("| Family | `unsat` | Verified | Incomplete | Rejected | Over plain | Over Z3 |")
    print("| --- |" + " ---: |" * 6)
    for label, files in [*families.items(), ("**all**", everything)]:
        print(row(label, files))
    return 1 if any(file.results["rejected"] for file in everything) else 0


if __name__ == "__main__":
    sys.exit(main())
