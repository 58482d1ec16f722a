"""The light and dark palettes, and the labels for headings and hints."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QLabel

from terzetto.settings.sections import Theme

Role = QPalette.ColorRole
SCHEMES = {
    Theme.SYSTEM: Qt.ColorScheme.Unknown,
    Theme.LIGHT: Qt.ColorScheme.Light,
    Theme.DARK: Qt.ColorScheme.Dark,
}
# Each role's colour in the light theme, and in the dark.
COLOURS = {
    (Role.Window,): ("#f3f3f5", "#34363c"),
    (Role.Button,): ("#f3f3f5", "#454850"),
    (Role.Base, Role.ToolTipBase): ("#ffffff", "#1a1b1e"),
    (Role.AlternateBase,): ("#f6f6f8", "#222327"),
    (Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText): ("#1b1c1f", "#e9eaee"),
    (Role.PlaceholderText,): ("#5d6068", "#b0b3bc"),
    (Role.Highlight, Role.Accent): ("#2563c9", "#3672dc"),
    (Role.HighlightedText,): ("#ffffff", "#ffffff"),
    (Role.Link,): ("#1d55b3", "#86b2ff"),
}
DISABLED_TEXT = ("#9a9ca3", "#82858e")
HEADING_SCALE = 1.3


@lru_cache(maxsize=1)  # restyling every widget is slow, so only a new theme does it
def apply_theme(theme: Theme) -> None:
    # Only some desktops honour the hint, which also reaches title bars and native dialogs.
    QApplication.styleHints().setColorScheme(SCHEMES[theme])
    QApplication.setPalette(QPalette() if theme is Theme.SYSTEM else _palette(theme is Theme.DARK))


def _palette(is_dark: bool) -> QPalette:
    palette = QPalette(QColor(COLOURS[Role.Button,][is_dark]))  # it works out the bevels' shades
    for roles, colours in COLOURS.items():
        for role in roles:
            palette.setColor(role, QColor(colours[is_dark]))
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(DISABLED_TEXT[is_dark]))
    return palette


class Heading(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * HEADING_SCALE)
        font.setBold(True)
        self.setFont(font)


class Hint(QLabel):
    def __init__(self, text: str = "") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setForegroundRole(Role.PlaceholderText)
