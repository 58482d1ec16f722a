"""Problems, shown above the picture until dismissed. Unlike a dialog, it interrupts nothing."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton

MOST_NOTICES = 3
STYLE = "NoticeBar { background: #ffe3a3 } NoticeBar QLabel { color: #332600 }"


class NoticeBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(self.tr("Problems"))
        self.setStyleSheet(STYLE)
        self.notices: list[str] = []
        self._label = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self._label.setMinimumWidth(1)  # a long path must not widen the window
        dismiss = QPushButton(self.tr("&Dismiss"))
        dismiss.setAccessibleName(self.tr("Dismiss these problems"))
        dismiss.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the keys belong to the game
        dismiss.clicked.connect(lambda: self._show([]))
        self._offer: tuple[str, QAction] | None = None  # a notice, and what can be done about it
        self.offer_button = QPushButton()
        self.offer_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.offer_button.clicked.connect(lambda: self._offer and self._offer[1].trigger())
        layout = QHBoxLayout(self)
        layout.addWidget(self._label, stretch=1)
        layout.addWidget(self.offer_button)
        layout.addWidget(dismiss)
        self.hide()

    def add(self, notice: str, offer: QAction | None = None) -> None:
        if offer:
            self._offer = notice, offer
            self.offer_button.setText(offer.text())
        self._show([*self._other_than(notice), notice][-MOST_NOTICES:])

    def withdraw(self, notice: str) -> None:
        self._show(self._other_than(notice))

    def _other_than(self, notice: str) -> list[str]:
        return [each for each in self.notices if each != notice]

    def _show(self, notices: list[str]) -> None:
        self.notices = notices
        self._label.setText("\n".join(notices))
        self.offer_button.setVisible(self._offer is not None and self._offer[0] in notices)
        self.setVisible(bool(notices))
