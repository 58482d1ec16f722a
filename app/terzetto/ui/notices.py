"""Warnings and questions in bars above the picture. Unlike dialogs, they interrupt nothing."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent, Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from terzetto.emulation.notices import Notice
from terzetto.language import tr
from terzetto.session.playback import Playback
from terzetto.ui.actions import literal
from terzetto.ui.helpers import lay_out, width_of_letters
from terzetto.ui.signals import SessionSignals

MOST_WARNINGS = 3
LEAST_LETTERS = 16  # on a line of text
WARNING_COLOUR, QUESTION_COLOUR = QColor("#ffb300"), QColor("#4d8dff")
TINT, STRIPE_WIDTH = 0.24, 4


class _Bar(QFrame):
    """A strip of text and buttons. It tints the window's colour, and so suits either theme."""

    def __init__(self, colour: QColor, text: str = "") -> None:
        super().__init__()
        self._colour = colour
        self.setContentsMargins(STRIPE_WIDTH, 0, 0, 0)
        self._label = _WrappedText(text)
        self._row = lay_out(QHBoxLayout(self), self._label, grows=self._label)

    def add_button(self, title: str, command: Callable[[], object]) -> QPushButton:
        button = QPushButton(title, autoDefault=False)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys belong to the game
        button.clicked.connect(command)
        # Without an alignment, the button's fixed height would limit the text's.
        self._row.addWidget(button, alignment=Qt.AlignmentFlag.AlignVCenter)
        return button

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, 0, STRIPE_WIDTH, self.height(), self._colour)
            painter.setOpacity(TINT)
            painter.fillRect(self.rect(), self._colour)


class _WrappedText(QLabel):
    """Text that takes the lines it needs, but is cut off if the window is too small."""

    def __init__(self, text: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.show_text(text)

    def show_text(self, text: str) -> None:
        self.setText(text)
        self.setToolTip(Qt.convertFromPlainText(text, Qt.WhiteSpaceMode.WhiteSpaceNormal))

    def hasHeightForWidth(self) -> bool:
        return False  # a layout would take that height as a minimum

    def sizeHint(self) -> QSize:
        return QSize(super().sizeHint().width(), self.heightForWidth(self.width()))

    def minimumSizeHint(self) -> QSize:
        """It ignores the text, so that a long path does not widen the window."""
        return QSize(width_of_letters(self, LEAST_LETTERS), self.fontMetrics().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.updateGeometry()  # the height that it asks for depends on its width


class WarningBar(_Bar):
    """The latest warnings, until they are dismissed or withdrawn."""

    def __init__(self) -> None:
        super().__init__(WARNING_COLOUR)
        self.setAccessibleName(tr("Problems"))
        self.warnings: list[str] = []
        dismiss = self.add_button(tr("&Dismiss"), self.clear)
        dismiss.setAccessibleName(tr("Dismiss these problems"))
        self.hide()

    def add(self, warning: str) -> None:
        others = [each for each in self.warnings if each != warning]
        self._show([*others, warning][-MOST_WARNINGS:])

    def clear(self) -> None:
        self._show([])

    def withdraw(self, is_over: Callable[[str], bool]) -> None:
        self._show([each for each in self.warnings if not is_over(each)])

    def _show(self, warnings: list[str]) -> None:
        self.warnings = warnings
        self._label.show_text("\n".join(reversed(warnings)))  # the oldest is cut off first
        self.setVisible(bool(warnings))


class NoticeList(QWidget):
    """The session's notices, each with a button for every answer."""

    def __init__(self, playback: Playback, signals: SessionSignals) -> None:
        super().__init__()
        self.setAccessibleName(tr("Notices"))
        self._playback = playback
        self._rows: dict[Notice, QFrame] = {}
        self._column = QVBoxLayout(self)
        self._column.setSpacing(0)
        self._column.setContentsMargins(0, 0, 0, 0)
        signals.notices_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        notices = self._playback.notices.current
        for gone in self._rows.keys() - notices:
            row = self._rows.pop(gone)
            row.hide()
            row.deleteLater()
        for notice in notices:
            if notice not in self._rows:
                self._rows[notice] = self._make_row(notice)
                self._column.addWidget(self._rows[notice])
        self.setVisible(bool(notices))

    def _make_row(self, notice: Notice) -> QFrame:
        row = _Bar(WARNING_COLOUR if notice.is_warning else QUESTION_COLOUR, notice.text)
        for action in notice.actions:
            row.add_button(literal(action.title), partial(self._playback.answer, notice, action))
        return row
