"""The benchmark commands, on stand-in solvers where the outcome has to be known."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import compare

BENCH = Path(__file__).parents[2] / "bench"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the CPU limit is set with prlimit")


def run_compare(folder: Path, **solvers: str) -> subprocess.CompletedProcess[str]:
    flags = [f"--solver={name}=sh -c {shlex.quote(script)}" for name, script in solvers.items()]
    command = [sys.executable, BENCH / "compare.py", folder, "--out", folder / "out", *flags]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture
def folder(tmp_path: Path) -> Path:
    """Each file holds the reply of a solver that prints it."""
    for name, reply in [("easy/a", "sat"), ("easy/b", "unsat"), ("hard/c", '(error "no")\nsat')]:
        file = tmp_path / f"{name}.smt2"
        file.parent.mkdir(exist_ok=True)
        file.write_text(reply)
    return tmp_path


def test_the_table_plot_and_raw_results_agree(folder: Path) -> None:
    result = run_compare(folder, good='cat "$0"', idle="echo unknown")
    assert result.returncode == 0, result.stderr
    assert result.stdout == (folder / "out/table.md").read_text()
    assert "| hard | 1 | 0 (10.0 s) | 0 (10.0 s) | - |" in result.stdout
    raw = json.loads((folder / "out/results.json").read_text())
    assert [runs["good"]["verdict"] for runs in raw.values()] == ["sat", "unsat", None]
    labels = set(ElementTree.parse(folder / "out/cactus.svg").getroot().itertext())
    assert {"good: 2 solved", "idle: 0 solved", "Files solved, of 3"} <= labels


def test_a_disagreement_fails(folder: Path) -> None:
    result = run_compare(folder, good='cat "$0"', eager="echo sat")
    assert (result.returncode, result.stderr) == (
        1,
        f"compare: the solvers disagree on {folder}/easy/b.smt2\n",
    )


def test_an_empty_folder_is_explained(tmp_path: Path) -> None:
    result = run_compare(tmp_path, any="echo sat")
    assert (result.returncode, result.stderr) == (1, f"compare: no .smt2 files in {tmp_path}\n")


def test_a_row_has_par_2_and_the_speed_up() -> None:
    results = [
        {"own": compare.Run("sat", 1.0), "peer": compare.Run("sat", 4.0)},
        {"own": compare.Run("unsat", 2.0), "peer": compare.Run(None, 5.0)},
    ]
    assert compare.row("all", results, limit=5) == "| all | 2 | 2 (3.0 s) | 1 (14.0 s) | 4.0 |"


@pytest.mark.parametrize("script", ["small_queries.py", "through_z3py.py"])
def test_the_small_queries_get_the_same_answers_from_both_engines(script: str) -> None:
    command = [sys.executable, BENCH / script, "--rounds", "1"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "| word equation |" in result.stdout


def test_certificates_are_counted_by_their_results() -> None:
    stored = BENCH.parent / "tests/certificates/1"
    executable = os.environ.get("ROPEWALK", BENCH.parent / "target/debug/ropewalk")
    command = [sys.executable, BENCH / "certificates.py", stored, "--ropewalk", executable]
    result = subprocess.run(command, capture_output=True, text=True)
    total, trusted = len(list(stored.glob("*.smt2"))), len(list(stored.glob("trusted*.smt2")))
    assert result.returncode == 0, result.stderr
    assert f"| **all** | {total} | {total - trusted} | {trusted} | 0 |" in result.stdout
