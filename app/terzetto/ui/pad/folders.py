"""Choosing a folder or a disc with a pad, from a menu of drives and then of what they hold."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QDir, QStorageInfo
from PySide6.QtWidgets import QWidget

from terzetto.controls.router import InputRouter
from terzetto.disc.suffixes import is_disc_name
from terzetto.language import tr
from terzetto.names import printable
from terzetto.session.messenger import Messenger
from terzetto.storage.library.titles import title_order
from terzetto.ui.pad.menu import MenuOverlay, Row, grouped
from terzetto.ui.signals import while_alive
from terzetto.workers import Worker

REMOVABLE_PLACES = ("/media/", "/run/media/", "/mnt/", "/Volumes/")
Trail = tuple[Path, ...]  # the folders that were entered; none at the list of drives


class _Listing(NamedTuple):
    folders: Sequence[Path] = ()
    discs: Sequence[Path] = ()


class FolderOverlay(MenuOverlay):
    """`use` gets the chosen folder, or with `wants_disc` the chosen disc."""

    def __init__(
        self,
        host: QWidget,
        router: InputRouter,
        messenger: Messenger,
        title: str,
        use: Callable[[Path], object],
        wants_disc: bool = False,
    ) -> None:
        super().__init__(host, router)
        self._title, self._use, self._wants_disc = title, use, wants_disc
        self._messenger = messenger
        self._worker = Worker("folder reader")  # a sleeping drive takes seconds to answer
        self.destroyed.connect(partial(self._worker.close, False, True))
        self._enter(())

    def _enter(self, trail: Trail, left: Path | None = None) -> None:
        self._trail = trail
        self._show_listing(trail, _Listing(), None)
        listing = self._worker.submit(lambda: _list(trail[-1]) if trail else _Listing(_drives()))

        def show_if_open(found: _Listing) -> None:
            if not self.isHidden():
                self._show_listing(trail, found, left)

        self._messenger.when_done(listing, while_alive(self, show_if_open))

    def _show_listing(self, trail: Trail, listing: _Listing, left: Path | None) -> None:
        if trail != self._trail:
            return
        folders, choose = listing.folders, []
        if self._wants_disc:
            choose = [Row(printable(disc.name), partial(self._use, disc)) for disc in listing.discs]
        elif trail:
            choose = [Row(tr("Choose this folder"), partial(self._use, trail[-1]))]
        names = (printable(path.name if trail else str(path)) for path in folders)
        inner = [
            Row(name, partial(self._enter, (*trail, path)), keeps_menu=True)
            for name, path in zip(names, folders, strict=True)
        ]
        rows = grouped(choose, inner)
        current = len(choose) + folders.index(left) if left in folders else 0
        back = partial(self._enter, trail[:-1], trail[-1]) if trail else None
        self.show_rows(printable(str(trail[-1])) if trail else self._title, rows, current, back)


def _drives() -> list[Path]:
    mounted = (volume.rootPath() for volume in QStorageInfo.mountedVolumes())
    removable = [root for root in mounted if root.startswith(REMOVABLE_PLACES)]
    roots = [QDir.homePath(), *removable, *(drive.path() for drive in QDir.drives())]
    return list(map(Path, dict.fromkeys(roots)))


def _list(folder: Path) -> _Listing:
    shown: list[Path] = []
    with suppress(OSError):
        shown += (path for path in folder.iterdir() if not path.name.startswith((".", "$")))
    shown.sort(key=lambda path: title_order(path.name))
    discs = [path for path in shown if is_disc_name(path.name)]
    return _Listing(list(filter(os.path.isdir, shown)), discs)
