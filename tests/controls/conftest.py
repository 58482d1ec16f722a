import pytest

from terzetto.controls.router import InputRouter
from terzetto.controls.settings import PORTS, BindingSettings, Device, PortSettings
from terzetto.video.geometry import Rect, Size
from terzetto.video.plan import Layout
from tests.support.pads import (
    HOTKEYS,
    no_real_pads,  # noqa: F401
)

WIDE_WINDOW = Layout(Size(1280, 720), Rect(160, 0, 960, 720), Rect(0, 0, 320, 240))


class Board(InputRouter):
    layout = WIDE_WINDOW

    def __init__(self):
        super().__init__(lambda: WIDE_WINDOW)
        self.commands = []
        self.on_command = lambda *command: self.commands.append(command)
        self.choose()

    def choose(self, *devices, **bindings):
        ports = PortSettings(**dict(zip(PORTS, map(Device, devices), strict=False)))
        self.apply(ports, BindingSettings(**bindings), HOTKEYS)


@pytest.fixture
def board():
    return Board()
