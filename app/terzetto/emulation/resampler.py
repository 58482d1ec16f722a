"""Making sound longer or shorter."""

import math

import numpy as np
from numpy.typing import NDArray

TAPS = 16
PHASES = 1024
KAISER_BETA = 7.0
LOWEST, HIGHEST = np.float32(-32768), np.float32(32767)


def _windowed_sinc_kernels() -> NDArray[np.float32]:
    """One row of weights for each position between a window's two middle samples."""
    distance = np.arange(TAPS) - (TAPS // 2 - 1) - np.arange(PHASES)[:, None] / PHASES
    weights = np.sinc(distance) * np.i0(KAISER_BETA * np.sqrt(1 - (2 * distance / TAPS) ** 2))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)


Samples = NDArray[np.int16]  # samples x (left, right)
CHANNELS, BYTES_PER_SAMPLE = 2, 4


class Resampler:
    """A windowed-sinc resampler. It keeps state between blocks, so that their joins are silent."""

    def __init__(self) -> None:
        self._kernels = _windowed_sinc_kernels()
        self._tail = np.zeros((2, TAPS), np.float32)  # a row for each channel
        self._position = 0.0  # of the next output, in samples from the start of the tail

    def stretch(self, samples: Samples, ratio: float) -> Samples:
        """Give about `ratio` times as many stereo samples."""
        stream = np.empty((2, TAPS + len(samples)), np.float32)
        stream[:, :TAPS], stream[:, TAPS:] = self._tail, samples.T
        count = max(0, math.ceil((len(samples) - self._position) * ratio))
        places = (np.arange(count) * (PHASES / ratio) + self._position * PHASES).astype(np.intp)
        # This is sliding_window_view, whose checks would take longer than the filter.
        shape, strides = (2, len(samples) + 1, TAPS), (*stream.strides, stream.itemsize)
        windows = np.ndarray(shape, np.float32, stream, 0, strides).take(places // PHASES, axis=1)
        mixed = np.einsum("cst,st->sc", windows, self._kernels.take(places % PHASES, axis=0))
        self._position += count / ratio - len(samples)
        self._tail = stream[:, -TAPS:]
        return np.ascontiguousarray(np.rint(mixed).clip(LOWEST, HIGHEST), np.int16)


def splice(first: Samples, last: Samples) -> Samples:
    """Crossfade from `first` to `last`, over the length of one field.

    Fast-forward leaves out the sound between them. The pitch stays, and no join clicks.
    """
    length = min(len(first), len(last))
    fade = np.linspace(0, 1, length, dtype=np.float32)[:, None]
    mixed = first[:length] * (1 - fade) + last[len(last) - length :] * fade
    return mixed.round().astype(np.int16)
