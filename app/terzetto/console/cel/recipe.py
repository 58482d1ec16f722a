"""Works out, once for a run of like cels, how their texels become ink."""

from terzetto.console.bits import bit
from terzetto.console.cel.ccb import depth_of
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
from terzetto.console.cel.ink import (
    COLOUR,
    LEVELS_AND_AMV,
    LEVELS_ONLY,
    OPAQUE,
    P_MODE_SHIFT,
    READS_BUFFER,
    WET,
    dry,
    ink_for,
)
from terzetto.console.cel.pixel_processor import reads_buffer, table_for_mode, uses_amv
from terzetto.console.cel.state import CelEngine, Recipe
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
    """All that a recipe is made from, apart from the PLUT."""
    key = cel.pixc << 12 | (cel.flags & 0xFFF)
    key = key << 5 | (cel.pre0 & 31)
    key = key << 2 | _blue_mode(cel)
    key = key << 2 | (cel.position_vh & 3)
    key = key << 4 | cel.control >> 28
    return key << 4 | bit(_swaps_vh(cel)) << 3 | (cel.control >> 22 & 7)


@inline
def _choose_decoding(cel: CelEngine, recipe: Recipe) -> None:
    recipe.depth = depth = depth_of(cel)
    recipe.is_coded = depth < 8 or not cel.pre0 & UNCODED
    recipe.index_base = (cel.flags & PLUT_BANK) << 1 >> depth << depth
    recipe.repeats_bits = (cel.pre0 & REPEAT_BITS) != 0
    recipe.blue_shift, recipe.blue_mask = _BLUE_BIT_FROM[_blue_mode(cel)], min(_blue_mode(cel), 1)
    recipe.draws_black = (cel.flags & DRAW_BLACK) != 0


@inline
def _choose_output(cel: CelEngine, recipe: Recipe) -> None:
    recipe.vh_from_texel = (cel.flags & VH_FROM_TEXEL) != 0
    recipe.position_vh, recipe.swaps_vh = cel.position_vh, _swaps_vh(cel)
    recipe.vh_from_buffer = (cel.control & VH_FROM_BUFFER) != 0
    buffer_blue = cel.control >> 22 & 3
    recipe.buffer_blue_shift = _BLUE_BIT_FROM[buffer_blue]
    recipe.buffer_blue_mask = min(buffer_blue, 1)
    recipe.black = 0 if cel.flags & TRUE_BLACK else FAINTEST_RED
    top, bottom = cel.control >> 30, cel.control >> 28 & 3
    recipe.colour_mask = COLOUR if bottom == WRITE_BLUE else COLOUR - 1
    recipe.vh_mask = bit(top > WRITE_ONE) << 15 | bit(bottom == WRITE_VH)
    recipe.vh_ones = bit(top == WRITE_ONE) << 15 | bit(bottom == WRITE_ONE)


@inline
def _choose_modes(m: Machine, recipe: Recipe) -> None:
    flags = m.cel.flags
    recipe.mode_mask = bit(not flags & FORCE_MODE)
    recipe.mode_ones = bit((flags & FORCE_MODE) != 0 and (flags & FORCED_MODE) != 0)
    recipe.blends, recipe.is_plain = False, m.options.fast_paths
    for p_mode in range(recipe.mode_ones, (recipe.mode_ones | recipe.mode_mask) + 1):
        mode = m.cel.pixc >> (16 * p_mode)
        recipe.tables[p_mode] = table = table_for_mode(m, p_mode)
        columns = LEVELS_AND_AMV if uses_amv(mode) else LEVELS_ONLY
        reading = READS_BUFFER if reads_buffer(mode) else 0
        recipe.mode_bits[p_mode] = OPAQUE | WET | reading | p_mode << P_MODE_SHIFT | columns
        recipe.blends = recipe.blends or reads_buffer(mode)
        recipe.is_plain = recipe.is_plain and m.workspace.tables[table].changes_nothing


@inline
def _mix_inks(m: Machine, recipe: Recipe) -> None:
    has_amv = uses_amv(m.cel.pixc) or uses_amv(m.cel.pixc >> 16)
    index_only = recipe.depth == 8 and recipe.is_coded and not has_amv
    recipe.index_mask = 31 if index_only else (1 << recipe.depth) - 1
    depth, count = min(recipe.depth, 8), recipe.index_mask + 1
    if recipe.is_plain:
        for texel in range(count):
            recipe.inks[texel] = ink_for(m, texel, depth, recipe.is_coded, True)
        return
    for texel in range(count):
        recipe.inks[texel] = ink_for(m, texel, depth, recipe.is_coded, False)
    for texel in range(count):
        if (recipe.inks[texel] & (WET | READS_BUFFER)) == WET:
            recipe.inks[texel] = dry(m, recipe.inks[texel], 0)


@unit
def prepare_recipe(m: Machine) -> None:
    recipe, key = m.workspace.recipe, _key(m.cel)
    if recipe.key != key:
        recipe.key = key
        _choose_decoding(m.cel, recipe)
        _choose_output(m.cel, recipe)
        _choose_modes(m, recipe)
        # Wide texels are too many for a table, and are best finished only if they are painted.
        recipe.leaves_wet_ink = recipe.blends or (recipe.depth > 8 and not recipe.is_plain)
        if recipe.depth <= 8:
            _mix_inks(m, recipe)
