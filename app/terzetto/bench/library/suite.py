"""Time the library with many games. The window is drawn off screen, so no display is needed."""

import argparse
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from terzetto.assets import demo_disc
from terzetto.bench.measure import best_of, milliseconds, output_of
from terzetto.bench.options import add_count
from terzetto.bench.report import Row, Table
from terzetto.storage.folders import Folders
from terzetto.storage.library.scanner import Scanner
from terzetto.storage.library.store import Store

GAMES_A_FOLDER = 250
REPEATS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_count(parser, "--games", 5000, "games in the library")


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    with TemporaryDirectory() as scratch:
        store = Store(Folders.locate(Path(scratch)).library_file, print)
        store.add_folder(make_games(Path(scratch, "games"), arguments.games))
        rows = [
            _fastest("first scan", 1, lambda: list(Scanner(store.path).reports())),
            _fastest("rescan", REPEATS, lambda: list(Scanner(store.path).reports())),
        ]
        yield Table("Scans, process start included", rows, {"games": len(store.catalogue().games)})
        steps = [_drive_window(scratch) for _ in range(REPEATS)]
    yield Table(f"The library's window, best of {REPEATS}", best_of(steps))


def make_games(root: Path, games: int) -> Path:
    """Make a folder of games, as links to one copy of the demo. Each is still scanned in full."""
    for number in range(games):
        folder = root / str(number // GAMES_A_FOLDER)
        path = folder / f"Game {number} (USA).iso"
        if number % GAMES_A_FOLDER == 0:
            folder.mkdir(parents=True)
            original = path
            path.write_bytes(demo_disc().read_bytes())
        else:
            path.hardlink_to(original)
    return root


def _fastest(name: str, repeats: int, action: Callable[[], object]) -> Row:
    return {"scan": name, "seconds": min(milliseconds(action, repeats)) / 1000}


def _drive_window(data: str) -> dict[str, float]:
    module = "terzetto.bench.library.window"
    output = output_of("The library's window", module, data, str(time.time()))
    lines = (line.rpartition(" ") for line in output.splitlines())
    return {step: float(figure) for step, _, figure in lines}
