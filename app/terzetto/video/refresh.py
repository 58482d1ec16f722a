"""Finding the moment of a display's refresh while no present has to wait for one."""

import time
from collections.abc import Callable

SECONDS_BETWEEN_LOOKS = 0.1  # the pacer trusts a moment for 0.25 s
SLICE_SECONDS = 0.001  # the longest that a new field is kept waiting
LONGEST_LOOK_SECONDS = 0.05  # a covered window may never show its frame
MOST_FRAMES_QUEUED = 4


class RefreshWatch:
    """Spends some of the render thread's idle time on seeing a present reach the screen.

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
        """The moment of a refresh, if a look is due and sees one before there is other work."""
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
