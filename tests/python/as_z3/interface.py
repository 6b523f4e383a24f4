"""Tests of Z3's C interface through z3py. `test_as_z3.py` runs them under the launcher.

Those that are not marked `ours` describe Z3 too, and are also run on it.
"""

import copy
import itertools
import os
import signal
import struct
import threading

import pytest
import z3
from z3 import *

ours = pytest.mark.skipif(not get_full_version().startswith("Ropewalk"), reason="Z3 differs here")
x, y = Ints("x y")
s = String("s")
p, q = Bools("p q")


def solved(*formulas):
    solver = Solver()
    solver.add(*formulas)
    assert solver.check() == sat
    return solver.model()


def hard():
    birds = [[Bool(f"b{bird}h{hole}") for hole in range(20)] for bird in range(21)]
    solver = Solver()
    solver.add([Or(places) for places in birds])
    for one, other in itertools.combinations(birds, 2):
        solver.add([Not(And(a, b)) for a, b in zip(one, other, strict=True)])
    return solver


def test_equal_terms_are_one_and_spellings_are_not():
    assert (x > y).get_id() == (Int("x") > Int("y")).get_id() != (y < x).get_id()
    assert not FreshInt().eq(FreshInt()) and not Const(3, IntSort()).eq(Int("k!3"))
    assert (x + y).decl()(y, x).eq(y + x)


def test_scopes_assumptions_and_cores():
    solver = SolverFor("QF_S")
    solver.assert_and_track(Length(s) < 2, "short")
    solver.assert_and_track(x > 0, "positive")
    solver.push()
    solver.add(Implies(p, PrefixOf("ab", s)))
    assert solver.check(p, q) == unsat
    assert sorted(map(str, solver.unsat_core())) == ["p", "short"]
    assert solver.check() == sat
    model = solver.model()
    solver.pop()
    assert model[x].as_long() > 0 and len(solver.assertions()) == 2
    with pytest.raises(Z3Exception):
        solver.pop()


def test_consequences():
    solver = Solver()
    solver.add(Implies(p, Not(q)), x == 2, y > 0)
    verdict, found = solver.consequences([p], [q, x, y])
    assert verdict == sat and sorted(map(str, found)) == ["Implies(True, x == 2)", "Implies(p, Not(q))"]


def test_a_model_leaves_alone_what_it_lacks_unless_asked():
    model = solved(x == 3)
    assert model[y] is None and model.eval(x + y).eq(3 + y) and len(model) == 1
    assert model.eval(x + y, model_completion=True).as_long() == 3 + model[y].as_long()


def test_functions_arrays_sequences_and_elements_in_a_model():
    user = DeclareSort("User")
    (a, b), rank = Consts("a b", user), Function("rank", user, IntSort())
    grid, items = Array("grid", IntSort(), IntSort(), BoolSort()), Const("items", SeqSort(IntSort()))
    model = solved(rank(a) == 1, rank(b) == 2, grid[1, 2], Not(grid[2, 1]), Length(items) == 2, items[1] == 5)
    table = model[rank].as_list()
    ranks = {str(element): number.as_long() for element, number in table[:-1]}
    assert [ranks.get(str(model[each]), table[-1].as_long()) for each in (a, b)] == [1, 2]
    assert len(model.get_universe(user)) == 2 and model.sorts() == [user]
    assert is_true(simplify(model[grid][1, 2])) and is_false(simplify(model[grid][2, 1]))
    assert model[items].arg(1).arg(0).as_long() == 5


def test_a_model_can_be_made_and_changed():
    f, model = Function("f", IntSort(), IntSort()), solved(x == 1, y == 2)
    model.update_value(x, IntVal(10))
    table = z3.FuncInterp(
        Z3_add_func_interp(x.ctx_ref(), model.model, f.ast, (Var(0, IntSort()) + 1).ast), x.ctx
    )
    assert table.arity() == 1 and model.eval(f(x) + y).as_long() == 13


def test_contexts_are_apart_and_things_move_between_them():
    other, solver = Context(), Solver()
    solver.add(x > 2, x < 4)
    moved = solver.translate(other)
    assert moved.check() == sat and moved.model()[x.translate(other)].as_long() == 3
    assert moved.model().translate(main_ctx())[x].as_long() == 3
    twin = copy.deepcopy(solver)
    twin.add(x != 3)
    assert (twin.check(), solver.check()) == (unsat, sat)


