"""The computer's mouse, as a light gun or as the 3DO's mouse."""

import threading
from enum import Enum, auto

from terzetto.controls.aim import Point, pixel_at
from terzetto.controls.settings import Device
from terzetto.core import Controller, LightGun, Mouse
from terzetto.video.plan import Layout

LARGEST_MOVE = 511  # what one report can carry


class Click(Enum):
    LEFT = auto()
    MIDDLE = auto()
    RIGHT = auto()


class Pointer:
    """The mouse's state. The window sets it, in device pixels; the emulation thread reads it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._position: Point | None = None
        self._travel: Point = (0.0, 0.0)
        self._held: set[Click] = set()
        self._unseen: dict[Click, Point | None] = {}  # each new click, and where it was made

    def point_at(self, position: Point | None) -> None:
        """None once the pointer has left the window."""
        self._position = position

    def move_by(self, dx: float, dy: float) -> None:
        with self._lock:
            self._travel = (self._travel[0] + dx, self._travel[1] + dy)

    def click(self, button: Click, is_down: bool) -> None:
        with self._lock:
            if is_down:
                self._held.add(button)
                self._unseen[button] = self._position
            else:
                self._held.discard(button)

    def release_all(self) -> None:
        with self._lock:
            self._held.clear()

    def forget_taps(self) -> None:
        with self._lock:
            self._unseen.clear()
            self._travel = (0.0, 0.0)

    def read(self, device: Device, layout: Layout | None) -> Controller:
        with self._lock:
            down = self._held | set(self._unseen)
            position = self._unseen.get(Click.LEFT, self._position)
            self._unseen.clear()
            if device is Device.MOUSE:
                dx, dy = self._take_travel(layout)
                return Mouse(dx, dy, *(click in down for click in Click))
        reloads = Click.RIGHT in down  # a picture that fills the screen leaves no bars to shoot at
        return LightGun(
            aim=pixel_at(position, layout) if position and layout and not reloads else None,
            trigger=reloads or Click.LEFT in down,
            option=Click.MIDDLE in down,
        )

    def _take_travel(self, layout: Layout | None) -> tuple[int, int]:
        """The mouse's movement in pixels of the picture. Fractions carry over to the next field."""
        scale = layout.viewport.height / layout.visible.height if layout else 1
        dx, dy = (max(-LARGEST_MOVE, min(LARGEST_MOVE, int(way / scale))) for way in self._travel)
        self._travel = (self._travel[0] - dx * scale, self._travel[1] - dy * scale)
        return dx, dy
