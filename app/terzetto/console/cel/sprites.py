"""The fast path for cels whose texels are exactly pixels, where a row needs no projecting."""

from terzetto.console.cel.axis_aligned import ONE_PIXEL
from terzetto.console.cel.flags import CLOCKWISE, COUNTER_CLOCKWISE
from terzetto.console.cel.source import opaque_columns, unpack_columns
from terzetto.console.cel.spans import paint_span
from terzetto.console.cel.state import ROW_START, CelEngine
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine

LOWEST_START = 1 << 30  # so that no row's position wraps round


@inline
def is_unscaled(cel: CelEngine) -> bool:
    """Whether each texel is drawn as one pixel, and each row along a line, in either direction."""
    if abs(cel.hdx) != ONE_PIXEL << 4 or cel.hdy | cel.vdx | cel.hddx | cel.hddy:
        return False
    winding = CLOCKWISE if (cel.hdx > 0) == (cel.vdy > 0) else COUNTER_CLOCKWISE
    return abs(cel.vdy) == ONE_PIXEL and (cel.flags & winding) != 0


@inline
def is_sprite(cel: CelEngine) -> bool:
    return is_unscaled(cel) and min(cel.hdx, cel.vdy) > 0 and cel.y < LOWEST_START


@inline
def _visible_columns(m: Machine, texels: int) -> tuple[int, int]:
    left = m.cel.x >> 16
    return max(-left, 0), min(texels, m.workspace.canvas.right - left)


@inline
def sprite_row_shows(m: Machine, texels: int) -> bool:
    first, end = _visible_columns(m, texels)
    return first < end and 0 <= m.cel.y >> 16 < m.workspace.canvas.bottom


@inline
def draw_sprite_row(m: Machine, texels: int) -> int:
    """Returns the row's length, which is less than `texels` if a packed row ends."""
    first, end = _visible_columns(m, texels)
    texels = unpack_columns(m, texels, first, end)
    first, end = opaque_columns(m, first, min(end, texels))
    if first < end:
        x, y = (m.cel.x >> 16) + first, m.cel.y >> 16
        paint_span(m, ROW_START + first, x, end - first, y)
    return texels
