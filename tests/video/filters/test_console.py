from dataclasses import replace

import numpy as np
import pytest

from terzetto.core.field import (
    BLEND_WITH_PREVIOUS,
    DEFAULT_CONTROL,
    LINE_CONTROL,
    LINE_FLAGS,
    OWN_PREVIOUS_ROW,
    Picture,
)
from terzetto.video.reference import palette_pass
from tests.support.pictures import assert_alike, enlarged, every_rule, noise, picture_of, render

ACROSS, DOWN = 1 << 2, 1 << 3
ANCHORS_FROM_PIXELS = 2 << 6 | 2 << 8

# By the anchors of pixels a and b: b's share, in sixths, of a's second subpixel and of b's first.
SIXTHS = np.array([[(3, 6), (2, 4)], [(0, 6), (0, 3)]])


def settings(pixels, control):
    """Each pixel's H, V, and whether it is interpolated across and down."""
    control = np.where((control >> 25) & (pixels >> 15) & 1, control >> 11, control)
    h = np.choose(control >> 6 & 3, [0, 1, pixels & 1, pixels & 1])
    v = np.choose(control >> 8 & 3, [0, 1, pixels >> 15, pixels >> 15])
    h, v = np.where(control >> 10 & 1, (v, h), (h, v))
    return h, v, (control & ACROSS) != 0, (control & DOWN) != 0


def mixed(a, b, sixths):
    return (a * (6 - sixths[..., None]) + b * sixths[..., None]) // 6


def interpolated(picture):
    colours = palette_pass(picture).astype(int)
    control, flags = picture.lines[:, [LINE_CONTROL]], picture.lines[:, [LINE_FLAGS]]
    h, v, across, down = settings(picture.pixels, control)

    above = (np.arange(picture.height) - 1).clip(0)
    upper = np.where(flags & OWN_PREVIOUS_ROW, picture.previous, picture.pixels[above])
    upper_colours = palette_pass(Picture(upper, picture.lines[above]))
    shares = SIXTHS[settings(upper, control[above])[1], v]
    down &= ((flags | flags[above]) & BLEND_WITH_PREVIOUS) == 0
    tall = colours.repeat(2, axis=0)
    tall[::2][down] = mixed(upper_colours, colours, shares[..., 1])[down]
    tall[1:-1:2][down[1:]] = mixed(upper_colours, colours, shares[..., 0])[1:][down[1:]]

    h, across = h.repeat(2, axis=0), across.repeat(2, axis=0)
    shares = SIXTHS[h[:, :-1], h[:, 1:]]
    wide = tall.repeat(2, axis=1)
    for half, owners in enumerate((across[:, :-1], across[:, 1:])):
        between = mixed(tall[:, :-1], tall[:, 1:], shares[..., half])
        wide[:, 1 + half : -1 : 2][owners] = between[owners]
    return wide


def draw(renderer, picture):
    return render(renderer, picture, "console", (2 * picture.width, 2 * picture.height))


def greys(levels, control=DEFAULT_CONTROL, bits=0):
    """Levels are multiples of 20. A colour has two entries, which leaves bit 0 free."""
    pixels = (np.array(levels) // 10) * 0x421 | bits
    return picture_of(pixels, control, clut=np.arange(32) // 2 % 13 * 20 * 0x010101)


def test_by_default_a_pixel_keeps_its_top_left_subpixel(renderer):
    drawn = draw(renderer, greys([[0, 100], [200, 40]]))

    assert drawn[..., 0].tolist() == [
        [0, 50, 100, 100],
        [100, 85, 70, 70],
        [200, 120, 40, 40],
        [200, 120, 40, 40],
    ]


@pytest.mark.parametrize(
    ("anchors", "expected"),
    [
        ((0, 0), [60, 120, 180, 180]),
        ((1, 1), [60, 60, 120, 180]),
        ((1, 0), [60, 60, 180, 180]),
        ((0, 1), [60, 100, 140, 180]),
    ],
)
def test_the_h_and_v_bits_move_an_edge(renderer, anchors, expected):
    control, anchors = DEFAULT_CONTROL | ANCHORS_FROM_PIXELS, np.array([anchors])

    row = draw(renderer, greys([[60, 180]], control, anchors))
    column = draw(renderer, greys([[60], [180]], control, anchors.T << 15))

    assert row[0, :, 0].tolist() == column[:, 0, 0].tolist() == expected


@pytest.mark.parametrize("seed", [1, 2])
def test_every_setting_of_every_line_is_obeyed(renderer, seed):
    picture = every_rule(24, 200, seed)

    assert_alike(draw(renderer, picture), interpolated(picture))


def test_without_interpolation_pixels_are_repeated(vulkan):
    picture = picture_of(noise(32, 24).pixels, DEFAULT_CONTROL & ~(ACROSS | DOWN))

    assert_alike(draw(vulkan, picture), enlarged(palette_pass(picture), 2))


def test_a_480_line_picture_is_interpolated_only_across(vulkan):
    picture = noise(16, 480)
    only_across = picture_of(picture.pixels, DEFAULT_CONTROL & ~DOWN)

    assert_alike(draw(vulkan, picture), interpolated(replace(only_across, previous=picture.pixels)))


def test_a_640_by_480_picture_is_left_alone(vulkan):
    picture = noise(640, 480)

    assert_alike(render(vulkan, picture, "console", (640, 480)), palette_pass(picture))
