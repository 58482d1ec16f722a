"""The CPU's hot loop: `decode.execute`, specialised for the commonest instruction forms.

Each case hands an inlined function its form as a constant, which leaves only that form's code.
"""

from terzetto.console.arm.alu import multiply, process_data
from terzetto.console.arm.decode import (
    branch,
    condition_holds,
    execute,
    fetch,
    is_multiply_or_swap,
)
from terzetto.console.arm.transfer import transfer_many, transfer_one
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine


@inline
def _data(m: Machine, word: int, form: int) -> None:
    if not is_multiply_or_swap(word, form):
        process_data(m, word, form)
    elif form < 0x04 and (word & 0x60) == 0:
        multiply(m.cpu, word, form)
    else:
        execute(m, word)


@inline
def _one(m: Machine, word: int, form: int) -> None:
    if form >= 0x60 and word & 0x10:
        execute(m, word)
    else:
        transfer_one(m, word, form, False)


@inline
def _execute_common(m: Machine, word: int) -> None:
    # fmt: off
    match word >> 20 & 0xFF:
        case 0xA0 | 0xAF: branch(m.cpu, word, 0xA0)  # B, not far either way
        case 0xB0 | 0xBF: branch(m.cpu, word, 0xB0)  # BL
        case 0x00: _data(m, word, 0x00)  # AND, MUL
        case 0x02: _data(m, word, 0x02)  # EOR, MLA
        case 0x04: _data(m, word, 0x04)  # SUB
        case 0x05: _data(m, word, 0x05)  # SUBS
        case 0x07: _data(m, word, 0x07)  # RSBS
        case 0x08: _data(m, word, 0x08)  # ADD
        case 0x09: _data(m, word, 0x09)  # ADDS
        case 0x0A: _data(m, word, 0x0A)  # ADC
        case 0x13: _data(m, word, 0x13)  # TEQ
        case 0x15: _data(m, word, 0x15)  # CMP
        case 0x18: _data(m, word, 0x18)  # ORR
        case 0x1A: _data(m, word, 0x1A)  # MOV
        case 0x1B: _data(m, word, 0x1B)  # MOVS
        case 0x20: _data(m, word, 0x20)  # AND #
        case 0x21: _data(m, word, 0x21)  # ANDS #
        case 0x24: _data(m, word, 0x24)  # SUB #
        case 0x25: _data(m, word, 0x25)  # SUBS #
        case 0x26: _data(m, word, 0x26)  # RSB #
        case 0x28: _data(m, word, 0x28)  # ADD #
        case 0x31: _data(m, word, 0x31)  # TST #
        case 0x33: _data(m, word, 0x33)  # TEQ #
        case 0x35: _data(m, word, 0x35)  # CMP #
        case 0x38: _data(m, word, 0x38)  # ORR #
        case 0x3A: _data(m, word, 0x3A)  # MOV #
        case 0x3C: _data(m, word, 0x3C)  # BIC #
        case 0x48: _one(m, word, 0x48)  # STR [r], #
        case 0x49: _one(m, word, 0x49)  # LDR [r], #
        case 0x4C: _one(m, word, 0x4C)  # STRB [r], #
        case 0x4D: _one(m, word, 0x4D)  # LDRB [r], #
        case 0x51: _one(m, word, 0x51)  # LDR [r, -#]
        case 0x58: _one(m, word, 0x58)  # STR [r, #]
        case 0x59: _one(m, word, 0x59)  # LDR [r, #]
        case 0x5B: _one(m, word, 0x5B)  # LDR [r, #]!
        case 0x5C: _one(m, word, 0x5C)  # STRB [r, #]
        case 0x5D: _one(m, word, 0x5D)  # LDRB [r, #]
        case 0x71: _one(m, word, 0x71)  # LDR [r, -r]
        case 0x78: _one(m, word, 0x78)  # STR [r, r]
        case 0x79: _one(m, word, 0x79)  # LDR [r, r]
        case 0x7D: _one(m, word, 0x7D)  # LDRB [r, r]
        case 0x89: transfer_many(m, word, 0x89, False)  # LDMIA r
        case 0x8A: transfer_many(m, word, 0x8A, False)  # STMIA r!
        case 0x8B: transfer_many(m, word, 0x8B, False)  # LDMIA r!
        case 0x91: transfer_many(m, word, 0x91, False)  # LDMDB r
        case 0x92: transfer_many(m, word, 0x92, False)  # STMDB r!
        case _: execute(m, word)
    # fmt: on


@unit
def run_down_to(m: Machine, floor: int) -> None:
    """Run until no more than `floor` ticks of the budget are left."""
    while m.cpu.budget > floor:
        word = fetch(m)
        if condition_holds(m.cpu, word):
            _execute_common(m, word)
