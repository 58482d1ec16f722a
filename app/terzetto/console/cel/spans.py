"""Paints spans of decoded texels along lines, a vector of pixels at a time.

Several spans on consecutive lines can be painted together, so that even short ones are blended in
whole vectors. The nth is described by item n of `span_starts`, `span_lengths` and `span_texels`.
"""

from terzetto.console.cel.blending import FEWEST_PIXELS, blend_for_painting
from terzetto.console.cel.decoder import NEEDS_BLEND, OPAQUE
from terzetto.console.cel.paint import paint_pixel, read_word, write_word
from terzetto.console.cel.state import (
    LARGEST_TEXEL,
    SHORT_LOOP,
    SPAN_START,
    WIDEST_SPAN,
    is_within,
    whole_vectors,
)
from terzetto.console.compiler.layout import Array, narrow, wide
from terzetto.console.compiler.marks import inline, unit
from terzetto.console.machine import Machine

OPAQUE_SHIFT = OPAQUE.bit_length() - 1
MOST_BLENDED = WIDEST_SPAN - LARGEST_TEXEL  # pixels, after which one more span still fits


@inline
def _bounded(first: int) -> int:
    """Bounds that the compiler can see let it drop its own checks, and vectorise."""
    return min(first & 0x3FFF, SPAN_START + WIDEST_SPAN)


@inline
def count_texels(m: Machine, first: int, count: int, kind: int) -> int:
    """How many of these texels have the one bit that is set in `kind`."""
    total, shift = narrow(0), kind.bit_length() - 1
    for n in range(whole_vectors(count)):
        total += narrow(m.workspace.texels[_bounded(first) + n]) >> shift & is_within(n, count)
    return wide(total)


@inline
def _paint_finished(m: Machine, row: Array[int], first: int, x: int, count: int, y: int) -> int:
    start, half = write_word(m, x, y), narrow(0xFFFF if y & 1 else ~0xFFFF)
    written = narrow(0)
    for n in range(whole_vectors(count)):
        pixel, word = narrow(row[first + n]), narrow(m.ram.words[start + n])
        # A choice of two words would become a masked store, which is slow.
        painted = pixel >> OPAQUE_SHIFT & is_within(n, count)
        changes = word ^ pixel << narrow(0 if y & 1 else 16)
        m.ram.words[start + n] = word ^ (changes & half & (0 - painted))
        written += painted
    return wide(written)


@inline
def _paint_singly(m: Machine, first: int, x: int, count: int, y: int) -> int:
    written = 0
    for n in range(count):
        decoded = m.workspace.texels[first + n]
        if decoded:
            paint_pixel(m, x + n, y, decoded)
            written += 1
    return written


@inline
def _add_to_blend(m: Machine, length: int, first: int, x: int, count: int, y: int) -> None:
    """Put a span's texels, and the pixels under them, after the `length` that are there."""
    space, start = m.workspace, read_word(m, x, y)
    for n in range(whole_vectors(count)):
        space.under[length + n] = narrow(m.ram.words[start + n]) >> (0 if y & 1 else 16) & 0xFFFF
        space.blending[length + n] = space.texels[first + n]


@unit
def paint_span(m: Machine, first: int, x: int, count: int, y: int) -> None:
    """Paint `count` of `texels`, from `first`, along a line inside the clip window."""
    space, first = m.workspace, _bounded(first)
    blended = count_texels(m, first, count, NEEDS_BLEND) if space.config.needs_blend else 0
    if not blended:
        written = _paint_finished(m, space.texels, first, x, count, y)
    elif blended < FEWEST_PIXELS + (count >> 3):
        written = _paint_singly(m, first, x, count, y)
    else:
        _add_to_blend(m, 0, first, x, count, y)
        blend_for_painting(m, count)
        written = _paint_finished(m, space.blending, 0, x, count, y)
    space.canvas.pixels_written += written


@inline
def _span(m: Machine, n: int) -> tuple[int, int, int]:
    space, n = m.workspace, n & (SHORT_LOOP - 1)
    return space.span_texels[n] & 0x1FFF, space.span_starts[n], space.span_lengths[n]


@inline
def _blend_spans(m: Machine, top: int, done: int, end: int) -> int:
    """Blend as many spans as fit, and have them name their results. Returns one past the last."""
    length = 0
    while done < end and length < MOST_BLENDED:
        first, x, count = _span(m, done)
        _add_to_blend(m, length & (WIDEST_SPAN - 1), first, x, count, top + done)
        m.workspace.span_texels[done] = length
        length, done = length + count, done + 1
    blend_for_painting(m, length)
    return done


@inline
def _paint_finished_spans(m: Machine, row: Array[int], top: int, done: int, end: int) -> None:
    # Neighbouring lines share words, and a load must wait for a store that it partly overlaps.
    for parity in range(2):
        for n in range(done + parity, end, 2):
            first, x, count = _span(m, n)
            _paint_finished(m, row, first, x, count, top + n)


@unit
def paint_spans(m: Machine, top: int, first: int, end: int, needs_blend: int) -> None:
    """Paint these spans in no certain order, the nth on line `top + n`.

    None may be longer than LARGEST_TEXEL.
    """
    if not needs_blend:
        _paint_finished_spans(m, m.workspace.texels, top, first, end)
        return
    while first < end:
        blended = _blend_spans(m, top, first, end)
        _paint_finished_spans(m, m.workspace.blending, top, first, blended)
        first = blended
