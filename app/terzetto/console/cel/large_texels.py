"""The fast path for rows of large texels at any angle: each is painted a span at a time."""

from terzetto.console.cel.decoder import NEEDS_BLEND, READS_BUFFER, blend
from terzetto.console.cel.projector import (
    Point,
    Quad,
    edges_from,
    extent,
    quad_between,
    spans_between,
    spans_on_line,
)
from terzetto.console.cel.source import fill_texels
from terzetto.console.cel.spans import paint_span, paint_spans
from terzetto.console.cel.state import LARGEST_TEXEL, ROW_START, SPAN_START, few_vectors
from terzetto.console.compiler.layout import narrow, wide
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine

# A side of a texel: its first line, its height, its crossing there, its slope in 16.16, and what
# each pixel of slope adds to the crossing.
Side = tuple[int, int, int, int, int]
NO_CROSSING = (1 << 31) - 1


@inline
def _within(span: tuple[int, int], end: int) -> tuple[int, int]:
    """Where the part of a span between 0 and `end` starts, and its length if that is positive."""
    start = max(span[0], 0)
    return start, min(span[1], end) - start


@inline
def _side(start: Point, end: Point) -> Side:
    rises = end[1] < start[1]
    top, bottom = (end, start) if rises else (start, end)
    run, height = bottom[0] - top[0], bottom[1] - top[1]
    slope = ((abs(run) & 0xFF) << 16) // max(height & 0xFF, 1) + 1  # exact on up to 255 lines
    crossing = 2 * top[0] + (1 if rises else 0)
    return (
        narrow(top[1]),
        narrow(height),
        narrow(crossing),
        narrow(slope),
        narrow(-2 if run < 0 else 2),
    )


@inline
def _crossing(side: Side, y: int) -> int:
    """As the projector's, with no division."""
    top, height, crossing, slope, direction = side
    x = crossing + direction * ((y - top) * slope >> 16)
    return x if (y >= top) & (y < top + height) else narrow(NO_CROSSING)


@inline
def _find_spans(m: Machine, quad: Quad, top: int, height: int) -> bool:
    """Note what a texel covers of all its lines at once. False if a line has two spans.

    If true, the pixels are counted as written.
    """
    space, flags, right_edge = m.workspace, narrow(m.cel.flags), narrow(m.workspace.canvas.right)
    a, b = _side(quad[0], quad[1]), _side(quad[1], quad[2])
    c, d = _side(quad[2], quad[3]), _side(quad[3], quad[0])
    folds = pixels = narrow(0)
    for n in range(few_vectors(height)):
        y = narrow(top) + n
        crossings = _crossing(a, y), _crossing(b, y), _crossing(c, y), _crossing(d, y)
        (left, right), second = spans_between(crossings, flags)
        start = max(left, narrow(0))
        length = max(min(right, right_edge) - start, 0) if y < narrow(top + height) else 0
        space.span_starts[n], space.span_lengths[n] = start, length
        space.span_texels[n] = SPAN_START
        pixels += length
        folds |= second[1] - second[0]
    space.canvas.pixels_written += 0 if folds else wide(pixels)
    return folds == 0


@inline
def _paint_line_by_line(m: Machine, quad: Quad, top: int, height: int) -> None:
    for y in range(top, top + height):
        for span in spans_on_line(quad, y, m.cel.flags):
            left, count = _within(span, m.workspace.canvas.right)
            if count > 0:
                paint_span(m, SPAN_START, left, count, y)


@inline
def _draw_texel(m: Machine, quad: Quad, decoded: int) -> None:
    space, across, down = m.workspace, extent(quad, 0), extent(quad, 1)
    _, width = _within(across, space.canvas.right)
    top, height = _within(down, space.canvas.bottom)
    if min(width, height) <= 0:
        return
    if (decoded & (NEEDS_BLEND | READS_BUFFER)) == NEEDS_BLEND:
        decoded = blend(m, decoded, 0)
    fill_texels(m, SPAN_START, width, decoded)
    is_huge = max(across[1] - across[0], down[1] - down[0]) > LARGEST_TEXEL
    if not is_huge and _find_spans(m, quad, top, height):
        paint_spans(m, top, 0, height, decoded & NEEDS_BLEND)
    else:
        _paint_line_by_line(m, quad, top, height)


@unit
def project_large_texels(m: Machine, first: int, count: int) -> None:
    upper, lower = edges_from(m.cel, first)
    for n in range(count):
        decoded = m.workspace.texels[ROW_START + first + n]
        if decoded:
            _draw_texel(m, quad_between(upper, lower, n, n + 1), decoded)
