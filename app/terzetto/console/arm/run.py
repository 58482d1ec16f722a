"""Spends the CPU's budget, looking now and then whether it is only waiting."""

from terzetto.console.arm.common_forms import run_down_to
from terzetto.console.arm.decode import step
from terzetto.console.arm.idle import skip_idle_loop
from terzetto.console.compiler.marks import unit
from terzetto.console.machine import Machine

# Ticks between looks. They grow apart while the CPU stays busy.
SHORTEST_STRETCH = 160
LONGEST_STRETCH = 10_240


@unit
def run_cpu(m: Machine) -> None:
    cpu = m.cpu
    while cpu.budget > 0:
        if m.options.skip_idle_loops and m.watch.ticks_to_look <= 0:
            longer = min(2 * m.watch.stretch + SHORTEST_STRETCH, LONGEST_STRETCH)
            m.watch.stretch = m.watch.ticks_to_look = 0 if skip_idle_loop(m) else longer
        elif m.options.fast_paths and not cpu.prefetched_count:
            stretch = min(cpu.budget, m.watch.ticks_to_look if m.watch.stretch else cpu.budget)
            m.watch.ticks_to_look -= stretch
            run_down_to(m, cpu.budget - stretch)
        else:
            m.watch.ticks_to_look -= 1
            step(m)
