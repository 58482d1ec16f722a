"""The deck as the window sees it: commands that return at once, and signals on the GUI thread."""

import gc
import logging
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from terzetto.core import Field
from terzetto.errors import TerzettoError
from terzetto.player.deck import Deck, Wait
from terzetto.player.pacing import Refresh
from terzetto.storage.folders import Folders
from terzetto.storage.save_folder import SaveError
from terzetto.storage.settings import Settings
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
    save_status_changed = Signal(str)  # why writes fail; empty once they work again

    def __init__(self, folders: Folders, view: VideoView, parent: QObject) -> None:
        super().__init__(parent)
        self.display_rate: float | None = None  # in Hz; the window keeps it up to date
        self._view = view
        self._deck = Deck(folders, self)
        self.pad = self._deck.pad
        self._worker = ThreadPoolExecutor(1, "opening")
        self._cancel_latest = threading.Event()
        self._cancel_current = self._cancel_latest  # of the opening that the worker is busy with

    @property
    def save_failure(self) -> SaveError | None:
        """What keeps the running game's save from its folder."""
        game = self._deck.game
        return game.saves.failure if game else None

    def open(self, path: Path, settings: Settings, field_limit: int | None = None) -> None:
        self.cancel_opening()
        self._cancel_latest = threading.Event()
        self._worker.submit(self._open, path, settings, field_limit, self._cancel_latest)

    def cancel_opening(self) -> None:
        self._cancel_latest.set()

    def eject(self) -> None:
        self.cancel_opening()
        self._worker.submit(self._eject)

    def set_playing(self, playing: bool) -> None:
        if game := self._deck.game:
            game.player.set_playing(playing)

    def reset(self) -> None:
        if game := self._deck.game:
            game.player.reset()

    def shut_down(self) -> None:
        """Returns once the save is on disk."""
        self.cancel_opening()
        self._worker.shutdown(cancel_futures=True)
        self._deck.close()

    def _open(
        self, path: Path, settings: Settings, field_limit: int | None, cancel: threading.Event
    ) -> None:
        self._cancel_current = cancel
        try:
            self._deck.insert(path, settings, field_limit)
        except CancelledError:
            self.not_opened.emit(None)
        except TerzettoError as error:
            self.not_opened.emit(error)
        except Exception as error:  # our own fault, which the executor would swallow
            log.exception("Opening %s failed", path)
            self.not_opened.emit(TerzettoError(f"{path.name} met a fault in Terzetto: {error!r}."))
        else:
            gc.freeze()  # a collection that walked all that start-up made would stall every thread
            self.opened.emit(path)

    def _eject(self) -> None:
        self._deck.eject()
        self.ejected.emit()

    def _stop_if_cancelled(self) -> None:
        if self._cancel_current.is_set():
            raise CancelledError

    # The deck's listener: called on its threads.

    def disc_accepted(self) -> None:
        self._stop_if_cancelled()
        self.accepted.emit()

    def progress(self, wait: Wait, done: int, total: int) -> None:
        self._stop_if_cancelled()
        self.waiting.emit(wait, done / max(1, total))

    def warn(self, sentence: str) -> None:
        self.warned.emit(sentence)

    def save_status(self, failure: SaveError | None) -> None:
        if failure:  # logged here, as the last write comes after the window has gone
            log.error("%s", failure)
        self.save_status_changed.emit(str(failure or ""))

    def present(self, field: Field) -> None:
        self._view.show_field(field)

    def latest_refresh(self) -> Refresh | None:
        rate = self.display_rate
        return None if rate is None else Refresh(self._view.last_refresh(), rate)

    def halted(self, error: TerzettoError | None) -> None:
        self.stopped.emit(error)
