"""Painting messages and statistics into panels for the renderer to draw over the video."""

import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QMarginsF, QObject, QPointF, QRectF, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen
from PySide6.QtWidgets import QWidget

from terzetto.capture.rates import Counts
from terzetto.video.overlay import Overlay, Panel

MESSAGE_MS = 3000
FRAME_RATE_MS = 500  # between repaints
GRAPH_MS = 100
LONGEST_RATES = Counts(888, 888, 888, 88, 888, 88.0, 88.0).line(seconds=1)

MARGIN = 10.0  # between the window's edge and a panel's box
PADDING = 7.0  # between the box and its contents
FONT_PIXELS = 15
GRAPH_SIZE = QSizeF(240, 48)
GRAPH_TOP_SECONDS = 0.05
GRAPH_GUIDE_SECONDS = 1 / 60

BOX_COLOUR = QColor(0, 0, 0, 170)
TEXT_COLOUR = QColor(255, 255, 255)
GUIDE_COLOUR = QColor(255, 255, 255, 70)
GRAPH_COLOUR = QColor(110, 230, 140)
WRAPPED = Qt.TextFlag.TextWordWrap.value


class OverlayPainter(QObject):
    def __init__(
        self, view: QWidget, frame_times: deque[float], publish: Callable[[Overlay], None]
    ) -> None:
        super().__init__(view)
        self._view, self._frame_times, self._publish = view, frame_times, publish
        self._font = QFont(view.font())
        self._font.setPixelSize(FONT_PIXELS)
        self._message: Panel | None = None
        self._statistics: Panel | None = None
        self._rates: Panel | None = None
        self._statistics_shown: tuple[object, ...] = ()
        self._wants_frame_rate = self._wants_graph = False
        self._message_timer = QTimer(self, singleShot=True, interval=MESSAGE_MS)
        self._message_timer.timeout.connect(lambda: self.show_message(""))
        self._statistics_timer = QTimer(self)
        self._statistics_timer.timeout.connect(self._update_statistics)

    def show_message(self, text: str) -> None:
        self._message = self._paint_message(text) if text else None
        if text:
            self._message_timer.start()
        self._publish_panels()

    def show_statistics(self, frame_rate: bool, graph: bool) -> None:
        self._wants_frame_rate, self._wants_graph = frame_rate, graph
        if frame_rate or graph:
            self._statistics_timer.start(GRAPH_MS if graph else FRAME_RATE_MS)
        else:
            self._statistics_timer.stop()
        self._update_statistics()

    def show_capture_rates(self, line: str) -> None:
        if line or self._rates:
            # As wide as the longest line, so that the renderer can keep its texture and commands.
            self._rates = self._paint_message(line, LONGEST_RATES) if line else None
            self._publish_panels()

    def _publish_panels(self) -> None:
        panels = [self._statistics, self._message]
        if self._rates:
            panels.append(self._rates.under(self._statistics))
        self._publish(tuple(filter(None, panels)))

    def _update_statistics(self) -> None:
        times = list(self._frame_times)
        text = f"{frame_rate(times, time.perf_counter()):.1f} fps" if self._wants_frame_rate else ""
        graphed = times if self._wants_graph else None
        shown = (text, graphed, self._view.devicePixelRatio())
        if shown != self._statistics_shown:
            self._statistics_shown = shown
            is_wanted = self._wants_frame_rate or self._wants_graph
            self._statistics = self._paint_statistics(text, graphed) if is_wanted else None
            self._publish_panels()

    def _paint_message(self, text: str, as_large_as: str = "") -> Panel:
        room = QRectF(self._view.rect()).marginsRemoved(_all_round(MARGIN + PADDING))
        needed = QFontMetricsF(self._font).boundingRect(room, WRAPPED, as_large_as or text).size()
        size = needed.boundedTo(room.size()).expandedTo(QSizeF(1, 1))
        image = self._new_image(size)
        with self._painting(image, size) as painter:
            painter.drawText(QRectF(QPointF(), size), WRAPPED, text)
        return _panel(image, at_bottom=True)

    def _paint_statistics(self, text: str, times: list[float] | None) -> Panel:
        metrics = QFontMetricsF(self._font)
        # The size does not follow the digits, so the renderer can keep its texture and commands.
        size = QSizeF(metrics.horizontalAdvance("000.0 fps"), metrics.height() if text else 0)
        graph = QRectF(QPointF(0, size.height()), GRAPH_SIZE)
        if times is not None:
            size = QSizeF(graph.right(), graph.bottom())
        image = self._new_image(size)
        with self._painting(image, size) as painter:
            painter.drawText(QPointF(0, metrics.ascent()), text)
            if times is not None:
                _draw_graph(painter, graph, times)
        return _panel(image, at_bottom=False)

    def _new_image(self, contents: QSizeF) -> QImage:
        ratio = self._view.devicePixelRatio()
        size = (contents.grownBy(_all_round(MARGIN + PADDING)) * ratio).toSize()
        image = QImage(size, QImage.Format.Format_RGBA8888_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(0)
        return image

    @contextmanager
    def _painting(self, image: QImage, contents: QSizeF) -> Iterator[QPainter]:
        """A painter whose origin is the top left of the contents, with their box already drawn."""
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(MARGIN + PADDING, MARGIN + PADDING)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(BOX_COLOUR)
            box = QRectF(QPointF(), contents).marginsAdded(_all_round(PADDING))
            painter.drawRoundedRect(box, PADDING, PADDING)
            painter.setFont(self._font)
            painter.setPen(TEXT_COLOUR)
            yield painter


def frame_rate(times: list[float], now: float) -> float:
    """Frames a second, over the last second.

    >>> frame_rate([1.0, 9.5, 9.75, 10.0], now=10.1)
    4.0
    """
    recent = [moment for moment in times if moment > now - 1]
    return (len(recent) - 1) / (recent[-1] - recent[0]) if len(recent) > 1 else 0.0


def _draw_graph(painter: QPainter, area: QRectF, times: list[float]) -> None:
    def level(seconds: float) -> float:
        return area.bottom() - area.height() * min(1.0, seconds / GRAPH_TOP_SECONDS)

    guide = level(GRAPH_GUIDE_SECONDS)
    painter.setPen(GUIDE_COLOUR)
    painter.drawLine(QPointF(area.left(), guide), QPointF(area.right(), guide))
    newest_first = enumerate(pairwise(reversed(times)))
    painter.setPen(QPen(GRAPH_COLOUR, 0))
    painter.drawPolyline(
        [
            QPointF(area.right() - age, level(later - earlier))
            for age, (later, earlier) in newest_first
        ]
    )


def _all_round(margin: float) -> QMarginsF:
    return QMarginsF(margin, margin, margin, margin)


def _panel(image: QImage, at_bottom: bool) -> Panel:
    pixels = np.frombuffer(bytes(image.constBits()), np.uint8)
    return Panel(pixels.reshape(image.height(), image.width(), 4), at_bottom)
