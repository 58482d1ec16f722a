"""The computer's pads, through SDL."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from terzetto.controls.inputs import PAD_AXES, PAD_BUTTONS
from terzetto.controls.router import InputRouter
from terzetto.controls.settings import PLAYERS
from terzetto.sdl import last_error, sdl2, start_subsystem, stop_subsystem

log = logging.getLogger(__name__)

AXIS_LIMIT = 32_767
DEAD_ZONE = 0.12  # of an axis's travel: a worn stick rests about this far off centre
POLL_SECONDS = 0.02  # for menus and hot-plugging; a game also polls before each field
EVENTS_AT_ONCE = 64
HINTS = {
    b"SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": b"1",  # SDL has no window, so never has the focus
    b"SDL_GAMECONTROLLER_USE_BUTTON_LABELS": b"0",  # Nintendo's face buttons by their places too
    b"SDL_JOYSTICK_THREAD": b"1",  # Windows announces new pads through a message loop
}
FIRST_EVENT, LAST_EVENT = sdl2.SDL_JOYAXISMOTION, sdl2.SDL_FINGERDOWN - 1


class Gamepads:
    """Reads the pads and feeds the router. `on_change` and `warn` run on the pads' thread.

    `on_change(player, name, is_connected)` gets None as the player of a device with no mapping.
    """

    def __init__(
        self,
        router: InputRouter,
        on_change: Callable[[int | None, str, bool], None],
        warn: Callable[[str], None],
    ) -> None:
        self._router, self._on_change, self._warn = router, on_change, warn
        self._open: dict[int, tuple[int, Any]] = {}  # player and handle, by SDL's instance id
        self._events = (sdl2.SDL_Event * EVENTS_AT_ONCE)()
        self._devices_changed = True
        self._unmapped: set[int] = set()
        self._busy = threading.Lock()

    def run(self, mappings: Path, stop: threading.Event) -> None:
        """The body of the pads' thread, which exists as opening a device can take 0.1 s."""
        for hint, value in HINTS.items():
            sdl2.SDL_SetHint(hint, value)
        if not start_subsystem(sdl2.SDL_INIT_GAMECONTROLLER):
            self._warn(f"Pads cannot be used ({last_error()}).")
            return
        self._read_mappings(mappings)
        self._router.before_read = self.poll
        while not stop.is_set():
            self.poll()
            if self._devices_changed:
                with self._busy:
                    self._rescan_devices()
            stop.wait(POLL_SECONDS)
        self._busy.acquire()  # never released, so that nothing polls after SDL has stopped
        for _, handle in self._open.values():
            sdl2.SDL_GameControllerClose(handle)
        stop_subsystem(sdl2.SDL_INIT_GAMECONTROLLER)

    def poll(self) -> None:
        """Send new pad events to the router. Never waits for the pads' thread."""
        if not self._busy.acquire(blocking=False):
            return
        try:
            sdl2.SDL_GameControllerUpdate()
            count = EVENTS_AT_ONCE
            while count == EVENTS_AT_ONCE:
                count = sdl2.SDL_PeepEvents(
                    self._events, EVENTS_AT_ONCE, sdl2.SDL_GETEVENT, FIRST_EVENT, LAST_EVENT
                )
                for event in self._events[: max(0, count)]:
                    self._handle_event(event)
        finally:
            self._busy.release()

    def _read_mappings(self, path: Path) -> None:
        try:
            text = path.read_text("utf-8-sig", errors="replace").encode()
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self._warn(f"{path} cannot be read: {error.strerror}.")
            return
        stream = sdl2.SDL_RWFromConstMem(text, len(text)) if text.strip() else None
        if stream:
            count = sdl2.SDL_GameControllerAddMappingsFromRW(stream, True)
            log.info("pads: %d new mappings from %s", max(0, count), path)

    def _handle_event(self, event: Any) -> None:
        kind = event.type
        if kind in (sdl2.SDL_JOYDEVICEADDED, sdl2.SDL_JOYDEVICEREMOVED):
            self._devices_changed = True
        elif kind in (sdl2.SDL_CONTROLLERBUTTONDOWN, sdl2.SDL_CONTROLLERBUTTONUP):
            button = event.cbutton
            self._move(button.which, PAD_BUTTONS[button.button], float(button.state))
        elif kind == sdl2.SDL_CONTROLLERAXISMOTION:
            axis = event.caxis
            for sign, name in zip((-1, 1), PAD_AXES[axis.axis], strict=True):
                if name:
                    self._move(axis.which, name, _strength(sign * axis.value))

    def _move(self, instance: int, name: str, strength: float) -> None:
        if instance in self._open:
            self._router.move_pad(self._open[instance][0], name, strength)

    def _rescan_devices(self) -> None:
        self._devices_changed = False
        for instance, (player, handle) in list(self._open.items()):
            if not sdl2.SDL_GameControllerGetAttached(handle):
                del self._open[instance]
                sdl2.SDL_GameControllerClose(handle)
                name = self._router.pad_names[player]
                self._router.disconnect_pad(player)
                self._on_change(player, name, False)
        for index in range(sdl2.SDL_NumJoysticks()):
            instance = sdl2.SDL_JoystickGetDeviceInstanceID(index)
            if instance not in self._open and instance not in self._unmapped:
                self._open_pad(index, instance)

    def _open_pad(self, index: int, instance: int) -> None:
        """Open a new pad, and give it to the first player who has none."""
        name = _text(sdl2.SDL_JoystickNameForIndex(index))
        taken = self._router.pad_names
        player = next((each for each in range(len(PLAYERS)) if each not in taken), None)
        if not sdl2.SDL_IsGameController(index):
            self._unmapped.add(instance)
            self._on_change(None, name, True)
        elif player is not None and (handle := sdl2.SDL_GameControllerOpen(index)):
            self._open[instance] = player, handle
            sdl2.SDL_GameControllerSetPlayerIndex(handle, player)  # lights the pad's own number
            self._router.connect_pad(player, name)
            self._on_change(player, name, True)


def _strength(value: int) -> float:
    return min(1.0, max(0.0, (value / AXIS_LIMIT - DEAD_ZONE) / (1 - DEAD_ZONE)))


def _text(name: bytes | None) -> str:
    return (name or b"Pad").decode(errors="replace")
