"""The fast path for cels with short rows of small texels, which are drawn many rows at once.

A batch of rows is unpacked end to end. A sprite's rows become spans, and any other cel's coverage
masks are queued. Only then is each row's time known. The rows that the engine gets through before
it must stop are painted together.
"""

from terzetto.console.bits import lowest_bit
from terzetto.console.cel.axis_aligned import is_axis_aligned
from terzetto.console.cel.ccb import height_of, is_like_frame_buffer
from terzetto.console.cel.coverage_masks import (
    FURTHEST_TEXEL,
    fits_a_mask,
    from_texel,
    is_opaque,
    joined,
    note_shape,
    queue_texel,
)
from terzetto.console.cel.decoder import OPAQUE
from terzetto.console.cel.flags import PACKED
from terzetto.console.cel.paint import order_matters
from terzetto.console.cel.pixel_queue import count_visible, flush_queue
from terzetto.console.cel.projector import Edge, Point, advance_rows, extent, quad_between
from terzetto.console.cel.rows import hidden_length, must_stop, source_words, spend, visible_lines
from terzetto.console.cel.source import (
    decode_wide_texels,
    longest_row,
    row_stride,
    skipped_texels,
    unpack_short_row,
    unpacked_width,
)
from terzetto.console.cel.spans import count_texels, paint_spans
from terzetto.console.cel.sprites import is_sprite
from terzetto.console.cel.state import (
    BATCH_ROWS,
    BATCH_TEXELS,
    ROW_START,
    TEXELS_AT_ONCE,
    VECTOR,
    WIDEST_SPAN,
    CelEngine,
    few_vectors,
)
from terzetto.console.cel.super_clipping import before_leaving, clips_rows
from terzetto.console.cel.timing import crossing_time, engine_time, memory_time, row_time
from terzetto.console.compiler.layout import narrow
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine
from terzetto.console.memory import word_index

SHORT_ROW = 64  # texels
LONGEST_HIDDEN_ROW = 2048  # texels; the time of more might not fit in 32 bits
SHORT_ROW_WORDS = 128  # more than unpacking one can read
MOST_PIXELS = WIDEST_SPAN - 1  # in the queue
# Past this many pixels a row, an axis-aligned cel is quicker to paint by spans.
WIDEST_SCALED = 24


@inline
def _likely_width(cel: CelEngine) -> int:
    """A packed cel has no width, and is taken as square."""
    return height_of(cel) if cel.flags & PACKED else unpacked_width(cel)


@inline
def _widest(cel: CelEngine) -> int:
    """The most texels that a row in a batch may have."""
    return min(2 * height_of(cel), SHORT_ROW) if cel.flags & PACKED else unpacked_width(cel)


@inline
def _reach(cel: CelEngine, hd: int, vd: int, hdd: int) -> int:
    """The most that two corners of any texel can differ by along one axis, in the rows left."""
    along = (abs(hd) + cel.rows_left * abs(hdd) + 15) >> 4
    return (along + abs(vd) + _widest(cel) * ((abs(hdd) + 15) >> 4) + 0xFFFF) >> 16


@inline
def _texel_size(cel: CelEngine) -> tuple[int, int]:
    return _reach(cel, cel.hdx, cel.vdx, cel.hddx), _reach(cel, cel.hdy, cel.vdy, cel.hddy)


@inline
def _paints_spans(m: Machine) -> bool:
    return is_sprite(m.cel) and not order_matters(m)


@inline
def batch_capacity(m: Machine) -> int:
    """The most texels that a batch of this cel may have, or 0 if it does not suit batches."""
    cel, columns = m.cel, _likely_width(m.cel)
    if columns > SHORT_ROW or skipped_texels(cel) or is_like_frame_buffer(cel):
        return 0
    if not m.workspace.canvas.has_own_pixels:
        return 0
    if _paints_spans(m):
        return BATCH_TEXELS
    width, height = _texel_size(cel)
    if not fits_a_mask(width, height) or (columns * width > WIDEST_SCALED and is_axis_aligned(cel)):
        return 0
    return MOST_PIXELS // max(width * height, MOST_PIXELS // BATCH_TEXELS + 1)


