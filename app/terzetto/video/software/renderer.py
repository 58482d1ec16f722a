"""Carries out plans on the CPU."""

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import AnyPicture
from terzetto.video.geometry import Size
from terzetto.video.overlay import Overlay, Panel
from terzetto.video.plan import Plan
from terzetto.video.reference import Words, packed_colours, unpack
from terzetto.video.renderer import DeviceInfo, Outcome, RasterWindow
from terzetto.video.settings import Backend, PresentMode
from terzetto.video.software.passes import PASSES

OPAQUE = np.uint32(0xFF00_0000)
BLUE_FIRST = [2, 1, 0, 3]


class SoftwareRenderer:
    await_refresh = None  # the toolkit paints the frames, in its own time
    info = DeviceInfo(Backend.SOFTWARE, "numpy")
    channels = "bgra"

    def __init__(self, window: RasterWindow | None = None) -> None:
        self._window = window
        self.present_mode = PresentMode.IMMEDIATE if window else None

    def fit(self, size: Size, mode: PresentMode) -> Size:
        return size

    def prepare(self, plan: Plan) -> bool:
        return True

    def present(self, picture: AnyPicture, plan: Plan, overlay: Overlay) -> Outcome:
        assert self._window is not None
        frame = _frame(picture, plan)
        for panel in overlay:
            _blend(frame, panel, plan.output)
        self._window.show(frame)
        return Outcome.SHOWN

    def draw(self, picture: AnyPicture, plan: Plan) -> None:
        _frame(picture, plan)

    def finish(self) -> None:
        """A frame is finished by the time that its call returns."""

    def read(self, picture: AnyPicture, plan: Plan) -> NDArray[np.uint8]:
        return unpack(_frame(picture, plan))

    def read_into(self, picture: AnyPicture, plan: Plan, texels: NDArray[np.uint8]) -> None:
        texels.view(np.uint32)[..., 0] = _frame(picture, plan)

    def release_window(self) -> None:
        """Nothing is held between frames."""

    def close(self) -> None:
        """Nothing is held between frames."""


def _frame(picture: AnyPicture, plan: Plan) -> Words:
    colours = packed_colours(picture) | OPAQUE
    for step in plan.steps[1:]:  # the first is the palette pass
        colours = PASSES[step.shader](colours, step.size)
    x, y, width, height = plan.viewport
    if plan.viewport.size == plan.output:
        return colours
    frame = np.full((plan.output.height, plan.output.width), OPAQUE)
    frame[y : y + height, x : x + width] = colours
    return frame


def _blend(frame: Words, panel: Panel, output: Size) -> None:
    x, y, width, height = panel.place(output)
    channels = frame.view(np.uint8).reshape(*frame.shape, 4)
    under, over = channels[y : y + height, x : x + width], panel.pixels[:height, :width, BLUE_FIRST]
    under[:] = over + (under * (255 - over[..., 3:].astype(np.uint16)) + 127) // 255
