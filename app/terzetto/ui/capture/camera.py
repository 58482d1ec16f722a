"""Screenshots: read back by the render thread, and finished on the housekeeping thread."""

from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage

from terzetto.errors import as_sentence
from terzetto.storage.screenshots import save_screenshot
from terzetto.ui.video import VideoView


class Camera(QObject):
    taken = Signal(str)
    failed = Signal(str)
    _image_ready = Signal(QImage)

    def __init__(
        self, view: VideoView, folder: Path, housekeeping: Executor, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.title = ""  # of the game, for file names
        self._view = view
        self._folder = folder
        self._housekeeping = housekeeping
        self._image_ready.connect(self._put_on_clipboard)

    def save(self, as_shown: bool) -> None:
        self._take(as_shown, partial(self._write, self.title))

    def copy(self, as_shown: bool) -> None:
        self._take(as_shown, self._convert)

    def _take(self, as_shown: bool, use: Callable[[NDArray[np.uint8]], None]) -> None:
        readback = self._view.screenshot(as_shown)

        def finish() -> None:
            try:
                use(readback.result())
            except Exception as error:  # the executor would swallow it
                self.failed.emit(str(as_sentence(error, "The screenshot")))

        readback.add_done_callback(lambda _: self._housekeeping.submit(finish))

    def _write(self, title: str, picture: NDArray[np.uint8]) -> None:
        path = save_screenshot(picture, self._folder, title)
        self.taken.emit(self.tr("Saved {0}").format(path.name))

    def _convert(self, picture: NDArray[np.uint8]) -> None:
        height, width, channels = picture.shape
        pixels = picture.tobytes()
        image = QImage(pixels, width, height, width * channels, QImage.Format.Format_RGB888)
        self._image_ready.emit(image.copy())  # the first only borrows its pixels

    def _put_on_clipboard(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self.taken.emit(self.tr("Picture copied"))
