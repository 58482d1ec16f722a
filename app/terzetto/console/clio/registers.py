"""CLIO's register map, at 0x03400000."""

from enum import IntEnum

from terzetto.console.bits import next_random
from terzetto.console.clio.beam import horizontal_count, set_interrupt_line, vertical_count
from terzetto.console.clio.interrupts import SECOND_WORD_SUMMARY, first_pending_word
from terzetto.console.clio.state import PLAIN_REGISTERS
from terzetto.console.clio.timers import (
    catch_up_timers,
    control_word,
    set_control_word,
    update_timers,
)
from terzetto.console.clock import call_host, changes_at, end_slice
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.drive.expansion_bus import read_bus, serve_bus, write_bus
from terzetto.console.dsp.fifos import empty_fifos, switch_dma
from terzetto.console.dsp.frames import catch_up_dsp
from terzetto.console.dsp.windows import read_dsp, write_dsp
from terzetto.console.machine import SOFT_RESET, Machine

GREEN_CLIO = 0x0202_0000
REQUEST_SOFT_RESET = 0x10
CPU_HAS_THE_BUS = 0x80
SLACK_BITS = 0x3FF

TIMERS, TIMER_CONTROLS = 0x100, 0x200
EXPANSION_PORTS, EXPANSION_PORTS_END = 0x500, 0x600
DSP_WINDOWS, DSP_WINDOWS_END = 0x17D0, 0x4000

CLEAR = 4  # a set/clear pair: ones written here are cleared, and 4 bytes lower are set


class Register(IntEnum):
    REVISION = 0x000
    VINT0 = 0x008
    VINT1 = 0x00C
    RESET_REASON = 0x028
    HCNT = 0x030
    VCNT = 0x034
    RANDOM = 0x03C
    PENDING_0 = 0x040
    ENABLED_0 = 0x048
    INTERRUPT_MODE = 0x050
    BAD_BITS = 0x058
    PENDING_1 = 0x060
    ENABLED_1 = 0x068
    ADBIO = 0x084
    LOW_TIMERS = 0x200
    HIGH_TIMERS = 0x208
    SLACK = 0x220
    FIFO_INIT = 0x300
    DMA_ENABLED = 0x304
    BUS_CONTROL = 0x400


@inline
def _register_at(offset: int) -> int:
    """The first address of a set/clear pair stands for both."""
    if 0x40 <= offset < 0x70 or TIMER_CONTROLS <= offset < 0x210 or offset == 0x404:
        return offset & ~CLEAR
    return offset - CLEAR if offset == 0x308 else offset


@inline
def _is_timed(offset: int) -> bool:
    """Whether the timers must be up to date before this register is touched."""
    return 0x40 <= offset < 0x50 or TIMERS <= offset <= 0x220


@unit
def read_clio(m: Machine, offset: int) -> int:
    clio = m.clio
    if DSP_WINDOWS <= offset < DSP_WINDOWS_END:
        return read_dsp(m, offset)
    if EXPANSION_PORTS <= offset < EXPANSION_PORTS_END:
        return read_bus(m, offset)
    if _is_timed(offset):
        changes_at(m, 0)
        catch_up_timers(m)
    if TIMERS <= offset < TIMERS + 0x80:
        timer = clio.timers[offset >> 3 & 15]
        return timer.reload if offset & 4 else timer.count

    register = _register_at(offset)
    match register:
        case Register.REVISION:
            return GREEN_CLIO
        case Register.VINT0 | Register.VINT1:
            return clio.interrupt_lines[offset >> 2 & 1]
        case Register.RESET_REASON:
            return clio.reset_reason
        case Register.HCNT:
            return horizontal_count(m)
        case Register.VCNT:
            return vertical_count(m)
        case Register.RANDOM:
            changes_at(m, 0)
            clio.random = next_random(clio.random)
            return clio.random
        case Register.PENDING_0:
            catch_up_dsp(m)
            return first_pending_word(m)
        case Register.ENABLED_0:
            return clio.enabled[0] | SECOND_WORD_SUMMARY
        case Register.PENDING_1:
            return clio.pending[1]
        case Register.ENABLED_1:
            return clio.enabled[1]
        case Register.BAD_BITS:
            return 0
        case Register.ADBIO:
            return clio.pins
        case Register.LOW_TIMERS | Register.HIGH_TIMERS:
            return control_word(m, offset & 8)
        case Register.SLACK:
            return clio.slack
        case Register.DMA_ENABLED:
            return clio.dma_enabled
        case Register.BUS_CONTROL:
            return clio.plain[register >> 2] | CPU_HAS_THE_BUS  # DMA takes no time
    return clio.plain[register >> 2] if register < 4 * PLAIN_REGISTERS else 0


@inline
def _set_or_clear(old: int, value: int, clears: bool) -> int:
    return old & ~value if clears else old | value


@inline
def _write_register(m: Machine, offset: int, value: int) -> None:
    clio = m.clio
    register = _register_at(offset)
    clears, word = register != offset, offset >> 5 & 1
    match register:
        case Register.VINT0 | Register.VINT1:
            set_interrupt_line(m, offset >> 2 & 1, value)
        case Register.RESET_REASON:
            if value & REQUEST_SOFT_RESET:
                call_host(m, SOFT_RESET)
            else:
                clio.reset_reason = value
        case Register.PENDING_0 | Register.PENDING_1:
            clio.pending[word] = _set_or_clear(clio.pending[word], value, clears)
            serve_bus(m)  # its interrupt is a level
        case Register.ENABLED_0 | Register.ENABLED_1:
            clio.enabled[word] = _set_or_clear(clio.enabled[word], value, clears)
            catch_up_dsp(m)
        case Register.ADBIO:
            clio.pins = value
        case Register.LOW_TIMERS | Register.HIGH_TIMERS:
            first = offset & 8
            set_control_word(m, first, _set_or_clear(control_word(m, first), value, clears))
        case Register.SLACK:
            clio.slack = value & SLACK_BITS
        case Register.FIFO_INIT:
            catch_up_dsp(m)
            empty_fifos(m, value)
        case Register.DMA_ENABLED:
            catch_up_dsp(m)
            switch_dma(m, _set_or_clear(clio.dma_enabled, value, clears))
            catch_up_dsp(m)
            serve_bus(m)
        case Register.INTERRUPT_MODE | Register.BUS_CONTROL:
            clio.plain[register >> 2] = _set_or_clear(clio.plain[register >> 2], value, clears)
        case _:
            if offset < 4 * PLAIN_REGISTERS:
                clio.plain[offset >> 2] = value


@unit
def write_clio(m: Machine, offset: int, value: int) -> None:
    end_slice(m)
    if _is_timed(offset):
        catch_up_timers(m)
    if DSP_WINDOWS <= offset < DSP_WINDOWS_END:
        write_dsp(m, offset, value)
    elif EXPANSION_PORTS <= offset < EXPANSION_PORTS_END:
        write_bus(m, offset, value)
    elif TIMERS <= offset < TIMERS + 0x80:
        timer = m.clio.timers[offset >> 3 & 15]
        if offset & 4:
            timer.reload = value
        else:
            timer.count = value
    else:
        _write_register(m, offset, value)
    if _is_timed(offset):
        update_timers(m)
