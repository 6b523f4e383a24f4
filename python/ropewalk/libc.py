"""C's `<string.h>`, `strtol` and `snprintf`.

A buffer is a string that may hold NULs, and its length is its size. A call that writes gives the buffer
afterwards, which has grown exactly when the call overflows. A pointer is an offset, and -1 is `NULL`. A size
is an integer or an unsigned bit-vector.
"""

from __future__ import annotations

from ._terms import ArithRef, BitVecRef, BoolRef, IntLike, SeqRef, StrLike, apply

__all__ = [
    "c_str",
    "format",
    "memchr",
    "memcmp",
    "memcpy",
    "memset",
    "overflows",
    "snprintf",
    "strcasecmp",
    "strcat",
    "strchr",
    "strcmp",
    "strcpy",
    "strcspn",
    "strlcat",
    "strlcpy",
    "strlen",
    "strncat",
    "strncmp",
    "strncpy",
    "strnlen",
    "strrchr",
    "strspn",
    "strstr",
    "strtok",
    "strtol",
    "strtol_end",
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


def memset(dst: StrLike, c: StrLike, n: IntLike | BitVecRef) -> SeqRef:
    return apply("c.memset", dst, c, n)


def strlcpy(dst: StrLike, src: StrLike, n: IntLike | BitVecRef) -> SeqRef:
    return apply("c.strlcpy", dst, src, n)


def strlcat(dst: StrLike, src: StrLike, n: IntLike | BitVecRef) -> SeqRef:
    return apply("c.strlcat", dst, src, n)


def strcasecmp(a: StrLike, b: StrLike) -> ArithRef:
    """-1, 0 or 1."""
    return apply("c.strcasecmp", a, b)


def memcmp(a: StrLike, b: StrLike, n: IntLike | BitVecRef) -> ArithRef:
    """-1, 0 or 1."""
    return apply("c.memcmp", a, b, n)


def memchr(buf: StrLike, c: StrLike, n: IntLike | BitVecRef) -> ArithRef:
    return apply("c.memchr", buf, c, n)


def strspn(buf: StrLike, accept: str) -> ArithRef:
    return apply("c.strspn", buf, accept)


def strcspn(buf: StrLike, reject: str) -> ArithRef:
    return apply("c.strcspn", buf, reject)


def strtok(buf: StrLike, delimiters: str) -> SeqRef:
    """The first token, and `""` for `NULL`."""
    return apply("c.strtok", buf, delimiters)


def strtol(buf: StrLike, base: int) -> ArithRef:
    """For a `long` of 64 bits."""
    return apply("c.strtol", buf, base)


def strtol_end(buf: StrLike, base: int) -> ArithRef:
    """The offset at which `strtol` stops."""
    return apply("c.strtol_end", buf, base)


def format(template: str, *args: StrLike | IntLike | BitVecRef) -> SeqRef:
    """The text that `printf` writes."""
    return apply("c.format", template, *args)


def snprintf(
    dst: StrLike, n: IntLike | BitVecRef, template: str, *args: StrLike | IntLike | BitVecRef
) -> SeqRef:
    return apply("c.snprintf", dst, n, template, *args)
