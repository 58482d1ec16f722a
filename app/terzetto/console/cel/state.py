"""The engine's registers, and the working space for the cel being drawn."""

from typing import Annotated

from terzetto.console.compiler.layout import (
    I32,
    I64,
    U8,
    U16,
    U32,
    Array,
    Flag,
    Struct,
    Union,
    aligned_state,
    array,
    narrow,
    state,
)
from terzetto.console.compiler.marks import inline

IDLE, DRAWING, PAUSED = range(3)
PLUT_SIZE = 32

LONGEST_ROW = 4096  # texels; an unpacked row has 2048 at most
WIDEST_SPAN = 2048  # pixels
CHUNK = 4  # a mask is queued this many pixels at a time; later ones overwrite the excess
VECTOR = 8  # vectorised loops run on to a multiple of this, so that they need no slow ending
ROW_START = 16  # in `texels`, after the texels that SKIPX drops
SPAN_START = ROW_START + LONGEST_ROW + 128  # in `texels`, a row stretched to pixels

TABLE_SIZE = 256  # texels
RAW_TABLE = 4  # the one in `decoded` that leaves each texel raw
TABLES_A_MODE = 64
MASK_COUNT = 2048
LARGEST_MASK = 96
PIXEL_QUEUE_SIZE = 512
LARGEST_TEXEL = 128  # pixels on a side, for its spans to be found at once
TEXELS_AT_ONCE = 64  # each has a bit in one int
BATCH_ROWS, BATCH_TEXELS = 32, 512
SHORT_LOOP = 256  # more than `few_vectors` can give


@inline
def whole_vectors(count: int) -> int:
    """A loop's length, rounded up, and in bounds that let the compiler drop its own checks."""
    return min((count + VECTOR - 1) & (2 * WIDEST_SPAN - VECTOR), WIDEST_SPAN)


@inline
def few_vectors(count: int) -> int:
    """As `whole_vectors`, for a count that is under SHORT_LOOP."""
    return (count + VECTOR - 1) & (SHORT_LOOP - VECTOR)


@inline
def is_within(n: int, count: int) -> int:
    """1 if n is less than `count`, both being small. A comparison would be made 64 bits wide."""
    return (narrow(n) - narrow(count)) >> 15 & 1


@state
class CelEngine(Struct):
    """The cel engine's registers. All carry over to the next cel, and to the next list."""

    status: U8
    pause_requested: Flag
    control: U32  # CECONTROL
    widths: U32  # REGCTL0 to REGCTL3
    clip: U32
    read_base: U32
    write_base: U32
    ccb: U32
    next_ccb: U32
    plut_address: U32
    source: U32  # the row to be drawn next
    flags: U32
    x: I32  # 16.16, as are vdx and vdy
    y: I32
    vdx: I32
    vdy: I32
    hdx: I32  # 12.20, as are the rest
    hdy: I32
    hddx: I32
    hddy: I32
    pixc: U32
    pre0: U32
    pre1: U32
    plut: Annotated[Array[int], array(U16, PLUT_SIZE)]
    position_vh: U8
    rows_left: I64
    last_row_length: I64
    last_row_pixels: U32
    free_time: I64  # with instant cels, how much more may be drawn for nothing in this field


@state
class ModeTable(Struct):
    """A pixel-processor mode's result, by frame-buffer level, multiplier value and texel level."""

    key: I64
    changes_nothing: Flag
    levels: Annotated[Array[int], array(U8, 32 * 8 * 32)]


@state
class CoverageMask(Struct):
    """The pixels that a small texel of one shape covers, as offsets from its first corner."""

    shape: I32
    count: U32
    offsets: Annotated[Array[int], array(I64, LARGEST_MASK + 7)]  # so that it fills cache lines


@state
class PixelQueue(Union):
    """Scattered pixels. Each entry is written whole, and read as its point and then its texel."""

    entries: Annotated[Array[int], array(I64, 2 * WIDEST_SPAN)]
    parts: Annotated[Array[int], array(U32, 4 * WIDEST_SPAN)]


