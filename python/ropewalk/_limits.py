"""What a query may spend, under z3py's names."""

from __future__ import annotations

import sys
from dataclasses import dataclass, fields

from . import _native
from ._arguments import wrong_type
from ._errors import ArgumentError

if sys.platform == "linux":
    import resource

# The largest that the native module takes. It is never reached.
ENDLESS = (1 << 64) - 1
# Of the room that `ulimit` leaves. A vector that doubles counts twice against it, and then fails.
PERCENT_OF_ROOM = 30


def megabytes_under_ulimit() -> int:
    """The resident memory at which to stop before the system refuses more, or 0 if it has no limit."""
    if sys.platform != "linux":
        return 0
    space, data = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    if space == data == resource.RLIM_INFINITY:
        return 0
    try:
        with open("/proc/self/statm") as file:
            mapped, resident, _, _, _, written, _ = (
                int(n) * resource.getpagesize() for n in file.read().split()
            )
    except OSError:
        return 0
    room = min(
        most - used for most, used in [(space, mapped), (data, written)] if most != resource.RLIM_INFINITY
    )
    return max(1, (resident + room * PERCENT_OF_ROOM // 100) >> 20)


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
                raise wrong_type(name, "an int", value)
            if value < 0:
                raise ArgumentError(f"{name} must not be negative")

    def native(self) -> _native.Limits:
        memory = self.max_memory or megabytes_under_ulimit()
        return _native.Limits(*(min(limit, ENDLESS) for limit in (self.timeout, self.rlimit, memory)))


NAMES = tuple(field.name for field in fields(Limits))
