"""Takes an instruction apart once, for `common_forms`, which then need not do so each time.

The result depends only on the instruction's word and address, and is checked against memory before
each use. So code that changes needs no further care.
"""

from enum import IntEnum

from terzetto.console.arm.alu import ACCUMULATE, ADD, IMMEDIATE, MOV, SHIFT_BY_REGISTER
from terzetto.console.arm.decode import ALWAYS, HOLDING, LINK, is_multiply_or_swap
from terzetto.console.arm.shifter import ASR, LSL, ROR, rotated_immediate
from terzetto.console.arm.state import PC, Predecoded
from terzetto.console.arm.transfer import (
    BYTE,
    LOAD,
    PRE_INDEXED,
    REGISTER_OFFSET,
    UP,
    USER_REGISTERS,
    WRITE_BACK,
    block_addresses,
    moves_base,
)
from terzetto.console.bits import WORD, bit, signed
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine


class Kind(IntEnum):
    # The two conditional kinds are only ever a `first_kind`. This one is 0, so that a Predecoded
    # of zeros does nothing, as the instruction 0 does.
    CONDITIONAL = 0
    BRANCH = 1
    CALL = 2
    JUMP_TO_REGISTER = 3
    LOAD_PC = 4
    MULTIPLY = 5
    READ_STATUS = 6
    OTHER_MOVE = 7
    OTHER_DATA = 8
    OTHER_TRANSFER = 9
    LOAD_LITERAL = 10
    LOAD_MANY = 11
    LOAD_MANY_AND_PC = 12
    STORE_MANY = 13
    CONDITIONAL_BRANCH = 14
    UNCOMMON = 15  # left to the general rule


# The other kinds are one of these, plus the instruction's own bits that are named. None reads r15.
CONSTANT, REGISTER, SHIFTED = 0x20, 0x40, 0x60  # data: its operation and SET_FLAGS
OFFSET, POST_INDEXED, INDEXED, MOVED_BASE = 0x80, 0x88, 0x90, 0x98  # a transfer: BYTE and LOAD

MOV_TO_PC, MOV_FROM_PC = 0x01A0_F000, 0x01A0_000F  # with any other register
MRS_FORM = 0x10
LARGEST_BLOCK = 64  # bytes

_RUNS_WHEN = tuple(
    sum((HOLDING[flags] >> condition & 1) << flags for flags in range(16))
    for condition in range(16)
)


@inline
def _predecode_shift(op: Predecoded, word: int) -> bool:
    """Put a shift by 0 to 31 bits in the terms of `shifted`. False for any other shift."""
    kind, amount = word >> 5 & 3, word >> 7 & 31
    op.shift = 31 - amount if kind == LSL else 31 + amount
    op.value = WORD if kind == LSL or kind == ASR else WORD >> amount
    is_plain = not word & SHIFT_BY_REGISTER and kind != ROR and (kind == LSL or amount != 0)
    return is_plain and op.source != PC


@inline
def shifted(value: int, op: Predecoded) -> tuple[int, int]:
    """LSL, LSR and ASR with no branch, and the carry from a shift that is not by 0."""
    wide, carry_place = signed(value, 32) << 31, op.shift + (32 if op.shift < 31 else -1)
    return wide >> (op.shift & 63) & op.value, wide >> (carry_place & 63) & 1


@inline
def _data_kind(op: Predecoded, word: int, form: int, r15: int) -> int:
    if (word & 0x0FFF_0FFF) == MOV_FROM_PC:
        op.value = r15
        return CONSTANT + 2 * MOV
    if form & IMMEDIATE:
        op.value, op.shift = rotated_immediate(word, 0)[0], bit((word & 0xF00) != 0)
        if op.base != PC:
            return CONSTANT + (form & 0x1F)
        if form == IMMEDIATE + 2 * ADD:
            op.value += r15
            return CONSTANT + 2 * MOV
    elif _predecode_shift(op, word) and op.base != PC:
        return (SHIFTED if word & 0xFF0 else REGISTER) + form
    return Kind.OTHER_MOVE.value if form == 2 * MOV else Kind.OTHER_DATA.value


