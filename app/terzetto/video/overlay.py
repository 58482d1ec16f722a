"""Small pictures drawn over the video: messages, statistics and menus."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terzetto.video.geometry import Rect, Size
from terzetto.video.passes import Input
from terzetto.video.plan import UNUSED_SIZE, Step


@dataclass(frozen=True, eq=False)
class Panel:
    """One overlay image. It is immutable, so a back end uploads it only once."""

    pixels: NDArray[np.uint8]  # height x width x RGBA, premultiplied
    at_bottom: bool = False  # in the bottom left corner of the window, or else the top left
    offset: tuple[int, int] = (0, 0)  # inwards from that corner, as far as there is room

    @property
    def size(self) -> Size:
        return Size(self.pixels.shape[1], self.pixels.shape[0])

    def place(self, output: Size) -> Rect:
        """The panel's rectangle in the window, clipped at the right and the bottom."""
        width, height = map(min, self.size, output)
        x, y = map(min, self.offset, (output.width - width, output.height - height))
        return Rect(x, output.height - height - y if self.at_bottom else y, width, height)


Overlay = tuple[Panel, ...]

PANEL = "panel"
PANEL_STEP = Step("overlay", "copy", (Input(PANEL),), UNUSED_SIZE)
