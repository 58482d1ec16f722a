from itertools import product

import numpy as np
import pytest

from terzetto.video.reference import palette_pass
from tests.support.pictures import assert_alike, enlarged, picture_of, render
from tests.support.pixel_art import few_colours, shapes, shifted

# The paper's names for a pixel's neighbours, and two more for the ends of its longer rules.
PLACES = {
    **{name: (n % 3 - 1, n // 3 - 1) for n, name in enumerate("ABCDEFGHI")},
    **{"P": (0, -2), "Q": (-2, 0), "R": (2, 0), "S": (0, 2), "T": (3, 0), "U": (2, -1)},
}
TOP_LEFT, TOP_RIGHT = np.s_[::2, ::2], np.s_[::2, 1::2]
BOTTOM_LEFT, BOTTOM_RIGHT = np.s_[1::2, ::2], np.s_[1::2, 1::2]


class Neighbours:
    def __init__(self, colours):
        self.at = {name: shifted(colours.astype(int), *place) for name, place in PLACES.items()}

    def each_is(self, name, others):
        return np.array([(self.at[name] == self.at[other]).all(axis=-1) for other in others])

    def same(self, name, others):
        return self.each_is(name, others).all(axis=0)

    def unlike(self, name, others):
        return ~self.each_is(name, others).any(axis=0)

    def darker(self, name, other):
        return self.at[name].sum(axis=-1) < self.at[other].sum(axis=-1)


def diagonal(n, canvas):
    found = n.same("D", "B") & n.unlike("D", "HF") & ~n.unlike("E", "ACG")
    found &= ~n.darker("E", "D") | n.same("E", "A")
    found &= n.darker("E", "D") | n.unlike("A", "D") | ~n.same("E", "PQ")
    canvas[TOP_LEFT][found] = n.at["D"][found]
    return found


def crossing(n, canvas):
    found = n.same("E", "CIDQ") & n.same("F", "BH") & n.unlike("F", "ET")
    canvas[TOP_RIGHT][found] = canvas[BOTTOM_RIGHT][found] = n.at["F"][found]
    return found


def tip(n, canvas):
    found = n.darker("B", "E") & n.same("E", "GHIS") & n.unlike("E", "ADCF")
    canvas[TOP_LEFT][found] = canvas[TOP_RIGHT][found] = n.at["B"][found]
    return found


def long_slope(n, canvas):
    found = n.same("H", "GFR") & n.unlike("H", "ABCDEU")
    canvas[BOTTOM_LEFT][found] = canvas[BOTTOM_RIGHT][found]
    return found


def mmpx(colours):
    """Apply each rule to the whole picture, turned and mirrored every way. Also count its uses."""
    canvas, uses = enlarged(colours, 2), {}
    for rule, turns, mirror in product((diagonal, crossing, tip, long_slope), range(4), (1, -1)):
        turned, turned_canvas = (np.rot90(each, turns)[::mirror] for each in (colours, canvas))
        uses[rule, turns, mirror] = rule(Neighbours(turned), turned_canvas).sum()
    return canvas, uses


def test_it_follows_the_papers_rules(renderer):
    parts = [shapes(128, 64), few_colours(128, 96, 2), few_colours(128, 32, 3)]
    picture = picture_of(np.vstack([part.pixels for part in parts]))
    expected, uses = mmpx(palette_pass(picture))

    assert all(uses.values())
    assert_alike(render(renderer, picture, "mmpx", (256, 384)), expected)


@pytest.mark.parametrize(
    "pixels",
    [np.pad([[1]], 4), np.pad(np.ones((3, 3)), 3), np.pad(np.ones((1, 5)), ((4, 4), (2, 2)))],
    ids=["dot", "square", "line"],
)
def test_dark_dots_squares_and_lines_keep_their_corners(vulkan, pixels):
    picture = picture_of(np.where(pixels, 0x0421, 0x7FFF))

    assert_alike(render(vulkan, picture, "mmpx", (18, 18)), enlarged(palette_pass(picture), 2))
