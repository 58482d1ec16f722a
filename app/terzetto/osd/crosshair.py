"""The crosshair of a gun that is aimed by a stick, which has no cursor to show where it points."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from terzetto.controls.aim import Point
from terzetto.video.geometry import Size
from terzetto.video.overlay import Panel

RADIUS = 0.025  # of the window's height
COLOURS = ((255, 70, 70), (70, 200, 255), (255, 220, 60), (110, 240, 120))


def paint_crosshair(port: int, point: Point, output: Size) -> Panel:
    pixels = _crosshair(port % len(COLOURS), max(4, round(output.height * RADIUS)))
    radius = len(pixels) // 2
    left, top = round(point[0]) - radius, round(point[1]) - radius
    # Cut at the window's edges, or the renderer would move it inwards, off the aim.
    part = pixels[max(0, -top) : output.height - top, max(0, -left) : output.width - left]
    return Panel(np.ascontiguousarray(part), offset=(max(0, left), max(0, top)))


@lru_cache(maxsize=len(COLOURS))
def _crosshair(colour: int, radius: int) -> NDArray[np.uint8]:
    """A ring and a dot, edged in black so that they show on any picture."""
    y, x = np.ogrid[-radius : radius + 1, -radius : radius + 1]
    distance, stroke = np.hypot(x, y), radius / 10
    beyond = np.minimum(np.abs(distance - 0.7 * radius), distance - stroke / 2) - stroke
    fill, edge = np.clip(0.5 - beyond, 0, 1), np.clip(0.5 + stroke - beyond, 0, 1)
    return np.dstack([fill[..., None] * COLOURS[colour], edge * 255]).astype(np.uint8)
