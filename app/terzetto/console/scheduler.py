"""Runs whoever owns the bus up to the next deadline, then serves what has fallen due."""

from terzetto.console.arm.modes import take_fast_interrupt
from terzetto.console.arm.run import run_cpu
from terzetto.console.cel.engine import FREE_DRAWING_TIME, run_cels
from terzetto.console.cel.state import DRAWING
from terzetto.console.clio.beam import begin_field, reach_interrupt_line
from terzetto.console.clio.interrupts import interrupt_is_asserted
from terzetto.console.clio.timers import update_timers
from terzetto.console.clock import NEVER, end_slice, forget_idle_loop
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.debug.stepping import run_cpu_checked
from terzetto.console.debug.trace import run_cels_traced
from terzetto.console.draw_log.pages import begin_log
from terzetto.console.dsp.frames import catch_up_dsp
from terzetto.console.machine import (
    AUDIO_EVENT,
    DRIVE_EVENT,
    EVENT_COUNT,
    FIELD_DONE,
    IN_CELS,
    IN_CPU,
    IN_HOST,
    IN_SCHEDULER,
    IN_VIDEO,
    LINE_EVENT,
    PLAYER_BUS_EVENT,
    RUNNING,
    SCAN_EVENT,
    SECTOR_WANTED,
    TIMER_EVENT,
    Machine,
)
from terzetto.console.madam.player_bus import finish_player_bus
from terzetto.console.video.scanout import begin_scan, scan_lines


@inline
def _next_event(m: Machine) -> int:
    first = 0
    for event in range(1, EVENT_COUNT):
        if m.clock.deadlines[event] < m.clock.deadlines[first]:
            first = event
    return first


@inline
def _serve(m: Machine, event: int) -> None:
    if event == SCAN_EVENT:
        m.output.activity = IN_VIDEO
        scan_lines(m)
        return
    if event == AUDIO_EVENT:
        # No idle loop reads the DSP, and `put_output` forgets the loop if the DSP writes to RAM.
        catch_up_dsp(m)
        return
    forget_idle_loop(m)
    if event == LINE_EVENT:
        reach_interrupt_line(m)
    elif event == TIMER_EVENT:
        update_timers(m)
    elif event == PLAYER_BUS_EVENT:
        finish_player_bus(m)
    elif event == DRIVE_EVENT:
        m.clock.deadlines[event] = NEVER
        m.clock.stop = SECTOR_WANTED
    else:
        catch_up_dsp(m)
        m.clock.stop, m.clock.is_mid_field = FIELD_DONE, False


@inline
def _spend_budget(m: Machine) -> None:
    if m.debug.stops.is_on or m.debug.trace.is_on:
        run_cpu_checked(m)
    else:
        run_cpu(m)
    if m.cpu.budget <= 0:  # otherwise the debugger has stopped the CPU
        end_slice(m)


@inline
def _run_cpu_until(m: Machine, deadline: int) -> None:
    tick = m.options.cpu_tick
    m.cpu.budget = (deadline - m.clock.slice_end + tick - 1) // tick
    m.clock.slice_end += m.cpu.budget * tick
    if interrupt_is_asserted(m):
        forget_idle_loop(m)
        take_fast_interrupt(m)
    _spend_budget(m)


@inline
def _start_field(m: Machine) -> None:
    m.clock.is_mid_field = True
    begin_field(m)
    begin_scan(m)
    m.cel.free_time = FREE_DRAWING_TIME
    if m.draw_log.is_wanted:
        begin_log(m)


@unit
def run_machine(m: Machine) -> int:
    """Run to the end of the field, or until the host is needed. Returns which it was.

    It returns RUNNING if only the debugger needs the host.
    """
    if not m.clock.is_mid_field:
        _start_field(m)
    m.clock.stop = RUNNING
    forget_idle_loop(m)
    if m.cpu.budget > 0:
        _spend_budget(m)
    while m.clock.stop == RUNNING and not m.debug.stops.reason:
        m.output.activity = IN_SCHEDULER
        event = _next_event(m)
        deadline = m.clock.deadlines[event]
        if deadline <= m.clock.slice_end:
            _serve(m, event)
        elif m.cel.status == DRAWING:
            m.output.activity = IN_CELS
            if m.debug.trace.is_on:
                run_cels_traced(m, deadline)
            else:
                run_cels(m, deadline)
        else:
            m.output.activity = IN_CPU
            _run_cpu_until(m, deadline)
    m.output.activity = IN_HOST
    return m.clock.stop
