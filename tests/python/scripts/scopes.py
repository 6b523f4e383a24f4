from z3 import *

path = String("path")
solver = Solver()
solver += PrefixOf("/srv/", path)
for suffix in ["v/", "/etc", "srv/"]:
    solver.push()
    solver.add([SuffixOf(suffix, path), Length(path) == 5])
    print(solver.check(), solver.num_scopes(), len(solver.assertions()))
    solver.pop()
with solver:
    solver.add(Length(path) < 5)
    print(solver.check() == unsat)
print(solver.check(Length(path) == 5), solver.model()[path])

solver.assert_and_track(Length(path) < 7, "short")
solver.assert_and_track(Int("depth") > 0, Bool("nested"))
dots = Bool("dots")
solver.add(Implies(dots, Contains(path, "..")))
print(solver.check(dots), sorted(map(str, solver.unsat_core())))

solver.reset()
solver.add(InRe(path, Loop(Union(Re("a"), Re("b")), 1, 2)))
words = []
while solver.check() == sat:
    value = solver.model()[path]
    words.append(value.as_string())
    solver.add(path != value)
print(sorted(words))

copy = Solver()
copy.from_string(solver.to_smt2())
print(copy.check())
try:
    copy.model()
except Z3Exception:
    print("no model")
