"""The emulator's notices, above the picture, each with a button for every answer."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from terzetto.emulation.notices import Notice
from terzetto.ui.commands import literal
from terzetto.ui.playback import Playback

WARNING_STYLE = "QFrame { background: #ffe3a3; color: #332600 }"
QUESTION_STYLE = "QFrame { background: #d6e6ff; color: #0b2447 }"


class NoticeList(QWidget):
    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.setAccessibleName(self.tr("Notices"))
        self._remote = playback.remote
        self._rows: dict[Notice, QFrame] = {}
        self._column = QVBoxLayout(self)
        self._column.setSpacing(0)
        self._column.setContentsMargins(0, 0, 0, 0)
        playback.notices_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        notices = self._remote.emulator.notices.current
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
        row = QFrame()
        row.setStyleSheet(WARNING_STYLE if notice.is_warning else QUESTION_STYLE)
        label = QLabel(notice.text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        label.setMinimumWidth(1)  # a long path must not widen the window
        layout = QHBoxLayout(row)
        layout.addWidget(label, stretch=1)
        for action in notice.actions:
            button = QPushButton(literal(action.title))
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys belong to the game
            button.clicked.connect(partial(self._remote.answer, notice, action))
            layout.addWidget(button)
        return row
