"""How long drawing holds the bus: a fit to measurements of a console, within 7% on average."""

from terzetto.console.cel.flags import BOTH_ENGINES
from terzetto.console.clock import MICROSECOND
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine

# Nanoseconds.
CEL = 2700
ROW = 400
TEXEL, MAGNIFYING = 39, 72
SOURCE_WORD = 165
PIXEL_WRITTEN, PIXEL_READ = 70, 190
LINE_CROSSED = 4  # not measured: it keeps tall, empty texels from being free

CEL_TIME = CEL * MICROSECOND // 1000


@inline
def _percent_with_both_engines(m: Machine) -> int:
    cel = m.cel
    if not m.workspace.canvas.pixels_written:
        return 52
    if abs(cel.hdy) > abs(cel.hdx):
        return 97
    return 70 if abs(cel.vdy) <= 1 << 16 else 95 if abs(cel.vdy) < 2 << 16 else 82


@inline
def row_time(m: Machine, texels: int, words: int, lines: int) -> int:
    """For the row just drawn, which spanned this many lines of the clip window."""
    cel = m.cel
    is_magnified = max(abs(cel.hdx) >> 4, abs(cel.hdy) >> 4, abs(cel.vdx), abs(cel.vdy)) > 1 << 16
    per_texel = TEXEL + (MAGNIFYING if is_magnified else 0)
    tallest = (abs(cel.vdy) + ((abs(cel.hdy) + texels * abs(cel.hddy)) >> 4)) >> 16
    per_texel += LINE_CROSSED * min(tallest, lines)
    per_pixel = PIXEL_WRITTEN + (PIXEL_READ if m.workspace.recipe.blends else 0)
    cost = ROW + texels * per_texel + words * SOURCE_WORD
    cost += m.workspace.canvas.pixels_written * per_pixel
    percent = _percent_with_both_engines(m) if cel.flags & BOTH_ENGINES else 100
    return cost * percent * MICROSECOND // 100_000
