"""Sound output: volume, choosing the device, and reopening a lost one."""

import itertools
import logging
import threading
from collections.abc import Callable

import numpy as np

from terzetto.emulation.rate_control import RateControl, SoundDevice
from terzetto.emulation.resampler import Samples
from terzetto.errors import TerzettoError
from terzetto.language import tr

DEVICE_POLL_SECONDS = 1.0
POLLS_BETWEEN_TRIES = 5  # of a chosen device that was busy

log = logging.getLogger(__name__)


def output_names() -> list[str]:
    """The names of the sound devices that are plugged in. It may take seconds."""
    from terzetto.emulation.speaker import list_outputs  # loads SDL

    return list_outputs()


def open_output(name: str) -> SoundDevice:
    from terzetto.emulation.speaker import Speaker

    return Speaker(name)


def _open_if_free(name: str) -> SoundDevice | None:
    try:
        return open_output(name)
    except TerzettoError:  # another program may have it to itself
        return None


class Sound:
    """The sound output. Its own thread opens and closes the device, which may take seconds."""

    def __init__(self, open_default: Callable[[], SoundDevice]) -> None:
        self.gain = 1.0
        self.control: RateControl | None = None  # while there is a device
        self.device_name = ""  # the player's choice; the default stands in while it cannot be used
        self._open_default = open_default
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
        while not self._closing.is_set():
            name = self._available_name()
            try:
                chosen = _open_if_free(name) if name else None
                self._use(chosen or self._open_default(), name, is_busy=bool(name and not chosen))
            except TerzettoError as error:
                self._complain(str(error))
                self._closing.wait(DEVICE_POLL_SECONDS)

    def _available_name(self) -> str:
        """The chosen device's name if it is plugged in, and otherwise an empty one."""
        name = self.device_name
        return name if name and name in output_names() else ""

    def _use(self, device: SoundDevice, name: str, is_busy: bool) -> None:
        """Play on `device` until another should. It is the default if `name` is empty or busy."""
        if is_busy:
            log.warning("%s could not be opened, so sound goes to the default for now.", name)
        if self._has_complained:
            log.info("The sound is back.")
        self._has_complained = False
        self.control = RateControl(device)
        for polls in itertools.count(1):
            if self._closing.wait(DEVICE_POLL_SECONDS) or self._available_name() != name:
                break
            if is_busy and polls % POLLS_BETWEEN_TRIES == 0 and (free := _open_if_free(name)):
                free.close()
                break
            if device.is_lost:
                self._complain(tr("The sound device has gone, so games play in silence for now."))
                break
        with self._in_use:
            self.control = None
        device.close()

    def _complain(self, sentence: str) -> None:
        if not self._has_complained:
            log.warning("%s", sentence)
        self._has_complained = True
