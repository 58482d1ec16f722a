"""Where the rows of a batch lie, which is known before they are unpacked."""

from terzetto.console.cel.ccb import height_of
from terzetto.console.cel.flags import PACKED
from terzetto.console.cel.projector import Edge, Point, extent, quad_between
from terzetto.console.cel.rows import visible_lines
from terzetto.console.cel.source import longest_row, unpacked_width
from terzetto.console.cel.state import BATCH_ROWS, CelEngine, few_vectors
from terzetto.console.cel.super_clipping import before_leaving, clips_rows
from terzetto.console.compiler.layout import narrow
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine

SHORT_ROW = 64  # texels


@inline
def widest_row(cel: CelEngine) -> int:
    """The most texels that a row in a batch may have."""
    return min(2 * height_of(cel), SHORT_ROW) if cel.flags & PACKED else unpacked_width(cel)


@inline
def _reach(cel: CelEngine, hd: int, vd: int, hdd: int) -> int:
    """The most that two corners of any texel can differ by along one axis, in the rows left."""
    along = (abs(hd) + cel.rows_left * abs(hdd) + 15) >> 4
    return (along + abs(vd) + widest_row(cel) * ((abs(hdd) + 15) >> 4) + 0xFFFF) >> 16


@inline
def texel_size(cel: CelEngine) -> tuple[int, int]:
    return _reach(cel, cel.hdx, cel.vdx, cel.hddx), _reach(cel, cel.hdy, cel.vdy, cel.hddy)


@inline
def row_edges(cel: CelEngine, row: int) -> tuple[Edge, Edge]:
    """The upper and lower edge of a later row. No register of a suitable cel can wrap round."""
    x, y = row * cel.vdx + cel.x, row * cel.vdy + cel.y
    hdx, hdy = row * cel.hddx + cel.hdx, row * cel.hddy + cel.hdy
    lower = x + cel.vdx, y + cel.vdy, (hdx + cel.hddx) >> 4, (hdy + cel.hddy) >> 4
    return (x, y, hdx >> 4, hdy >> 4), lower


@inline
def rows_are_inside(m: Machine, rows: int) -> bool:
    """Whether the clip window holds all of these rows, with room to spare for rounding."""
    cel, canvas = m.cel, m.workspace.canvas
    outline = quad_between(row_edges(cel, 0)[0], row_edges(cel, rows)[0], 0, widest_row(cel))
    (left, right), (top, bottom) = extent(outline, 0), extent(outline, 1)
    return min(left, top, canvas.right - right, canvas.bottom - bottom) > 1


@inline
def find_longest(m: Machine, rows: int, is_inside: bool) -> int:
    """Note where super-clipping ends each row. Returns how many come before one that has left."""
    cel, batch = m.cel, m.workspace.batch
    for n in range(BATCH_ROWS):
        batch.longest[n] = longest_row(cel)
    if not clips_rows(cel) or (is_inside and not cel.flags & PACKED):
        return rows
    for n in range(rows):
        upper, lower = row_edges(cel, n)
        batch.longest[n] = before_leaving(m, upper, lower, longest_row(cel))
        if not batch.longest[n]:
            return n
    return rows


@inline
def _row_end(start: int, step: int, texels: int) -> int:
    """As `corner`, along one axis, with no product that outgrows 32 bits."""
    return ((start + texels * (step & 0xFF) >> 8) + texels * (step >> 8)) >> 8


@inline
def _ends(edge: Edge, texels: int) -> tuple[Point, Point]:
    x, y, step_x, step_y = edge
    return (x >> 16, y >> 16), (_row_end(x, step_x, texels), _row_end(y, step_y, texels))


@inline
def find_lines(m: Machine, rows: int) -> None:
    for n in range(few_vectors(rows)):
        (upper, lower), longest = row_edges(m.cel, narrow(n)), narrow(m.workspace.batch.longest[n])
        (a, b), (d, c) = _ends(upper, longest), _ends(lower, longest)
        m.workspace.batch.lines[n] = visible_lines(m, (a, b, c, d), longest)
