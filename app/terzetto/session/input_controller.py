"""Input handling for both windows: pads, hotkeys, the quick menu, crosshairs and the cursor."""

import logging
import math
import time
from collections.abc import Callable
from functools import partial

from terzetto.controls.aim import Point
from terzetto.controls.bindings import Target
from terzetto.controls.input_titles import chords_title
from terzetto.controls.inputs import is_on_pad
from terzetto.controls.pad_changes import PadChange, PadEvent
from terzetto.controls.pointer import Click
from terzetto.controls.router import DIRECTIONS, InputRouter, Step
from terzetto.controls.settings import HOTKEYS, Device
from terzetto.language import mark, tr
from terzetto.osd.crosshair import paint_crosshair
from terzetto.osd.pages import Layer, Screen, View
from terzetto.session.frontend import Cursor, Focus, Frontend
from terzetto.session.menu_mouse import MenuMouse
from terzetto.session.messenger import Messenger
from terzetto.session.pad_reader import PadReader
from terzetto.session.playback import Playback
from terzetto.session.quick_menu import QuickMenu
from terzetto.session.screen_saver import ScreenSaver
from terzetto.settings.sections import Settings
from terzetto.video.geometry import Size
from terzetto.video.overlay import Overlay
from terzetto.video.plan import Layout
from terzetto.workers import Worker

log = logging.getLogger(__name__)

