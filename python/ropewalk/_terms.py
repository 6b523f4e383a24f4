"""The classes of terms with their operators, and how Python's values become terms.

Invariant: a term's class follows from its sort and from whether it is a value, as `wrap` chooses it. Only
the result of a JavaScript operation has a class of its own.
"""

from __future__ import annotations

import io
import itertools
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, TypeVar

from ._arguments import item, whole, wrong_type
from ._errors import ArgumentError, TermError, TooLongError
from ._native import Limits, Solver, Term
from ._sorts import wrap_sort

if TYPE_CHECKING:
    from _typeshed import SupportsWrite

    from ._symbols import FuncDeclRef

__all__ = [
    "ArithRef",
    "BitVecNumRef",
    "BitVecRef",
    "BoolRef",
    "ExprRef",
    "IntNumRef",
    "ReRef",
    "SeqRef",
    "StringListRef",
]

BoolLike: TypeAlias = "BoolRef | bool"
IntLike: TypeAlias = "ArithRef | BoolRef | int"
RealLike: TypeAlias = "ArithRef | int | float | Fraction"
BitsLike: TypeAlias = "BitVecRef | int"
StrLike: TypeAlias = "SeqRef | str | bytes"
Operand: TypeAlias = "ExprRef | bool | int | float | Fraction | str | bytes"

T = TypeVar("T")
Left = TypeVar("Left", bound="ExprRef")

# Expanding this many characters takes a fraction of a second, and a model may hold billions.
LONGEST_EXPANSION = 1 << 24
# In bytes.
WIDEST_CHARACTER = 4
# Some tens of milliseconds.
BRIEF_EFFORT = 1_000_000
CONTAINERS = frozenset(["Array", "Datatype", "FiniteSet", "Seq"])
# SMT-LIB's escapes, which z3py decodes in a `str`.
ESCAPE = re.compile(r"\\u(?:\{([0-2]?[0-9a-fA-F]{1,4})\}|([0-9a-fA-F]{4}))")
IDS: dict[Term, int] = {}
NEW_IDS = itertools.count()


def lift(value: object, width: int = 0) -> Term:
    """The native term for an operand. With a `width`, an `int` is a bit-vector."""
    if isinstance(value, ExprRef):
        return value._term
    if isinstance(value, str):
        return Term.of_str(ESCAPE.sub(lambda escape: chr(int(escape[1] or escape[2], 16)), value))
    if isinstance(value, int):
        if width:
            return Term.of_bits(value, width)
        return Term.of_bool(value) if isinstance(value, bool) else Term.of_int(value)
    if isinstance(value, bytes):
        return Term.of_str(value.decode("latin-1"))
    if isinstance(value, float):
        return Term.of_decimal(float.__repr__(value))
    if isinstance(value, Fraction):
        return Term.of_fraction(value.as_integer_ratio())
    raise TermError(f"expected a term, bool, number, str or bytes, not {type(value).__name__}")


def wrap(term: Term) -> Any:
    general, value = CLASSES[term.kind()]
    return (value if term.is_value() else general)(term)


def apply(operator: str, *args: object, indices: Sequence[int] = ()) -> Any:
    """What SMT-LIB writes as `((_ operator indices...) args...)`."""
    for index in indices:
        if not isinstance(index, int):
            raise TermError(f"'{operator}' needs an int as its index, not {type(index).__name__}")
    return wrap(Term.apply(operator, indices, [lift(arg) for arg in args]))


def alike(*args: object) -> list[ExprRef]:
    """Operands of one sort: an `int` takes the width of a bit-vector, and among integers a truth is 1."""
    if any(isinstance(arg, ArithRef) for arg in args):
        return [as_integer(arg) for arg in args]
    width = next((arg.size() for arg in args if isinstance(arg, BitVecRef)), 0)
    return [arg if isinstance(arg, ExprRef) else wrap(lift(arg, width)) for arg in args]


def as_integer(value: object) -> Any:
    if isinstance(value, BoolRef):
        return apply("ite", value, 1, 0)
    if isinstance(value, bool):
        value = int(value)
    return value if isinstance(value, ExprRef) else wrap(lift(value))


def as_character(term: SeqRef) -> SeqRef:
    """Records that z3py would give this new term the sort of characters."""
    term._is_character = True
    return term


def is_character(value: object) -> bool:
    """Whether z3py would give `value` the sort of characters."""
    return isinstance(value, SeqRef) and hasattr(value, "_is_character")


