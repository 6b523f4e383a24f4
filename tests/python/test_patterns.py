"""Patterns of other dialects, and the functions of JavaScript and C."""

import re

import pytest

from ropewalk import And, InRe, Length, Not, Solver, String, TermError, js, libc, sat, unsat
from ropewalk.patterns import Pattern


def assert_holds(*facts):
    for fact in facts:
        solver = Solver()
        solver.add(Not(fact))
        assert solver.check() == unsat, fact


@pytest.mark.parametrize(
    "compiled",
    [
        re.compile(r"(?P<key> [a-z]+ ) \s* = \d{2}  # a setting", re.VERBOSE | re.IGNORECASE),
        re.compile(r"(?a)^\w\W\Z"),
        re.compile(r"\b\u00e9++.$", re.DOTALL | re.MULTILINE),
        re.compile(rb"[\x80-\xff]\w"),
    ],
)
def test_a_compiled_pattern_is_taken_as_it_is(compiled):
    x, solver = String("x"), Solver()
    solver.add(InRe(x, compiled))
    assert solver.check() == sat
    text = solver.model()[x].as_string()
    assert compiled.fullmatch(text.encode("latin-1") if isinstance(compiled.pattern, bytes) else text)


def test_the_operations_are_those_of_re():
    compiled, text = re.compile(r"(\d)|x*", re.ASCII), "\u0663a1xx"
    pattern = Pattern(compiled)
    assert_holds(
        pattern.replace(text, r"<\1>") == compiled.sub(r"<\1>", text),
        pattern.replace(text, "-", 2) == compiled.sub("-", text, count=2),
        pattern.search(text) == 0,
        Length(pattern.exec(text)) == 2,
        Not(Pattern(compiled, "w").test(text)),
        Pattern(r"\p{Alpha}++", dialect="java").exec("1ab")[0] == "ab",
    )


def test_mistakes_raise():
    for arguments in [
        ("(?(1)a)",),
        ("a", "g"),
        ("a", "", "perl"),
        (re.compile("a"), "", "java"),
        (re.compile(b"a", re.LOCALE),),
    ]:
        with pytest.raises(TermError):
            Pattern(*arguments)


def test_the_functions_of_javascript():
    assert_holds(
        And(js.slice("abc", -2) == "bc", js.substring("abc", 2, 0) == "ab", js.repeat("a", 2) == "aa"),
        And(js.trim(" a ") == "a", js.trimStart(" a ") == "a ", js.trimEnd(" a ") == " a"),
        And(js.padStart("a", 2) == " a", js.padEnd("a", 2, "0") == "a0"),
        And(js.toLowerCase("É") == "é", js.toUpperCase("ß") == "SS"),
        And(js.parseInt("0x1f") == 31, js.parseIntIsNaN("2", 2)),
        And(js.encodeURIComponent("é") == "%C3%A9", js.decodeURIComponent("%41") == "A"),
        And(js.isWellFormed("%"), Not(js.isDecodable("%"))),
        js.join(js.RegExp(" ").split("a b")) == "a,b",
        js.replace_table("ab", {"a": "b", "b": "a"}) == "ba",
    )


def test_the_functions_of_c():
    assert_holds(
        And(libc.memset("abc", "x", 2) == "xxc", libc.memchr("\0a", "a", 2) == 1),
        And(libc.strlcpy("abc", "xyz", 2) == "x\0c", libc.strlcat("a\0c", "xy", 3) == "ax\0"),
        And(libc.strcasecmp("a", "A") == 0, libc.memcmp("\0a", "\0b", 2) == -1),
        And(libc.strspn("aab", "a") == 2, libc.strcspn("aab", "a") == 0, libc.strtok(",a,b", ",") == "a"),
        And(libc.strtol("010x", 0) == 8, libc.strtol_end("010x", 0) == 3),
        And(libc.format("%02x", 10) == "0a", libc.snprintf("....", 3, "%s", "abc") == "ab\0."),
    )
