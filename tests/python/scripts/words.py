from z3 import *

x, y, z = Strings("x y z")
solver = Solver()
solver.add(x + "ab" == "ba" + x, Length(x) == 7)
print(solver.check(), solver.model()[x].as_string())

solver = Solver()
solver.add(Concat(x, StringVal("@"), y) == "user@example.org", z == SubString(y, 0, IndexOf(y, ".")))
print(solver.check())
model = solver.model()
print(sorted((unknown.name(), model[unknown].as_string()) for unknown in model), len(model))
print(model[x], model.eval(Length(z)), model.evaluate(Contains(y, z)), is_true(model.eval(x == "user")))
print("same" if model[x] == "user" else "other", "same" if model[x] == model[y] else "other")
print({x: 1, y: 2}[String("y")], x in [y, z], x.eq(String("x")), x.sort(), x.sort() == StringSort())

solver = SolverFor("QF_SLIA")
solver.set("timeout", 60_000)
number = Int("number")
solver.add(InRe(x, Plus(Range("0", "9"))), StrToInt(x) == number, number * 2 == 84, Length(x) == 4)
print(solver.check(), solver.model()[x].as_string(), solver.model()[number].as_long())

prove(Implies(PrefixOf(x, y), Length(x) <= Length(y)))
solve(x + x == "abab")
solve(x + x == "aba")
