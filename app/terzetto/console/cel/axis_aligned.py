"""The fast path for rows of axis-aligned texels: scaled once, then painted on each line."""

from terzetto.console.cel.flags import CLOCKWISE, COUNTER_CLOCKWISE, NO_REGION_FILL
from terzetto.console.cel.projector import Edge, corner, edges_from, lower_edge, upper_edge
from terzetto.console.cel.source import fill_texels
from terzetto.console.cel.spans import paint_span
from terzetto.console.cel.state import (
    LONGEST_ROW,
    ROW_START,
    SPAN_START,
    WIDEST_SPAN,
    CelEngine,
    whole_vectors,
)
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine

ONE_PIXEL = 1 << 16
NARROW_TEXEL = 8  # pixels


@inline
def is_axis_aligned(cel: CelEngine) -> bool:
    upper, lower = upper_edge(cel), lower_edge(cel)
    is_level = upper[3] == 0 and lower[3] == 0 and upper[0] == lower[0] and upper[2] == lower[2]
    is_magnified = max(abs(upper[2]), abs(cel.vdy)) > ONE_PIXEL
    return is_level and not (is_magnified and cel.flags & NO_REGION_FILL)


@inline
def _stretch(m: Machine, first: int, count: int, edge: Edge, widest: int) -> None:
    """Lay texels out from left to right, so that each replaces the excess of the one before."""
    texels, right, start, step = m.workspace.texels, m.workspace.canvas.right, edge[0], edge[2]
    column, direction = (first, 1) if step > 0 else (first + count - 1, -1)
    position = min(start, start + count * step)
    left = min(max(position >> 16, 0), right)
    for _ in range(count):
        position += abs(step)
        end, decoded = min(max(position >> 16, 0), right), texels[(ROW_START + column) & 0x1FFF]
        if widest <= NARROW_TEXEL:
            for n in range(widest):
                texels[((SPAN_START + left) & 0x1FFF) + n] = decoded
        else:
            fill_texels(m, SPAN_START + left, end - left, decoded)
        left = end
        column += direction


@inline
def mirror(m: Machine, first: int, left: int, count: int) -> None:
    """As `_stretch`, for texels that are one pixel wide and run to the left."""
    texels, start = m.workspace.texels, ROW_START + (first & (LONGEST_ROW - 1))
    last = SPAN_START + (left + count - 1 & (WIDEST_SPAN - 1))
    for n in range(whole_vectors(count)):
        texels[last - n] = texels[start + n]


@inline
def project_axis_aligned_row(m: Machine, first: int, count: int) -> None:
    canvas, (upper, lower) = m.workspace.canvas, edges_from(m.cel, first)
    (x0, y0), (x1, y1) = corner(upper, 0), corner(lower, count)
    if not m.cel.flags & (CLOCKWISE if (x1 > x0) == (y1 > y0) else COUNTER_CLOCKWISE):
        return
    left, right = max(min(x0, x1), 0), min(max(x0, x1), canvas.right)
    span = ROW_START + first + left - x0
    if upper[2] != ONE_PIXEL:
        if upper[2] == -ONE_PIXEL:
            mirror(m, first + x0 - right, left, max(right - left, 0))
        elif abs(upper[2]) <= ONE_PIXEL:
            _stretch(m, first, count, upper, 1)
        elif abs(upper[2]) <= NARROW_TEXEL * ONE_PIXEL:
            _stretch(m, first, count, upper, NARROW_TEXEL)
        else:
            _stretch(m, first, count, upper, WIDEST_SPAN)
        span = SPAN_START + left
    for y in range(max(min(y0, y1), 0), min(max(y0, y1), canvas.bottom)):
        paint_span(m, span, left, max(right - left, 0), y)
