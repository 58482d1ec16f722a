"""Pictures for the games in view, made on a thread when they are first painted."""

import logging
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QImage, QPixmap

from terzetto.storage.library.records import Game

if TYPE_CHECKING:
    from terzetto.storage.library.pictures import Pictures

PICTURE_SIZE = QSize(208, 156)
MOST_KEPT = 300  # more than a 4K screen shows
MOST_WAITING = 8  # the rest ask again when they are repainted, unless they have scrolled away

log = logging.getLogger(__name__)

Request = tuple[Game, float]  # and the screen's pixel ratio


class CoverCache(QObject):
    changed = Signal()
    _made = Signal(object, QImage)

    def __init__(self, screenshots: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._screenshots = screenshots
        self._pictures: Pictures | None = None
        self._worker = ThreadPoolExecutor(1, "pictures")
        self._is_shut_down = False
        self._kept: OrderedDict[Request, QPixmap] = OrderedDict()
        self._fresh: set[Request] = set()
        self._waiting: set[Request] = set()
        self._made.connect(self._keep)

    def picture(self, game: Game, pixel_ratio: float) -> QPixmap | None:
        """None for now, or for good; `changed` says when to ask again."""
        request = game, pixel_ratio
        is_needed = request not in self._fresh and request not in self._waiting
        if is_needed and len(self._waiting) < MOST_WAITING and not self._is_shut_down:
            self._waiting.add(request)
            self._worker.submit(self._make, request)
        if request not in self._kept:
            return None
        self._kept.move_to_end(request)
        return None if self._kept[request].isNull() else self._kept[request]

    def look_again(self) -> None:
        """Playing may have left a screenshot or an unpacked archive. The old show meanwhile."""
        self._fresh.clear()
        self._pictures = None

    def shut_down(self) -> None:
        self._is_shut_down = True
        self._worker.shutdown(cancel_futures=True)

    def _make(self, request: Request) -> None:
        from terzetto.storage.library.pictures import Pictures, framed  # Pillow is slow to import

        game, pixel_ratio = request
        pictures = self._pictures = self._pictures or Pictures(self._screenshots)
        size, image = PICTURE_SIZE * pixel_ratio, QImage()
        width, height = size.width(), size.height()
        try:
            if picture := pictures.of(game):
                pixels = framed(picture, (width, height)).tobytes()
                image = QImage(pixels, width, height, 3 * width, QImage.Format.Format_RGB888).copy()
        except Exception:  # our own fault, which the executor would swallow
            log.exception("Making a picture for %r failed", game.path)
        self._made.emit(request, image)

    def _keep(self, request: Request, image: QImage) -> None:
        self._waiting.discard(request)
        self._fresh.add(request)
        self._kept[request] = QPixmap.fromImage(image)
        if len(self._kept) > MOST_KEPT:
            self._fresh.discard(self._kept.popitem(last=False)[0])
        self.changed.emit()
