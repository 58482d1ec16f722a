"""Finds the texels of a span of samples, and paints them into the shadow."""

from terzetto.console.bits import signed
from terzetto.console.cel.decoder import NEEDS_BLEND, blend, decode_texel
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.draw_log.state import (
    BACKGROUND,
    BACKGROUND_PITCH,
    BLENDS,
    TARGET,
    TARGET_PITCH,
    TEXTURE_PITCH,
)
from terzetto.console.replay.state import SHADOW_SAMPLES, SPAN, Replay, line_index


@inline
def log_word(r: Replay, index: int) -> int:
    """A word of the log that may be negative."""
    return signed(r.machine.draw_log.words[index], 32)


@inline
def _fetch(r: Replay, count: int, from_shadow: bool, is_plain: bool) -> None:
    for n in range(count):
        row, column = r.rows[n] & (SPAN - 1), r.columns[n]
        index = r.row_starts[row] + column
        if from_shadow:
            texel = decode_texel(r.machine, r.shadow[index], 16, False, is_plain)
        else:
            texel = r.machine.draw_log.words[index]
        r.texels[n] = texel if column < r.row_lengths[row] else 0


@unit
def fetch_texels(r: Replay, at: int, count: int) -> None:
    """Fill `texels` from `columns` and `rows`, for the cel whose record is at `at`."""
    count &= SPAN - 1
    if not log_word(r, at + TEXTURE_PITCH):
        _fetch(r, count, False, False)
    elif r.machine.workspace.config.is_plain:
        _fetch(r, count, True, True)
    else:
        _fetch(r, count, True, False)


@inline
def _span_start(r: Replay, first: int, pitch: int, x: int, y: int) -> int:
    return (line_index(r, log_word(r, first), log_word(r, pitch), y) + x) & (SHADOW_SAMPLES - 1)


@unit
def paint_texels(r: Replay, at: int, x: int, y: int, count: int) -> None:
    count &= SPAN - 1
    target = _span_start(r, at + TARGET, at + TARGET_PITCH, x, y)
    if log_word(r, at + BLENDS):
        background = _span_start(r, at + BACKGROUND, at + BACKGROUND_PITCH, x, y)
        for n in range(count):
            texel = r.texels[n]
            if texel & NEEDS_BLEND:
                texel = blend(r.machine, texel, r.shadow[background + n])
            if texel:
                r.shadow[target + n] = texel
    else:
        for n in range(count):
            texel = r.texels[n]
            r.shadow[target + n] = texel if texel else r.shadow[target + n]
