"""The barrel shifter. Each function gives a value and the carry that came out."""

from terzetto.console.bits import WORD, signed
from terzetto.console.compiler.marks import inline

LSL, LSR, ASR, ROR = range(4)


@inline
def rotate_right(value: int, amount: int) -> int:
    """Rotate a word by 0 to 31 bits."""
    return (value << 32 | value) >> amount & WORD


@inline
def _shift(value: int, kind: int, amount: int) -> tuple[int, int]:
    """Shift by 1 to 33 bits; a larger shift gives the same as 33, unless it is a rotation."""
    if kind == LSL:
        return value << amount & WORD, value << amount >> 32 & 1
    if kind == ROR:
        rotated = rotate_right(value, amount & 31)
        return rotated, rotated >> 31
    if kind == ASR:
        value = signed(value, 32)
    return value >> amount & WORD, value >> (amount - 1) & 1


@inline
def rotated_immediate(word: int, carry: int) -> tuple[int, int]:
    rotation = word >> 7 & 30
    value = rotate_right(word & 0xFF, rotation)
    return value, value >> 31 if rotation else carry


@inline
def shift_by_constant(value: int, word: int, carry: int) -> tuple[int, int]:
    kind, amount = word >> 5 & 3, word >> 7 & 31
    if (word & 0xFF0) == 0:
        return value, carry
    if amount == 0 and kind == ROR:  # RRX: one place, through the carry
        return carry << 31 | value >> 1, value & 1
    return _shift(value, kind, amount if amount else 32)


@inline
def shift_by_register(value: int, word: int, amount: int, carry: int) -> tuple[int, int]:
    kind = word >> 5 & 3
    amount &= 0xFF
    if amount == 0:
        return value, carry
    return _shift(value, kind, amount if kind == ROR else min(amount, 33))
