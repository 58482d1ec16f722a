"""The DSP's arithmetic, on signed 20-bit values."""

from terzetto.console.bits import bit, signed
from terzetto.console.compiler.marks import inline
from terzetto.console.dsp.state import FRACTION_BITS
from terzetto.console.dsp.steps import (
    ADD,
    ADD_CARRY,
    AND,
    CARRY,
    CLIP,
    DECREMENT,
    EXACT,
    INCREMENT,
    LOGICAL_TRANSFER,
    NAND,
    NEGATE,
    NEGATIVE,
    NOR,
    NOT,
    OR,
    OVERFLOW,
    SUBTRACT,
    SUBTRACT_CARRY,
    TRANSFER,
    XOR,
    ZERO,
)

WIDTH = 20
ALL_BITS = (1 << WIDTH) - 1
LARGEST, SMALLEST = (1 << (WIDTH - 1)) - 1, -1 << (WIDTH - 1)
FRACTION = (1 << FRACTION_BITS) - 1

_LEFT_BY = (0, 1, 2, 3, 4, 5, 8, 0, 0, -16, -8, -5, -4, -3, -2, -1)
_MOST_LEFT = max(_LEFT_BY)  # shifting this far first makes every shift one to the right


@inline
def multiply(a: int, b: int) -> int:
    return signed(((a >> FRACTION_BITS) * (b >> FRACTION_BITS)) >> 11, WIDTH)


@inline
def _add(a: int, b: int) -> tuple[int, bool]:
    return a + b, (a & ALL_BITS) + (b & ALL_BITS) > ALL_BITS


@inline
def _subtract(a: int, b: int) -> tuple[int, bool]:
    return a - b, (a & ALL_BITS) >= (b & ALL_BITS)  # carry means no borrow, as on the ARM


@inline
def operate(operation: int, a: int, b: int, carry: bool) -> tuple[int, bool]:
    """The outcome, which may not fit in 20 bits, and the carry."""
    if operation == TRANSFER or operation == LOGICAL_TRANSFER:
        return a, False
    if operation == ADD:
        return _add(a, b)
    if operation == SUBTRACT:
        return _subtract(a, b)
    if operation == NEGATE:
        return _subtract(0, b)
    if operation == ADD_CARRY:
        return _add(a, bit(carry) << FRACTION_BITS)
    if operation == SUBTRACT_CARRY:
        return _subtract(a, bit(carry) << FRACTION_BITS)
    if operation == INCREMENT:
        return _add(a, 1)
    if operation == DECREMENT:
        return _subtract(a, 1)
    if operation == NOT:
        return ~a, False
    if operation == AND or operation == NAND:
        return (a & b if operation == AND else ~(a & b)), False
    if operation == OR or operation == NOR:
        return (a | b if operation == OR else ~(a | b)), False
    return (a ^ b if operation == XOR else ~(a ^ b)), False


@inline
def shift(outcome: int, code: int, operation: int) -> int:
    if code == CLIP:
        return min(max(outcome, SMALLEST), LARGEST)
    value = outcome & ALL_BITS if operation >= LOGICAL_TRANSFER else signed(outcome, WIDTH)
    return signed(value << _MOST_LEFT >> (_MOST_LEFT - _LEFT_BY[code & 15]), WIDTH)


@inline
def flags_of(outcome: int, carry: bool) -> int:
    """Only branches read the flags, so only they work them out."""
    return (
        (NEGATIVE if outcome >> (WIDTH - 1) & 1 else 0)
        | (0 if outcome & ALL_BITS & ~FRACTION else ZERO)
        | (0 if outcome & FRACTION else EXACT)
        | (0 if SMALLEST <= outcome <= LARGEST else OVERFLOW)
        | (CARRY if carry else 0)
    )
