"""Programs for Z3's library run on Ropewalk. Each has a process of its own, as a process has one library."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import z3

HERE = Path(__file__).parent / "as_z3"
LAUNCHER = ["-m", "ropewalk.as_z3"]
VERSION = "import z3; print(z3.get_full_version().split()[0])"
SEED, COUNT = os.environ.get("ROPEWALK_SEED", "1"), os.environ.get("ROPEWALK_COUNT", "400")


def python(*args: object, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [sys.executable, *map(str, args)], cwd=folder, capture_output=True, text=True, timeout=900
    )


def output(*args: object, folder: Path | None = None) -> str:
    result = python(*args, folder=folder)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("launcher", [LAUNCHER, []], ids=["ropewalk", "z3"])
def test_the_interface(launcher: list[str]) -> None:
    summary = output(*launcher, "-m", "pytest", "-q", HERE / "interface.py").splitlines()[-1]
    assert ("skipped" in summary) == (not launcher)


def test_generated_terms_look_and_mean_the_same_on_both_libraries() -> None:
    ours, theirs = (
        json.loads(output(*start, HERE / "generated.py", SEED, COUNT)) for start in (LAUNCHER, [])
    )
    for own, other in zip(ours, theirs, strict=True):
        # Z3 names deep parts even if they occur once.
        keys = ["source", "tree", "python"] + ["smtlib"] * ("(let " not in other["smtlib"] + own["smtlib"])
        assert [own[key] for key in keys] == [other[key] for key in keys]
        assert {own["verdict"], other["verdict"]} != {"sat", "unsat"}, own["source"]
        assert own["holds"] == (own["verdict"] == "sat"), own["source"]
        judge = z3.Solver(ctx=z3.Context())
        judge.set(timeout=2000)
        judge.from_string(own["unsimplified"])
        assert judge.check() != z3.sat, own["source"]
    assert sum(own["verdict"] == "unknown" for own in ours) <= len(ours) // 50


def test_no_call_with_odd_arguments_crashes_or_panics() -> None:
    assert int(output(*LAUNCHER, HERE / "odd_calls.py", SEED, 100)) > 400


def test_a_script_gets_its_arguments_its_folder_and_its_status(tmp_path: Path) -> None:
    (tmp_path / "helper.py").write_text(VERSION)
    (tmp_path / "main.py").write_text("import sys, helper; print(__name__, sys.argv[1:]); sys.exit(3)")
    result = python(*LAUNCHER, tmp_path / "main.py", "-m", "x")
    assert (result.stdout, result.returncode) == ("Ropewalk\n__main__ ['-m', 'x']\n", 3)
    assert output(*LAUNCHER, "-m", "helper", folder=tmp_path) == "Ropewalk\n"
    assert python(*LAUNCHER).returncode == python(*LAUNCHER, tmp_path / "absent.py").returncode == 2


def test_an_import_does_the_same_and_children_inherit_it(tmp_path: Path) -> None:
    (tmp_path / "main.py").write_text(f"""
import multiprocessing, subprocess, sys

def version():
    {VERSION}

if __name__ == "__main__":
    import ropewalk.as_z3
    for code in [{VERSION!r}, "import z3.z3util, ropewalk.as_z3; print(z3.get_full_version()[:8])"]:
        subprocess.run([sys.executable, "-c", code], check=True)
    child = multiprocessing.get_context("spawn").Process(target=version)
    child.start()
    child.join()
    version()
""")
    assert output(tmp_path / "main.py") == "Ropewalk\n" * 4


def test_a_z3_that_cannot_be_used_is_said_to_be_so(tmp_path: Path) -> None:
    assert "z3 is already imported" in python("-c", "import z3, ropewalk.as_z3").stderr
    hide = "import sys, ropewalk; sys.path = [path for path in sys.path if 'site-packages' not in path]"
    assert "is not installed" in python("-c", f"{hide}; import ropewalk.as_z3").stderr
    (tmp_path / "z3").mkdir()
    (tmp_path / "z3/__init__.py").touch()
    assert "is not Z3's Python package" in python(*LAUNCHER, "-c", "", folder=tmp_path).stderr
    (tmp_path / "z3/z3core.py").write_text("_sover = '4.15'\n")
    result = python(*LAUNCHER, "-c", "", folder=tmp_path)
    assert result.returncode == 1 and "version 4.15" in result.stderr and "Traceback" not in result.stderr


@pytest.mark.skipif("ROPEWALK_LIBZ3" not in os.environ, reason="scripts/test names the shared library")
def test_a_cpp_program_that_was_linked_against_z3_is_clean_under_valgrind(tmp_path: Path) -> None:
    package, program = Path(z3.__file__).parent, tmp_path / "program"
    flags = [f"-I{package}/include", f"-L{package}/lib", "-lz3", "-o", program]
    subprocess.run(["c++", "-std=c++20", HERE / "program.cpp", *flags], check=True)
    valgrind = [
        "valgrind",
        "--quiet",
        "--error-exitcode=9",
        "--leak-check=full",
        "--errors-for-leak-kinds=definite",
        "--show-leak-kinds=definite",
    ]
    environment = os.environ | {"LD_PRELOAD": os.environ["ROPEWALK_LIBZ3"]}
    result = subprocess.run([*valgrind, program], env=environment, capture_output=True, text=True)
    assert result.returncode == 0 and result.stdout.startswith("Ropewalk"), result.stderr
