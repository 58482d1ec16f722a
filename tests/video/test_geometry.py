import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from terzetto.video.geometry import Size, viewport, visible_part
from terzetto.video.settings import MAX_CROP, Aspect, VideoSettings

SOURCES = [Size(320, 240), Size(320, 288), Size(384, 288), Size(320, 480), Size(640, 480)]
FULL_HD = Size(1920, 1080)


@pytest.mark.parametrize("source", SOURCES)
def test_every_source_is_shown_as_four_by_three(source):
    assert viewport(source, FULL_HD, VideoSettings()) == (240, 0, 1440, 1080)


@pytest.mark.parametrize(
    ("source", "output", "choices", "expected"),
    [
        ((320, 240), (1920, 1080), {"aspect": Aspect.INTEGER}, (320, 60, 1280, 960)),
        ((320, 480), (1920, 1080), {"aspect": Aspect.INTEGER}, (320, 60, 1280, 960)),
        ((384, 288), (1920, 1080), {"aspect": Aspect.INTEGER}, (384, 108, 1152, 864)),
        ((320, 288), (1200, 900), {"aspect": Aspect.INTEGER}, (120, 18, 960, 864)),
        ((320, 240), (200, 200), {"aspect": Aspect.INTEGER}, (0, 25, 200, 150)),
        ((320, 240), (1001, 333), {"aspect": Aspect.STRETCH}, (0, 0, 1001, 333)),
        ((320, 240), (960, 720), {"aspect": Aspect.CUSTOM}, (0, 90, 960, 540)),
        ((320, 240), (960, 720), {"crop_y": 20}, (0, 60, 960, 600)),  # pixels keep their shape
    ],
)
def test_viewports(source, output, choices, expected):
    assert viewport(Size(*source), Size(*output), VideoSettings(**choices)) == expected


def test_the_crop_hides_the_same_share_of_a_double_size_picture():
    assert visible_part(Size(320, 480), VideoSettings(crop_x=8, crop_y=4)) == (8, 8, 304, 464)


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from(SOURCES),
    st.builds(Size, st.integers(1, 5000), st.integers(1, 5000)),
    st.builds(
        VideoSettings,
        aspect=st.sampled_from(Aspect),
        custom_aspect=st.floats(0.25, 4),
        crop_x=st.integers(0, MAX_CROP),
        crop_y=st.integers(0, MAX_CROP),
    ),
    st.booleans(),
)
def test_the_viewport_is_never_empty_or_outside_the_window(source, output, chosen, whole):
    x, y, width, height = viewport(source, output, chosen, whole)

    assert 0 <= x < x + width <= output.width
    assert 0 <= y < y + height <= output.height
