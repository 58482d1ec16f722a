"""Drawing offscreen into a few slots, which another thread or process then reads."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import AnyPicture
from terzetto.video.plan import Plan
from terzetto.video.renderer import DeviceInfo

SLOTS = 4

Texels = NDArray[np.uint8]  # height x width x 4


class Ring(Protocol):
    """One thread opens it, draws and closes it. Any may wait for a slot and read it."""

    info: DeviceInfo
    channels: str  # their order in a texel: "rgba" or "bgra"

    def prepare(self, plan: Plan) -> bool:
        """As in Renderer."""

    def draw(self, slot: int, picture: AnyPicture, plan: Plan) -> bool:
        """Start filling a slot that nobody is reading. False if there is no such slot."""

    def wait(self, slot: int) -> None: ...

    def texels(self, slot: int) -> Texels:
        """Once waited for, and until the slot is drawn again."""

    def close(self) -> None: ...


class Reader(Protocol):
    """A renderer that can give its picture to the CPU, but only by waiting for it."""

    info: DeviceInfo
    channels: str

    def read_into(self, picture: AnyPicture, plan: Plan, texels: Texels) -> None: ...

    def close(self) -> None: ...


class WaitingRing:
    """For OpenGL and software: a slot is full by the time that draw() returns."""

    def __init__(self, reader: Reader, slots: Sequence[Texels] = ()) -> None:
        self._reader = reader
        self.info, self.channels = reader.info, reader.channels
        self._slots = list(slots) or [np.empty(0, np.uint8)] * SLOTS

    def prepare(self, plan: Plan) -> bool:
        return True

    def draw(self, slot: int, picture: AnyPicture, plan: Plan) -> bool:
        if not 0 <= slot < SLOTS:
            return False
        shape = (plan.output.height, plan.output.width, 4)
        if self._slots[slot].shape != shape:
            self._slots[slot] = np.empty(shape, np.uint8)
        self._reader.read_into(picture, plan, self._slots[slot])
        return True

    def wait(self, slot: int) -> None:
        """draw() has done that."""

    def texels(self, slot: int) -> Texels:
        return self._slots[slot]

    def close(self) -> None:
        self._reader.close()
