"""The video display list (VDL): a chain of entries, each read in the blanking before a line."""

from terzetto.console.compiler.marks import inline, routine
from terzetto.console.machine import Machine
from terzetto.console.memory import dma_read_word
from terzetto.console.video.state import Display

# An entry's first word.
LINE_COUNT = 0x1FF
LOAD_PREVIOUS, LOAD_CURRENT = 1 << 15, 1 << 16
PREVIOUS_STEPS_ITSELF = 1 << 17
RELATIVE_LINK = 1 << 18
DOUBLE_HEIGHT = 1 << 19
SHOW_PIXELS = 1 << 21
STRIDES = (320, 384, 512, 640, 1024, 320, 320, 320)
REST_OF_THE_FIELD = 1 << 10

# The display control word. Its normal settings repeat 11 bits higher for fixed-CLUT pixels.
ONE_LINE_UNINTERPOLATED, COLOURS_ONLY = 1 << 0, 1 << 1
INTERPOLATE_VERTICALLY = 1 << 3
V_SOURCE_SHIFT = 8
WINDOW_SHIFT = 11
_TWO_BIT_SETTINGS = 0x150 | 0x150 << WINDOW_SHIFT  # the low bit of each; 3 means "as it was"

CONTROL_WORD, BACKGROUND_WORD = 0xC, 0xE0
_CHANNELS_WRITTEN = (0xFF_FFFF, 0x00_00FF, 0x00_FF00, 0xFF_0000)


@inline
def _apply_word(display: Display, word: int, takes_control: bool) -> None:
    if not word >> 31:
        index, written = word >> 24 & 31, _CHANNELS_WRITTEN[word >> 29 & 3]
        display.clut[index] = (display.clut[index] & ~written) | (word & written)
    elif word >> 24 == BACKGROUND_WORD:
        display.background = word & 0xFF_FFFF
    elif word >> 28 == CONTROL_WORD and takes_control:
        kept = 3 * (word & (word >> 1) & _TWO_BIT_SETTINGS)
        display.control = (word & ~kept) | (display.control & kept)


@routine
def load_entry(m: Machine) -> None:
    display, entry = m.display, m.display.next_entry
    display.dma = dma = dma_read_word(m, entry)
    if dma & LOAD_CURRENT:
        display.current = dma_read_word(m, entry + 4)
    if dma & LOAD_PREVIOUS:
        display.previous = dma_read_word(m, entry + 8)
    display.next_entry = dma_read_word(m, entry + 12) + (entry + 16 if dma & RELATIVE_LINK else 0)
    display.lines_left = dma & LINE_COUNT if dma & LINE_COUNT else REST_OF_THE_FIELD
    display.control &= ~COLOURS_ONLY
    for n in range(dma >> 9 & 63):
        word = dma_read_word(m, entry + 16 + 4 * n)
        _apply_word(display, word, not display.control & COLOURS_ONLY)


@inline
def _one_line_on(dma: int, address: int) -> int:
    """The address of the next line's pixels. A word holds a pixel and the one below it."""
    row_pair = 4 * STRIDES[dma >> 23 & 7]
    if dma & DOUBLE_HEIGHT:
        return address + row_pair
    return address + (row_pair - 2 if address & 2 else 2)


@inline
def finish_line(display: Display) -> None:
    steps = display.dma & PREVIOUS_STEPS_ITSELF
    display.previous = _one_line_on(display.dma, display.previous) if steps else display.current
    display.current = _one_line_on(display.dma, display.current)
    display.control &= ~ONE_LINE_UNINTERPOLATED
    display.lines_left -= 1
