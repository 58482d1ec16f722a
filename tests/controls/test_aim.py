"""Light gun aim, checked against what is really drawn."""

import numpy as np
import pytest

from terzetto.controls.aim import pixel_at
from terzetto.video.filters import CRT, FILTERS
from terzetto.video.geometry import Size
from terzetto.video.plan import Layout, plan_frame
from terzetto.video.presenter import cropped
from terzetto.video.settings import Aspect, VideoSettings
from terzetto.video.vulkan.renderer import VulkanRenderer
from tests.support.displays import validated  # noqa: F401
from tests.support.pictures import picture_of

WINDOW = Size(1000, 640)
MARKS = [(30, 24), (290, 26), (160, 120), (28, 212), (288, 210)]
PLAIN_GLASS = {slider.name: 0.0 for slider in CRT.sliders}
CASES = [
    *({"aspect": aspect, "crop_x": 9, "crop_y": 14} for aspect in Aspect),
    *({"filter": name} for name in ("accurate", "bicubic", "console", "fsr")),
    {"filter": "crt", "sliders": PLAIN_GLASS | {"crt-curvature": 1.0}},
    {"filter": "crt", "sliders": PLAIN_GLASS | {"crt-curvature": 0.3}, "crop_y": 8},
]


@pytest.mark.parametrize("size", [Size(320, 240), Size(384, 288)])
def test_the_middle_of_each_mark_in_the_window_aims_at_that_mark(validated, size):  # noqa: F811
    pixels = np.zeros(size[::-1], np.uint16)
    for x, y in MARKS:
        pixels[y - 1 : y + 2, x - 1 : x + 2] = 0x7FFF
    picture, renderer = picture_of(pixels), VulkanRenderer()
    for case in CASES:
        settings = VideoSettings(**case)
        plan = plan_frame(size, WINDOW, settings)
        drawn = renderer.read(cropped(picture, settings), plan)[..., 1]
        bright, layout = np.argwhere(drawn > 127)[:, ::-1] + 0.5, Layout.of(plan, size, settings)
        aims = np.array([pixel_at(point, layout) for point in bright])
        for mark in MARKS:
            spot = bright[abs(aims - mark).max(axis=1) < 20]
            assert pixel_at(spot.mean(axis=0), layout) == mark, case
    renderer.close()


@pytest.mark.parametrize("name", FILTERS)
def test_only_the_crt_has_corners_that_are_off_the_screen(name):
    settings, size = VideoSettings(filter=name), Size(320, 240)
    layout = Layout.of(plan_frame(size, Size(640, 480), settings), size, settings)
    assert pixel_at((639.5, 479.5), layout) == (None if name == "crt" else (319, 239))
