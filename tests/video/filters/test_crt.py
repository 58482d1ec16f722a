"""The CRT is our own design, so it is held to what a tube does with light."""

import numpy as np
import pytest

from terzetto.video.filters import FILTERS
from terzetto.video.reference import palette_pass
from tests.support.pictures import assert_alike, flat, noise, picture_of, render

GREY = 16 * 0x421
LUMINANCE = np.array([0.2126, 0.7152, 0.0722])


def to_light(levels):
    colour = levels / 255
    return np.where(colour < 0.04045, colour / 12.92, ((colour + 0.055) / 1.055) ** 2.4)


def to_levels(light):
    return np.interp(light, to_light(np.arange(256)), np.arange(256))


def draw(renderer, picture, size, **turned_up):
    """Sliders that are not named are at zero."""
    sliders = {slider.name: 0 for slider in FILTERS["crt"].sliders}
    sliders |= {f"crt-{name}": value for name, value in turned_up.items()}
    return render(renderer, picture, "crt", size, sliders=sliders)


def strongest_cycles(values):
    return abs(np.fft.rfft(values - values.mean())).argmax()


def test_along_a_line_the_spot_smears_light_as_a_gaussian(renderer):
    picture = noise(32, 24)
    texels = np.arange(-4, 36)
    spot = np.exp(-0.5 * ((((np.arange(128) + 0.5) / 4 - 0.5)[:, None] - texels) / 0.44) ** 2)
    light = to_light(palette_pass(picture))[:, texels.clip(0, 31)]
    expected = to_levels(spot / spot.sum(axis=1, keepdims=True) @ light)

    assert_alike(draw(renderer, picture, (128, 24), focus=0.5), expected.round(), within=1)


@pytest.mark.parametrize("lines", [240, 288, 480])
@pytest.mark.parametrize("height", [1440, 1597, 2160])
def test_there_is_a_scanline_for_each_of_the_consoles_lines(vulkan, lines, height):
    column = to_light(draw(vulkan, flat(GREY, 4, lines), (4, height), scanlines=1))[:, 2, 1]

    middles = ((np.arange(lines) + 0.5) * height / lines).astype(int)
    assert strongest_cycles(column) == lines
    assert column[middles].min() > 1.25 * column.mean()


@pytest.mark.parametrize("height", [300, 479, 500, 555, 601, 719, 768, 961, 1080, 1203, 2160])
@pytest.mark.parametrize("level", [6, 16, 31])
def test_flat_colour_has_no_bands_at_any_height(vulkan, height, level):
    picture = flat(level * 0x421, 4, 240)

    column = to_light(draw(vulkan, picture, (4, height), scanlines=1))[:, 2, 1]

    strongest_band = 2 * abs(np.fft.rfft(column))[1:240].max() / height
    in_levels = to_levels(column.mean() + strongest_band) - to_levels(column.mean())
    assert in_levels < 1 / 3  # no more than rounding to eight bits leaves


@pytest.mark.parametrize("height", [613, 1080])
def test_curved_lines_make_no_rings(vulkan, height):
    """Averaged over a few lines, the picture is as it would be with no lines or stripes."""

    def from_afar(strength):
        drawn = draw(
            vulkan, flat(GREY), (120, height), curvature=1, scanlines=strength, mask=strength
        )
        light = (to_light(drawn) @ LUMINANCE)[height // 8 : -height // 8, 15:-15]
        columns = light.reshape(len(light), -1, 3).mean(axis=-1).T
        return np.array([np.convolve(column, np.hanning(19), "valid") for column in columns])

    ratio = from_afar(1) / from_afar(0)

    assert np.ptp(ratio) < 0.025


@pytest.mark.parametrize("pixel", [0x0C63, 0x2A1A, 0x7C00, 0x7FFF, 0x5143])
def test_lines_and_stripes_keep_the_hue_and_most_of_the_light(renderer, pixel):
    picture = flat(pixel, 4, 240)
    true = to_light(palette_pass(picture)[0, 0])

    drawn = draw(renderer, picture, (12, 1080), scanlines=1, mask=1, glow=1)

    mean = to_light(drawn).mean(axis=(0, 1))
    assert mean == pytest.approx(true * (1 - 0.22 * true.max()), rel=0.02)


@pytest.mark.parametrize(("height", "pitch"), [(1080, 3), (1440, 4), (2160, 6)])
def test_the_mask_is_red_green_and_blue_stripes_on_whole_pixels(vulkan, height, pitch):
    row = draw(vulkan, flat(GREY, 4, 240), (24, height), mask=1)[height // 2].astype(int)

    red, green, blue = row[:pitch].argmax(axis=0)
    assert red < green < blue
    assert abs(row[pitch:] - row[:-pitch]).max() <= 1


def test_a_brighter_line_is_wider(vulkan):
    def width(level):
        column = to_light(draw(vulkan, flat(level * 0x421, 4, 4), (4, 160), scanlines=1))[:, 2, 1]
        return (column > column.max() / 2).sum()

    assert width(8) < width(20) < width(31)


def test_glow_spreads_light_evenly_and_adds_none(renderer):
    picture = picture_of(np.pad(np.full((8, 8), 0x7FFF), 16))

    without, glowing = (to_light(draw(renderer, picture, (80, 80), glow=glow)) for glow in (0, 1))

    beside = [glowing[place][1] for place in ((40, 26), (40, 53), (26, 40), (53, 40))]
    assert without[40, 26, 1] == 0
    assert beside == pytest.approx([beside[0]] * 4, rel=0.1) and beside[0] > 0.01
    assert glowing.sum() == pytest.approx(without.sum(), rel=0.01)


def test_curvature_draws_in_the_corners_and_hides_none_of_the_sides(renderer):
    drawn = draw(renderer, flat(0x7FFF, 32, 24), (160, 120), curvature=1)

    assert (drawn[[3, 3, -4, -4], [3, -4, 3, -4]] == 0).all()
    assert (drawn[[0, 60, 60, -1], [80, 0, -1, 80]] > 200).all()
