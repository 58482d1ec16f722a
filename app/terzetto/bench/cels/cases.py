"""The kinds of cel that the sweep draws: a value for each of the things that decide its speed."""

import random
from typing import NamedTuple

# By name: bits a texel, and whether a texel is an index into the palette.
FORMATS = {
    "1": (1, True),
    "2": (2, True),
    "4": (4, True),
    "6": (6, True),
    "8 coded": (8, True),
    "8": (8, False),
    "16 coded": (16, True),
    "16": (16, False),
}
# By name: the pixel processor's two modes.
BLENDS = {
    "none": 0x1F00_1F00,
    "shade": 0x1300_1300,
    "average": 0x1F81_1F81,
    "add": 0x1F80_1F80,
    "by texel": 0x3F80_1F00,  # a texel's P bit picks between a copy and its own multiplier
}
# By name: the share of texels that are transparent, and the side of the squares that they come in.
TRANSPARENCIES = {"none": (0.0, 1), "speckled": (0.5, 1), "half": (0.5, 8), "mostly": (0.92, 4)}
# By name: how many palettes, and how many brightnesses, the cels of a list take in turn.
CHANGES = {"nothing": (1, 1), "palette": (16, 1), "brightness": (1, 7), "both": (16, 7)}


class Case(NamedTuple):
    format: str
    is_packed: bool
    size: int  # texels on a side
    angle: int  # degrees
    scale: float
    has_perspective: bool
    transparency: str
    blend: str
    changes: str


def random_case(rng: random.Random) -> Case:
    return Case(
        rng.choice(list(FORMATS)),
        rng.random() < 0.5,
        rng.choice([2, 8, 32, 96, 320]),
        rng.choice([0, 0, 180, 90, 4, 30, 135]),
        rng.choice([0.25, 0.6, 1.0, 1.0, 1.5, 2.5, 5.0, 12.0, 40.0]),
        rng.random() < 0.25,
        rng.choice(list(TRANSPARENCIES)),
        rng.choice(["none", *BLENDS]),
        rng.choice(list(CHANGES)),
    )
