"""Stands in for `z3` in a child process, and puts the real package in its own place, over Ropewalk."""

import sys
from importlib import import_module

del sys.modules["z3"]
import_module("ropewalk.as_z3").load()
