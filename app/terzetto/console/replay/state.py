"""The replayer's memory: a larger copy of VRAM, called the shadow, and its working space."""

from typing import Annotated

from terzetto.console.cel.state import WIDEST_SPAN
from terzetto.console.compiler.layout import I32, I64, U16, U32, Array, Flag, Struct, array, state
from terzetto.console.compiler.marks import inline
from terzetto.console.draw_log.state import VRAM_WORDS
from terzetto.console.machine import Machine
from terzetto.console.video.state import PAGE_WORDS, PAL_HEIGHT, WIDE_WIDTH
from terzetto.core.console_settings import LARGEST_SCALE

SHADOW_SAMPLES = 2 * VRAM_WORDS * LARGEST_SCALE**2
SPAN = 2 * WIDEST_SPAN * LARGEST_SCALE  # a power of two above the samples in any line
PICTURE_SAMPLES = 1 << (WIDE_WIDTH * PAL_HEIGHT * LARGEST_SCALE**2).bit_length()


@state
class Replay(Struct):
    # It runs nothing. It holds the log, and the cel's registers for the decoder and blending.
    machine: Machine
    scale: I64
    width: I64  # of the picture, in samples
    is_scanned: Annotated[Array[bool], array(Flag, PAL_HEIGHT)]  # by the console's line
    # For each sample of the span being drawn: its texel's column and row, and the decoded texel.
    columns: Annotated[Array[int], array(I32, SPAN)]
    rows: Annotated[Array[int], array(I32, SPAN)]
    texels: Annotated[Array[int], array(U32, SPAN)]
    # For each of the cel's rows: where it is, in the log or the shadow, and its length.
    row_starts: Annotated[Array[int], array(I32, SPAN)]
    row_lengths: Annotated[Array[int], array(I32, SPAN)]
    serial_page: Annotated[Array[int], array(U16, 2 * PAGE_WORDS * LARGEST_SCALE**2 + SPAN)]
    picture: Annotated[Array[int], array(U16, PICTURE_SAMPLES + SPAN)]
    shadow: Annotated[Array[int], array(U16, SHADOW_SAMPLES + SPAN)]


@inline
def sample_index(r: Replay, place: int, plane: int) -> int:
    """Where a word's samples start in the shadow, on one of its 2 x scale lines.

    Each of those lines has a plane of its own, so that a span's samples lie side by side.
    """
    return (plane * VRAM_WORDS + place) * r.scale


@inline
def line_index(r: Replay, first: int, pitch: int, y: int) -> int:
    """Where line y of a picture starts in the shadow, counting lines of samples."""
    pair = y // (2 * r.scale)
    return sample_index(r, first + pair * pitch, y - 2 * r.scale * pair)
