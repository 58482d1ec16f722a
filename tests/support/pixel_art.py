"""Pictures that set off the rules of pixel-art scalers, and a way to read their neighbours."""

import numpy as np
from PIL import Image, ImageDraw

from tests.support.pictures import picture_of


def few_colours(width, height, colours, seed=1):
    random = np.random.default_rng(seed)
    return picture_of(random.choice(random.integers(0, 0x8000, colours), (height, width)))


def shapes(width=96, height=72, seed=1):
    """Overlapping triangles, rings and thin lines at every slope."""
    random = np.random.default_rng(seed)
    palette = random.integers(0, 0x8000, 5)
    image = Image.new("I", (width, height))
    draw = ImageDraw.Draw(image)
    for _ in range(width * height // 150):
        x, y = random.integers((width, height)).tolist()
        points = (random.integers(-10, 11, (5, 2)) + np.array([x, y])).ravel().tolist()
        first, second, third = random.choice(palette, 3).tolist()
        draw.polygon(points[:6], fill=first)
        draw.line(points[6:], fill=second)
        draw.circle((x, y), int(random.integers(1, 6)), outline=third)
    return picture_of(np.asarray(image))


def shifted(colours, x, y):
    """Each pixel's neighbour at (x, y), with the edges repeated."""
    height, width = colours.shape[:2]
    rows = (np.arange(height) + y).clip(0, height - 1)
    return colours[rows][:, (np.arange(width) + x).clip(0, width - 1)]
