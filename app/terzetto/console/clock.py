"""Console time. Its unit, 1/441 of a 25 MHz tick, makes every period a whole number."""

from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine

TICK = 441
CPU_TICK = 460  # on average, as the CPU loses 4 % of its time to other users of the memory
MICROSECOND = 25 * TICK
MILLISECOND = 1000 * MICROSECOND
SECOND = 1000 * MILLISECOND
SAMPLE = SECOND // 44_100
NEVER = 1 << 62


@inline
def now(m: Machine) -> int:
    return m.clock.slice_end - m.cpu.budget * m.options.cpu_tick


@inline
def end_slice(m: Machine) -> None:
    """Return to the scheduler after this instruction, as a deadline or interrupt may have moved."""
    m.clock.slice_end = now(m)
    m.cpu.budget = 0


@inline
def schedule(m: Machine, event: int, time: int) -> None:
    m.clock.deadlines[event] = time
    end_slice(m)


@inline
def call_host(m: Machine, reason: int) -> None:
    """Return to Python before anything else runs."""
    m.clock.stop = reason
    end_slice(m)


@inline
def changes_at(m: Machine, time: int) -> None:
    """Tell the idle-loop watch that the register being read moves by itself at this time."""
    m.watch.steady_until = min(m.watch.steady_until, time)


@inline
def forget_idle_loop(m: Machine) -> None:
    """Call this when anything but the CPU may have changed what the CPU can see."""
    m.watch.period = 0
