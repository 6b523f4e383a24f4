"""Importing this makes the installed `z3` package run on Ropewalk, here and in Python's child processes.

It must come before any `import z3`. `python -m ropewalk.as_z3` does the same for a whole program.
"""

import os
import sys

from ._loader import SITE, load

__all__: list[str] = []

load()
# A child of `multiprocessing` takes this path in the place of its own.
sys.path.insert(1, str(SITE))
_paths = os.environ["PYTHONPATH"].split(os.pathsep) if os.environ.get("PYTHONPATH") else []
os.environ["PYTHONPATH"] = os.pathsep.join([str(SITE), *(path for path in _paths if path != str(SITE))])
