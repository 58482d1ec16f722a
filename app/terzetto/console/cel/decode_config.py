"""Works out how a cel's texels are decoded. Consecutive cels with equal settings share the work."""

from terzetto.console.bits import bit
from terzetto.console.cel.ccb import depth_of
from terzetto.console.cel.decoder import (
    COLOUR,
    LEVELS_AND_AMV,
    LEVELS_ONLY,
    NEEDS_BLEND,
    OPAQUE,
    P_MODE_SHIFT,
    READS_BUFFER,
)
from terzetto.console.cel.flags import (
    DRAW_BLACK,
    FORCE_MODE,
    FORCED_MODE,
    NO_SWAP,
    PACKED,
    PLUT_BANK,
    REPEAT_BITS,
    SWAP_VH,
    TRUE_BLACK,
    UNCODED,
    VH_FROM_BUFFER,
    VH_FROM_TEXEL,
)
from terzetto.console.cel.pixel_processor import reads_buffer, table_for_mode, uses_amv
from terzetto.console.cel.state import CelEngine, DecodeConfig
from terzetto.console.cel.texel_table import forget_tables
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine

FAINTEST_RED = 0x0400
_BLUE_BIT_FROM = (0, 0, 4, 5)  # by mode; in mode 0 it is cleared instead
WRITE_ONE, WRITE_BLUE, WRITE_VH = 1, 2, 3  # what CECONTROL puts in a pixel's bit 15 and bit 0


@inline
def _blue_mode(cel: CelEngine) -> int:
    return cel.control >> 20 & 3 if cel.flags & PACKED else cel.pre1 >> 12 & 3


@inline
def _swaps_vh(cel: CelEngine) -> bool:
    return (cel.control & SWAP_VH) != 0 and ((cel.flags & PACKED) != 0 or not cel.pre1 & NO_SWAP)


@inline
def _key(cel: CelEngine) -> int:
    """Every register bit that a DecodeConfig depends on, apart from the PLUT and the position."""
    key = cel.pixc << 12 | (cel.flags & 0xFFF)
    key = key << 5 | (cel.pre0 & 31)
    key = key << 2 | _blue_mode(cel)
    key = key << 4 | cel.control >> 28
    return key << 4 | bit(_swaps_vh(cel)) << 3 | (cel.control >> 22 & 7)


@inline
def _choose_decoding(cel: CelEngine, config: DecodeConfig) -> None:
    config.depth = depth = depth_of(cel)
    config.is_coded = depth < 8 or not cel.pre0 & UNCODED
    has_amv = uses_amv(cel.pixc) or uses_amv(cel.pixc >> 16)
    index_only = depth == 8 and config.is_coded and not has_amv
    config.index_mask = 31 if index_only else (1 << min(depth, 8)) - 1
    config.index_base = (cel.flags & PLUT_BANK) << 1 >> depth << depth
    config.repeats_bits = (cel.pre0 & REPEAT_BITS) != 0
    config.blue_shift, config.blue_mask = _BLUE_BIT_FROM[_blue_mode(cel)], min(_blue_mode(cel), 1)
    config.draws_black = (cel.flags & DRAW_BLACK) != 0


@inline
def _choose_output(cel: CelEngine, config: DecodeConfig) -> None:
    config.vh_from_texel = (cel.flags & VH_FROM_TEXEL) != 0
    config.swaps_vh = _swaps_vh(cel)
    config.vh_from_buffer = (cel.control & VH_FROM_BUFFER) != 0
    buffer_blue = cel.control >> 22 & 3
    config.buffer_blue_shift = _BLUE_BIT_FROM[buffer_blue]
    config.buffer_blue_mask = min(buffer_blue, 1)
    config.black = 0 if cel.flags & TRUE_BLACK else FAINTEST_RED
    top, bottom = cel.control >> 30, cel.control >> 28 & 3
    config.colour_mask = COLOUR if bottom == WRITE_BLUE else COLOUR - 1
    config.vh_mask = bit(top > WRITE_ONE) << 15 | bit(bottom == WRITE_VH)
    config.vh_ones = bit(top == WRITE_ONE) << 15 | bit(bottom == WRITE_ONE)


@inline
def _choose_modes(m: Machine, config: DecodeConfig) -> None:
    flags = m.cel.flags
    config.mode_mask = bit(not flags & FORCE_MODE)
    config.mode_ones = bit((flags & FORCE_MODE) != 0 and (flags & FORCED_MODE) != 0)
    config.reads_buffer, config.is_plain = False, m.options.fast_paths
    for p_mode in range(config.mode_ones, (config.mode_ones | config.mode_mask) + 1):
        mode = m.cel.pixc >> (16 * p_mode)
        is_repeated = p_mode > config.mode_ones and mode == (m.cel.pixc & 0xFFFF)
        table = config.tables[0] if is_repeated else table_for_mode(m, p_mode)
        config.tables[p_mode] = table
        columns = LEVELS_AND_AMV if uses_amv(mode) else LEVELS_ONLY
        reading = READS_BUFFER if reads_buffer(mode) else 0
        config.mode_bits[p_mode] = OPAQUE | NEEDS_BLEND | reading | p_mode << P_MODE_SHIFT | columns
        config.reads_buffer = config.reads_buffer or reads_buffer(mode)
        config.is_plain = config.is_plain and m.workspace.tables[table].changes_nothing


@unit
def prepare_config(m: Machine) -> None:
    config, key = m.workspace.config, _key(m.cel)
    if config.key != key:
        config.key = key
        forget_tables(config)
        _choose_decoding(m.cel, config)
        _choose_output(m.cel, config)
        _choose_modes(m, config)
        # 16-bit texels are too many for a table, so they are blended only when painted.
        config.needs_blend = config.reads_buffer or (config.depth > 8 and not config.is_plain)
    config.position_vh = m.cel.position_vh & 3
