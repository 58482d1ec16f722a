import numpy as np
import pytest

from terzetto.video.reference import palette_pass
from tests.support.ffmpeg_filters import run_filter
from tests.support.pictures import assert_alike, every_rule, picture_of, render
from tests.support.pixel_art import shapes


def near_the_thresholds(width=160, height=120):
    """Neighbours are about as often alike as not, and each line has other shades."""
    random = np.random.default_rng(1)
    levels = random.integers(70, 186, (height, 32, 1)) + random.integers(-7, 8, (height, 32, 3))
    pixels = random.integers(1, 32, (height, width)) * 0x421
    return picture_of(pixels, clut=levels @ [1 << 16, 1 << 8, 1])


@pytest.mark.parametrize(("name", "times"), [("hqx", 2), ("hqx3x", 3), ("hqx4x", 4)])
@pytest.mark.parametrize(
    "picture", [near_the_thresholds(), shapes(), every_rule(32, 24)], ids=["shades", "art", "noise"]
)
def test_every_pixel_equals_ffmpegs(renderer, name, times, picture):
    drawn = render(renderer, picture, name, (picture.width * times, picture.height * times))

    assert_alike(drawn, run_filter(palette_pass(picture), "hqx", str(times)))
