"""The settings whose choices depend on the cores that there are."""

import html
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QLabel, QPushButton, QWidget

from terzetto.emulation.emulator import Emulator
from terzetto.errors import TerzettoError
from terzetto.libretro import CoreInfo, CoreOption
from terzetto.schema import Page
from terzetto.settings.sections import SETTINGS
from terzetto.ui.cores.catalogue import LIBRARY, Catalogue
from terzetto.ui.settings.editors import Choice, Link
from terzetto.ui.settings.pages import Panel
from terzetto.ui.settings.scope import Scope, translated
from terzetto.ui.settings.wheel import IgnoresWheel
from terzetto.ui.theme import Hint

OPTIONS = ("cores", "options")


def core_panels(catalogue: Catalogue, emulator: Emulator) -> list[Panel]:
    choice, options = (translated(SETTINGS[key].about.title) for key in (LIBRARY, OPTIONS))
    return [
        Panel(Page.CORES, choice, partial(CoreChoice, catalogue), [LIBRARY], is_wide=False),
        Panel(Page.CORES, options, partial(CoreOptions, catalogue, emulator), [OPTIONS]),
    ]


class CoreChoice(QWidget):
    def __init__(self, catalogue: Catalogue, scope: Scope) -> None:
        super().__init__()
        self._catalogue = catalogue
        link = Link(scope, SETTINGS[LIBRARY])
        self.choice = Choice(link)
        self.choice.setAccessibleName(self.tr("Core"))
        self.browse = QPushButton(self.tr("Browse…"), autoDefault=False)
        self.browse.setAccessibleName(self.tr("Browse for a core"))
        self.browse.clicked.connect(lambda: catalogue.browse(self, link.set))
        self.setFocusProxy(self.choice)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.choice, stretch=1)
        row.addWidget(self.browse)
        catalogue.changed.connect(self._offer_cores)
        catalogue.search()
        link.keep_showing(self._offer_cores)

    def _offer_cores(self) -> None:
        self.choice.offer(self._catalogue.titles())


class CoreOptions(QWidget):
    """Those of the running core if it is the chosen one, as some come only with a game."""

    def __init__(self, catalogue: Catalogue, emulator: Emulator, scope: Scope) -> None:
        super().__init__()
        self._catalogue, self._emulator, self._scope = catalogue, emulator, scope
        self._library: Path | None = None
        self.editors: dict[str, OptionChoice] = {}
        self.status = Hint()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow(self.status)
        scope.changed.connect(self._follow)
        self._load(scope.current.cores.path)

    def _follow(self) -> None:
        if (library := self._scope.current.cores.path) != self._library:
            self._load(library)

    def _load(self, library: Path | None) -> None:
        self._library, self.editors = library, {}
        while self._form.rowCount() > 1:
            self._form.removeRow(1)
        running = game.hosted if (game := self._emulator.game) else None
        if library is None:
            self.status.setText(self.tr("Our own console's settings are on the Console page."))
        elif running and running.library == library:
            self._show(library, running.info)
        else:
            self.status.setText(self.tr("Asking the core…"))
            self._catalogue.describe(library, partial(self._show, library), self)

    def _show(self, library: Path, info: CoreInfo | TerzettoError) -> None:
        if library != self._library or self.editors:  # another has been chosen meanwhile
            return
        if isinstance(info, TerzettoError):
            self.status.setText(str(info))
            return
        self.status.setText(f"{info.name} {info.version}")
        for option in (each for each in info.options if each.visible):
            self.editors[option.key] = editor = OptionChoice(option, self._scope)
            label = QLabel(option.label, textFormat=Qt.TextFormat.PlainText)
            self._form.addRow(label, editor)


class OptionChoice(IgnoresWheel, QComboBox):
    def __init__(self, option: CoreOption, scope: Scope) -> None:
        super().__init__()
        self._option, self._scope, self._values = option, scope, list(option.choices)
        self.addItems(list(option.choices.values()))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setAccessibleName(option.label)
        self.setAccessibleDescription(option.help)
        self.setToolTip(f"<p>{html.escape(option.help)}</p>" if option.help else "")
        self.activated.connect(self._choose)
        scope.changed.connect(self._show)
        self._show()

    def _choose(self, index: int) -> None:
        chosen = self._scope.current.cores.options | {self._option.key: self._values[index]}
        self._scope.change("cores", options=chosen)

    def _show(self) -> None:
        value = self._option.value_in(self._scope.current.cores.all_options)
        self.setCurrentIndex(self._values.index(value))
