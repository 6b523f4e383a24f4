"""Taking terms apart, and putting them together again."""

from z3 import *

Pair, pair, (left, right) = TupleSort("Pair", [IntSort(), RealSort()])
x, y = Ints("x y")
r, s, b = Real("r"), String("s"), BitVec("b", 8)
f, a = Function("f", IntSort(), IntSort()), Array("a", IntSort(), BoolSort())
TESTS = [
    is_const,
    is_and,
    is_or,
    is_not,
    is_implies,
    is_eq,
    is_distinct,
    is_add,
    is_sub,
    is_mul,
    is_div,
    is_idiv,
]
TESTS += [
    is_mod,
    is_le,
    is_lt,
    is_ge,
    is_gt,
    is_select,
    is_store,
    is_K,
    is_to_real,
    is_to_int,
    is_real,
    is_int,
]


def show(term):
    if is_quantifier(term):
        print(term.is_forall(), term.num_vars(), term.var_name(0), term.var_sort(0), term.num_patterns())
        show(term.body())
    elif is_var(term):
        print("variable", get_var_index(term))
    else:
        decl = term.decl()
        print(decl.name(), decl.kind(), term.num_args(), [int(test(term)) for test in TESTS])
        assert decl(*term.children()).eq(term)
        for child in term.children():
            show(child)


show(Implies(And(x > y, Not(x - y >= f(x))), Or(x != y, x / y == x % y, -x * y <= ToInt(r / r), False)))
show(If(Store(a, x, True)[y], Length(s + "a"), IndexOf(s, s, x)) < left(pair(x, ToReal(y))))
show(
    Xor(InRe(s, Union(Star(Re("a")), Loop(Range("a", "z"), 1, 2))), UGE(ZeroExt(4, Extract(3, 0, b)), b - b))
)
show(ForAll([x, y], Exists(r, f(x) + y > f(ToInt(r))), patterns=[MultiPattern(f(x), f(y))]))
show(substitute(K(IntSort(), x)[y] > x, (x, y), (y, x + x)))
print(Extract(3, 1, b).decl().params(), (x + y).decl().kind() == Z3_OP_ADD)
