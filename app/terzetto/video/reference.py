"""The palette pass in numpy: what shaders/palette.glsl must equal on every pixel."""

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import (
    BLEND_WITH_PREVIOUS,
    LINE_BACKGROUND,
    LINE_CONTROL,
    LINE_FLAGS,
    LINE_WORDS,
    AnyPicture,
    RgbPicture,
)

# The display control word.
FIXED_CLUT_ENABLE = 1 << 25
FIXED_CLUT_REPEATS_TOP_BITS = 1 << 11
BLUE_LSB_SHIFT = 4
FIXED_BLUE_LSB_SHIFT = 15
BLUE_LSB_ZERO, BLUE_LSB_FROM_GREEN, BLUE_LSB_KEPT = range(3)

PIXEL_WANTS_FIXED_CLUT = 1 << 15
COLOUR_BITS = 0x7FFF

Pixels = NDArray[np.uint16]
Words = NDArray[np.uint32]


def palette_pass(picture: AnyPicture) -> NDArray[np.uint8]:
    """The picture's colours, as height x width x RGB."""
    return unpack(packed_colours(picture))


def unpack(colours: Words) -> NDArray[np.uint8]:
    """Split 0x00RRGGBB words into R, G and B."""
    blue_first = colours.view(np.uint8).reshape(*colours.shape, 4)
    return np.ascontiguousarray(blue_first[..., 2::-1])


def packed_colours(picture: AnyPicture) -> Words:
    """The picture's colours, as 0x00RRGGBB."""
    if isinstance(picture, RgbPicture):
        return picture.pixels
    colours = _colours(picture.pixels, picture.lines)
    if picture.previous is not None:
        rows = (picture.lines[:, LINE_FLAGS] & BLEND_WITH_PREVIOUS) != 0
        own, other = colours[rows], _colours(picture.previous[rows], picture.lines[rows])
        colours[rows] = (own & other) + ((own ^ other) >> 1 & 0x7F7F7F)  # each channel's mean
    return colours


def _colours(pixels: Pixels, lines: Words) -> Words:
    control = lines[:, LINE_CONTROL, np.newaxis]
    colours = _line_colours(_with_blue_lsb(pixels, control, BLUE_LSB_SHIFT), lines)
    enabled = (control & FIXED_CLUT_ENABLE) != 0
    if enabled.any():
        fixed = _fixed_colours(_with_blue_lsb(pixels, control, FIXED_BLUE_LSB_SHIFT), control)
        np.copyto(colours, fixed, where=enabled & (pixels >= PIXEL_WANTS_FIXED_CLUT))
    return colours


def _with_blue_lsb(pixels: Pixels, control: Words, shift: int) -> Pixels:
    mode = control >> shift & 3
    if (mode >= BLUE_LSB_KEPT).all():
        return pixels
    low_bit = np.where(mode == BLUE_LSB_FROM_GREEN, pixels >> 5, pixels) * (mode != BLUE_LSB_ZERO)
    return np.asarray(pixels & 0xFFFE | low_bit & 1, np.uint16)


def _line_colours(pixels: Pixels, lines: Words) -> Words:
    line_start = np.arange(len(lines))[:, np.newaxis] * LINE_WORDS
    colours: Words = (lines & np.uint32(0xFF0000)).take(line_start + (pixels >> 10 & 31))
    colours |= (lines & np.uint32(0x00FF00)).take(line_start + (pixels >> 5 & 31))
    colours |= (lines & np.uint32(0x0000FF)).take(line_start + (pixels & 31))
    background = lines[:, LINE_BACKGROUND, np.newaxis] & 0xFFFFFF
    np.copyto(colours, background, where=(pixels & COLOUR_BITS) == 0)
    return colours


def _fixed_colours(pixels: Pixels, control: Words) -> Words:
    wide = pixels.astype(np.uint32)
    top_bits = (wide & 0x7C00) << 9 | (wide & 0x03E0) << 6 | (wide & 0x001F) << 3
    repeats = (control & FIXED_CLUT_REPEATS_TOP_BITS) != 0
    return np.where(repeats, top_bits | top_bits >> 5 & 0x070707, top_bits)