def test_substitution_goes_under_binders():
    f = Function("f", IntSort(), IntSort())
    assert substitute(ForAll(x, x > y), (y, x + 1)).body().eq(Var(0, IntSort()) > x + 1)
    assert substitute_vars(ForAll([x, y], x > y).body(), IntVal(1), x).eq(x > 1)
    assert substitute_funs(f(f(x)), (f, Var(0, IntSort()) + 1)).eq(x + 1 + 1)
    assert ForAll(x, f(x) > 0, patterns=[f(x)]).pattern(0).arg(0).eq(f(Var(0, IntSort())))


def test_simplify_folds_and_tidies():
    triangle = RecFunction("triangle", IntSort(), IntSort())
    RecAddDefinition(triangle, x, If(x <= 0, 0, x + triangle(x - 1)))
    assert simplify(triangle(4)).as_long() == 10 and solved(triangle(y) == 6)[y].as_long() == 3
    assert simplify(And(True, p, And(q, p))).eq(And(p, q)) and simplify(x + 1 - x).as_long() == 1
    assert simplify(Concat(s, StringVal("a"), StringVal("b"))).eq(s + "ab")
    assert not is_int_value(simplify(IntVal(1) / 0))


def test_scripts_use_the_callers_names_and_keep_their_spelling():
    color, (red, _) = EnumSort("Color", ["red", "green"])
    text = "(declare-const c T) (assert (=> (> n 1) (= c red))) (push) (assert false) (pop)"
    (formula,) = parse_smt2_string(text, sorts={"T": color}, decls={"n": x})
    assert formula.eq(Implies(x > 1, Const("c", color) == red))
    solver = Solver()
    solver.from_string("(declare-const z (Set Int))")
    solver.from_string("(assert (select z 1))")
    assert solver.check(Not(IsMember(1, Const("z", SetSort(IntSort()))))) == unsat
    solver = Solver()
    solver.from_string("(set-option :produce-unsat-cores true) (assert (! false :named never))")
    assert solver.check() == unsat and str(solver.unsat_core()) == "[never]"
    with pytest.raises(Z3Exception, match="line 1"):
        parse_smt2_string("(assert nowhere)")


def test_a_printed_solver_reads_back():
    tree, forest = Datatype("Tree"), Datatype("Forest")
    tree.declare("node", ("label", StringSort()), ("below", forest))
    forest.declare("empty")
    forest.declare("more", ("first", tree), ("rest", forest))
    tree, forest = CreateDatatypes(tree, forest)
    big, solver = Sum([x * y] * 6), Solver()
    solver.add(
        tree.label(Const("t t", tree)) == s, s[0] == CharVal("a"), big + big > Int("a!1"), Exists(y, y > x)
    )
    again = Solver(ctx=Context())
    again.from_string(solver.to_smt2())
    assert (again.check(), again.check(Length(String("s", again.ctx)) < 0)) == (sat, unsat)


def test_optimize():
    solver = Optimize()
    solver.add(Length(s) == x, PrefixOf("ab", s), x < 9)
    soft, longest = solver.add_soft(x < 5, 2), solver.maximize(x)
    solver.add_soft(x > 6, "0.5")
    assert solver.check() == sat
    assert (soft.value().as_fraction(), longest.value().as_long(), solver.model()[x].as_long()) == (0.5, 4, 4)
    free = Optimize()
    lowest, seen = free.minimize(y), []
    solver.set_on_model(lambda model: seen.append(model[x].as_long()))
    assert solver.check() == sat and seen[-1] == 4
    assert free.check() == sat and str(lowest.value()) == "-1*oo"


def test_tactics_give_solvers_and_simplify_goals():
    solver, goal = Then("simplify", "solve-eqs", "smt").solver(), Goal()
    assert solver.check(x > x) == unsat
    goal.add(And(p, x + 0 >= 1), True)
    assert Tactic("simplify")(goal).as_expr().eq(And(p, x >= 1))


@pytest.mark.parametrize("code", [0, 1, 0x3FB999999999999A, 0x7FEFFFFFFFFFFFFF, 0x800FFFFFFFFFFFFF])
def test_a_double_keeps_its_bits(code):
    (number,) = struct.unpack(">d", code.to_bytes(8, "big"))
    assert simplify(fpToIEEEBV(FPVal(number, Float64()))).as_long() == code


def test_a_float_is_rounded_to_the_nearest():
    assert FPVal(0.1, Float16()).sexpr() == "(fp #b0 #b01011 #b1001100110)"
    assert FPVal(2049, Float16()).eq(FPVal(2048, Float16())) and FPVal(65520, Float16()).isInf()


