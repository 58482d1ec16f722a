"""The system's sound output, through SDL's queue: no callback, so playback never needs the GIL."""

import warnings

import numpy as np
from numpy.typing import NDArray

from terzetto.core.field import SAMPLE_RATE
from terzetto.errors import TerzettoError

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Using SDL2 binaries")
    import sdl2

CHANNELS = 2
BYTES_PER_SAMPLE = CHANNELS * 2
# What the device takes at a time. A busy machine starves it at 512; at 1024 the delay passes 50 ms.
BLOCK_SAMPLES = 768


class NoSoundError(TerzettoError):
    """There is no device to play on."""


class Speaker:
    """The default output, as a SoundDevice."""

    def __init__(self) -> None:
        sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")
        sdl2.SDL_SetHint(sdl2.SDL_HINT_AUDIO_DEVICE_APP_NAME, b"Terzetto")
        if sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_AUDIO) != 0:
            raise _no_sound()
        wanted = sdl2.SDL_AudioSpec(SAMPLE_RATE, sdl2.AUDIO_S16SYS, CHANNELS, BLOCK_SAMPLES)
        self._device = sdl2.SDL_OpenAudioDevice(None, False, wanted, None, 0)
        if not self._device:
            error = _no_sound()
            sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)
            raise error
        sdl2.SDL_PauseAudioDevice(self._device, False)

    @property
    def is_lost(self) -> bool:
        return bool(sdl2.SDL_GetAudioDeviceStatus(self._device) == sdl2.SDL_AUDIO_STOPPED)

    def queued(self) -> int:
        return int(sdl2.SDL_GetQueuedAudioSize(self._device)) // BYTES_PER_SAMPLE

    def enqueue(self, samples: NDArray[np.int16]) -> None:
        sdl2.SDL_QueueAudio(self._device, samples.tobytes(), samples.nbytes)

    def close(self) -> None:
        sdl2.SDL_CloseAudioDevice(self._device)
        sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_AUDIO)


def _no_sound() -> NoSoundError:
    reason = sdl2.SDL_GetError().decode(errors="replace")
    return NoSoundError(f"No sound device could be opened ({reason}), so games play in silence.")
