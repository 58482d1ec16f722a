"""The DSP's data space: the cell that each address maps to, and the I/O registers."""

from terzetto.console.bits import next_random, signed
from terzetto.console.clio.interrupts import AUDIO_CLOCK, raise_interrupt
from terzetto.console.compiler.marks import inline, routine
from terzetto.console.dsp.fifos import put_output, take_input
from terzetto.console.dsp.state import (
    AUDIO_CONTROL,
    AUDIO_STATUS,
    DSP_ACKNOWLEDGED,
    DSP_WROTE,
    EXTERNAL_OUT,
    FRACTION_BITS,
    INPUT_COUNT,
    INPUTS,
    INTERRUPT,
    MIRROR,
    NOISE,
    NOWHERE,
    OUTPUT_COUNT,
    OUTPUTS,
    PROGRAM_COUNTER,
    SEMAPHORE_ACKNOWLEDGE,
    SEMAPHORE_DATA,
    SEMAPHORE_SEND,
    SEMAPHORE_STATUS,
    TICK_RELOAD,
    TICKS,
    VARIABLES,
    ZERO,
    Dsp,
)
from terzetto.console.machine import Machine


@inline
def as_cell(word: int) -> int:
    return signed(word, 16) << FRACTION_BITS


@inline
def as_word(cell: int) -> int:
    return cell >> FRACTION_BITS & 0xFFFF


@inline
def next_noise(dsp: Dsp) -> int:
    dsp.noise = next_random(dsp.noise)
    return dsp.noise >> 16


@inline
def _unmirrored(address: int) -> int:
    return address - MIRROR + VARIABLES if MIRROR <= address < EXTERNAL_OUT else address


@inline
def cell_to_read(address: int) -> int:
    if address == AUDIO_STATUS:
        return AUDIO_CONTROL
    return ZERO if address >= EXTERNAL_OUT else _unmirrored(address)


@inline
def cell_to_write(address: int) -> int:
    return NOWHERE if address < VARIABLES else _unmirrored(address)


@inline
def is_input(address: int) -> bool:
    return INPUTS <= address < INPUTS + INPUT_COUNT


@inline
def read_has_effect(address: int) -> bool:
    return is_input(address) or address == NOISE or PROGRAM_COUNTER <= address <= TICKS


@inline
def write_has_effect(address: int) -> bool:
    return SEMAPHORE_ACKNOWLEDGE <= address < OUTPUTS + OUTPUT_COUNT and address != TICK_RELOAD


@inline
def read_data(m: Machine, address: int, program_counter: int, ticks: int) -> int:
    if not read_has_effect(address):
        return m.dsp.data[cell_to_read(address)]
    if is_input(address):
        return take_input(m, address - INPUTS)
    if address == TICKS:
        return as_cell(as_word(m.dsp.data[TICK_RELOAD]) - ticks)
    return as_cell(next_noise(m.dsp) if address == NOISE else program_counter)


@routine
def _apply_write_effect(m: Machine, address: int, value: int) -> None:
    dsp = m.dsp
    if address >= OUTPUTS:
        put_output(m, address - OUTPUTS, value)
    elif address == INTERRUPT:
        raise_interrupt(m, AUDIO_CLOCK)
        dsp.interrupt_period = dsp.next_frame - dsp.last_interrupt
        dsp.last_interrupt = dsp.next_frame
    elif address == SEMAPHORE_SEND:
        dsp.data[SEMAPHORE_DATA] = value
        dsp.data[SEMAPHORE_STATUS] = as_cell(DSP_WROTE)
    else:
        dsp.data[SEMAPHORE_STATUS] |= as_cell(DSP_ACKNOWLEDGED)


@inline
def write_data(m: Machine, address: int, value: int) -> None:
    m.dsp.data[cell_to_write(address)] = value
    if write_has_effect(address):
        _apply_write_effect(m, address, value)
