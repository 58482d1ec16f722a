"""Time the dialogs, painting included. They are drawn off screen, so no display is needed."""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from terzetto.bench.measure import best_of, output_of
from terzetto.bench.report import Table
from terzetto.core.nvram import CAPACITY, FILE_HEADER_SIZE, SaveFile, write_volume
from terzetto.settings.file import read_stack, update_settings
from terzetto.settings.sections import Theme
from terzetto.settings.stack import GameId
from terzetto.storage.files import write_atomically
from terzetto.storage.folders import Folders
from terzetto.storage.saves.folder import CURRENT

REPEATS = 3
GAMES = 100
GAME = GameId("a" * 32, "Game")

Step = tuple[str, Callable[[], object]]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """This suite has no options."""


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    runs = [json.loads(output_of("The dialogs", __name__)) for _ in range(REPEATS)]
    yield Table(f"Dialogs, each step for the first time; best of {REPEATS}", best_of(runs))


def _fill(folders: Folders) -> None:
    games = (f"  '{n:032x}':\n    title: Game\n    video:\n      crop_x: 8\n" for n in range(GAMES))
    write_atomically(folders.settings_file, "".join(["games:\n", *games]).encode())
    files = [SaveFile(f"Save {n}", b"") for n in range(CAPACITY // FILE_HEADER_SIZE)]
    write_atomically(folders.saves / GAME.key / CURRENT, write_volume(files))


def _steps(folders: Folders) -> Iterator[Step]:
    from PySide6.QtCore import QEventLoop

    from terzetto.session.launch import Launch
    from terzetto.ui.main_window import MainWindow

    yield f"read settings with {GAMES} games", partial(read_stack, folders.settings_file)
    change = {("video", "crop_y"): 1}
    yield (
        "write them (not on the GUI thread)",
        partial(update_settings, folders.settings_file, change),
    )
    window = MainWindow(Launch(folders))
    yield "show the window", window.start
    yield "open Settings", window.dialogs.open_settings
    dialog = window.dialogs.open_settings()
    for row, page in list(enumerate(dialog.pages))[1:]:
        yield f"show the {page} page", partial(dialog.page_list.setCurrentRow, row)
    yield "change a setting", partial(window.session.settings.change, "video", crop_x=1)
    yield "change the theme", partial(window.session.settings.change, "general", theme=Theme.DARK)

    def list_saves() -> None:
        loop = QEventLoop()
        window.dialogs.saves.model.listed.connect(loop.quit)
        window.dialogs.saves.open(GAME)
        loop.exec()

    yield "open the save manager on a memory full of empty files", list_saves
    window.quit()


def _main() -> None:
    from PySide6.QtWidgets import QApplication

    application = QApplication(["terzetto", "-platform", "offscreen"])
    times = {}
    with TemporaryDirectory() as scratch:
        folders = Folders.locate(Path(scratch))
        _fill(folders)
        for name, step in _steps(folders):
            start = time.perf_counter()
            step()
            application.processEvents()
            times[name] = 1000 * (time.perf_counter() - start)
    print(json.dumps(times))


if __name__ == "__main__":
    _main()
