import numpy as np
import pytest

from terzetto.core.field import BLEND_WITH_PREVIOUS, LINE_FLAGS, OWN_PREVIOUS_ROW, Picture
from terzetto.video.geometry import Size
from terzetto.video.plan import plan_native
from terzetto.video.reference import palette_pass
from tests.support.pictures import assert_alike, every_rule, noise, picture_of

BACKGROUND = 0x102030


@pytest.mark.parametrize(
    ("control", "pixel", "colour"),
    [
        (0xC001002C, 0x0000, BACKGROUND),
        (0xC001002C, 0x8000, BACKGROUND),
        (0xC001002C, 0x0001, 0x000008),
        (0xC001000C, 0x0001, BACKGROUND),  # blue's low bit is cleared before the test
        (0xC001001C, 0x0020, 0x000808),  # or taken from green's
        (0xC001001C, 0x0003, 0x000010),
        (0xC001002C, 0x5143, 0xA45218),
        (0xC001002C, 0xD143, 0xA45218),
        (0xC201002C, 0x5143, 0xA45218),
        (0xC201002C, 0xD143, 0xA05018),  # the fixed table
        (0xC201082C, 0xD143, 0xA55218),  # with its top bits repeated
        (0xC201082C, 0xFFFF, 0xFFFFFF),
        (0xC201002C, 0x8000, 0x000000),  # which has no background
        (0xC200002C, 0xD143, 0xA05010),  # and has a blue setting of its own
        (0xC200802C, 0x8020, 0x000808),
        (0xC201000C, 0xD143, 0xA05018),
    ],
)
def test_the_reference_follows_the_hardware(control, pixel, colour):
    picture = picture_of([[pixel]], control, BACKGROUND)

    assert palette_pass(picture)[0, 0].tobytes() == colour.to_bytes(3)


def test_a_blended_line_is_the_truncated_mean_of_both_rows():
    plain = picture_of([[0x7C01], [0x7C01]])
    plain.lines[:, LINE_FLAGS] = OWN_PREVIOUS_ROW | BLEND_WITH_PREVIOUS, OWN_PREVIOUS_ROW
    picture = Picture(plain.pixels, plain.lines, np.full((2, 1), 0x03E4, np.uint16))

    assert palette_pass(picture)[:, 0].tolist() == [[127, 127, 20], [255, 0, 8]]


def test_the_gpu_equals_the_reference_as_the_source_changes_size(renderer):
    for width, height in [(320, 240), (640, 480), (384, 288), (320, 480), (320, 288), (320, 240)]:
        for picture in (every_rule(width, height), noise(width, height)):
            drawn = renderer.read(picture, plan_native(Size(width, height)))

            assert_alike(drawn, palette_pass(picture))
