"""Super-clipping gives up on a row, or a cel, that has left the clip window and is heading away.

It saves time and changes no pixel. Our fast paths also skip the part of a row before it enters.
"""

from terzetto.console.bits import signed
from terzetto.console.cel.flags import CLIP_CEL, CLIP_ROWS, SUPER_CLIPPING
from terzetto.console.cel.projector import Edge, from_column, lower_edge, upper_edge
from terzetto.console.cel.state import CelEngine
from terzetto.console.compiler.marks import inline, routine
from terzetto.console.machine import Machine

Side = tuple[int, int, int]  # its axis, the direction that leads out, and where outside begins
LAST_OF_ZERO = 0xFFFF  # a texel stops short of its last corner, so a corner at 0 is outside


@inline
def clips_rows(cel: CelEngine) -> bool:
    return (cel.flags & CLIP_ROWS) != 0 and (cel.control & SUPER_CLIPPING) != 0


@inline
def _sides(m: Machine) -> tuple[Side, Side, Side, Side]:
    right, bottom = m.workspace.canvas.right << 16, m.workspace.canvas.bottom << 16
    return (0, -1, LAST_OF_ZERO), (1, -1, LAST_OF_ZERO), (0, 1, right), (1, 1, bottom)


@inline
def _past(edge: Edge, side: Side) -> tuple[int, int]:
    """How far outside an edge starts, and how much further each column takes it."""
    axis, outward, boundary = side
    start, step = (edge[1], edge[3]) if axis else (edge[0], edge[2])
    return outward * (start - boundary), outward * step


@inline
def _leaving_column(edge: Edge, side: Side, texels: int) -> int:
    start, step = _past(edge, side)
    if step < 0 or start + texels * step < 0:
        return texels
    return 0 if start >= 0 else (step - start - 1) // max(step, 1)


@inline
def before_leaving(m: Machine, upper: Edge, lower: Edge, texels: int) -> int:
    for side in _sides(m):
        texels = max(_leaving_column(upper, side, texels), _leaving_column(lower, side, texels))
    return texels


@routine
def texels_before_leaving(m: Machine, texels: int) -> int:
    """How many of this row's texels come before it leaves the window for good."""
    return before_leaving(m, upper_edge(m.cel), lower_edge(m.cel), texels)


@inline
def _backwards_from(edge: Edge, column: int) -> Edge:
    x, y, step_x, step_y = from_column(edge, column)
    return x, y, -step_x, -step_y


@routine
def visible_columns(m: Machine, texels: int) -> tuple[int, int]:
    """The first of this row's texels that may be in the window, and one past the last."""
    end = texels_before_leaving(m, texels)
    upper, lower = _backwards_from(upper_edge(m.cel), end), _backwards_from(lower_edge(m.cel), end)
    return end - before_leaving(m, upper, lower, end), end


@routine
def cel_has_left(m: Machine) -> bool:
    """Whether the cel may end here, because every row that remains is outside and heading away."""
    cel, rows = m.cel, m.cel.rows_left
    if not cel.flags & CLIP_CEL:
        return False
    x, y = cel.x + rows * cel.vdx, cel.y + rows * cel.vdy
    hdx, hdy = cel.hdx + rows * cel.hddx, cel.hdy + rows * cel.hddy
    for value in (x, y, hdx, hdy):
        if value != signed(value, 32):
            return False  # it wraps round, perhaps into the window
    for side in _sides(m):
        start, step = _past(upper_edge(cel), side)
        last_start, last_step = _past((x, y, hdx >> 4, hdy >> 4), side)
        if 0 <= start <= last_start and min(step, last_step) >= 0:
            return True
    return False
