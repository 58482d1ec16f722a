"""Where the television's beam is, worked out from the clock."""

from terzetto.console.clio.interrupts import VERTICAL_LINE, raise_interrupt
from terzetto.console.clock import NEVER, changes_at, now
from terzetto.console.compiler.marks import inline, routine
from terzetto.console.machine import FIELD_EVENT, LINE_EVENT, Machine

NTSC_LINE, PAL_LINE = 700_700, 705_600
NTSC_LINES, PAL_LINES = 262, 312  # odd fields have one more
FIRST_LINE = 4  # what the vertical counter starts from on a console
HORIZONTAL_COUNTS = 1592
LINE_NUMBER = 0x7FF
ODD_FIELD = 1 << 11


@inline
def _line_length(m: Machine) -> int:
    return PAL_LINE if m.clio.is_pal else NTSC_LINE


@inline
def last_line(m: Machine) -> int:
    lines = PAL_LINES if m.clio.is_pal else NTSC_LINES
    return FIRST_LINE + lines - (0 if m.clio.odd_field else 1)


@inline
def start_of_line(m: Machine, line: int) -> int:
    return m.clio.field_start + (line - FIRST_LINE) * _line_length(m)


@inline
def line_at(m: Machine, time: int) -> int:
    return min(FIRST_LINE + (time - m.clio.field_start) // _line_length(m), last_line(m))


@inline
def vertical_count(m: Machine) -> int:
    line = line_at(m, now(m))
    changes_at(m, start_of_line(m, line + 1))
    return line | (ODD_FIELD if m.clio.odd_field else 0)


@inline
def horizontal_count(m: Machine) -> int:
    changes_at(m, 0)
    return (now(m) - m.clio.field_start) % _line_length(m) * HORIZONTAL_COUNTS // _line_length(m)


@routine
def _await_line_after(m: Machine, passed: int) -> None:
    deadline = NEVER
    for which in range(2):
        line = m.clio.interrupt_lines[which]
        if passed < line <= last_line(m):
            deadline = min(deadline, start_of_line(m, line))
    m.clock.deadlines[LINE_EVENT] = deadline


@routine
def reach_interrupt_line(m: Machine) -> None:
    line = line_at(m, m.clock.deadlines[LINE_EVENT])
    for which in range(2):
        if m.clio.interrupt_lines[which] == line:
            raise_interrupt(m, VERTICAL_LINE + which)
    _await_line_after(m, line)


@inline
def set_interrupt_line(m: Machine, which: int, line: int) -> None:
    """Set VINT0 or VINT1. The current line does not fire again: kernels set it in the handler."""
    if m.clock.deadlines[LINE_EVENT] <= now(m):
        reach_interrupt_line(m)
    m.clio.interrupt_lines[which] = line & LINE_NUMBER
    _await_line_after(m, line_at(m, now(m)))


@inline
def begin_field(m: Machine) -> None:
    m.clio.field_start = m.clock.deadlines[FIELD_EVENT]
    m.clio.odd_field = not m.clio.odd_field
    m.clock.deadlines[FIELD_EVENT] = start_of_line(m, last_line(m) + 1)
    _await_line_after(m, FIRST_LINE - 1)
