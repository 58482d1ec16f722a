"""Which fields a capture keeps, and which frame each becomes.

The sound is the clock: a field's place is the number of samples before it, so the two cannot drift.
"""

import math
from fractions import Fraction

from terzetto.core.field import SAMPLE_RATE

SLACK_FRAMES = 0.6  # over half, so that a few samples more or less never repeat or skip a frame
LONGEST_LEAD_SECONDS = 0.1  # more than the player catches up after a stall
SPEED_ALLOWED = 1.01  # a game in step with the display runs a little fast


class Gate:
    def __init__(self, rate: Fraction) -> None:
        self._frames_a_sample = float(rate / SAMPLE_RATE)
        self._samples = 0
        self._next_frame = 0
        self._played_by = -math.inf  # when what has been kept would end, at true speed

    def keeps(self, samples: int, now: float) -> bool:
        """In fast-forward, only as many fields as real time has room for."""
        if self._played_by - now > LONGEST_LEAD_SECONDS:
            return False
        self._played_by = max(self._played_by, now) + samples / SAMPLE_RATE / SPEED_ALLOWED
        return True

    def frame_for(self, samples: int) -> int | None:
        """The number of a kept field's frame; None if it falls between two."""
        place = self._samples * self._frames_a_sample
        self._samples += samples
        if place < self._next_frame - SLACK_FRAMES:
            return None
        number = round(place) if place > self._next_frame + SLACK_FRAMES else self._next_frame
        self._next_frame = number + 1
        return number
