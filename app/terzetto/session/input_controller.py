"""Input handling for both windows: pads, hotkeys, the quick menu, crosshairs and the cursor."""

import logging
import math
import threading
import time
from functools import partial
from pathlib import Path

from terzetto.controls.aim import Point
from terzetto.controls.pointer import Click
from terzetto.controls.router import DIRECTIONS, InputRouter, Step
from terzetto.controls.settings import Device
from terzetto.errors import as_sentence
from terzetto.osd.crosshair import paint_crosshair
from terzetto.osd.pages import Layer, Screen, View
from terzetto.session.frontend import Cursor, Frontend
from terzetto.session.messenger import Messenger
from terzetto.session.playback import Playback
from terzetto.session.quick_menu import QuickMenu
from terzetto.session.screen_saver import ScreenSaver
from terzetto.settings.sections import Settings
from terzetto.video.geometry import Size
from terzetto.video.plan import Layout
from terzetto.workers import Worker

log = logging.getLogger(__name__)

QUICK_MENU = "quick-menu"  # the command's name
IDLE_TICK_SECONDS, BUSY_TICK_SECONDS = 0.1, 1 / 60
CURSOR_SECONDS = 2.0  # how long the cursor stays visible after the mouse has moved
REPEAT_DELAY_SECONDS, REPEAT_SECONDS = 0.4, 0.12  # for a held key or pad button
STEPS = {step.value: step for step in Step}


