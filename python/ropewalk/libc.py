"""C's `<string.h>`.

A buffer is a string that may hold NULs, and its length is its size. A call that writes gives the buffer
afterwards, which has grown exactly when the call overflows. A pointer is an offset, and -1 is `NULL`. A size
is an integer or an unsigned bit-vector.
"""

from __future__ import annotations

from ._terms import ArithRef, BitVecRef, BoolRef, IntLike, SeqRef, StrLike, apply

__all__ = [
    "c_str",
    "memcpy",
    "overflows",
    "strcat",
    "strchr",
    "strcmp",
    "strcpy",
    "strlen",
    "strncat",
    "strncmp",
    "strncpy",
    "strnlen",
    "strrchr",
    "strstr",
]


def c_str(buf: StrLike) -> SeqRef:
    """`buf` up to its first NUL, or all of it."""
    return apply("c.str", buf)


def strlen(buf: StrLike, bits: int = 64) -> BitVecRef:
    """For a `size_t` of this many bits."""
    return apply("c.strlen", buf, indices=[bits])


def strnlen(buf: StrLike, n: IntLike | BitVecRef, bits: int = 64) -> BitVecRef:
    """For a `size_t` of this many bits."""
    return apply("c.strnlen", buf, n, indices=[bits])


def strcpy(dst: StrLike, src: StrLike) -> SeqRef:
    return apply("c.strcpy", dst, src)


def strncpy(dst: StrLike, src: StrLike, n: IntLike | BitVecRef) -> SeqRef:
    return apply("c.strncpy", dst, src, n)


def strcat(dst: StrLike, src: StrLike) -> SeqRef:
    return apply("c.strcat", dst, src)


def strncat(dst: StrLike, src: StrLike, n: IntLike | BitVecRef) -> SeqRef:
    return apply("c.strncat", dst, src, n)


def memcpy(dst: StrLike, src: StrLike, n: IntLike | BitVecRef) -> SeqRef:
    return apply("c.memcpy", dst, src, n)


def overflows(dst: StrLike, after: StrLike) -> BoolRef:
    """The call that gave `after` wrote past the end of `dst`."""
    return apply("c.overflows", dst, after)


def strcmp(a: StrLike, b: StrLike) -> ArithRef:
    """-1, 0 or 1."""
    return apply("c.strcmp", a, b)


def strncmp(a: StrLike, b: StrLike, n: IntLike | BitVecRef) -> ArithRef:
    """-1, 0 or 1."""
    return apply("c.strncmp", a, b, n)


def strchr(buf: StrLike, c: StrLike) -> ArithRef:
    return apply("c.strchr", buf, c)


def strrchr(buf: StrLike, c: StrLike) -> ArithRef:
    return apply("c.strrchr", buf, c)


def strstr(buf: StrLike, part: StrLike) -> ArithRef:
    return apply("c.strstr", buf, part)
