"""How a game is drawn: as a tile of the grid, and as a row of the list."""

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPalette, QPen
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from terzetto.storage.library.records import Game
from terzetto.ui.library.artwork import ERROR_COLOUR, paint_badges, paint_picture, paint_star
from terzetto.ui.library.cover_cache import PICTURE_SIZE, CoverCache
from terzetto.ui.library.model import Column, GameModel, Index

PADDING, GAP, CORNER = 8, 4, 12
THUMBNAIL_SIZE = QSize(56, 42)
STAR_RADIUS = 7
MUTED, SELECTED_TINT, HOVER_TINT = 0.65, 0.22, 0.07  # opacities
SMALL_PRINT = 0.9
State = QStyle.StateFlag


class _GameDelegate(QStyledItemDelegate):
    def __init__(self, model: GameModel, covers: CoverCache, view: QAbstractItemView) -> None:
        super().__init__(view)
        self._model, self._covers, self._view = model, covers, view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint(painter, option, index, self._model.games[index.row()])
        painter.restore()

    def _paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: Index, game: Game
    ) -> None:
        raise NotImplementedError

    def _paint_picture(self, painter: QPainter, area: QRect, game: Game) -> None:
        picture = self._covers.picture(game, self._view.devicePixelRatioF())
        paint_picture(painter, QRectF(area), game, picture)

    def _paint_caption(self, painter: QPainter, area: QRect, game: Game, note: str) -> None:
        """The title, over a note in small print if there is one."""
        bold, small = QFont(self._view.font()), QFont(self._view.font())
        bold.setWeight(QFont.Weight.DemiBold)
        small.setPointSizeF(small.pointSizeF() * SMALL_PRINT)
        line = self._view.fontMetrics().height()
        top = area.center().y() + 1 - (line if note else line // 2)
        first = QRect(area.x(), top, area.width(), line)
        _write(painter, first, game.title, bold, self._text_colour(1))
        is_bad = game.problem and not game.is_away
        colour = self._error_colour() if is_bad else self._text_colour(MUTED)
        _write(painter, first.translated(0, line + 1), note, small, colour)

    def _text_colour(self, opacity: float) -> QColor:
        return _faint(self._view.palette().text().color(), opacity)

    def _error_colour(self) -> QColor:
        is_dark = self._text_colour(1).lightness() > self._view.palette().base().color().lightness()
        return ERROR_COLOUR.lighter(145) if is_dark else ERROR_COLOUR.darker(115)

    def _accent(self, opacity: float) -> QColor:
        """The highlight colour, fainter while the view does not have the focus."""
        colour = self._view.palette().color(
            QPalette.ColorGroup.Active, QPalette.ColorRole.Highlight
        )
        return _faint(colour, opacity if self._view.hasFocus() else opacity / 2)


class TileDelegate(_GameDelegate):
    size = PICTURE_SIZE  # the grid widens it to fill its rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.size

    def least_size(self) -> QSize:
        caption = 2 * self._view.fontMetrics().height() + PADDING
        return PICTURE_SIZE + QSize(2 * (PADDING + GAP), 2 * (PADDING + GAP) + caption)

    def _paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: Index, game: Game
    ) -> None:
        card = QRect(option.rect.topLeft(), self.least_size()).adjusted(GAP, GAP, -GAP, -GAP)
        card.moveCenter(option.rect.center())
        if option.state & (State.State_Selected | State.State_MouseOver):
            is_selected = option.state & State.State_Selected
            painter.setPen(QPen(self._accent(1), 2) if is_selected else QPen(Qt.PenStyle.NoPen))
            painter.setBrush(
                self._accent(SELECTED_TINT) if is_selected else self._text_colour(HOVER_TINT)
            )
            painter.drawRoundedRect(card, CORNER, CORNER)
        inside = card.adjusted(PADDING, PADDING, -PADDING, -GAP)
        picture = QRect(inside.topLeft(), PICTURE_SIZE)
        history = self._model.history(game)
        self._paint_picture(painter, picture, game)
        paint_badges(painter, QRectF(picture), history.is_favourite, bool(game.problem))
        caption = inside.adjusted(2, picture.height(), -2, 0)
        self._paint_caption(painter, caption, game, self._model.wording.summary(game, history))


class RowDelegate(_GameDelegate):
    def height(self) -> int:
        return max(THUMBNAIL_SIZE.height(), 2 * self._view.fontMetrics().height()) + 3 * GAP

    def _paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: Index, game: Game
    ) -> None:
        if option.state & State.State_Selected:
            painter.fillRect(option.rect, self._view.palette().base())  # over the style's own
            painter.fillRect(option.rect, self._accent(SELECTED_TINT))
        inside = option.rect.adjusted(PADDING, 0, -PADDING, 0)
        if index.column() != Column.TITLE:
            _write(painter, inside, index.data(), self._view.font(), self._text_colour(MUTED))
            return
        picture = QRect(inside.topLeft(), THUMBNAIL_SIZE)
        picture.translate(PADDING, (inside.height() - picture.height()) // 2)
        self._paint_picture(painter, picture, game)
        if self._model.history(game).is_favourite:
            centre = QPointF(inside.right() - STAR_RADIUS, inside.center().y())
            paint_star(painter, centre, STAR_RADIUS)
        caption = inside.adjusted(picture.width() + 3 * PADDING, 0, -3 * STAR_RADIUS, 0)
        wording = self._model.wording
        note = wording.short_trouble(game) or wording.resumable(self._model.history(game))
        self._paint_caption(painter, caption, game, note)


def _write(painter: QPainter, area: QRect, text: str, font: QFont, colour: QColor) -> None:
    painter.setFont(font)
    painter.setPen(colour)
    fitted = QFontMetrics(font).elidedText(text, Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, fitted)


def _faint(colour: QColor, opacity: float) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), round(255 * opacity))
