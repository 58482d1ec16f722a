"""The system's sound output. It is fed from a queue, so playback never needs the GIL."""

import threading

from terzetto.core.field import SAMPLE_RATE
from terzetto.emulation.pulse import PulseError, PulseStream
from terzetto.emulation.resampler import BYTES_PER_SAMPLE, CHANNELS, Samples
from terzetto.errors import TerzettoError
from terzetto.language import tr
from terzetto.sdl import last_error, sdl2, start_subsystem, stop_subsystem

APP_NAME = b"Terzetto"
BLOCK_SAMPLES = 512  # what the device takes at a time; at 768 the delay passes 50 ms

_listing = threading.Lock()  # each listing frees the names that the one before it gave


class NoSoundError(TerzettoError):
    """There is no device to play on."""


class Speaker:
    """The named output, or else the default one, as a SoundDevice. SDL chooses the driver."""

    def __init__(self, name: str = "") -> None:
        if not _start():
            raise _no_sound(last_error())
        try:
            self._queue = _open_queue(name.encode(errors="surrogateescape") or None)
        except NoSoundError:
            stop_subsystem(sdl2.SDL_INIT_AUDIO)
            raise
        self.least_fill = self._queue.least_fill

    @property
    def is_lost(self) -> bool:
        return self._queue.is_lost

    def queued(self) -> int:
        return self._queue.queued()

    def enqueue(self, samples: Samples) -> None:
        self._queue.enqueue(samples)

    def close(self) -> None:
        self._queue.close()
        stop_subsystem(sdl2.SDL_INIT_AUDIO)


class _SdlQueue:
    least_fill = 0.026

    def __init__(self, name: bytes | None) -> None:
        wanted = sdl2.SDL_AudioSpec(SAMPLE_RATE, sdl2.AUDIO_S16SYS, CHANNELS, BLOCK_SAMPLES)
        self._device = sdl2.SDL_OpenAudioDevice(name, False, wanted, None, 0)
        if not self._device:
            raise _no_sound(last_error())
        sdl2.SDL_PauseAudioDevice(self._device, False)

    @property
    def is_lost(self) -> bool:
        return bool(sdl2.SDL_GetAudioDeviceStatus(self._device) == sdl2.SDL_AUDIO_STOPPED)

    def queued(self) -> int:
        return int(sdl2.SDL_GetQueuedAudioSize(self._device)) // BYTES_PER_SAMPLE

    def enqueue(self, samples: Samples) -> None:
        sdl2.SDL_QueueAudio(self._device, samples.tobytes(), samples.nbytes)

    def close(self) -> None:
        sdl2.SDL_CloseAudioDevice(self._device)


def _open_queue(name: bytes | None) -> PulseStream | _SdlQueue:
    if sdl2.SDL_GetCurrentAudioDriver() != b"pulseaudio":
        return _SdlQueue(name)
    try:
        return PulseStream(name, APP_NAME)
    except PulseError as error:
        raise _no_sound(str(error)) from None


def list_outputs() -> list[str]:
    if not _start():
        return []
    with _listing:
        count = sdl2.SDL_GetNumAudioDevices(False)
        names = [sdl2.SDL_GetAudioDeviceName(index, False) for index in range(count)]
    stop_subsystem(sdl2.SDL_INIT_AUDIO)
    return [name.decode(errors="surrogateescape") for name in names if name]


def _start() -> bool:
    sdl2.SDL_SetHint(sdl2.SDL_HINT_AUDIO_DEVICE_APP_NAME, APP_NAME)
    return start_subsystem(sdl2.SDL_INIT_AUDIO)


def _no_sound(reason: str) -> NoSoundError:
    return NoSoundError(
        tr("No sound device could be opened ({reason}), so games play in silence.", reason=reason)
    )
