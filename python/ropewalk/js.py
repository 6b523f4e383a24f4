"""JavaScript's regular expressions, with their leftmost-first matching and their groups."""

from __future__ import annotations

from typing import Any

from ._strings import StringVal
from ._terms import ArithRef, BoolRef, IntLike, ReRef, SeqRef, StringListRef, StrLike, apply

__all__ = ["RegExp"]


class RegExp:
    """`new RegExp(pattern, flags)`. The flags are any of `gimsuy`. A mistake raises `TermError`."""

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
        """`s.search(re)`"""
        return self._apply("js.search", s)

    def exec(self, s: StrLike) -> StringListRef:
        """`re.exec(s)`. A group that took no part is `""`."""
        return self._apply("js.exec", s)

    def match(self, s: StrLike) -> StringListRef:
        """`s.match(re)`"""
        return self._apply("js.match", s)

    def split(self, s: StrLike) -> StringListRef:
        """`s.split(re)`"""
        return self._apply("js.split", s)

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
