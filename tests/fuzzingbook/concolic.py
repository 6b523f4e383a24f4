"""The Fuzzing Book's concolic fuzzer on its own examples, with z3py in the place of the `z3` executable."""

import contextlib
import random
import re

import pytest
from fuzzingbook import ConcolicFuzzer as book


def characters(value):
    return re.sub(r"\\u\{(\w+)\}", lambda escape: chr(int(escape[1], 16)), value.as_string())


@pytest.fixture(autouse=True)
def solve_in_this_process(monkeypatch):
    def zeval(path, tracer, log):
        verdict, values = book.zeval_py(path, tracer, log)
        sorts = tracer.decls
        return verdict, {
            name: (characters(values[name]), sorts[name]) for name in sorts if name in (values or {})
        }

    random.seed(1)
    book.z3.set_option("timeout", 1000)
    monkeypatch.setattr(book, "zeval_smt", zeval)


def trace(function, *args):
    with contextlib.suppress(IndexError, ValueError), book.ConcolicTracer() as tracer:
        tracer[function](*args)
    return tracer


def test_a_negated_branch_gives_another_kind_of_triangle():
    tracer = trace(book.triangle, 1, 2, 3)
    verdict, sides = tracer.zeval({0: book.z3.Not(tracer.path[0])}, python=True)
    assert verdict == "sat" and book.triangle(*(side.as_long() for side in sides.values())) == "isosceles"


@pytest.mark.parametrize("text", ["a%20d", "a+b%41", "%%"])
def test_a_solution_follows_the_traced_path(text):
    tracer = trace(book.cgi_decode, text)
    verdict, values = tracer.zeval(python=True)
    assert verdict == "sat" and len(trace(book.cgi_decode, characters(values["s"])).path) == len(tracer.path)


def test_the_fuzzer_finds_new_paths():
    fuzzer, inputs = book.SimpleConcolicFuzzer(), set()
    fuzzer.add_trace(trace(book.cgi_decode, "a%20d"), "a%20d")
    for _ in range(40):
        text = fuzzer.fuzz()
        inputs.add(text)
        fuzzer.add_trace(trace(book.cgi_decode, text), text)
    assert len(inputs) >= 10 and any("+" in text for text in inputs)
