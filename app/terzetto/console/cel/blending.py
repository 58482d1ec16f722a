"""The fast path for blending: the pixel processor's arithmetic on many pixels at once.

`decoder.blend` looks a pixel's results up in tables, which is quicker only for a few pixels.
"""

from terzetto.console.cel.all_channels import process_channels
from terzetto.console.cel.decoder import (
    NEEDS_BLEND,
    OPAQUE,
    P_MODE_SHIFT,
    colour_of,
    finish,
    levels_of,
    read_buffer,
)
from terzetto.console.cel.flags import XOR
from terzetto.console.cel.pixel_processor import controls_of, reads_buffer
from terzetto.console.cel.state import whole_vectors
from terzetto.console.compiler.layout import narrow
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine

FEWEST_PIXELS = 6
SHADING, MIXING = 1, 2  # the kinds of mode: those that do not read the buffer, and those that do

COPY = 0x1F00
# A mode's bits that choose its sources and its multiplier, and some usual values of them.
CHOICES = 0xE0C0
TEXEL_AND_BUFFER, AMV_CHOICE = 0x0080, 0x2000
MULTIPLIER_CHOICE = 0x6000


@inline
def _blend_in_mode(m: Machine, count: int, mode: int, flags: int, mask: int, bits: int) -> None:
    """Note the bits that blending changes in the texels whose bits under `mask` are `bits`."""
    space = m.workspace
    for n in range(whole_vectors(count)):
        decoded = narrow(space.blending[n])
        vh, under = read_buffer(space.config, decoded, narrow(space.under[n]))
        levels = process_channels(narrow(mode), flags, decoded, levels_of(under))
        pixel = OPAQUE | finish(space.config, colour_of(levels), vh)
        space.changes[n] = pixel ^ decoded if (decoded & mask) == narrow(bits) else 0


@inline
def _blend_specialised(m: Machine, count: int, p_mode: int, mask: int, bits: int) -> None:
    """Where a mode's choices are constants to the compiler, most of the arithmetic drops out."""
    mode, flags = m.cel.pixc >> (16 * p_mode) & 0xFFFF, m.cel.flags
    multiplier = mode & MULTIPLIER_CHOICE
    if m.workspace.tables[m.workspace.config.tables[p_mode]].changes_nothing:
        _blend_in_mode(m, count, COPY, 0, mask, bits)
    elif flags & XOR or controls_of(mode, flags) or multiplier > AMV_CHOICE:
        _blend_in_mode(m, count, mode, flags, mask, bits)
    elif multiplier == AMV_CHOICE:
        _blend_in_mode(m, count, mode & ~MULTIPLIER_CHOICE | AMV_CHOICE, 0, mask, bits)
    elif (mode & CHOICES) == TEXEL_AND_BUFFER:
        _blend_in_mode(m, count, mode & ~CHOICES | TEXEL_AND_BUFFER, 0, mask, bits)
    else:
        _blend_in_mode(m, count, mode & ~MULTIPLIER_CHOICE, 0, mask, bits)


@unit
def blend_many(m: Machine, count: int, kinds: int) -> None:
    """Finish the texels in `blending` that have these kinds of mode, over those in `under`."""
    config, pixc = m.workspace.config, m.cel.pixc
    has_two = config.mode_mask != 0 and pixc >> 16 != (pixc & 0xFFFF)
    mask = NEEDS_BLEND | (1 << P_MODE_SHIFT if has_two else 0)
    for p_mode in range(config.mode_ones & 1, 2 if has_two else (config.mode_ones & 1) + 1):
        if kinds & (MIXING if reads_buffer(pixc >> (16 * p_mode)) else SHADING):
            bits = (NEEDS_BLEND | p_mode << P_MODE_SHIFT) & mask
            _blend_specialised(m, count, p_mode, mask, bits)
            # Changing only some texels in one loop would need masked stores, which are slow.
            for n in range(whole_vectors(count)):
                m.workspace.blending[n] ^= m.workspace.changes[n]


@inline
def blend_for_painting(m: Machine, count: int) -> None:
    """Turn the texels in `blending` into pixels. Those of up to 8 bits are already shaded."""
    blend_many(m, count, SHADING | MIXING if m.workspace.config.depth > 8 else MIXING)
