"""Asks `ropewalk regex example` about each pattern of the standard library, and checks the answer with re.

Usage: python3 bench/stdlib_patterns.py EXECUTABLE

The patterns are the literals passed to a function of re, and those compiled when a module is imported.
"""

import ast
import contextlib
import importlib
import json
import re
import subprocess
import sys
import sysconfig
import time
import warnings
from pathlib import Path
from typing import Any

FUNCTIONS = {"compile", "search", "match", "fullmatch", "split", "findall", "finditer", "sub", "subn"}
# Tests and other people's packages, and modules that act when they are imported.
SKIPPED = {"test", "tests", "idle_test", "site-packages"}
NOT_IMPORTED = {"__main__", "antigravity", "this", "idlelib", "turtledemo"}
LETTERS = {re.IGNORECASE: "i", re.MULTILINE: "m", re.DOTALL: "s", re.VERBOSE: "x", re.ASCII: "a"}


def literal_patterns(path: Path) -> None:
    """Compiles the literal patterns of a file, with the flags that stand beside them."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Call(ast.Attribute(ast.Name("re"), name), [ast.Constant(str() | bytes() as source), *_]):
                flags = re.NOFLAG
                for part in ast.walk(node):
                    if isinstance(part, ast.Attribute):
                        flags |= re.RegexFlag.__members__.get(part.attr, re.NOFLAG)
                if name in FUNCTIONS:
                    re.compile(source, flags)


def collect() -> list[re.Pattern[Any]]:
    found: dict[re.Pattern[Any], None] = {}
    internals: Any = re
    original = internals._compile

    def recording(pattern: Any, flags: int) -> re.Pattern[Any]:
        compiled: re.Pattern[Any] = original(pattern, flags)
        found[compiled] = None
        return compiled

    internals._compile = recording
    root = Path(sysconfig.get_path("stdlib"))
    for path in sorted(root.rglob("*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        if SKIPPED.isdisjoint(parts):
            literal_patterns(path)
            if NOT_IMPORTED.isdisjoint(parts) and all(part.isidentifier() for part in parts):
                with contextlib.suppress(Exception):
                    module = importlib.import_module(".".join(parts).removesuffix(".__init__"))
                    found.update(
                        (value, None) for value in vars(module).values() if isinstance(value, re.Pattern)
                    )
    internals._compile = original
    return list(found)


def outcome(executable: str, pattern: re.Pattern[Any]) -> str:
    is_bytes = isinstance(pattern.pattern, bytes)
    source = pattern.pattern.decode("latin-1") if is_bytes else pattern.pattern
    # An argument can hold neither a NUL nor a surrogate.
    source = re.sub("[\0\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", source)
    flags = pattern.flags | (re.ASCII if is_bytes else 0)
    letters = "".join(letter for flag, letter in LETTERS.items() if flags & flag)
    options = ["--dialect", "python", "--flags", letters, "--timeout", "2", "--json"]
    reply = json.loads(
        subprocess.run([executable, "regex", "example", *options, "--", source], capture_output=True).stdout
    )
    if reply["answer"] != "yes":
        return f"{reply['answer']}: {reply.get('reason')}"
    return (
        ""
        if pattern.search(reply["example"].encode("latin-1") if is_bytes else reply["example"])
        else "WRONG"
    )


def main(executable: str) -> int:
    warnings.simplefilter("ignore")
    patterns, missed, slowest = collect(), [], 0.0
    for pattern in patterns:
        started = time.monotonic()
        if why := outcome(executable, pattern):
            missed.append(why)
            print(f"{why}: {pattern.pattern!r:.100}")
        slowest = max(slowest, time.monotonic() - started)
    print(f"{len(patterns) - len(missed)} of {len(patterns)} got an example, the slowest in {slowest:.2f} s")
    return int("WRONG" in missed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
