"""The fast path for rows of axis-aligned texels: scaled once, then painted on each line."""

from terzetto.console.cel.flags import CLOCKWISE, COUNTER_CLOCKWISE, NO_REGION_FILL
from terzetto.console.cel.paint import paint_span
from terzetto.console.cel.projector import corner, lower_edge, upper_edge
from terzetto.console.cel.source import fill_texels
from terzetto.console.cel.state import ROW_START, SPAN_START, CelEngine
from terzetto.console.compiler.marks import inline, routine
from terzetto.console.machine import Machine

ONE_PIXEL = 1 << 16


@inline
def is_axis_aligned(cel: CelEngine) -> bool:
    upper, lower = upper_edge(cel), lower_edge(cel)
    is_level = upper[3] == 0 and lower[3] == 0 and upper[0] == lower[0] and upper[2] == lower[2]
    is_magnified = max(abs(upper[2]), abs(cel.vdy)) > ONE_PIXEL
    return is_level and not (is_magnified and cel.flags & NO_REGION_FILL)


@inline
def _stretch(m: Machine, count: int, start: int, step: int) -> None:
    """Lay texels out from left to right, so that each replaces the excess of the one before."""
    right = m.workspace.canvas.right
    column, direction = (0, 1) if step > 0 else (count - 1, -1)
    position = min(start, start + count * step)
    left = min(max(position >> 16, 0), right)
    for _ in range(count):
        position += abs(step)
        end = min(max(position >> 16, 0), right)
        fill_texels(m, SPAN_START + left, end - left, m.workspace.texels[ROW_START + column])
        left = end
        column += direction


@routine
def project_axis_aligned_row(m: Machine, count: int) -> None:
    canvas, upper = m.workspace.canvas, upper_edge(m.cel)
    (x0, y0), (x1, y1) = corner(upper, 0), corner(lower_edge(m.cel), count)
    if not m.cel.flags & (CLOCKWISE if (x1 > x0) == (y1 > y0) else COUNTER_CLOCKWISE):
        return
    left, right = max(min(x0, x1), 0), min(max(x0, x1), canvas.right)
    first = ROW_START + left - x0
    if upper[2] != ONE_PIXEL:
        _stretch(m, count, upper[0], upper[2])
        first = SPAN_START + left
    for y in range(max(min(y0, y1), 0), min(max(y0, y1), canvas.bottom)):
        paint_span(m, first, left, max(right - left, 0), y)
