"""Runs the CPU for its budget of ticks, checking now and then for an idle loop."""

from terzetto.console.arm.common_forms import run_down_to
from terzetto.console.arm.decode import step
from terzetto.console.arm.idle import find_idle_loop, is_back_in_idle_loop, skip_passes
from terzetto.console.arm.state import LoopWatch
from terzetto.console.clock import now
from terzetto.console.compiler.marks import inline, routine, unit
from terzetto.console.machine import Machine

# A failed check for an idle loop lengthens the wait for the next by about what it cost the host.
TICKS_A_CHECKED_INSTRUCTION = 48
LONGEST_INTERVAL = 20_480  # ticks between checks
TICKS_TO_NOTICE_A_CHANGE = 320  # run unchecked when a register that a loop polls is about to move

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
        watch.failures = watch.left_at = 0
    elif m.cpu.budget > 0 or watch.steady_until == 0:  # otherwise it only ran out of time
        # The first retry is at once, as a loop's first pass may undo what an interrupt left behind.
        interval = watch.failures * longest * TICKS_A_CHECKED_INSTRUCTION
        watch.failures += 1
        is_far_off = watch.left_at != 0 or interval > LONGEST_INTERVAL
        watch.ticks_to_check = LONGEST_INTERVAL if is_far_off else interval


@routine
def _run_for(m: Machine, ticks: int) -> None:
    floor = max(m.cpu.budget - ticks, 0)
    if m.options.fast_paths:
        run_down_to(m, floor)
    else:
        while m.cpu.budget > floor:
            step(m)


@inline
def _run_or_check(m: Machine) -> None:
    watch = m.watch
    if is_back_in_idle_loop(m):
        watch.left_at = watch.failures = watch.ticks_to_check = 0
    if watch.ticks_to_check <= 0 and not m.cpu.prefetched_count:
        _check_for_idle_loop(m)
    else:
        start = now(m)  # the budget cannot measure this, as a device may end the slice
        _run_for(m, max(watch.ticks_to_check, 1))
        watch.ticks_to_check -= (now(m) - start) // m.options.cpu_tick


@unit
def run_cpu(m: Machine) -> None:
    cpu, watch = m.cpu, m.watch
    while cpu.budget > 0:
        if watch.period:
            skip_passes(m)
            _run_for(m, cpu.budget if watch.period else TICKS_TO_NOTICE_A_CHANGE)
        elif m.options.skip_idle_loops:
            _run_or_check(m)
        else:
            _run_for(m, cpu.budget)
    if watch.period:  # if an interrupt comes now, the next check can wait for its return
        watch.left_at, watch.ticks_to_check = cpu.next_pc, LONGEST_INTERVAL
