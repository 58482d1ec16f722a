"""Translates a straight run of DSP code into steps, the first time that it is reached."""

from terzetto.console.compiler.marks import inline, routine, unit
from terzetto.console.dsp.operands import (
    INDIRECT,
    IS_IMMEDIATE,
    WRITE_BACK,
    add_step,
    decode_operand_word,
    destination_cell,
    finish_write,
    read_operand,
    register_operand,
)
from terzetto.console.dsp.state import (
    ACCUMULATOR,
    ADDRESS,
    FIRST_FACTOR,
    MOST_RUNS,
    MOST_STEPS,
    NOWHERE,
    PRODUCT,
    SECOND_FACTOR,
    SHIFT,
    SPARE,
    X,
    Y,
)
from terzetto.console.dsp.steps import (
    ADD,
    ADD_CARRY,
    ADDRESS_FIELD,
    BASE_FIELD,
    BRANCH,
    CARRY,
    COPY,
    EXACT,
    GATE_ON_CARRY,
    JUMP,
    JUMP_TO_ACCUMULATOR,
    LOGICAL_TRANSFER,
    MAP_FIELD,
    MASK_FIELD,
    MULTIPLIES,
    NEGATIVE,
    OF_PRODUCT,
    OVERFLOW,
    RETURN_FIELD,
    SHIFT_BY_OPERAND,
    SHIFTS,
    SLEEP,
    SUBTRACT,
    SUBTRACT_CARRY,
    TRANSFER,
    ZERO,
    field_of,
    with_field,
)
from terzetto.console.machine import Machine

# Control words, by the bits above their argument.
IS_CONTROL = 0x8000
BAC, RBASE, RMAP, RTS, OP_MASK, SLEEP_WORDS = 0x8080, 0x8100, 0x8180, 0x8200, 0x8280, 0x8380
FIRST_JUMP, JSR, FIRST_BRANCH = 0x8400, 0x8800, 0xA000
MOVE_TO_REGISTER, MOVE_TO_ADDRESS = 0x9000, 0x9800

# An arithmetic word's ALU inputs. Operands are assigned in the order of their latches' cells.
FROM_ACCUMULATOR, FROM_X, FROM_Y, FROM_PRODUCT = range(4)
SECOND_FACTOR_IS_OPERAND = 1 << 12
INPUTS = 5

LONGEST_RUN = 32  # instructions
_ROOM_FOR_A_RUN = 20 * LONGEST_RUN
SPARE_STEP = 0  # a SLEEP that is in no run, so that a target of 0 can mean "not yet known"
FIRST_STEP = 1  # where address 0 always is
ENDED = -1


def _branch_conditions(flags: int) -> list[bool]:
    """Whether each branch, from 0xA000 to 0xFC00, is taken."""
    n, z, x, v, c = ((flags & flag) != 0 for flag in (NEGATIVE, ZERO, EXACT, OVERFLOW, CARRY))
    return [
        *(z and x, v, n, n and v, not (z and x), z, c, c and z),
        *(False, not v, not n, not (n or v), False, not z, not c, not (c or z)),
        *(n != v, n != v or z, n == v, n == v and not z, c and not z, not c or z, x, not x),
    ]


_TAKEN_WHEN = (0,) * 8 + tuple(
    sum(taken << flags for flags, taken in enumerate(condition))
    for condition in zip(*map(_branch_conditions, range(32)), strict=True)
)


@routine
def _decode_operands(m: Machine, place: int, count: int) -> int:
    """Read operand words until `count` values are in hand. Returns the place after them."""
    m.translation.operand_count = 0
    while m.translation.operand_count < count:
        decode_operand_word(m, place, place & ADDRESS_FIELD)
        place = with_field(place, ADDRESS_FIELD, place + 1)
        m.translation.ticks += 1
    return place


@inline
def _inputs_wanted(word: int) -> int:
    """A bit for each of first factor, second factor, X, Y and shift, the first one highest."""
    selected = 1 << (word >> 10 & 3) | 1 << (word >> 8 & 3)
    wanted = 1 if (word & 15) == SHIFT_BY_OPERAND else 0
    if selected >> FROM_PRODUCT:
        wanted |= 0b11000 if word & SECOND_FACTOR_IS_OPERAND else 0b10000
    return wanted | (selected >> FROM_X & 1) << 2 | (selected >> FROM_Y & 1) << 1


@routine
def _assign_operands(m: Machine, place: int, wanted: int, count: int) -> int:
    """Give each wanted input its operand. Returns the operand that takes the result."""
    out = m.translation
    assigned = 0
    for n in range(INPUTS):
        cell = latch = FIRST_FACTOR + n
        if wanted >> (INPUTS - 1 - n) & 1 and assigned < count:
            cell = read_operand(m, place, out.operands[assigned], latch)
            assigned += 1
            if cell != latch and (m.dsp.masks_operands or latch == SHIFT):
                add_step(m, COPY, cell, latch)
        out.cells[n] = cell
    for n in range(assigned, count):
        read_operand(m, place, out.operands[n], SPARE)

    destination = out.operands[count - 1] if assigned < count else IS_IMMEDIATE
    for n in range(count):
        if out.operands[n] & WRITE_BACK:
            destination = out.operands[n]
    return destination


