"""Tuning the process for real time: its heap, and the priority of its threads."""

import ctypes
import gc
import sys
import threading
from functools import cache

M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
ARENAS = 2
LARGEST_REUSED_BLOCK = 4 << 20  # a state of our console fits
FREE_MEMORY_KEPT = 16 << 20
# Windows counts the interval in whole milliseconds, and with none a waiting thread would spin.
SWITCH_INTERVAL_SECONDS = 0.001 if sys.platform == "win32" else 0.0002


def shorten_switch_interval() -> None:
    """Each foreign call gives up the GIL, and may wait this long to get it from a busy thread."""
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)


def tune_heap() -> None:
    """Set glibc's malloc up for play. Call before starting threads."""
    # malloc gives threads separate heaps (arenas), up to eight for each core, and memory that is
    # freed in one cannot be reused in another. Each game has new threads, so without this limit
    # one arena after another would grow to the size of a rewind buffer.
    _call_glibc("mallopt", M_ARENA_MAX, ARENAS)
    # Every frame and state allocates large arrays and frees them. By default their pages go back
    # to the system, and the next frame pays a page fault for each. So take such blocks from the
    # heap, not from mappings of their own, and let the heap keep some free memory at its end.
    _call_glibc("mallopt", M_MMAP_THRESHOLD, LARGEST_REUSED_BLOCK)
    _call_glibc("mallopt", M_TRIM_THRESHOLD, FREE_MEMORY_KEPT)


def return_free_memory() -> None:
    """Return freed memory to the system. Call it rarely: it blocks other threads' malloc."""
    _call_glibc("malloc_trim", 0)


@cache
def freeze_start_up_objects() -> None:
    """Exempt start-up's objects from garbage collection, as walking them stalls every thread.

    Only once, since what is frozen is never collected, even after it has become garbage.
    """
    gc.freeze()


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)


SDL_THREAD_PRIORITY_HIGH = 2
HIGH_NICENESS = -10


def raise_thread_priority() -> None:
    """Raise this thread's priority, if allowed. On Linux, threads that it starts may inherit it."""
    from terzetto.sdl import sdl2  # SDL knows each system's way, such as RealtimeKit

    library = ctypes.CDLL(sdl2.dll.get_dll_file())  # the binding leaves out SDL's threads
    if sys.platform == "linux":  # the general call would take the highest priority there is
        library.SDL_LinuxSetThreadPriority(ctypes.c_int64(threading.get_native_id()), HIGH_NICENESS)
    else:
        library.SDL_SetThreadPriority(SDL_THREAD_PRIORITY_HIGH)
