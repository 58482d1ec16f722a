import numpy as np
import pytest

from terzetto.video.reference import palette_pass
from terzetto.video.settings import Aspect
from tests.support.pictures import assert_alike, enlarged, noise, red_over_blue, render

SIMPLE_FILTERS = ["accurate", "nearest", "sharp-bilinear"]


def bilinear_weights(source, output):
    """Output x source: repeat each texel a whole number of times, then resample bilinearly."""
    whole = max(1, output // source)
    positions = (np.arange(output) + 0.5) * source * whole / output - 0.5
    repeated = np.eye(source).repeat(whole, axis=0)
    return np.stack(
        [np.interp(positions, np.arange(source * whole), texel) for texel in repeated.T], axis=1
    )


@pytest.mark.parametrize("name", SIMPLE_FILTERS)
def test_a_whole_multiple_repeats_each_pixel(renderer, name):
    picture = noise()

    assert_alike(render(renderer, picture, name, (960, 720)), enlarged(palette_pass(picture), 3))


@pytest.mark.parametrize("size", [(480, 360), (701, 333), (100, 75)])
def test_nearest_takes_the_texel_under_each_centre(renderer, size):
    picture = noise()
    columns = (2 * np.arange(size[0]) + 1) * 320 // (2 * size[0])
    rows = (2 * np.arange(size[1]) + 1) * 240 // (2 * size[1])

    assert_alike(
        render(renderer, picture, "nearest", size), palette_pass(picture)[rows][:, columns]
    )


@pytest.mark.parametrize("size", [(200, 150), (333, 101), (50, 40)])
def test_sharp_bilinear_is_a_whole_enlargement_and_then_a_bilinear_one(renderer, size):
    picture = noise(64, 48)
    across, down = bilinear_weights(64, size[0]), bilinear_weights(48, size[1])
    expected = np.einsum("yr,rcn,xc->yxn", down, palette_pass(picture), across, optimize=True)

    # A sampler's weights have only eight bits.
    assert_alike(render(renderer, picture, "sharp-bilinear", size), expected.round(), within=2)


@pytest.mark.parametrize("name", SIMPLE_FILTERS)
@pytest.mark.parametrize("source", [(320, 240), (640, 480)])
def test_the_top_stays_at_the_top(renderer, name, source):
    drawn = render(renderer, red_over_blue(*source), name, (400, 300))

    assert (drawn[:148] == (255, 0, 0)).all()
    assert (drawn[152:] == (0, 0, 255)).all()


def test_the_picture_is_centred_between_black_bars(renderer):
    picture = noise()
    expected = np.zeros((501, 801, 3), np.uint8)
    expected[10:490, 80:720] = enlarged(palette_pass(picture), 2)

    assert_alike(
        render(renderer, picture, "accurate", (801, 501), aspect=Aspect.FOUR_THREE), expected
    )
