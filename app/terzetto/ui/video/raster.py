"""Putting the software back end's frames in a QWindow, which only the GUI thread may do."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QObject, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QBackingStore, QImage, QPainter, QWindow


class Raster(QObject):
    _frame_arrived = Signal()

    def __init__(self, window: QWindow) -> None:
        super().__init__(window)
        self._window = window
        self._store: QBackingStore | None = None
        self._waiting: list[NDArray[np.uint32]] = []  # the newest frame, until it is painted
        self._frame_arrived.connect(self._paint, Qt.ConnectionType.QueuedConnection)

    def show(self, pixels: NDArray[np.uint32]) -> None:
        """Queue a frame for painting. Any thread may call it."""
        self._waiting[:] = [pixels]
        self._frame_arrived.emit()

    def release(self) -> None:
        """Drop the backing store. Call it before the native window is destroyed."""
        self._waiting.clear()
        self._store = None

    def _paint(self) -> None:
        if not (self._waiting and self._window.isExposed()):
            return
        pixels = self._waiting.pop()
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGB32)
        area = QRect(QPoint(), self._window.size())
        store = self._store = self._store or QBackingStore(self._window)
        if store.size() != area.size():
            store.resize(area.size())
        store.beginPaint(area)
        with QPainter(store.paintDevice()) as painter:
            painter.drawImage(area, image)
        store.endPaint()
        store.flush(area)
