"""Keeping just enough sound queued, although the device and the game have different clocks."""

import time
from collections.abc import Callable
from typing import Protocol

import numpy as np

from terzetto.core.field import SAMPLE_RATE
from terzetto.emulation.resampler import Resampler, Samples

# The fill is the queue's length in seconds, as found just before a field's sound is added.
LARGEST_TARGET = 0.120
STARTING_MARGIN = 0.030  # the app is at its busiest as a game starts
STARTING_DECAY = 0.003  # a second
# How far the fill may exceed its target:
EXCESS_AFTER_TRIMMING = 0.008
LARGEST_MEAN_EXCESS = 0.45  # as a share of the target
LARGEST_EXCESS = 0.064

USUAL_DIP = 0.012  # below the mean fill; the device drains in blocks
MARGIN = 3.0  # the next dip beyond the usual may be this many times the deepest so far
DIP_HALF_LIFE_SECONDS = 90.0
LONGEST_STALL_SECONDS = 0.2  # a longer gap is a pause, which says nothing about the computer

LARGEST_STRETCH = 0.005  # 9 cents of pitch
ERROR_FOR_LARGEST_STRETCH = 0.009
SMOOTHING = 0.05  # following each of the device's blocks would be heard as a wobble


class SoundDevice(Protocol):
    """A queue of stereo samples that drains at about SAMPLE_RATE."""

    least_fill: float  # what it needs queued on an idle computer, in seconds

    @property
    def is_lost(self) -> bool: ...

    def queued(self) -> int: ...

    def enqueue(self, samples: Samples) -> None: ...

    def close(self) -> None: ...


class TargetFill:
    """How much sound to keep queued: more soon after the queue has run low, and later less."""

    def __init__(self, least: float) -> None:
        self._least = least
        self.seconds = self._starting = least + STARTING_MARGIN
        self._deepest_dip = 0.0  # beyond the usual

    def note(self, dip: float, elapsed: float) -> None:
        """Update the target after `elapsed` seconds. `dip` is the mean fill minus the fill."""
        faded = self._deepest_dip * 0.5 ** (elapsed / DIP_HALF_LIFE_SECONDS)
        self._deepest_dip = min(max(faded, dip - USUAL_DIP), LARGEST_TARGET / MARGIN)
        self._starting -= STARTING_DECAY * elapsed
        needed = self._least + MARGIN * self._deepest_dip
        self.seconds = min(max(needed, self._starting), LARGEST_TARGET)


class RateControl:
    def __init__(self, device: SoundDevice, now: Callable[[], float] = time.perf_counter) -> None:
        self.times_empty = self.ticks_dropped = 0
        self.target = TargetFill(device.least_fill)
        self._device, self._now = device, now
        self._resampler = Resampler()
        self._mean_fill = self.target.seconds
        self._next_due = -np.inf
        self._is_trimming = False

    def play(self, samples: Samples, stretch: float = 1.0) -> None:
        """Queue one tick's sound, slowed down like a tape by `stretch`. Never waits."""
        fill, length = self._device.queued() / SAMPLE_RATE, len(samples) / SAMPLE_RATE
        target = self._follow_dips(fill, length * stretch)
        excess = fill - target - length * (stretch - 1)  # a slow tick needs more sound queued
        if excess > (EXCESS_AFTER_TRIMMING if self._is_trimming else LARGEST_EXCESS):
            self._is_trimming = True  # a gap is better than a lasting delay
            self.ticks_dropped += 1
            return
        if self._is_trimming:
            self._is_trimming, self._mean_fill = False, min(fill, target)
        if fill == 0:  # stretching alone would take seconds to refill the queue
            self.times_empty += 1
            self._device.enqueue(np.zeros((round(target * SAMPLE_RATE), 2), np.int16))
            self._mean_fill = fill = target
            self._is_trimming = True  # late fields may now come in a rush
        self._mean_fill += SMOOTHING * (fill - self._mean_fill)
        # The device has lost time. A larger target is there for a busy computer, so allows more.
        self._is_trimming |= self._mean_fill - target > LARGEST_MEAN_EXCESS * target
        shortfall = (target - self._mean_fill) / ERROR_FOR_LARGEST_STRETCH
        ratio = 1 + LARGEST_STRETCH * max(-1.0, min(1.0, shortfall))
        self._device.enqueue(self._resampler.stretch(samples, ratio * stretch))

    def _follow_dips(self, fill: float, tick_seconds: float) -> float:
        now = self._now()
        lateness, self._next_due = now - self._next_due, now + tick_seconds
        if lateness < LONGEST_STALL_SECONDS:
            # The fill understates a stall if it reached 0, or if the device was stalled too.
            self.target.note(max(self._mean_fill - fill, lateness), tick_seconds)
        return self.target.seconds
