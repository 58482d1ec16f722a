"""The fast path for rows of small texels at any angle.

What a texel covers depends only on its corners' offsets from the first, and small texels come in
few shapes. So each shape is rasterised once and cached as a coverage mask. The masks' pixels are
queued with no branch that depends on the shape, and then painted in order.

A point is packed in one int, as y * 65536 + x.
"""

from terzetto.console.cel.flags import CLOCKWISE, COUNTER_CLOCKWISE, NO_REGION_FILL
from terzetto.console.cel.paint import paint_pixel
from terzetto.console.cel.projector import (
    Edge,
    corner,
    extent,
    lower_edge,
    quad_between,
    spans_on_line,
    upper_edge,
)
from terzetto.console.cel.state import (
    CHUNK,
    LARGEST_MASK,
    LONGEST_ROW,
    MASK_COUNT,
    PIXEL_QUEUE_SIZE,
    ROW_START,
    CelEngine,
)
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine

FURTHEST_CORNER = 15  # so that three offsets fit side by side in each half of a packed point
TINY_AREA = 4
BIAS = 0x4000  # keeps both halves of a packed point positive


@inline
def _reach(upper: Edge, lower: Edge, count: int, axis: int) -> int:
    """The most that two corners of one texel can differ by."""
    near = lower[axis] - upper[axis]
    far = near + count * (lower[2 + axis] - upper[2 + axis])
    return ((max(abs(upper[2 + axis]), abs(lower[2 + axis])) + max(abs(near), abs(far))) >> 16) + 1


@inline
def mask_area(cel: CelEngine, count: int) -> int:
    """The most pixels that a texel of this row can cover; 0 if the row cannot use masks."""
    upper, lower = upper_edge(cel), lower_edge(cel)
    width, height = _reach(upper, lower, count, 0), _reach(upper, lower, count, 1)
    fits = max(width, height) <= FURTHEST_CORNER and width * height <= LARGEST_MASK
    (x0, y0), (x1, y1) = corner(upper, 0), corner(upper, count)
    is_near = max(abs(x0), abs(y0), abs(x1), abs(y1)) < BIAS - FURTHEST_CORNER
    return width * height if fits and is_near else 0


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


@unit
def build_mask(m: Machine, slot: int, key: int, column: int) -> None:
    mask, flags = m.workspace.masks[slot], m.cel.flags
    mask.key = key
    quad = quad_between(upper_edge(m.cel), lower_edge(m.cel), column, column + 1)
    top, bottom = extent(quad, 1)
    count = 0
    for y in range(top, bottom):
        for left, right in spans_on_line(quad, y, flags):
            for x in range(left, right):
                mask.offsets[count] = ((y - quad[0][1]) << 16) + x - quad[0][0]
                count += 1
    mask.count = min(count, 1 if flags & NO_REGION_FILL else LARGEST_MASK)


@inline
def _paint_queue(m: Machine, length: int, may_need_blend: bool) -> None:
    canvas = m.workspace.canvas
    written = 0
    for n in range(min(length, PIXEL_QUEUE_SIZE + LARGEST_MASK)):
        item = m.workspace.pixel_queue[n]
        x, y = (item - BIAS) & 0xFFFF, ((item >> 16) - BIAS) & 0xFFFF
        if x < canvas.right and y < canvas.bottom:
            paint_pixel(m, x, y, item >> 32, may_need_blend)
            written += 1
    canvas.pixels_written += written


@inline
def _queue_texels(m: Machine, column: int, count: int, chunk: int) -> tuple[int, int]:
    """Queue pixels until the row ends or the queue is full. Returns next column and length."""
    space, flags = m.workspace, m.cel.flags & (CLOCKWISE | COUNTER_CLOCKWISE | NO_REGION_FILL)
    length = 0
    while column < count and length < PIXEL_QUEUE_SIZE:
        column &= LONGEST_ROW - 1
        shape, decoded = space.shapes[column], space.texels[ROW_START + column]
        key, slot = shape + (flags << 32), (shape * 0x9E37_79B1) >> 21 & (MASK_COUNT - 1)
        mask = space.masks[slot]
        if mask.key != key:
            build_mask(m, slot, key, column)
        base = decoded << 32 | space.origins[column]
        done = 0
        while True:
            first, source = (length + done) & (2 * PIXEL_QUEUE_SIZE - 1), done & (LARGEST_MASK - 1)
            for n in range(chunk):
                space.pixel_queue[first + n] = base + mask.offsets[source + n]
            done += chunk
            if done >= mask.count:
                break
        length += mask.count if decoded else 0
        column += 1
    return column, length


@unit
def project_small_texels(m: Machine, count: int, area: int) -> None:
    count = min(count & 0x1FFF, LONGEST_ROW)
    _find_shapes(m, count)
    column = 0
    while column < count:
        if area <= TINY_AREA:
            column, length = _queue_texels(m, column, count, 2)
        else:
            column, length = _queue_texels(m, column, count, CHUNK)
        if m.workspace.config.needs_blend:
            _paint_queue(m, length, True)
        else:
            _paint_queue(m, length, False)
