"""Painting a panel in units that scale with the window."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from terzetto.osd.pages import RenderText

Colour = tuple[int, int, int, int]
Box = tuple[float, float, float, float]  # left, top, width and height

WHITE: Colour = (255, 255, 255, 255)
SMOOTHING = 4  # curves are drawn this many times larger, then reduced
ELLIPSIS = "\N{HORIZONTAL ELLIPSIS}"
SMALLEST_TEXT = 0.7  # of the size asked for, before a line that is too long is cut short

_WIDE = r"\u3000-\u30ff\u3400-\u9fff\uff00-\uffef"  # Chinese and Japanese, which have no spaces
_OPENING, _CLOSING = (
    r"\u300c\u300e\uff08\u201c",
    r"\u3001\u3002\u300d\u300f\u30fc\uff01\uff09\uff0c\uff1a\uff1b\uff1f\u201d",
)
# What a line may not break inside. Punctuation stays with the character that it belongs to.
WORD = re.compile(rf"[{_OPENING}]*(?:[{_WIDE}]|[^ \t\n{_WIDE}]+)[{_CLOSING}]*[ \t\n]*")


class Canvas:
    def __init__(self, width: float, height: float, scale: float, render_text: RenderText) -> None:
        self._scale, self._render_text = scale, render_text
        self._image = Image.new("RGBA", self._pixels(width, height))

    def finish(self) -> NDArray[np.uint8]:
        """Height x width x RGBA, premultiplied."""
        return np.asarray(self._image.convert("RGBa"))

    def box(self, box: Box, colour: Colour, radius: float) -> None:
        size = self._pixels(*box[2:])
        self._fill_mask(_rounded(size, round(radius * self._scale)), self._pixels(*box[:2]), colour)

    def picture(self, box: Box, pixels: NDArray[np.uint8]) -> None:
        fitted = Image.fromarray(pixels).resize(self._pixels(*box[2:]), Image.Resampling.BILINEAR)
        self._image.paste(fitted, self._pixels(*box[:2]))

    def line(self, points: Sequence[tuple[float, float]], colour: Colour) -> None:
        if places := [self._pixels(*point) for point in points]:  # Pillow 13 refuses an empty line
            ImageDraw.Draw(self._image).line(places, colour, max(1, round(self._scale)))

    def arrow(self, centre: tuple[float, float], size: float, turns: int, colour: Colour) -> None:
        """A triangle that points right, or that many quarter turns anticlockwise from there."""
        side = max(1, round(size * self._scale))
        large = Image.new("L", (side * SMOOTHING,) * 2)
        corners = [(0.2, 0), (0.9, 0.5), (0.2, 1)]
        ImageDraw.Draw(large).polygon([(x * large.width, y * large.width) for x, y in corners], 255)
        place = self._pixels(centre[0] - size / 2, centre[1] - size / 2)
        self._fill_mask(large.rotate(90 * turns).reduce(SMOOTHING), place, colour)

    def text(
        self, box: Box, text: str, size: float, colour: Colour = WHITE, align: float = 0
    ) -> None:
        """One line, made smaller or cut short if it must be. `align` is 0 for left, 1 for right."""
        left, top, width, height = (round(each * self._scale) for each in box)
        size = max(1, round(size * self._scale))
        mask = self._render_text(text, size)
        smallest, kept = max(1, round(size * SMALLEST_TEXT)), len(text)
        while mask.shape[1] > width and size > smallest:
            size = max(smallest, min(size - 1, size * width // mask.shape[1] + 1))
            mask = self._render_text(text, size)
        while mask.shape[1] > width and kept:
            kept = min(kept - 1, kept * width // mask.shape[1])
            mask = self._render_text(text[:kept].rstrip() + ELLIPSIS, size)
        place = left + round((width - mask.shape[1]) * align), top + (height - mask.shape[0]) // 2
        self._fill_mask(Image.fromarray(mask), place, colour)

    def _fill_mask(self, mask: Image.Image, place: tuple[int, int], colour: Colour) -> None:
        layer = Image.new("RGBA", mask.size, colour)
        layer.putalpha(mask.point([level * colour[3] // 255 for level in range(256)]))
        self._image.alpha_composite(layer, (max(0, place[0]), max(0, place[1])))

    def _pixels(self, x: float, y: float) -> tuple[int, int]:
        return round(x * self._scale), round(y * self._scale)


def measurer(size: float, scale: float, render_text: RenderText) -> Callable[[str], float]:
    return lambda text: render_text(text, max(1, round(size * scale))).shape[1] / scale


def wrapped(text: str, room: float, measure: Callable[[str], float]) -> list[str]:
    if measure(text) <= room:
        return [text]
    lines, used = [""], 0.0
    for word in WORD.findall(" ".join(text.splitlines())):
        needed = measure(word)
        if lines[-1] and used + needed > room:
            lines, used = [*lines, ""], 0.0
        lines[-1], used = lines[-1] + word, used + needed
    return [line.rstrip() for line in lines]


@lru_cache(maxsize=16)
def _rounded(size: tuple[int, int], radius: int) -> Image.Image:
    mask = Image.new("L", size, 255)
    radius = min(radius, min(size) // 2)
    if radius:
        disc = Image.new("L", (2 * radius * SMOOTHING,) * 2)
        ImageDraw.Draw(disc).ellipse((0, 0, disc.width - 1, disc.height - 1), 255)
        disc = disc.reduce(SMOOTHING)
        for x, to_x in ((0, 0), (radius, size[0] - radius)):
            for y, to_y in ((0, 0), (radius, size[1] - radius)):
                mask.paste(disc.crop((x, y, x + radius, y + radius)), (to_x, to_y))
    return mask