QUICK_MENU, FULL_SCREEN = "quick-menu", "full-screen"  # the commands' names
IDLE_TICK_SECONDS, BUSY_TICK_SECONDS, PAD_TICK_SECONDS = 0.1, 1 / 60, 1 / 120
CURSOR_SECONDS = 2.0  # how long the cursor stays visible after the mouse has moved
REPEAT_DELAY_SECONDS, REPEAT_SECONDS = 0.4, 0.12  # for a held key or pad button
STEPS = {step.value: step for step in Step}
PAD_MESSAGES = {
    PadEvent.AWAITS_PRESS: mark("To play with {pad}, press one of its buttons"),
    PadEvent.JOINED: mark("Player {player}: {pad}"),
    PadEvent.MOVED: mark("Player {player}: {pad}"),
    PadEvent.UNPLUGGED: mark("Player {player}: {pad} was unplugged"),
    PadEvent.LOST_IN_PLAY: mark("Player {player}: {pad} was unplugged"),
}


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
        self.on_pads_moved: Callable[[tuple[str, ...]], None] = lambda names: None  # by player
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
        self._is_closed = False
        self._menu_mouse = MenuMouse(menu, screen)
        self._free_clicks = 0  # left clicks in a row that neither the menu nor the game has used
        self._focus, self._pauses_in_background, self._is_away = Focus.GAME, False, False
        self.pads = PadReader(
            router, lambda change: messenger.post(partial(self._on_pad, change)), messenger.warn
        )

    @property
    def tick_seconds(self) -> float:
        if self.pads.needs_ticks:
            return PAD_TICK_SECONDS
        is_busy = self._crosshairs or self.view or self._repeating
        return BUSY_TICK_SECONDS if is_busy else IDLE_TICK_SECONDS

    def apply(self, settings: Settings) -> None:
        if (settings.ports, settings.bindings) != self._applied:
            self._applied = settings.ports, settings.bindings
            self.router.apply(settings.ports, settings.bindings, self._commands.default_keys)
        self.router.pad_settings = settings.pads
        self._pauses_in_background = settings.playing.pause_in_background
        self._follow_focus()
        self.menu.refresh()

    def follow_game(self) -> None:
        """A game has started or ended. Call `apply` next, which pauses it if a dialog is open."""
        self.menu.dismiss()
        self.router.start_game()
        self._is_away = False

    def point_to_answers(self) -> None:
        """Tell a player with a pad, who cannot click a notice's buttons, where its answers are."""
        chords = self.router.bindings.chords.get(Target(HOTKEYS, QUICK_MENU), ())
        buttons = chords_title(filter(is_on_pad, chords))
        is_asked = any(notice.actions for notice in self._playback.notices.current)
        if is_asked and self.router.pad_names and buttons and not self.menu.is_open:
            self._messenger.tell(tr("Answer in the menu: {buttons}", buttons=buttons))

    def point_at(self, position: Point | None) -> None:
        self.router.pointer.point_at(position)
        self._menu_mouse.point_at(position)
        self._mouse_moved_at = time.monotonic()
        self._choose_cursor()

    def click(self, button: Click, is_down: bool) -> None:
        """Pass a click to the menu or the game, unless it is the click that captures the mouse."""
        if not is_down:
            self.router.pointer.click(button, is_down)
            return
        free_clicks, self._free_clicks = self._free_clicks, 0
        if self.menu.is_open:
            self._menu_mouse.click(button)
        elif self.cursor in (Cursor.CROSSHAIR, Cursor.CAPTURED):
            self.router.pointer.click(button, is_down)
        else:
            self.take_mouse()
            if self._playback.is_playing and self.router.pointer_device is Device.MOUSE:
                self._messenger.tell(tr("The game has the mouse until you pause"))
            elif button is Click.LEFT:
                self._free_clicks = free_clicks + 1

    def double_click(self) -> None:
        """Call it after passing both clicks to `click`."""
        if self._free_clicks >= 2 and FULL_SCREEN in self._commands:
            self._commands.run(FULL_SCREEN)

    def scroll(self, notches: float) -> None:
        self._menu_mouse.scroll(notches)

    def set_focus(self, focus: Focus) -> None:
        before, self._focus = self._focus, focus
        if self._is_closed:
            return
        if focus is not Focus.GAME:
            self.lose_focus()
        if focus is Focus.DIALOG and before is not focus and self._frontend.takes_hotkeys:
            self.menu.close()  # or trying a pad's buttons in the settings would choose from it
            self._is_away = False
        self._follow_focus()
        self._route_to_menu()

    def take_mouse(self) -> None:
        self._mouse_is_taken = True
        self._choose_cursor()

    def lose_focus(self) -> None:
        self.router.release_keys()
        self._mouse_is_taken = False
        self._choose_cursor()

    def tick(self) -> None:
        self.pads.tick()
        if self.menu.is_open and not self._playback.is_paused:
            self.menu.dismiss()
        if self._repeating and time.monotonic() >= self._repeating[1]:
            self._press(self._repeating[0], REPEAT_SECONDS)
        if layout := self._screen.layout():
            self._follow_window(layout)
        self._choose_cursor()
        self._screen_saver.hold_off(self._playback.is_playing)

    def close(self) -> None:
        self._is_closed = True
        self._screen_saver.close()
        self._painter.close(cancel_waiting=True)
        self.pads.close()

    def _follow_focus(self) -> None:
        is_elsewhere = self._focus is Focus.ELSEWHERE and self._pauses_in_background
        is_away = self._focus is Focus.DIALOG or is_elsewhere
        if is_away != self._is_away:
            self._is_away = is_away
            self._playback.set_player_away(is_away)

    def _on_pad(self, change: PadChange) -> None:
        player = change.player + 1
        message = tr(PAD_MESSAGES[change.event], player=player, pad=change.name)
        log.info("pads: %s", message)
        if self._is_closed:
            return
        if change.event is PadEvent.MOVED:
            self.on_pads_moved(tuple(name for _, name in sorted(self.router.pad_names.items())))
        if change.event is PadEvent.LOST_IN_PLAY and self._playback.is_playing:
            reason = tr(
                "The game is paused because player {player}'s pad was unplugged.", player=player
            )
            self.menu.open(reason)  # from which any pad can resume it
        else:
            self._messenger.tell(message)
            self.menu.refresh()

    def _post_command(self, name: str, is_down: bool) -> None:
        self._messenger.post(partial(self._on_command, name, is_down))

    def _on_command(self, name: str, is_down: bool) -> None:
        if self._is_closed:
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
        if not self._frontend.takes_hotkeys:
            return
        if step:
            self.menu.step(step)
        elif not (self._commands[name].release and self.menu.is_open):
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

    def _route_to_menu(self) -> None:
        """A modal dialog over the menu takes the pads from it."""
        self.router.set_in_menu(self.view is not None and self._frontend.takes_hotkeys)

    def _show_menu(self, view: View | None) -> None:
        self.view = view
        self._route_to_menu()
        self._painter.submit(self._paint_menu, view)

    def _paint_menu(self, view: View | None) -> None:
        if view is self.view:  # otherwise a newer view is already queued
            panels: Overlay = ()
            if view and (layout := self._screen.layout()):
                from terzetto.osd.menu_painter import paint_menu  # playing does not need Pillow

                panels = (paint_menu(view, layout.output, self._frontend.render_text),)
            self._screen.set_overlay(panels, Layer.MENU)
