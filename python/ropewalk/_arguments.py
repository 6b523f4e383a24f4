"""Checks of the arguments that are not terms, so that a mistake in one is a `RopewalkError` too."""

from __future__ import annotations

import operator
import os
from collections.abc import Iterable, Sequence
from typing import TypeVar

from ._errors import ArgumentError, FileError, RangeError

T = TypeVar("T")


def wrong_type(role: str, wanted: str, value: object) -> ArgumentError:
    return ArgumentError(f"{role} must be {wanted}, not {type(value).__name__}")


def whole(role: str, value: int) -> int:
    try:
        return operator.index(value)
    except TypeError:
        raise wrong_type(role, "an int", value) from None


def iterable(role: str, values: Iterable[T]) -> Iterable[T]:
    try:
        return iter(values)
    except TypeError:
        raise wrong_type(role, "iterable", values) from None


def item(role: str, items: Sequence[T], index: int) -> T:
    if not -len(items) <= whole("an index", index) < len(items):
        raise RangeError(f"there is no {role} {index} among {len(items)}")
    return items[index]


def contents(path: str | os.PathLike[str]) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        kind = next((kind for kind in FileError.__subclasses__() if type(error) in kind.__bases__), FileError)
        raise kind(error.errno, error.strerror, error.filename) from None
    except (TypeError, ValueError, OverflowError) as error:
        raise ArgumentError(f"not the name of a file: {error}") from None
