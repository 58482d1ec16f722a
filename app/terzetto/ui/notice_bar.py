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
        self._offers: dict[QAction, str] = {}  # what can be done, and about which notice
        self._buttons: dict[QAction, QPushButton] = {}
        self._row = layout = QHBoxLayout(self)
        layout.addWidget(self._label, stretch=1)
        layout.addWidget(dismiss)
        self.hide()

    @property
    def offer_buttons(self) -> list[QPushButton]:
        return [button for button in self._buttons.values() if button.isVisible()]

    def add(self, notice: str, offer: QAction | None = None) -> None:
        if offer:
            self._offers[offer] = notice
            self._buttons[offer] = self._buttons.get(offer) or self._button_for(offer)
        self._show([*self._other_than(notice), notice][-MOST_NOTICES:])

    def withdraw(self, notice: str) -> None:
        self._show(self._other_than(notice))

    def _button_for(self, offer: QAction) -> QPushButton:
        button = QPushButton(offer.text())
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(offer.trigger)
        self._row.insertWidget(self._row.count() - 1, button)
        return button

    def _other_than(self, notice: str) -> list[str]:
        return [each for each in self.notices if each != notice]

    def _show(self, notices: list[str]) -> None:
        self.notices = notices
        self._label.setText("\n".join(notices))
        for offer, button in self._buttons.items():
            button.setVisible(self._offers[offer] in notices)
        self.setVisible(bool(notices))
