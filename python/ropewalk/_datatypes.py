"""Datatypes. Two with the same definition are the same sort.

In a definition, a field names a parameter or a datatype of the same group by the declared sort of that name.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._arguments import item, iterable, wrong_type
from ._errors import ArgumentError, TermError
from ._kinds import Z3_OP_DT_ACCESSOR, Z3_OP_DT_CONSTRUCTOR, Z3_OP_DT_IS
from ._native import Constructor, Sort, Term
from ._sorts import SORT_CLASSES, BoolSort, DeclareSort, SortRef, make_sort, native_sort, wrap_sort
from ._symbols import FuncDeclRef, as_sort
from ._terms import CLASSES, ExprRef, Operand, flatten, wrap

if TYPE_CHECKING:
    from ._native import _Definition

__all__ = [
    "CreateDatatypes",
    "CreatePolymorphicDatatype",
    "Datatype",
    "DatatypeRef",
    "DatatypeSort",
    "DatatypeSortRef",
    "DeclareTypeVar",
    "DisjointSum",
    "EnumSort",
    "TupleSort",
]

# For `DatatypeSort`, the group in which each name was last created.
CREATED: dict[str, list[_Definition]] = {}


@dataclass(frozen=True, repr=False)
class ConstructorRef(FuncDeclRef):
    _constructor: Constructor

    def _call(self, args: list[Term]) -> Term:
        return self._constructor.call(args)

    def kind(self) -> int:
        return Z3_OP_DT_CONSTRUCTOR

    def __reduce__(self) -> tuple[Any, ...]:
        sort = self._constructor.sort()
        fields = (self._name, self._params, self._sort)
        return member, (type(self), fields, wrap_sort(sort), sort.constructors().index(self._constructor))


def member(
    kind: type[ConstructorRef], fields: tuple[str, tuple[SortRef, ...], SortRef], sort: SortRef, index: int
) -> FuncDeclRef:
    return kind(*fields, sort._sort.constructors()[index])


class RecognizerRef(ConstructorRef):
    def _call(self, args: list[Term]) -> Term:
        return self._constructor.test(only(self, args))

    def kind(self) -> int:
        return Z3_OP_DT_IS

    def __repr__(self) -> str:
        return f"is({self._constructor.name()})"


class AccessorRef(ConstructorRef):
    def _call(self, args: list[Term]) -> Term:
        return self._constructor.select(self._name, only(self, args))

    def kind(self) -> int:
        return Z3_OP_DT_ACCESSOR


def only(function: FuncDeclRef, args: list[Term]) -> Term:
    if len(args) != 1:
        raise TermError(f"'{function}' takes 1 argument, not {len(args)}")
    return args[0]


def constructor_of(constructor: Constructor) -> FuncDeclRef:
    params = tuple(wrap_sort(sort) for _, sort in constructor.fields())
    return ConstructorRef(constructor.name(), params, wrap_sort(constructor.sort()), constructor)


def recognizer_of(constructor: Constructor) -> FuncDeclRef:
    return RecognizerRef("is", (wrap_sort(constructor.sort()),), BoolSort(), constructor)


def accessors_of(constructor: Constructor) -> list[FuncDeclRef]:
    params = (wrap_sort(constructor.sort()),)
    return [AccessorRef(name, params, wrap_sort(sort), constructor) for name, sort in constructor.fields()]


class DatatypeSortRef(SortRef):
    """A datatype. What `create` returns has each constructor `c`, `is_c` and each field as attributes."""

    def num_constructors(self) -> int:
        return len(self._sort.constructors())

    def constructor(self, idx: int) -> FuncDeclRef:
        return constructor_of(item("constructor", self._sort.constructors(), idx))

    def recognizer(self, idx: int) -> FuncDeclRef:
        return recognizer_of(item("constructor", self._sort.constructors(), idx))

    def accessor(self, i: int, j: int) -> FuncDeclRef:
        """Reads field `j` of constructor `i`. On another constructor the result may be anything."""
        return item("field", accessors_of(item("constructor", self._sort.constructors(), i)), j)

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


def with_attributes(sort: Sort) -> DatatypeSortRef:
    """As in z3py, a constructor without fields is its value, and an attribute hides a method."""
    datatype = DatatypeSortRef(sort)
    for constructor in sort.constructors():
        function = constructor_of(constructor)
        vars(datatype)[function.name()] = function if function.arity() else function()
        vars(datatype)[f"is_{function.name()}"] = recognizer_of(constructor)
        vars(datatype).update((accessor.name(), accessor) for accessor in accessors_of(constructor))
    return datatype


class DatatypeRef(ExprRef):
    """A term of a datatype. A constructor over values gives a value."""

    __slots__ = ()

    def update_field(self, field_accessor: FuncDeclRef, new_value: Operand) -> DatatypeRef:
        """The same with `new_value` in that field. A term that another constructor built is unchanged."""
        if not isinstance(field_accessor, AccessorRef):
            raise TermError(f"expected the accessor of a field, not {field_accessor!r}")
        constructor = field_accessor._constructor
        has_field = constructor.test(self._term)
        fields = [
            as_sort(new_value, sort)
            if name == field_accessor.name()
            else constructor.select(name, self._term)
            for name, sort in constructor.fields()
        ]
        return wrap(Term.apply("ite", [], [has_field, constructor.call(fields), self._term]))


SORT_CLASSES["Datatype"] = DatatypeSortRef
CLASSES["Datatype"] = (DatatypeRef, DatatypeRef)


def checked_name(name: str) -> str:
    if not isinstance(name, str):
        raise wrong_type("a name", "a str", name)
    return name


class Datatype:
    """A definition in progress: `declare` each constructor, then `create` the sort."""

    def __init__(self, name: str) -> None:
        self.name = checked_name(name)
        self._constructors: list[tuple[str, list[tuple[str, SortRef | Datatype]]]] = []

    def declare(self, name: str, *args: tuple[str, SortRef | Datatype]) -> None:
        """Adds a constructor. Each field is a name, and a sort or a `Datatype` of the same group."""
        for field in args:
            if (
                not isinstance(field, tuple)
                or len(field) != 2
                or not isinstance(field[1], SortRef | Datatype)
            ):
                raise ArgumentError("a field is a pair of a name and a sort or a Datatype")
            checked_name(field[0])
        self._constructors.append((checked_name(name), list(args)))

    def create(self) -> DatatypeSortRef:
        return CreateDatatypes(self)[0]

    def create_polymorphic(self, type_params: Iterable[SortRef]) -> DatatypeSortRef:
        return CreatePolymorphicDatatype(self, type_params)

    def __repr__(self) -> str:
        return f"Datatype({self.name}, [{', '.join(name for name, _ in self._constructors)}])"


def as_reference(sort: Sort, names: set[str]) -> Sort:
    """`sort` with references for datatypes of these names, as `DatatypeSort` may have found earlier ones."""
    parts = [as_reference(part, names) for part in sort.parts()]
    if sort.kind() != "Datatype":
        return Sort(sort.kind(), sort.name(), sort.width(), parts)
    if sort.name() in names:
        return Sort("Declared", sort.name(), 0, parts)
    return sort if parts == sort.parts() else Sort.datatype(CREATED.get(sort.name(), []), sort.name(), parts)


def create(group: list[Datatype], parameters: list[Sort]) -> tuple[DatatypeSortRef, ...]:
    if not group or not all(isinstance(datatype, Datatype) for datatype in group):
        raise ArgumentError("expected one Datatype or more")
    names = {datatype.name for datatype in group}

    def field_sort(sort: SortRef | Datatype) -> Sort:
        if isinstance(sort, SortRef):
            return as_reference(sort._sort, names)
        if sort not in group:
            raise TermError(f"a field has the datatype {sort.name}; create both with CreateDatatypes")
        return Sort("Declared", sort.name, 0, parameters)

    definitions: list[_Definition] = [
        (
            datatype.name,
            [parameter.name() for parameter in parameters],
            [
                (name, [(field, field_sort(sort)) for field, sort in fields])
                for name, fields in datatype._constructors
            ],
        )
        for datatype in group
    ]
    sorts = [Sort.datatype(definitions, datatype.name, parameters) for datatype in group]
    CREATED.update(dict.fromkeys(names, definitions))
    return tuple(map(with_attributes, sorts))


def CreateDatatypes(*ds: Datatype | Iterable[Datatype]) -> tuple[DatatypeSortRef, ...]:
    """The sorts of datatypes that refer to one another. Each needs a finite value."""
    return create(flatten(ds), [])


def DeclareTypeVar(name: str) -> SortRef:
    """A parameter for `CreatePolymorphicDatatype`. Anywhere else it is a declared sort."""
    return DeclareSort(name)


def CreatePolymorphicDatatype(d: Datatype, type_params: Iterable[SortRef]) -> DatatypeSortRef:
    """A datatype with parameters, whose instances `DatatypeSort` gives."""
    parameters = [native_sort(parameter) for parameter in iterable("the parameters", type_params)]
    if any(parameter.kind() != "Declared" or parameter.parts() for parameter in parameters):
        raise TermError("the parameters of a datatype come from DeclareTypeVar")
    return create([d], parameters)[0]


def DatatypeSort(name: str, params: Iterable[SortRef] | None = None) -> Any:
    """The datatype that was last created under this name, with `params` for its parameters.

    In a field of a new datatype of that name, such as `SeqSort(DatatypeSort("Tree"))`, it is the new one.
    """
    args = [] if params is None else list(iterable("the parameters", params))
    group = CREATED.get(checked_name(name), [])
    if not any(each == name and len(parameters) == len(args) for each, parameters, _ in group):
        return make_sort("Declared", args, name)
    return with_attributes(Sort.datatype(group, name, [native_sort(arg) for arg in args]))


def EnumSort(name: str, values: Iterable[str]) -> tuple[DatatypeSortRef, list[DatatypeRef]]:
    """A sort with just the named values, and those values."""
    datatype = Datatype(name)
    for value in iterable("the values", values):
        datatype.declare(value)
    sort = datatype.create()
    return sort, [wrap(constructor.call([])) for constructor in sort._sort.constructors()]


def TupleSort(name: str, sorts: Iterable[SortRef]) -> tuple[DatatypeSortRef, FuncDeclRef, list[FuncDeclRef]]:
    """A sort of tuples, the function that makes one, and those that read each place."""
    datatype = Datatype(name)
    datatype.declare(name, *((f"project{at}", sort) for at, sort in enumerate(iterable("the sorts", sorts))))
    sort = datatype.create()
    (constructor,) = sort._sort.constructors()
    return sort, constructor_of(constructor), accessors_of(constructor)


def DisjointSum(
    name: str, sorts: Iterable[SortRef]
) -> tuple[DatatypeSortRef, list[tuple[FuncDeclRef, FuncDeclRef]]]:
    """A tagged union, and for each of `sorts` the functions that put a value in and take it out."""
    datatype = Datatype(name)
    for at, case in enumerate(iterable("the sorts", sorts)):
        datatype.declare(f"inject{at}", (f"project{at}", case))
    sort = datatype.create()
    return sort, [(constructor_of(each), accessors_of(each)[0]) for each in sort._sort.constructors()]
