"""What the quick menu and the hotkeys ask of the window that they are in."""

from collections.abc import Callable
from enum import Enum, IntEnum, auto
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from terzetto.player.remote import Choices, Remote
from terzetto.video.layout import Layout
from terzetto.video.overlay import Overlay

# One line of text, with letters this many pixels high, as how much it covers each pixel.
Lettering = Callable[[str, int], NDArray[np.uint8]]


class Layer(IntEnum):
    MENU = -2
    SIGHTS = -1
    STATUS = 0


class Cursor(Enum):
    ARROW = auto()
    HIDDEN = auto()
    CROSSHAIR = auto()
    CAPTURED = auto()  # hidden, and kept in the window


class Screen(Protocol):
    """Any thread may call these."""

    def layout(self) -> Layout | None: ...

    def set_overlay(self, overlay: Overlay, layer: int = 0) -> None: ...


class Host(Protocol):
    """Only `post` is called from other threads than the window's."""

    @property
    def remote(self) -> Remote: ...

    @property
    def choices(self) -> Choices: ...

    @property
    def filters(self) -> list[str]:
        """Those that the back end in use can draw."""

    @property
    def is_recording(self) -> bool: ...

    def post(self, job: Callable[[], None]) -> None:
        """Do this soon, on the window's thread."""

    def warn(self, sentence: str) -> None: ...

    def run(self, command: str) -> None: ...

    def set_paused(self, paused: bool) -> None: ...

    def set_cursor(self, cursor: Cursor) -> None: ...
