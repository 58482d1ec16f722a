"""SDL, which the sound and the pads start from different threads."""

import threading
import warnings

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "Using SDL2 binaries")
    import sdl2

__all__ = ["last_error", "sdl2", "start_subsystem", "stop_subsystem"]

_starting = threading.Lock()  # SDL counts the users of its subsystems with no lock of its own


def start_subsystem(flag: int) -> bool:
    """Start an SDL subsystem, and return whether that worked."""
    with _starting:
        sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")
        return bool(sdl2.SDL_InitSubSystem(flag) == 0)


def stop_subsystem(flag: int) -> None:
    with _starting:
        sdl2.SDL_QuitSubSystem(flag)


def last_error() -> str:
    return str(sdl2.SDL_GetError().decode(errors="replace"))
