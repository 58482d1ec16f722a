"""The game's list of cheats: switching, editing, adding and removing them."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import (
    QGroupBox,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTreeWidgetItem,
    QVBoxLayout,
)

from terzetto.core.cheats import Cheat
from terzetto.errors import TerzettoError
from terzetto.language import tr
from terzetto.session.cheat_list import Change, CheatList
from terzetto.storage.cheats import ListedCheat
from terzetto.ui.cheats.table import make_table
from terzetto.ui.helpers import lay_out

CODE, NAME = range(2)


class ListPanel(QGroupBox):
    def __init__(self, cheats: CheatList, show_problem: Callable[[str], None]) -> None:
        super().__init__(tr("This game's cheats"))
        self._cheats, self._show_problem = cheats, show_problem
        self._shown: tuple[ListedCheat, ...] = ()
        self.table = make_table(self.title(), tr("Address=value"), tr("Name"))
        self.code = QLineEdit(placeholderText=tr("Address=value, as in 0007A3F0=63"))
        self.code.setAccessibleName(tr("A new cheat"))
        self.add_button = QPushButton(tr("&Add"), autoDefault=False)
        self.remove_button = QPushButton(tr("&Remove"), autoDefault=False)
        row = lay_out(QHBoxLayout(), self.code, self.add_button, self.remove_button)
        lay_out(QVBoxLayout(self), self.table, row)
        self.code.returnPressed.connect(self._add_typed)
        self.add_button.clicked.connect(self._add_typed)
        self.remove_button.clicked.connect(self._remove)
        self.table.itemChanged.connect(self._edit)
        self.table.currentItemChanged.connect(self._enable_buttons)

    def refresh(self) -> None:
        self._show(self._shown if self._cheats.is_changing else self._cheats.listed)

    def add(self, cheat: Cheat) -> None:
        self._change(lambda listed: (*listed, ListedCheat(cheat)))

    def _change(self, change: Change) -> None:
        """Show a change before it is stored, so that the player's next one builds on it."""
        self._show_problem("")
        self._cheats.change(change)
        self._show(tuple(change(self._shown)))

    def _show(self, listed: tuple[ListedCheat, ...]) -> None:
        table = self.table
        table.blockSignals(True)
        while table.topLevelItemCount() > len(listed):
            table.takeTopLevelItem(len(listed))
        for row, (cheat, name, is_on) in enumerate(listed):
            if not (item := table.topLevelItem(row)):
                item = QTreeWidgetItem(table)
                # Only for a new row, as setting the flags resets the text that is being typed.
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setText(CODE, str(cheat))
            item.setText(NAME, name)
            item.setCheckState(CODE, Qt.CheckState.Checked if is_on else Qt.CheckState.Unchecked)
        table.blockSignals(False)
        self._shown = listed
        self._enable_buttons()

    def _add_typed(self) -> None:
        if cheat := self._parsed(self.code.text()):
            self.add(cheat)
            self.code.clear()

    def _edit(self, item: QTreeWidgetItem) -> None:
        if cheat := self._parsed(item.text(CODE)):
            is_on = item.checkState(CODE) == Qt.CheckState.Checked
            self._replace(item, ListedCheat(cheat, item.text(NAME).strip(), is_on))
        else:
            QTimer.singleShot(0, self, self.refresh)

    def _remove(self) -> None:
        if item := self.table.currentItem():
            self._replace(item)

    def _replace(self, item: QTreeWidgetItem, *new: ListedCheat) -> None:
        row = self.table.indexOfTopLevelItem(item)
        old = self._shown[row].cheat

        def change(listed: tuple[ListedCheat, ...]) -> tuple[ListedCheat, ...]:
            # False if the file has been edited since the list was shown.
            is_as_shown = row < len(listed) and listed[row].cheat == old
            return (*listed[:row], *new, *listed[row + 1 :]) if is_as_shown else listed

        self._change(change)

    def _parsed(self, text: str) -> Cheat | None:
        try:
            return Cheat.parse(text)
        except TerzettoError as error:
            self._show_problem(str(error))
            return None

    def _enable_buttons(self) -> None:
        self.remove_button.setEnabled(self.table.currentItem() is not None)
