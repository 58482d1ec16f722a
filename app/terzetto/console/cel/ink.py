"""Turns a texel into ink: all that is needed to paint it, wherever it lands.

Ink is 0 for a transparent texel. Otherwise it has OPAQUE, and either the finished pixel or, while
it is WET, its P-mode, V and H, and for each channel a byte that picks a column of the mode's
table. Colours are 15 bits; V and H travel as two bits, V the higher.
"""

from terzetto.console.cel.state import Recipe
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine

VH_SHIFT, P_MODE_SHIFT = 24, 26
READS_BUFFER, WET, OPAQUE = 1 << 27, 1 << 28, 1 << 29
COLOUR = 0x7FFF
LEVELS_ONLY, LEVELS_AND_AMV = 0x1F_1F1F, 0xFF_FFFF


@inline
def _widen(texel: int, repeats_bits: bool) -> int:
    """RRRGGGBB to five bits a channel."""
    red, green, blue = texel >> 5 & 7, texel >> 2 & 7, texel & 3
    low_bits = red >> 1 << 10 | green >> 1 << 5 | blue << 1 | blue >> 1 if repeats_bits else 0
    return red << 12 | green << 7 | blue << 3 | low_bits


@inline
def _decode(m: Machine, texel: int, depth: int, is_coded: bool) -> tuple[int, int]:
    """The colour with the P bit above it, and the multiplier values atop a byte each."""
    recipe = m.workspace.recipe
    if depth == 16:
        amv = (texel >> 11 & 7) << 21 | (texel >> 8 & 7) << 13 | (texel & 0xE0)
        return ((m.cel.plut[texel & 31] & COLOUR) | (texel & 0x8000) if is_coded else texel), amv
    if not is_coded:
        return _widen(texel, recipe.repeats_bits), 0
    entry = m.cel.plut[recipe.index_base | (texel & 31)]
    if depth == 6:
        return (entry & COLOUR) | texel >> 5 << 15, 0
    return entry, (texel & 0xE0) * 0x01_0101


@inline
def _with_blue_bit(colour: int, shift: int, mask: int) -> int:
    return (colour & (COLOUR - 1)) | (colour >> (shift & 7) & mask)


@inline
def _finish(recipe: Recipe, colour: int, vh: int) -> int:
    """Black would show as the background colour, so it is usually written as the faintest red."""
    vh_bits = (vh << 14 & 0x8000) | (vh & 1)
    visible = colour if colour else recipe.black
    return (visible & recipe.colour_mask) | (vh_bits & recipe.vh_mask) | recipe.vh_ones


@inline
def ink_for(m: Machine, texel: int, depth: int, is_coded: bool, is_plain: bool) -> int:
    recipe = m.workspace.recipe
    decoded, amv = _decode(m, texel, depth, is_coded)
    colour = _with_blue_bit(decoded, recipe.blue_shift, recipe.blue_mask)
    vh = (decoded >> 14 & 2) | (decoded & 1) if recipe.vh_from_texel else recipe.position_vh
    vh = vh >> 1 | (vh << 1 & 2) if recipe.swaps_vh else vh
    if is_plain:
        ink = OPAQUE | _finish(recipe, colour, vh)
    else:
        p_mode = (decoded >> 15 & recipe.mode_mask) | recipe.mode_ones
        levels = (colour << 6 & 0x1F_0000) | (colour << 3 & 0x1F00) | (colour & 0x1F)
        mode = recipe.mode_bits[1] if p_mode else recipe.mode_bits[0]
        ink = (mode & (amv | levels | ~LEVELS_AND_AMV)) | vh << VH_SHIFT
    return ink if colour | recipe.draws_black else 0


@inline
def dry(m: Machine, ink: int, under: int) -> int:
    """Finish wet ink over a pixel of the frame buffer."""
    recipe = m.workspace.recipe
    takes_vh = recipe.vh_from_buffer and (ink & READS_BUFFER) != 0
    vh = (under >> 14 & 2) | (under & 1) if takes_vh else ink >> VH_SHIFT & 3
    under = _with_blue_bit(under, recipe.buffer_blue_shift, recipe.buffer_blue_mask)
    rows = under if ink & READS_BUFFER else 0
    levels = m.workspace.tables[recipe.tables[ink >> P_MODE_SHIFT & 1] & 127].levels
    red = levels[(rows >> 2 & 0x1F00) | (ink >> 16 & 0xFF)]
    green = levels[(rows << 3 & 0x1F00) | (ink >> 8 & 0xFF)]
    blue = levels[(rows << 8 & 0x1F00) | (ink & 0xFF)]
    return OPAQUE | _finish(recipe, red << 10 | green << 5 | blue, vh)
