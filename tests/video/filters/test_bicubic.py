import numpy as np
import pytest

from terzetto.video.reference import palette_pass
from tests.support.pictures import assert_alike, noise, render


def weights(source, output):
    """Output x source: Keys's cubic with a = -1/2, and the edges repeated."""
    texels = np.arange(-2, source + 2)
    x = abs(((np.arange(output) + 0.5) * source / output - 0.5)[:, None] - texels)
    inner, outer = np.polyval([1.5, -2.5, 0, 1], x), np.polyval([-0.5, 2.5, -4, 2], x)
    return np.select([x < 1, x < 2], [inner, outer]) @ np.eye(source)[texels.clip(0, source - 1)]


@pytest.mark.parametrize("size", [(32, 24), (96, 72), (211, 101), (25, 17)])
def test_it_is_catmull_rom(renderer, size):
    picture = noise(32, 24)
    across, down = weights(32, size[0]), weights(24, size[1])
    expected = np.einsum("yr,rcn,xc->yxn", down, palette_pass(picture), across, optimize=True)

    assert_alike(render(renderer, picture, "bicubic", size), expected.clip(0, 255), within=1)
