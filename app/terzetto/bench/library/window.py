"""The library suite's process: starts the window, uses it, and prints how long each step took."""

import sys
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from terzetto.session.launch import Launch, prepare_for_real_time
from terzetto.storage.folders import Folders
from terzetto.ui.main_window import MainWindow


def main(data: str, launched: str) -> None:
    prepare_for_real_time()
    application = QApplication(["terzetto", "-platform", "offscreen"])
    window = MainWindow(Launch(Folders.locate(Path(data))))
    window.start()
    longest = 0.0
    while not (page := window.home.page):
        start = time.thread_time()
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        longest = time.thread_time() - start
    page.repaint()
    print("from launch until games show", (time.time() - float(launched)) * 1e3)
    print("GUI thread: make the page", longest * 1e3)
    catalogue, (grid, rows) = page.model.catalogue, page.bar.view_modes.buttons.values()
    steps: dict[str, Callable[[], object]] = {
        "search": lambda: page.bar.search.setText("game 7"),
        "clear the search": page.bar.search.clear,
        "sort": lambda: page.bar.sort_by(max(page.model.headings)),
        "scroll to the end": page.view.scrollToBottom,
        "mark a favourite": page.commands.favourite.trigger,
        "take in a scan": lambda: page.show_catalogue(catalogue),
        "show the list": rows.click,
        "show the grid": grid.click,
    }
    for name, step in steps.items():
        application.processEvents()
        start = time.thread_time()
        step()
        application.processEvents()
        print(f"GUI thread: {name}", (time.thread_time() - start) * 1e3)
    window.quit()


if __name__ == "__main__":
    main(*sys.argv[1:])
