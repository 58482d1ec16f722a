"""What every back end does, and what each needs from a window."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import AnyPicture
from terzetto.errors import TerzettoError
from terzetto.video.geometry import Size
from terzetto.video.overlay import Overlay
from terzetto.video.plan import Plan
from terzetto.video.settings import Backend, PresentMode

# A present that blocks for longer than this was waiting for the display.
REFRESH_WAIT_SECONDS = 0.001


class VideoError(TerzettoError):
    """A back end cannot start or go on."""


class RendererLostError(VideoError):
    """The device or the surface went away. A new renderer may well work."""


class Outcome(Enum):
    SHOWN = auto()
    SHOWN_AT_REFRESH = auto()  # and the call waited for the display
    BUSY = auto()  # the display has not taken the earlier frames; nothing was drawn
    MISFIT = auto()  # the window has changed: call fit() and present again


@dataclass(frozen=True)
class DeviceInfo:
    backend: Backend
    name: str
    version: tuple[int, int] | None = None
    max_texture_size: int | None = None
    is_software: bool = False  # the CPU stands in for a GPU
    vendor: str | None = None

    def check_size(self, size: Size) -> None:
        if self.max_texture_size is not None and max(size) > self.max_texture_size:
            raise VideoError(
                f"{size.width}x{size.height} is too large for {self.name}, "
                f"which draws at most {self.max_texture_size} pixels a side."
            )


def outcome_of_present(waited: float, mode: PresentMode | None, device: DeviceInfo) -> Outcome:
    """A software driver's wait says nothing of the display: it is doing the drawing."""
    is_in_step = mode == PresentMode.FIFO and waited > REFRESH_WAIT_SECONDS
    return Outcome.SHOWN_AT_REFRESH if is_in_step and not device.is_software else Outcome.SHOWN


class Renderer(Protocol):
    """Carries out plans, in the window that it was opened with or offscreen. One thread uses it."""

    info: DeviceInfo

    @property
    def present_mode(self) -> PresentMode | None:
        """The one in force; None with no window."""

    def fit(self, size: Size, mode: PresentMode) -> Size:
        """Get ready to present to a window of about this size, and return the exact size."""

    def prepare(self, plan: Plan) -> bool:
        """Start on whatever would hold up this plan's first frame; say whether that is done."""

    def present(self, picture: AnyPicture, plan: Plan, overlay: Overlay) -> Outcome: ...

    def await_refresh(self, is_idle: Callable[[], bool]) -> float | None:
        """After a present: the moment of a refresh, if one is seen while `is_idle()` holds."""

    def draw(self, picture: AnyPicture, plan: Plan) -> None:
        """Draw offscreen."""

    def finish(self) -> float | None:
        """Wait for the latest frame. Returns its GPU time in seconds, if that is being measured."""

    def read(self, picture: AnyPicture, plan: Plan) -> NDArray[np.uint8]:
        """Draw offscreen and read the result back, as height x width x RGB."""

    def release_window(self) -> None:
        """Let go of the window until the next fit()."""

    def close(self) -> None: ...


class VulkanWindow(Protocol):
    def instance_extensions(self) -> list[str]: ...

    def create_surface(self, instance: int) -> int:
        """Make a VkSurfaceKHR. Both handles are given as numbers."""


class GlContext(Protocol):
    """An OpenGL 3.3 core context."""

    def make_current(self, on_window: bool) -> None:
        """Unless `on_window`, this must work even while the window is hidden or gone."""

    def address_of(self, function: str) -> int: ...

    def set_present_mode(self, mode: PresentMode) -> PresentMode:
        """Returns the mode now in force."""

    def swap_buffers(self) -> None: ...

    def close(self) -> None: ...


class RasterWindow(Protocol):
    def show(self, pixels: NDArray[np.uint32]) -> None:
        """Take height x width words of 0xFFRRGGBB, without waiting."""