class InputController:
    """Runs the commands that the router detects. Call its methods on the window's thread."""

    def __init__(
        self,
        frontend: Frontend,
        messenger: Messenger,
        router: InputRouter,
        screen: Screen,
        menu: QuickMenu,
        playback: Playback,
    ) -> None:
        self._frontend, self._messenger = frontend, messenger
        self._screen, self._playback, self._commands = screen, playback, menu.commands
        self.router, self.menu = router, menu
        router.on_command = self._post_command
        menu.on_change = self._show_menu
        self._applied: object = None  # the ports and bindings that the router has
        self.view: View | None = None  # what the quick menu shows; None while it is closed
        self.cursor = Cursor.ARROW
        self._output: Size | None = None
        self._crosshairs: dict[int, Point] = {}
        self._repeating: tuple[str, float] | None = None  # a held command, and its next repeat
        self._mouse_moved_at = -math.inf
        self._mouse_is_taken = False
        self._screen_saver = ScreenSaver()
        self._painter = Worker("menu painter", messenger.warn)
        self._closing = threading.Event()
        self._pads: threading.Thread | None = None  # a daemon, as its loop must not block an exit

    @property
    def tick_seconds(self) -> float:
        is_busy = self._crosshairs or self.view or self._repeating
        return BUSY_TICK_SECONDS if is_busy else IDLE_TICK_SECONDS

    def start_pads(self, mappings: Path) -> None:
        self._pads = threading.Thread(None, self._run_pads, "pads", [mappings], daemon=True)
        self._pads.start()

    def apply(self, settings: Settings) -> None:
        if (settings.ports, settings.bindings) != self._applied:
            self._applied = settings.ports, settings.bindings
            self.router.apply(settings.ports, settings.bindings, self._commands.default_keys)
        self.menu.refresh()

    def point_at(self, position: Point | None) -> None:
        self.router.pointer.point_at(position)
        self._mouse_moved_at = time.monotonic()
        self._choose_cursor()

    def click(self, button: Click, is_down: bool) -> None:
        """Pass a click to the game, unless it is the click that captures the mouse."""
        if self.cursor in (Cursor.CROSSHAIR, Cursor.CAPTURED) or not is_down:
            self.router.pointer.click(button, is_down)
        else:
            self.take_mouse()
            if self._playback.is_playing and self.router.pointer_device is Device.MOUSE:
                self._messenger.tell("The game has the mouse until you pause")

    def take_mouse(self) -> None:
        self._mouse_is_taken = True
        self._choose_cursor()

    def lose_focus(self) -> None:
        self.router.release_keys()
        self._mouse_is_taken = False
        self._choose_cursor()

    def tick(self) -> None:
        if self.menu.is_open and not self._playback.is_paused:
            self.menu.dismiss()
        if self._repeating and time.monotonic() >= self._repeating[1]:
            self._press(self._repeating[0], REPEAT_SECONDS)
        if layout := self._screen.layout():
            self._follow_window(layout)
        self._choose_cursor()
        self._screen_saver.hold_off(self._playback.is_playing)

    def close(self) -> None:
        self._closing.set()
        self._screen_saver.close()
        self._painter.close(cancel_waiting=True)
        if self._pads:
            self._pads.join()

    def _run_pads(self, mappings: Path) -> None:
        try:
            from terzetto.controls.gamepads import Gamepads  # loads SDL, which start-up avoids

            pads = Gamepads(self.router, self._announce_pad, self._messenger.warn)
            pads.run(mappings, self._closing)
        except Exception as error:
            self._messenger.warn(str(as_sentence(error, "The pad reader")))

    def _announce_pad(self, player: int | None, name: str, is_connected: bool) -> None:
        if player is None:  # only a brief message: some keyboards and mice report as joysticks
            template = "{1} needs a line in gamecontrollerdb.txt to be used as a pad"
        else:
            template = "Player {0}: {1}" if is_connected else "Player {0}: {1} was unplugged"
        number = (player or 0) + 1
        log.info("pads: %s", template.format(number, name))
        self._messenger.tell(template, number, name)

    def _post_command(self, name: str, is_down: bool) -> None:
        self._messenger.post(partial(self._on_command, name, is_down))

    def _on_command(self, name: str, is_down: bool) -> None:
        if self._closing.is_set():
            return
        if is_down:
            self._press(name, REPEAT_DELAY_SECONDS)
        elif self._repeating and self._repeating[0] == name:
            self._repeating = None
        elif name in self._commands and (release := self._commands[name].release):
            release()

    def _press(self, name: str, repeat_after: float) -> None:
        """Run a command, or take a step in the quick menu."""
        step = STEPS.get(name)
        repeats = step in DIRECTIONS if step else self._commands[name].repeats
        self._repeating = (name, time.monotonic() + repeat_after) if repeats else None
        if step:
            self.menu.step(step)
        elif self._frontend.takes_hotkeys and not (
            self._commands[name].release and self.menu.is_open
        ):
            self._commands.run(name)

    def _choose_cursor(self) -> None:
        device = self.router.pointer_device if self._playback.is_playing else None
        if device is Device.LIGHT_GUN:
            cursor = Cursor.CROSSHAIR
        elif device is Device.MOUSE:
            cursor = Cursor.CAPTURED if self._mouse_is_taken else Cursor.ARROW
        else:
            has_moved = time.monotonic() < self._mouse_moved_at + CURSOR_SECONDS
            is_in_the_way = device is not None or self.menu.is_open
            cursor = Cursor.HIDDEN if is_in_the_way and not has_moved else Cursor.ARROW
        if cursor is not self.cursor:
            self.cursor = cursor
            self._frontend.set_cursor(cursor)

    def _follow_window(self, layout: Layout) -> None:
        output = layout.output
        crosshairs = self.router.crosshairs(layout) if self._playback.is_playing else {}
        if crosshairs != self._crosshairs:
            self._crosshairs = crosshairs
            panels = tuple(
                paint_crosshair(port, point, output) for port, point in crosshairs.items()
            )
            self._screen.set_overlay(panels, Layer.CROSSHAIRS)
        if output != self._output:
            self._output = output
            self.menu.refresh()

    def _show_menu(self, view: View | None) -> None:
        if (view is None) != (self.view is None):
            self.router.set_in_menu(view is not None)
        self.view = view
        self._painter.submit(self._paint_menu, view)

    def _paint_menu(self, view: View | None) -> None:
        from terzetto.osd.menu_painter import paint_menu  # Pillow is not needed to start playing

        if view is self.view:  # otherwise a newer view is already queued
            layout = self._screen.layout()
            panels = (
                (paint_menu(view, layout.output, self._frontend.render_text),)
                if view and layout
                else ()
            )
            self._screen.set_overlay(panels, Layer.MENU)
