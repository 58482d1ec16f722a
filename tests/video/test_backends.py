from contextlib import closing

import pytest

from terzetto.errors import TerzettoError
from terzetto.video import backends
from terzetto.video.filters import FILTERS
from terzetto.video.passes import Filter, Pass
from terzetto.video.settings import Aspect, Backend
from tests.support.pictures import assert_alike, every_rule, render


@pytest.fixture(scope="module")
def opengl():
    with closing(backends.open_renderer(Backend.OPENGL)) as renderer:
        yield renderer


@pytest.mark.parametrize("name", FILTERS)
def test_opengl_is_within_one_level_of_vulkan(vulkan, opengl, name):
    job = (every_rule(63, 48), name, (330, 211))

    drawn = render(opengl, *job, aspect=Aspect.FOUR_THREE)

    assert_alike(drawn, render(vulkan, *job, aspect=Aspect.FOUR_THREE), within=1)


@pytest.mark.parametrize("name", backends.filters_offered(Backend.SOFTWARE))
@pytest.mark.parametrize("size", [(960, 720), (801, 499), (200, 300)])
def test_software_draws_what_vulkan_does(vulkan, name, size):
    job = (every_rule(), name, size)

    drawn = render(backends.open_renderer(Backend.SOFTWARE), *job, aspect=Aspect.FOUR_THREE)

    # Two levels, since a sampler's weights have only eight bits.
    within = 2 if name == "sharp-bilinear" else 0
    assert_alike(drawn, render(vulkan, *job, aspect=Aspect.FOUR_THREE), within)


def test_software_refuses_by_name_a_filter_that_it_cannot_draw(monkeypatch):
    monkeypatch.setitem(FILTERS, "fancy", Filter("fancy", "Fancy", (Pass("copy"),)))

    backends.check_filter(Backend.OPENGL, "fancy")
    with pytest.raises(TerzettoError, match="software back end has no fancy filter, only accurate"):
        backends.check_filter(Backend.SOFTWARE, "fancy")


def test_a_size_past_the_limit_of_the_device_is_refused(renderer):
    too_wide = renderer.info.max_texture_size + 1

    with pytest.raises(TerzettoError, match=f"{too_wide}x16 is too large"):
        render(renderer, every_rule(), "nearest", (too_wide, 16))
