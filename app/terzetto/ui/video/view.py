"""The widget that embeds a native window and has the render thread draw in it."""

from concurrent.futures import Future
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QVBoxLayout, QWidget

from terzetto.core.field import Field
from terzetto.osd.status import GRAPH_SECONDS, Status
from terzetto.ui.video.text import render_text
from terzetto.ui.video.window import VideoWindow
from terzetto.video import backends
from terzetto.video.renderer import VideoError
from terzetto.video.settings import Backend, VideoSettings
from terzetto.video.thread import RenderThread


class VideoView(QWidget):
    """Only show_field() and last_refresh() may be called from other threads."""

    failed = Signal(str)  # nothing can be drawn, or the back end refuses the chosen filter
    _renderer_failed = Signal(int, str)
    _appeared = Signal()
    _refused = Signal(str)  # queued, since it may arise inside the window's own event

    def __init__(self, settings: VideoSettings, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._settings = settings
        self._filter_on_show = VideoSettings().filter
        self._candidates: list[Backend] = []  # the one in use, then those to fall back on
        self._attempt = 0  # tells the failures of the present renderer from an earlier one's
        self._is_open = False
        self._thread = self.render_thread = RenderThread(settings)
        self.frame_times = self._thread.frame_times  # when the latest fields were shown
        self._overlay = Status(self._thread, self.frame_times, render_text)
        self._ticker = QTimer(self, interval=round(GRAPH_SECONDS * 1000))
        self._ticker.timeout.connect(self._tick)
        self._ticker.start()
        self._renderer_failed.connect(self._fall_back, Qt.ConnectionType.QueuedConnection)
        self._refused.connect(self.failed, Qt.ConnectionType.QueuedConnection)
        self._appeared.connect(self._redraw_parent, Qt.ConnectionType.QueuedConnection)
        self._thread.on_appeared = self._appeared.emit
        self.input_window = VideoWindow()
        self.input_window.needs_drawing.connect(self._draw)
        self.input_window.going_away.connect(
            self._thread.hide_window, Qt.ConnectionType.DirectConnection
        )
        self._start(backends.candidates(settings.backend))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        container = QWidget.createWindowContainer(self.input_window, self)
        layout.addWidget(container)

    @property
    def backend(self) -> Backend | None:
        """The one in use or about to be tried; None once all have failed."""
        return self._candidates[0] if self._candidates else None

    def show_field(self, field: Field) -> None:
        """Never blocks. A field that has not been drawn yet is replaced."""
        self._thread.show_field(field)

    def apply(self, settings: VideoSettings) -> None:
        before, self._settings = self._settings, settings
        if self._needs_new_renderer(before, settings):
            self._start(backends.candidates(settings.backend))
        elif self._is_open:
            self._pass_on_settings(complain=settings.filter != before.filter)

    def screenshot(self, as_shown: bool) -> Future[NDArray[np.uint8]]:
        """Height x width x RGB, without the overlay or the bars."""
        return self._thread.screenshot(as_shown)

    def show_message(self, text: str) -> None:
        """For a few seconds. An empty text takes the message away."""
        self._tick()
        self._overlay.show_message(text)

    def show_statistics(self, frame_rate: bool, graph: bool) -> None:
        self._overlay.show_statistics(frame_rate, graph)

    def show_capture_rates(self, line: str) -> None:
        self._overlay.show_capture_rates(line)

    def last_refresh(self) -> float | None:
        """The time.perf_counter() of the latest refresh of the display that was seen."""
        return self._thread.last_refresh

    def shut_down(self) -> None:
        self._candidates = []
        self._ticker.stop()
        self._overlay.close()
        self._thread.stop()

    def event(self, event: QEvent) -> bool:
        # Qt hides the child on minimising, but Wayland never says that a window has been restored.
        is_activation = event.type() == QEvent.Type.WindowActivate
        if is_activation and self.isVisible() and not self.window().isMinimized():
            self.input_window.setVisible(True)
        return super().event(event)

    def _tick(self) -> None:
        ratio = self.devicePixelRatio()
        self._overlay.tick(self.width() * ratio, ratio)

    def _needs_new_renderer(self, before: VideoSettings, after: VideoSettings) -> bool:
        if (before.backend, before.gpu) != (after.backend, after.gpu):
            return True
        if self.backend == Backend.VULKAN:
            return before.target_pool_mb != after.target_pool_mb
        return self.backend == Backend.OPENGL and before.present_mode != after.present_mode

    def _start(self, candidates: list[Backend]) -> None:
        """The renderer opens once the window that is made for it can be seen."""
        self._thread.close_renderer()
        self._candidates, self._is_open = candidates, False
        self._attempt += 1
        if self.backend is not None:
            self.input_window.remake_for(self.backend, self._settings.present_mode)

    def _redraw_parent(self) -> None:
        """Wayland shows a child that has its first frame only when the parent is next drawn."""
        self.window().update()

    def _draw(self) -> None:
        window = self.input_window
        if self._is_open:
            self._thread.show_window(window.pixel_size)
        elif self.backend is not None:
            self._is_open = True
            opener = partial(
                backends.open_renderer,
                self.backend,
                window,
                self._settings.gpu,
                pool_mb=self._settings.target_pool_mb,
            )
            on_failure = partial(self._renderer_failed.emit, self._attempt)
            self._pass_on_settings(complain=True)
            self._thread.open(opener, window.pixel_size, on_failure)

    def _fall_back(self, attempt: int, reason: str) -> None:
        if attempt == self._attempt and self._candidates:
            self._start(backends.fall_back(self._candidates, reason))
            if self.backend is None:
                self.failed.emit(reason)

    def _pass_on_settings(self, complain: bool) -> None:
        assert self.backend is not None
        refusal = None
        try:
            backends.check_filter(self.backend, self._settings.filter)
            self._filter_on_show = self._settings.filter
        except VideoError as error:
            refusal = error
            if self._filter_on_show not in backends.filters_offered(self.backend):
                self._filter_on_show = VideoSettings().filter
        is_wayland = QGuiApplication.platformName().startswith("wayland")
        mode = backends.safe_mode(self._settings.present_mode, is_wayland)
        self._thread.apply(replace(self._settings, filter=self._filter_on_show, present_mode=mode))
        if refusal and complain:
            self._refused.emit(f"{refusal} The picture is drawn with {self._filter_on_show}.")
