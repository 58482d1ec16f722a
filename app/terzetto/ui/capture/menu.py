"""The Capture menu, and the main window's side of the capture_controller."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QMenu

from terzetto.capture.activity import Activity
from terzetto.errors import TerzettoError
from terzetto.schema import Page
from terzetto.session.capture_controller import CaptureController
from terzetto.session.launch import Launch
from terzetto.ui.capture.stream_dialog import StreamDialog
from terzetto.ui.commands import Commands
from terzetto.ui.settings.actions import ChoiceMenu, add_switch
from terzetto.ui.video.gl_context import WindowlessContexts
from terzetto.video.settings import Backend

if TYPE_CHECKING:
    from terzetto.ui.main_window import MainWindow


class CaptureMenu(QMenu):
    warned = Signal(str)

    def __init__(self, window: "MainWindow", launch: Launch) -> None:
        super().__init__(window)
        self.setTitle(self.tr("C&apture"))
        self._window, self._preferences = window, window.preferences
        self._trouble = ""
        self._contexts = WindowlessContexts(len(Activity))
        self._dialog: StreamDialog | None = None
        self.capture_controller = CaptureController(launch, window.playback.emulator, self)
        self.capture_controller.open_context = self._contexts.open
        self._add_items()
        window.playback.onlookers.append(self.capture_controller.offer)
        for signal in (self._preferences.changed, window.playback.accepted):
            signal.connect(self._follow_settings)
        menus = window.menus
        window.menuBar().insertMenu(menus.settings.menuAction(), self)
        menus.all.insert(menus.all.index(menus.settings), self)
        self._follow_settings()

    def shut_down(self) -> TerzettoError | None:
        """Returns once every recording is on disk, with what kept one from that."""
        try:
            self.capture_controller.close()
        except TerzettoError as error:
            return error
        return None

    def _add_items(self) -> None:
        add, capture_controller, preferences = (
            Commands(self._window).add,
            self.capture_controller,
            self._preferences,
        )
        self.record = add(self, "record", self.tr("&Record"), capture_controller.switch_recording)
        ChoiceMenu(self, self.tr("Record &as"), preferences, "capture", "container")
        self.stream = add(self, "stream", self.tr("&Stream…"), self._switch_stream)
        for action in (self.record, self.stream):
            action.setCheckable(True)
        self.addSeparator()
        add_switch(self, self.tr("&Instant replay"), preferences, "capture", "replay")
        self.save_replay = add(
            self,
            "save-replay",
            self.tr("Save the &last 30 seconds"),
            capture_controller.save_replay,
        )
        self.addSeparator()
        add_switch(self, self.tr("Show &capture rates"), preferences, "capture", "show_rates")
        open_settings = self._window.menus.settings.open
        add(
            self,
            "capture-settings",
            self.tr("Size and &quality…"),
            lambda: open_settings(page=Page.CAPTURE),
        )

    def _switch_stream(self) -> None:
        if Activity.STREAM in self.capture_controller.wanted:
            self.capture_controller.stop(Activity.STREAM)
            return
        self.stream.setChecked(False)
        if self._dialog is None:  # it keeps the key until the app closes
            self._dialog = StreamDialog(self._preferences, self._window)
            self._dialog.chosen.connect(self.capture_controller.stream)
        self._dialog.open()

    def _follow_settings(self) -> None:
        if self._window.view.backend == Backend.OPENGL:
            self._contexts.prepare()
        self.capture_controller.apply(self._preferences.current)

    # For the capture_controller.

    def post(self, job: Callable[[], None]) -> None:
        self._window.playback.post(job)

    def tell(self, message: str) -> None:
        self._window.view.show_message(message)

    def warn(self, sentence: str) -> None:
        self.warned.emit(sentence)

    def quit(self, failure: TerzettoError) -> None:
        self._window.quit_unasked(failure)

    def show_capture(self, rates: str, trouble: str) -> None:
        window, wanted = self._window, self.capture_controller.wanted
        has_game = window.playback.emulator.game is not None
        for action, activity in ((self.record, Activity.RECORDING), (self.stream, Activity.STREAM)):
            action.setChecked(activity in wanted)
            action.setEnabled(has_game or activity in wanted)
        self.save_replay.setEnabled(has_game)
        window.view.show_capture_rates(rates)
        if trouble != self._trouble:
            window.notice_bar.withdraw(self._trouble)
            self._trouble = trouble
            if trouble:
                window.notice_bar.add(trouble)
