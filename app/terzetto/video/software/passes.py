"""The scaling shaders in numpy, on pixels packed as words."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from terzetto.video.geometry import Size
from terzetto.video.reference import Words

Indices = NDArray[np.intp]

FULL_WEIGHT = 256
ALTERNATE_CHANNELS = np.uint32(0x00FF_00FF)
HALF_IN_EACH = np.uint32(0x0080_0080)


def nearest(colours: Words, size: Size) -> Words:
    height, width = colours.shape
    wide = colours.take(_under_centres(width, size.width), axis=1)
    return wide.take(_under_centres(height, size.height), axis=0)


def sharp_bilinear(colours: Words, size: Size) -> Words:
    # Whole rows copy fastest, so the columns are enlarged as rows too, while they are still short.
    wide = _sharp_rows(np.ascontiguousarray(colours.T), size.width).T
    return _sharp_rows(np.ascontiguousarray(wide), size.height)


PASSES: dict[str, Callable[[Words, Size], Words]] = {
    "nearest": nearest,
    "sharp_bilinear": sharp_bilinear,
}


def _under_centres(source: int, output: int) -> Indices:
    return (2 * np.arange(output) + 1) * source // (2 * output)


def _sharp_rows(rows: Words, count: int) -> Words:
    own, mixed, neighbour, weight = _sharp_taps(len(rows), count)
    result = rows.take(own, axis=0)
    result[mixed] = _mix(result[mixed], rows[neighbour], weight)
    return result


@lru_cache(maxsize=4)
def _sharp_taps(source: int, output: int) -> tuple[Indices, Indices, Indices, Words]:
    """Each output row's source row; then the rows on a border, their neighbour and its weight."""
    whole = max(1, output // source)
    own = _under_centres(source, output)
    offset = (np.arange(output) + 0.5) * source / output - (own + 0.5)
    weight = np.rint(FULL_WEIGHT * (whole * np.abs(offset) - (whole - 1) / 2))
    mixed = np.flatnonzero(weight > 0)
    neighbour = np.clip(own + np.sign(offset).astype(np.intp), 0, source - 1)
    return own, mixed, neighbour[mixed], weight[mixed, np.newaxis].astype(np.uint32)


def _mix(first: Words, second: Words, weight: Words) -> Words:
    """Blend packed pixels by weight, two channels at a time in one word."""
    result = np.zeros_like(first)
    for shift in (0, 8):
        a, b = first >> shift & ALTERNATE_CHANNELS, second >> shift & ALTERNATE_CHANNELS
        total = a * (FULL_WEIGHT - weight) + b * weight + HALF_IN_EACH
        result |= (total >> 8 & ALTERNATE_CHANNELS) << shift
    return result
