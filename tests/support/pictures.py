"""Pictures to draw, and ways to draw and compare them."""

import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from terzetto.core.field import (
    BLEND_WITH_PREVIOUS,
    CLUT_ENTRIES,
    DEFAULT_CONTROL,
    LINE_BACKGROUND,
    LINE_CONTROL,
    LINE_FLAGS,
    LINE_WORDS,
    OWN_PREVIOUS_ROW,
    Field,
    Picture,
)
from terzetto.video.geometry import Size
from terzetto.video.plan import format_of, plan_frame
from terzetto.video.settings import Aspect, VideoSettings

RED, GREEN, BLUE = 0x7C00, 0x03E0, 0x001F
SCREEN_RAMP = np.arange(CLUT_ENTRIES) * 255 // 31 * 0x010101  # the OS's table for a screen


def picture_of(pixels, control=DEFAULT_CONTROL, background=0, clut=SCREEN_RAMP):
    """The same table, background and control word on every line."""
    pixels = np.ascontiguousarray(pixels, np.uint16)
    lines = np.zeros((len(pixels), LINE_WORDS), np.uint32)
    lines[:, :CLUT_ENTRIES] = clut
    lines[:, LINE_BACKGROUND] = background
    lines[:, LINE_CONTROL] = control
    return Picture(pixels, lines)


def flat(pixel, width=320, height=240):
    return picture_of(np.full((height, width), pixel))


def red_over_blue(width=320, height=240):
    pixels = np.full((height, width), BLUE)
    pixels[: height // 2] = RED
    return picture_of(pixels)


def noise(width=320, height=240, seed=1):
    return picture_of(np.random.default_rng(seed).integers(0, 0x8000, (height, width)))


def every_rule(width=320, height=240, seed=1):
    """Each line has its own table, background and control word, and some are blends."""
    random = np.random.default_rng(seed)
    pixels, previous = random.integers(0, 0x10000, (2, height, width), np.uint16)
    for each in (pixels, previous):  # plenty at and next to the background's value
        each[random.random(each.shape) < 0.2] &= 0x8021
    lines = random.integers(0, 1 << 24, (height, LINE_WORDS), np.uint32)
    lines[:, LINE_CONTROL] = random.integers(0, 1 << 32, height, np.uint32)
    flags = [0, OWN_PREVIOUS_ROW, OWN_PREVIOUS_ROW | BLEND_WITH_PREVIOUS]
    lines[:, LINE_FLAGS] = random.choice(flags, height)
    return Picture(pixels, lines, previous)


def field_of(picture, **flags):
    return Field(picture, np.zeros((0, 2), np.int16), **flags)


def render(renderer, picture, filter, size, **settings):
    """The picture as RGB, stretched over `size` unless the settings give an aspect."""
    chosen = VideoSettings(filter=filter, **{"aspect": Aspect.STRETCH, **settings})
    source = Size(picture.width, picture.height)
    return renderer.read(picture, plan_frame(source, Size(*size), chosen, format_of(picture)))


def enlarged(colours, times):
    return colours.repeat(times, axis=0).repeat(times, axis=1)


def assert_alike(actual, expected, within=0):
    """A failure leaves both pictures and their difference to look at."""
    assert actual.shape == expected.shape
    difference = np.abs(actual.astype(float) - expected).max(axis=-1)
    wrong = difference > within
    if wrong.any():
        folder = Path(tempfile.mkdtemp(prefix="terzetto-pictures-"))
        for name, pixels in {"actual": actual, "expected": expected, "wrong": wrong * 255}.items():
            Image.fromarray(pixels.astype(np.uint8)).save(folder / f"{name}.png")
        y, x = np.argwhere(wrong)[0]
        raise AssertionError(
            f"{wrong.sum()} pixels differ, by up to {difference.max()}; ({x}, {y}) is "
            f"{actual[y, x]}, not {expected[y, x]}. See {folder}."
        )
