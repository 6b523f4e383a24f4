"""Reals, quantifiers, recursion and objectives."""

import copy

from z3 import *

(r, t), (n, i), s = Reals("r t"), Ints("n i"), String("s")

solver = Solver()
solver.set(mbqi=True)
solver.add(3 * r + t == Length(s), t == 0.5, r > Q(1, 2), r < 1)
print(solver.check(), solver.model()[r], solver.model()[r].as_decimal(3), solver.model()[t].as_fraction())
print(solver.model().eval(ToInt(r / t)), solver.model().eval(IsInt(r * 6)), RealVal("1e-2").denominator())

solver.push()
solver.add(ForAll(i, Implies(And(i >= 0, i < Length(s)), s.at(i) == "z")))
twin = copy.copy(solver)
twin.add(Contains(s, "y"))
print(solver.check(), twin.check())
solver.pop()
print(solver.model()[s])

f = Function("f", IntSort(), IntSort())
solver.add(f(1) == 5, f(2) == 6)
solver.check()
table = solver.model()[f]
rows = {table.entry(at).arg_value(0).as_long(): table.entry(at).value() for at in range(table.num_entries())}
print(table.arity(), [rows.get(at, table.else_value()) for at in (1, 2)])

factorial = RecFunction("factorial", IntSort(), IntSort())
RecAddDefinition(factorial, n, If(n <= 0, 1, n * factorial(n - 1)))
print(simplify(factorial(5)))

best = Optimize()
best.add(PrefixOf("ab", s), n == Length(s), n < 9)
soft, longest = best.add_soft(n < 5, 2), best.maximize(n)
best.add_soft(n > 6)
print(best.check(), soft.value(), best.upper(longest), best.model()[n], len(best.objectives()))