def test_a_time_limit_and_an_interrupt_leave_the_solver_usable():
    solver = hard()
    solver.set(timeout=20)
    assert (solver.check(), solver.reason_unknown()) in [(unknown, "timeout"), (unknown, "canceled")]
    solver.set(timeout=0xFFFFFFFF)
    done = threading.Event()

    def interrupt():
        while not done.wait(0.01):
            solver.ctx.interrupt()

    thread = threading.Thread(target=interrupt)
    thread.start()
    assert solver.check() == unknown
    done.set()
    thread.join()
    solver.add(False)
    assert solver.check() == unsat


@ours
def test_ctrl_c_ends_a_query_and_the_handler_comes_back():
    solver, done, seen = hard(), threading.Event(), []
    previous = signal.signal(signal.SIGINT, lambda *_: seen.append(1))

    def press():
        while not done.wait(0.05):
            os.kill(os.getpid(), signal.SIGINT)

    thread = threading.Thread(target=press)
    thread.start()
    assert (solver.check(), solver.reason_unknown()) == (unknown, "interrupted from keyboard")
    done.set()
    thread.join()
    seen.clear()
    signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, previous)
    assert seen


@ours
@pytest.mark.parametrize(
    "formula",
    [
        lambda: FP("f", Float32()) > 1.0,
        lambda: Array("floats", IntSort(), Float32()) != Array("others", IntSort(), Float32()),
        lambda: ForAll(FP("f", Float16()), p),
        lambda: x**y == 8,
        lambda: Lambda(x, x) == Array("a", IntSort(), IntSort()),
        lambda: InRe(s, Const("r", ReSort(StringSort()))),
        lambda: Function("g", CharSort(), BoolSort())(s[0]),
    ],
)
def test_what_has_no_meaning_makes_a_query_unknown_while_it_is_in_scope(formula):
    solver = Solver()
    assert solver.check(formula()) == unknown and "supported" in solver.reason_unknown()
    solver.push()
    solver.add(Or(q, formula()))
    assert solver.check() == solver.translate(Context()).check() == unknown
    solver.pop()
    assert solver.check() == sat


@ours
def test_a_character_is_within_the_alphabet():
    c = Const("c", CharSort())
    assert Solver().check(Or(CharToInt(c) < 0, CharToInt(c) > 0x2FFFF)) == unsat
    assert solved(Unit(c) == "a")[c].eq(CharVal("a"))


@ours
@pytest.mark.parametrize(
    ("call", "message"),
    [
        (Fixedpoint, "Z3_mk_fixedpoint: Ropewalk does not offer"),
        (lambda: Tactic("qe")(p), "Z3_tactic_apply: .*qe"),
        (lambda: Solver().set("smt.string_solver", "empty"), "would change"),
        (lambda: Solver().set(timeout=True), "whole number"),
        (lambda: Solver().add(Var(0, BoolSort())), "nothing binds"),
        (lambda: Z3_mk_not(x.ctx_ref(), x.ast), "Z3_mk_not: .*needs Bool"),
        (lambda: Z3_mk_not(x.ctx_ref(), Bool("p", Context()).ast), "of this context"),
        (lambda: Z3_mk_not(x.ctx_ref(), Ast(12345)), "of this context"),
        (lambda: Z3_mk_not(x.ctx_ref(), IntSort().as_ast()), "expected a term"),
        (lambda: Z3_mk_and(x.ctx_ref(), 2, None), "null pointer"),
        (lambda: Z3_solver_check(x.ctx_ref(), SolverObj(None)), "expected an object"),
        (lambda: RealVal("1/0"), "not a numeral"),
    ],
)
def test_a_refusal_is_an_error_that_says_why(call, message):
    with pytest.raises(Z3Exception, match=message):
        call()


@ours
def test_a_refused_global_parameter_gives_no_verdict():
    set_param("encoding", "ascii")
    verdict = Solver().check()
    reset_params()
    assert (verdict, Solver().check()) == (unknown, sat)


@ours
def test_a_deep_term_is_built_printed_changed_solved_and_freed():
    context = Context()
    c, n = context.ref(), Int("n", context)
    term = n
    for _ in range(100_000):
        term = ArithRef(Z3_mk_unary_minus(c, term.ast), context)
    assert len(term.sexpr()) == 400_001 and simplify(term).eq(n)
    assert simplify(substitute(term, (n, n + 1)).translate(main_ctx())).eq(1 + Int("n"))
    assert Solver(ctx=context).check(term != n) == unsat
