"""Runs the translated program for one frame."""

from terzetto.console.bits import signed
from terzetto.console.compiler.marks import inline
from terzetto.console.dsp.alu import FRACTION, WIDTH, flags_of, multiply, operate, shift
from terzetto.console.dsp.ports import as_word, read_data, write_data
from terzetto.console.dsp.state import (
    ACCUMULATOR,
    ADDRESS,
    PRODUCT,
    SHIFT,
    STEP_INDEX,
    Dsp,
    Step,
)
from terzetto.console.dsp.steps import (
    ADD,
    ADDRESS_FIELD,
    AND,
    BRANCH,
    CLIP,
    COPY,
    DECREMENT,
    GATE_ON_CARRY,
    JUMP,
    JUMP_TO_ACCUMULATOR,
    LOGICAL_TRANSFER,
    MULTIPLIES,
    OF_PRODUCT,
    READ,
    READ_INDIRECT,
    SHIFT_BY_OPERAND,
    SHIFTS,
    SLEEP,
    SUBTRACT,
    TRANSFER,
    WRITE,
    WRITE_INDIRECT,
)
from terzetto.console.dsp.translate import FIRST_STEP, SPARE_STEP, follow_jump
from terzetto.console.machine import Machine

MOST_TICKS = 1000  # a frame has 567; only half-loaded or hostile code runs on
NEW_PRODUCT = MULTIPLIES + OF_PRODUCT

Result = tuple[int, bool, int]  # the ALU's outcome and carry, and a copy of the accumulator


@inline
def _calculate(dsp: Dsp, step: Step, kind: int, before: Result) -> Result:
    _, carry, accumulator = before
    if kind & MULTIPLIES:
        dsp.data[PRODUCT] = multiply(dsp.data[step.first_factor], dsp.data[step.second_factor])
    a = dsp.data[PRODUCT] if kind & OF_PRODUCT else dsp.data[step.a]
    b = accumulator if kind & OF_PRODUCT else dsp.data[step.b]
    outcome, carry = operate(kind & 15, a, b, carry)
    if kind & SHIFTS and step.shift == CLIP:  # by far the commonest
        accumulator = shift(outcome, CLIP, kind & 15)
    elif kind & SHIFTS:
        code = as_word(dsp.data[SHIFT]) & 15 if step.shift == SHIFT_BY_OPERAND else step.shift
        accumulator = shift(outcome, code, kind & 15)
    else:
        accumulator = signed(outcome, WIDTH)
    dsp.data[ACCUMULATOR] = accumulator
    dsp.data[step.destination] = accumulator & ~FRACTION
    return outcome, carry, accumulator


@inline
def _read(m: Machine, step: Step, address: int, ticks: int) -> None:
    value = read_data(m, address, step.place & ADDRESS_FIELD, ticks + step.ticks)
    m.dsp.data[step.destination] = value


@inline
def _jump(m: Machine, step: Step, following: int, ticks: int) -> tuple[int, int]:
    """The next step, and the ticks that the frame has taken up to it."""
    ticks += step.ticks + 1
    if ticks > MOST_TICKS:
        return SPARE_STEP, ticks
    return step.target if step.target else follow_jump(m, following - 1, step.place), ticks


@inline
def run_frame(m: Machine) -> None:
    dsp = m.dsp
    dsp.data[ACCUMULATOR] = ticks = 0
    result = 0x11, False, 0  # no flag set
    index = FIRST_STEP
    while True:
        step = m.translation.steps[index & STEP_INDEX]
        index += 1
        kind = step.kind
        # The usual kinds are spelt out so that each is compiled for itself, with its own jump
        # to the next step. An `or` in a test would split the chain, and lose that.
        if kind == TRANSFER:
            result = _calculate(dsp, step, TRANSFER, result)
        elif kind == TRANSFER + SHIFTS:
            result = _calculate(dsp, step, TRANSFER + SHIFTS, result)
        elif kind == LOGICAL_TRANSFER + SHIFTS:
            result = _calculate(dsp, step, LOGICAL_TRANSFER + SHIFTS, result)
        elif kind == ADD:
            result = _calculate(dsp, step, ADD, result)
        elif kind == ADD + SHIFTS:
            result = _calculate(dsp, step, ADD + SHIFTS, result)
        elif kind == SUBTRACT:
            result = _calculate(dsp, step, SUBTRACT, result)
        elif kind == SUBTRACT + SHIFTS:
            result = _calculate(dsp, step, SUBTRACT + SHIFTS, result)
        elif kind == DECREMENT:
            result = _calculate(dsp, step, DECREMENT, result)
        elif kind == AND:
            result = _calculate(dsp, step, AND, result)
        elif kind == ADD + MULTIPLIES:
            result = _calculate(dsp, step, ADD + MULTIPLIES, result)
        elif kind == ADD + MULTIPLIES + SHIFTS:
            result = _calculate(dsp, step, ADD + MULTIPLIES + SHIFTS, result)
        elif kind == TRANSFER + NEW_PRODUCT:
            result = _calculate(dsp, step, TRANSFER + NEW_PRODUCT, result)
        elif kind == TRANSFER + NEW_PRODUCT + SHIFTS:
            result = _calculate(dsp, step, TRANSFER + NEW_PRODUCT + SHIFTS, result)
        elif kind == ADD + NEW_PRODUCT:
            result = _calculate(dsp, step, ADD + NEW_PRODUCT, result)
        elif kind == ADD + NEW_PRODUCT + SHIFTS:
            result = _calculate(dsp, step, ADD + NEW_PRODUCT + SHIFTS, result)
        elif kind == SUBTRACT + NEW_PRODUCT:
            result = _calculate(dsp, step, SUBTRACT + NEW_PRODUCT, result)
        elif kind == COPY:
            dsp.data[step.destination] = dsp.data[step.a]
        elif kind == READ:
            _read(m, step, step.a, ticks)
        elif kind == READ_INDIRECT:
            _read(m, step, as_word(dsp.data[step.a]) & ADDRESS, ticks)
        elif kind == WRITE:
            write_data(m, step.destination, dsp.data[step.a])
        elif kind == WRITE_INDIRECT:
            write_data(m, as_word(dsp.data[step.destination]) & ADDRESS, dsp.data[step.a])
        elif kind == GATE_ON_CARRY:
            dsp.data[PRODUCT] = dsp.data[step.a] if result[1] else 0
        elif kind == BRANCH:
            if step.taken_when >> flags_of(result[0], result[1]) & 1:
                index, ticks = _jump(m, step, index, ticks)
        elif kind == JUMP:
            index, ticks = _jump(m, step, index, ticks)
        elif kind == JUMP_TO_ACCUMULATOR:
            ticks += step.ticks + 1
            place = step.place | (as_word(dsp.data[ACCUMULATOR]) & ADDRESS)
            index = SPARE_STEP if ticks > MOST_TICKS else follow_jump(m, SPARE_STEP, place)
        elif kind == SLEEP:
            return
        else:
            result = _calculate(dsp, step, kind, result)
