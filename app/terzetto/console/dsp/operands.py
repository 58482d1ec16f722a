"""Translates operands into cells of `Dsp.data`, with extra steps for those with side effects."""

from terzetto.console.bits import signed
from terzetto.console.compiler.marks import inline, routine
from terzetto.console.dsp.ports import (
    as_cell,
    cell_to_read,
    cell_to_write,
    read_has_effect,
    write_has_effect,
)
from terzetto.console.dsp.state import ADDRESS, IMMEDIATES, NOWHERE, RESULT, Step
from terzetto.console.dsp.steps import (
    BASE_FIELD,
    MAP_FIELD,
    READ,
    READ_INDIRECT,
    WRITE,
    WRITE_INDIRECT,
    field_of,
)
from terzetto.console.machine import Machine

# A decoded operand is an address and these. They are where an address operand's word has them.
INDIRECT, WRITE_BACK, IS_IMMEDIATE = 1 << 10, 1 << 11, 1 << 12

TWO_REGISTERS = 1 << 10
INDIRECT_REGISTER = 1 << 4
SHIFTED_IMMEDIATE = 1 << 13


@inline
def immediate_value(word: int) -> int:
    return as_cell(word << 3 if word & SHIFTED_IMMEDIATE else signed(word, 13))


@routine
def add_step(m: Machine, kind: int, a: int, destination: int) -> Step:
    out = m.translation
    step = out.steps[out.step_count]
    out.step_count += 1
    step.kind, step.a, step.destination = kind, a, destination
    step.ticks, step.target = out.ticks, 0
    return step


@routine
def register_operand(place: int, register: int) -> int:
    """Registers are short names for data addresses, placed by RBASE and RMAP."""
    x, y = register >> 2 & 1, register >> 3 & 1
    page = (x, x, x, x, y, y ^ 1, x & y, x | y)[field_of(place, MAP_FIELD) & 7]
    address = ((register & 7) | page << 8 | y << 9) ^ field_of(place, BASE_FIELD) << 2
    return address | (INDIRECT if register & INDIRECT_REGISTER else 0)


@inline
def _add_operand(m: Machine, operand: int) -> None:
    out = m.translation
    out.operands[out.operand_count] = operand
    out.operand_count += 1


@routine
def decode_operand_word(m: Machine, place: int, address: int) -> None:
    word = m.dsp.code[address]
    if word >> 14 == 3:
        _add_operand(m, IS_IMMEDIATE | address)
    elif word >> 13 == 4:
        _add_operand(m, word & (WRITE_BACK | INDIRECT | ADDRESS))
    elif word >> 13 == 5:
        if word & TWO_REGISTERS:
            _add_operand(m, register_operand(place, word >> 5) | (word >> 1 & WRITE_BACK))
        _add_operand(m, register_operand(place, word) | (word & WRITE_BACK))
    else:
        for shift in (10, 5, 0):
            _add_operand(m, register_operand(place, word >> shift))


@routine
def read_operand(m: Machine, place: int, operand: int, latch: int) -> int:
    """The cell that will hold the operand's value: its own, or `latch`."""
    address = operand & ADDRESS
    if operand & IS_IMMEDIATE:
        return IMMEDIATES + address
    cell = cell_to_read(address)
    if read_has_effect(address):
        add_step(m, READ, address, latch).place = place
        cell = latch
    if operand & INDIRECT:
        add_step(m, READ_INDIRECT, cell, latch).place = place
        cell = latch
    return cell


@routine
def destination_cell(operand: int) -> int:
    """Where a result bound for this operand goes first. `finish_write` takes it from there."""
    if operand & IS_IMMEDIATE:
        return NOWHERE
    if operand & INDIRECT or write_has_effect(operand & ADDRESS):
        return RESULT
    return cell_to_write(operand & ADDRESS)


@routine
def finish_write(m: Machine, operand: int) -> None:
    if destination_cell(operand) == RESULT:
        if operand & INDIRECT:
            add_step(m, WRITE_INDIRECT, RESULT, cell_to_read(operand & ADDRESS))
        else:
            add_step(m, WRITE, RESULT, operand & ADDRESS)
