"""The widget that embeds a native window and has the render thread draw in it."""

from concurrent.futures import Future

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Signal
from PySide6.QtGui import QWindow
from PySide6.QtWidgets import QVBoxLayout, QWidget

from terzetto.core.field import Field
from terzetto.ui.video.overlay import OverlayPainter
from terzetto.video.settings import VideoSettings
from terzetto.video.thread import RenderThread


class VideoView(QWidget):
    failed = Signal(str)

    def __init__(self, settings: VideoSettings, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._thread = RenderThread(settings, self.failed.emit)
        self._overlay = OverlayPainter(self, self._thread.frame_times, self._thread.set_overlay)
        self.input_window = QWindow()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(QWidget.createWindowContainer(self.input_window, self))

    def show_field(self, field: Field) -> None:
        self._thread.show_field(field)

    def apply(self, settings: VideoSettings) -> None:
        self._thread.apply(settings)

    def screenshot(self, as_shown: bool) -> Future[NDArray[np.uint8]]:
        return self._thread.screenshot(as_shown)

    def show_message(self, text: str) -> None:
        self._overlay.show_message(text)

    def show_statistics(self, frame_rate: bool, graph: bool) -> None:
        self._overlay.show_statistics(frame_rate, graph)

    def last_refresh(self) -> float | None:
        return self._thread.last_refresh

    def shut_down(self) -> None:
        self._thread.stop()
