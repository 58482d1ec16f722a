"""Goes through the flows once, in a process of its own, and prints their times as JSON.

python -m terzetto.bench.flows.window DISC LAUNCH_TIME
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import QEventLoop, Qt, QTimer, SignalInstance
from PySide6.QtWidgets import QApplication

from terzetto.core import Field
from terzetto.session.launch import Launch, prepare_for_real_time
from terzetto.storage.folders import Folders
from terzetto.ui.main_window import MainWindow

HEARTBEAT_MS = 1
SETTLING_SECONDS = 0.5
TIMEOUT_SECONDS = 60

Condition = Callable[[], bool]
Flow = tuple[str, Callable[[], object], Condition]  # its name, what starts it, and what ends it


def _wait(is_done: Condition) -> float:
    """Run the event loop until `is_done`, and return the longest time that it was blocked."""
    loop, heartbeat = QEventLoop(), QTimer(timerType=Qt.TimerType.PreciseTimer)
    start = last = time.perf_counter()
    longest = 0.0

    def beat() -> None:
        nonlocal last, longest
        now = time.perf_counter()
        last, longest = now, max(longest, now - last)
        if is_done() or now - start > TIMEOUT_SECONDS:
            loop.quit()

    heartbeat.timeout.connect(beat)
    heartbeat.start(HEARTBEAT_MS)
    loop.exec()
    if not is_done():
        sys.exit("a flow did not finish")
    return longest


def _after(seconds: float) -> Condition:
    moment = time.perf_counter() + seconds
    return lambda: time.perf_counter() >= moment


def _once(signal: SignalInstance) -> Condition:
    emitted: list[object] = []
    signal.connect(lambda *_: emitted.append(True))
    return lambda: bool(emitted)


def _picture_after(window: MainWindow, has_happened: Condition) -> Condition:
    """True once a field that is not blank, made after the event, has been drawn."""
    handed_over: list[float] = []

    def look(field: Field) -> None:
        if not handed_over and has_happened() and not field.is_blank:
            handed_over.append(time.perf_counter())

    window.session.playback.field_listeners.append(look)
    frame_times = window.session.video.thread.frame_times
    return lambda: bool(handed_over) and max(frame_times, default=0) > handed_over[0]


def _flows(window: MainWindow, disc: Path) -> Iterator[Flow]:
    session, playback, finished = (
        window.session,
        window.session.playback,
        window.signals.state_changed,
    )
    yield "start, to the first picture", window.start, _picture_after(window, lambda: True)
    first = playback.game
    opened = _picture_after(window, lambda: playback.emulator.game not in (first, None))
    yield "open a disc, to its first picture", partial(playback.open, disc), opened
    yield "save a state", partial(session.slots.save, 1), _once(finished)
    yield "load a state", partial(session.slots.load, 1), _once(finished)
    rewinding = _picture_after(window, lambda: playback.run_state.rewinding)
    yield "rewind, to its first picture", partial(playback.set_rewinding, True), rewinding
    playback.set_rewinding(False)
    switch = partial(session.settings.change, "video", filter="nearest")
    yield "switch filter, to the next picture", switch, _picture_after(window, lambda: True)
    yield "close the disc", playback.eject, lambda: playback.game is None


def main(disc: str, launch_time: str) -> None:
    os.environ["SDL_AUDIODRIVER"] = "dummy"
    prepare_for_real_time()
    _application = QApplication(["terzetto"])
    times: dict[str, tuple[float, float]] = {}
    with TemporaryDirectory() as scratch:
        window = MainWindow(Launch(Folders.locate(Path(scratch)), Path(disc)))
        for name, begin, is_done in _flows(window, Path(disc)):
            began = time.time()
            begin()
            stall = max(time.time() - began, _wait(is_done))
            took = time.time() - (began if times else float(launch_time))
            times[name] = 1000 * took, 1000 * max(stall, _wait(_after(SETTLING_SECONDS)))
        window.quit()
    print(json.dumps(times))


if __name__ == "__main__":
    main(*sys.argv[1:])
