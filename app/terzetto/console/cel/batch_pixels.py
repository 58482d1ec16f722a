"""Finds the pixels of an unpacked batch: as spans if it is unscaled, and else in the queue."""

from terzetto.console.bits import lowest_bit
from terzetto.console.cel.axis_aligned import mirror
from terzetto.console.cel.batch_outlines import row_edges
from terzetto.console.cel.coverage_masks import (
    from_texel,
    is_opaque,
    joined,
    note_shape,
    queue_texel,
)
from terzetto.console.cel.decoder import OPAQUE
from terzetto.console.cel.pixel_queue import count_visible
from terzetto.console.cel.spans import count_texels, paint_spans
from terzetto.console.cel.state import (
    BATCH_ROWS,
    BATCH_TEXELS,
    ROW_START,
    SPAN_START,
    TEXELS_AT_ONCE,
    VECTOR,
    few_vectors,
)
from terzetto.console.compiler.layout import narrow
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine


@inline
def _place_texels(m: Machine, rows: int) -> None:
    """Note each texel's row and column."""
    batch, first = m.workspace.batch, 0
    for row in range(rows & (2 * BATCH_ROWS - 1)):
        done, batch.queue_ends[row] = 0, 0
        while done < batch.kept[row]:
            start = (first + done) & (2 * BATCH_TEXELS - 1)
            for n in range(2 * VECTOR):
                batch.rows[start + n] = row
            for n in range(2 * VECTOR):
                batch.columns[start + n] = done | n
            done += 2 * VECTOR
        first += batch.kept[row]


@inline
def _find_shapes(m: Machine, first: int, count: int) -> int:
    batch, bits = m.workspace.batch, (narrow(0), narrow(0))
    for n in range(few_vectors(count)):
        row, column = narrow(batch.rows[first + n]), narrow(batch.columns[first + n])
        upper, lower = row_edges(m.cel, row)
        upper, lower = from_texel(upper, column), from_texel(lower, column)
        bits = note_shape(m, n, upper, lower, is_opaque(m, first, n, count), bits)
    return joined(bits)


@inline
def _queue_masks(m: Machine, count: int) -> None:
    batch = m.workspace.batch
    length = done = 0
    while done < count:
        first = done & (BATCH_TEXELS - 1)
        showing = _find_shapes(m, first, min(count - first, TEXELS_AT_ONCE))
        while showing:
            n = lowest_bit(showing) & 63
            length = queue_texel(m, first, n, length)
            batch.queue_ends[batch.rows[first + n]] = length
            showing &= showing - 1
        done += TEXELS_AT_ONCE


@inline
def _count_pixels(m: Machine, rows: int, is_inside: bool) -> None:
    batch, start = m.workspace.batch, 0
    for n in range(rows & (2 * BATCH_ROWS - 1)):
        batch.queue_ends[n] = end = max(batch.queue_ends[n], start)
        batch.pixels[n + 1] = end - start if is_inside else count_visible(m, start, end)
        start = end


@inline
def queue_pixels(m: Machine, rows: int, texels: int, is_inside: bool) -> None:
    """Queue the texels' coverage masks, and count each row's pixels."""
    _place_texels(m, rows)
    _queue_masks(m, texels)
    _count_pixels(m, rows, is_inside)


@inline
def find_sprite_spans(m: Machine, rows: int, texels: int) -> None:
    """Note the visible part of each row of an unscaled cel, and count its pixels."""
    space, batch, x, is_mirrored = m.workspace, m.workspace.batch, m.cel.x >> 16, m.cel.hdx < 0
    if is_mirrored:
        mirror(m, 0, 0, texels)
    done = 0
    for n in range(rows & (2 * BATCH_ROWS - 1)):
        kept = batch.kept[n]
        first = SPAN_START + texels - done - kept if is_mirrored else ROW_START + done
        start = x - kept if is_mirrored else x
        left = max(start, 0)
        first, count = first + left - start, max(min(start + kept, space.canvas.right) - left, 0)
        span = n if m.cel.vdy > 0 else BATCH_ROWS - 1 - n
        space.span_texels[span], space.span_starts[span] = first, left
        batch.pixels[n + 1] = pixels = count_texels(m, first, count, OPAQUE)
        space.span_lengths[span] = count if pixels else 0
        done += kept


@inline
def paint_sprite_spans(m: Machine, rows: int) -> None:
    y, needs_blend = m.cel.y >> 16, m.workspace.config.needs_blend
    if m.cel.vdy > 0:
        paint_spans(m, y, 0, rows, needs_blend)
    else:
        paint_spans(m, y - BATCH_ROWS, BATCH_ROWS - rows, BATCH_ROWS, needs_blend)
