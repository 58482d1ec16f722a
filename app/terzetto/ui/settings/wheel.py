"""The wheel scrolls the page, and changes no setting that passes under the pointer."""

from PySide6.QtGui import QWheelEvent


class IgnoresWheel:
    """Goes before the widget among a class's bases."""

    def wheelEvent(self, event: QWheelEvent, /) -> None:
        event.ignore()
