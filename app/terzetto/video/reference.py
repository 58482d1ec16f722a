"""The palette pass in numpy: what shaders/palette*.glsl must equal on every pixel."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import (
    BLEND_WITH_PREVIOUS,
    FINE_BITS,
    FINE_SHIFT,
    HAS_SAMPLES,
    LINE_BACKGROUND,
    LINE_CONTROL,
    LINE_FLAGS,
    LINE_WORDS,
    AnyPicture,
    Picture,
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
EVERY_PIXEL = np.arange(1 << 16, dtype=np.uint16)
LEAST_FOR_A_TABLE = 35_000  # pixels with the same colours

Pixels = NDArray[np.uint16]
Words = NDArray[np.uint32]


def palette_pass(picture: AnyPicture) -> NDArray[np.uint8]:
    """The picture's colours, as height x width x RGB, with both sides times its scale."""
    colours = packed_colours(picture)
    return unpack(_enlarged(colours, picture.scale) if picture.samples is None else colours)


def unpack(colours: Words) -> NDArray[np.uint8]:
    """Split 0x00RRGGBB words into R, G and B."""
    blue_first = colours.view(np.uint8).reshape(*colours.shape, 4)
    return np.ascontiguousarray(blue_first[..., 2::-1])


def packed_colours(picture: AnyPicture) -> Words:
    """The picture's colours, as 0x00RRGGBB: one for each sample if it has any."""
    if isinstance(picture, RgbPicture):
        return picture.pixels
    if isinstance(picture.samples, np.ndarray):
        return _with_samples(picture, picture.samples)
    return _native_colours(picture, slice(None))


def _enlarged(colours: Words, scale: int) -> Words:
    return colours if scale == 1 else colours.repeat(scale, axis=1).repeat(scale, axis=0)


def _with_samples(picture: Picture, uncropped: Words) -> Words:
    scale, lines = picture.scale, picture.lines
    height, width = picture.height * scale, picture.width * scale
    y, x = np.subtract(uncropped.shape, (height, width)) // 2
    # All of a line's samples have its colours, so they are taken as one long row.
    samples = uncropped[y : y + height, x : x + width].reshape(len(lines), -1)
    colours = _sample_colours(samples, lines).reshape(height, width)
    if (lacks_samples := lines[:, LINE_FLAGS] & HAS_SAMPLES == 0).any():
        native = _native_colours(picture, lacks_samples)
        colours[lacks_samples.repeat(scale)] = _enlarged(native, scale)
    return colours


def _sample_colours(samples: Words, lines: Words) -> Words:
    """True colour's fine bits say how far to go towards each channel's next level."""
    pixels = samples.astype(np.uint16)
    colours = _colours_by_table(pixels, lines)
    if samples.max() >> FINE_SHIFT == 0:
        return colours
    brighter = _colours_by_table(_brighter_pixels().take(pixels), lines)
    fine = np.where(pixels & (COLOUR_BITS - 1), samples >> FINE_SHIFT, 0)
    result = np.zeros_like(colours)
    for channel in range(3):
        weight = fine >> 5 * channel & 31
        low, high = colours >> 8 * channel & 255, brighter >> 8 * channel & 255
        result |= (low * (32 - weight) + high * weight) >> FINE_BITS << 8 * channel
    return result


@lru_cache(maxsize=8)
def _colour_table(line: bytes) -> Words:
    return _colours(EVERY_PIXEL[np.newaxis], np.frombuffer(line, np.uint32)[np.newaxis]).ravel()


@lru_cache(maxsize=1)
def _brighter_pixels() -> Pixels:
    """Each pixel with all its channels one level up, as far as they go."""
    steps = [(EVERY_PIXEL >> shift & 31 != 31) << shift for shift in (0, 5, 10)]
    return np.asarray(EVERY_PIXEL + sum(steps), np.uint16)


def _native_colours(picture: Picture, part: slice | NDArray[np.bool_]) -> Words:
    lines = picture.lines[part]
    colours = _colours_by_table(picture.pixels[part], lines)
    if picture.previous is not None:
        rows = (lines[:, LINE_FLAGS] & BLEND_WITH_PREVIOUS) != 0
        own, other = colours[rows], _colours(picture.previous[part][rows], lines[rows])
        colours[rows] = (own & other) + ((own ^ other) >> 1 & 0x7F7F7F)  # each channel's mean
    return colours


def _colours_by_table(pixels: Pixels, lines: Words) -> Words:
    """Most pictures have the same colours on nearly every line, and one table is far quicker."""
    middle = lines[len(lines) // 2]
    others = np.flatnonzero((lines != middle).any(axis=1))
    alike = len(lines) - len(others)
    if alike * pixels.shape[1] < LEAST_FOR_A_TABLE or alike < len(lines) // 4:
        return _colours(pixels, lines)
    colours = _colour_table(middle.tobytes()).take(pixels, mode="wrap")  # "raise" is slower
    if len(others):
        colours[others] = _colours_by_table(pixels[others], lines[others])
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
