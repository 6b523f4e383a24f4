"""Certificates of `unsat`, and the checker of those and of models."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from . import _native
from ._session import encoded

__all__ = ["Certificate", "Verification", "verify"]


class Certificate(NamedTuple):
    """A query as an SMT-LIB script, and the text that proves it unsatisfiable."""

    script: str
    text: str


@dataclass(frozen=True)
class Verification:
    """What the checker says. As a condition it is true only if the status is `verified`."""

    status: Literal["verified", "incomplete", "rejected"]
    details: str

    def __bool__(self) -> bool:
        return self.status == "verified"


def verify(script: str | bytes, evidence: str | bytes) -> Verification:
    """Checks a certificate, or the reply to `(get-proof)` or `(get-model)`, as `ropewalk check` does."""
    return Verification(*_native.verify(encoded(script), encoded(evidence)))