@inline
def _data(op: Predecoded, word: int, form: int, r15: int) -> int:
    if is_multiply_or_swap(word, form):
        is_multiply = (form & ~ACCUMULATE) == 0 and (word & 0x60) == 0 and op.base != PC
        return Kind.MULTIPLY.value if is_multiply else Kind.UNCOMMON.value
    if op.destination == PC:
        is_jump = (word & 0x0FFF_FFF0) == MOV_TO_PC and op.source != PC
        return Kind.JUMP_TO_REGISTER.value if is_jump else Kind.UNCOMMON.value
    if (form & 0x19) == 0x10:
        return Kind.READ_STATUS.value if form == MRS_FORM else Kind.UNCOMMON.value
    return _data_kind(op, word, form, r15)


@inline
def _single_transfer(op: Predecoded, word: int, form: int, r15: int) -> int:
    access = form & (BYTE | LOAD)
    is_plain_load = access == LOAD and not moves_base(form)
    if (form & REGISTER_OFFSET and word & SHIFT_BY_REGISTER) or (
        op.base == PC and moves_base(form)
    ):
        return Kind.UNCOMMON.value
    if op.destination == PC:
        return Kind.LOAD_PC.value if is_plain_load else Kind.UNCOMMON.value
    if form & REGISTER_OFFSET:
        is_plain = _predecode_shift(op, word) and (form & UP) != 0 and not moves_base(form)
        return INDEXED + access if is_plain and op.base != PC else Kind.OTHER_TRANSFER.value
    op.value = word & 0xFFF if form & UP else -(word & 0xFFF)
    if op.base == PC:
        op.value += r15
        return Kind.LOAD_LITERAL.value if is_plain_load else Kind.OTHER_TRANSFER.value
    moving = MOVED_BASE if form & PRE_INDEXED else POST_INDEXED
    return (moving if moves_base(form) else OFFSET) + access


@inline
def _block_transfer(op: Predecoded, word: int, form: int) -> int:
    """`value` leads from the base to the lowest address, and `shift` to where the base moves."""
    stores_base = (form & (LOAD | WRITE_BACK)) == WRITE_BACK and word >> op.base & 1 != 0
    if form & USER_REGISTERS or stores_base or (word & 0xFFFF) == 0 or op.base == PC:
        return Kind.UNCOMMON.value
    op.value, moved = block_addresses(0, word, form)
    op.shift = LARGEST_BLOCK + (moved if form & WRITE_BACK else 0)
    loading = Kind.LOAD_MANY_AND_PC.value if word >> PC & 1 else Kind.LOAD_MANY.value
    return loading if form & LOAD else Kind.STORE_MANY.value


@unit
def predecode(m: Machine, index: int) -> None:
    """Take apart the instruction in this word of RAM."""
    op, word, r15 = m.predecoded[index], m.ram.words[index], 4 * index + 8
    op.word, op.runs_when, form = word, _RUNS_WHEN[word >> 28 & 15], word >> 20 & 0xFF
    op.base, op.destination, op.source = word >> 16 & 15, word >> 12 & 15, word & 15
    if form < 0x40:
        op.kind = _data(op, word, form, r15)
    elif form < 0x80:
        op.kind = _single_transfer(op, word, form, r15)
    elif form < 0xA0:
        op.kind = _block_transfer(op, word, form)
    elif form < 0xC0:
        op.kind = Kind.CALL.value if form & LINK else Kind.BRANCH.value
        op.value = r15 + 4 * signed(word, 24)
    else:
        op.kind = Kind.UNCOMMON.value
    test = Kind.CONDITIONAL_BRANCH.value if op.kind == Kind.BRANCH else Kind.CONDITIONAL.value
    op.first_kind = op.kind if word >> 28 == ALWAYS else test
