"""The Replayer class: the Python interface to the CPU replayer."""

import numpy as np
from numpy.typing import NDArray

from terzetto.console.compiler import prepare
from terzetto.console.compiler.layout import allocate, clear, raw_bytes
from terzetto.console.replay.records import replay_log
from terzetto.console.replay.state import Replay
from terzetto.console.video.state import PAL_HEIGHT
from terzetto.core.console_settings import LARGEST_SCALE
from terzetto.core.field import Field, Picture
from terzetto.errors import TerzettoError


class Replayer:
    """Draws a console's fields at `scale` times their width and height.

    It must be given every field since `Console.keep_draw_log`, in order. It releases the GIL.

    >>> from terzetto.assets import demo_disc
    >>> from terzetto.console import Console
    >>> console, replayer = Console(demo_disc()), Replayer(3)
    >>> console.keep_draw_log()
    >>> replayer.draw(console.run_field()).pixels.shape
    (720, 960)
    """

    def __init__(self, scale: int) -> None:
        if not 1 <= scale <= LARGEST_SCALE:
            raise TerzettoError(f"The internal scale is from 1 to {LARGEST_SCALE}, not {scale}.")
        prepare()
        self._replay = replay = allocate(Replay)
        replay.scale, replay.machine.options.fast_paths = scale, True
        self._words = np.frombuffer(raw_bytes(replay.machine.draw_log.words), np.uint32)
        self._picture = np.frombuffer(raw_bytes(replay.picture), np.uint16)
        self._is_scanned = np.frombuffer(raw_bytes(replay.is_scanned), np.bool_)

    def skip(self, field: Field) -> None:
        """Follow a field whose picture is not wanted."""
        self._follow(field, 0)

    def draw(self, field: Field) -> Picture:
        """The field's picture. Lines that the log lacks are the console's own, enlarged."""
        native, scale = field.picture, self._replay.scale
        assert isinstance(native, Picture)
        is_480_line = native.height > PAL_HEIGHT
        self._follow(field, 0 if is_480_line else native.width * scale)
        if is_480_line:
            pixels = _enlarged(native.pixels, scale)
        else:
            pixels = self._picture[: native.pixels.size * scale**2].copy()
            missing = ~self._is_scanned[: native.height]
            lines = pixels.reshape(native.height, scale, -1)
            lines[missing] = native.pixels[missing].repeat(scale, axis=1)[:, np.newaxis]
        previous = None if native.previous is None else _enlarged(native.previous, scale)
        pixels = pixels.reshape(-1, native.width * scale)
        return Picture(pixels, native.lines.repeat(scale, axis=0), previous)

    def _follow(self, field: Field, width: int) -> None:
        clear(self._replay.is_scanned)
        if (log := field.draw_log) is not None:
            self._words[: len(log)], self._replay.width = log, width
            replay_log(self._replay, len(log))


def _enlarged(pixels: NDArray[np.uint16], scale: int) -> NDArray[np.uint16]:
    return pixels.repeat(scale, axis=1).repeat(scale, axis=0)
