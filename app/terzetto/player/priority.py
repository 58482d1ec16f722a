"""Puts the threads that feed the speaker ahead of the rest of the computer's work."""

import ctypes

SDL_THREAD_PRIORITY_HIGH = 2


def hurry_this_thread() -> None:
    """As far as the system allows. On Linux, threads that it starts may inherit this."""
    from terzetto.player.sdl import sdl2  # SDL knows each system's way, such as RealtimeKit

    library = ctypes.CDLL(sdl2.dll.get_dll_file())  # the binding leaves out SDL's threads
    library.SDL_SetThreadPriority(SDL_THREAD_PRIORITY_HIGH)
