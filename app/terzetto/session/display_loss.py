"""Saves the game when the display server dies, before Xlib or Qt can end the process."""

import ctypes
import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10  # for each step: one may wait for a thread that is stuck on the display
_IO_ERROR_HANDLER = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)


class DisplayLoss:
    """Runs `steps` in order and exits. They write what must not be lost, and use no display."""

    def __init__(self, *steps: Callable[[], object]) -> None:
        self._steps = steps
        self._ending = threading.Lock()
        self._handler = _IO_ERROR_HANDLER(lambda _display: self.end_process())

    def watch_xlib(self) -> None:
        """Call once the toolkit has connected, as it may set a handler of its own."""
        with suppress(OSError, AttributeError):  # this process does not use Xlib
            ctypes.CDLL("libX11.so.6", os.RTLD_NOLOAD).XSetIOErrorHandler(self._handler)

    def end_process(self) -> NoReturn:
        """Any thread that finds the display gone calls this. Later callers block until the exit."""
        self._ending.acquire()
        log.error("The display server has gone, so the game is saved and closed.")
        for step in self._steps:
            worker = threading.Thread(target=step, name="ending", daemon=True)
            worker.start()
            worker.join(TIMEOUT_SECONDS)
        os._exit(1)
