"""Paints scattered pixels in order. Their addresses, and any blending, are worked out in bulk.

An entry of the queue has a decoded texel in its upper 32 bits, and a point in the lower.
A point is packed as (y + BIAS) * 65536 + x + BIAS.
"""

from terzetto.console.bits import bit
from terzetto.console.cel.blending import FEWEST_PIXELS, blend_for_painting
from terzetto.console.cel.paint import half_in, paint_pixel
from terzetto.console.cel.state import VECTOR, WIDEST_SPAN, is_within, whole_vectors
from terzetto.console.compiler.layout import narrow, wide
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine
from terzetto.console.memory import word_index
from terzetto.core.console_settings import RAM_SIZE

BIAS = 0x4000  # keeps both halves of a packed point positive
OUTSIDE = 0  # a point far above the window
GROUP = 4  # pixels in each pass of a loop that cannot be vectorised
CLIPPED = RAM_SIZE // 2  # past any pixel's index in `ram.halves`


@inline
def _texel(m: Machine, n: int) -> int:
    return m.workspace.queue.parts[2 * n + 1]


@inline
def _unpacked(m: Machine, n: int) -> tuple[int, int, bool]:
    """The nth entry's x and y, and whether it is in the clip window."""
    point, canvas = narrow(m.workspace.queue.parts[2 * n]), m.workspace.canvas
    x, y = (point - BIAS) & 0xFFFF, ((point >> 16) - BIAS) & 0xFFFF
    return x, y, (x < narrow(canvas.right)) & (y < narrow(canvas.bottom))


@inline
def count_visible(m: Machine, start: int, end: int) -> int:
    """How many of these pixels of the queue are in the clip window."""
    total, first, count = narrow(0), start & (WIDEST_SPAN - 1), end - start
    for n in range(whole_vectors(count)):
        is_inside = _unpacked(m, first + n)[2]
        total += is_within(n, count) if is_inside else 0
    return wide(total)


@inline
def _paint_one(m: Machine, n: int) -> bool:
    x, y, is_inside = _unpacked(m, n)
    if is_inside:
        paint_pixel(m, x, y, _texel(m, n))
    return is_inside


@inline
def _paint_singly(m: Machine, length: int) -> int:
    written = 0
    for n in range(length):
        written += bit(_paint_one(m, n))
    return written


@inline
def _find_halves(m: Machine, length: int) -> int:
    """Note where the pixels are written, and put their texels in `blending`.

    Returns how many are in the clip window, which must lie in RAM.
    """
    canvas, total = m.workspace.canvas, narrow(0)
    for n in range(VECTOR):
        m.workspace.queue.entries[length + n] = OUTSIDE
    for n in range(whole_vectors(length)):
        x, y, is_inside = _unpacked(m, n)
        word = canvas.first_word + (y >> 1) * (canvas.write_pitch >> 2) + x
        m.workspace.halves[n] = half_in(word, y) if is_inside else CLIPPED
        m.workspace.blending[n] = _texel(m, n)
        total += bit(is_inside)
    for n in range(GROUP):
        m.workspace.halves[length + n] = CLIPPED
    return wide(total)


@inline
def _paint_finished(m: Machine, length: int) -> None:
    for group in range(0, length, GROUP):
        for n in range(GROUP):
            half = m.workspace.halves[group + n]
            if half < CLIPPED:
                m.ram.halves[half] = m.workspace.blending[group + n]


@inline
def _paint_until_stale(m: Machine, first: int, length: int, to_read: int) -> int:
    """Stops at a pixel that was blended with one that has been painted since, and returns it."""
    space = m.workspace
    for start in range(first, length, GROUP):
        group = start & (WIDEST_SPAN - 1)  # in bounds that spare the compiler's checks
        for n in range(GROUP):
            half = space.halves[group + n]
            if half < CLIPPED:
                if m.ram.halves[half + to_read] != space.under[group + n]:
                    return group + n
                m.ram.halves[half] = space.blending[group + n]
    return length


@inline
def _paint_mixed(m: Machine, length: int, to_read: int) -> None:
    """A pixel is read `to_read` halves after where it is written."""
    space = m.workspace
    for group in range(0, length, GROUP):
        for n in range(GROUP):
            half = space.halves[group + n]
            if half < CLIPPED:
                space.under[group + n] = m.ram.halves[half + to_read]
    blend_for_painting(m, length)
    done = 0
    while done < length:
        done = _paint_until_stale(m, done, length, to_read)
        if done < length:
            _paint_one(m, done)
            done += 1


@inline
def _paint_in_bulk(m: Machine, length: int) -> int:
    space, written = m.workspace, _find_halves(m, length)
    to_read = 2 * (word_index(m.cel.read_base) - space.canvas.first_word)
    if not space.config.reads_buffer:
        if space.config.needs_blend:
            blend_for_painting(m, length)
        _paint_finished(m, length)
    elif to_read:
        _paint_mixed(m, length, to_read)
    else:
        _paint_mixed(m, length, 0)
    return written


@unit
def paint_queue(m: Machine, length: int) -> None:
    length &= WIDEST_SPAN - 1
    canvas, config = m.workspace.canvas, m.workspace.config
    is_regular = canvas.has_own_pixels and (canvas.reads_alike or not config.reads_buffer)
    if length >= FEWEST_PIXELS and is_regular:
        canvas.pixels_written += _paint_in_bulk(m, length)
    else:
        canvas.pixels_written += _paint_singly(m, length)


@inline
def flush_queue(m: Machine, length: int) -> None:
    if length:
        paint_queue(m, length)
