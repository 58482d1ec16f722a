"""The display generator's registers, and the picture that it is making."""

from typing import Annotated

from terzetto.console.compiler.layout import (
    I64,
    U16,
    U32,
    Array,
    Flag,
    Struct,
    aligned_state,
    array,
    state,
)
from terzetto.core.field import CLUT_ENTRIES, LINE_WORDS

PAGE_WORDS = 512
WIDTH, WIDE_WIDTH = 320, 384
NTSC_HEIGHT, PAL_HEIGHT = 240, 288


@state
class Display(Struct):
    clut: Annotated[Array[int], array(U32, CLUT_ENTRIES)]
    background: U32
    control: U32
    dma: U32  # the first word of the entry in force
    next_entry: U32
    lines_left: I64
    current: U32  # where the line's pixels are
    previous: U32  # where the interpolator's upper row is
    line: I64  # the next to be scanned, as the vertical counter numbers it
    serial_page: Annotated[Array[int], array(U32, PAGE_WORDS)]
    fill_word: U32


@aligned_state
class Scanout(Struct):
    width: I64
    height: I64
    pixels: Annotated[Array[int], array(U16, WIDE_WIDTH * (PAL_HEIGHT + 2))]
    lines: Annotated[Array[int], array(U32, LINE_WORDS * PAL_HEIGHT)]
    # For a line that has one, its second row: its own previous row, or the lower of 480.
    second_rows: Annotated[Array[int], array(U16, WIDE_WIDTH * (PAL_HEIGHT + 2))]
    has_second_row: Annotated[Array[bool], array(Flag, PAL_HEIGHT)]
    has_changed: Flag  # whether any row or line has, since the host last took the picture
    row_above: U32  # the address that the line before showed
    addresses: Annotated[Array[int], array(U32, PAL_HEIGHT)]  # of each line, for the inspector
    buffer: U32  # the address of the middle line, which tells one frame buffer from another
