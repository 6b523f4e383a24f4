from z3 import *

name, size = String("name"), BitVec("size", 4)
solver = Solver()
solver.add(size == Int2BV(Length(name), 4) + 1, ULT(size, 1), InRe(name, Star(Re("a"))), Length(name) < 20)
print(solver.check())
model = solver.model()
print(model[name], model[size], model.eval(size - 2).as_signed_long(), model[size].size(), size.sort())

digest = Function("digest", StringSort(), BitVecSort(8), IntSort())
solver = Solver()
solver.add(digest(name, 1) == 5, Length(name) == 0)
print(solver.check(), solver.model().eval(digest(StringVal(""), 1)), digest.arity(), digest.range())
print(solver.check(digest(StringVal(""), 1) == 6))

flags = Bools("a b c")
solver = Solver()
solver.add(Sum([If(flag, 1 << at, 0) for at, flag in enumerate(flags)]) == 5, AtMost(*flags, 2))
print(solver.check(), [bool(solver.model()[flag]) for flag in flags])
print(FreshInt().eq(FreshInt()), is_int(Const("n", IntSort())), IntVector("v", 2), BoolVector("w", 1))
