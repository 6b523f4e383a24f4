"""The regular expressions of Python, Java, RE2 and PCRE2, each with its own syntax, flags and meaning."""

from __future__ import annotations

import re
from typing import Any, Literal, get_args

from ._errors import TermError
from ._strings import StringVal
from ._terms import ArithRef, BoolRef, IntLike, ReRef, SeqRef, StringListRef, StrLike, apply

__all__ = ["Pattern"]

Dialect = Literal["python", "java", "re2", "pcre"]
LETTERS = {
    re.ASCII: "a",
    re.IGNORECASE: "i",
    re.LOCALE: "L",
    re.MULTILINE: "m",
    re.DOTALL: "s",
    re.VERBOSE: "x",
}


class Pattern:
    """A compiled `re` pattern as it is, or the source of one in a `dialect`. A mistake raises `TermError`.

    The `flags` are the dialect's letters. With `w` a match is the whole subject, as in `fullmatch`, and with
    `y` it starts where the subject does, as in `match`.
    """

    def __init__(self, pattern: str | re.Pattern[Any], flags: str = "", dialect: Dialect = "python") -> None:
        if dialect not in get_args(Dialect) or (isinstance(pattern, re.Pattern) and dialect != "python"):
            raise TermError("the dialect is python, or for a str also java, re2 or pcre")
        if isinstance(pattern, re.Pattern):
            source, own = pattern.pattern, pattern.flags
            if isinstance(source, bytes):
                source, own = source.decode("latin-1"), own | re.ASCII
            flags += "".join(letter for flag, letter in LETTERS.items() if own & flag and letter not in flags)
        else:
            source = pattern
        self._dialect = dialect
        self._literals = StringVal(source, escapes=False), StringVal(flags, escapes=False)
        self.test("")

    def _apply(self, operation: str, subject: StrLike, *more: object) -> Any:
        return apply(f"{self._dialect}.{operation}", subject, *self._literals, *more)

    def language(self) -> ReRef:
        """The strings that the pattern matches as a whole."""
        return apply(f"re.from_{self._dialect}", *self._literals)

    def test(self, s: StrLike) -> BoolRef:
        """There is a match in `s`."""
        return self._apply("test", s)

    def search(self, s: StrLike) -> ArithRef:
        """Where the first match starts, or -1."""
        return self._apply("search", s)

    def exec(self, s: StrLike) -> StringListRef:
        """The first match and its groups, or nothing. A group that took no part is `""`."""
        return StringListRef(self._apply("exec", s)._term)

    def replace(self, s: StrLike, replacement: StrLike, count: IntLike | None = None) -> SeqRef:
        """`s` with every match replaced, or the first `count`, which unlike in `re.sub` is none for 0.

        `replacement` is a template of the dialect only if it is a value.
        """
        if count is None:
            return self._apply("replace", s, replacement)
        return self._apply("replace_n", s, replacement, count)

    def __repr__(self) -> str:
        source, flags = (literal.as_string(None) for literal in self._literals)
        return f"Pattern({source!r}, {flags!r}, {self._dialect!r})"
