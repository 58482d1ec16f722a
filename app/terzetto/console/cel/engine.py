"""Works through the cel list while the CPU waits for the bus, pausing when an interrupt is due."""

from terzetto.console.cel.ccb import depth_of, is_like_frame_buffer, load_ccb
from terzetto.console.cel.flags import CLOCKWISE, COUNTER_CLOCKWISE, LAST, PACKED
from terzetto.console.cel.paint import prepare_canvas
from terzetto.console.cel.projector import extent, lower_edge, project_row, quad_between, upper_edge
from terzetto.console.cel.recipe import prepare_recipe
from terzetto.console.cel.source import row_stride, skipped_texels, unpack_row, unpacked_width
from terzetto.console.cel.stamps import project_small_texels, stamp_area
from terzetto.console.cel.state import IDLE, LONGEST_ROW, PAUSED
from terzetto.console.cel.timing import CEL_TIME, row_time
from terzetto.console.cel.upright import is_upright, project_upright_row
from terzetto.console.clio.interrupts import interrupt_is_asserted
from terzetto.console.clock import SECOND
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine
from terzetto.core.memory_sizes import RAM_SIZE

# With instant cels, drawing past this much in a field takes time again, so that every field ends.
FREE_DRAWING_TIME = SECOND


@inline
def _visible_lines(m: Machine, texels: int) -> int:
    """How many lines of the clip window a row of this length can touch."""
    canvas = m.workspace.canvas
    outline = quad_between(upper_edge(m.cel), lower_edge(m.cel), 0, texels)
    (left, right), (top, bottom) = extent(outline, 0), extent(outline, 1)
    if max(left, 0) >= min(right, canvas.right) or not m.cel.flags & (
        CLOCKWISE | COUNTER_CLOCKWISE
    ):
        return 0
    return max(min(bottom, canvas.bottom) - max(top, 0), 0)


@inline
def _project(m: Machine, texels: int) -> None:
    if m.options.fast_paths and is_upright(m.cel):
        project_upright_row(m, texels)
        return
    area = stamp_area(m.cel, texels) if m.options.fast_paths else 0
    if area:
        project_small_texels(m, texels, area)
    else:
        project_row(m, texels)


@inline
def _draw_row(m: Machine) -> int:
    """Returns the time taken. A row that cannot be seen is not unpacked, but takes its time too."""
    cel, stride = m.cel, row_stride(m)
    width = max(unpacked_width(cel) - skipped_texels(cel), 0)
    is_packed = (cel.flags & PACKED) != 0
    m.workspace.canvas.pixels_written = 0
    lines = _visible_lines(m, LONGEST_ROW if is_packed else width)
    if lines:
        cel.last_row_length = unpack_row(m)
        _project(m, cel.last_row_length)
    if is_packed:
        time = row_time(m, cel.last_row_length, stride, lines)
    else:
        time = row_time(m, width, (unpacked_width(cel) * depth_of(cel) + 31) >> 5, lines)

    if cel.rows_left & 1 or not is_like_frame_buffer(cel):
        cel.source += 4 * stride
    cel.rows_left -= 1
    cel.x += cel.vdx
    cel.y += cel.vdy
    cel.hdx += cel.hddx
    cel.hdy += cel.hddy
    return time


@inline
def _spend(m: Machine, time: int) -> None:
    if m.options.instant_cels and m.cel.free_time > 0:
        m.cel.free_time -= time
    else:
        m.clock.slice_end += time


@unit
def run_cels(m: Machine, deadline: int) -> None:
    """Always takes at least one step, so that a list ends even if an interrupt is never served."""
    cel = m.cel
    prepare_canvas(m)
    if cel.rows_left > 0:
        prepare_recipe(m)
    while True:
        if cel.rows_left > 0:
            _spend(m, _draw_row(m))
        elif cel.flags & LAST or not 0 < cel.next_ccb < RAM_SIZE:
            cel.status, cel.pause_requested = IDLE, False
            return
        else:
            load_ccb(m)
            _spend(m, CEL_TIME)
            if cel.rows_left > 0:
                prepare_recipe(m)

        takes_time = not m.options.instant_cels or cel.free_time <= 0
        if (takes_time and interrupt_is_asserted(m)) or (cel.pause_requested and not cel.rows_left):
            cel.status, cel.pause_requested = PAUSED, False
            return
        if m.clock.slice_end >= deadline:
            return