def has_one_character(value: object) -> bool:
    """Whether `value` is certain to be a string of length one."""
    if not isinstance(value, SeqRef | str | bytes):
        return False
    term = lift(value)
    return is_character(value) or (term.kind() == "String" and term.is_value() and term.length() == 1)


def is_same(a: Term, b: Term) -> bool:
    """Whether both are one term, or one is the value of a container and the other spells that value out."""
    if a.is_value() == b.is_value() or CONTAINERS.isdisjoint([a.kind(), b.kind()]):
        return a == b
    difference = Term.apply("distinct", [], [a, b])
    return Solver().check([difference], Limits(0, BRIEF_EFFORT, 0), (False, 0, False))[0] == "unsat"


def flatten(args: Iterable[T | Iterable[T]]) -> list[Any]:
    """As in z3py, `f(a, b)` and `f([a, b])` are the same call."""
    flat: list[Any] = []
    for arg in args:
        if isinstance(arg, ExprRef | str | bytes) or not isinstance(arg, Iterable):
            flat.append(arg)
        else:
            flat.extend(arg)
    return flat


def arithmetic(operator: str, *args: object) -> Any:
    return apply(operator, *map(as_integer, args))


def infix(operator: str) -> Callable[[Left, Operand], Left]:
    return lambda left, right: apply(operator, *alike(left, right))


def reflected(operator: str) -> Callable[[Left, Operand], Left]:
    return lambda right, left: apply(operator, *alike(left, right))


def quotient(dividend: object, divisor: object) -> Any:
    operands = alike(dividend, divisor)
    return apply("/" if any(each._term.kind() == "Real" for each in operands) else "div", *operands)


def taken_apart(term: Term) -> Term:
    """The value of a container as the operators that spell it. Any other term is itself."""
    return term.spelled() if term.is_value() and term.kind() in CONTAINERS - {"Datatype"} else term


def relation(operator: str) -> Callable[[ExprRef, Operand], BoolRef]:
    return lambda left, right: apply(operator, *alike(left, right))


class ExprRef:
    """A term. It is immutable, and any solver on any thread may use it. `str` gives SMT-LIB."""

    __slots__ = ("_term",)

    def __init__(self, term: Term) -> None:
        self._term = term

    def sort(self) -> Any:
        return wrap_sort(self._term.sort())

    def eq(self, other: ExprRef) -> bool:
        """Whether both are the same term. `==` builds the formula that they have the same value."""
        return self._term == lift(other)

    def sexpr(self) -> str:
        return str(self._term)

    def decl(self) -> FuncDeclRef:
        """What it applies to its children. A quantifier and a variable have none."""
        from ._parts import declaration

        return declaration(taken_apart(self._term))

    def children(self) -> list[Any]:
        return [wrap(child) for child in taken_apart(self._term).children()]

    def num_args(self) -> int:
        return len(self.children())

    def arg(self, idx: int) -> Any:
        return item("argument", self.children(), idx)

    def get_id(self) -> int:
        """A number that just the terms which are `eq` to it have. The term is kept until the process ends."""
        return IDS.setdefault(self._term, next(NEW_IDS))

    def __eq__(self, other: Operand) -> BoolRef:  # type: ignore[override]
        if other is None:
            return NotImplemented
        left, right = alike(self, other)
        equation: BoolRef = apply("=", left, right)
        equation._sides = (left._term, right._term)
        return equation

    def __ne__(self, other: Operand) -> BoolRef:  # type: ignore[override]
        if other is None:
            return NotImplemented
        return apply("distinct", *alike(self, other))

    def __hash__(self) -> int:
        return hash(self._term)

    def __bool__(self) -> bool:
        raise TermError("a term has no truth value in Python; use And, Or, Not and If, or ask a model")

    def __repr__(self) -> str:
        return self.sexpr()

    def __copy__(self: Left) -> Left:
        return self

    def __deepcopy__(self: Left, memo: object) -> Left:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        from ._pickling import nodes, restored

        return restored, (type(self), nodes(self._term), is_character(self))


