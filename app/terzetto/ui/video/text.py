"""Text for the overlay in the desktop's own font, which has letters for every title."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics, QImage, QPainter


@lru_cache(maxsize=256)
def render_text(text: str, pixels: int) -> NDArray[np.uint8]:
    font = QFont()
    font.setPixelSize(pixels)
    metrics = QFontMetrics(font)
    width = metrics.horizontalAdvance(text) + 1
    image = QImage(width, metrics.height(), QImage.Format.Format_RGBA8888_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setFont(font)
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(0, metrics.ascent(), text)
    colours = np.frombuffer(bytes(image.constBits()), np.uint8).reshape(-1, width, 4)
    return np.ascontiguousarray(colours[..., 3])
