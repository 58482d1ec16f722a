"""The main window as the host of the input_controller."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from terzetto.controls.defaults import QUICK_MENU
from terzetto.controls.settings import HOTKEYS, PLAYERS, PORTS
from terzetto.schema import Page
from terzetto.session.host import Cursor
from terzetto.session.input_controller import InputController
from terzetto.storage.folders import Folders
from terzetto.ui.input.controller_panel import ControllerPanel
from terzetto.ui.input.help import ControlsHelp
from terzetto.ui.input.hotkey_panel import HotkeyPanel
from terzetto.ui.input.hotkeys import Hotkeys
from terzetto.ui.input.keyboard import Keyboard
from terzetto.ui.input.mouse import MouseOverPicture
from terzetto.ui.input.port_panel import PortPanel
from terzetto.ui.input.rebinder import Rebinder
from terzetto.ui.settings.pages import Panel
from terzetto.ui.settings.scope import Scope
from terzetto.ui.video.text import render_text
from terzetto.video.backends import filters_offered
from terzetto.video.settings import Backend

if TYPE_CHECKING:
    from terzetto.ui.main_window import MainWindow


class WindowInput(QObject):
    warned = Signal(str)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window, playback, view = window, window.playback, window.view
        self.remote, self.choices = playback.remote, window.preferences
        self.router = playback.router
        self.input_controller = InputController(self, self.router, view.render_thread, render_text)
        self._applied: object = None
        self._mouse = MouseOverPicture(self.input_controller, view.input_window, self)
        Keyboard(self.router, window, view).focus_lost.connect(self.input_controller.lose_focus)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self._add_menu_item()
        self._add_panels()
        window.menus.controls.triggered.connect(self._show_help)

    def start(self, folders: Folders) -> None:
        """Once every menu has been built."""
        window = self._window
        self.hotkeys = Hotkeys(window)
        self._apply_settings()
        for name in self.router.bindings.unknown_commands:
            mistake = self.tr("{0}, bindings.hotkeys: There is no command called '{1}'.")
            self.warn(mistake.format(folders.settings_file, name))
        window.preferences.changed.connect(self._apply_settings)
        window.playback.opened.connect(self.input_controller.menu.dismiss)
        for action in window.menuBar().actions():
            if isinstance(menu := action.menu(), QMenu):
                menu.aboutToShow.connect(self.input_controller.lose_focus)
        self.input_controller.start_pads(folders.pad_mappings)
        self._tick()

    def shut_down(self) -> None:
        self._timer.stop()
        self.input_controller.close()

    def _add_menu_item(self) -> None:
        menus = self._window.menus
        self._quick_menu = QAction(self.tr("&Quick menu"), self, autoRepeat=False)
        self._quick_menu.setObjectName(QUICK_MENU)
        self._quick_menu.triggered.connect(self.input_controller.menu.toggle)
        menus.console.insertAction(menus.pause, self._quick_menu)
        menus.pause.enabledChanged.connect(self._quick_menu.setEnabled)
        self._quick_menu.setEnabled(False)

    def _add_panels(self) -> None:
        def rebinding(kind: Callable[[Rebinder], QWidget], scope: Scope) -> QWidget:
            return kind(Rebinder(scope, self.router, self.hotkeys))

        ports = partial(PortPanel, router=self.router)
        self._window.menus.settings.panels += [
            Panel(Page.CONTROLS, title, build, [(section, name) for name in names])
            for title, build, section, names in (
                (self.tr("What is plugged in"), ports, "ports", PORTS),
                (self.tr("Buttons"), partial(rebinding, ControllerPanel), "bindings", PLAYERS),
                (self.tr("Hotkeys"), partial(rebinding, HotkeyPanel), "bindings", [HOTKEYS]),
            )
        ]

    def _show_help(self) -> None:
        dialog = ControlsHelp(self.router.bindings, self.hotkeys, self._window)
        dialog.accepted.connect(lambda: self._window.menus.settings.open(page=Page.CONTROLS))
        dialog.show()

    def _apply_settings(self) -> None:
        wanted = (self.choices.current.ports, self.choices.current.bindings)
        if wanted != self._applied:
            self._applied = wanted
            self.input_controller.apply_settings(self.hotkeys.defaults)
            self.hotkeys.apply(self.router.bindings)

    def _tick(self) -> None:
        self.input_controller.tick()
        self._timer.start(round(self.input_controller.tick_seconds * 1000))

    # The rest is for the input_controller.

    @property
    def filters(self) -> list[str]:
        return filters_offered(self._window.view.backend or Backend.SOFTWARE)

    @property
    def is_recording(self) -> bool:
        action = self.hotkeys.action("record")
        return action is not None and action.isChecked()

    def post(self, job: Callable[[], None]) -> None:
        self._window.playback.post(job)

    def warn(self, sentence: str) -> None:
        self.warned.emit(sentence)

    def run(self, command: str) -> None:
        if not QApplication.activeModalWidget():  # a pad works through any dialog
            self.hotkeys.run(command)

    def set_paused(self, paused: bool) -> None:
        if self._window.menus.pause.isChecked() != paused:
            self._window.menus.pause.trigger()
        self.remote.front.tell("")

    def set_cursor(self, cursor: Cursor) -> None:
        self._mouse.set_cursor(cursor)
