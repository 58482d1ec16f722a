"""What the CPU sees of the DSP, in CLIO's address space."""

from terzetto.console.clock import changes_at
from terzetto.console.compiler.marks import inline, routine, unit
from terzetto.console.dsp.frames import catch_up_dsp
from terzetto.console.dsp.operands import immediate_value
from terzetto.console.dsp.ports import as_cell, as_word, next_noise
from terzetto.console.dsp.state import (
    ARM_ACKNOWLEDGED,
    ARM_WROTE,
    EXTERNAL_OUT,
    IMMEDIATES,
    INPUT_STATUS,
    SEMAPHORE_DATA,
    SEMAPHORE_STATUS,
    TICK_RELOAD,
    Dsp,
)
from terzetto.console.dsp.translate import OP_MASK
from terzetto.console.machine import Machine

SEMAPHORE, ACKNOWLEDGE, FULL_RESET, NOISE, RUN = 0x17D0, 0x17D4, 0x17E8, 0x17F0, 0x17FC

# Each memory has a window with two words at each address, then one with a single word.
CODE_PAIRS, CODE_WORDS, CODE_END = 0x1800, 0x2000, 0x3000
INPUT_PAIRS, INPUT_WORDS = 0x3000, 0x3400
OUTPUT_PAIRS, OUTPUT_WORDS = 0x3800, 0x3C00

DEFAULT_TICKS = 568


@unit
def read_dsp(m: Machine, offset: int) -> int:
    data = m.dsp.data
    changes_at(m, 0)
    catch_up_dsp(m)
    if offset >= OUTPUT_WORDS:
        return as_word(data[EXTERNAL_OUT + (offset >> 2 & 0xFF)])
    if offset >= OUTPUT_PAIRS:
        first = EXTERNAL_OUT + (offset >> 1 & 0xFE)
        return as_word(data[first]) << 16 | as_word(data[first + 1])
    if offset == SEMAPHORE:
        return as_word(data[SEMAPHORE_STATUS]) << 16 | as_word(data[SEMAPHORE_DATA])
    if offset == NOISE:
        return next_noise(m.dsp)
    return 1 if offset == RUN and m.dsp.running else 0


@routine
def _write_code(m: Machine, address: int, word: int) -> None:
    dsp = m.dsp
    if dsp.code[address] != word:
        dsp.code[address] = word
        dsp.data[IMMEDIATES + address] = immediate_value(word)
        dsp.masks_operands = dsp.masks_operands or OP_MASK < word <= OP_MASK + 0x7F
        m.translation.step_count = 0


@inline
def _write_input(dsp: Dsp, address: int, word: int) -> None:
    if address < INPUT_STATUS:
        dsp.data[address] = as_cell(word)


@unit
def write_dsp(m: Machine, offset: int, value: int) -> None:
    dsp, high, low = m.dsp, value >> 16 & 0xFFFF, value & 0xFFFF
    catch_up_dsp(m)
    if CODE_PAIRS <= offset < CODE_WORDS:
        _write_code(m, offset >> 1 & 0x1FE, high)
        _write_code(m, (offset >> 1 & 0x1FF) | 1, low)
    elif CODE_WORDS <= offset < CODE_END:
        _write_code(m, offset >> 2 & 0x1FF, low)
    elif INPUT_PAIRS <= offset < INPUT_WORDS:
        _write_input(dsp, offset >> 1 & 0xFE, high)
        _write_input(dsp, (offset >> 1 & 0xFF) | 1, low)
    elif INPUT_WORDS <= offset < OUTPUT_PAIRS:
        _write_input(dsp, offset >> 2 & 0xFF, low)
    elif offset == SEMAPHORE:
        dsp.data[SEMAPHORE_DATA], dsp.data[SEMAPHORE_STATUS] = as_cell(low), as_cell(ARM_WROTE)
    elif offset == ACKNOWLEDGE:
        dsp.data[SEMAPHORE_STATUS] |= as_cell(ARM_ACKNOWLEDGED)
    elif offset == FULL_RESET:  # the rest of a reset happens at the start of every frame anyway
        dsp.data[TICK_RELOAD] = as_cell(DEFAULT_TICKS)
    elif offset == RUN:
        dsp.running = (value & 1) != 0
