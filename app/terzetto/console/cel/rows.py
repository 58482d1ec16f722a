"""What is done for every row, however it is drawn: whether it shows, and charging its time."""

from terzetto.console.cel.ccb import depth_of
from terzetto.console.cel.flags import CLOCKWISE, COUNTER_CLOCKWISE, PACKED
from terzetto.console.cel.projector import Quad, extent
from terzetto.console.cel.source import skipped_texels
from terzetto.console.cel.state import CelEngine
from terzetto.console.cel.timing import in_clock_units
from terzetto.console.clio.interrupts import interrupt_is_asserted
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine


@inline
def visible_lines(m: Machine, outline: Quad, texels: int) -> int:
    """How many lines of the clip window a row of this outline and length can touch."""
    canvas = m.workspace.canvas
    (left, right), (top, bottom) = extent(outline, 0), extent(outline, 1)
    is_drawn = texels != 0 and (m.cel.flags & (CLOCKWISE | COUNTER_CLOCKWISE)) != 0
    if max(left, 0) >= min(right, canvas.right) or not is_drawn:
        return 0
    return max(min(bottom, canvas.bottom) - max(top, 0), 0)


@inline
def likely_length(cel: CelEngine, stride: int) -> int:
    """Estimate a packed row's length without unpacking it: as the last row's, or all literals."""
    return cel.last_row_length if cel.last_row_length > 0 else 32 * stride // max(depth_of(cel), 1)


@inline
def hidden_length(cel: CelEngine, longest: int, stride: int) -> int:
    """The texels that an invisible row takes the time of."""
    return min(longest, likely_length(cel, stride)) if cel.flags & PACKED else longest


@inline
def spend(m: Machine, nanoseconds: int) -> None:
    time = in_clock_units(nanoseconds)
    if m.options.instant_cels and m.cel.free_time > 0:
        m.cel.free_time -= time
    else:
        m.clock.slice_end += time


@inline
def is_interrupted(m: Machine) -> bool:
    return (not m.options.instant_cels or m.cel.free_time <= 0) and interrupt_is_asserted(m)


@inline
def must_stop(m: Machine, deadline: int) -> bool:
    return m.clock.slice_end >= deadline or is_interrupted(m)


@inline
def source_words(m: Machine, longest: int, stride: int) -> int:
    """The words that are read for a row of at most `longest` texels."""
    words = ((longest + skipped_texels(m.cel)) * m.workspace.config.depth + 31) >> 5
    return min(words, stride) if m.cel.flags & PACKED else words