@state
class DecodeConfig(Struct):
    """How the current cel's texels become pixels."""

    key: I64  # what it was made from, apart from the PLUT; 0 if it must be made again
    depth: U8
    is_coded: Flag
    index_mask: U8
    index_base: U8
    repeats_bits: Flag
    blue_shift: U8
    blue_mask: U8
    draws_black: Flag
    mode_mask: U8  # P-mode = texel's P bit & mode_mask | mode_ones
    mode_ones: U8
    vh_from_texel: Flag
    swaps_vh: Flag
    position_vh: U8
    vh_from_buffer: Flag
    buffer_blue_shift: U8
    buffer_blue_mask: U8
    black: U16
    colour_mask: U16  # pixel = colour & colour_mask | VH & vh_mask | vh_ones
    vh_mask: U16
    vh_ones: U16
    tables: Annotated[Array[int], array(U8, 2)]  # by P-mode
    mode_bits: Annotated[Array[int], array(U32, 2)]  # a texel's blend flags and column mask
    reads_buffer: Flag
    needs_blend: Flag
    is_plain: Flag  # the pixel processor leaves every texel as it is
    filled: U8  # a bit for each table in `decoded` that is up to date
    cost_without_table: U16  # in texels, since the tables went out of date
    table: U8  # the one that unpacking uses
    # By `position_vh`, which changes as a cel moves, or RAW_TABLE; and then by texel, up to 8 bits.
    decoded: Annotated[Array[Array[int]], array(array(U32, TABLE_SIZE), RAW_TABLE + 1)]


@state
class Canvas(Struct):
    right: I64  # one past the clip window
    bottom: I64
    read_pitch: I64  # bytes in a pair of rows
    write_pitch: I64
    reads_neighbours: Flag  # a pixel may be read from where another is written
    has_own_pixels: Flag  # no two points of the clip window are written to one address
    reads_alike: Flag  # the window is read from RAM, with the pitch that it is written with
    first_word: I64  # the part of `ram.words` that the window may be written to
    end_word: I64
    pixels_written: I64


@state
class Costs(Struct):
    """The times that depend on the current cel, in 256ths of a nanosecond."""

    has_both_engines: Flag
    texel: I64
    pixel: I64
    pairing: I64  # saved on a pixel that is written together with one of the other engine's


@state
class Batch(Struct):
    """What each row's time depends on, kept until the pixels of all the rows are found."""

    longest: Annotated[Array[int], array(I32, SHORT_LOOP)]  # the most texels that a row may have
    lines: Annotated[Array[int], array(I32, SHORT_LOOP)]
    sources: Annotated[Array[int], array(U32, BATCH_ROWS)]  # where the next row starts
    strides: Annotated[Array[int], array(I32, SHORT_LOOP)]
    texels: Annotated[Array[int], array(I32, SHORT_LOOP)]
    packets: Annotated[Array[int], array(I32, SHORT_LOOP)]
    passed_over: Annotated[Array[int], array(I32, SHORT_LOOP)]
    pixels: Annotated[Array[int], array(U32, SHORT_LOOP)]  # from the row before the batch
    times: Annotated[Array[int], array(I32, SHORT_LOOP)]  # in nanoseconds
    kept: Annotated[Array[int], array(I32, SHORT_LOOP)]  # texels, without a transparent margin
    queue_ends: Annotated[Array[int], array(I32, SHORT_LOOP)]
    rows: Annotated[Array[int], array(U8, 4 * BATCH_TEXELS)]  # by texel, as is the next
    columns: Annotated[Array[int], array(U8, 4 * BATCH_TEXELS)]
    length: I64  # the texels kept from all the rows


@aligned_state
class CelWorkspace(Struct):
    config: DecodeConfig
    canvas: Canvas
    costs: Costs
    packets: I64  # in the row just unpacked
    texels_passed_over: I64  # by its transparent packets
    opaque_start: I64  # outside these, counting those that SKIPX drops, its texels are transparent
    opaque_end: I64
    texels: Annotated[Array[int], array(U32, 2 * LONGEST_ROW + WIDEST_SPAN)]
    batch: Batch
    shapes: Annotated[Array[int], array(I32, SHORT_LOOP)]
    slots: Annotated[Array[int], array(U32, SHORT_LOOP)]  # of the shapes, in `masks`
    origins: Annotated[Array[int], array(U32, SHORT_LOOP)]
    span_starts: Annotated[Array[int], array(U32, SHORT_LOOP)]  # each span's first x
    span_lengths: Annotated[Array[int], array(I32, SHORT_LOOP)]
    span_texels: Annotated[Array[int], array(U32, SHORT_LOOP)]  # its first texel's index
    queue: PixelQueue
    halves: Annotated[Array[int], array(U32, 2 * WIDEST_SPAN)]  # the queue's, in `ram.halves`
    blending: Annotated[Array[int], array(U32, 5 * WIDEST_SPAN)]  # texels, which become pixels
    changes: Annotated[Array[int], array(U32, WIDEST_SPAN)]  # the bits that blending flips
    under: Annotated[Array[int], array(U32, 2 * WIDEST_SPAN)]  # what they are blended with
    tables: Annotated[Array[ModeTable], array(ModeTable, 2 * TABLES_A_MODE)]
    masks: Annotated[Array[CoverageMask], array(CoverageMask, MASK_COUNT)]
