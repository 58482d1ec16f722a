"""Keeps a sound device's queue short but never empty, although its clock is not ours."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import SAMPLE_RATE
from terzetto.player.resampler import Resampler

# Queue lengths in samples, as found just before a field's sound is added.
TARGET_FILL = round(0.026 * SAMPLE_RATE)
TRIMMED_FILL = round(0.034 * SAMPLE_RATE)
LARGEST_MEAN_FILL = round(0.038 * SAMPLE_RATE)
LARGEST_FILL = round(0.090 * SAMPLE_RATE)

LARGEST_STRETCH = 0.005  # 9 cents of pitch
GAIN = 3.0  # the stretch is at its largest when the fill is off by a third
SMOOTHING = 0.05  # devices drain in blocks; following each one would be heard as a wobble

Samples = NDArray[np.int16]  # samples x (left, right)


class SoundDevice(Protocol):
    """A queue of stereo samples that drains at about SAMPLE_RATE."""

    @property
    def is_lost(self) -> bool: ...

    def queued(self) -> int: ...

    def enqueue(self, samples: Samples) -> None: ...

    def close(self) -> None: ...


class RateControl:
    def __init__(self, device: SoundDevice) -> None:
        self.times_empty = self.ticks_dropped = 0
        self._device = device
        self._resampler = Resampler()
        self._mean_fill = float(TARGET_FILL)
        self._is_trimming = False

    def play(self, samples: Samples, stretch: float = 1.0) -> None:
        """Queue one tick's sound, slowed down like a tape by `stretch`. Never waits."""
        fill = self._device.queued()
        spare = fill - len(samples) * (stretch - 1)  # a slow tick needs more to tide it over
        if spare > (TRIMMED_FILL if self._is_trimming else LARGEST_FILL):
            self._is_trimming = True  # a gap is better than a lasting delay
            self.ticks_dropped += 1
            return
        if self._is_trimming:
            self._is_trimming, self._mean_fill = False, TARGET_FILL
        if fill == 0:  # stretching alone would take seconds to build the cushion
            self.times_empty += 1
            self._device.enqueue(np.zeros((TARGET_FILL, 2), np.int16))
            fill, self._is_trimming = TARGET_FILL, True  # late fields may now come in a rush
        self._mean_fill += SMOOTHING * (fill - self._mean_fill)
        self._is_trimming |= self._mean_fill > LARGEST_MEAN_FILL  # the device has lost time
        shortfall = GAIN * (1 - self._mean_fill / TARGET_FILL)
        ratio = 1 + LARGEST_STRETCH * max(-1.0, min(1.0, shortfall))
        self._device.enqueue(self._resampler.stretch(samples, ratio * stretch))


def splice(first: Samples, last: Samples) -> Samples:
    """One field's length that starts as `first` does and ends as `last` does.

    Fast-forward leaves out the sound between them. The pitch stays, and no join clicks.
    """
    length = min(len(first), len(last))
    fade = np.linspace(0, 1, length, dtype=np.float32)[:, None]
    mixed = first[:length] * (1 - fade) + last[len(last) - length :] * fade
    return mixed.round().astype(np.int16)
