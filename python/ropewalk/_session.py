"""Running SMT-LIB text."""

from __future__ import annotations

import warnings

from . import _native
from ._arguments import wrong_type
from ._limits import Limits

__all__ = ["Session"]


def encoded(script: str | bytes) -> bytes:
    if not isinstance(script, str | bytes):
        raise wrong_type("a script", "a str or bytes", script)
    # The reader then reports a lone surrogate with its position.
    return script.encode(errors="surrogatepass") if isinstance(script, str) else script


class Session:
    """Declarations, options and a stack of assertions that last from one script to the next.

    The limits are those of `Solver.set`, for each query. A script may change them.
    """

    def __init__(self, *, timeout: int = 0, rlimit: int = 0, max_memory: int = 0) -> None:
        self._interrupt = _native.Interrupt()
        self._session = _native.Session(Limits(timeout, rlimit, max_memory).native(), self._interrupt)

    def run(self, script: str | bytes) -> str:
        """Runs whole commands and returns their replies. Raises `ScriptError` if any is refused."""
        replies, notes = self._session.run(encoded(script))
        for note in notes:
            warnings.warn(note, stacklevel=2)
        return replies

    def interrupt(self) -> None:
        """Ends the script that another thread is running, which then raises `ScriptError`."""
        self._interrupt.set()
