"""Text without a toolkit."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

FONT = "DejaVuSans.ttf"


@lru_cache(maxsize=256)
def render_text(text: str, pixels: int) -> NDArray[np.uint8]:
    font = _font(pixels)
    image = Image.new("L", (int(font.getlength(text)) + 1, sum(font.getmetrics())))
    ImageDraw.Draw(image).text((0, 0), text, 255, font)
    return np.asarray(image)


@lru_cache(maxsize=8)
def _font(pixels: int) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.truetype(FONT, pixels)
    except OSError:  # Pillow's own has fewer letters
        font = ImageFont.load_default(pixels)
        assert isinstance(font, ImageFont.FreeTypeFont)
        return font
