"""Takes a core's sound into the shared memory, at our sample rate."""

import ctypes
from array import array
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import SAMPLE_RATE
from terzetto.libretro.child.native import sample_writer
from terzetto.libretro.exchange import MOST_SAMPLES, Exchange

if TYPE_CHECKING:
    from av import AudioResampler

MOST_PENDING = 1 << 18  # samples a field, at the core's rate; more are dropped


class Audio:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._pending = np.zeros((MOST_PENDING, 2), np.int16)
        self._pending_at = self._pending.ctypes.data
        self._count = array("q", [0])
        self.add_sample = sample_writer(self._pending.data, memoryview(self._count))
        self._rate = SAMPLE_RATE
        self._resampler: AudioResampler | None = None

    def set_rate(self, rate: float) -> None:
        """Set the core's sample rate, which may be 0 if it has no sound."""
        if rate >= 1 and round(rate) != self._rate:
            self._rate, self._resampler = round(rate), None

    def add_batch(self, address: int | None, count: int) -> int:
        if address:
            taken = min(count, MOST_PENDING - self._count[0])
            ctypes.memmove(self._pending_at + 4 * self._count[0], address, 4 * taken)
            self._count[0] += taken
        return count

    def publish(self) -> None:
        """Put the samples received since the last call into the shared memory."""
        samples, self._count[0] = self._pending[: self._count[0]], 0
        if self._rate != SAMPLE_RATE and len(samples):
            samples = self._resample(samples)
        count = self._exchange.status.samples = min(len(samples), MOST_SAMPLES)
        self._exchange.audio[:count] = samples[:count]

    def _resample(self, samples: NDArray[np.int16]) -> NDArray[np.int16]:
        import av  # slow to import, and a 3DO core never needs it

        self._resampler = self._resampler or av.AudioResampler("s16", "stereo", SAMPLE_RATE)
        frame = av.AudioFrame(format="s16", layout="stereo", samples=len(samples))
        frame.sample_rate = self._rate
        frame.planes[0].update(samples.tobytes())
        blocks = [bytes(f.planes[0])[: 4 * f.samples] for f in self._resampler.resample(frame)]
        return np.frombuffer(b"".join(blocks), np.int16).reshape(-1, 2)
