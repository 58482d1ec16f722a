"""Runs the CPU for its budget of ticks, checking now and then for an idle loop."""

from terzetto.console.arm.common_forms import run_down_to
from terzetto.console.arm.decode import step
from terzetto.console.arm.idle import skip_idle_loop
from terzetto.console.compiler.marks import unit
from terzetto.console.machine import Machine

# Ticks between checks for an idle loop. The interval grows while the CPU stays busy.
SHORTEST_INTERVAL = 160
LONGEST_INTERVAL = 10_240


@unit
def run_cpu(m: Machine) -> None:
    cpu = m.cpu
    while cpu.budget > 0:
        if m.options.skip_idle_loops and m.watch.ticks_to_check <= 0:
            longer = min(2 * m.watch.interval + SHORTEST_INTERVAL, LONGEST_INTERVAL)
            m.watch.interval = m.watch.ticks_to_check = 0 if skip_idle_loop(m) else longer
        elif m.options.fast_paths and not cpu.prefetched_count:
            interval = min(cpu.budget, m.watch.ticks_to_check if m.watch.interval else cpu.budget)
            m.watch.ticks_to_check -= interval
            run_down_to(m, cpu.budget - interval)
        else:
            m.watch.ticks_to_check -= 1
            step(m)
