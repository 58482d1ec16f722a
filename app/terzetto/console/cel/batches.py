"""The fast path for cels with short rows of small texels, which are drawn many rows at once.

A batch of rows is unpacked end to end. Only when its pixels are found is each row's time known.
The rows that the engine gets through before it must stop are painted together.
"""

from terzetto.console.cel.axis_aligned import is_axis_aligned
from terzetto.console.cel.batch_outlines import (
    SHORT_ROW,
    find_lines,
    find_longest,
    rows_are_inside,
    texel_size,
    widest_row,
)
from terzetto.console.cel.batch_pixels import find_sprite_spans, paint_sprite_spans, queue_pixels
from terzetto.console.cel.batch_source import may_be_painted_over, unpack_batch
from terzetto.console.cel.coverage_masks import FURTHEST_TEXEL, fits_a_mask
from terzetto.console.cel.paint import order_matters
from terzetto.console.cel.pixel_queue import flush_queue
from terzetto.console.cel.projector import advance_rows
from terzetto.console.cel.rows import must_stop, source_words, spend
from terzetto.console.cel.source import likely_width
from terzetto.console.cel.sprites import is_unscaled
from terzetto.console.cel.state import BATCH_ROWS, BATCH_TEXELS, WIDEST_SPAN, few_vectors
from terzetto.console.cel.super_clipping import clips_rows
from terzetto.console.cel.timing import crossing_time, engine_time, memory_time, row_time
from terzetto.console.compiler.layout import narrow
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine

MOST_PIXELS = WIDEST_SPAN - 1  # in the queue
# Past this many pixels a row, an axis-aligned cel is quicker to stretch a row at a time.
WIDEST_SCALED = 24


@inline
def _paints_spans(m: Machine) -> bool:
    return is_unscaled(m.cel) and not order_matters(m)


@inline
def batch_capacity(m: Machine) -> int:
    """The most texels that a batch of this cel may have, or 0 if it does not suit batches."""
    cel, columns = m.cel, likely_width(m.cel)
    if columns > SHORT_ROW or not m.workspace.canvas.has_own_pixels or may_be_painted_over(m):
        return 0
    if _paints_spans(m):
        return BATCH_TEXELS
    width, height = texel_size(cel)
    if not fits_a_mask(width, height) or (columns * width > WIDEST_SCALED and is_axis_aligned(cel)):
        return 0
    return MOST_PIXELS // max(width * height, MOST_PIXELS // BATCH_TEXELS + 1)


@inline
def _find_times(m: Machine, rows: int) -> None:
    cel, costs, batch = m.cel, m.workspace.costs, m.workspace.batch
    batch.pixels[0] = min(cel.last_row_pixels, MOST_PIXELS)
    for n in range(few_vectors(rows)):
        texels, lines = narrow(batch.texels[n]), narrow(batch.lines[n])
        words = source_words(m, narrow(batch.longest[n]), narrow(batch.strides[n]))
        memory = memory_time(costs, words, narrow(batch.pixels[n + 1]), narrow(batch.pixels[n]))
        engine = engine_time(costs, texels, narrow(batch.packets[n]), narrow(batch.passed_over[n]))
        crossing = crossing_time(cel, cel.hdy + narrow(n) * cel.hddy, texels if lines else 0, lines)
        batch.times[n] = row_time(memory, engine, crossing)


@inline
def _spend_times(m: Machine, rows: int, deadline: int) -> int:
    """Returns how many rows the engine gets through before it must stop, which is at least one."""
    cel, batch, done = m.cel, m.workspace.batch, 0
    while True:
        row = done & (BATCH_ROWS - 1)
        spend(m, batch.times[row])
        cel.last_row_length = batch.texels[row] if batch.lines[row] else cel.last_row_length
        done += 1
        if done >= rows or must_stop(m, deadline):
            break
    cel.source, cel.last_row_pixels = batch.sources[row], batch.pixels[done]
    return done


@inline
def _finish_rows(m: Machine, rows: int, as_spans: bool, deadline: int) -> None:
    """Charge and paint the rows whose pixels have been found."""
    _find_times(m, rows)
    done = _spend_times(m, rows, deadline)
    if as_spans:
        paint_sprite_spans(m, done)
    else:
        flush_queue(m, m.workspace.batch.queue_ends[done - 1])
    advance_rows(m.cel, done)


@unit
def draw_batches(m: Machine, most_texels: int, deadline: int) -> None:
    """Draw until the cel ends, the engine must stop, or a row does not suit a batch."""
    cel, batch, as_spans = m.cel, m.workspace.batch, _paints_spans(m)
    widest = SHORT_ROW if as_spans else widest_row(cel)
    while max(abs(cel.x), abs(cel.y)) >> 16 < FURTHEST_TEXEL // 2:
        rows = min(cel.rows_left, BATCH_ROWS)
        is_inside = (clips_rows(cel) or not as_spans) and rows_are_inside(m, rows)
        rows = find_longest(m, rows, is_inside)
        find_lines(m, rows)
        rows = unpack_batch(m, rows, most_texels, widest)
        if not rows:
            return
        if as_spans:
            find_sprite_spans(m, rows, batch.length)
        else:
            queue_pixels(m, rows, batch.length, is_inside)
        _finish_rows(m, rows, as_spans, deadline)
        if cel.rows_left <= 0 or must_stop(m, deadline):
            return
