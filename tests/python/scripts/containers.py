from z3 import *


def only_value(solver, term):
    """The value of a term that the assertions fix."""
    assert solver.check() == sat
    value = solver.model().eval(term, model_completion=True)
    assert solver.check(term != value) == unsat
    return value


# Declared sorts, and functions over them.
User = DeclareSort("User")
ann, bob = Consts("ann bob", User)
login = Function("login", User, StringSort())
solver = Solver()
solver.add(login(ann) == "ann", PrefixOf("b", login(bob)))
print(User, is_sort(User), ann.sort() == User, solver.check(ann == bob), solver.check())
model = solver.model()
print(model.sorts(), len(model.get_universe(User)), model.eval(login(model[ann])), model[ann].eq(model[bob]))

# Enumerations, tuples and sums.
Color, (red, green, blue) = EnumSort("Color", ["red", "green", "blue"])
color, solver, seen = Const("color", Color), Solver(), []
while solver.check(color != green) == sat:
    seen.append({red: "r", green: "g", blue: "b"}[solver.model()[color]])
    solver.add(color != solver.model()[color])
print(sorted(seen), red, Color.num_constructors(), Color.constructor(2), bool(red == blue))
Entry, entry, (key, count) = TupleSort("Entry", [StringSort(), BitVecSort(8)])
pair, solver = Const("pair", Entry), Solver()
solver.add(pair == entry(StringVal("k"), 255))
print(key, count.range(), entry.arity(), only_value(solver, count(pair) + 2), only_value(solver, key(pair)))
print(only_value(solver, count(pair.update_field(count, BitVecVal(9, 8)))))
Either, ((left, from_left), (right, _)) = DisjointSum("Either", [IntSort(), StringSort()])
print(Solver().check(left(1) == right(StringVal("1"))), only_value(Solver(), from_left(left(4))))

# Recursive datatypes, in which two constructors have a field of one name.
Path = Datatype("Path")
Path.declare("root")
Path.declare("child", ("label", StringSort()), ("parent", Path))
Path.declare("link", ("parent", Path))
Path = Path.create()
path, solver = Const("path", Path), Solver()
solver.add(Path.is_child(path), Path.label(path) + "c" == "etc", Path.is_root(Path.accessor(1, 1)(path)))
value = only_value(solver, path)
print(value.decl(), value.num_args(), value.arg(0), value.children(), value.sort(), Path.recognizer(0))
print(bool(value == Path.child(StringVal("et"), Path.root)), Solver().check(path == Path.link(path)))

Tree, Forest = Datatype("Tree"), Datatype("Forest")
Tree.declare("node", ("number", IntSort()), ("below", Forest))
Forest.declare("bare")
Forest.declare("grow", ("first", Tree), ("others", Forest))
Tree, Forest = CreateDatatypes(Tree, Forest)
tree, solver = Const("tree", Tree), Solver()
solver.add(tree == Tree.node(1, Forest.grow(Tree.node(2, Forest.bare), Forest.bare)))
print(only_value(solver, Tree.number(Forest.first(Tree.below(tree)))), Forest.first.range())
copy = Solver()
copy.from_string(solver.to_smt2())
print(copy.check(), copy.check(Forest.is_bare(Tree.below(tree))))

Folder = Datatype("Folder")
Folder.declare("file", ("name", StringSort()))
Folder.declare("folder", ("content", SeqSort(DatatypeSort("Folder"))))
Folder = Folder.create()
home, solver = Const("home", Folder), Solver()
solver.add(home == Folder.folder(Unit(Folder.file(StringVal("notes")))))
print(only_value(solver, Folder.name(Folder.content(home)[0])), Folder.content.range())

Item = DeclareTypeVar("Item")
Maybe = Datatype("Maybe")
Maybe.declare("nothing")
Maybe.declare("just", ("it", Item))
CreatePolymorphicDatatype(Maybe, [Item])
MaybeText = DatatypeSort("Maybe", [StringSort()])
maybe, it, solver = Const("maybe", MaybeText), MaybeText.accessor(1, 0), Solver()
solver.add(maybe == MaybeText.constructor(1)(StringVal("yes")))
print(it.range(), only_value(solver, Length(it(maybe))))

Endless = Datatype("Endless")
Endless.declare("again", ("next", Endless))
try:
    Endless.create()
except Z3Exception:
    print("ill-founded")

# Arrays.
ann, bob, read, write = map(StringVal, ["ann", "bob", "read", "write"])
ages, grid = Array("ages", StringSort(), IntSort()), Array("grid", BitVecSort(4), IntSort(), BitVecSort(8))
name, solver = String("name"), Solver()
solver.add(ages == Update(Store(K(StringSort(), 0), ann, 30), bob, 40), ages[name] > 35)
print(ages.sort(), ages.domain(), ages.range(), is_array(ages), only_value(solver, name))
print(solver.check(), solver.model().eval(Select(solver.model()[ages], ann)))
print(
    only_value(Solver(), Store(grid, 3, 2, 200)[3, 2]), Solver().check(Store(grid, 3, 2, grid[3, 2]) != grid)
)

# Sets.
(mine, yours), nobody = Consts("mine yours", SetSort(StringSort())), EmptySet(StringSort())
solver = Solver()
solver.add(mine == SetAdd(SetAdd(nobody, read), write), yours == SetDel(mine, write))
solver.push()
solver.add(IsMember(name, SetDifference(mine, yours)))
print(mine.sort(), only_value(solver, name))
solver.pop()
solver.assert_and_track(IsMember(name, SetIntersect(mine, SetComplement(yours))), "extra")
solver.assert_and_track(Length(name) > 0, "named")
solver.assert_and_track(Length(name) == 4, "four")
print(solver.check(), sorted(map(str, solver.unsat_core())))
print(Solver().check(Not(IsSubset(mine, SetUnion(yours, mine)))))
print(Solver().check(SetUnion(mine, SetComplement(mine)) != FullSet(StringSort())))
ports, port, solver = Const("ports", FiniteSetSort(IntSort())), Int("port"), Solver()
web, mail = Singleton(IntVal(80)), Singleton(IntVal(25))
solver.add(ports == FiniteSetUnion(web, mail), FiniteSetMember(port, FiniteSetDifference(ports, mail)))
print(ports.sort(), only_value(solver, port), solver.check(Not(FiniteSetSubset(web, ports))))
print(solver.check(FiniteSetIntersect(web, mail) != FiniteSetEmpty(ports.sort())))

# Sequences.
Numbers = SeqSort(IntSort())
(xs, ys), (one, two, three) = Consts("xs ys", Numbers), [Unit(IntVal(n)) for n in (1, 2, 3)]
solver = Solver()
solver.add(Concat(xs, ys) == one + two + three, Length(xs) == 2)
print(Numbers, Numbers.basis(), is_seq(xs), is_string(xs), xs.is_string(), Length(xs).sort(), xs[0].sort())
print(solver.check(), bool(solver.model()[xs] == Concat(one, two)), bool(solver.model()[ys] == two))
for term in [xs[1], ys[0], Contains(xs, two), PrefixOf(one, xs), SuffixOf(one, xs), IndexOf(xs, two)]:
    print(only_value(solver, term))
assert solver.check() == sat
model = solver.model()
for term in [xs.at(1), SubSeq(xs, 1, 5), Extract(xs, 1, 1), Replace(xs, one, Empty(Numbers))]:
    print(model.eval(term == two))
# Z3 does not finish every query about a sequence of strings, so none is asked.
words = Concat(Const("words", SeqSort(StringSort())), Unit(name))
print(words.sort(), words[0].sort())
