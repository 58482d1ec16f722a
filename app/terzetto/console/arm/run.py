"""Runs the CPU for its budget of ticks, checking now and then for an idle loop."""

from terzetto.console.arm.common_forms import run_down_to
from terzetto.console.arm.decode import step
from terzetto.console.arm.idle import find_idle_loop, skip_passes
from terzetto.console.arm.state import LoopWatch
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine

# Ticks between checks for an idle loop. Each failure adds about what the check cost the host.
TICKS_A_CHECKED_INSTRUCTION = 48
SHORTEST_INTERVAL = 320
LONGEST_INTERVAL = 20_480

# The instructions that a check follows. It runs them slowly, so few checks look for a long loop.
SHORT_LOOP, LONG_LOOP = 24, 600
CHECKS_A_LONG_ONE = 64
RECENT_CHECKS = 16  # for this many, the CPU may be on its way back to the last loop found


@inline
def _longest_loop(watch: LoopWatch) -> int:
    if watch.failures % CHECKS_A_LONG_ONE == CHECKS_A_LONG_ONE - 1:
        return LONG_LOOP
    return max(watch.length, SHORT_LOOP) if watch.failures < RECENT_CHECKS else SHORT_LOOP


@inline
def _check_for_idle_loop(m: Machine) -> None:
    watch = m.watch
    longest = _longest_loop(watch)
    if find_idle_loop(m, longest):
        watch.failures = 0
    elif m.cpu.budget > 0 or watch.steady_until == 0:  # otherwise it only ran out of time
        watch.failures += 1
        interval = watch.failures * longest * TICKS_A_CHECKED_INSTRUCTION
        watch.ticks_to_check = min(interval, LONGEST_INTERVAL)


@unit
def run_cpu(m: Machine) -> None:
    cpu, watch = m.cpu, m.watch
    while cpu.budget > 0:
        ticks = cpu.budget
        if watch.period:
            skip_passes(m)
            ticks = min(cpu.budget, ticks if watch.period else SHORTEST_INTERVAL)
        elif m.options.skip_idle_loops:
            if watch.ticks_to_check <= 0 and not cpu.prefetched_count:
                _check_for_idle_loop(m)
                continue
            ticks = min(ticks, max(watch.ticks_to_check, 1))
            watch.ticks_to_check -= ticks
        floor = cpu.budget - ticks
        if m.options.fast_paths:
            run_down_to(m, floor)
        while cpu.budget > floor:
            step(m)