class BoolRef(ExprRef):
    """A formula. `&`, `|`, `^` and `~` are the connectives, and in a sum or product it is 1 or 0."""

    __slots__ = ("_sides",)
    _sides: tuple[Term, Term]

    def py_value(self) -> bool | None:
        """`None` unless this is a value."""
        return bool(self._term.number()) if self._term.is_value() else None

    def __bool__(self) -> bool:
        """The value, or for `a == b` whether both are the same term, which lets terms be keys of a `dict`."""
        if hasattr(self, "_sides"):
            return is_same(*self._sides)
        return bool(self._term.number()) if self._term.is_value() else super().__bool__()

    def __repr__(self) -> str:
        return str(self.py_value()) if self._term.is_value() else self.sexpr()

    def __invert__(self) -> BoolRef:
        return apply("not", self)

    def __add__(self, other: IntLike) -> ArithRef:
        return arithmetic("+", self, other)

    def __mul__(self, other: IntLike) -> ArithRef:
        return apply("ite", self, as_integer(other), 0)

    __radd__, __rmul__ = __add__, __mul__
    __and__ = __rand__ = infix("and")
    __or__ = __ror__ = infix("or")
    __xor__ = __rxor__ = infix("xor")


class ArithRef(ExprRef):
    """An unbounded integer, or a real. On integers `/` and `%` are SMT-LIB's `div` and `mod`."""

    __slots__ = ()

    def is_int(self) -> bool:
        return self._term.kind() == "Int"

    def is_real(self) -> bool:
        return self._term.kind() == "Real"

    def __truediv__(self, other: Operand) -> ArithRef:
        return quotient(self, other)

    def __rtruediv__(self, other: Operand) -> ArithRef:
        return quotient(other, self)

    def __neg__(self) -> ArithRef:
        return apply("-", self)

    def __pos__(self) -> ArithRef:
        return self

    def __abs__(self) -> ArithRef:
        return apply("abs", self)

    __add__, __radd__ = infix("+"), reflected("+")
    __sub__, __rsub__ = infix("-"), reflected("-")
    __mul__, __rmul__ = infix("*"), reflected("*")
    __mod__, __rmod__ = infix("mod"), reflected("mod")
    __pow__ = infix("^")
    __lt__, __le__, __gt__, __ge__ = relation("<"), relation("<="), relation(">"), relation(">=")


class BitVecRef(ExprRef):
    """A bit-vector. As in z3py, comparisons, `/`, `%` and `>>` are signed."""

    __slots__ = ()

    def size(self) -> int:
        return self._term.sort().width()

    def __neg__(self) -> BitVecRef:
        return apply("bvneg", self)

    def __pos__(self) -> BitVecRef:
        return self

    def __invert__(self) -> BitVecRef:
        return apply("bvnot", self)

    __add__, __radd__ = infix("bvadd"), reflected("bvadd")
    __sub__, __rsub__ = infix("bvsub"), reflected("bvsub")
    __mul__, __rmul__ = infix("bvmul"), reflected("bvmul")
    __truediv__, __rtruediv__ = infix("bvsdiv"), reflected("bvsdiv")
    __mod__, __rmod__ = infix("bvsmod"), reflected("bvsmod")
    __and__, __rand__ = infix("bvand"), reflected("bvand")
    __or__, __ror__ = infix("bvor"), reflected("bvor")
    __xor__, __rxor__ = infix("bvxor"), reflected("bvxor")
    __lshift__, __rlshift__ = infix("bvshl"), reflected("bvshl")
    __rshift__, __rrshift__ = infix("bvashr"), reflected("bvashr")
    __lt__, __le__ = relation("bvslt"), relation("bvsle")
    __gt__, __ge__ = relation("bvsgt"), relation("bvsge")


class Numeral(ExprRef):
    __slots__ = ()

    def as_long(self) -> int:
        return self._term.number()

    def as_string(self) -> str:
        """In decimal."""
        number = self.as_long()
        # Python refuses to write an `int` of thousands of digits.
        return "-" * (number < 0) + str(Term.of_int(abs(number)))

    py_value = __int__ = as_long
    __repr__ = as_string


class IntNumRef(Numeral, ArithRef):
    """An integer value."""

    __slots__ = ()


class BitVecNumRef(Numeral, BitVecRef):
    """A bit-vector value. `as_long` reads it as unsigned."""

    __slots__ = ()

    def as_signed_long(self) -> int:
        number, width = self.as_long(), self.size()
        return number - (number >> (width - 1) << width)


