"""Saving the game when the display server dies, which Xlib and Qt answer by ending the process."""

import ctypes
import logging
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 10  # for each step: one may wait for a thread that is stuck on the display
_IO_ERROR_HANDLER = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)


class DisplayLoss:
    """`steps` finish what must not be lost, most important first, and do not use the display."""

    def __init__(self, *steps: Callable[[], object]) -> None:
        self._steps = steps
        self._ending = threading.Lock()
        self._handler = _IO_ERROR_HANDLER(lambda _display: self.end_process())

    def watch_xlib(self) -> None:
        """Call once the toolkit has connected, as it may set a handler of its own."""
        with suppress(OSError, AttributeError):  # this process does not use Xlib
            ctypes.CDLL("libX11.so.6", os.RTLD_NOLOAD).XSetIOErrorHandler(self._handler)

    def end_process(self) -> NoReturn:
        """For any thread that finds the display gone. All but the first just wait."""
        self._ending.acquire()
        log.error("The display server has gone, so the game is saved and closed.")
        for step in self._steps:
            worker = threading.Thread(target=step, name="ending", daemon=True)
            worker.start()
            worker.join(PATIENCE_SECONDS)
        os._exit(1)
