"""Messages and statistics over the video."""

import time
from collections import deque
from itertools import pairwise

from terzetto.hud.host import Layer, Lettering, Screen
from terzetto.video.overlay import Panel

MESSAGE_SECONDS = 3.0
FRAME_RATE_SECONDS, GRAPH_SECONDS = 0.5, 0.1  # between repaints


class Status:
    """Its window calls `tick` at least as often as GRAPH_SECONDS."""

    def __init__(self, screen: Screen, frame_times: deque[float], lettering: Lettering) -> None:
        self._screen, self._frame_times, self._lettering = screen, frame_times, lettering
        self._message, self._message_ends = "", 0.0
        self._wants_frame_rate = self._wants_graph = False
        self._statistics: tuple[str, tuple[float, ...] | None] = ("", None)
        self._statistics_due = 0.0
        self._shown: dict[bool, tuple[object, Panel]] = {}  # what each corner says, and its panel
        self._room: tuple[float, float] = (1.0, 1.0)

    def show_message(self, text: str, seconds: float = MESSAGE_SECONDS) -> None:
        self._message, self._message_ends = text, time.monotonic() + seconds
        self._publish()

    def show_statistics(self, frame_rate: bool, graph: bool) -> None:
        self._wants_frame_rate, self._wants_graph, self._statistics_due = frame_rate, graph, 0.0

    def tick(self, width: float, scale: float) -> None:
        """For a window this many real pixels wide, with this many to each unit of length."""
        now, self._room = time.monotonic(), (width, scale)
        if now > self._message_ends:
            self._message = ""
        if now >= self._statistics_due:
            times = list(self._frame_times)
            rate = f"{frame_rate(times, time.perf_counter()):.1f} fps"
            intervals = tuple(later - earlier for earlier, later in pairwise(times))
            self._statistics = (
                rate * self._wants_frame_rate,
                intervals if self._wants_graph else None,
            )
            self._statistics_due = now + (
                GRAPH_SECONDS if self._wants_graph else FRAME_RATE_SECONDS
            )
        self._publish()

    def _publish(self) -> None:
        shown = {}
        for at_bottom, (text, intervals) in enumerate([self._statistics, (self._message, None)]):
            if text or intervals is not None:
                shown[bool(at_bottom)] = self._corner(bool(at_bottom), text, intervals)
        if shown != self._shown:
            self._shown = shown
            self._screen.set_overlay(tuple(panel for _, panel in shown.values()), Layer.STATUS)

    def _corner(
        self, at_bottom: bool, text: str, intervals: tuple[float, ...] | None
    ) -> tuple[object, Panel]:
        from terzetto.hud.status_painter import paint_message, paint_statistics  # loads Pillow

        contents, (width, scale) = (text, intervals, self._room), self._room
        if at_bottom in self._shown and self._shown[at_bottom][0] == contents:
            return self._shown[at_bottom]
        if at_bottom:
            return contents, paint_message(text, width, scale, self._lettering)
        return contents, paint_statistics(text, intervals, scale, self._lettering)


def frame_rate(times: list[float], now: float) -> float:
    """Frames a second, over the last second.

    >>> frame_rate([1.0, 9.5, 9.75, 10.0], now=10.1)
    4.0
    """
    recent = [moment for moment in times if moment > now - 1]
    return (len(recent) - 1) / (recent[-1] - recent[0]) if len(recent) > 1 else 0.0
