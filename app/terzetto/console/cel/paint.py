"""Writes decoded texels to the frame buffer, where a word holds a pixel and the one below it."""

from terzetto.console.cel.decoder import NEEDS_BLEND, blend
from terzetto.console.cel.state import SPAN_START, WIDEST_SPAN
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine
from terzetto.console.memory import HALF_ORDER, stamp_pixel, word_index

_WIDTH_BY_BIT = (32, 512, 256, 1024, 64, 128, 256, 1024)


@inline
def _pitch(code: int) -> int:
    width = 0
    for place in range(8):
        width += _WIDTH_BY_BIT[place] * (code >> place & 1)
    return 4 * width


@inline
def prepare_canvas(m: Machine) -> None:
    cel, canvas = m.cel, m.workspace.canvas
    canvas.right, canvas.bottom = (cel.clip & 0x7FF) + 1, (cel.clip >> 16 & 0x7FF) + 1
    canvas.read_pitch, canvas.write_pitch = _pitch(cel.widths), _pitch(cel.widths >> 8)


@inline
def _row_word(base: int, pitch: int, y: int) -> int:
    return word_index(base + (y >> 1) * pitch)


@inline
def _half(row_word: int, x: int, y: int) -> int:
    return 2 * (row_word + (x & (WIDEST_SPAN - 1))) + ((y & 1) ^ HALF_ORDER)


@inline
def paint_pixel(m: Machine, x: int, y: int, decoded: int, may_need_blend: bool) -> None:
    """Paint one pixel. The texel must be opaque, and the pixel inside the clip window."""
    canvas = m.workspace.canvas
    if may_need_blend and decoded & NEEDS_BLEND:
        under = m.ram.halves[_half(_row_word(m.cel.read_base, canvas.read_pitch, y), x, y)]
        decoded = blend(m, decoded, under)
    m.ram.halves[_half(_row_word(m.cel.write_base, canvas.write_pitch, y), x, y)] = decoded


@inline
def stamp_painted(m: Machine, x: int, y: int) -> None:
    half = _half(_row_word(m.cel.write_base, m.workspace.canvas.write_pitch, y), x, y)
    stamp_pixel(m, 2 * (half ^ HALF_ORDER))


@inline
def _paint_finished(m: Machine, first: int, left: int, count: int, y: int) -> int:
    start = _row_word(m.cel.write_base, m.workspace.canvas.write_pitch, y) + left
    shift = 0 if y & 1 else 16
    written = 0
    for n in range(count):
        decoded, word = m.workspace.texels[first + n], m.ram.words[start + n]
        painted = (word & ~(0xFFFF << shift)) | (decoded & 0xFFFF) << shift
        m.ram.words[start + n] = painted if decoded else word
        written += 1 if decoded else 0
    return written


@inline
def _paint_blended(m: Machine, first: int, left: int, count: int, y: int) -> int:
    written = 0
    for n in range(count):
        decoded = m.workspace.texels[first + n]
        if decoded:
            paint_pixel(m, left + n, y, decoded, True)
            written += 1
    return written


@unit
def paint_span(m: Machine, first: int, left: int, count: int, y: int) -> None:
    """Paint `count` of `texels`, from `first`, along a line inside the clip window."""
    # Bounds that the compiler can see let it drop its own checks, and vectorise.
    first, left = min(first & 0x3FFF, SPAN_START + WIDEST_SPAN), left & (WIDEST_SPAN - 1)
    count = min(count & 0xFFF, WIDEST_SPAN)
    if m.workspace.config.needs_blend:
        m.workspace.canvas.pixels_written += _paint_blended(m, first, left, count, y)
    else:
        m.workspace.canvas.pixels_written += _paint_finished(m, first, left, count, y)
