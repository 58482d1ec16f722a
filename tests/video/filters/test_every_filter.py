"""What holds whichever filter is chosen."""

from contextlib import closing

import numpy as np
import pytest

from terzetto.core.field import BLEND_WITH_PREVIOUS, LINE_FLAGS, OWN_PREVIOUS_ROW, Picture
from terzetto.video.filters import FILTERS, filter_named
from terzetto.video.passes import Stage
from terzetto.video.vulkan.renderer import VulkanRenderer
from tests.support.pictures import assert_alike, every_rule, picture_of, red_over_blue, render

# The SDK's table for 24-bit pictures: one half of a word is coarse, and the other fine.
ENTRY = np.arange(32)
COARSE_AND_FINE = np.select(
    [ENTRY < 8, ENTRY < 16], [2 * ENTRY, 2 * ENTRY + 225], 16 * (31 - ENTRY)
)


def picture_in_24_bits(colour, width=16, height=12):
    means = (COARSE_AND_FINE[:, None] + COARSE_AND_FINE) // 2
    halves = np.array([np.argwhere(means == level)[0] for level in colour]).T @ [1 << 10, 1 << 5, 1]
    current, previous = (
        picture_of(np.full((height, width), half), clut=COARSE_AND_FINE * 0x010101)
        for half in halves
    )
    current.lines[:, LINE_FLAGS] = OWN_PREVIOUS_ROW | BLEND_WITH_PREVIOUS
    return Picture(current.pixels, current.lines, previous.pixels)


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("source", [(320, 240), (640, 480)])
def test_red_stays_over_blue(renderer, name, source):
    drawn = render(renderer, red_over_blue(*source), name, (160, 120))

    top, bottom = drawn[10:55, 10:-10], drawn[65:110, 10:-10]
    assert (top[..., 0] > 200).all() and (top[..., 1:] < 10).all()
    assert (bottom[..., 2] > 200).all() and (bottom[..., :2] < 10).all()


@pytest.mark.parametrize("name", FILTERS)
def test_a_24_bit_picture_shows_its_true_colours(renderer, name):
    colour = (77, 141, 203)
    # The CRT's lines and stripes keep a colour only on average, which its own tests check.
    plain = {slider.name: 0 for slider in FILTERS["crt"].sliders}

    drawn = render(renderer, picture_in_24_bits(colour), name, (64, 48), sliders=plain)

    assert_alike(drawn, np.full_like(drawn, colour))


@pytest.mark.parametrize("name", FILTERS)
def test_every_back_end_and_stage_draws_the_same(renderer, vulkan, name):
    picture, size = every_rule(32, 24, seed=3), (173, 131)

    assert_alike(
        render(renderer, picture, name, size), render(vulkan, picture, name, size), within=1
    )


@pytest.mark.parametrize("name", FILTERS)
def test_a_single_pixel_can_be_drawn(vulkan, name):
    drawn = render(vulkan, picture_of([[0x03E0]]), name, (1, 1))

    assert drawn[0, 0, 1] > 200 and drawn[0, 0, 0] == drawn[0, 0, 2] == 0


@pytest.mark.parametrize(
    ("typed", "name"),
    [("xbr-lv2", "xbr"), ("FSR1", "fsr"), ("fsr10", "fsr"), ("hq2x", "hqx"), ("HQ4x", "hqx4x")],
)
def test_other_spellings_are_understood(typed, name):
    assert filter_named(typed).name == name


@pytest.mark.parametrize("name", ["nearest", "fsr"])
def test_a_large_picture_is_the_same_when_an_invocation_shades_several_rows(vulkan, name):
    picture, size = every_rule(32, 24), (1301, 1163)

    with closing(VulkanRenderer(stage=Stage.COMPUTE)) as compute:
        drawn = render(compute, picture, name, size)

    assert_alike(drawn, render(vulkan, picture, name, size), within=1)
