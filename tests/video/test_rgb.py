"""A hosted core's picture, which comes in colour."""

import numpy as np
import pytest

from terzetto.controls.aim import pixel_at
from terzetto.core.field import RgbPicture
from terzetto.video.deinterlace import deinterlace
from terzetto.video.filters import FILTERS
from terzetto.video.geometry import Size
from terzetto.video.plan import Layout, format_of, plan_frame
from terzetto.video.presenter import cropped, size_of
from terzetto.video.reference import packed_colours, palette_pass
from terzetto.video.settings import Deinterlace, VideoSettings
from terzetto.video.software.renderer import SoftwareRenderer
from tests.support.pictures import assert_alike, enlarged, field_of, noise, render


def rgb_noise(width, height, aspect=4 / 3):
    colours = np.random.default_rng(1).integers(0, 1 << 24, (height, width), np.uint32)
    return RgbPicture(colours, aspect)


def test_all_24_bits_are_drawn_as_the_size_and_kind_of_picture_change(renderer):
    for picture in (rgb_noise(32, 24), noise(32, 24), rgb_noise(32, 24), rgb_noise(161, 7)):
        size = (2 * picture.width, 2 * picture.height)
        for each in (renderer, SoftwareRenderer()):
            assert_alike(render(each, picture, "nearest", size), enlarged(palette_pass(picture), 2))


@pytest.mark.parametrize("name", FILTERS)
def test_each_filter_draws_it_as_it_does_the_same_colours_from_the_console(renderer, name):
    indexed = noise(32, 24)
    in_colour = RgbPicture(packed_colours(indexed), 4 / 3)

    drawn, expected = (render(renderer, each, name, (128, 96)) for each in (in_colour, indexed))
    assert_alike(drawn, expected)


def test_it_keeps_its_own_shape_and_a_gun_aims_within_that():
    picture, settings = rgb_noise(160, 144, aspect=10 / 9), VideoSettings()
    plan = plan_frame(size_of(picture), Size(1200, 900), settings, format_of(picture))
    layout = Layout.of(plan, size_of(picture), settings)

    assert plan.viewport == (100, 0, 1000, 900)
    aims = [pixel_at(point, layout) for point in ((99, 0), (101, 1), (1099, 899))]
    assert aims == [None, (0, 0), (159, 143)]


def test_it_is_cropped_but_never_deinterlaced():
    picture = rgb_noise(320, 240)
    assert deinterlace(field_of(picture, interlaced=True), None, Deinterlace.BOB) is picture
    part = cropped(picture, VideoSettings(crop_x=8, crop_y=4))
    assert np.array_equal(part.pixels, picture.pixels[4:-4, 8:-8])
