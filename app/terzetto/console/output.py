"""Copies a finished field out of the machine."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from terzetto.console.compiler.layout import raw_bytes
from terzetto.console.machine import Machine
from terzetto.core.draw_log import DrawLog
from terzetto.core.field import LINE_FLAGS, LINE_WORDS, Field, Picture


class Output:
    def __init__(self, machine: Machine) -> None:
        self._clio = machine.clio
        self._scanout, self._host_output = machine.scanout, machine.output
        self._pixels = raw_bytes(machine.scanout.pixels)
        self._lines = raw_bytes(machine.scanout.lines)
        self._has_second_row = raw_bytes(machine.scanout.has_second_row)
        self._samples = raw_bytes(machine.output.samples)
        self._earlier = [(0, b"")] * 2  # the last even and odd fields' buffer addresses and pixels
        self._latest: tuple[bytes, Picture] | None = None  # with the bytes of its pixels

    def take_field(self, log: DrawLog | None = None) -> Field:
        """The finished field. An unchanged picture is the same object, unless it has a log."""
        out = self._scanout
        if out.has_changed or self._latest is None:
            pixels = bytes(self._pixels[: 2 * out.width * out.height])
            self._latest, out.has_changed = (pixels, self._picture(pixels)), False
        pixels, picture = self._latest
        samples = bytes(self._samples[: 4 * self._host_output.sample_count])
        self._host_output.sample_count = 0
        return Field(
            picture if log is None else replace(picture, draw_log=log),
            np.ndarray((len(samples) // 4, 2), np.int16, samples),
            self._clio.odd_field,
            self._is_interlaced(out.buffer, pixels),
        )

    def _is_interlaced(self, buffer: int, pixels: bytes) -> bool:
        """Whether two unchanging pictures alternate. In double buffering they would change."""
        odd = self._clio.odd_field
        before_last, last = self._earlier[odd], self._earlier[not odd]
        self._earlier[odd] = buffer, pixels
        return buffer != last[0] and (buffer, pixels) == before_last and pixels != last[1]

    def _picture(self, pixel_bytes: bytes) -> Picture:
        out = self._scanout
        height = out.height
        pixels: NDArray[np.uint16] = np.ndarray((height, out.width), np.uint16, pixel_bytes)
        line_bytes = bytes(self._lines[: 4 * LINE_WORDS * height])
        lines: NDArray[np.uint32] = np.ndarray((height, LINE_WORDS), np.uint32, line_bytes)
        has_second_bytes = bytes(self._has_second_row[:height])
        if True not in has_second_bytes:
            return Picture(pixels, lines)
        second = np.frombuffer(raw_bytes(out.second_rows), np.uint16, pixels.size)
        has_second = np.frombuffer(has_second_bytes, np.bool_)
        second = np.where(has_second[:, None], second.reshape(pixels.shape), pixels)
        has_own_previous = lines[:, LINE_FLAGS] != 0
        doubled = has_second & ~has_own_previous
        if not doubled.any():
            return Picture(pixels, lines, second)
        tall = pixels.repeat(2, axis=0)
        tall[1::2][doubled] = second[doubled]
        previous = second.repeat(2, axis=0) if has_own_previous.any() else None
        return Picture(tall, lines.repeat(2, axis=0), previous)
