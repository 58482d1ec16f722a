"""Time the library with many games. The window is drawn off screen, so no display is needed."""

import argparse
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from terzetto.bench.report import Row, Table
from terzetto.children import child_command
from terzetto.errors import TerzettoError
from terzetto.resources import demo_disc
from terzetto.storage.folders import Folders
from terzetto.storage.library.scanner import Scanner
from terzetto.storage.library.store import Store

GAMES_A_FOLDER = 250
REPEATS = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--games", type=int, default=5000, metavar="N", help="how many (5000)")


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    if arguments.games < 1:
        raise TerzettoError("--games needs a number from 1 up.")
    with TemporaryDirectory() as scratch:
        store = Store(Folders.locate(Path(scratch)).library_file, print)
        store.add_folder(make_games(Path(scratch, "games"), arguments.games))
        rows = [
            _fastest("first scan", 1, lambda: list(Scanner(store.path).reports())),
            _fastest("rescan", REPEATS, lambda: list(Scanner(store.path).reports())),
        ]
        yield Table("Scans, process start included", rows, {"games": len(store.catalogue().games)})
        steps = [_drive_window(scratch) for _ in range(REPEATS)]
    rows = [{"step": name, "ms": min(each[name] for each in steps)} for name in steps[0]]
    yield Table(f"The library's window, best of {REPEATS}", rows)


def make_games(root: Path, count: int) -> Path:
    """Links to one copy of the demo, to spare the disk. Each is opened and hashed all the same."""
    for number in range(count):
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
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return {"scan": name, "seconds": min(times)}


def _drive_window(data: str) -> dict[str, float]:
    command = child_command("terzetto.bench.library.window", data, str(time.time()))
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise TerzettoError(f"The library's window failed: {result.stderr.strip()[-200:]}")
    lines = (line.rpartition(" ") for line in result.stdout.splitlines())
    return {step: float(milliseconds) for step, _, milliseconds in lines}
