"""Certificates, and the checker."""

import pytest

from ropewalk import ArgumentError, Int, Length, Session, Solver, StateError, String, unsat, verify


def test_a_certificate_proves_its_own_script_and_no_other() -> None:
    x, n, solver = String("x"), Int("n"), Solver()
    solver.assert_and_track(Length(x) == n, "size")
    with solver:
        solver.add(n < 2)
        assert solver.check(x == "abc") == unsat
        certificate = solver.certificate()
    assert Session().run(certificate.script) == "unsat\n"
    assert verify(*certificate).status == "verified"
    other = verify(certificate.script.replace("abc", "a"), certificate.text)
    assert not other
    assert other.status == "rejected"
    assert "other formulas" in other.details


def test_there_is_a_certificate_only_after_unsat() -> None:
    solver = Solver()
    with pytest.raises(StateError, match="have not been checked"):
        solver.certificate()
    solver.check()
    with pytest.raises(StateError, match="the last answer was sat"):
        solver.certificate()


def test_the_replies_of_a_session_are_checked() -> None:
    script = "(declare-const n Int) (assert (> n 2)) (check-sat)"
    assert verify(script, Session().run(script + "(get-model)"))
    assert verify(script, b"((define-fun n () Int 2))").status == "rejected"
    script = "(declare-const n Int) (assert (> n 2)) (assert (< n 3)) (check-sat)"
    assert verify(script, Session().run(script + "(get-proof)"))
    script = "(assert (= (div 1 0) 7)) (check-sat)"
    assert verify(script, "()").status == "incomplete"
    assert not verify(script, "()")
    with pytest.raises(ArgumentError):
        verify(script, None)  # type: ignore[arg-type]
