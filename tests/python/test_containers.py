"""What declared sorts, datatypes, arrays, sets and sequences do beyond the script that z3py also runs."""

import copy
import itertools
import pickle
from typing import Any

import pytest
import z3

import ropewalk
from ropewalk import (
    Array,
    ArraySort,
    BitVecSort,
    BoolSort,
    CharVal,
    Concat,
    Const,
    Consts,
    CreatePolymorphicDatatype,
    Datatype,
    DatatypeSort,
    DeclareSort,
    DeclareTypeVar,
    EmptySet,
    EnumSort,
    FiniteSetEmpty,
    FiniteSetMember,
    FiniteSetSort,
    FiniteSetSubset,
    FullSet,
    Function,
    If,
    IntSort,
    IntVal,
    IsMember,
    K,
    Length,
    ModelRef,
    Not,
    RopewalkError,
    SeqSort,
    Session,
    SetAdd,
    Singleton,
    Solver,
    Store,
    String,
    StringSort,
    StringVal,
    TooLongError,
    Unit,
    js,
    parse_smt2_string,
    sat,
    simplify,
    solve_many,
    unsat,
)


def model_of(*formulas: Any) -> ModelRef:
    solver = Solver()
    solver.add(formulas)
    assert solver.check() == sat
    return solver.model()


def numbers() -> Any:
    datatype = Datatype("Numbers")
    datatype.declare("nil")
    datatype.declare("cons", ("head", IntSort()), ("tail", datatype))
    return datatype.create()


def test_arrays_and_sets_give_their_entries() -> None:
    ages, tags = Array("ages", StringSort(), IntSort()), Const("tags", FiniteSetSort(IntSort()))
    model = model_of(
        ages == Store(K(StringSort(), 1), "ann", 7),
        FiniteSetSubset(tags, (Singleton(1) | Singleton(2)) - Singleton(1)),
        tags & tags != FiniteSetEmpty(tags.sort()),
    )
    assert (model[ages].else_value(), model[ages].entries()) == (1, [("ann", 7)])
    assert model[tags].members() == [2]
    assert model.eval(FiniteSetMember(2, tags))
    assert model.eval(IsMember(3, SetAdd(tags, 3)))
    assert model.eval(SetAdd(EmptySet(IntSort()), 3)).members() == [3]
    assert model.eval(FullSet(BitVecSort(2))).members() == [0, 1, 2, 3]
    for sort in [IntSort(), BitVecSort(40)]:
        with pytest.raises(TooLongError):
            model.eval(FullSet(sort)).members()


def test_a_sequence_of_a_billion_items_is_never_expanded() -> None:
    for sort, item in [(IntSort(), IntVal(7)), (StringSort(), StringVal("seven"))]:
        items = Const("items", SeqSort(sort))
        model = model_of(Length(items) == 10**9, items[2] == item, items[10**8] == item)
        value = model[items]
        assert value.length() == 10**9
        assert next(itertools.islice(value.items(), 2, None)).eq(item)
        assert model.eval(value[10**8]).eq(item)
        assert len(str(model)) + len(model.sexpr()) < 2000


def test_a_deep_value_is_walked_and_printed() -> None:
    sort, depth = numbers(), 20_000
    term = Const("rest", sort)
    for _ in range(depth):
        term = sort.cons(1, term)
    value, length = model_of().eval(term), 0
    assert str(value).count("cons") == depth
    while value.decl() == sort.cons:
        value, length = value.arg(1), length + 1
    assert (length, value) == (depth, sort.nil)


def test_javascript_results_are_sequences() -> None:
    line, fields = String("line"), Const("fields", SeqSort(StringSort()))
    split = js.RegExp(",").split(line)
    model = model_of(split == Unit(StringVal("a")) + Unit(StringVal("bc")), fields == split + split)
    assert model[line] == "a,bc"
    assert model[split] == model[If(line == "", split, split)] == ["a", "bc"]
    assert list(model[fields].items()) == ["a", "bc", "a", "bc"]
    assert Solver().check(If(line == "", split, js.RegExp("a").exec(line))[-1] != "") == unsat


def test_the_unit_of_a_character_is_a_string() -> None:
    x = String("x")
    model = model_of(x == Concat("a", Unit(StringVal("b")), Unit("c"), Unit(CharVal("d"))))
    assert model[x] == "abcd"
    assert Unit(model.eval(x[1])).sort() == StringSort()
    assert Unit(StringVal("b")).sort() == Unit(x).sort() == SeqSort(StringSort())


