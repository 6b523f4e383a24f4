"""Terms and values: what z3py does not have, and misuse."""

import copy
import io

import pytest

import ropewalk
from ropewalk import (
    InRe,
    Int,
    IntVal,
    Length,
    Re,
    SeqRef,
    Solver,
    Star,
    String,
    StringVal,
    TermError,
    TooLongError,
    js,
    libc,
    sat,
    simplify,
    unsat,
)

NAMES = vars(ropewalk) | {"x": String("x"), "n": Int("n"), "v": ropewalk.BitVec("v", 8)}


def long_value(unit: str, count: int) -> SeqRef:
    x, solver = String("x"), Solver()
    solver.add(InRe(x, Star(Re(unit))), Length(x) == len(unit) * count)
    assert solver.check() == sat
    return solver.model()[x]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("ReplaceAll('abab', 'a', 'x')", "xbxb"),
        ("ReplaceRe('aab', Plus(Re('a')), 'x')", "xab"),
        ("ReplaceReAll('aab', Plus(Re('a')), 'x')", "xxb"),
        ("IndexOfRe('a1b2', Range('0', '9'), 2)", 3),
        ("Update('abc', 1, 'xyz')", "axy"),
        ("Reverse('abc') + ToLower('Ab') + ToUpper('Ab')", "cbaabAB"),
        ("StringVal('ab') ** 2", "abab"),
        ("CharToBv(CharVal('a'))", 97),
        ("LengthBV('abcde', 2)", 1),
        (r"StringVal(r'\u{41}', escapes=False)", r"\u{41}"),
        (r"StringVal(b'\xff\\u0041')", "\xff\\u0041"),
        (r"StringVal('\ud800\0\U0001f600')", "\ud800\0\U0001f600"),
        ("js.RegExp('B', 'i').test('abc')", True),
        ("js.RegExp('c').search('abc')", 2),
        (r"js.RegExp(r'\u002e').test('a')", False),
        ("js.RegExp('(a)(b)').exec('cab')[2]", "b"),
        ("Length(js.RegExp('a', 'g').match('aba'))", 2),
        ("js.RegExp(',').split('a,b')[1]", "b"),
        ("js.RegExp('(a+)', 'g').replace('aaba', '<$1>')", "<aa>b<a>"),
        ("js.RegExp('a').replace('aaa', 'b', 2)", "bba"),
        ("InRe('ab', js.RegExp('a').language())", False),
        (r"libc.c_str('ab\0c')", "ab"),
        (r"libc.strlen('ab\0c')", 2),
        ("libc.strnlen('abcdefg', 5, bits=2)", 1),
        ("libc.strcpy('....', 'ab')", "ab\0."),
        ("libc.strncpy('....', 'a', BitVecVal(3, 8))", "a\0\0."),
        (r"libc.strcat('a\0..', 'b')", "ab\0."),
        (r"libc.strncat('a\0..', 'bc', 1)", "ab\0."),
        (r"libc.memcpy('....', 'a\0bc', 3)", "a\0b."),
        ("libc.overflows('..', libc.strcpy('..', 'ab'))", True),
        ("libc.strcmp('ab', 'ac')", -1),
        ("libc.strncmp('ab', 'ac', 1)", 0),
        ("libc.strchr('abab', 'b')", 1),
        ("libc.strrchr('abab', 'b')", 3),
        ("libc.strstr('aaab', 'ab')", 2),
    ],
)
def test_operator_has_its_value(expression: str, expected: object) -> None:
    assert simplify(eval(expression, NAMES)).py_value() == expected


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("x + n", "needs String as argument 2, not Int"),
        ("x == 1", "needs String as argument 2, not Int"),
        ("n + None", "not NoneType"),
        ("n + float('inf')", "not a rational number"),
        ("Length(None)", "not NoneType"),
        ("v + BitVec('w', 9)", "BitVec 9"),
        ("BitVec('w', 0)", "width from 1 to 65536"),
        ("BitVecVal(1, 1 << 70)", "width from 1 to 65536"),
        ("BitVec('w', IntSort())", "has no width"),
        ("Extract(8, 0, v)", "extract"),
        ("ZeroExt(n, v)", "needs an int"),
        ("Loop(Re('a'), -1)", "not negative"),
        ("InRe(x, 'a')", "needs RegLan"),
        ("Concat()", "at least 1 argument"),
        ("AtMost()", "needs a bound"),
        ("Full(IntSort())", "ReSort"),
        ("Const('r', ReSort(StringSort()))", "cannot have the sort RegLan"),
        ("Const('c', 'Int')", "expected a sort"),
        ("Function('f', IntSort(), IntSort())(x)", "needs Int"),
        ("IntVal('one')", "invalid literal"),
        ("StringVal(1)", "not int"),
        (r"StringVal('\U00030000')", "above the last character"),
        ("CharVal('ab')", "one character"),
        ("js.RegExp('(')", "pattern"),
        ("js.RegExp('a', 'x')", "flag"),
        ("x.as_string()", "not a string value"),
        ("x[1:]", "SubString"),
        ("'a' in x", "iterable|Contains"),
        ("0 < n < 2", "no truth value"),
        ("Solver().add(n)", "Int"),
        ("Solver().assert_and_track(True, n > 0)", "Boolean unknown"),
        ("parse_smt2_string('(assert nowhere)')", "line 1 column 9"),
    ],
)
def test_misuse_is_explained(expression: str, message: str) -> None:
    # Python itself raises a `TypeError` for `in`.
    with pytest.raises(TypeError if " in " in expression else TermError, match=message):
        eval(expression, NAMES)


