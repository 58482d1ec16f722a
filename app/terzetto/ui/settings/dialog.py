"""The settings dialog. Each change applies at once, beside the running game."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QStackedWidget,
    QWidget,
)

from terzetto.language import tr
from terzetto.schema import Page
from terzetto.session.session import Session
from terzetto.settings.sections import Changes
from terzetto.settings.stack import GameId
from terzetto.ui.helpers import lay_out, present
from terzetto.ui.notices import WarningBar
from terzetto.ui.settings.pages import PageView, Panel, page_contents
from terzetto.ui.settings.scope import Scope
from terzetto.ui.signals import SessionSignals
from terzetto.ui.theme import Hint

SIZE = QSize(820, 640)
PAGE_LIST_WIDTH = 170
PAGE_LIST_LINES = 2  # the height of an entry


class SettingsDialog(QDialog):
    def __init__(
        self, session: Session, signals: SessionSignals, panels: Sequence[Panel], parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Settings"))
        self.resize(SIZE)
        self._session, self._signals, self._panels = session, signals, panels
        self._scope: Scope | None = None
        self._before_reset: Changes = {}
        self._games: list[GameId | None] = []
        self.pages: list[Page] = []
        self._views: dict[Page, PageView] = {}  # each is built when first shown

        self.game_choice = QComboBox()
        self.game_choice.setAccessibleName(tr("Settings for"))
        self.page_list = QListWidget()
        self.page_list.setAccessibleName(tr("Pages"))
        self._scope_hint = Hint()
        self._warnings = WarningBar()
        self._shown = QStackedWidget()
        # Neither is the default button: Enter belongs to the field being typed in.
        self.reset_page = QPushButton(autoDefault=False)
        self._close = QPushButton(tr("Close"), autoDefault=False)
        self._lay_out()

        self.game_choice.activated.connect(lambda row: self._set_game(self._games[row], self.page))
        self.page_list.currentRowChanged.connect(self._show_page)
        self.reset_page.clicked.connect(self._reset_page)
        self._close.clicked.connect(self.reject)
        signals.settings_changed.connect(self._offer_reset)
        signals.settings_changed.connect(self._warnings.clear)  # a refusal's warning comes after
        signals.warned.connect(self._show_warning)

    @property
    def page(self) -> Page | None:
        return self.pages[self.page_list.currentRow()] if self.pages else None

    @property
    def view(self) -> PageView:
        return self._views[self.pages[self.page_list.currentRow()]]

    def present(self, game: GameId | None, page: Page | None) -> None:
        """Show the settings of `game`, or of all games. The running game's can be chosen too."""
        games = {each.key: each for each in (self._session.settings.game, game) if each}
        self._games = [None, *games.values()]
        self.game_choice.clear()
        self.game_choice.addItems([tr("All games"), *(each.title for each in games.values())])
        self.game_choice.setCurrentIndex(self._games.index(game))
        self._set_game(game, page or self.page)
        self.page_list.setFocus()
        self._warnings.clear()
        present(self)

    def _lay_out(self) -> None:
        label = QLabel(tr("Settings &for"))
        label.setBuddy(self.game_choice)
        self.game_choice.setFixedWidth(PAGE_LIST_WIDTH * 3 // 2)
        parts = label, self.game_choice, self._scope_hint
        top = lay_out(QHBoxLayout(), *parts, grows=self._scope_hint)
        self.page_list.setFixedWidth(PAGE_LIST_WIDTH)
        self.page_list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        grid = QGridLayout(self)
        grid.addLayout(top, 0, 0, 1, 2)
        grid.addWidget(self._warnings, 1, 0, 1, 2)
        grid.addWidget(self.page_list, 2, 0)
        grid.addWidget(self._shown, 2, 1)
        grid.addWidget(self.reset_page, 3, 0)
        grid.addWidget(self._close, 3, 1, Qt.AlignmentFlag.AlignRight)
        grid.setRowStretch(2, 1)

    def _set_game(self, game: GameId | None, page: Page | None) -> None:
        for old in (*self._views.values(), self._scope):
            if old:
                old.setParent(None)
                old.deleteLater()
        self._views = {}
        self._scope = Scope(self._session, self._signals, game, self)
        self._scope_hint.setText(
            tr("What you change here is for this game only, and shown in bold.")
            if game
            else tr("Changes apply at once.")
        )
        self.page_list.clear()
        self.pages = [each for each in Page if page_contents(each, self._panels, bool(game))]
        for each in self.pages:
            item = QListWidgetItem(tr(each), self.page_list)
            item.setSizeHint(QSize(0, self.fontMetrics().height() * PAGE_LIST_LINES))
        self.page_list.setCurrentRow(self.pages.index(page) if page in self.pages else 0)

    def _show_page(self, row: int) -> None:
        if row < 0 or self._scope is None:
            return
        page = self.pages[row]
        if page not in self._views:
            contents = page_contents(page, self._panels, self._scope.game is not None)
            self._views[page] = PageView(self._scope, tr(page), contents)
            self._shown.addWidget(self._views[page])
            self._tab_to_buttons_last()
        self._shown.setCurrentWidget(self._views[page])
        self._offer_reset()

    def _tab_to_buttons_last(self) -> None:
        """Qt puts a new page at the end of the order, behind the buttons below it."""
        last: QWidget = self.page_list
        widget = self.nextInFocusChain()
        while widget and widget is not self:
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
                last = widget
            widget = widget.nextInFocusChain()
        self.setTabOrder(last, self.reset_page)
        self.setTabOrder(self.reset_page, self._close)

    def _show_warning(self, sentence: str) -> None:
        """Repeat a warning here, since the dialog may cover the main window's warning bar."""
        if self.isVisible():
            self._warnings.add(sentence)

    def _offer_reset(self) -> None:
        self._before_reset = {}
        self.reset_page.setText(tr("&Reset this page"))

    def _reset_page(self) -> None:
        assert self._scope is not None
        if self._before_reset:
            self._scope.store(self._before_reset)
        else:
            self._before_reset = self._scope.reset(
                key for row in self.view.rows for key in row.keys
            )
            self.reset_page.setText(tr("Undo the &reset"))
