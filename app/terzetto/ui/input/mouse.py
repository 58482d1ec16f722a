"""Passes mouse events over the game's picture to the input controller."""

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QCursor, QMouseEvent, QWindow

from terzetto.controls.pointer import Click
from terzetto.session.frontend import Cursor
from terzetto.session.input_controller import InputController

CLICKS = {
    Qt.MouseButton.LeftButton: Click.LEFT,
    Qt.MouseButton.MiddleButton: Click.MIDDLE,
    Qt.MouseButton.RightButton: Click.RIGHT,
}
SHAPES = {
    Cursor.ARROW: Qt.CursorShape.ArrowCursor,
    Cursor.CROSSHAIR: Qt.CursorShape.CrossCursor,
    Cursor.HIDDEN: Qt.CursorShape.BlankCursor,
    Cursor.CAPTURED: Qt.CursorShape.BlankCursor,
}
# How far a captured pointer may get from the centre, as a share of the window's shorter side.
RECENTRE_DISTANCE = 0.25


class MouseOverPicture(QObject):
    def __init__(self, input_controller: InputController, window: QWindow, parent: QObject) -> None:
        super().__init__(parent)
        self._input, self._window = input_controller, window
        self._last: QPointF | None = None
        self._sent_to: QPoint | None = None  # where we moved the pointer, until Qt reports it
        window.installEventFilter(self)

    def set_cursor(self, cursor: Cursor) -> None:
        self._window.setCursor(SHAPES[cursor])
        self._last = self._sent_to = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Leave:
            self._input.point_at(None)
            if self._input.cursor is Cursor.CAPTURED:
                self._recentre()
        elif isinstance(event, QMouseEvent):
            ratio = self._window.devicePixelRatio()
            self._input.point_at((event.position().x() * ratio, event.position().y() * ratio))
            if kind == QEvent.Type.MouseMove and self._input.cursor is Cursor.CAPTURED:
                self._report_motion(event.position(), ratio)
            elif click := CLICKS.get(event.button()):
                self._input.click(click, kind != QEvent.Type.MouseButtonRelease)
        return False

    @property
    def _centre(self) -> QPoint:
        return QPoint(self._window.width() // 2, self._window.height() // 2)

    def _report_motion(self, position: QPointF, ratio: float) -> None:
        """Qt has no relative mode, so the pointer is put back in the middle before it can leave."""
        last, self._last = self._last, position
        limit = RECENTRE_DISTANCE * min(self._window.width(), self._window.height())
        is_near = (position - QPointF(self._centre)).manhattanLength() <= limit
        if self._sent_to is not None and is_near:
            last, self._sent_to = QPointF(self._sent_to), None
        if last is not None:
            way = (position - last) * ratio
            self._input.router.pointer.move_by(way.x(), way.y())
        if not is_near and self._sent_to is None:
            self._recentre()

    def _recentre(self) -> None:
        target = self._window.mapToGlobal(self._centre)
        QCursor.setPos(target)
        has_moved = (
            QCursor.pos() - target
        ).manhattanLength() < RECENTRE_DISTANCE * self._window.height()
        self._sent_to = self._centre if has_moved else None  # Wayland may refuse
