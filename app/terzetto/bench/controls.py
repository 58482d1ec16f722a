"""Time what input adds to a field, with SDL's virtual pads, and the painting of the quick menu."""

import argparse
import os
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np

from terzetto.bench.measure import milliseconds
from terzetto.bench.report import Row, Table
from terzetto.controls.gamepads import POLL_SECONDS, Gamepads
from terzetto.controls.inputs import PAD_AXES, PAD_BUTTONS
from terzetto.controls.switchboard import Switchboard
from terzetto.errors import TerzettoError
from terzetto.hud.menu_painter import paint_menu
from terzetto.hud.pages import Item, Page, View
from terzetto.hud.quick_menu import SLOT_COLUMNS
from terzetto.kiosk.lettering import lettering
from terzetto.player.sdl import sdl2
from terzetto.video.geometry import Size

PAD_COUNTS = (0, 2, 8)
READS, PAINTS = 2000, 5
SCREENS = (Size(960, 720), Size(1920, 1080), Size(3840, 2160))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has no options."""


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    yield Table("CPU time to read the controllers before a field", list(_reading()))
    yield Table("CPU time to paint the quick menu, on its own thread", list(_painting()))


def _mean_ms(job: Callable[[], object], times: int) -> float:
    job()
    return fmean(milliseconds(job, times, time.thread_time))


def _reading() -> Iterator[Row]:
    switchboard, stop = Switchboard(lambda: None), threading.Event()
    idle = switchboard.before_read
    pads = Gamepads(switchboard, lambda *_: None, lambda _: None)
    thread = threading.Thread(target=pads.run, args=[Path(os.devnull), stop])
    thread.start()

    def wait_until(condition: Callable[[], bool]) -> None:
        while not condition():
            if not thread.is_alive():
                raise TerzettoError("SDL's pads could not be started.")
            time.sleep(POLL_SECONDS)

    try:
        wait_until(lambda: switchboard.before_read is not idle)
        for count in PAD_COUNTS:
            for _ in range(count - len(switchboard.pad_names)):
                kind = sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER
                sdl2.SDL_JoystickAttachVirtual(kind, len(PAD_AXES), len(PAD_BUTTONS), 0)
            wait_until(partial(lambda wanted: len(switchboard.pad_names) >= wanted, count))
            yield {"pads": len(switchboard.pad_names), "ms": _mean_ms(switchboard.read, READS)}
    finally:
        stop.set()
        thread.join()


def _painting() -> Iterator[Row]:
    thumbnail = np.zeros((120, 160, 3), np.uint8)
    items = tuple(Item(f"Slot {number}", detail="empty", picture=thumbnail) for number in range(11))
    for screen in SCREENS:
        times = {}
        for name, columns in (("list_ms", 1), ("states_ms", SLOT_COLUMNS)):
            view = View(Page("Game", items, columns), 0, "")
            times[name] = _mean_ms(partial(paint_menu, view, screen, lettering), PAINTS)
        yield {"screen": f"{screen.width}x{screen.height}", **times}
