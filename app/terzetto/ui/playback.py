"""The emulator as the window sees it: commands that return at once, and signals on the GUI thread."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from terzetto.controls.router import InputRouter
from terzetto.core import Field
from terzetto.emulation.emulator import Emulator, Wait
from terzetto.emulation.pacing import Refresh
from terzetto.errors import TerzettoError, as_sentence
from terzetto.session.remote import Remote, deliver
from terzetto.settings.stack import SettingsStack
from terzetto.storage.folders import Folders
from terzetto.storage.saves.folder import SaveError
from terzetto.ui.video import VideoView

log = logging.getLogger(__name__)


class Playback(QObject):
    accepted = Signal()  # the disc being opened is readable
    waiting = Signal(Wait, float)  # and the fraction done
    opened = Signal(Path)
    not_opened = Signal(object)  # a TerzettoError, or None if cancelled
    ejected = Signal()
    stopped = Signal(object)  # a TerzettoError, or None at the field limit
    warned = Signal(str)
    notices_changed = Signal()
    guest_troubled = Signal(str)
    finished = Signal()  # a command on states or discs, whether or not it worked
    _posted = Signal(object)

    def __init__(self, folders: Folders, view: VideoView, parent: QObject) -> None:
        super().__init__(parent)
        self.display_rate: float | None = None  # in Hz; the window keeps it up to date
        self.onlookers: list[Callable[[Field], None]] = []  # given each field; they may not wait
        self._view = view
        self.router = InputRouter(view.render_thread.layout)
        self.emulator = Emulator(folders, self, self.router)
        self.emulator.notices.on_change = self.notices_changed.emit
        self.remote = Remote(self.emulator, self)
        self._cancel_latest = threading.Event()
        self._cancel_change = threading.Event()  # a change of discs may have one to unpack
        self._cancel_current = self._cancel_latest  # of the opening that the worker is busy with
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def save_failure(self) -> SaveError | None:
        """What keeps the running game's save from its folder."""
        game = self.emulator.game
        return game.saves.failure if game else None

    def open(self, path: Path, settings: SettingsStack, field_limit: int | None = None) -> None:
        self.cancel_opening()
        self._cancel_latest = threading.Event()
        self.emulator.submit(self._open, path, settings, field_limit, self._cancel_latest)

    def cancel_opening(self) -> None:
        self._cancel_latest.set()
        self._cancel_change.set()

    def eject(self) -> None:
        self.cancel_opening()
        self.emulator.submit(self._eject)

    def set_playing(self, playing: bool) -> None:
        self.emulator.run_state.set_paused(not playing)

    def reset(self) -> None:
        self.emulator.run_state.reset()

    def shut_down(self) -> None:
        """Returns once the save is on disk."""
        self.cancel_opening()
        self.emulator.close()

    def tell(self, message: str) -> None:
        """Over the picture, for a few seconds."""
        self._view.show_message(message)

    def post(self, job: Callable[[], None]) -> None:
        """Do this soon, on the GUI thread."""
        self._posted.emit(job)

    def when_done(
        self, job: Future[Any], use: Callable[[Any], object], user: QObject | None = None
    ) -> None:
        """Give a job's result to `use` on the GUI thread, unless `user` is gone by then."""

        def use_if_wanted(result: object) -> None:
            if user is None or isValid(user):
                use(result)

        job.add_done_callback(lambda _: self.post(partial(deliver, job, use_if_wanted, self.warn)))

    def follow(self, command: Future[Any], success: str) -> None:
        """Tell the player how a command turns out."""
        self.when_done(command, lambda _: self.tell(success))
        command.add_done_callback(lambda _: self._cancel_change.clear())
        command.add_done_callback(lambda _: self.finished.emit())

    def _call(self, function: Callable[[], None]) -> None:
        function()

    def _open(
        self, path: Path, settings: SettingsStack, field_limit: int | None, cancel: threading.Event
    ) -> None:
        self._cancel_current = cancel
        try:
            self.emulator.insert(path, settings, field_limit)
        except CancelledError:
            self.not_opened.emit(None)
        except Exception as error:  # the executor would swallow it
            self.not_opened.emit(as_sentence(error, path.name))
        else:
            self.opened.emit(path)
        self._cancel_change.clear()
        self._cancel_current = self._cancel_change

    def _eject(self) -> None:
        self.emulator.eject()
        self.ejected.emit()

    def _stop_if_cancelled(self) -> None:
        if self._cancel_current.is_set():
            raise CancelledError

    # The emulator's listener: called on its threads.

    def disc_accepted(self) -> None:
        self._stop_if_cancelled()
        self.accepted.emit()

    def progress(self, wait: Wait, done: int, total: int) -> None:
        self._stop_if_cancelled()
        self.waiting.emit(wait, done / max(1, total))

    def game_switched(self, path: Path | None) -> None:
        if path:
            self.opened.emit(path)
        else:
            self.ejected.emit()

    def warn(self, sentence: str) -> None:
        self.warned.emit(sentence)

    def save_status(self, failure: SaveError | None) -> None:
        if failure:  # logged here, as the last write comes after the window has gone
            log.error("%s", failure)

    def present(self, field: Field) -> None:
        self._view.show_field(field)
        for onlooker in self.onlookers:
            onlooker(field)

    def latest_refresh(self) -> Refresh | None:
        rate = self.display_rate
        return None if rate is None else Refresh(self._view.last_refresh(), rate)

    def halted(self, error: TerzettoError | None) -> None:
        self.stopped.emit(error)

    def troubled(self, sentence: str) -> None:
        self.guest_troubled.emit(sentence)
