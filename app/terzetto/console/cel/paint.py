"""Writes decoded texels to the frame buffer, where a word holds a pixel and the one below it."""

from terzetto.console.cel.decoder import NEEDS_BLEND, blend
from terzetto.console.cel.state import WIDEST_SPAN
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine
from terzetto.console.memory import HALF_ORDER, stamp_pixel, word_index
from terzetto.core.console_settings import RAM_SIZE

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
    read, write = word_index(cel.read_base), word_index(cel.write_base)
    words = ((canvas.bottom - 1) >> 1) * max(
        canvas.read_pitch, canvas.write_pitch
    ) // 4 + canvas.right
    is_same = read == write and canvas.read_pitch == canvas.write_pitch
    canvas.reads_neighbours = not is_same and abs(read - write) < words
    canvas.first_word = write
    canvas.end_word = write_word(m, canvas.right - 1, canvas.bottom - 1) + 1
    canvas.reads_alike = canvas.read_pitch == canvas.write_pitch and read + words <= RAM_SIZE // 4
    canvas.has_own_pixels = (
        4 * canvas.right <= canvas.write_pitch and write + words <= RAM_SIZE // 4
    )


@inline
def order_matters(m: Machine) -> bool:
    """Whether painting by spans, which changes the order of the pixels, could change them."""
    canvas, config = m.workspace.canvas, m.workspace.config
    return not canvas.has_own_pixels or (canvas.reads_neighbours and config.reads_buffer)


@inline
def _word(base: int, pitch: int, x: int, y: int) -> int:
    return word_index(base + (y >> 1) * pitch) + (x & (WIDEST_SPAN - 1))


@inline
def read_word(m: Machine, x: int, y: int) -> int:
    return _word(m.cel.read_base, m.workspace.canvas.read_pitch, x, y)


@inline
def write_word(m: Machine, x: int, y: int) -> int:
    return _word(m.cel.write_base, m.workspace.canvas.write_pitch, x, y)


@inline
def half_in(word: int, y: int) -> int:
    """The index in `ram.halves` of this word's pixel on line y."""
    return 2 * word + ((y & 1) ^ HALF_ORDER)


@inline
def read_half(m: Machine, x: int, y: int) -> int:
    return half_in(read_word(m, x, y), y)


@inline
def write_half(m: Machine, x: int, y: int) -> int:
    return half_in(write_word(m, x, y), y)


@inline
def paint_pixel(m: Machine, x: int, y: int, decoded: int) -> None:
    """Paint one pixel. The texel must be opaque, and the pixel inside the clip window."""
    if decoded & NEEDS_BLEND:
        decoded = blend(m, decoded, m.ram.halves[read_half(m, x, y)])
    m.ram.halves[write_half(m, x, y)] = decoded


@inline
def stamp_painted(m: Machine, x: int, y: int) -> None:
    stamp_pixel(m, 2 * (write_half(m, x, y) ^ HALF_ORDER))
