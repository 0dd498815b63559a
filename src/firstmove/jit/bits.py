"""Sets of up to 64 things, as the bits of a uint64."""

from typing import Any, TypeAlias

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from firstmove.jit.compile import inline

# A uint64 inside a kernel. Mixing one with a signed integer gives an int64, hence ONE and NONE.
Bits: TypeAlias = Any

NONE = np.uint64(0)
ONE = np.uint64(1)


@intrinsic  # type: ignore[untyped-decorator]
def _population(_context: Any, _bits: Any) -> Any:
    return types.int64(types.uint64), lambda _c, builder, _s, args: builder.ctpop(args[0])


@intrinsic  # type: ignore[untyped-decorator]
def _trailing_zeros(_context: Any, _bits: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], context.get_constant(types.boolean, False))

    return types.int64(types.uint64), emit


def _has_bmi2(context: Any) -> bool:
    return "+bmi2" in context.codegen().magic_tuple()[2].split(",")


@intrinsic  # type: ignore[untyped-decorator]
def _can_deposit(_context: Any) -> Any:
    return types.boolean(), lambda c, *_: c.get_constant(types.boolean, _has_bmi2(c))


@intrinsic  # type: ignore[untyped-decorator]
def _deposit(_context: Any, _bits: Any, _places: Any) -> Any:
    """x86's PDEP, which spreads the low bits of one word over the members of another."""

    def emit(context: Any, builder: Any, _signature: Any, args: Any) -> Any:
        if not _has_bmi2(context):
            return args[0]
        signature = ir.FunctionType(args[0].type, [args[0].type] * 2)
        name = "llvm.x86.bmi.pdep.64"
        return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), args)

    return types.uint64(types.uint64, types.uint64), emit


@inline
def size(bits: Bits) -> int:
    """How many members a set has."""
    members: int = _population(bits)
    return members


@inline
def lowest(bits: Bits) -> int:
    """The least member of a set."""
    member: int = _trailing_zeros(bits)
    return member


@inline
def without_lowest(bits: Bits) -> Bits:
    return bits & (bits - ONE)


@inline
def bit(member: int) -> Bits:
    """The set of one member."""
    return ONE << np.uint64(member)


@inline
def has(bits: Bits, member: int) -> bool:
    return bool(bits & bit(member))


@inline
def rank(bits: Bits, member: int) -> int:
    """How many members are less than this one."""
    return size(bits & (bit(member) - ONE))


@inline
def select(bits: Bits, index: int) -> int:
    """The member that has `index` lesser ones."""
    if _can_deposit():
        return lowest(_deposit(bit(index), bits))
    for _ in range(index):
        bits = without_lowest(bits)
    return lowest(bits)
