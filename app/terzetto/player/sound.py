"""The sound output as a game sees it: always there, whether or not a device is."""

import logging
import os
import threading
from collections.abc import Callable

import numpy as np

from terzetto.errors import TerzettoError
from terzetto.player.audio import RateControl, Samples, SoundDevice

SECONDS_BETWEEN_LOOKS = 1.0
# SDL asks PulseAudio to buffer one block, which runs out if any thread on the way is 7 ms late.
SERVER_BUFFER_MS = 23

log = logging.getLogger(__name__)


class Sound:
    """Opening and closing a device may take seconds, so a thread of its own does both."""

    def __init__(self, open_device: Callable[[], SoundDevice]) -> None:
        os.environ.setdefault("PULSE_LATENCY_MSEC", str(SERVER_BUFFER_MS))
        self.gain = 1.0
        self.control: RateControl | None = None  # while there is a device
        self._open_device = open_device
        self._in_use = threading.Lock()  # keeps the device from being closed under `play`
        self._last_gain = self.gain
        self._has_complained = False
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="sound device", daemon=True)

    def start(self) -> None:
        if not self._thread.is_alive():
            self._thread.start()

    def play(self, samples: Samples, stretch: float) -> None:
        with self._in_use:
            if self.control:
                self.control.play(self._at_volume(samples), stretch)

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()

    def _at_volume(self, samples: Samples) -> Samples:
        before, self._last_gain = self._last_gain, self.gain
        if before == self._last_gain == 1:
            return samples
        ramp = np.linspace(before, self._last_gain, len(samples))  # a step would click
        return (samples * ramp[:, None]).round().astype(np.int16)

    def _run(self) -> None:
        while True:
            try:
                self._use(self._open_device())
            except TerzettoError as error:
                self._complain(str(error))
            if self._closing.wait(SECONDS_BETWEEN_LOOKS):
                return

    def _use(self, device: SoundDevice) -> None:
        if self._has_complained:
            log.info("The sound is back.")
        self._has_complained = False
        self.control = RateControl(device)
        while not self._closing.wait(SECONDS_BETWEEN_LOOKS):
            if device.is_lost:
                self._complain("The sound device has gone, so games play in silence for now.")
                break
        with self._in_use:
            self.control = None
        device.close()

    def _complain(self, sentence: str) -> None:
        if not self._has_complained:
            log.warning("%s", sentence)
        self._has_complained = True
