"""Rows of small texels at any angle.

What a texel covers depends only on its corners' offsets from the first, and small texels come in
few shapes. So each shape is filled once and kept as a stamp. Stamps' pixels are queued with no
branch that depends on the shape, and then painted in order.

A point is packed in one int, as y * 65536 + x.
"""

from terzetto.console.bits import signed
from terzetto.console.cel.flags import CLOCKWISE, COUNTER_CLOCKWISE, NO_REGION_FILL
from terzetto.console.cel.paint import paint_pixel
from terzetto.console.cel.projector import (
    Edge,
    Quad,
    corner,
    extent,
    lower_edge,
    quad_between,
    spans_on_line,
    upper_edge,
)
from terzetto.console.cel.state import (
    CHUNK,
    LARGEST_STAMP,
    LONGEST_ROW,
    PIXEL_QUEUE_SIZE,
    ROW_START,
    STAMP_COUNT,
    CelEngine,
    Stamp,
)
from terzetto.console.compiler.marks import inline, routine, unit
from terzetto.console.machine import Machine

FURTHEST_CORNER = 15  # so that three offsets fit side by side in each half of a packed point
BIAS = 0x4000  # keeps both halves of a packed point positive


@inline
def _reach(upper: Edge, lower: Edge, count: int, axis: int) -> int:
    """The most that two corners of one texel can differ by."""
    near = lower[axis] - upper[axis]
    far = near + count * (lower[2 + axis] - upper[2 + axis])
    return ((max(abs(upper[2 + axis]), abs(lower[2 + axis])) + max(abs(near), abs(far))) >> 16) + 1


@inline
def has_small_texels(cel: CelEngine, count: int) -> bool:
    upper, lower = upper_edge(cel), lower_edge(cel)
    width, height = _reach(upper, lower, count, 0), _reach(upper, lower, count, 1)
    fits = max(width, height) <= FURTHEST_CORNER and width * height <= LARGEST_STAMP
    (x0, y0), (x1, y1) = corner(upper, 0), corner(upper, count)
    return fits and max(abs(x0), abs(y0), abs(x1), abs(y1)) < BIAS - FURTHEST_CORNER


@inline
def _packed_corner(edge: Edge, column: int) -> int:
    x, y = corner(edge, column)
    return (y << 16) + x


@inline
def _find_shapes(m: Machine, count: int) -> None:
    upper, lower = upper_edge(m.cel), lower_edge(m.cel)
    for column in range(count):
        a, b = _packed_corner(upper, column), _packed_corner(upper, column + 1)
        d, c = _packed_corner(lower, column), _packed_corner(lower, column + 1)
        m.workspace.shapes[column] = (b - a) + 32 * (c - a) + 1024 * (d - a)
        m.workspace.origins[column] = a + (BIAS << 16) + BIAS


@routine
def _cut_stamp(stamp: Stamp, quad: Quad, flags: int) -> None:
    top, bottom = extent(quad, 1)
    count = 0
    for y in range(top, bottom):
        for left, right in spans_on_line(quad, y, flags):
            for x in range(left, right):
                stamp.offsets[count] = ((y - quad[0][1]) << 16) + x - quad[0][0]
                count += 1
    stamp.count = min(count, 1 if flags & NO_REGION_FILL else LARGEST_STAMP)


@inline
def _paint_queue(m: Machine, length: int, may_blend: bool) -> None:
    canvas = m.workspace.canvas
    written = 0
    for n in range(min(length, PIXEL_QUEUE_SIZE + LARGEST_STAMP)):
        item = m.workspace.pixel_queue[n]
        x, y = (item - BIAS) & 0xFFFF, ((item >> 16) - BIAS) & 0xFFFF
        if x < canvas.right and y < canvas.bottom:
            paint_pixel(m, x, y, item >> 32, may_blend)
            written += 1
    canvas.pixels_written += written


@inline
def _queue_texels(m: Machine, column: int, count: int) -> tuple[int, int]:
    """Until the row ends or the queue is full. Returns the next column and the queue's length."""
    space, flags = m.workspace, m.cel.flags & (CLOCKWISE | COUNTER_CLOCKWISE | NO_REGION_FILL)
    length = 0
    while column < count and length < PIXEL_QUEUE_SIZE:
        column &= LONGEST_ROW - 1
        key = space.shapes[column] + (flags << 32)
        stamp = space.stamps[(signed(key, 32) * 0x9E37_79B1) >> 21 & (STAMP_COUNT - 1)]
        if stamp.key != key:
            stamp.key = key
            quad = quad_between(upper_edge(m.cel), lower_edge(m.cel), column, column + 1)
            _cut_stamp(stamp, quad, flags)
        ink = space.inks[ROW_START + column]
        base, slot = ink << 32 | space.origins[column], length & (PIXEL_QUEUE_SIZE - 1)
        for n in range(CHUNK):
            space.pixel_queue[slot + n] = base + stamp.offsets[n]
        for n in range(CHUNK, min(stamp.count, LARGEST_STAMP)):
            space.pixel_queue[slot + n] = base + stamp.offsets[n]
        length += stamp.count if ink else 0
        column += 1
    return column, length


@unit
def project_small_texels(m: Machine, count: int) -> None:
    count = min(count & 0x1FFF, LONGEST_ROW)
    _find_shapes(m, count)
    column = 0
    while column < count:
        column, length = _queue_texels(m, column, count)
        if m.workspace.recipe.blends:
            _paint_queue(m, length, True)
        else:
            _paint_queue(m, length, False)
