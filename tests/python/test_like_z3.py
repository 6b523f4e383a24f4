"""The same code gives the same results under z3py and under Ropewalk."""

import itertools
from pathlib import Path
from types import ModuleType

import pytest
import z3

import ropewalk

SCRIPTS = sorted((Path(__file__).parent / "scripts").glob("*.py"))

# Each free name ranges over these values.
VALUES = {
    "p": ["BoolVal(False)", "BoolVal(True)"],
    "m": ["IntVal(-7)", "IntVal(0)", "IntVal(1)", "IntVal('98')"],
    "d": ["IntVal(-3)", "IntVal(2)"],
    "s": ["StringVal('')", "StringVal('a')", "StringVal('abab')", "StringVal('07')"],
    "a": [f"BitVecVal({bits}, 3)" for bits in range(8)],
    "r": ["Re('ab')", "Range('0', 'a')"],
}
VALUES |= {"q": VALUES["p"], "n": VALUES["m"], "t": VALUES["s"], "b": VALUES["a"]}

EXPRESSIONS = r"""
Not(p); And(p, q); Or([p, q]); Xor(p, q); Implies(p, q); And(); Or(); And(p, True); p == q; p != q
~p; p & q; p | q; p ^ q; p + q; p * m; 2 * p; m + p; If(p, m, 3); If(p, s, 'x'); If(p, 1, a); If(p, q, False)
AtMost(p, q, 1); AtLeast(p, q, 1); PbLe([(p, 2), (q, -3)], 0); PbGe([(p, 2), (q, 3)], 3); PbEq([(p, 2)], 2)
m + n; 3 - m; m - n; m * n; m / d; m % d; 7 / d; -7 % d; -m; +m; Abs(m); m < n; m <= n; m > n; 0 >= m
Sum(m, n, 1); Sum([p, q]); Product([m, n]); Distinct(m, n, 0); m == 1; m != 1; IntVal(10**30) + m; d**3 == 8
s + t; 'x' + s; Concat(s, t, s); Concat([s, t]); Length(s); s.at(m); s < t; s <= t; s > t; s >= t; s == 'a'
SubString(s, m, n); SubSeq(s, 1, 2); Extract(s, 1, 2); PrefixOf(s, t); SuffixOf(s, t); Contains(s, t)
IndexOf(s, t); IndexOf(s, t, m); LastIndexOf(StringVal('abab'), s); Replace(s, t, 'x'); Empty(StringSort())
StrToInt(s); IntToStr(m); StrToCode(s); StrToCode(StrFromCode(m)); Length(StringVal('é\0\U0001f600"\\'))
Length(StringVal(r'\u{41}\u0041\u{}\u{30000}\u{000041}\u41\x41\u{2FFFF}')); StringVal(r'\u{41}') == 'A'
Unit(StringVal('abab')[1]); CharToInt(CharVal('a')); CharIsDigit(CharVal(55))
CharToInt(CharFromBv(BitVecVal(97, 18))); SeqPower(s, 0)
InRe(s, r); InRe(s, Star(r)); InRe(s, Plus(r)); InRe(s, Option(r)); InRe(s, Complement(r)); InRe(s, Re(t))
InRe(s, Loop(r, 2)); InRe(s, Loop(r, 0, 1)); InRe(s, Concat(r, r)); InRe(s, r + Re('')); InRe(s, Union([r]))
InRe(s, Intersect(Star(r), Plus(r))); InRe(s, Diff(Star(r), r)); InRe(s, Full(ReSort(StringSort())))
InRe(s, Empty(ReSort(StringSort()))); InRe(s, AllChar(ReSort(StringSort()))); InRe(s, If(p, r, Re('')))
a + b; a - b; a * b; a / b; a % b; a & b; a | b; a ^ b; a << b; a >> b; -a; +a; ~a; a < b; a <= b
a > b; a >= b
1 + a; 1 - a; 3 * a; 5 / a; 5 % a; 5 & a; 5 | a; 5 ^ a; 1 << a; 5 >> a; a == -1; a != 9
Sum(a, b); Product(a, b)
ULT(a, b); ULE(a, b); UGT(a, b); UGE(3, a); UDiv(a, b); URem(a, b); SRem(a, b); LShR(a, b); Distinct(a, b, 1)
RotateLeft(a, b); RotateRight(a, 1); SignExt(2, a); ZeroExt(2, a); RepeatBitVec(2, a); Extract(2, 1, a)
Concat(a, b, a); BVRedAnd(a); BVRedOr(a); BvNand(a, b); BvNor(a, b); BvXnor(a, b)
BitVecVal(-1, BitVecSort(70))
BV2Int(a); BV2Int(a, True); Int2BV(m, 3); BVAddNoOverflow(a, b, True); BVAddNoOverflow(a, b, False)
BVAddNoUnderflow(a, b); BVSubNoOverflow(a, b); BVSubNoUnderflow(a, b, True); BVSubNoUnderflow(a, b, False)
BVMulNoOverflow(a, b, True); BVMulNoOverflow(a, b, False); BVMulNoUnderflow(a, b); BVSDivNoOverflow(a, b)
BVSNegNoOverflow(a)
"""


def results(package: ModuleType, expression: str) -> list[tuple[tuple[str, ...], str, str]]:
    code, names = compile(expression, expression, "eval"), dict(vars(package))
    free = [name for name in code.co_names if name in VALUES]
    choices = list(itertools.product(*(VALUES[name] for name in free)))
    solver, unknowns = package.Solver(), []
    for choice in choices:
        term = eval(code, names, {name: eval(text, names) for name, text in zip(free, choice, strict=True)})
        unknowns.append(package.FreshConst(term.sort()))
        solver.add(unknowns[-1] == term)
    assert solver.check() == package.sat
    values = [solver.model()[unknown] for unknown in unknowns]
    return [(choice, str(value.sort()), str(value)) for choice, value in zip(choices, values, strict=True)]


@pytest.mark.parametrize("expression", EXPRESSIONS.strip().replace("\n", "; ").split("; "))
def test_constructor_means_the_same(expression: str) -> None:
    assert results(ropewalk, expression) == results(z3, expression)


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_script_moves_over_by_its_import(script: Path, capsys: pytest.CaptureFixture[str]) -> None:
    original = script.read_text()
    moved = original.replace("from z3 import", "from ropewalk import")
    assert moved != original
    exec(compile(original, script, "exec"), {})
    expected = capsys.readouterr().out
    exec(compile(moved, script, "exec"), {})
    assert capsys.readouterr().out == expected != ""
