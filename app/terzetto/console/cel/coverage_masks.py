"""The fast path for rows of small texels at any angle.

What a texel covers depends only on its corners' offsets from the first, and small texels come in
few shapes. So each shape is rasterised once and cached as a coverage mask. The masks' pixels go
to the `pixel_queue` with no branch that depends on the shape.
"""

from terzetto.console.bits import WORD, lowest_bit
from terzetto.console.cel.flags import CLOCKWISE, COUNTER_CLOCKWISE, NO_REGION_FILL
from terzetto.console.cel.pixel_queue import BIAS, flush_queue
from terzetto.console.cel.projector import (
    Edge,
    Point,
    corner,
    edges_from,
    extent,
    from_column,
    lower_edge,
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
    TEXELS_AT_ONCE,
    WIDEST_SPAN,
    CelEngine,
    CoverageMask,
    few_vectors,
)
from terzetto.console.compiler.layout import narrow, wide
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine

Bits = tuple[int, int]  # one for each of TEXELS_AT_ONCE, in two halves

FURTHEST_CORNER = 15  # so that three offsets fit side by side in each half of a packed point
FURTHEST_TEXEL = BIAS // 2


@inline
def _reach(upper: Edge, lower: Edge, count: int, axis: int) -> int:
    """The most that two corners of one texel can differ by."""
    near = lower[axis] - upper[axis]
    far = near + count * (lower[2 + axis] - upper[2 + axis])
    return ((max(abs(upper[2 + axis]), abs(lower[2 + axis])) + max(abs(near), abs(far))) >> 16) + 1


@inline
def fits_a_mask(width: int, height: int) -> bool:
    return max(width, height) <= FURTHEST_CORNER and width * height <= LARGEST_MASK


@inline
def has_small_texels(cel: CelEngine, first: int, count: int) -> bool:
    upper, lower = edges_from(cel, first)
    width, height = _reach(upper, lower, count, 0), _reach(upper, lower, count, 1)
    (x0, y0), (x1, y1) = corner(upper, 0), corner(upper, count)
    return fits_a_mask(width, height) and max(abs(x0), abs(y0), abs(x1), abs(y1)) < FURTHEST_TEXEL


@inline
def from_texel(edge: Edge, column: int) -> Edge:
    """The edge from this column on, in 32 bits, and with the bias of a packed point."""
    x, y, step_x, step_y = from_column(edge, column)
    return narrow(x + (BIAS << 16)), narrow(y + (BIAS << 16)), narrow(step_x), narrow(step_y)


@inline
def _packed(edge: Edge) -> int:
    return (edge[1] & ~0xFFFF) | (edge[0] >> 16 & 0xFFFF)


@inline
def _slot(cel: CelEngine, shape: int) -> int:
    """Where a shape's mask is cached. Each way of filling it has a slot of its own."""
    filling = (cel.flags & (CLOCKWISE | COUNTER_CLOCKWISE | NO_REGION_FILL)) >> 12
    return shape * 0x61C8_8647 >> 21 ^ filling


@inline
def note_shape(m: Machine, n: int, upper: Edge, lower: Edge, shows: bool, bits: Bits) -> Bits:
    """Note the shape and first corner of the texel where two edges `from_texel` start.

    Returns `bits`, with the nth set if the texel may have pixels.
    """
    a, b = _packed(upper), _packed(from_column(upper, 1))
    d, c = _packed(lower), _packed(from_column(lower, 1))
    space, shape = m.workspace, (b - a) + 32 * (c - a) + 1024 * (d - a)
    space.shapes[n], space.origins[n], space.slots[n] = shape, a, _slot(m.cel, shape)
    across, down = (a ^ b) | (d ^ c), (a ^ d) | (b ^ c)
    is_flat = ((across | down) & 0xFFFF == 0) | ((across | down) >> 16 == 0)
    is_hidden = is_flat | (across == 0) | (down == 0) | (not shows)
    its_bit = narrow(0) if is_hidden else narrow(1) << (narrow(n) & 31)
    is_low = narrow(n) < narrow(32)
    return bits[0] | (its_bit if is_low else 0), bits[1] | (0 if is_low else its_bit)


@inline
def is_opaque(m: Machine, first: int, n: int, count: int) -> bool:
    """Whether the nth texel from `first` is opaque, and is one of `count`."""
    return (narrow(m.workspace.texels[ROW_START + first + n]) != 0) & (narrow(n) < narrow(count))


@inline
def joined(bits: Bits) -> int:
    return wide(bits[1]) << 32 | (wide(bits[0]) & WORD)


@inline
def _find_shapes(m: Machine, first: int, count: int) -> int:
    """Note the texels' shapes and first corners. Returns a bit for each that may have pixels."""
    upper, lower = from_texel(upper_edge(m.cel), first), from_texel(lower_edge(m.cel), first)
    bits = narrow(0), narrow(0)
    for n in range(few_vectors(count)):
        bits = note_shape(m, n, upper, lower, is_opaque(m, first, n, count), bits)
        upper, lower = from_column(upper, 1), from_column(lower, 1)
    return joined(bits)


@inline
def _corner_of(shape: int, shift: int) -> Point:
    digits = (shape + FURTHEST_CORNER * 0x0421_0421) >> shift  # each offset is made positive
    return (digits & 31) - FURTHEST_CORNER, (digits >> 16 & 31) - FURTHEST_CORNER


@unit
def build_mask(m: Machine, slot: int, shape: int) -> None:
    mask, flags = m.workspace.masks[slot], m.cel.flags
    mask.shape = shape
    quad = (0, 0), _corner_of(shape, 0), _corner_of(shape, 5), _corner_of(shape, 10)
    top, bottom = extent(quad, 1)
    count = 0
    for y in range(top, bottom):
        for left, right in spans_on_line(quad, y, flags):
            for x in range(left, right):
                mask.offsets[count] = (y << 16) + x
                count += 1
    mask.count = min(count, 1 if flags & NO_REGION_FILL else LARGEST_MASK)


@inline
def _queue_chunk(m: Machine, mask: CoverageMask, done: int, length: int, entry: int) -> None:
    end, source = (length + done) & (WIDEST_SPAN - 1), min(done & 0xFF, LARGEST_MASK)
    for n in range(CHUNK):
        m.workspace.queue.entries[end + n] = entry + mask.offsets[source + n]


@inline
def queue_texel(m: Machine, first: int, n: int, length: int) -> int:
    """Queue the pixels of the nth texel whose shape was just found. Returns the queue's length."""
    space = m.workspace
    shape, entry = space.shapes[n], space.texels[ROW_START + first + n] << 32 | space.origins[n]
    slot = space.slots[n] & (MASK_COUNT - 1)
    mask = space.masks[slot]
    if mask.shape != shape:
        build_mask(m, slot, shape)
    _queue_chunk(m, mask, 0, length, entry)
    done = CHUNK
    while done < mask.count:
        _queue_chunk(m, mask, done, length, entry)
        done += CHUNK
    return length + mask.count


@unit
def project_small_texels(m: Machine, first: int, count: int) -> None:
    column, end = first, first + count
    showing = length = group = 0
    while showing or column < end:
        while length < PIXEL_QUEUE_SIZE and (showing or column < end):
            if showing:
                length = queue_texel(m, group, lowest_bit(showing) & 63, length)
                showing &= showing - 1
            else:
                group, column = column & (LONGEST_ROW - 1), min(column + TEXELS_AT_ONCE, end)
                showing = _find_shapes(m, group, column - group)
        flush_queue(m, length)
        length = 0
