"""Pictures for the games in view, made on a thread when they are first painted."""

from collections import OrderedDict
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtGui import QImage, QPixmap

from terzetto.storage.library.records import Game
from terzetto.ui.helpers import rgb_image
from terzetto.workers import Worker

if TYPE_CHECKING:
    from terzetto.storage.library.pictures import Pictures

PICTURE_SIZE = QSize(208, 156)
MOST_KEPT = 300  # more than a 4K screen shows
MOST_WAITING = 8  # other games ask again at their next repaint, if they are still in view

Request = tuple[Game, float]  # and the screen's pixel ratio


class CoverCache(QObject):
    changed = Signal()
    _made = Signal(object, QImage)

    def __init__(self, screenshots: Path, parent: QObject) -> None:
        super().__init__(parent)
        self._screenshots = screenshots
        self._pictures: Pictures | None = None
        self._worker = Worker("cover painter")
        self._kept: OrderedDict[Request, QPixmap] = OrderedDict()
        self._fresh: set[Request] = set()
        self._waiting: set[Request] = set()
        self._made.connect(self._keep)

    def picture(self, game: Game, pixel_ratio: float) -> QPixmap | None:
        """The game's cover, or None if there is none yet. `changed` says when to ask again."""
        request = game, pixel_ratio
        is_needed = request not in self._fresh and request not in self._waiting
        if is_needed and len(self._waiting) < MOST_WAITING:
            self._waiting.add(request)
            self._worker.submit(self._make, request)
        if request not in self._kept:
            return None
        self._kept.move_to_end(request)
        return None if self._kept[request].isNull() else self._kept[request]

    def invalidate(self) -> None:
        """Remake each cover when next painted, as playing may have left a better picture for it."""
        self._fresh.clear()
        self._pictures = None

    def shut_down(self) -> None:
        self._worker.close(cancel_waiting=True)

    def _make(self, request: Request) -> None:
        from terzetto.storage.library.pictures import Pictures, framed  # Pillow is slow to import

        game, pixel_ratio = request
        pictures = self._pictures = self._pictures or Pictures(self._screenshots)
        size, image = PICTURE_SIZE * pixel_ratio, QImage()
        try:
            if picture := pictures.of(game):
                image = rgb_image(framed(picture, (size.width(), size.height())))
        finally:
            self._made.emit(request, image)

    def _keep(self, request: Request, image: QImage) -> None:
        self._waiting.discard(request)
        self._fresh.add(request)
        self._kept[request] = QPixmap.fromImage(image)
        if len(self._kept) > MOST_KEPT:
            self._fresh.discard(self._kept.popitem(last=False)[0])
        self.changed.emit()
