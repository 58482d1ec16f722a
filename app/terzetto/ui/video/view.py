"""The widget that embeds the native window which the render thread draws in."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QVBoxLayout, QWidget

from terzetto.session.video_output import VideoOutput
from terzetto.ui.video.window import VideoWindow

SMALLEST_PICTURE = (160, 120)


class VideoView(QWidget):
    _appeared = Signal()

    def __init__(self, output: VideoOutput) -> None:
        super().__init__()
        self.setMinimumSize(*SMALLEST_PICTURE)  # so that warnings cannot take all its room
        self._output = output
        self._appeared.connect(self._redraw_parent, Qt.ConnectionType.QueuedConnection)
        output.thread.on_appeared = self._appeared.emit
        self.input_window = VideoWindow()
        self.input_window.needs_drawing.connect(self._draw)
        self.input_window.going_away.connect(
            output.thread.hide_window, Qt.ConnectionType.DirectConnection
        )
        # With nothing painted under the native window, that part of Qt's buffer takes no memory.
        # On Wayland it would show until the first frame.
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, not _is_wayland())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(QWidget.createWindowContainer(self.input_window, self))

    def event(self, event: QEvent) -> bool:
        # Qt hides the child on minimising, but Wayland never says that a window has been restored.
        is_activation = event.type() == QEvent.Type.WindowActivate
        if is_activation and self.isVisible() and not self.window().isMinimized():
            self.input_window.setVisible(True)
        return super().event(event)

    def _draw(self) -> None:
        self._output.show(self.input_window, self.input_window.pixel_size, _is_wayland())

    def _redraw_parent(self) -> None:
        """Wayland shows a child that has its first frame only when the parent is next drawn."""
        self.window().update()


def _is_wayland() -> bool:
    return QGuiApplication.platformName().startswith("wayland")
