"""Reads a cel control block. Optional words that are absent take no room."""

from terzetto.console.bits import WORD
from terzetto.console.cel.flags import (
    CLOCKWISE,
    COUNTER_CLOCKWISE,
    DEPTHS,
    DROP_IF_TURNED,
    LIKE_FRAME_BUFFER,
    LOAD_PERSPECTIVE,
    LOAD_PIXC,
    LOAD_PLUT,
    LOAD_POSITION,
    LOAD_SIZE,
    NEXT_ABSOLUTE,
    PACKED,
    PLUT_ABSOLUTE,
    PREAMBLE_IN_CCB,
    SKIP,
    SOURCE_ABSOLUTE,
)
from terzetto.console.cel.registers import POINTER_BITS, plut_pair, set_plut_pair
from terzetto.console.cel.state import PLUT_SIZE, CelEngine
from terzetto.console.compiler.layout import narrow
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine
from terzetto.console.memory import word_index

FIXED_WORDS = 6


@inline
def depth_of(cel: CelEngine) -> int:
    return DEPTHS[cel.pre0 & 7]


@inline
def is_like_frame_buffer(cel: CelEngine) -> bool:
    return not cel.flags & PACKED and (cel.pre1 & LIKE_FRAME_BUFFER) != 0


@inline
def height_of(cel: CelEngine) -> int:
    return ((cel.pre0 >> 6 & 0x3FF) + 1) * (2 if is_like_frame_buffer(cel) else 1)


@inline
def _pointer(m: Machine, index: int, absolute_flag: int) -> int:
    origin = 0 if m.cel.flags & absolute_flag else 4 * (index + 1)
    return (origin + m.ram.words[index]) & POINTER_BITS


@inline
def _vector(m: Machine, index: int) -> tuple[int, int]:
    return m.ram.words[index], m.ram.words[index + 1]


@inline
def _load_preamble(m: Machine, in_ccb: int) -> None:
    cel = m.cel
    index = in_ccb if cel.flags & PREAMBLE_IN_CCB else word_index(cel.source)
    cel.pre0 = m.ram.words[index]
    if not cel.flags & PACKED:
        cel.pre1 = m.ram.words[index + 1]
    if not cel.flags & PREAMBLE_IN_CCB:
        cel.source += 4 if cel.flags & PACKED else 8


@inline
def _load_plut(m: Machine) -> int:
    """Load the cel's palette (PLUT), and return the number of words read."""
    depth, start, changes = depth_of(m.cel), word_index(m.cel.plut_address), narrow(0)
    pairs = PLUT_SIZE // 2 if depth > 4 else 8 if depth == 4 else 4
    for pair in range(pairs):
        changes |= m.ram.words[start + pair] ^ plut_pair(m.cel, pair)
    if changes:
        for pair in range(pairs):
            set_plut_pair(m, pair, m.ram.words[start + pair])
    return pairs


@inline
def _is_turned_away(cel: CelEngine) -> bool:
    area = (cel.hdx >> 1) * cel.vdy - (cel.hdy >> 1) * cel.vdx
    return area != 0 and not cel.flags & (CLOCKWISE if area > 0 else COUNTER_CLOCKWISE)


@inline
def load_ccb(m: Machine) -> int:
    """Load the next cel's CCB. Returns the number of words that take time to read.

    A skipped cel still loads what later cels may inherit, but takes the time of its fixed words.
    """
    cel = m.cel
    cel.ccb, ccb = cel.next_ccb, word_index(cel.next_ccb)
    cel.flags = flags = m.ram.words[ccb]
    cel.next_ccb = _pointer(m, ccb + 1, NEXT_ABSOLUTE)
    cel.source = _pointer(m, ccb + 2, SOURCE_ABSOLUTE)
    cel.plut_address = _pointer(m, ccb + 3, PLUT_ABSOLUTE)
    if flags & LOAD_POSITION and not flags & SKIP:
        cel.x, cel.y = _vector(m, ccb + 4)
    words = FIXED_WORDS
    if flags & LOAD_SIZE:
        cel.hdx, cel.hdy = _vector(m, ccb + words)
        cel.vdx, cel.vdy = _vector(m, ccb + words + 2)
        words += 4
    if flags & LOAD_PERSPECTIVE:
        cel.hddx, cel.hddy = _vector(m, ccb + words)
        words += 2
    if flags & LOAD_PIXC:
        cel.pixc = m.ram.words[ccb + words]
        words += 1
    _load_preamble(m, ccb + words)
    words += 1 if flags & PACKED else 2
    if flags & LOAD_PLUT:
        words += _load_plut(m)

    cel.position_vh = (cel.y >> 14 & 2) | (cel.x >> 15 & 1)  # the half-pixel bits
    cel.last_row_length = 0
    cel.last_row_pixels = WORD  # so that all of the first row's pixels count as paired
    cel.rows_left = height_of(cel)
    if flags & SKIP or not depth_of(cel) or (flags & DROP_IF_TURNED and _is_turned_away(cel)):
        cel.rows_left = 0
    return FIXED_WORDS if flags & SKIP else words