@inline
def _may_be_painted_over(m: Machine) -> bool:
    """Whether the next row's source may be changed by painting the rows before it."""
    canvas = m.workspace.canvas
    return canvas.first_word - SHORT_ROW_WORDS < word_index(m.cel.source) < canvas.end_word


@inline
def _edges(cel: CelEngine, row: int) -> tuple[Edge, Edge]:
    """The upper and lower edge of a later row. No register of a suitable cel can wrap round."""
    x, y = row * cel.vdx + cel.x, row * cel.vdy + cel.y
    hdx, hdy = row * cel.hddx + cel.hdx, row * cel.hddy + cel.hdy
    lower = x + cel.vdx, y + cel.vdy, (hdx + cel.hddx) >> 4, (hdy + cel.hddy) >> 4
    return (x, y, hdx >> 4, hdy >> 4), lower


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
def _row_end(start: int, step: int, texels: int) -> int:
    """As `corner`, along one axis, with no product that outgrows 32 bits."""
    return ((start + texels * (step & 0xFF) >> 8) + texels * (step >> 8)) >> 8


@inline
def _ends(edge: Edge, texels: int) -> tuple[Point, Point]:
    x, y, step_x, step_y = edge
    return (x >> 16, y >> 16), (_row_end(x, step_x, texels), _row_end(y, step_y, texels))


@inline
def _find_longest(m: Machine, rows: int, is_inside: bool) -> int:
    """Note where super-clipping ends each row. Returns how many come before one that has left."""
    cel, batch = m.cel, m.workspace.batch
    for n in range(BATCH_ROWS):
        batch.longest[n] = longest_row(cel)
    if not clips_rows(cel) or (is_inside and not cel.flags & PACKED):
        return rows
    for n in range(rows):
        upper, lower = _edges(cel, n)
        batch.longest[n] = before_leaving(m, upper, lower, longest_row(cel))
        if not batch.longest[n]:
            return n
    return rows


@inline
def _find_lines(m: Machine, rows: int) -> None:
    for n in range(few_vectors(rows)):
        (upper, lower), longest = _edges(m.cel, narrow(n)), narrow(m.workspace.batch.longest[n])
        (a, b), (d, c) = _ends(upper, longest), _ends(lower, longest)
        m.workspace.batch.lines[n] = visible_lines(m, (a, b, c, d), longest)


@inline
def _unpack_rows(m: Machine, most_rows: int, most_texels: int, depth: int) -> tuple[int, int]:
    """Unpack a batch, leaving the registers as they were. Returns its rows and its texels."""
    cel, batch, widest = m.cel, m.workspace.batch, _widest(m.cel)
    source, last_row_length = cel.source, cel.last_row_length
    rows = count = 0
    while rows < most_rows and count + widest <= most_texels and not _may_be_painted_over(m):
        row, stride = rows & (BATCH_ROWS - 1), row_stride(m)
        kept = packets = passed_over = 0
        if batch.lines[row]:
            limit = min(batch.longest[row], widest + 1) & 127
            texels, kept, packets, passed_over = unpack_short_row(
                m, ROW_START + count, limit, depth
            )
            if texels > widest:
                break
            cel.last_row_length = texels
        else:
            texels = hidden_length(cel, batch.longest[row], stride)
            if texels > LONGEST_HIDDEN_ROW:
                break
        batch.strides[row], batch.texels[row], batch.kept[row] = stride, texels, kept
        batch.packets[row], batch.passed_over[row] = packets, passed_over
        cel.source += 4 * stride
        rows, count = rows + 1, count + kept
    cel.source, cel.last_row_length = source, last_row_length
    return rows, count


