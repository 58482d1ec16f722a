"""The probes' test frame, and its comparison with the reference."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import CLUT_ENTRIES, DEFAULT_CONTROL, LINE_CONTROL, LINE_WORDS, Picture
from terzetto.video.geometry import Size

SIZE = Size(320, 240)
FNV_OFFSET, FNV_PRIME = 2166136261, 16777619

Colours = NDArray[np.uint8]


def _lines() -> NDArray[np.uint32]:
    index = np.arange(CLUT_ENTRIES)
    lines = np.zeros((SIZE.height, LINE_WORDS), np.uint32)
    lines[:, :CLUT_ENTRIES] = 8 * index << 16 | (255 - 8 * index) << 8 | 8 * (3 * index % 32)
    lines[:, LINE_CONTROL] = DEFAULT_CONTROL
    return lines


LINES = _lines()
X = np.arange(SIZE.width, dtype=np.uint16)
Y = np.arange(SIZE.height, dtype=np.uint16)[:, np.newaxis]
RED = (X ^ Y) % 32 << 10


def frame(number: int) -> Picture:
    shift = number % 32
    return Picture(np.asarray(RED | (Y + shift) % 32 << 5 | (X + shift) % 32, np.uint16), LINES)


@dataclass(frozen=True)
class Parity:
    different_pixels: int
    cpu_hash: int
    gpu_hash: int
    vertical_flip: bool  # the picture is nearer the reference upside down, and was compared so

    @property
    def matches(self) -> bool:
        return self.different_pixels == 0 and not self.vertical_flip


def compare(drawn: Colours, expected: Colours) -> Parity:
    upright, flipped = (int((each != expected).any(axis=2).sum()) for each in (drawn, drawn[::-1]))
    nearer = drawn[::-1] if flipped < upright else drawn
    return Parity(
        min(upright, flipped), picture_hash(expected), picture_hash(nearer), flipped < upright
    )


def picture_hash(colours: Colours) -> int:
    """32-bit FNV-1a over B, G, R, A."""
    digest = FNV_OFFSET
    opaque = np.full_like(colours[..., 0], 255)
    for byte in np.dstack([colours[..., ::-1], opaque]).tobytes():
        digest = (digest ^ byte) * FNV_PRIME & 0xFFFF_FFFF
    return digest
