"""Decodes texels of up to 8 bits, through a table of every value that is filled when first needed.

A tiny cel with a palette or mode of its own has fewer texels than the table. Its texels are only
marked as they are unpacked, as those of 16 bits are, and are decoded afterwards.
"""

from terzetto.console.cel.blending import FEWEST_PIXELS, SHADING, blend_many
from terzetto.console.cel.decoder import NEEDS_BLEND, OPAQUE, READS_BUFFER, blend, decode_texel
from terzetto.console.cel.state import (
    MARKS,
    ROW_START,
    DecodeConfig,
    whole_vectors,
)
from terzetto.console.compiler.layout import narrow
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine

SETTING_UP = 16  # what decoding costs before its first texel, in texels


@inline
def forget_tables(config: DecodeConfig) -> None:
    config.filled = config.cost_without_table = 0


@inline
def _decode_all(m: Machine, count: int, depth: int, is_coded: bool, is_plain: bool) -> None:
    for n in range(whole_vectors(count)):
        marked = narrow(m.workspace.blending[n])
        decoded = decode_texel(m, marked & 0xFF, depth, is_coded, is_plain)
        m.workspace.blending[n] = decoded if marked else 0


@inline
def _shade(m: Machine, count: int) -> None:
    texels = m.workspace.blending
    if m.options.fast_paths and count > FEWEST_PIXELS:
        blend_many(m, count, SHADING)
        return
    for n in range(count):
        if (texels[n] & (NEEDS_BLEND | READS_BUFFER)) == NEEDS_BLEND:
            texels[n] = blend(m, texels[n], 0)


@unit
def decode_marked(m: Machine, count: int, shades: int) -> None:
    """Decode the marked texels in `blending`. `shades` finishes those that need no buffer."""
    config = m.workspace.config
    if not config.is_coded:
        _decode_all(m, count, 8, False, config.is_plain)
    elif config.is_plain:
        _decode_all(m, count, min(config.depth, 8), True, True)
    else:
        _decode_all(m, count, min(config.depth, 8), True, False)
    if shades and not config.is_plain:
        _shade(m, count)


@unit
def fill_table(m: Machine, shades: int) -> None:
    space, config = m.workspace, m.workspace.config
    count, table = config.index_mask + 1, config.decoded[config.position_vh & 3]
    for texel in range(whole_vectors(count)):
        space.blending[texel] = OPAQUE | texel
    decode_marked(m, count, shades)
    for texel in range(whole_vectors(count) & 511):
        table[texel] = space.blending[texel]
    config.filled |= 1 << config.position_vh


@inline
def _is_filled(config: DecodeConfig) -> bool:
    return config.filled >> config.position_vh & 1 != 0


@inline
def choose_table(m: Machine) -> None:
    """Have texels decoded as they are unpacked."""
    config = m.workspace.config
    if not _is_filled(config):
        fill_table(m, True)
    config.table = config.position_vh


@inline
def choose_table_or_marks(m: Machine, texels: int) -> None:
    """Have about this many texels only marked, until that has cost as much as filling the table."""
    config = m.workspace.config
    cost = config.cost_without_table + texels
    if _is_filled(config) or cost > config.index_mask + 1:
        choose_table(m)
        return
    config.table, config.cost_without_table = MARKS, cost + SETTING_UP
    if not config.decoded[MARKS][0]:
        for texel in range(256):
            config.decoded[MARKS][texel] = OPAQUE | texel


@inline
def decode_if_marked(m: Machine, count: int) -> None:
    """Finish the texels that have just been unpacked from ROW_START."""
    space = m.workspace
    if space.config.table == MARKS:
        for n in range(whole_vectors(count)):
            space.blending[n] = space.texels[ROW_START + n]
        decode_marked(m, count, True)
        for n in range(whole_vectors(count)):
            space.texels[ROW_START + n] = space.blending[n]
