"""Stretches sound by a fraction of a percent, without dulling it."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

TAPS = 16
PHASES = 1024
KAISER_BETA = 7.0
INT16 = np.iinfo(np.int16)


def _windowed_sinc_kernels() -> NDArray[np.float32]:
    """One row of weights for each position between a window's two middle samples."""
    distance = np.arange(TAPS) - (TAPS // 2 - 1) - np.arange(PHASES)[:, None] / PHASES
    weights = np.sinc(distance) * np.i0(KAISER_BETA * np.sqrt(1 - (2 * distance / TAPS) ** 2))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), dtype=np.float32)


class Resampler:
    """Treats the blocks it is given as one stream, so that their joins cannot be heard."""

    def __init__(self) -> None:
        self._kernels = _windowed_sinc_kernels()
        self._tail = np.zeros((TAPS, 2), np.float32)
        self._position = 0.0  # of the next output, in samples from the start of the tail

    def stretch(self, samples: NDArray[np.int16], ratio: float) -> NDArray[np.int16]:
        """Give about `ratio` times as many stereo samples."""
        stream = np.concatenate([self._tail, samples], dtype=np.float32)
        count = max(0, int(np.ceil((len(samples) - self._position) * ratio)))
        positions = self._position + np.arange(count) / ratio
        starts, phases = np.divmod((positions * PHASES).astype(np.intp), PHASES)
        windows = sliding_window_view(stream, TAPS, axis=0)[starts]
        mixed = np.einsum("sct,st->sc", windows, self._kernels[phases])
        self._position += count / ratio - len(samples)
        self._tail = stream[-TAPS:]
        return np.ascontiguousarray(mixed.round().clip(INT16.min, INT16.max), dtype=np.int16)
