"""Works through the cel list while the CPU waits for the bus, pausing when an interrupt is due."""

from terzetto.console.bits import bit
from terzetto.console.cel.axis_aligned import is_axis_aligned, project_axis_aligned_row
from terzetto.console.cel.batches import batch_capacity, draw_batches
from terzetto.console.cel.ccb import load_ccb
from terzetto.console.cel.coverage_masks import has_small_texels, project_small_texels
from terzetto.console.cel.decode_config import prepare_config
from terzetto.console.cel.flags import LAST, NO_REGION_FILL, PACKED
from terzetto.console.cel.large_texels import project_large_texels
from terzetto.console.cel.paint import order_matters, prepare_canvas
from terzetto.console.cel.projector import advance_rows, project_row, row_outline
from terzetto.console.cel.rows import (
    hidden_length,
    is_interrupted,
    likely_length,
    must_stop,
    source_words,
    spend,
    visible_lines,
)
from terzetto.console.cel.source import (
    advance_source,
    longest_row,
    opaque_columns,
    row_stride,
    unpack_columns,
)
from terzetto.console.cel.sprites import draw_sprite_row, is_sprite, sprite_row_shows
from terzetto.console.cel.state import IDLE, PAUSED
from terzetto.console.cel.super_clipping import (
    cel_has_left,
    clips_rows,
    texels_before_leaving,
    visible_columns,
)
from terzetto.console.cel.timing import (
    ccb_time,
    crossing_time,
    engine_time,
    memory_time,
    prepare_costs,
    row_time,
)
from terzetto.console.clock import SECOND
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.draw_log.cels import log_cel
from terzetto.console.machine import Machine
from terzetto.core.console_settings import RAM_SIZE

# With instant cels, drawing past this much in a field takes time again, so that every field ends.
FREE_DRAWING_TIME = SECOND
LONG_ROW = 48  # texels; in a longer row, finding the visible ones saves more than it costs


@inline
def _is_fast(m: Machine) -> bool:
    return m.options.fast_paths and not m.draw_log.stamps_cel  # only the general rule stamps


@inline
def _unpack_and_project(m: Machine, texels: int, is_long: bool) -> int:
    """Returns the row's length, which is less than `texels` if a packed row ends."""
    is_fast = _is_fast(m)
    first, end = visible_columns(m, texels) if is_fast and is_long else (0, texels)
    texels = unpack_columns(m, texels, first, end)
    if is_fast:
        first, end = opaque_columns(m, first, end)
    count = min(end, texels) - first
    if count <= 0:
        return texels
    if not is_fast:
        project_row(m, 0, texels)
    elif is_axis_aligned(m.cel) and not order_matters(m):
        project_axis_aligned_row(m, first, count)
    elif has_small_texels(m.cel, first, count):
        project_small_texels(m, first, count)
    elif m.cel.flags & NO_REGION_FILL or order_matters(m):
        project_row(m, first, count)
    else:
        project_large_texels(m, first, count)
    return texels


@inline
def _draw_row(m: Machine, as_sprite: bool) -> None:
    """An invisible row is not unpacked, but takes time too."""
    cel, space, stride = m.cel, m.workspace, row_stride(m)
    longest = longest_row(cel)
    clips = not as_sprite and clips_rows(cel)
    if clips:
        longest = texels_before_leaving(m, longest)
    has_left = longest == 0 and clips
    space.canvas.pixels_written = space.packets = space.texels_passed_over = 0
    if as_sprite:
        lines = bit(sprite_row_shows(m, longest))
    else:
        lines = visible_lines(m, row_outline(cel, longest), longest)
    if lines and as_sprite:
        cel.last_row_length = texels = draw_sprite_row(m, longest)
    elif lines:
        is_long = (likely_length(cel, stride) if cel.flags & PACKED else longest) > LONG_ROW
        cel.last_row_length = texels = _unpack_and_project(m, longest, is_long)
    else:
        texels = hidden_length(cel, longest, stride)
    pixels, words = space.canvas.pixels_written, source_words(m, longest, stride)
    memory = memory_time(space.costs, words, pixels, cel.last_row_pixels)
    engine = engine_time(space.costs, texels, space.packets, space.texels_passed_over)
    spend(m, row_time(memory, engine, crossing_time(cel, cel.hdy, texels, lines)))
    cel.last_row_pixels = pixels

    advance_source(cel, stride)
    advance_rows(cel, cel.rows_left if has_left and cel_has_left(m) else 1)


@inline
def _prepare_rows(m: Machine) -> None:
    if m.cel.rows_left > 0:
        prepare_config(m)
        prepare_costs(m)


@inline
def _draw_rows(m: Machine, deadline: int, as_sprite: bool) -> None:
    while True:
        _draw_row(m, as_sprite)
        if m.cel.rows_left <= 0 or must_stop(m, deadline):
            return


@inline
def _draw_cel(m: Machine, deadline: int) -> None:
    """Draw at least a row, and then until the cel ends or the engine must stop."""
    cel = m.cel
    capacity = batch_capacity(m) if _is_fast(m) and not must_stop(m, deadline) else 0
    if capacity:
        draw_batches(m, capacity, deadline)
        if cel.rows_left <= 0 or must_stop(m, deadline):
            return
    if _is_fast(m) and is_sprite(cel) and not (clips_rows(cel) or order_matters(m)):
        _draw_rows(m, deadline, True)
    else:
        _draw_rows(m, deadline, False)


@unit
def run_cels(m: Machine, deadline: int) -> None:
    """Draw until the deadline, and at least one step, so a pending interrupt cannot stall it."""
    cel = m.cel
    prepare_canvas(m)
    _prepare_rows(m)
    while True:
        if cel.rows_left > 0:
            _draw_cel(m, deadline)
        elif cel.flags & LAST or not 0 < cel.next_ccb < RAM_SIZE:
            cel.status, cel.pause_requested = IDLE, False
            return
        else:
            spend(m, ccb_time(load_ccb(m)))
            _prepare_rows(m)
            m.draw_log.stamps_cel = False
            if m.draw_log.is_recording and cel.rows_left > 0:
                log_cel(m)

        if is_interrupted(m) or (cel.pause_requested and not cel.rows_left):
            cel.status, cel.pause_requested = PAUSED, False
            return
        if m.clock.slice_end >= deadline:
            return
