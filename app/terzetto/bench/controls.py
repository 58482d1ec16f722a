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
from terzetto.controls.router import InputRouter
from terzetto.errors import TerzettoError
from terzetto.kiosk.text import render_text
from terzetto.osd.menu_painter import paint_menu
from terzetto.osd.pages import Item, Page, View
from terzetto.sdl import sdl2
from terzetto.session.quick_menu import SLOT_COLUMNS
from terzetto.video.geometry import Size

PAD_COUNTS = (0, 2, 8)
READS, PAINTS = 2000, 5
SCREENS = (Size(960, 720), Size(1920, 1080), Size(3840, 2160))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """This suite has no options."""


def run(arguments: argparse.Namespace) -> Iterator[Table]:
    yield Table("CPU time to read the controllers before a field", list(_reading()))
    yield Table("CPU time to paint the quick menu, on its own thread", list(_painting()))


def _mean_ms(job: Callable[[], object], times: int) -> float:
    job()
    return fmean(milliseconds(job, times, time.thread_time))


def _reading() -> Iterator[Row]:
    router, stop = InputRouter(lambda: None), threading.Event()
    idle = router.before_read
    pads = Gamepads(router, lambda *_: None, lambda _: None)
    thread = threading.Thread(target=pads.run, args=[Path(os.devnull), stop])
    thread.start()

    def wait_until(condition: Callable[[], bool]) -> None:
        while not condition():
            if not thread.is_alive():
                raise TerzettoError("SDL's pads could not be started.")
            time.sleep(POLL_SECONDS)

    try:
        wait_until(lambda: router.before_read is not idle)
        for count in PAD_COUNTS:
            for _ in range(count - len(router.pad_names)):
                kind = sdl2.SDL_JOYSTICK_TYPE_GAMECONTROLLER
                sdl2.SDL_JoystickAttachVirtual(kind, len(PAD_AXES), len(PAD_BUTTONS), 0)
            wait_until(partial(lambda wanted: len(router.pad_names) >= wanted, count))
            yield {"pads": len(router.pad_names), "ms": _mean_ms(router.read, READS)}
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
            times[name] = _mean_ms(partial(paint_menu, view, screen, render_text), PAINTS)
        yield {"screen": f"{screen.width}x{screen.height}", **times}
