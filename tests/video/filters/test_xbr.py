import numpy as np
import pytest

from terzetto.video.reference import palette_pass
from tests.support.ffmpeg_filters import run_filter, to_yuv
from tests.support.pictures import assert_alike, enlarged, noise, render
from tests.support.pixel_art import few_colours, shapes, shifted

# Quarters of each subpixel that the colour beyond the bottom right corner paints.
TIP = np.array([[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 2]])
DIAGONAL = np.array([[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 2], [0, 0, 2, 4]])
SHALLOW = np.array([[0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 1, 3], [1, 3, 4, 4]])
PLACES = {
    **{"b": (0, -1), "c": (1, -1), "d": (-1, 0), "e": (0, 0), "f": (1, 0), "F": (2, 0)},
    **{"g": (-1, 1), "h": (0, 1), "i": (1, 1), "I": (2, 1), "H": (0, 2), "J": (1, 2)},
}


def cut_bottom_right_corners(colours, canvas):
    near = {name: shifted(colours, *place) for name, place in PLACES.items()}

    def apart(*pairs):
        return sum(abs(to_yuv(near[a]) - to_yuv(near[b])).sum(axis=-1) for a, b in pairs)

    def alike(pair):
        return apart(pair) < 155

    def differ(*pairs):
        return np.all([(near[a] != near[b]).any(axis=-1) for a, b in pairs], axis=0)

    along = apart("ec", "eg", "iH", "iF") + 4 * apart("hf")
    across = apart("hd", "hJ", "fI", "fb") + 4 * apart("ei")
    touched = differ("eh", "ef") & (along <= across)
    is_slope = (~alike("fb") & ~alike("hd")) | (alike("ei") & ~alike("fI") & ~alike("hJ"))
    sloped = touched & (along < across) & (is_slope | alike("eg") | alike("ec"))
    shallow = sloped & (2 * apart("fg") <= apart("hc")) & differ("eg", "dg")
    steep = sloped & (apart("fg") >= 2 * apart("hc")) & differ("ec", "bc")
    cuts = [(touched, TIP), (sloped, DIAGONAL), (shallow, SHALLOW), (steep, SHALLOW.T)]
    share = np.max([np.kron(where, quarters) for where, quarters in cuts], axis=0)[..., None] / 4
    beyond = np.where((apart("ef") <= apart("eh"))[..., None], near["f"], near["h"])
    return canvas + share * (enlarged(beyond, 4) - canvas)


def xbr(colours):
    canvas = enlarged(colours, 4).astype(float)
    for _ in range(4):
        canvas = cut_bottom_right_corners(colours, canvas)
        colours, canvas = np.rot90(colours, -1), np.rot90(canvas, -1)
    return np.floor(canvas + 0.5)


@pytest.mark.parametrize(
    "picture", [shapes(), few_colours(48, 36, 3), noise(48, 36)], ids=["art", "few", "noise"]
)
def test_it_follows_the_rules_of_level_2(renderer, picture):
    drawn = render(renderer, picture, "xbr", (picture.width * 4, picture.height * 4))

    assert_alike(drawn, xbr(palette_pass(picture)))


def test_it_draws_the_shapes_that_ffmpegs_xbr_does(vulkan):
    """FFmpeg rounds down, and copies between subpixels where a corner is cut twice."""
    picture = shapes()

    drawn = render(vulkan, picture, "xbr", (picture.width * 4, picture.height * 4))

    difference = abs(drawn.astype(int) - run_filter(palette_pass(picture), "xbr", "4"))
    assert (difference.max(axis=-1) > 2).mean() < 0.0001
