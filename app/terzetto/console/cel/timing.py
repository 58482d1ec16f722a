"""How long drawing holds the bus. The constants are a fit to measurements of a console.

In each row the memory reads the source and writes pixels while the corner engines work out where
texels land, so the row takes as long as the slower of the two. What a texel and a pixel cost is
worked out once for a cel, from the shape of the texel in its middle.
"""

from terzetto.console.bits import signed
from terzetto.console.cel.ccb import height_of
from terzetto.console.cel.flags import BOTH_ENGINES
from terzetto.console.cel.source import likely_width
from terzetto.console.cel.state import CelEngine, Costs
from terzetto.console.clock import MICROSECOND
from terzetto.console.compiler.marks import inline, routine
from terzetto.console.machine import Machine

# Times are in nanoseconds. They, lengths and fractions are scaled by ONE where they are multiplied.
ONE_SHIFT = 8
ONE = 1 << ONE_SHIFT

CEL, CCB_WORD = 471, 93
ROW = 433

# The memory
SOURCE_WORD, SOURCE_WORD_WITH_BOTH = 216, 141  # one engine's wait for a word hides the other's
BURST = 4  # words; a row reads at least one burst, and one word past its end
PIXEL_WRITTEN, PIXEL_READ = 88, 176
PIXEL_DOWNWARD = 21  # more for each pixel of a row that runs down the screen, across memory pages
TURNAROUND = 25  # more for a write between reads, of up to BURST a word, with both engines
PAIRED, PAIRED_IF_TALL = 140, 70  # the fraction saved when both engines write side by side

# A corner engine
TEXEL, TEXEL_WITH_AREA = 48, 23
PACKET = 67
LINE = 116  # for each line of a texel that has several, and once for a wide one that has not
SLANTED = 207  # for a slanted texel of several pixels, whose edges have to be traced
TALLEST = 16  # lines charged for; no texel over 4 was measured, apart from fills
MEMORY_STALL = 52  # the fraction of the memory's time for which it stands still

LINE_CROSSED = 4  # not measured: it keeps tall, empty texels from being free


@inline
def _unscaled(value: int) -> int:
    return value >> ONE_SHIFT  # the compiler makes slower code of a division


@inline
def in_clock_units(nanoseconds: int) -> int:
    return max(nanoseconds, 0) * MICROSECOND // 1000  # with a known sign, dividing is quicker


@inline
def ccb_time(words: int) -> int:
    return CEL + words * CCB_WORD


@inline
def _fraction(value: int) -> int:
    return min(max(value, 0), ONE)


@inline
def _middle_texel(cel: CelEngine) -> tuple[int, int, int, int]:
    """The sides of the cel's middle texel."""
    rows, columns = cel.rows_left - height_of(cel) // 2, likely_width(cel) // 2
    hdx, hdy = signed(cel.hdx + rows * cel.hddx, 32), signed(cel.hdy + rows * cel.hddy, 32)
    vdx, vdy = cel.vdx + (columns * cel.hddx >> 4), cel.vdy + (columns * cel.hddy >> 4)
    return hdx >> 12, hdy >> 12, vdx >> 8, vdy >> 8


@inline
def _texel_cost(hdx: int, hdy: int, vdx: int, vdy: int, area: int) -> int:
    """Corners fall on whole pixels, so a side of 1.25 makes a quarter of the texels two long."""
    width, height = max(hdx, vdx), max(hdy, vdy)
    cost = TEXEL * ONE + TEXEL_WITH_AREA * _fraction(area)
    if max(width, height, area) <= ONE:
        return cost
    wide, tall = _fraction(width - ONE), _fraction(height - ONE)
    slanted = _unscaled(_fraction(min(hdx, vdx) + min(hdy, vdy)) * _fraction(area - ONE))
    filling = LINE * (tall + min(max(height - ONE, 0), TALLEST * ONE))
    filling += _unscaled((LINE * wide + SLANTED * slanted) * (ONE - tall))
    return cost + _unscaled(_unscaled(filling * _fraction(hdx + vdx) * _fraction(hdy + vdy)))


@routine
def prepare_costs(m: Machine) -> None:
    """Work out the cel's time for a texel and for a pixel. Call it after `prepare_config`."""
    costs = m.workspace.costs
    hdx, hdy, vdx, vdy = _middle_texel(m.cel)
    area = _unscaled(abs(hdx * vdy - hdy * vdx))
    hdx, hdy, vdx, vdy = abs(hdx), abs(hdy), abs(vdx), abs(vdy)
    downward = ONE * hdy // max(hdx + hdy, 1) if hdy else 0
    access = PIXEL_WRITTEN + (PIXEL_READ if m.workspace.config.reads_buffer else 0)
    costs.texel = _texel_cost(hdx, hdy, vdx, vdy, area)
    costs.pixel = access * ONE + PIXEL_DOWNWARD * downward
    costs.has_both_engines = (m.cel.flags & BOTH_ENGINES) != 0 and height_of(m.cel) > 1
    is_tall = max(hdy, vdy) > ONE
    paired = _unscaled(PAIRED_IF_TALL * _fraction(max(hdx, vdx) - ONE)) if is_tall else PAIRED
    costs.pairing = _unscaled(access * paired * (ONE - downward))


@inline
def memory_time(costs: Costs, words: int, pixels: int, last_row_pixels: int) -> int:
    words = max(words + 1, BURST)
    if not costs.has_both_engines:
        return words * SOURCE_WORD + _unscaled(pixels * costs.pixel)
    writing = pixels * costs.pixel - min(pixels, last_row_pixels) * costs.pairing
    turning = min(pixels, BURST * words) * TURNAROUND
    return words * SOURCE_WORD_WITH_BOTH + turning + _unscaled(writing)


@inline
def engine_time(costs: Costs, texels: int, packets: int, passed_over: int) -> int:
    passed_over = min(passed_over, texels)
    time = _unscaled((texels - passed_over) * costs.texel) + passed_over * TEXEL + packets * PACKET
    return time >> 1 if costs.has_both_engines else time


@inline
def crossing_time(cel: CelEngine, hdy: int, texels: int, lines: int) -> int:
    """The least time for a row with this HDY that spans `lines` lines of the clip window."""
    tallest = (abs(cel.vdy) + ((abs(hdy) + texels * abs(cel.hddy)) >> 4)) >> 16
    return texels * min(tallest, lines) * LINE_CROSSED


@inline
def row_time(memory: int, engine: int, crossing: int) -> int:
    return ROW + max(memory, engine + _unscaled(memory * MEMORY_STALL), crossing)
