"""SDL's virtual pads. Something in this process must already be listening to SDL's pads."""

import pytest

from terzetto.controls.inputs import PAD_BUTTONS
from terzetto.sdl import sdl2
from tests.support.displays import wait_until

# Some of the session's commands, with their default keys.
HOTKEYS = {
    "quick-menu": "F2, Pad Guide, Pad Back+Pad Start",
    "fast-forward": "Tab",
    "rewind": "R",
    "pause": "Space, Pause",
    "slow-motion": "Ctrl+Left",
    "fast-forward-lock": "Ctrl+Right",
    "volume-up": "Ctrl+Up",
    "save-state": "F5",
    "resume": "Ctrl+R",
    "quit": "Ctrl+Q",
}

LEFT_X, LEFT_Y, RIGHT_X, RIGHT_Y, LEFT_TRIGGER, RIGHT_TRIGGER = range(6)
FULL = 32_767


class VirtualPad:
    def __init__(self, router):
        self._router = router
        before = len(router.pad_names)
        wait_until(lambda: sdl2.SDL_WasInit(sdl2.SDL_INIT_GAMECONTROLLER), "SDL")
        sdl2.SDL_LockJoysticks()
        index = sdl2.SDL_JoystickAttachVirtual(sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0)
        self._joystick = sdl2.SDL_JoystickOpen(index)
        sdl2.SDL_UnlockJoysticks()
        wait_until(lambda: len(router.pad_names) > before, "the pad to be noticed")

    def hold(self, *names, down=True):
        for name in names:
            sdl2.SDL_JoystickSetVirtualButton(self._joystick, PAD_BUTTONS.index(name), down)
            sdl2.SDL_JoystickUpdate()

    def release(self, *names):
        self.hold(*names, down=False)

    def tap(self, *names):
        for name in names:
            self.hold(name)
            self.release(name)

    def push(self, axis, share):
        sdl2.SDL_JoystickSetVirtualAxis(self._joystick, axis, round(share * FULL))
        sdl2.SDL_JoystickUpdate()

    def unplug(self):
        before = len(self._router.pad_names)
        sdl2.SDL_LockJoysticks()
        instance = sdl2.SDL_JoystickInstanceID(self._joystick)
        instances = map(sdl2.SDL_JoystickGetDeviceInstanceID, range(sdl2.SDL_NumJoysticks()))
        sdl2.SDL_JoystickDetachVirtual(list(instances).index(instance))
        sdl2.SDL_UnlockJoysticks()
        wait_until(lambda: len(self._router.pad_names) < before, "the pad to be missed")


@pytest.fixture(autouse=True)
def no_real_pads(monkeypatch):
    monkeypatch.setenv("SDL_GAMECONTROLLER_IGNORE_DEVICES_EXCEPT", "0x0000/0x0000")