def test_simplify_keeps_a_term_with_several_values() -> None:
    n = Int("n")
    for term in [n + 1, IntVal(1) / 0, Re("a")]:
        assert simplify(term) is term
    assert simplify(n - n).as_long() == 0


def test_integers_have_any_size() -> None:
    value = simplify(IntVal(-(10**5000)) - 1)
    assert value.as_long() == -(10**5000) - 1
    assert str(value) == "-1" + "0" * 4999 + "1"


def test_a_huge_value_is_never_expanded_by_accident() -> None:
    value = long_value("ab", 1 << 70)
    for expand in [value.as_string, value.as_bytes, value.py_value]:
        with pytest.raises(TooLongError, match="chunks"):
            expand()
    with pytest.raises(TooLongError):
        value.as_string(limit=None)
    assert value.length() == 1 << 71
    assert len(repr(value)) < 1000
    assert next(value.chunks(3)) == "aba"
    assert Solver().check(ropewalk.PrefixOf("b", value)) == unsat


def test_a_long_value_streams() -> None:
    value, expected = long_value("ab\xff", 100_000), "ab\xff" * 100_000
    with pytest.raises(TooLongError):
        value.as_string(limit=299_999)
    assert value.as_string() == "".join(value.chunks()) == expected
    assert value.as_bytes() == expected.encode("latin-1")
    assert value == expected


def test_bytes_are_checked_before_any_is_written() -> None:
    file = io.BytesIO()
    with pytest.raises(ValueError, match="not a byte"):
        simplify(long_value("a", 1 << 20) + "\u0100").write_bytes(file)
    assert file.getvalue() == b""


def test_a_failed_write_raises_its_own_error() -> None:
    class Full:
        def write(self, _: bytes) -> int:
            raise BlockingIOError("full")

    with pytest.raises(BlockingIOError, match="full"):
        long_value("a", 1 << 60).write_bytes(Full())


def test_javascript_and_c_operations_are_solved() -> None:
    url, solver = String("url"), Solver()
    groups = js.RegExp(r"^(\w+)://(\w+)$").exec(url)
    solver.add(groups[1] == "ftp", libc.strcmp(groups[2], "host") == 0)
    assert solver.check() == sat
    assert [group.as_string() for group in solver.model()[groups]] == ["ftp://host", "ftp", "host"]


def test_a_copy_of_a_term_is_the_term() -> None:
    term = StringVal("a")
    assert copy.deepcopy([term])[0] is term
