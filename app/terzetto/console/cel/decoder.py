"""The pixel decoder. A decoded texel is one word that holds all that is needed to paint it.

The word is 0 for a transparent texel. Otherwise it has OPAQUE, and either the finished pixel or,
with NEEDS_BLEND, its P-mode, V and H, and for each channel a byte that picks a column of the mode's
table. Colours are 15 bits; V and H are two bits, V the higher.
"""

from terzetto.console.cel.state import DecodeConfig
from terzetto.console.compiler.layout import narrow
from terzetto.console.compiler.marks import inline
from terzetto.console.machine import Machine

VH_SHIFT, P_MODE_SHIFT = 24, 26
READS_BUFFER, NEEDS_BLEND, OPAQUE = 1 << 27, 1 << 28, 1 << 29
COLOUR = 0x7FFF
LEVELS_ONLY, LEVELS_AND_AMV = 0x1F_1F1F, 0xFF_FFFF


@inline
def _widen(texel: int, repeats_bits: bool) -> int:
    """Expand an RRRGGGBB texel to five bits a channel."""
    red, green, blue = texel >> 5 & 7, texel >> 2 & 7, texel & 3
    low_bits = red >> 1 << 10 | green >> 1 << 5 | blue << 1 | blue >> 1 if repeats_bits else 0
    return red << 12 | green << 7 | blue << 3 | low_bits


@inline
def _decode(m: Machine, texel: int, depth: int, is_coded: bool) -> tuple[int, int]:
    """A texel's colour with the P bit above it, and its multipliers (AMV), each atop a byte."""
    config = m.workspace.config
    if depth == 16:
        amv = (texel >> 11 & 7) << 21 | (texel >> 8 & 7) << 13 | (texel & 0xE0)
        return ((m.cel.plut[texel & 31] & COLOUR) | (texel & 0x8000) if is_coded else texel), amv
    if not is_coded:
        return _widen(texel, config.repeats_bits), 0
    entry = m.cel.plut[config.index_base | (texel & 31)]
    if depth == 6:
        return (entry & COLOUR) | texel >> 5 << 15, 0
    return entry, (texel & 0xE0) * 0x01_0101


@inline
def _with_blue_bit(colour: int, shift: int, mask: int) -> int:
    return (colour & (COLOUR - 1)) | (colour >> (shift & 7) & mask)


@inline
def levels_of(colour: int) -> int:
    """Red, green and blue, each in a byte."""
    return (colour << 6 & 0x1F_0000) | (colour << 3 & 0x1F00) | (colour & 0x1F)


@inline
def colour_of(levels: int) -> int:
    return (levels >> 6 & 0x7C00) | (levels >> 3 & 0x3E0) | (levels & 0x1F)


@inline
def _as_in_pixel(vh: int) -> int:
    return (vh << 14 & 0x8000) | (vh & 1)


@inline
def finish(config: DecodeConfig, colour: int, vh: int) -> int:
    """Black would show as the background colour, so it is usually written as the faintest red.

    Only the bits of `vh` where a pixel has its V and H count.
    """
    visible = colour if colour else config.black
    return (visible & config.colour_mask) | (vh & config.vh_mask) | config.vh_ones


@inline
def decode_texel(m: Machine, texel: int, depth: int, is_coded: bool, is_plain: bool) -> int:
    config = m.workspace.config
    value, amv = _decode(m, texel, depth, is_coded)
    colour = _with_blue_bit(value, config.blue_shift, config.blue_mask)
    vh = value if config.vh_from_texel else _as_in_pixel(config.position_vh)
    vh = vh >> 15 | vh << 15 & 0x8000 if config.swaps_vh else vh
    if is_plain:
        decoded = OPAQUE | finish(config, colour, vh)
    else:
        p_mode = (value >> 15 & config.mode_mask) | config.mode_ones
        # Indexing by the P-mode would keep a loop from being vectorised.
        mode = config.mode_bits[0] ^ (p_mode * (config.mode_bits[0] ^ config.mode_bits[1]))
        columns, vh = amv | levels_of(colour), (vh >> 14 & 2) | (vh & 1)
        decoded = (mode & (columns | ~LEVELS_AND_AMV)) | vh << VH_SHIFT
    return decoded if colour | config.draws_black else 0


@inline
def decode_raw(m: Machine, raw: int, depth: int, is_coded: bool, is_plain: bool) -> int:
    """A raw texel is its own bits with OPAQUE, or 0 if it is in a transparent packet."""
    decoded = decode_texel(m, narrow(raw) & 0xFFFF, depth, is_coded, is_plain)
    return decoded if narrow(raw) else 0


@inline
def read_buffer(config: DecodeConfig, decoded: int, under: int) -> tuple[int, int]:
    """The V and H that a blended pixel gets, and the colour that the pixel under it counts as."""
    takes_vh = (decoded & (READS_BUFFER if config.vh_from_buffer else 0)) != 0
    vh = under if takes_vh else _as_in_pixel(decoded >> VH_SHIFT)
    return vh, _with_blue_bit(under, config.buffer_blue_shift, config.buffer_blue_mask)


@inline
def blend(m: Machine, decoded: int, under: int) -> int:
    """Run the pixel processor on a NEEDS_BLEND texel and the frame-buffer pixel under it."""
    config = m.workspace.config
    vh, under = read_buffer(config, decoded, under)
    rows = under if decoded & READS_BUFFER else 0
    levels = m.workspace.tables[config.tables[decoded >> P_MODE_SHIFT & 1] & 127].levels
    red = levels[(rows >> 2 & 0x1F00) | (decoded >> 16 & 0xFF)]
    green = levels[(rows << 3 & 0x1F00) | (decoded >> 8 & 0xFF)]
    blue = levels[(rows << 8 & 0x1F00) | (decoded & 0xFF)]
    return OPAQUE | finish(config, red << 10 | green << 5 | blue, vh)
