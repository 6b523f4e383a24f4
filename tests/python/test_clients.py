"""Python clients of other solvers, talking to the executable.

The executable is $ROPEWALK if that is set, and otherwise the debug build.
"""

from __future__ import annotations

import os
import subprocess
from pathlib import Path
from typing import Any

import pytest
import z3
from pysmt import shortcuts as smt
from pysmt import typing as sorts
from pysmt.logics import QF_BV, QF_SLIA
from pysmt.smtlib.solver import SmtLibSolver

EXECUTABLE = os.environ.get("ROPEWALK", str(Path(__file__).parents[2] / "target/debug/ropewalk"))


def pysmt_solver(logic: Any) -> Any:
    return SmtLibSolver([EXECUTABLE, "-in", "-smt2"], smt.get_env(), logic)


def test_pysmt_strings() -> None:
    x = smt.Symbol("x", sorts.STRING)
    with pysmt_solver(QF_SLIA) as solver:
        solver.add_assertion(smt.Equals(smt.StrConcat(x, smt.String("b")), smt.String("42b")))
        solver.push()
        solver.add_assertion(smt.LT(smt.StrToInt(x), smt.StrLength(x)))
        assert not solver.solve()
        solver.pop()
        assert solver.solve()
        # pySMT leaves the line end of this reply unread, with any solver, so nothing can follow it.
        assert solver.get_value(x).constant_value() == "42"


@pytest.mark.parametrize("text", ['a"b', "a\\b"])
def test_pysmt_gets_quotes_and_backslashes_as_they_are(text: str) -> None:
    x = smt.Symbol("x", sorts.STRING)
    with pysmt_solver(QF_SLIA) as solver:
        solver.add_assertion(smt.Equals(x, smt.String(text)))
        assert solver.solve()
        assert solver.get_value(x).constant_value() == text


def test_pysmt_bit_vectors() -> None:
    v = smt.Symbol("v", sorts.BV8)
    with pysmt_solver(QF_BV) as solver:
        solver.add_assertion(smt.Equals(smt.BVMul(v, smt.BV(3, 8)), smt.BV(1, 8)))
        assert solver.solve()
        assert solver.get_value(v).constant_value() == 171


def z3py_queries() -> list[list[Any]]:
    x, y = z3.Strings("x y")
    p, q = z3.Bools("p q")
    n, v = z3.Int("n"), z3.BitVec("v", 8)
    languages = z3.ReSort(z3.StringSort())
    digits = z3.Plus(z3.Range("0", "9"))
    return [
        [x + "ab" == "ba" + x, z3.Length(x) == 7],
        [x == z3.StringVal('a"\\é\n'), z3.Length(x) != 5],
        [z3.InRe(x, digits), z3.StrToInt(x) == 42, z3.IntToStr(n) == x],
        [z3.InRe(x, z3.Loop(z3.Re("ab"), 2)), z3.Length(x) < 4],
        [z3.InRe(x, z3.Diff(z3.Full(languages), z3.Option(z3.AllChar(languages))))],
        [z3.InRe(x, z3.Intersect(digits, z3.Complement(z3.Empty(languages)))), x < z3.StringVal("0")],
        [z3.PrefixOf("a", x), z3.SuffixOf("b", x), z3.IndexOf(x, "b") == 0],
        [z3.Replace(x, "a", "b") == y, z3.Contains(y, "a"), z3.SubString(x, 0, 1) == x],
        [x == "aba", z3.LastIndexOf(x, z3.StringVal("a")) == 2],
        [x == "ab", z3.CharToInt(x[n]) == 98, z3.Unit(x[n]) == y, y != x.at(n)],
        [x == "7", z3.simplify(x[0] <= z3.CharVal("9")), z3.Not(z3.CharIsDigit(x[0]))],
        [z3.Int2BV(z3.Length(x), 8) == v, z3.BV2Int(v, True) == -1, z3.Length(x) < 255],
        [z3.RotateLeft(v, v) == 8, z3.Not(z3.BVMulNoOverflow(v, v, True)), z3.ULT(v, 8)],
        [z3.AtMost(p, q, 1), z3.PbEq([(p, 1), (q, 2)], 3)],
        [z3.PbLe([(p, -1), (q, 2)], -1), z3.PbGe([(p, -3), (q, -2)], -2)],
        [z3.CharFromBv(z3.BitVec("c", 18)) == z3.CharVal(97)],
        [n == 3, n**2 == 9, z3.Abs(-n) % 2 == 1, z3.And()],
    ]


@pytest.mark.parametrize("assertions", z3py_queries())
def test_z3py_dump_gets_the_verdict_of_z3(assertions: list[Any]) -> None:
    solver = z3.Solver()
    solver.add(assertions)
    dump = solver.to_smt2()
    command = [EXECUTABLE, "--timeout=60"]
    result = subprocess.run(command, input=dump, capture_output=True, text=True, check=False)
    assert (result.stdout, result.returncode) == (f"{solver.check()}\n", 0), dump
