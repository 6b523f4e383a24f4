"""What a query may spend, under z3py's names."""

from __future__ import annotations

from dataclasses import dataclass, fields

from . import _native

# The largest that the native module takes. It is never reached.
ENDLESS = (1 << 64) - 1


@dataclass(frozen=True)
class Limits:
    """0 is no limit."""

    timeout: int = 0
    rlimit: int = 0
    max_memory: int = 0

    def __post_init__(self) -> None:
        for name in NAMES:
            value = getattr(self, name)
            if not isinstance(value, int):
                raise TypeError(f"{name} must be an int, not {type(value).__name__}")
            if value < 0:
                raise ValueError(f"{name} must not be negative")

    def native(self) -> _native.Limits:
        return _native.Limits(*(min(getattr(self, name), ENDLESS) for name in NAMES))


NAMES = tuple(field.name for field in fields(Limits))