class SeqRef(ExprRef):
    """A string or another sequence. A value keeps repetitions as counts, so it may be too long to expand."""

    __slots__ = ("_is_character",)
    _is_character: bool

    def at(self, i: IntLike) -> SeqRef:
        """The part of length one at `i`, or the empty one out of range."""
        return apply("str.at", self, i)

    def __getitem__(self, i: IntLike) -> Any:
        """The character or item at `i`, or any out of range."""
        if isinstance(i, slice):
            raise TermError("a term cannot be sliced; use SubString(s, offset, length)")
        found = apply("seq.nth", self, i)
        return as_character(found) if self.is_string() else found

    def __iter__(self) -> NoReturn:
        raise TermError("a term cannot be iterated over; use Contains, or as_string() or items() of a value")

    def __pow__(self, count: int) -> SeqRef:
        return apply("seq.repeat", self, count)

    def __gt__(self, other: StrLike) -> BoolRef:
        return apply("str.<", other, self)

    def __ge__(self, other: StrLike) -> BoolRef:
        return apply("str.<=", other, self)

    __add__, __radd__ = infix("str.++"), reflected("str.++")
    __lt__, __le__ = relation("str.<"), relation("str.<=")

    def is_string(self) -> bool:
        return self._term.kind() == "String"

    def is_string_value(self) -> bool:
        return self.is_string() and self._term.is_value()

    def length(self) -> int:
        """The number of characters or items of a value."""
        return self._term.length()

    def items(self) -> Iterator[Any]:
        """Streams the items of a value. Those of a string are its characters."""
        if self.is_string():
            return (as_character(wrap(Term.of_str(each))) for chunk in self.chunks() for each in chunk)
        return (wrap(self._term.item(index)) for index in range(self.length()))

    def as_string(self, limit: int | None = LONGEST_EXPANSION) -> str:
        """The characters of a value, with no escapes. Raises `TooLongError` for more than `limit`."""
        return self._term.characters(0, self._length_within(limit))

    def as_bytes(self, limit: int | None = LONGEST_EXPANSION) -> bytes:
        """One byte for each character of a value. Raises `TooLongError` for more than `limit`."""
        self._length_within(limit)
        buffer = io.BytesIO()
        self.write_bytes(buffer)
        return buffer.getvalue()

    def chunks(self, size: int = 1 << 16) -> Iterator[str]:
        """Streams a value in pieces of `size` characters."""
        if whole("a size", size) < 1:
            raise ArgumentError("a chunk needs a positive size")
        return (self._term.characters(start, size) for start in range(0, self.length(), size))

    def write_bytes(self, file: SupportsWrite[bytes]) -> None:
        """Streams a value to a binary file. A character above 255 raises `ValueError` before any write."""
        if not hasattr(file, "write"):
            raise wrong_type("a file", "an object with a write method", file)
        self._term.write_bytes(file)

    py_value = as_string

    def _length_within(self, limit: int | None) -> int:
        if limit is not None and not isinstance(limit, int | float) and not hasattr(limit, "__index__"):
            raise wrong_type("a limit", "a number or None", limit)
        if not self.is_string():
            raise TermError(f"a sequence of the sort {self.sort()} is no string; use items()")
        length = self.length()
        if length > sys.maxsize // WIDEST_CHARACTER:
            raise TooLongError("the string cannot fit in memory; stream it with chunks() or write_bytes()")
        if limit is not None and length > limit:
            raise TooLongError(
                f"the string has {length} characters, above the limit of {limit}; "
                "stream it with chunks() or write_bytes(), or pass a higher limit"
            )
        return length


class ReRef(ExprRef):
    """A regular language. As in z3py, `+` is the union."""

    __slots__ = ()

    __add__ = infix("re.union")


class StringListRef(SeqRef):
    """The sequence that a JavaScript operation returns. `null` is empty. A model gives it as a list."""

    __slots__ = ()

    def __getitem__(self, i: IntLike) -> SeqRef:
        """The string at `i`, or `""` out of range."""
        return apply("seq.nth", self, i)

    def __iter__(self) -> NoReturn:
        raise TermError("a term cannot be iterated over; evaluate it in a model first")


# For each kind of sort, the class of any term and that of a value. The modules of other kinds add their own.
CLASSES: dict[str, tuple[type[ExprRef], type[ExprRef]]] = {
    "Bool": (BoolRef, BoolRef),
    "Int": (ArithRef, IntNumRef),
    "BitVec": (BitVecRef, BitVecNumRef),
    "String": (SeqRef, SeqRef),
    "RegLan": (ReRef, ReRef),
    "Seq": (SeqRef, SeqRef),
    "Declared": (ExprRef, ExprRef),
}
