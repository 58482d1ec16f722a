from itertools import product

import numpy as np
import pytest

from terzetto.video.reference import palette_pass
from tests.support.pictures import assert_alike, noise, render
from tests.support.pixel_art import shapes, shifted

NEAREST_FOUR = list(product((0, 1), repeat=2))
TWELVE = [(x, y) for x, y in product(range(-1, 3), repeat=2) if x in (0, 1) or y in (0, 1)]


def edges(colours, x, y):
    """At each texel's neighbour (x, y): the gradient across and down, and the edge's length."""
    luma = colours @ [0.5, 1, 0.5]
    gradients, length = [], 0
    for dx, dy in ((1, 0), (0, 1)):
        before, centre, after = (shifted(luma, x + n * dx, y + n * dy) for n in (-1, 0, 1))
        largest_step = np.maximum(abs(after - centre), abs(centre - before))
        gradients.append(after - before)
        length += np.minimum(abs(after - before) / (largest_step + 1e-9), 1) ** 2
    return np.dstack([*gradients, length])


def easu(colours, size):
    height, width, _ = colours.shape
    rows, columns = np.mgrid[: size[1], : size[0]]
    left, fx = np.divmod(((2 * columns + 1) * width - size[0]) / (2 * size[0]) + 1, 1)
    top, fy = np.divmod(((2 * rows + 1) * height - size[1]) / (2 * size[1]) + 1, 1)
    padded, cells = (
        np.pad(colours, ((1, 0), (1, 0), (0, 0)), "edge"),
        (top.astype(int), left.astype(int)),
    )

    edge = sum(
        edges(padded, x, y)[cells] * ((1 - abs(x - fx)) * (1 - abs(y - fy)))[..., None]
        for x, y in NEAREST_FOUR
    )
    gradient, length = edge[..., 0] + 1j * edge[..., 1], (edge[..., 2] / 2) ** 2
    direction = np.exp(1j * np.angle(np.where(abs(gradient) ** 2 < 2**-15, 1, gradient)))
    stretch = 1 / np.maximum(abs(direction.real), abs(direction.imag))
    lobe = 0.5 + (0.25 - 0.04 - 0.5) * length

    total = weights = 0
    for x, y in TWELVE:
        turned = (x - fx + 1j * (y - fy)) / direction
        d2 = (turned.real * (1 + (stretch - 1) * length)) ** 2 + (
            turned.imag * (1 - length / 2)
        ) ** 2
        d2 = np.minimum(d2, 1 / lobe)
        weight = ((25 / 16 * (0.4 * d2 - 1) ** 2 - 9 / 16) * (lobe * d2 - 1) ** 2)[..., None]
        total, weights = total + weight * shifted(padded, x, y)[cells], weights + weight
    nearest = [shifted(padded, x, y)[cells] for x, y in NEAREST_FOUR]
    return np.clip(total / weights, np.min(nearest, axis=0), np.max(nearest, axis=0))


def rcas(colours, sharpness, slack=1 / 255):
    ring = np.array([shifted(colours, x, y) for x, y in ((0, -1), (-1, 0), (1, 0), (0, 1))])
    low, high = ring.min(axis=0), ring.max(axis=0)
    hits_black = -(np.minimum(low, colours) + slack) / (4 * (high + slack))
    hits_white = (1 + slack - np.maximum(high, colours)) / (4 * (low - 1 - slack))
    lobe = np.maximum(hits_black, hits_white).max(axis=-1, keepdims=True).clip(-3 / 16, 0)
    return (colours + sharpness * lobe * ring.sum(axis=0)) / (1 + 4 * sharpness * lobe)


def draw(renderer, picture, size, sharpness):
    return render(renderer, picture, "fsr", size, sliders={"fsr-sharpness": sharpness})


@pytest.mark.parametrize("picture", [noise(32, 24), shapes(32, 24)], ids=["noise", "art"])
@pytest.mark.parametrize(("size", "sharpness"), [((96, 72), 0), ((64, 48), 1), ((151, 107), 0.8)])
def test_it_is_easu_and_then_rcas(renderer, picture, size, sharpness):
    expected = 255 * rcas(easu(palette_pass(picture) / 255, size), sharpness).clip(0, 1)

    assert_alike(draw(renderer, picture, size, sharpness), expected.round(), within=1)


def test_each_step_of_sharpness_steepens_the_edges(vulkan):
    def steepness(sharpness):
        drawn = draw(vulkan, noise(32, 24), (96, 72), sharpness).astype(int)
        return np.mean(np.diff(drawn, axis=1) ** 2)

    steps = np.array([steepness(sharpness) for sharpness in (0, 0.4, 0.8, 1)])

    assert (steps[1:] > 1.03 * steps[:-1]).all()
