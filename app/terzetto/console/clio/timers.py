"""Sixteen down-counters that one unit visits in turn, once a scan.

Nothing is done per scan: counts are worked out when they are needed, and only an underflow that
the CPU is waiting for becomes an event.
"""

from terzetto.console.clio.interrupts import TIMER_1, is_awaited, raise_interrupt
from terzetto.console.clio.state import TIMER_COUNT, Timer
from terzetto.console.clock import NEVER, TICK, now
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import TIMER_EVENT, Machine

COUNTING, RELOADING, CASCADED = 1, 2, 4
TICKS_A_TIMER = 4
_FAR_AHEAD = 1 << 30  # scans; an event this far off only makes us look again


@inline
def _scan_length(m: Machine) -> int:
    return (TIMER_COUNT * TICKS_A_TIMER + m.clio.slack) * TICK


@inline
def _interrupt_of(number: int) -> int:
    return TIMER_1 - (number >> 1)


@inline
def _count_down(timer: Timer, steps: int) -> int:
    """Count a timer down, and return how many times it underflowed."""
    if not timer.control & COUNTING:
        return 0
    if steps <= timer.count:
        timer.count -= steps
        return 0
    if not timer.control & RELOADING:
        timer.count = 0xFFFF
        timer.control &= ~COUNTING
        return 1
    beyond, period = steps - timer.count - 1, timer.reload + 1
    timer.count = timer.reload - beyond % period
    return 1 + beyond // period


@inline
def _scans_to_underflow(m: Machine, number: int) -> int:
    """The scans until a timer underflows, through any cascade; 0 if it never will."""
    underflows = 1
    while number >= 0:
        timer = m.clio.timers[number]
        if not timer.control & COUNTING or (underflows > 1 and not timer.control & RELOADING):
            break
        underflows = min(timer.count + 1 + (underflows - 1) * (timer.reload + 1), _FAR_AHEAD)
        if not timer.control & CASCADED:
            return underflows
        number -= 1
    return 0


@inline
def catch_up_timers(m: Machine) -> None:
    """Bring the counts up to the present. Within one scan, there is nothing to do."""
    if now(m) - m.clio.last_timer_scan >= _scan_length(m):
        update_timers(m)


@unit
def update_timers(m: Machine) -> None:
    """Bring the counts up to the present, and plan the next interrupt."""
    scans = (now(m) - m.clio.last_timer_scan) // _scan_length(m)
    if scans > 0:
        m.clio.last_timer_scan += scans * _scan_length(m)
        underflows = 0
        for number in range(TIMER_COUNT):
            timer = m.clio.timers[number]
            underflows = _count_down(timer, underflows if timer.control & CASCADED else scans)
            if underflows and number & 1:
                raise_interrupt(m, _interrupt_of(number))

    deadline = NEVER
    for number in range(1, TIMER_COUNT, 2):
        if is_awaited(m, _interrupt_of(number)):
            scans = _scans_to_underflow(m, number)
            if scans:
                deadline = min(deadline, m.clio.last_timer_scan + scans * _scan_length(m))
    m.clock.deadlines[TIMER_EVENT] = deadline


@inline
def control_word(m: Machine, first: int) -> int:
    """The control bits of eight timers, a hexadecimal digit each."""
    word = 0
    for n in range(8):
        word |= m.clio.timers[first + n].control << (4 * n)
    return word


@inline
def set_control_word(m: Machine, first: int, word: int) -> None:
    for n in range(8):
        m.clio.timers[first + n].control = word >> (4 * n) & 15
