"""Imports Z3's own Python package over the native module, which exports Z3's C interface."""

from __future__ import annotations

import builtins
import re
import sys
import tempfile
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from .. import _native

INTERFACE = "5.5"
# First on the path of a child process, where its `z3` leads here.
SITE = Path(__file__).resolve().parent / "_site"
LIBRARY = {"win32": "libz3.dll", "darwin": "libz3.dylib"}.get(sys.platform, f"libz3.so.{INTERFACE}")
ADVICE = f"pip install 'z3-solver=={INTERFACE}.*'"


def runs_here(z3: ModuleType) -> bool:
    return hasattr(z3, "get_full_version") and z3.get_full_version().startswith("Ropewalk")


def refusal(message: str) -> Exception:
    """The launcher ends with the message alone. While Python looks for it, `argv[0]` is `-m`."""
    kind = SystemExit if sys.argv[:1] == ["-m"] and "ropewalk.as_z3" in sys.orig_argv else ImportError
    return kind(f"ropewalk.as_z3: {message}")  # type: ignore[return-value]


def installed_package() -> ModuleSpec:
    spec = PathFinder.find_spec("z3", [entry for entry in sys.path if Path(entry).resolve() != SITE])
    if spec is None or spec.origin is None:
        raise refusal(f"Z3's Python package is not installed; run {ADVICE}")
    core = Path(spec.origin).with_name("z3core.py")
    if not core.exists():
        raise refusal(f"{spec.origin} is not Z3's Python package; remove it, and run {ADVICE}")
    version = re.search(r"^_sover = '(.*)'", core.read_text(encoding="utf-8"), re.MULTILINE)
    if not version or version[1] != INTERFACE:
        found = f"version {version[1]}" if version else "an older version"
        raise refusal(
            f"{core.parent} has {found} of Z3's interface, and Ropewalk has {INTERFACE}; run {ADVICE}"
        )
    return spec


def load() -> None:
    if (imported := sys.modules.get("z3")) is not None:
        if runs_here(imported):
            return
        raise refusal("z3 is already imported, with Z3's own library; import ropewalk.as_z3 first")
    spec = installed_package()
    assert spec.loader is not None
    z3 = sys.modules["z3"] = module_from_spec(spec)
    # The package looks for a file of a certain name in the folders of this list.
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, LIBRARY).symlink_to(Path(_native.__file__).resolve())
        vars(builtins)["Z3_LIB_DIRS"] = [folder]
        try:
            spec.loader.exec_module(z3)
            if not runs_here(z3):
                raise refusal("z3 has loaded Z3's own library")
        except BaseException:
            del sys.modules["z3"]
            raise
        finally:
            del vars(builtins)["Z3_LIB_DIRS"]
