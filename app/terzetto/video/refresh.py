"""Finds when the display refreshes, for pacing, when presents do not block on vsync."""

import time
from collections.abc import Callable

SECONDS_BETWEEN_LOOKS = 0.1  # the pacer trusts a moment for 0.25 s
SLICE_SECONDS = 0.001  # the longest that a new field is kept waiting
LONGEST_LOOK_SECONDS = 0.05  # a covered window may never show its frame
MOST_FRAMES_QUEUED = 4


class RefreshWatch:
    """Uses the render thread's idle time to wait for a present to reach the screen.

    Presents are numbered from 1. `is_shown(number, seconds)` waits that long at most for one.
    """

    def __init__(
        self,
        is_shown: Callable[[int, float], bool],
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self._is_shown, self._clock = is_shown, clock
        self._next_look = 0.0

    def look(self, latest: int, is_idle: Callable[[], bool]) -> float | None:
        """The time of a refresh; None if no check is due, or other work arrives first."""
        started = self._clock()
        if started < self._next_look:
            return None
        # A frame that is on the screen already does not say since when.
        recent = range(max(1, latest - MOST_FRAMES_QUEUED + 1), latest + 1)
        awaited = next((number for number in recent if not self._is_shown(number, 0)), None)
        while awaited and is_idle() and self._clock() - started < LONGEST_LOOK_SECONDS:
            if self._is_shown(awaited, SLICE_SECONDS):
                moment = self._clock()
                self._next_look = moment + SECONDS_BETWEEN_LOOKS
                return moment
        return None
