"""Decodes texels of up to 8 bits, through a table of every value that is filled when first needed.

A tiny cel with a palette or mode of its own has fewer texels than the table. Its texels are
unpacked raw, as those of 16 bits are, and decoded afterwards.
"""

from terzetto.console.cel.blending import FEWEST_PIXELS, SHADING, blend_many
from terzetto.console.cel.decoder import NEEDS_BLEND, OPAQUE, READS_BUFFER, blend, decode_raw
from terzetto.console.cel.state import (
    RAW_TABLE,
    ROW_START,
    TABLE_SIZE,
    DecodeConfig,
    whole_vectors,
)
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine

SETUP_COST = 16  # what decoding costs before its first texel, in texels


@inline
def forget_tables(config: DecodeConfig) -> None:
    config.filled = config.cost_without_table = 0


@inline
def _decode_all(m: Machine, count: int, depth: int, is_coded: bool, is_plain: bool) -> None:
    for n in range(whole_vectors(count)):
        m.workspace.blending[n] = decode_raw(m, m.workspace.blending[n], depth, is_coded, is_plain)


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
def decode_raw_texels(m: Machine, count: int, shades: int) -> None:
    """Decode the raw texels in `blending`. `shades` finishes those that need no buffer."""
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
    """Decode every texel value into the table for the cel's position.

    Without `shades` the table is unfit for painting, so call `forget_tables` after using it.
    """
    space, config = m.workspace, m.workspace.config
    count, table = config.index_mask + 1, config.decoded[config.position_vh & 3]
    for texel in range(whole_vectors(count)):
        space.blending[texel] = OPAQUE | texel
    decode_raw_texels(m, count, shades)
    for texel in range(min(whole_vectors(count), TABLE_SIZE)):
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
def choose_table_or_raw(m: Machine, count: int) -> None:
    """Do without the table for about `count` texels, until that has cost as much as filling it."""
    config = m.workspace.config
    cost = config.cost_without_table + count
    if _is_filled(config) or cost > config.index_mask + 1:
        choose_table(m)
        return
    config.table, config.cost_without_table = RAW_TABLE, cost + SETUP_COST
    if not config.decoded[RAW_TABLE][0]:
        for texel in range(TABLE_SIZE):
            config.decoded[RAW_TABLE][texel] = OPAQUE | texel


@inline
def decode_if_raw(m: Machine, count: int) -> None:
    """Finish the texels that have just been unpacked from ROW_START."""
    space = m.workspace
    if space.config.table == RAW_TABLE:
        for n in range(whole_vectors(count)):
            space.blending[n] = space.texels[ROW_START + n]
        decode_raw_texels(m, count, True)
        for n in range(whole_vectors(count)):
            space.texels[ROW_START + n] = space.blending[n]
