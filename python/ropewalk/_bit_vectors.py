"""Bit-vectors. An `int` operand takes the width of the other."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ._integers import whole_number
from ._native import Term
from ._sorts import BitVecSort, SortRef
from ._symbols import Const, Consts
from ._terms import ArithRef, BitsLike, BitVecNumRef, BitVecRef, BoolRef, IntLike, alike, apply, wrap

__all__ = [
    "UGE",
    "UGT",
    "ULE",
    "ULT",
    "BV2Int",
    "BVAddNoOverflow",
    "BVAddNoUnderflow",
    "BVMulNoOverflow",
    "BVMulNoUnderflow",
    "BVRedAnd",
    "BVRedOr",
    "BVSDivNoOverflow",
    "BVSNegNoOverflow",
    "BVSubNoOverflow",
    "BVSubNoUnderflow",
    "BitVec",
    "BitVecVal",
    "BitVecs",
    "BvNand",
    "BvNor",
    "BvXnor",
    "Int2BV",
    "LShR",
    "RepeatBitVec",
    "RotateLeft",
    "RotateRight",
    "SRem",
    "SignExt",
    "UDiv",
    "URem",
    "ZeroExt",
    "is_bv",
    "is_bv_value",
]


def sort_of(bv: int | SortRef) -> SortRef:
    return BitVecSort(bv.size() if isinstance(bv, SortRef) else bv)


def binary(operator: str, a: BitsLike, b: BitsLike) -> Any:
    return apply(operator, *alike(a, b))


def BitVec(name: str, bv: int | SortRef) -> BitVecRef:
    """`bv` is a width or a bit-vector sort."""
    return Const(name, sort_of(bv))


def BitVecs(names: str | Iterable[str], bv: int | SortRef) -> list[BitVecRef]:
    return Consts(names, sort_of(bv))


def BitVecVal(val: int | str, bv: int | SortRef) -> BitVecNumRef:
    """`val` modulo 2 to the width."""
    return wrap(Term.of_bits(whole_number(val), sort_of(bv).size()))


def BV2Int(a: BitVecRef, is_signed: bool = False) -> ArithRef:
    return apply("sbv_to_int" if is_signed else "ubv_to_int", a)


def Int2BV(a: IntLike, num_bits: int) -> BitVecRef:
    """`a` modulo 2 to the `num_bits`."""
    return apply("int_to_bv", a, indices=[num_bits])


def ULT(a: BitsLike, b: BitsLike) -> BoolRef:
    return binary("bvult", a, b)


def ULE(a: BitsLike, b: BitsLike) -> BoolRef:
    return binary("bvule", a, b)


def UGT(a: BitsLike, b: BitsLike) -> BoolRef:
    return binary("bvugt", a, b)


def UGE(a: BitsLike, b: BitsLike) -> BoolRef:
    return binary("bvuge", a, b)


def UDiv(a: BitsLike, b: BitsLike) -> BitVecRef:
    return binary("bvudiv", a, b)


def URem(a: BitsLike, b: BitsLike) -> BitVecRef:
    return binary("bvurem", a, b)


def SRem(a: BitsLike, b: BitsLike) -> BitVecRef:
    """The remainder with the sign of `a`. That of `a % b` has the sign of `b`."""
    return binary("bvsrem", a, b)


def LShR(a: BitsLike, b: BitsLike) -> BitVecRef:
    """Shifts right, filling with zeros."""
    return binary("bvlshr", a, b)


def RotateLeft(a: BitsLike, b: BitsLike) -> BitVecRef:
    return binary("ext_rotate_left", a, b)


def RotateRight(a: BitsLike, b: BitsLike) -> BitVecRef:
    return binary("ext_rotate_right", a, b)


def BvNand(a: BitsLike, b: BitsLike) -> BitVecRef:
    return binary("bvnand", a, b)


def BvNor(a: BitsLike, b: BitsLike) -> BitVecRef:
    return binary("bvnor", a, b)


def BvXnor(a: BitsLike, b: BitsLike) -> BitVecRef:
    return binary("bvxnor", a, b)


def SignExt(n: int, a: BitVecRef) -> BitVecRef:
    return apply("sign_extend", a, indices=[n])


def ZeroExt(n: int, a: BitVecRef) -> BitVecRef:
    return apply("zero_extend", a, indices=[n])


def RepeatBitVec(n: int, a: BitVecRef) -> BitVecRef:
    return apply("repeat", a, indices=[n])


def BVRedAnd(a: BitVecRef) -> BitVecRef:
    return apply("bvredand", a)


def BVRedOr(a: BitVecRef) -> BitVecRef:
    return apply("bvredor", a)


# A signed result that wraps has overflowed if the true one is positive, and else it has underflowed.


def BVAddNoOverflow(a: BitsLike, b: BitsLike, signed: bool) -> BoolRef:
    if not signed:
        return ~binary("bvuaddo", a, b)
    return ~(binary("bvsaddo", a, b) & ~is_negative(a, b))


def BVAddNoUnderflow(a: BitsLike, b: BitsLike) -> BoolRef:
    return ~(binary("bvsaddo", a, b) & is_negative(a, b))


def BVSubNoOverflow(a: BitsLike, b: BitsLike) -> BoolRef:
    return ~(binary("bvssubo", a, b) & ~is_negative(a, b))


def BVSubNoUnderflow(a: BitsLike, b: BitsLike, signed: bool) -> BoolRef:
    if not signed:
        return ~binary("bvusubo", a, b)
    return ~(binary("bvssubo", a, b) & is_negative(a, b))


def BVMulNoOverflow(a: BitsLike, b: BitsLike, signed: bool) -> BoolRef:
    return binary("bvsmul_noovfl" if signed else "bvumul_noovfl", a, b)


def BVMulNoUnderflow(a: BitsLike, b: BitsLike) -> BoolRef:
    return binary("bvsmul_noudfl", a, b)


def BVSDivNoOverflow(a: BitsLike, b: BitsLike) -> BoolRef:
    return ~binary("bvsdivo", a, b)


def BVSNegNoOverflow(a: BitVecRef) -> BoolRef:
    return ~apply("bvnego", a)


def is_negative(a: BitsLike, other: BitsLike) -> BoolRef:
    """`other` lends its width if `a` is an `int`."""
    return apply("bvslt", *alike(a, 0, other)[:2])


def is_bv(a: object) -> bool:
    return isinstance(a, BitVecRef)


def is_bv_value(a: object) -> bool:
    return isinstance(a, BitVecNumRef)