@inline
def _input_cell(m: Machine, source: int) -> int:
    cells = m.translation.cells
    return (ACCUMULATOR, cells[X - FIRST_FACTOR], cells[Y - FIRST_FACTOR], PRODUCT)[source & 3]


@routine
def _arithmetic(m: Machine, place: int, word: int) -> int:
    all_wanted = _inputs_wanted(word)
    wanted = all_wanted & ~field_of(place, MASK_FIELD)
    count = word >> 13 & 3
    if count == 0 and wanted > 1:
        count = 4
    count += wanted & 1  # a shift operand is not counted
    place = _decode_operands(m, place, count)
    destination = _assign_operands(m, place, wanted, count)

    operation, shift, cells = word >> 4 & 15, word & 15, m.translation.cells
    kind = operation + SHIFTS if shift else TRANSFER if operation == LOGICAL_TRANSFER else operation
    by_operand = word & SECOND_FACTOR_IS_OPERAND
    uses_carry = operation == ADD_CARRY or operation == SUBTRACT_CARRY
    if uses_carry and (word >> 10 & 3) == FROM_PRODUCT and not by_operand:
        add_step(m, GATE_ON_CARRY, cells[0], PRODUCT)
    elif all_wanted >> (INPUTS - 1):
        kind += MULTIPLIES
    step = add_step(m, kind, _input_cell(m, word >> 10), destination_cell(destination))
    step.b, step.shift = _input_cell(m, word >> 8), shift
    step.first_factor = cells[0]
    step.second_factor = cells[SECOND_FACTOR - FIRST_FACTOR] if by_operand else ACCUMULATOR
    has_usual_inputs = step.a == PRODUCT and (step.b == ACCUMULATOR or (kind & 15) == TRANSFER)
    if has_usual_inputs and kind & MULTIPLIES and kind & 15 in (TRANSFER, ADD, SUBTRACT):
        step.kind += OF_PRODUCT
    finish_write(m, destination)
    return place


@routine
def _move(m: Machine, place: int, word: int) -> int:
    place = _decode_operands(m, place, 1)
    count = m.translation.operand_count
    source = read_operand(m, place, m.translation.operands[1 if count == 2 else 0], SPARE)
    to_register = word < MOVE_TO_ADDRESS
    destination = register_operand(place, word) if to_register else word & (INDIRECT | ADDRESS)
    add_step(m, COPY, source, destination_cell(destination))
    finish_write(m, destination)
    return place


@routine
def _leave(m: Machine, kind: int, place: int, address: int) -> int:
    add_step(m, kind, 0, NOWHERE).place = with_field(place, ADDRESS_FIELD, address)
    return ENDED


@routine
def _control(m: Machine, place: int, word: int) -> int:
    if word >= FIRST_BRANCH:
        step = add_step(m, BRANCH, 0, NOWHERE)
        step.taken_when = _TAKEN_WHEN[word >> 10 & 31]
        step.place = with_field(place, ADDRESS_FIELD, word)
        return place
    if word >= MOVE_TO_REGISTER:
        return _move(m, place, word)
    if (word & ~ADDRESS) == JSR:
        return _leave(m, JUMP, with_field(place, RETURN_FIELD, place), word)
    if word >= FIRST_JUMP:
        return _leave(m, JUMP, place, word)
    special = word & ~0x7F
    if special == SLEEP_WORDS:
        return _leave(m, SLEEP, place, 0)
    if special == RTS:
        return _leave(m, JUMP, place & ~RETURN_FIELD, field_of(place, RETURN_FIELD))
    if special == BAC:
        return _leave(m, JUMP_TO_ACCUMULATOR, place, 0)
    if special == RBASE:
        return with_field(place, BASE_FIELD, word)
    if special == RMAP:
        return with_field(place, MAP_FIELD, word)
    return with_field(place, MASK_FIELD, word) if special == OP_MASK else place


@routine
def _translate_run(m: Machine, place: int) -> int:
    out = m.translation
    start = out.step_count
    out.run_places[out.run_count], out.run_starts[out.run_count] = place, start
    out.run_count += 1
    out.ticks = 0
    for _ in range(LONGEST_RUN):
        word = m.dsp.code[place & ADDRESS_FIELD]
        place = with_field(place, ADDRESS_FIELD, place + 1)
        out.ticks += 1
        place = _control(m, place, word) if word & IS_CONTROL else _arithmetic(m, place, word)
        if place == ENDED:
            return start
    _leave(m, JUMP, place, place)
    return start


@unit
def translate_afresh(m: Machine) -> None:
    m.translation.step_count, m.translation.run_count = FIRST_STEP, 0
    m.translation.steps[SPARE_STEP].kind = SLEEP
    _translate_run(m, 0)


@unit
def follow_jump(m: Machine, jump: int, place: int) -> int:
    """The first step of the run at `place`. Step `jump` will lead straight there next time."""
    out = m.translation
    start = 0
    for run in range(out.run_count):
        if out.run_places[run] == place:
            start = out.run_starts[run]
    if not start:
        if out.run_count >= MOST_RUNS or out.step_count > MOST_STEPS - _ROOM_FOR_A_RUN:
            translate_afresh(m)
            return _translate_run(m, place)
        start = _translate_run(m, place)
    out.steps[jump].target = start
    return start