@inline
def _find_shapes(m: Machine, first: int, count: int) -> int:
    bits = narrow(0), narrow(0)
    for n in range(few_vectors(count)):
        row, column = (
            narrow(m.workspace.batch.rows[first + n]),
            narrow(m.workspace.batch.columns[first + n]),
        )
        upper, lower = _edges(m.cel, row)
        upper, lower = from_texel(upper, column), from_texel(lower, column)
        bits = note_shape(m, n, upper, lower, is_opaque(m, first, n, count), bits)
    return joined(bits)


@inline
def _queue_rows(m: Machine, count: int) -> None:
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
def _is_inside(m: Machine, rows: int) -> bool:
    """Whether the clip window holds all of these rows, with room to spare for rounding."""
    cel, canvas = m.cel, m.workspace.canvas
    outline = quad_between(_edges(cel, 0)[0], _edges(cel, rows)[0], 0, _widest(cel))
    (left, right), (top, bottom) = extent(outline, 0), extent(outline, 1)
    return min(left, top, canvas.right - right, canvas.bottom - bottom) > 1


@inline
def _count_pixels(m: Machine, rows: int, is_inside: bool) -> None:
    batch, start = m.workspace.batch, 0
    for n in range(rows & (2 * BATCH_ROWS - 1)):
        batch.queue_ends[n] = end = max(batch.queue_ends[n], start)
        batch.pixels[n + 1] = end - start if is_inside else count_visible(m, start, end)
        start = end


@inline
def _find_spans(m: Machine, rows: int) -> None:
    """Note the visible part of each of a sprite's rows, and count its pixels."""
    space, batch, x = m.workspace, m.workspace.batch, m.cel.x >> 16
    hidden = max(-x, 0)
    first = ROW_START + hidden
    for n in range(rows & (2 * BATCH_ROWS - 1)):
        count = max(min(batch.kept[n], space.canvas.right - x) - hidden, 0)
        space.span_texels[n], space.span_starts[n], space.span_lengths[n] = first, x + hidden, count
        batch.pixels[n + 1] = count_texels(m, first, count, OPAQUE)
        first += batch.kept[n]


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
        cel.source += 4 * batch.strides[row]
        cel.last_row_length = batch.texels[row] if batch.lines[row] else cel.last_row_length
        done += 1
        if done >= rows or must_stop(m, deadline):
            break
    cel.last_row_pixels = batch.pixels[done]
    return done


@inline
def _draw_rows(m: Machine, rows: int, texels: int, is_inside: bool, deadline: int) -> None:
    as_spans = _paints_spans(m)
    if as_spans:
        _find_spans(m, rows)
    else:
        _place_texels(m, rows)
        _queue_rows(m, texels)
        _count_pixels(m, rows, is_inside)
    _find_times(m, rows)
    done = _spend_times(m, rows, deadline)
    if as_spans:
        paint_spans(m, m.cel.y >> 16, done, m.workspace.config.needs_blend)
    else:
        flush_queue(m, m.workspace.batch.queue_ends[done - 1])
    advance_rows(m.cel, done)


@unit
def draw_batches(m: Machine, most_texels: int, deadline: int) -> None:
    """Draw until the cel ends, the engine must stop, or a row does not suit a batch."""
    cel, depth = m.cel, m.workspace.config.depth
    while max(abs(cel.x), abs(cel.y)) >> 16 < FURTHEST_TEXEL // 2:
        rows = min(cel.rows_left, BATCH_ROWS)
        is_inside = _is_inside(m, rows)
        rows = _find_longest(m, rows, is_inside)
        _find_lines(m, rows)
        if depth <= 8:
            rows, count = _unpack_rows(m, rows, most_texels, depth)
        else:
            rows, count = _unpack_rows(m, rows, most_texels, 16)
            decode_wide_texels(m, 0, count)
        if not rows:
            return
        _draw_rows(m, rows, count, is_inside, deadline)
        if cel.rows_left <= 0 or must_stop(m, deadline):
            return