def test_a_polymorphic_datatype_can_be_defined_again() -> None:
    for extra in [[], [("weight", IntSort())]]:
        item, rose = DeclareTypeVar("T"), Datatype("Rose")
        rose.declare("rose", ("label", item), ("below", SeqSort(DatatypeSort("Rose", [item]))), *extra)
        CreatePolymorphicDatatype(rose, [item])
        sort = DatatypeSort("Rose", [BoolSort()])
        assert (sort.label.range(), sort.below.range()) == (BoolSort(), SeqSort(sort))
        assert (str(sort), sort.sexpr(), sort.rose.arity()) == ("Rose(Bool)", "(Rose Bool)", 2 + len(extra))


def test_scripts_and_models_declare_their_sorts() -> None:
    user, sort = DeclareSort("Person"), numbers()
    (ann, bob), scores = Consts("ann bob", user), Array("scores", user, sort)
    solver = Solver()
    solver.add(scores[ann] == sort.cons(1, scores[bob]))
    assert parse_smt2_string(solver.to_smt2()) == solver.assertions()
    theirs = z3.Solver()
    theirs.from_string(solver.to_smt2())
    assert (theirs.check(), solver.check()) == (z3.sat, sat)
    sorts = "".join(
        line for line in solver.sexpr().splitlines() if line.startswith(("(declare-s", "(declare-d"))
    )
    wrong = f"(assert (distinct {' '.join(map(str, solver.model().get_universe(user)))}))"
    wrong += f"(assert {Not(solver.assertions()[0]).sexpr()}) (check-sat)"
    assert Session().run(sorts + solver.model().sexpr() + wrong) == "unsat\n"
    solver.add(ann == bob)
    assert [result.status for result in solve_many([solver])] == ["unsat"]


def test_a_parsed_datatype_is_the_one_of_the_same_definition() -> None:
    script = "(declare-datatype Bit ((off) (on))) (declare-const b Bit) (assert (not ((_ is off) b)))"
    sort, (_, on) = EnumSort("Bit", ["off", "on"])
    model = model_of(*parse_smt2_string(script))
    assert (model[0].range(), model[model[0]]) == (sort, on)


def test_simplify_finds_the_value_of_a_container() -> None:
    sort, user = numbers(), Const("u", DeclareSort("Person"))
    assert simplify(sort.tail(sort.cons(1, sort.nil))).eq(sort.nil)
    assert simplify(Store(K(IntSort(), 0), 1, 0)).entries() == []
    assert simplify(user) is user


def test_sorts_are_pickled() -> None:
    nested = ArraySort(DeclareSort("Person"), FiniteSetSort(SeqSort(BitVecSort(3))))
    for thing in [IntSort(), StringSort(), nested, Function("f", nested, BoolSort()), SeqSort(numbers())]:
        assert pickle.loads(pickle.dumps(thing)) == thing
    assert copy.deepcopy(numbers()) == copy.copy(numbers())


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("sort.cons('a', sort.nil)", "needs Int as argument 1"),
        ("sort.cons(1)", "takes 2 arguments"),
        ("sort.head(1)", r"needs Numbers"),
        ("sort.is_nil(x, x)", "takes 1 argument"),
        ("sort.constructor(2)", "no constructor 2"),
        ("sort.accessor(0, 0)", "no field 0"),
        ("x.arg(0)", "no argument 0"),
        ("x.update_field(sort.cons, 1)", "accessor"),
        ("x == 1", "needs Numbers"),
        ("Datatype('D').create()", "needs a constructor"),
        ("Datatype('D').declare('c', IntSort())", "a field is a pair"),
        ("EnumSort('E', ['a', 'a'])", "two constructors"),
        ("TupleSort('T', [Datatype('Other')])", "CreateDatatypes"),
        ("TupleSort('T', [DatatypeSort('T')])", "ill-founded"),
        ("CreatePolymorphicDatatype(Datatype('D'), [IntSort()])", "DeclareTypeVar"),
        ("SeqSort(ReSort(StringSort()))", "RegLan"),
        ("ArraySort(IntSort())", "needs the sorts"),
        ("ArraySort([IntSort()] * 100)", "levels deep"),
        ("K(IntSort(), 0)['a']", "needs Int"),
        ("K(IntSort(), 0)[1, 2]", "needs an array"),
        ("list(K(IntSort(), 0))", "cannot be iterated"),
        ("simplify(K(IntSort(), 0)).members()", "truth values"),
        ("SetAdd(K(IntSort(), 0), 1)", "expected a set"),
        ("SetUnion(EmptySet(IntSort()), EmptySet(BoolSort()))", "needs"),
        ("FiniteSetEmpty(IntSort())", "FiniteSetSort"),
        ("Unit(1) + 'a'", "needs"),
        ("Unit('ab')", "StringVal"),
        ("simplify(Unit(1)).as_string()", "no string"),
    ],
)
def test_misuse_says_why(code: str, message: str) -> None:
    with pytest.raises(RopewalkError, match=message):
        eval(code, vars(ropewalk) | {"sort": numbers(), "x": Const("x", numbers())})
