"""REC and LIVE above the library, since a capture goes on between games."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel

from terzetto.osd.marks import DOT_COLOURS, Mark

MARGIN = 6


class MarkBar(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, margin=MARGIN)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.hide()

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self.setText("&emsp;".join(map(_as_html, marks)))
        self.setVisible(bool(marks))


def _as_html(mark: Mark) -> str:
    from html import escape  # its tables are large, and few players record

    colour = QColor(*DOT_COLOURS[mark.symbol]).name()
    return f'<font color="{colour}">\N{BLACK CIRCLE}</font> {escape(mark.text)}'
