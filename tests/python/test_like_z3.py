"""The same code gives the same results under z3py and under Ropewalk."""

import itertools
import subprocess
import sys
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
CharToInt(CharFromBv(BitVecVal(97, 18))); SeqPower(s, 0); CharToInt(CharFromBv(BitVecVal(0x2FFFF, 18)))
Length(Unit(CharFromBv(BitVecVal(0x30000, 18)))); Length(Unit(s[m])); Length(Unit(If(p, s[0], CharVal('b'))))
InRe(t, Range(s, 'b')); InRe(s, Loop(r, 0, 0)); LastIndexOf(s, t); PbLe([(p, -1), (q, 2)], -1); m == True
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


@pytest.mark.parametrize("package", [ropewalk, z3])
def test_a_character_from_bits_always_has_a_code(package: ModuleType) -> None:
    code = package.CharToInt(package.CharFromBv(package.BitVec("b", 18)))
    assert package.Solver().check(code == -1) == package.Solver().check(code > 0x2FFFF) == package.unsat


@pytest.mark.parametrize("package", [ropewalk, z3])
def test_the_unit_of_a_string_is_a_sequence(package: ModuleType) -> None:
    for string in [package.String("x"), package.StringVal("a"), package.String("x").at(0)]:
        assert package.Unit(string).sort() == package.SeqSort(package.StringSort())
        assert package.simplify(package.Length(package.Unit(string))).as_long() == 1


def output_of(source: str) -> str:
    """Each script gets a process of its own: what Z3 does depends on the terms that it has met before."""
    return subprocess.run(
        [sys.executable, "-c", source], stdout=subprocess.PIPE, text=True, check=True, timeout=120
    ).stdout


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.stem)
def test_script_moves_over_by_its_import(script: Path) -> None:
    original = script.read_text()
    moved = original.replace("from z3 import", "from ropewalk import")
    assert moved != original
    assert output_of(moved) == output_of(original) != ""
