"""Watching a program's window on the X display from outside, and pressing its keys."""

import re
import shutil
import subprocess
import time
from collections.abc import Iterable, Sequence
from threading import Event
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageGrab

from terzetto.bench.scenes import Scene
from terzetto.errors import TerzettoError
from terzetto.video.geometry import Size
from terzetto.video.reference import palette_pass

SHOT_SECONDS = 0.03  # between two screenshots
SHRINK = 4  # screenshots are kept this many times smaller
THUMBNAIL = 40, 30
LEAST_CORRELATION = 0.9  # of two thumbnails of one picture
KEY_SECONDS = "0.1"  # RetroArch sees a key only if it is down when a frame starts
PLACE_AND_SIZE = re.compile(r"(?:Absolute upper-left [XY]|Width|Height): +(-?\d+)")

Thumbnail = NDArray[np.float32]


class Shot(NamedTuple):
    seconds: float  # since the watch began
    screen: Image.Image


class Window(NamedTuple):
    id: str
    left: int
    top: int
    size: Size


def check_tools() -> None:
    if not (shutil.which("xdotool") and shutil.which("xwininfo")):
        raise TerzettoError("This needs the programs xdotool and xwininfo.")


def find_window(pids: Iterable[int]) -> Window | None:
    """The tallest window that these processes show."""
    search = "xdotool", "search", "--onlyvisible", "--pid"
    windows = [_window(each) for pid in pids for each in _output(*search, str(pid)).split()]
    return max(windows, key=lambda window: window.size.height, default=None)


def press(window: Window, key: str) -> None:
    _output("xdotool", "windowfocus", "--sync", window.id)
    _output("xdotool", "keydown", key, "sleep", KEY_SECONDS, "keyup", key)


def watch(stop: Event) -> list[Shot]:
    """A screenshot of each change to the screen from now until `stop` is set."""
    shots: list[Shot] = []
    started = time.monotonic()
    while not stop.wait(SHOT_SECONDS):
        seconds = time.monotonic() - started
        screen = ImageGrab.grab(xdisplay="").reduce(SHRINK).convert("L")
        if not shots or screen != shots[-1].screen:
            shots.append(Shot(seconds, screen))
    return shots


def game_pictures(scene: Scene, seconds: float) -> list[Thumbnail]:
    """What the disc shows in its first seconds, leaving out pictures of one flat colour."""
    with scene.on_console() as console:
        fields = (console.run_field() for _ in range(round(seconds * console.field_rate)))
        images = (Image.fromarray(palette_pass(field.picture)).convert("L") for field in fields)
        return [each for each in map(_thumbnail, images) if each.any()]


def first_showing(
    pictures: Sequence[Thumbnail], shots: Iterable[Shot], window: Window, size: Size
) -> float | None:
    """When one of the pictures first filled an area of this size at the bottom of the window."""
    bottom = window.top + window.size.height
    sides = window.left, bottom - size.height, window.left + size.width, bottom
    left, top, right, bottom = (side // SHRINK for side in sides)
    for shot in shots:
        shown = _thumbnail(shot.screen.crop((left, top, right, bottom)))
        if any(shown @ picture > LEAST_CORRELATION for picture in pictures):
            return shot.seconds
    return None


def _thumbnail(image: Image.Image) -> Thumbnail:
    """A grey image, shrunk and scaled so that the dot product of two is their correlation."""
    levels = np.array(image.resize(THUMBNAIL, Image.Resampling.BOX), np.float32).ravel()
    levels -= levels.mean()
    levels /= np.linalg.norm(levels) or 1
    return levels


def _window(number: str) -> Window:
    facts = _output("xwininfo", "-id", number)
    left, top, width, height = map(int, PLACE_AND_SIZE.findall(facts))
    return Window(number, left, top, Size(width, height))


def _output(*command: str) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout
