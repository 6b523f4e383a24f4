"""The documentation agrees with the package."""

import doctest
import re
import subprocess
import sys
from pathlib import Path

import pytest

import ropewalk

PAGE = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: str(EXAMPLES.index(example)))
def test_example_prints_what_its_comments_say(example: str, tmp_path: Path) -> None:
    (tmp_path / "example.py").write_text(example, encoding="utf-8")
    result = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert result.stdout.splitlines() == re.findall(r"^ *print\(.*\)  # (.*)$", example, re.MULTILINE)


def test_every_public_name_is_listed() -> None:
    names = [name for name in vars(ropewalk) if not name.startswith(("_", "Z3_OP_"))]
    words = set(re.findall(r"\w+", PAGE))
    assert EXAMPLES
    assert [name for name in names + ropewalk.js.__all__ + ropewalk.libc.__all__ if name not in words] == []


def test_the_docstring_example_runs() -> None:
    result = doctest.testmod(ropewalk)
    assert result.attempted and not result.failed
