"""A drawing of the 3DO's control pad, in a box of SIZE."""

from collections.abc import Container
from functools import cache

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPainterPath, QPen, QPolygonF

from terzetto.controls.settings import Control

SIZE = QSizeF(400, 250)
DISC_CENTRE, DISC_RADIUS = QPointF(92, 132), 56
ARM, REACH = 14, 44  # half the width of the D-pad's cross, and half its length
DIRECTIONS = {
    Control.UP: QPointF(0, -1),
    Control.DOWN: QPointF(0, 1),
    Control.LEFT: QPointF(-1, 0),
    Control.RIGHT: QPointF(1, 0),
}
FACE_BUTTONS = {
    Control.A: QPointF(274, 160),
    Control.B: QPointF(313, 135),
    Control.C: QPointF(350, 107),
}
FACE_RADIUS = 19
MIDDLE_BUTTONS = {Control.X: QRectF(163, 136, 33, 18), Control.P: QRectF(204, 136, 33, 18)}
SHOULDERS = {Control.L: QRectF(44, 30, 92, 44), Control.R: QRectF(264, 30, 92, 44)}

# The pad is dark plastic in any theme, so it has a lighter rim to stand out from a dark window.
SHELL_TOP, SHELL_BOTTOM, RIM = QColor("#4a4d56"), QColor("#26282e"), QColor("#7d818c")
RECESS, KEY, KEY_RIM = QColor("#1a1b1f"), QColor("#5b5f6a"), QColor("#111215")
MARK = QColor("#eceef2")
FACE_COLOURS = {Control.A: "#b5433c", Control.B: "#3f8a5a", Control.C: "#b8922f"}


@cache
def parts() -> dict[Control, QPainterPath]:
    shapes = {control: QPainterPath() for control in (*SHOULDERS, *DIRECTIONS)}
    for control, box in (SHOULDERS | MIDDLE_BUTTONS).items():
        radius = min(box.height() / 2, 14)
        shapes.setdefault(control, QPainterPath()).addRoundedRect(box, radius, radius)
    for control in SHOULDERS:
        shapes[control] = shapes[control].subtracted(_shell())
    for control, way in DIRECTIONS.items():
        side = QPointF(way.y(), -way.x()) * ARM
        tip = QRectF(DISC_CENTRE + way * ARM - side, DISC_CENTRE + way * REACH + side)
        shapes[control].addRoundedRect(tip.normalized(), 4, 4)
    for control, centre in FACE_BUTTONS.items():
        shapes.setdefault(control, QPainterPath()).addEllipse(centre, FACE_RADIUS, FACE_RADIUS)
    return shapes


def draw_pad(painter: QPainter, lit: Container[Control], light: QColor) -> None:
    painter.setPen(QPen(RIM, 7, c=Qt.PenCapStyle.RoundCap))
    cable = QPainterPath(QPointF(200, 60))
    cable.cubicTo(200, 30, 196, 14, 218, 5)
    painter.drawPath(cable)
    _draw_shell(painter)
    for control, shape in parts().items():
        painter.setPen(QPen(RIM if control in SHOULDERS else KEY_RIM, 1.5))
        painter.setBrush(light if control in lit else QColor(FACE_COLOURS.get(control, KEY)))
        painter.drawPath(shape)
    _draw_marks(painter)


@cache
def _shell() -> QPainterPath:
    path = QPainterPath(QPointF(200, 58))
    path.cubicTo(250, 58, 280, 50, 318, 52)
    path.cubicTo(372, 55, 396, 96, 396, 150)
    path.cubicTo(396, 206, 374, 244, 336, 244)
    path.cubicTo(292, 244, 284, 202, 200, 202)
    path.cubicTo(116, 202, 108, 244, 64, 244)
    path.cubicTo(26, 244, 4, 206, 4, 150)
    path.cubicTo(4, 96, 28, 55, 82, 52)
    path.cubicTo(120, 50, 150, 58, 200, 58)
    return path


def _draw_shell(painter: QPainter) -> None:
    shading = QLinearGradient(0, 50, 0, SIZE.height())
    shading.setStops([(0, SHELL_TOP), (1, SHELL_BOTTOM)])
    painter.setPen(QPen(RIM, 1.5))
    painter.setBrush(shading)
    painter.drawPath(_shell())
    painter.setPen(QPen(RECESS, 2 * FACE_RADIUS + 14, c=Qt.PenCapStyle.RoundCap))
    painter.drawPolyline(list(FACE_BUTTONS.values()))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(RECESS)
    painter.drawEllipse(DISC_CENTRE, DISC_RADIUS, DISC_RADIUS)
    painter.setBrush(KEY)
    painter.drawRect(QRectF(DISC_CENTRE - QPointF(ARM, ARM), QSizeF(2 * ARM, 2 * ARM)))


def _draw_marks(painter: QPainter) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(MARK)
    for way in DIRECTIONS.values():
        _draw_arrow(painter, DISC_CENTRE + way * 26, way, 7)
    painter.drawRect(QRectF(MIDDLE_BUTTONS[Control.X].center() - QPointF(4, 4), QSizeF(8, 8)))
    _draw_arrow(painter, MIDDLE_BUTTONS[Control.P].center() - QPointF(3, 0), QPointF(1, 0), 5)
    font = painter.font()
    font.setBold(True)
    painter.setPen(MARK)
    for control, shape in parts().items():
        if control not in DIRECTIONS:
            font.setPixelSize(20 if control in FACE_BUTTONS else 15)
            painter.setFont(font)
            box = shape.boundingRect()
            if control in MIDDLE_BUTTONS:
                box.translate(0, -21)
            elif control in SHOULDERS:
                box.setHeight(23)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, control.name)


def _draw_arrow(painter: QPainter, base: QPointF, way: QPointF, size: float) -> None:
    side = QPointF(way.y(), -way.x()) * size
    painter.drawPolygon(QPolygonF([base - side, base + side, base + way * size * 1.5]))
