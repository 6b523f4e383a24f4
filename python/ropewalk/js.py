"""JavaScript's regular expressions, with their leftmost-first matching, and its string functions."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ._strings import StringVal
from ._terms import ArithRef, BoolRef, IntLike, ReRef, SeqRef, StringListRef, StrLike, apply

__all__ = [
    "RegExp",
    "decodeURIComponent",
    "encodeURIComponent",
    "isDecodable",
    "isWellFormed",
    "join",
    "padEnd",
    "padStart",
    "parseInt",
    "parseIntIsNaN",
    "repeat",
    "replace_table",
    "slice",
    "substring",
    "toLowerCase",
    "toUpperCase",
    "trim",
    "trimEnd",
    "trimStart",
]


class RegExp:
    """`new RegExp(pattern, flags)`. The flags are any of `dgimsuvy`. A mistake raises `TermError`.

    A character above 0xFFFF acts as its surrogate pair. An unknown subject is made of UTF-16 code
    units, unless the query itself speaks of a larger character.
    """

    def __init__(self, pattern: str, flags: str = "") -> None:
        self._literals = StringVal(pattern, escapes=False), StringVal(flags, escapes=False)
        self.test("")

    def _apply(self, operator: str, subject: StrLike, *more: object) -> Any:
        return apply(operator, subject, *self._literals, *more)

    def language(self) -> ReRef:
        """The strings that the pattern matches as a whole."""
        return apply("re.from_ecma2020_flags", *self._literals)

    def test(self, s: StrLike) -> BoolRef:
        """`re.test(s)`"""
        return self._apply("js.test", s)

    def search(self, s: StrLike) -> ArithRef:
        """`s.search(re)`, in UTF-16 code units."""
        return self._apply("js.search", s)

    def exec(self, s: StrLike) -> StringListRef:
        """`re.exec(s)`. A group that took no part is `""`."""
        return StringListRef(self._apply("js.exec", s)._term)

    def match(self, s: StrLike) -> StringListRef:
        """`s.match(re)`"""
        return StringListRef(self._apply("js.match", s)._term)

    def split(self, s: StrLike) -> StringListRef:
        """`s.split(re)`"""
        return StringListRef(self._apply("js.split", s)._term)

    def replace(self, s: StrLike, replacement: StrLike, count: IntLike | None = None) -> SeqRef:
        """`s.replace(re, replacement)`, or with a `count` that many matches, whatever the `g` flag.

        `$1` and its kin expand only if `replacement` is a value.
        """
        if count is None:
            return self._apply("js.replace", s, replacement)
        return self._apply("js.replace_n", s, replacement, count)

    def __repr__(self) -> str:
        pattern, flags = (literal.as_string(None) for literal in self._literals)
        return f"RegExp({pattern!r}, {flags!r})"


def slice(s: StrLike, start: IntLike, end: IntLike | None = None) -> SeqRef:
    return apply("js.slice", s, start, *([] if end is None else [end]))


def substring(s: StrLike, start: IntLike, end: IntLike | None = None) -> SeqRef:
    return apply("js.substring", s, start, *([] if end is None else [end]))


def trim(s: StrLike) -> SeqRef:
    return apply("js.trim", s)


def trimStart(s: StrLike) -> SeqRef:
    return apply("js.trimStart", s)


def trimEnd(s: StrLike) -> SeqRef:
    return apply("js.trimEnd", s)


def padStart(s: StrLike, length: IntLike, fill: StrLike = " ") -> SeqRef:
    return apply("js.padStart", s, length, fill)


def padEnd(s: StrLike, length: IntLike, fill: StrLike = " ") -> SeqRef:
    return apply("js.padEnd", s, length, fill)


def repeat(s: StrLike, count: IntLike) -> SeqRef:
    """The count may be unknown. A negative one gives `""`."""
    return apply("js.repeat", s, count)


def toLowerCase(s: StrLike) -> SeqRef:
    return apply("js.toLowerCase", s)


def toUpperCase(s: StrLike) -> SeqRef:
    return apply("js.toUpperCase", s)


def parseInt(s: StrLike, radix: int = 0) -> ArithRef:
    """It is 0 for `NaN`, and stays within 2**53 of 0."""
    return apply("js.parseInt", s, radix)


def parseIntIsNaN(s: StrLike, radix: int = 0) -> BoolRef:
    return apply("js.parseIntIsNaN", s, radix)


def join(items: SeqRef, separator: StrLike = ",") -> SeqRef:
    return apply("js.join", items, separator)


def encodeURIComponent(s: StrLike) -> SeqRef:
    """It is `""` unless `isWellFormed(s)`."""
    return apply("js.encodeURIComponent", s)


def decodeURIComponent(s: StrLike) -> SeqRef:
    """It is `""` unless `isDecodable(s)`."""
    return apply("js.decodeURIComponent", s)


def isWellFormed(s: StrLike) -> BoolRef:
    return apply("js.isWellFormed", s)


def isDecodable(s: StrLike) -> BoolRef:
    return apply("js.isDecodable", s)


def replace_table(s: StrLike, table: Mapping[str, str]) -> SeqRef:
    """`s` with each key replaced by its value, in one pass. At each place the first key that fits wins."""
    entries = [StringVal(text, escapes=False) for entry in dict(table).items() for text in entry]
    return apply("str.replace_table", s, *entries)
