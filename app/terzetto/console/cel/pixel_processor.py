"""The pixel processor's arithmetic, and tables of its results for the modes in use.

A mode is one half of PIXC. It treats red, green and blue alike and separately.
"""

from terzetto.console.cel.flags import USE_AV, XOR
from terzetto.console.cel.state import TABLES_A_MODE, ModeTable
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine

FIRST_IS_BUFFER = 1 << 15
BY_CONSTANT, BY_AMV, BY_TEXEL_WITH_DIVIDER, BY_TEXEL = range(4)  # where the multiplier comes from
SECOND_IS_ZERO, SECOND_IS_CONSTANT, SECOND_IS_BUFFER, SECOND_IS_TEXEL = range(4)
SUBTRACT, EXTEND_SIGN, WRAP = 1, 2, 4  # the constant's low bits, with USE_AV
BRIGHTEST = 31


@inline
def reads_buffer(mode: int) -> bool:
    return (mode & FIRST_IS_BUFFER) != 0 or (mode >> 6 & 3) == SECOND_IS_BUFFER


@inline
def uses_amv(mode: int) -> bool:
    """Whether a mode multiplies by the value (AMV) that each texel carries beside its colour."""
    return (mode >> 13 & 3) == BY_AMV


@inline
def pick(code: int, first: int, second: int, third: int, fourth: int) -> int:
    """Select by a two-bit code, without the jump that would keep a loop from being vectorised."""
    return (fourth if code & 1 else third) if code & 2 else (second if code & 1 else first)


@inline
def controls_of(mode: int, flags: int) -> int:
    return mode >> 1 & 31 if flags & USE_AV else 0


@inline
def texel_divides(mode: int, controls: int) -> bool:
    return (mode >> 13 & 3) == BY_TEXEL_WITH_DIVIDER or controls >> 3 == 3


@inline
def can_be_finer(mode: int, flags: int) -> bool:
    """Whether a mode is arithmetic that also makes sense for levels of more than five bits."""
    controls = controls_of(mode, flags)
    return not (flags & XOR or controls & (EXTEND_SIGN | WRAP) or controls >> 3 == 3)


@inline
def _first_term(mode: int, controls: int, texel: int, amv: int, source: int) -> int:
    chosen = mode >> 13 & 3
    multiplier = pick(chosen, mode >> 10 & 7, amv, texel >> 2, texel >> 2)
    divider = texel if texel_divides(mode, controls) else mode >> 8
    return (source * (multiplier + 1)) >> (((divider - 1) & 3) + 1)  # codes 1, 2, 3 and then 0


@inline
def _second_term(mode: int, controls: int, constant: int, texel: int, buffer: int) -> int:
    value, divider = pick(mode >> 6, 0, constant, buffer, texel), controls >> 3
    return (value >> 1) & (value >> 2) if divider == 3 else value >> divider


@inline
def process_channel(mode: int, flags: int, texel: int, amv: int, buffer: int, fine: int) -> int:
    """One channel's result, from its level in the texel and in the frame buffer.

    Each level has `fine` bits below the console's five. That must be 0 unless `can_be_finer`.
    shaders/replay/pixel_processor.inc is the same in GLSL.

    >>> process_channel(0x1F81, 0, texel=20, amv=0, buffer=8, fine=0)  # the mean of the two
    14
    """
    controls, ones = controls_of(mode, flags), (32 << fine) - 1
    a = _first_term(mode, controls, texel >> fine, amv, buffer if mode & FIRST_IS_BUFFER else texel)
    b = _second_term(mode, controls, (mode >> 1 & 31) << fine, texel, buffer)
    subtracts = controls & SUBTRACT
    b ^= ones if subtracts else a & BRIGHTEST if flags & XOR else 0
    is_negative = b >> 4 if controls & EXTEND_SIGN else subtracts
    result = ((0 if flags & XOR else a) + b - (ones + 1) * is_negative + subtracts) >> (mode & 1)
    return result & BRIGHTEST if controls & WRAP else min(max(result, 0), BRIGHTEST << fine)


@inline
def _fill(table: ModeTable, mode: int, flags: int) -> None:
    for buffer in range(32 if reads_buffer(mode) else 1):
        for amv in range(8 if uses_amv(mode) else 1):
            first = (buffer & 31) << 8 | (amv & 7) << 5
            for texel in range(32):
                table.levels[first + texel] = process_channel(mode, flags, texel, amv, buffer, 0)
    differences = 0
    for texel in range(32):
        differences |= table.levels[texel] ^ texel
    table.changes_nothing = not (differences or reads_buffer(mode) or uses_amv(mode))


@unit
def table_for_mode(m: Machine, p_mode: int) -> int:
    """The index of the table for this half of the current PIXC."""
    mode, flags = m.cel.pixc >> (16 * (p_mode & 1)) & 0xFFFF, m.cel.flags & (USE_AV | XOR)
    key = (flags << 16 | mode) + 1
    index = p_mode * TABLES_A_MODE + ((key * 0x9E37_79B1) >> 26) % TABLES_A_MODE
    table = m.workspace.tables[index]
    if table.key != key:
        table.key = key
        _fill(table, mode, flags)
    return index
